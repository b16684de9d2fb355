//! Who gets an answer. That decides how large it may be, and how its notes say to ask for more.

use super::budget::Budget;
use crate::model::Profile;

/// Claude Code cuts a result at this size, and the other agents at a larger one.
const USUAL_LIMIT: usize = 30_000;
/// This much of the limit is kept for the closing notes.
const CLOSING_BYTES: usize = 2_000;
const MIN_LIMIT: usize = 2 * CLOSING_BYTES;

/// How an answer is to be written.
#[derive(Clone, Copy)]
pub struct Style {
    pub audience: Audience,
    /// Each line of source starts with its number.
    pub line_numbers: bool,
}

#[derive(Clone, Copy)]
pub struct Audience {
    interface: Interface,
    /// The size at which a result would be cut before the model sees it.
    limit: usize,
    /// The agent's word for reading a file, such as "Read".
    pub(super) read: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Interface {
    CommandLine,
    Mcp,
}

impl Audience {
    /// An agent, or a person, who runs press in a shell.
    pub fn command_line(agent: &Profile) -> Self {
        Self { interface: Interface::CommandLine, limit: USUAL_LIMIT, read: agent.read }
    }

    /// An agent that calls the tools, through an MCP client that may have a limit of its own.
    pub fn mcp(agent: &Profile, limit: Option<usize>) -> Self {
        Self {
            interface: Interface::Mcp,
            limit: limit.unwrap_or(USUAL_LIMIT).max(MIN_LIMIT),
            read: agent.read,
        }
    }

    /// The style with no options.
    pub fn plain(self) -> Style {
        Style { audience: self, line_numbers: false }
    }

    pub(super) fn is_mcp(self) -> bool {
        self.interface == Interface::Mcp
    }

    /// The bytes for all but the closing notes.
    pub(super) fn max_bytes(self) -> usize {
        self.limit - CLOSING_BYTES
    }

    pub(super) fn budget(self) -> Budget {
        Budget::new(self.max_bytes())
    }

    /// Scales a size that was chosen for the usual limit to this audience's.
    pub(super) fn scaled(self, bytes: usize) -> usize {
        bytes * self.max_bytes() / (USUAL_LIMIT - CLOSING_BYTES)
    }

    /// `press uses`, or `the uses tool`.
    pub(super) fn query(self, name: &str) -> String {
        match self.interface {
            Interface::CommandLine => format!("press {name}"),
            Interface::Mcp => format!("the {name} tool"),
        }
    }

    /// `press uses NAME`, or `the uses tool with NAME`.
    pub(super) fn query_with(self, name: &str, operands: &str) -> String {
        match self.interface {
            Interface::CommandLine => format!("press {name} {operands}"),
            Interface::Mcp => format!("the {name} tool with {operands}"),
        }
    }

    /// An operand as it must be written to stay one.
    pub(super) fn quoted(self, operand: &str) -> String {
        let is_plain = operand.chars().all(|letter| letter.is_alphanumeric() || "_-./:,@+=".contains(letter));
        if is_plain { operand.to_owned() } else { format!("'{}'", operand.replace('\'', r"'\''")) }
    }

    /// `--tokens`, or `` `tokens` ``.
    pub(super) fn option(self, name: &str) -> String {
        match self.interface {
            Interface::CommandLine => format!("--{name}"),
            Interface::Mcp => format!("`{name}`"),
        }
    }

    /// `--in PATH`, or `` `in`: PATH ``.
    pub(super) fn option_with(self, name: &str, value: &str) -> String {
        match self.interface {
            Interface::CommandLine => format!("--{name} {value}"),
            Interface::Mcp => format!("`{name}`: {value}"),
        }
    }

    /// `--all`, or `` `all`: true ``.
    pub(super) fn switch(self, name: &str) -> String {
        match self.interface {
            Interface::CommandLine => self.option(name),
            Interface::Mcp => self.option_with(name, "true"),
        }
    }
}
