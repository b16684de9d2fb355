//! How much press can make of a file.

use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use super::format::Format;

/// A file that has an outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Code(Dialect),
    Format(Format),
}

/// Each level has all that those before it have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    /// It has lines.
    #[default]
    Text,
    /// It has headings or keys, which are asked for with its path.
    Sections,
    /// It has definitions, which are found by name.
    Definitions,
    /// The names in it are resolved.
    Links,
}

impl FileType {
    pub fn of(path: &str, text: &str) -> Option<Self> {
        Dialect::of(path, text).map(Self::Code).or_else(|| Format::of(path).map(Self::Format))
    }

    pub fn level(self) -> Level {
        match self {
            Self::Code(dialect) if dialect.has_links() => Level::Links,
            Self::Code(_) | Self::Format(Format::Sql) => Level::Definitions,
            Self::Format(_) => Level::Sections,
        }
    }

    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Code(dialect) => Some(dialect),
            Self::Format(_) => None,
        }
    }
}
