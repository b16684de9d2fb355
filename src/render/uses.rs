//! The answer of `press uses`: lists of places, laid out as search hits are.

use serde_json::{Value, json};

use super::audience::Style;
use super::budget::Budget;
use super::lists::all_of;
use super::symbol::{label, name, place};
use super::{Answer, notes, symbol};
use crate::query::Note;
use crate::query::uses::{Group, List, Place, Uses};
use crate::syntax::model::references::Role;
use crate::util::groups::grouped;
use crate::util::text::{counted, echo};

const MAX_LINE_BYTES: usize = 400;
/// The part of the limit for the notes about single names. The headings of the lists have as much again.
const NOTE_BYTES: usize = 6_000;
const HEADING_BYTES: usize = 6_000;
/// However many files there are, this part of the limit is not kept back for their line numbers.
const MIN_SOURCE_BYTES: usize = 6_000;
/// For the line that counts what a list leaves out.
const COUNT_LINE_BYTES: usize = 40;

impl Answer for Uses {
    fn text(&self, style: Style) -> String {
        let audience = style.audience;
        let mut name_notes =
            notes::lines_within(&self.notes, Budget::new(audience.scaled(NOTE_BYTES)), audience);
        let heading_cost = |list: &List| heading(list).len() + COUNT_LINE_BYTES;
        let lists = Budget::new(audience.scaled(HEADING_BYTES)).take(&self.lists, heading_cost);
        if lists.len() < self.lists.len() {
            name_notes +=
                &notes::line(&Note::ListsLeftOut { count: self.lists.len() - lists.len() }, audience);
        }
        let budget =
            audience.budget().without(name_notes.len()).without(lists.iter().map(heading_cost).sum());

        let lists: Vec<ListText> = lists.iter().map(ListText::of).collect();
        let all_files = || lists.iter().flat_map(|list| &list.files);
        let is_cut = !budget.fits(all_files().map(|file| file.with_source.len()).sum());
        let mut layout = Layout {
            budget,
            owed: if is_cut { all_files().map(|file| file.numbers_only.len()).sum() } else { 0 },
            max_kept_back: audience.max_bytes() - audience.scaled(MIN_SOURCE_BYTES),
        };
        let mut text = String::new();
        for list in &lists {
            text += &layout.fit(list);
        }
        if is_cut {
            text += &notes::line(&Note::LinesLeftOut, audience);
        }
        text + &name_notes + &notes::lines(&self.closing_notes, audience)
    }

    fn rows(&self, style: Style) -> Vec<Value> {
        let mut rows: Vec<Value> = self.candidates.iter().map(|it| symbol::row(it, "match")).collect();
        for list in &self.lists {
            if let Group::Definition { symbol, .. } = &list.group {
                rows.push(symbol::row(symbol, "definition"));
            }
            rows.extend(list.places.iter().map(|place| place_row(place, &list.group)));
        }
        rows.extend(notes::rows(&self.notes, style.audience));
        rows.extend(notes::rows(&self.closing_notes, style.audience));
        rows
    }

    fn is_found(&self) -> bool {
        !self.is_empty()
    }
}

struct ListText {
    heading: String,
    files: Vec<FileText>,
}

/// The two ways to print one file's places.
struct FileText {
    with_source: String,
    numbers_only: String,
    places: usize,
}

impl ListText {
    fn of(list: &List) -> Self {
        let mut files = Vec::new();
        for (path, places) in grouped(&list.places, |place| place.at.path()) {
            let mut on_own_lines = places.clone();
            on_own_lines.dedup_by_key(|place| place.at.line);
            files.push(FileText {
                with_source: with_source(path, &on_own_lines),
                numbers_only: numbers_only(path, &on_own_lines),
                places: places.len(),
            });
        }
        Self { heading: heading(list), files }
    }
}

/// Gives files their source while there is room, then only their line numbers, and at last only a count.
struct Layout {
    budget: Budget,
    /// The bytes that the line numbers of all later files need. They matter more than an earlier file's source.
    owed: usize,
    max_kept_back: usize,
}

impl Layout {
    fn fit(&mut self, list: &ListText) -> String {
        let mut text = format!("{}\n", list.heading);
        let mut prints_source = true;
        let mut left_out = Vec::new();
        for file in &list.files {
            self.owed = self.owed.saturating_sub(file.numbers_only.len());
            if !self.budget.without(self.owed.min(self.max_kept_back)).fits(file.with_source.len()) {
                prints_source = false;
            }
            let lines = if prints_source { &file.with_source } else { &file.numbers_only };
            if self.budget.spend(lines.len()) {
                text += lines;
            } else {
                left_out.push(file);
            }
        }
        if !left_out.is_empty() {
            let places: usize = left_out.iter().map(|file| file.places).sum();
            text += &format!("… {places} more in {}\n", counted(left_out.len(), "file"));
        }
        text
    }
}

