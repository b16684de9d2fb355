//! Which files an agent may read without asking.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;

/// Whom press is working for. `agents/` knows each agent's settings.
pub trait Viewer {
    /// Tells the results that this session has had from those of others.
    fn session(&self) -> Option<String>;
    /// An error where it has rules that cannot be read.
    fn access(&self) -> Result<Access>;
    /// The name of a hook that may take something out of this tool's results. `command` is the line that it ran, if any.
    fn other_hook(&self, tool: &str, command: Option<&str>) -> Result<Option<String>>;
}

/// The user, whom no rule binds.
pub struct Owner;

impl Viewer for Owner {
    fn session(&self) -> Option<String> {
        None
    }

    fn access(&self) -> Result<Access> {
        Ok(Access::default())
    }

    fn other_hook(&self, _: &str, _: Option<&str>) -> Result<Option<String>> {
        Ok(None)
    }
}

/// Why a file is withheld. The firmest reason comes first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Barrier {
    Rule,
    /// The rules in this file may cover it.
    UnreadableRules(PathBuf),
    /// The agent would have to ask for it.
    Outside,
    /// The agent's own tool for reading refuses what git ignores.
    Ignored,
}

impl Barrier {
    /// Whether it ends once the agent has let a session have the file, as by a command that the user approved.
    pub fn yields_to_approval(&self) -> bool {
        matches!(self, Self::Outside | Self::Ignored)
    }
}

/// Completes "withheld".
impl fmt::Display for Barrier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule => write!(formatter, "by the user's Read rules"),
            Self::UnreadableRules(file) => write!(formatter, "until {} can be read", file.display()),
            Self::Outside => write!(formatter, "as outside this session's folders"),
            Self::Ignored => write!(formatter, "as named in .gitignore, which this agent obeys"),
        }
    }
}

pub trait Rule {
    /// `file` is absolute, with its links resolved.
    fn barrier(&self, file: &Path) -> Option<Barrier>;

    /// Whether this rule says outright that the session may work where the file is.
    fn admits(&self, _file: &Path) -> bool {
        false
    }
}

/// The folders that a session is confined to, with their links resolved.
pub struct Folders(pub Vec<PathBuf>);

impl Rule for Folders {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        (!self.admits(file)).then_some(Barrier::Outside)
    }

    fn admits(&self, file: &Path) -> bool {
        self.0.iter().any(|folder| file.starts_with(folder))
    }
}

#[derive(Default)]
pub struct Access {
    rules: Vec<Box<dyn Rule>>,
}

impl Access {
    pub fn add(&mut self, rule: impl Rule + 'static) {
        self.rules.push(Box::new(rule));
    }

    pub fn barrier(&self, file: &Path) -> Option<Barrier> {
        self.rules.iter().filter_map(|rule| rule.barrier(file)).min()
    }

    /// The same for a file outside the project. An agent that press does not know may have to ask for any of those.
    pub fn barrier_outside_project(&self, file: &Path) -> Option<Barrier> {
        let is_admitted = self.rules.iter().any(|rule| rule.admits(file));
        self.barrier(file).or((!is_admitted).then_some(Barrier::Outside))
    }
}
