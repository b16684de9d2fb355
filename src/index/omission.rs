//! A part of the project of which press knows less than it would like, and why.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Omission {
    /// A file or a folder, from the project's root.
    pub path: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    // Its text is not searched.
    /// The error that listing or reading it gave.
    Unreadable(String),
    /// git's error. The ignore files were followed in its place.
    GitFailed(String),
    /// It has the name of a source file, and NUL bytes.
    NotText,
    NotCheckedOut,
    IgnoredRepository,
    Secrets,
    LinkToOutside,
    BrokenLink,
    Worktree,

    // Its text is searched, but definitions or links are missing.
    /// Why it has no outline.
    Unparsed(String),
    /// The first line that the grammar rejects. The rest of the file is indexed.
    SyntaxError(u32),
    /// Why the manifest cannot be used.
    BadManifest(String),
    /// How its bytes differ from UTF-8 with LF line ends.
    Irregular(String),
    OtherLanguage(String),
}

impl Cause {
    /// Whether the user can and should mend it, so that a build warns of it.
    pub fn is_fault(&self) -> bool {
        self.hides_own_text() || matches!(self, Self::Unparsed(_) | Self::BadManifest(_))
    }

    /// Whether it hides files that are the project's own, so that any search may have missed a line.
    pub fn hides_own_text(&self) -> bool {
        matches!(self, Self::Unreadable(_) | Self::GitFailed(_) | Self::NotText)
    }

    /// Whether it hides code that is not the project's own, and may have a name that was not found.
    pub fn may_explain_miss(&self) -> bool {
        matches!(self, Self::NotCheckedOut | Self::IgnoredRepository | Self::LinkToOutside)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(reason) | Self::Irregular(reason) => write!(formatter, "{reason}"),
            Self::GitFailed(error) => {
                write!(formatter, "tracked files that an ignore rule matches are unknown; {error}")
            }
            Self::NotText => write!(formatter, "not parsed: not text"),
            Self::NotCheckedOut => write!(formatter, "a submodule that is not checked out"),
            Self::IgnoredRepository => {
                write!(formatter, "a repository that git ignores; run press inside it")
            }
            Self::Secrets => write!(formatter, "holds secrets"),
            Self::LinkToOutside => write!(formatter, "a link that leaves the project"),
            Self::BrokenLink => write!(formatter, "a link to nothing"),
            Self::Worktree => write!(formatter, "another worktree"),
            Self::Unparsed(reason) => write!(formatter, "not parsed: {reason}"),
            Self::SyntaxError(line) => write!(formatter, "syntax error at line {line}"),
            Self::BadManifest(reason) => {
                write!(formatter, "{reason}, so imports that rely on it are not resolved")
            }
            Self::OtherLanguage(name) => write!(formatter, "{name}, which is only searched as text"),
        }
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.path, self.cause)
    }
}
