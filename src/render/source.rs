//! The answer of `press source`: snippets, each under a heading and over a line that names its users.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::audience::{Audience, Style};
use super::budget::Budget;
use super::lists::some_of;
use super::symbol::name;
use super::{Answer, excerpt, notes, symbol};
use crate::project::Location;
use crate::query::Note;
use crate::query::source::{Content, Snippet, Source, UsageSummary, User};
use crate::util::groups::grouped;
use crate::util::text::{counted, echo};

/// The part of the limit for the notes about single names.
const NOTE_BYTES: usize = 5_000;
/// The start of a definition is not worth printing in less room.
const MIN_CUT_BYTES: usize = 4_000;
const MEMBERS_LISTED: usize = 60;
const USERS_LISTED: usize = 5;
const OTHER_FILES_LISTED: usize = 3;
const LINES_LISTED: usize = 4;
/// Of a definition's overrides, and of its prototypes.
const RELATIVES_LISTED: usize = 4;

impl Answer for Source {
    fn text(&self, style: Style) -> String {
        let audience = style.audience;
        let name_notes = notes::lines_within(&self.notes, Budget::new(audience.scaled(NOTE_BYTES)), audience);
        let fitted = fit(&self.snippets, audience.budget().without(name_notes.len()), style);
        let snippets: Vec<String> = fitted.snippets.iter().map(|it| snippet_text(it, style)).collect();
        snippets.join("\n")
            + &name_notes
            + &notes::lines(&fitted.notes, audience)
            + &notes::lines(&self.closing_notes, audience)
    }

    fn rows(&self, style: Style) -> Vec<Value> {
        let mut rows: Vec<Value> = self.snippets.iter().map(|it| snippet_row(it, style)).collect();
        rows.extend(self.listed.iter().map(|it| symbol::row(it, "match")));
        rows.extend(self.locations.iter().map(location_row));
        rows.extend(notes::rows(&self.notes, style.audience));
        rows.extend(notes::rows(&self.closing_notes, style.audience));
        rows
    }

    fn is_found(&self) -> bool {
        !self.snippets.is_empty() || !self.listed.is_empty() || !self.locations.is_empty()
    }
}

/// The snippets that are printed, and notes on what is not.
struct Fitted {
    snippets: Vec<Snippet>,
    notes: Vec<Note>,
}

/// First each snippet that fits is taken whole. The room that is left then goes to the start of one that would be
/// too large even for an answer of its own. The others are better asked for again.
fn fit(snippets: &[Snippet], mut budget: Budget, style: Style) -> Fitted {
    let audience = style.audience;
    let sizes: Vec<usize> = snippets.iter().map(|it| snippet_text(it, style).len()).collect();
    let mut fits_whole = Vec::new();
    for size in &sizes {
        // A blank line follows each.
        fits_whole.push(budget.spend(size + 1));
    }

    let mut fitted = Fitted { snippets: Vec::new(), notes: Vec::new() };
    let mut left_out = Vec::new();
    for (index, snippet) in snippets.iter().enumerate() {
        if fits_whole[index] {
            fitted.snippets.push(snippet.clone());
        } else if audience.budget().fits(sizes[index]) || !budget.fits(audience.scaled(MIN_CUT_BYTES)) {
            left_out.push((snippet.symbol.clone(), snippet.excerpt.lines.clone()));
        } else {
            let start = start_of(snippet, budget, style);
            budget = Budget::new(0);
            if start.excerpt.shown().next().is_some() {
                fitted.snippets.push(start);
            } else {
                let path = snippet.symbol.path().to_owned();
                fitted.notes.push(Note::LineTooLong { path, line: *snippet.excerpt.lines.start() });
            }
        }
    }
    if fitted.snippets.iter().any(|it| it.excerpt.has_gaps()) {
        fitted.notes.push(Note::Gaps);
    }
    if !left_out.is_empty() {
        fitted.notes.push(Note::SourceLeftOut(left_out));
    }
    fitted
}

fn start_of(snippet: &Snippet, budget: Budget, style: Style) -> Snippet {
    let frame = heading(snippet).len() + footer(snippet, style.audience).len();
    let mut start = snippet.clone();
    excerpt::cut_to_fit(&mut start.excerpt, budget.without(frame), has_line_numbers(snippet, style));
    start
}

/// A skeleton always has them, because it drops blank lines without a marker.
fn has_line_numbers(snippet: &Snippet, style: Style) -> bool {
    style.line_numbers || snippet.content == Content::Skeleton
}

fn snippet_text(snippet: &Snippet, style: Style) -> String {
    let lines = excerpt::text(&snippet.excerpt, has_line_numbers(snippet, style));
    heading(snippet) + &lines + &footer(snippet, style.audience)
}

