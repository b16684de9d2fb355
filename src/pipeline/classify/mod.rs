//! What a result is. It is decided here, once: nothing further down asks which program ran.

mod command;
mod content;
pub mod rules;

use std::ops::Range;
use std::path::PathBuf;

use crate::model::{Refusal, Source};
use crate::view::json;
use crate::view::log::named::Named;
use crate::view::log::rules::Rule;
pub use command::CommandLine;

/// A result's lines, in parts that cover them all.
pub struct Classified<'a> {
    pub lines: &'a [&'a str],
    pub parts: Vec<Part>,
    /// Where the paths of its hits may start.
    pub folders: Vec<PathBuf>,
    /// The rules of the tools that wrote its log.
    pub rules: Vec<Rule>,
    pub named: Named,
}

pub struct Part {
    pub rows: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A file's text. With a path, it is all of that file, and the guard can watch what a view hides.
    File(Option<PathBuf>),
    Diff,
    Hits,
    /// Hits, with paths among them.
    HitsAndPaths,
    Listing,
    /// JSON that a program generated.
    Json,
    /// Of tools that have rules.
    Log,
    Unknown,
}

impl Kind {
    /// Whether an edit may be made from its lines.
    pub fn is_content(&self) -> bool {
        matches!(self, Self::File(_) | Self::Diff)
    }
}

impl<'a> Classified<'a> {
    pub fn all(kind: Kind, lines: &'a [&'a str]) -> Self {
        let parts = vec![Part { rows: 0..lines.len(), kind }];
        Self { lines, parts, folders: Vec::new(), rules: Vec::new(), named: Named::default() }
    }

    /// The kind of the parts that are not content, if there are any.
    pub fn viewable(&self) -> Option<&Kind> {
        self.parts.iter().map(|part| &part.kind).find(|kind| !kind.is_content())
    }
}

/// What classifying may look at, besides the result.
pub struct Surroundings {
    /// Where relative paths start.
    pub folder: PathBuf,
    /// The folder of the user's own log rules.
    pub user_rules: Option<PathBuf>,
}

/// `Err` for a result that no view may touch. `command` is the line that printed it, if one did.
pub fn classify<'a>(
    source: &Source,
    command: Option<&CommandLine<'_>>,
    lines: &'a [&'a str],
    around: &Surroundings,
) -> Result<Classified<'a>, Refusal> {
    Ok(match (command, source) {
        (Some(command), _) => command.classify(lines, around)?,
        (None, Source::Search { .. }) => {
            Classified { folders: vec![around.folder.clone()], ..Classified::all(Kind::Hits, lines) }
        }
        (None, Source::Paths { .. }) => Classified::all(Kind::Listing, lines),
        (None, _) => by_text(Kind::Unknown, lines),
    })
}

/// For output that its command does not explain.
fn by_text<'a>(otherwise: Kind, lines: &'a [&'a str]) -> Classified<'a> {
    Classified::all(if content::holds_diff(lines) { Kind::Diff } else { otherwise }, lines)
}

fn is_json(lines: &[&str]) -> bool {
    json::compact_values(lines).is_some()
}
