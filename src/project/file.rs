//! A file that may be read, and a text with an index of its lines.

use rustc_hash::FxHashMap;

use crate::lang::file_type::Level;
use crate::lang::format::Format;
use crate::syntax::model::outline::{DefinitionKey, Outline};
use crate::util::decode::Form;
use crate::util::hash::ContentHash;
use crate::util::text;

/// Only the project's `Index` can make one, and only after it has checked the read rules.
pub struct File {
    /// From the project's root. That of a dependency which lies elsewhere is absolute.
    pub path: String,
    /// Empty at [`Level::Text`].
    pub outline: Outline,
    pub level: Level,
    pub form: Form,
    pub is_test: bool,
    /// The dependency that it was found in. `None` for the project's own.
    pub package: Option<Package>,
    /// Of the text that the outline describes.
    pub(super) hash: ContentHash,
    pub(super) keys: Keys,
}

/// The keys of a file's definitions, both ways.
pub(super) struct Keys {
    by_index: Vec<DefinitionKey>,
    indexes: FxHashMap<DefinitionKey, u32>,
}

impl Keys {
    pub fn of(outline: &Outline) -> Self {
        let by_index = outline.keys();
        Self { indexes: by_index.iter().copied().zip(0..).collect(), by_index }
    }
}

impl File {
    pub fn key_of(&self, index: u32) -> DefinitionKey {
        self.keys.by_index[index as usize]
    }

    pub fn index_of(&self, key: DefinitionKey) -> Option<u32> {
        self.keys.indexes.get(&key).copied()
    }

    /// Whether it is the project's code, in a language whose names press does not resolve.
    pub fn has_no_links(&self) -> bool {
        self.is_code() && self.level < Level::Links && self.package.is_none()
    }

    /// Whether it is in a programming language, with links or without. SQL is not.
    pub fn is_code(&self) -> bool {
        self.level == Level::Links || (self.level == Level::Definitions && Format::of(&self.path).is_none())
    }
}

/// An installed dependency.
#[derive(Clone, PartialEq)]
pub struct Package {
    pub name: String,
    pub version: Option<String>,
}

impl std::fmt::Display for Package {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.version {
            Some(version) => write!(formatter, "{} {version}", self.name),
            None => write!(formatter, "{}", self.name),
        }
    }
}

/// Lines and columns count from 1.
pub struct Text {
    pub whole: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn new(whole: String) -> Self {
        Self { line_starts: text::line_starts(&whole), whole }
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.partition_point(|start| *start < self.whole.len()) as u32
    }

    /// Without its line end. A line past the end of the text is empty.
    pub fn line(&self, number: u32) -> &str {
        let line = self.slice(number, number);
        line.strip_suffix('\n').unwrap_or(line)
    }

    /// Each without its line end.
    pub fn lines(&self) -> Vec<&str> {
        (1..=self.line_count()).map(|number| self.line(number)).collect()
    }

    /// The lines from `first` to `last` with their line ends, as far as the text goes.
    pub fn slice(&self, first: u32, last: u32) -> &str {
        let after = |lines: u32| self.line_starts.get(lines as usize).copied().unwrap_or(self.whole.len());
        &self.whole[after(first - 1)..after(last)]
    }

    /// The byte at which a line starts.
    pub fn start_of(&self, number: u32) -> usize {
        self.line_starts.get(number as usize - 1).copied().unwrap_or(self.whole.len())
    }

    pub fn line_of(&self, byte: usize) -> u32 {
        self.line_starts.partition_point(|start| *start <= byte) as u32
    }

    /// In bytes.
    pub fn column_of(&self, byte: usize) -> usize {
        byte - self.line_starts[self.line_of(byte) as usize - 1] + 1
    }
}
