//! The answer of `press uses`: lists of places, laid out as search hits are.

mod layout;

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::audience::Style;
use super::budget::Budget;
use super::lists::{all_of, some_of};
use super::symbol::{label, name, place};
use super::{Answer, notes, symbol};
use crate::lang::file_type::Level;
use crate::query::uses::{Counted, Group, List, MAX_STATEMENT_LINES, Place, Uses};
use crate::query::{Note, Symbol};
use crate::syntax::model::mentions::Role;
use crate::util::groups::grouped;
use crate::util::text::{counted, echo};
use layout::{FileText, ListText};

const ROUTES_LISTED: usize = 6;
const MAX_LINE_BYTES: usize = 400;
/// The part of the limit for the notes about single names. The headings of the lists have a little more.
const NOTE_BYTES: usize = 5_000;
const HEADING_BYTES: usize = 7_000;

impl Answer for Uses {
    fn text(&self, style: Style) -> String {
        let audience = style.audience;
        let mut name_notes =
            notes::lines_within(&self.notes, Budget::new(audience.scaled(NOTE_BYTES)), audience);
        let mut all: Vec<ListText> = self.lists.iter().map(list_text).collect();
        for Counted { note, files } in &self.counted {
            let files = files.iter().map(|(path, lines)| FileText::counted(path, *lines)).collect();
            all.push(ListText { heading: notes::line(note, audience), files });
        }
        let lists = Budget::new(audience.scaled(HEADING_BYTES)).take(&all, ListText::least_bytes);
        if lists.len() < all.len() {
            name_notes += &notes::line(&Note::ListsLeftOut { count: all.len() - lists.len() }, audience);
        }
        let (mut text, is_cut) = layout::fit(lists, audience.budget().without(name_notes.len()));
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
        for Counted { note, files } in &self.counted {
            rows.extend(notes::rows(std::slice::from_ref(note), style.audience));
            rows.extend(
                files.iter().map(|(path, lines)| json!({"row": "counted", "path": path, "lines": lines})),
            );
        }
        rows.extend(notes::rows(&self.notes, style.audience));
        rows.extend(notes::rows(&self.closing_notes, style.audience));
        rows
    }

    fn is_found(&self) -> bool {
        !self.is_empty()
    }
}

fn list_text(list: &List) -> ListText {
    let mut files = Vec::new();
    for (path, mut places) in grouped(&list.places, |place| place.at.path()) {
        places.dedup_by_key(|place| place.at.line);
        files.push(FileText::listed(
            path,
            places.iter().map(|place| place.at.line).collect(),
            with_labels(&places, |place| place.at.line..=place.at.line),
            with_labels(&places, |place| place.statement.clone()).concat(),
        ));
    }
    ListText { heading: heading(list) + "\n", files }
}

/// The lines of each place, after the label of what it is in if that differs from the place before's. As in grep's
/// output, a line with the name has `:` after its number, and any other has `-`.
fn with_labels(places: &[&Place], lines_of: impl Fn(&Place) -> RangeInclusive<u32>) -> Vec<String> {
    let mut texts = Vec::new();
    let mut labelled = None;
    let mut printed_to = 0;
    for place in places {
        let mut text = String::new();
        let lines = lines_of(place);
        let first = (printed_to + 1).max(*lines.start());
        let last = (lines.start() + MAX_STATEMENT_LINES - 1).min(*lines.end());
        // A definition of one line needs no label, unless an earlier label would seem to cover it.
        let user = labelling(place.at.user());
        let to_label = if user.line_count() > 1 { Some(user.clone()) } else { None };
        if to_label != labelled && first <= place.at.line {
            text += &format!("… {}\n", label(&user));
            labelled = to_label;
        }
        for number in first..=last {
            let line = place.text.line(number);
            let has_name = places.binary_search_by_key(&number, |it| it.at.line).is_ok();
            if line.len() > MAX_LINE_BYTES {
                text += &format!("… {number}: a line of {} bytes\n", line.len());
            } else {
                text += &format!("{number}{}{line}\n", if has_name { ':' } else { '-' });
            }
        }
        if first <= last && last < *lines.end() {
            text += &format!("… to line {}\n", lines.end());
        }
        printed_to = printed_to.max(last);
        texts.push(text);
    }
    texts
}

/// A key of one line is all there in that line, so the one around it says more.
fn labelling(mut user: Symbol) -> Symbol {
    while user.file.level == Level::Sections
        && user.line_count() == 1
        && let Some(parent) = user.parent()
    {
        user = parent;
    }
    user
}

fn heading(list: &List) -> String {
    let count = list.places.len();
    let indirect = |relation: &str, through| {
        let uses = counted(count, "use");
        format!("[press: it {relation} {} {}, whose {uses} may run it]", name(through), place(through))
    };
    match &list.group {
        Group::Definition { symbol, overloads, routes, withheld } => {
            let mut heading = format!("{} {}", place(symbol), name(symbol));
            if let Some(overloads) = overloads {
                heading += &format!(" ({overloads} overloads; ask for one by path:line)");
            }
            if !routes.is_empty() {
                heading += &format!(" (serves {})", some_of(routes, ROUTES_LISTED));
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
            "[press: {} in code with the name {}, unresolved as it has no single definition]",
            counted(count, "place"),
            echo(name)
        ),
        Group::Literal { text } => {
            format!("[press: {} in code with the text {}]", counted(count, "place"), echo(text))
        }
        Group::OtherFiles => format!("[press: unresolved: {count} in templates, settings and other files]"),
        Group::Prose => format!("[press: {count} in comments and text]"),
        Group::Documents => format!("[press: {count} in documents]"),
        Group::Bulk => format!("[press: {count} in data and generated files]"),
        Group::Elsewhere(meanings) => format!("[press: {}]", notes::other_meanings(meanings)),
    }
}

/// `12 calls, 3 imports, 1 withheld`
fn counts_by_role(places: &[Place], withheld: usize) -> String {
    let mut by_role = grouped(places, |place| place.at.role);
    by_role.sort_by_key(|(role, _)| *role);
    // `import total as sum` is one import, though both its names stand for the definition.
    for (_, imports) in by_role.iter_mut().filter(|(role, _)| *role == Role::Import) {
        imports.dedup_by(|a, b| a.at.path() == b.at.path() && a.at.line == b.at.line);
    }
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
        Role::Route => "route",
        Role::Definition => "definition",
    }
}

fn place_row(Place { at, text, statement }: &Place, group: &Group) -> Value {
    let status = match group {
        Group::Definition { .. } | Group::Field { .. } => "resolved",
        Group::Overridden(_) | Group::Constructed(_) => "indirect",
        Group::PossibleImplementations | Group::Unresolved | Group::NoDefinition { .. } => "unresolved",
        Group::Literal { .. } | Group::OtherFiles => "unresolved",
        Group::Prose | Group::Documents | Group::Bulk => "text",
        Group::Elsewhere(_) => "elsewhere",
    };
    let target = match group {
        Group::Definition { symbol, .. } | Group::Overridden(symbol) | Group::Constructed(symbol) => {
            Some(name(symbol))
        }
        Group::Field { owner, name: field, .. } => Some(format!("{}.{field}", name(owner))),
        _ => None,
    };
    let has_role = !matches!(group, Group::Literal { .. } | Group::OtherFiles) && status != "text";
    let role = has_role.then_some(at.role);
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
        "statement_lines": [statement.start(), statement.end()],
    })
}
