//! From the index to plain answers: each has a text for a model, and rows for a program.
//!
//! Symbols and text come only from `project::Index`, which leaves out what the agent may not read.

mod audience;
pub mod calls;
mod changes;
mod code;
mod excerpt;
pub mod explore;
pub mod find;
pub mod impact;
mod lookup;
pub mod map;
mod mentions;
mod places;
mod reach;
mod relevance;
pub mod source;
mod symbol;
mod usage;
pub mod uses;
mod window;

use serde_json::{Value, json};

use crate::util::groups::grouped;
use crate::util::text::counted;
pub use audience::Audience;
pub use code::{Code, ask, unindexed_languages};
pub use symbol::{Symbol, definition_row};

/// Ends a walk up a type's bases, which may form a cycle.
const MAX_BASES: usize = 32;

pub trait Answer {
    /// Within its audience's limit, and says what it leaves out.
    fn text(&self) -> String;
    /// All of it. Each row's `row` says what it is.
    fn rows(&self) -> Vec<Value>;
    /// Whether anything that was asked for was found.
    fn is_found(&self) -> bool;
}

fn note_lines(notes: &[String]) -> String {
    notes.iter().map(|note| format!("[press: {note}]\n")).collect()
}

/// As many notes as fit in `room` bytes, and then one that counts the rest.
fn within(notes: &[String], room: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |note: &&String| {
        used += note_lines(std::slice::from_ref(note)).len();
        used <= room
    };
    let mut kept: Vec<String> = notes.iter().take_while(fits).cloned().collect();
    let more = notes.len() - kept.len();
    kept.extend(
        (more > 0).then(|| format!("{} did not fit. Ask for fewer names", counted(more, "more note"))),
    );
    kept
}

fn note_rows(notes: &[String]) -> impl Iterator<Item = Value> {
    notes.iter().map(|note| json!({"row": "note", "text": note}))
}

/// `a, b +3`
fn some_of(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} +{more}"),
    }
}

/// Each word with its count, the commonest first.
fn tally<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, usize)> {
    let mut groups = grouped(words, |word| *word);
    groups.sort_by_key(|(word, all)| (std::cmp::Reverse(all.len()), *word));
    groups.into_iter().map(|(word, all)| (word, all.len()))
}