/// The path, and then each line under the label of the definition that it is in.
fn with_source(path: &str, places: &[&Place]) -> String {
    let mut text = format!("{path}\n");
    let mut labelled = None;
    for Place { at, text: file_text } in places {
        // A definition of one line needs no label, unless an earlier label would seem to cover it.
        let user = at.user();
        let to_label = if user.line_count() > 1 { Some(user.clone()) } else { None };
        if to_label != labelled {
            text += &format!("… {}\n", label(&user));
            labelled = to_label;
        }
        let line = file_text.line(at.line);
        if line.len() > MAX_LINE_BYTES {
            text += &format!("… {}: a line of {} bytes\n", at.line, line.len());
        } else {
            text += &format!("{}:{line}\n", at.line);
        }
    }
    text
}

fn numbers_only(path: &str, places: &[&Place]) -> String {
    let numbers: Vec<String> = places.iter().map(|place| place.at.line.to_string()).collect();
    format!("… {path}: {}\n", numbers.join(" "))
}

fn heading(list: &List) -> String {
    let count = list.places.len();
    let indirect = |relation: &str, through| {
        let uses = counted(count, "use");
        format!("[press: it {relation} {} {}, whose {uses} may run it]", name(through), place(through))
    };
    match &list.group {
        Group::Definition { symbol, overloads, withheld } => {
            let mut heading = format!("{} {}", place(symbol), name(symbol));
            if let Some(overloads) = overloads {
                heading += &format!(" ({overloads} overloads; ask for one by path:line)");
            }
            format!("{heading}: {}", counts_by_role(&list.places, *withheld))
        }
        Group::Field { owner, name: field, line } => {
            let declared = line.map_or(place(owner), |line| format!("{}:{line}", owner.path()));
            format!("{declared} {}.{field}: {}", name(owner), counted(count, "place"))
        }
        Group::Overridden(base) => indirect("overrides", base),
        Group::Constructed(class) => indirect("constructs", class),
        Group::PossibleImplementations => {
            format!("[press: unresolved: {} of this name may implement it]", counted(count, "method"))
        }
        Group::Unresolved => {
            format!(
                "[press: unresolved: {} with this name, which may or may not be uses]",
                counted(count, "place")
            )
        }
        Group::NoDefinition { name } => format!(
            "[press: unresolved: no one definition fits, so these are all {} in code with the name {}]",
            counted(count, "place"),
            echo(name)
        ),
        Group::Prose => format!("[press: {count} in comments and text]"),
        Group::Elsewhere(meanings) => format!("[press: {}]", notes::other_meanings(meanings)),
    }
}

/// `12 calls, 3 imports, 1 withheld`
fn counts_by_role(places: &[Place], withheld: usize) -> String {
    let mut by_role = grouped(places, |place| place.at.role);
    by_role.sort_by_key(|(role, _)| *role);
    let mut counts: Vec<String> = by_role.iter().map(|(role, all)| counted(all.len(), noun(*role))).collect();
    if withheld > 0 {
        counts.push(format!("{withheld} withheld"));
    }
    if counts.is_empty() { "no resolved uses".into() } else { all_of(counts) }
}

fn noun(role: Role) -> &'static str {
    match role {
        Role::Call => "call",
        Role::Undecided => "undecided call",
        Role::Value => "value",
        Role::Type => "type",
        Role::Decorator => "decorator",
        Role::Base => "subtype",
        Role::Override => "override",
        Role::Declaration => "declaration",
        Role::Import => "import",
        Role::String => "string",
        Role::Definition => "definition",
    }
}

fn place_row(Place { at, text }: &Place, group: &Group) -> Value {
    let status = match group {
        Group::Definition { .. } | Group::Field { .. } => "resolved",
        Group::Overridden(_) | Group::Constructed(_) => "indirect",
        Group::PossibleImplementations | Group::Unresolved | Group::NoDefinition { .. } => "unresolved",
        Group::Prose => "text",
        Group::Elsewhere(_) => "elsewhere",
    };
    let target = match group {
        Group::Definition { symbol, .. } | Group::Overridden(symbol) | Group::Constructed(symbol) => {
            Some(name(symbol))
        }
        Group::Field { owner, name: field, .. } => Some(format!("{}.{field}", name(owner))),
        _ => None,
    };
    let role = if matches!(group, Group::Prose) { None } else { Some(at.role) };
    let user = at.user();
    let inside = if user.lines().is_some() { Some(name(&user)) } else { None };
    json!({
        "row": "use",
        "status": status,
        "path": at.path(),
        "line": at.line,
        "column": text.column_of(at.byte as usize),
        "role": role,
        "inside": inside,
        "target": target,
        "text": text.line(at.line),
    })
}
