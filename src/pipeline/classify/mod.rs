//! What a result is. It is decided here, once: nothing further down asks which program ran.

mod command;
mod content;
mod line;
pub mod rules;
pub mod secrets;

use std::ops::Range;
use std::path::PathBuf;

use crate::model::{Refusal, Source, Status};
use crate::view::log::Tools;
pub use line::CommandLine;

/// A result's lines, in parts that cover them all.
pub struct Classified<'a> {
    pub lines: &'a [&'a str],
    pub parts: Vec<Part>,
    /// Where the paths of its hits may start.
    pub folders: Vec<PathBuf>,
    /// Those that wrote its log.
    pub tools: Tools,
}

#[derive(Debug)]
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
        Self { lines, parts, folders: Vec::new(), tools: Tools::default() }
    }

    /// `content` has the files and diffs among lines of another kind, in any order.
    fn mixed(kind: Kind, lines: &'a [&'a str], mut content: Vec<Part>) -> Self {
        content.sort_by_key(|part| part.rows.start);
        let (mut parts, mut next) = (Vec::new(), 0);
        for part in content {
            let start = part.rows.start.max(next);
            parts.push(Part { rows: next..start, kind: kind.clone() });
            next = part.rows.end.max(start);
            parts.push(Part { rows: start..next, ..part });
        }
        parts.push(Part { rows: next..lines.len(), kind: kind.clone() });
        parts.retain(|part| !part.rows.is_empty());
        Self { parts, ..Self::all(kind, lines) }
    }

    /// The rows of its files and diffs.
    pub fn content(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().filter(|part| part.kind.is_content()).map(|part| part.rows.clone())
    }

    /// The kind of the parts that are not content, if there are any.
    pub fn viewable(&self) -> Option<&Kind> {
        self.parts.iter().map(|part| &part.kind).find(|kind| !kind.is_content())
    }
}

/// What classifying may look at, besides the result's text.
pub struct Surroundings {
    /// Where relative paths start.
    pub folder: PathBuf,
    /// The folder of the user's own log rules.
    pub user_rules: Option<PathBuf>,
    pub status: Status,
    /// The result is too large to be sent whole, which is rare enough for a closer look.
    pub is_cut: bool,
}

/// `Err` for a result that no view may touch. `command` is the line that printed it, if one did.
pub fn classify<'a>(
    source: &Source,
    command: Option<&CommandLine<'_>>,
    lines: &'a [&'a str],
    around: &Surroundings,
) -> Result<Classified<'a>, Refusal> {
    Ok(match (command, source) {
        (Some(command), _) => {
            command::classify(command.programs().ok_or(Refusal::CommandUnparsed)?, lines, around)?
        }
        (None, Source::Search { inside: Some(path), .. }) if around.folder.join(path).is_file() => {
            return Err(Refusal::OneFile);
        }
        (None, Source::Search { .. }) => {
            Classified { folders: vec![around.folder.clone()], ..Classified::all(Kind::Hits, lines) }
        }
        (None, Source::Paths { .. }) => Classified::all(Kind::Listing, lines),
        (None, _) => Classified::mixed(Kind::Unknown, lines, content::by_looks(lines)),
    })
}