fn heading(snippet: &Snippet) -> String {
    let mut title =
        if snippet.content == Content::Skeleton { "(skeleton)".into() } else { name(&snippet.symbol) };
    if let Some(package) = &snippet.symbol.file.package {
        title += &format!(" ({package})");
    }
    excerpt::heading(&snippet.symbol, &snippet.excerpt, &title)
}

fn footer(snippet: &Snippet, audience: Audience) -> String {
    match &snippet.content {
        Content::Lines | Content::Skeleton => String::new(),
        Content::Field(field) => format!(
            "… {} is no definition. It is first named here; {} lists its uses\n",
            echo(field),
            audience.query("uses")
        ),
        Content::Definition(usage) if usage.outside_members.is_empty() => usage_line(usage, audience),
        Content::Definition(usage) => {
            format!(
                "… impl: {}\n{}",
                some_of(&usage.outside_members, MEMBERS_LISTED),
                usage_line(usage, audience)
            )
        }
    }
}

/// `← render_pdf src/pdf.py:88, 4 tests, 2 unresolved`
fn usage_line(usage: &UsageSummary, audience: Audience) -> String {
    let (tests, others): (Vec<&User>, Vec<&User>) =
        usage.users.iter().partition(|user| user.symbol.is_test() && !usage.is_of_test);
    let mut parts: Vec<String> = others.iter().take(USERS_LISTED).map(|user| user_entry(user)).collect();
    if others.len() > USERS_LISTED {
        parts.push(format!("{} more ({})", others.len() - USERS_LISTED, audience.query("uses")));
    }
    if !tests.is_empty() {
        parts.push(counted(tests.len(), "test"));
    }
    if parts.is_empty() && usage.imports > 0 {
        parts.push(counted(usage.imports, "import"));
    }
    for (through, count) in &usage.indirect {
        parts.push(format!("{count} through {}", name(through)));
    }
    if usage.unresolved > 0 {
        parts.push(format!("{} unresolved", usage.unresolved));
    }
    if !usage.in_other_files.is_empty() {
        let by_file = grouped(&usage.in_other_files, |(path, _)| path);
        let files = by_file
            .iter()
            .map(|(path, places)| format!("{path}:{}", line_list(places.iter().map(|(_, line)| *line))));
        parts.push(format!("named in {}", some_of(files, OTHER_FILES_LISTED)));
    }
    if usage.withheld > 0 {
        parts.push(format!("{} withheld", usage.withheld));
    }
    if parts.is_empty() {
        parts.push(format!(
            "no uses found{}",
            if usage.is_in_doubt { " in the files that were searched" } else { "" }
        ));
    }
    if usage.in_text > 0 {
        parts.push(format!("{} in comments and text", usage.in_text));
    }

    let mut line = format!("← {}", parts.join(", "));
    if !usage.overridden_by.is_empty() {
        line +=
            &format!("; overridden by {}", some_of(usage.overridden_by.iter().map(name), RELATIVES_LISTED));
    }
    if !usage.declarations.is_empty() {
        let places = usage.declarations.iter().map(|(path, line)| format!("{path}:{line}"));
        line += &format!("; declared at {}", some_of(places, RELATIVES_LISTED));
    }
    line + "\n"
}

/// `Ledger.close src/ledger.py:140,152`
fn user_entry(user: &User) -> String {
    format!("{} {}:{}", name(&user.symbol), user.symbol.path(), line_list(user.lines.iter().copied()))
}

/// `140,152`
fn line_list(lines: impl Iterator<Item = u32>) -> String {
    some_of(lines.collect::<BTreeSet<u32>>(), LINES_LISTED).replace(", ", ",")
}

fn location_row(Location { package, path, lines, name }: &Location) -> Value {
    json!({
        "row": "location",
        "path": path,
        "start_line": lines.start(),
        "end_line": lines.end(),
        "qualified_name": name,
        "package": package.as_ref().map(|it| &it.name),
        "version": package.as_ref().and_then(|it| it.version.as_ref()),
    })
}

fn snippet_row(snippet: &Snippet, style: Style) -> Value {
    let user_fields = |User { symbol, lines }: &User| json!({"path": symbol.path(), "name": name(symbol), "lines": lines, "test": symbol.is_test()});
    let mut row = excerpt::row(&snippet.symbol, &snippet.excerpt, has_line_numbers(snippet, style));
    row["users"] = snippet.usage().iter().flat_map(|usage| &usage.users).map(user_fields).collect();
    row["unresolved"] =
        snippet.usage().map_or(0, |usage| usage.unresolved + usage.in_other_files.len()).into();
    if let Some(package) = &snippet.symbol.file.package {
        row["package"] = package.name.as_str().into();
        row["version"] = package.version.as_deref().into();
    }
    row
}
