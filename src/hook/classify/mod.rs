//! What a result is. It is decided here, once: nothing further down asks which program ran.

mod claims;
mod command_line;
mod command_output;
mod content;
pub mod disk;
mod json;
mod printed;
pub mod rules;
pub mod secrets;

use std::ops::Range;
use std::path::PathBuf;

use crate::model::{Action, Refusal, Status};
use crate::shorten::diagnostics::Format;
use crate::shorten::hits::parse::{self, Hit};
use crate::shorten::log::Tools;
use claims::Claims;
pub use command_line::CommandLine;
use disk::Disk;

/// A result's lines, in parts that cover them all.
pub struct Classified<'a> {
    pub lines: &'a [&'a str],
    pub parts: Vec<Part>,
    /// An entry for each line, or none if nothing was searched.
    pub hits: Vec<Option<Hit<'a>>>,
    /// The files that its paths lead to.
    pub disk: Disk<'a>,
    /// Those that wrote its log.
    pub tools: Tools,
    pub programs: Programs,
}

/// How many programs of each sort may have printed a result.
pub struct Programs {
    /// All but those like `echo`.
    pub printing: usize,
    /// Those like `echo` that come first, each of which may print a line.
    pub headings: usize,
    /// Of `printing`, all but the tools whose logs press knows.
    pub besides_tools: usize,
    /// One is a query of press's own.
    pub has_query: bool,
}

impl Programs {
    const ONE: Self = Self { printing: 1, headings: 0, besides_tools: 1, has_query: false };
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
    /// Paths.
    Listing,
    /// As `ls -l` prints.
    LongListing,
    /// Paths, each behind a number.
    Counts,
    /// A folder's name, and those of its files.
    Folder,
    Tree,
    /// Findings, in the format with this index among the tools'.
    Diagnostics(usize),
    /// JSON that a program generated.
    Json,
    /// Of tools that have rules.
    Log,
    FilteredLog,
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
        Self {
            lines,
            parts,
            hits: Vec::new(),
            disk: Disk::new(Vec::new()),
            tools: Tools::default(),
            programs: Programs::ONE,
        }
    }

    /// The rows of each part of a kind.
    pub fn rows(&self, kind: Kind) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().filter(move |part| part.kind == kind).map(|part| part.rows.clone())
    }

    /// The rows of each report of findings, with its format.
    pub fn reports(&self) -> Vec<(Range<usize>, &Format)> {
        let report = |part: &Part| match part.kind {
            Kind::Diagnostics(format) => Some((part.rows.clone(), self.tools.formats().nth(format)?)),
            _ => None,
        };
        self.parts.iter().filter_map(report).collect()
    }

    /// The size of the parts whose kind passes a test.
    pub fn bytes(&self, is_counted: impl Fn(&Kind) -> bool) -> usize {
        let parts = self.parts.iter().filter(|part| is_counted(&part.kind));
        parts.flat_map(|part| &self.lines[part.rows.clone()]).map(|line| line.len() + 1).sum()
    }
}

/// What classifying may look at, besides the result's text.
pub struct Environment {
    /// Where relative paths start.
    pub folder: PathBuf,
    /// Where those of a diff do.
    pub root: PathBuf,
    /// The folder of the user's own log rules.
    pub user_rules: Option<PathBuf>,
    pub status: Status,
    /// The result is too large to be sent whole, which is rare enough for a closer look.
    pub is_cut: bool,
}

/// `Err` for a result that no view may touch. `command` is the line that printed it, if one did.
pub fn classify<'a>(
    action: &Action,
    command: Option<&CommandLine<'_>>,
    lines: &'a [&'a str],
    environment: &Environment,
) -> Result<Classified<'a>, Refusal> {
    Ok(match (command, action) {
        (Some(command), _) => {
            command_output::classify(command.programs().ok_or(Refusal::CommandUnparsed)?, lines, environment)?
        }
        (None, Action::Search { inside: Some(path), .. }) if environment.folder.join(path).is_file() => {
            return Err(Refusal::OneFile);
        }
        (None, Action::Search { .. }) => {
            let mut disk = Disk::new(vec![environment.folder.clone()]);
            Classified {
                hits: parse::hits(lines, &disk.files_in(lines)),
                disk,
                ..Classified::all(Kind::Hits, lines)
            }
        }
        (None, Action::Paths { .. }) => Classified::all(Kind::Listing, lines),
        (None, _) => {
            let mut claims = Claims::new(lines.len());
            claims.take_parts(content::diffs(lines));
            let rest = if content::reads_as_code(lines) { Kind::File(None) } else { Kind::Unknown };
            Classified { parts: claims.into_parts(rest), ..Classified::all(Kind::Unknown, lines) }
        }
    })
}
