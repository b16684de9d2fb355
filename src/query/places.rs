//! The answer of `press uses`: lists of places, as text within the agent's limit and as rows.

use std::rc::Rc;

use serde_json::{Value, json};

use super::lookup::Named;
use super::symbol::Symbol;
use super::usage::Use;
use super::{Answer, Audience, grouped, note_lines, note_rows, within};
use crate::project::Text;
use crate::util::text::counted;

const MAX_LINE_BYTES: usize = 400;
/// Of the limit, for the files that get only line numbers or a count.
const BRIEF_BYTES: usize = 6_000;
/// The line that counts what a list leaves out.
const CLOSING_LINE_BYTES: usize = 40;

pub struct Uses {
    audience: Audience,
    pub(super) sections: Vec<Section>,
    /// The choices, where a name is too ambiguous to answer for.
    pub(super) candidates: Vec<Named>,
    /// About single names.
    pub(super) notes: Vec<String>,
    pub(super) closing_notes: Vec<String>,
}

impl Uses {
    pub(super) fn new(audience: Audience) -> Self {
        let (sections, candidates, notes, closing_notes) = Default::default();
        Self { audience, sections, candidates, notes, closing_notes }
    }
}

/// With its file's text.
type Place = (Use, Rc<Text>);

pub(super) struct Section {
    pub status: Status,
    pub heading: String,
    /// What the places are uses of, and its definition if it is one.
    pub target: Option<(String, Option<Symbol>)>,
    pub places: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Resolved,
    Indirect,
    Unresolved,
    Text,
    Elsewhere,
}

/// One file's places, as search hits are shown.
fn hits(places: &[&Place]) -> String {
    let mut text = format!("{}\n", places[0].0.file.path);
    let (mut last_line, mut last_user) = (0, None);
    for (place, lines) in places {
        if std::mem::replace(&mut last_line, place.line) == place.line {
            continue;
        }
        let user = Some(place.user()).filter(|user| user.lines().is_some_and(|it| it.start() < it.end()));
        if user != last_user {
            text += &format!("… {}\n", user.as_ref().map_or(place.user().label(), Symbol::label));
            last_user = user;
        }
        let line = lines.line(place.line);
        text += &match line.len() > MAX_LINE_BYTES {
            true => format!("… {}: a line of {} bytes\n", place.line, line.len()),
            false => format!("{}:{line}\n", place.line),
        };
    }
    text
}

fn line_numbers(places: &[&Place]) -> String {
    let mut lines: Vec<String> = places.iter().map(|(place, _)| place.line.to_string()).collect();
    lines.dedup();
    format!("… {}: {}\n", places[0].0.file.path, lines.join(" "))
}

impl Answer for Uses {
    /// Files get their lines while there is room, then only their line numbers, and at last only a count.
    fn text(&self) -> String {
        let (max_bytes, brief_bytes) = (self.audience.max_bytes(), self.audience.share(BRIEF_BYTES));
        let mut notes = within(&self.notes, brief_bytes);
        let mut headings = 0;
        let fits = |section: &&Section| {
            let total = headings + section.heading.len() + CLOSING_LINE_BYTES;
            headings = if total <= brief_bytes { total } else { headings };
            total <= brief_bytes
        };
        let sections: Vec<&Section> = self.sections.iter().take_while(fits).collect();
        if sections.len() < self.sections.len() {
            notes.push(format!(
                "{} did not fit. Ask for fewer names",
                counted(self.sections.len() - sections.len(), "more list")
            ));
        }
        let files: Vec<_> =
            sections.iter().map(|it| grouped(&it.places, |(place, _)| &place.file.path)).collect();
        let size = |form: fn(&[&Place]) -> String| -> usize {
            files.iter().flatten().map(|(_, places)| form(places).len()).sum()
        };
        let mut room = max_bytes.saturating_sub(note_lines(&notes).len() + headings);
        let is_cut = size(hits) > room;
        // Line numbers for every file come before lines for some.
        let mut reserved = if is_cut { size(line_numbers) } else { 0 };
        let mut text = String::new();
        for (section, files) in sections.iter().zip(&files) {
            text += &format!("{}\n", section.heading);
            let (mut is_brief, mut dropped) = (false, Vec::new());
            for (_, places) in files {
                let (full, brief) = (hits(places), line_numbers(places));
                reserved = reserved.saturating_sub(brief.len());
                is_brief |= full.len() + reserved.min(max_bytes - brief_bytes) > room;
                let form = if is_brief { brief } else { full };
                match room.checked_sub(form.len()) {
                    Some(left) => (room, text) = (left, text + &form),
                    None => dropped.push(places.len()),
                }
            }
            if !dropped.is_empty() {
                text += &format!(
                    "… {} more in {}\n",
                    dropped.iter().sum::<usize>(),
                    counted(dropped.len(), "file")
                );
            }
        }
        if is_cut {
            let inside = self.audience.option_with("in", "PATH");
            notes.insert(0, format!("not every line fits. For one file or folder's, add {inside}"));
        }
        text + &note_lines(&notes) + &note_lines(&self.closing_notes)
    }

    fn rows(&self) -> Vec<Value> {
        let mut rows: Vec<Value> = self.candidates.iter().map(|it| it.first().row("match")).collect();
        for section in &self.sections {
            rows.extend(
                section.target.iter().filter_map(|(_, symbol)| Some(symbol.as_ref()?.row("definition"))),
            );
            rows.extend(section.places.iter().map(|(place, text)| {
                json!({
                    "row": "use",
                    "status": section.status,
                    "path": place.file.path,
                    "line": place.line,
                    "column": place.byte - text.line_start(place.line).unwrap_or_default() + 1,
                    "role": (section.status != Status::Text).then_some(place.role),
                    "inside": place.user().lines().map(|_| place.user().name()),
                    "target": section.target.as_ref().map(|(name, _)| name),
                    "text": text.line(place.line),
                })
            }));
        }
        rows.extend(note_rows(&self.notes).chain(note_rows(&self.closing_notes)));
        rows
    }

    fn is_found(&self) -> bool {
        !self.sections.is_empty() || !self.candidates.is_empty()
    }
}
