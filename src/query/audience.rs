//! Who gets an answer. That decides how large it may be, and how its notes say to ask for more.

/// Claude Code cuts a result at this size, and the other agents at a larger one.
const USUAL_LIMIT: usize = 30_000;
/// Of the limit, for the closing notes.
const CLOSING_BYTES: usize = 2_000;
const MIN_LIMIT: usize = 2 * CLOSING_BYTES;

#[derive(Clone, Copy)]
pub struct Audience {
    has_tools: bool,
    /// The size at which its client cuts a result.
    limit: usize,
}

impl Audience {
    /// It runs press in a shell.
    pub const COMMANDS: Self = Self { has_tools: false, limit: USUAL_LIMIT };

    /// It calls the MCP tools, through a client that may have a limit of its own.
    pub fn tools(limit: Option<usize>) -> Self {
        Self { has_tools: true, limit: limit.unwrap_or(USUAL_LIMIT).max(MIN_LIMIT) }
    }

    pub(super) fn has_tools(self) -> bool {
        self.has_tools
    }

    /// For all but the closing notes.
    pub(super) fn max_bytes(self) -> usize {
        self.limit - CLOSING_BYTES
    }

    /// A size that was chosen for the usual limit, scaled to this one.
    pub(super) fn share(self, bytes: usize) -> usize {
        bytes * self.max_bytes() / Self::COMMANDS.max_bytes()
    }

    /// `press uses`, or `the uses tool`.
    pub(super) fn query(self, name: &str) -> String {
        if self.has_tools { format!("the {name} tool") } else { format!("press {name}") }
    }

    /// `press uses NAME`, or `the uses tool with NAME`.
    pub(super) fn call(self, name: &str, operands: &str) -> String {
        format!("{}{} {operands}", self.query(name), if self.has_tools { " with" } else { "" })
    }

    /// `--tokens`, or `` `tokens` ``.
    pub(super) fn option(self, name: &str) -> String {
        if self.has_tools { format!("`{name}`") } else { format!("--{name}") }
    }

    /// `--in PATH`, or `` `in`: PATH ``.
    pub(super) fn option_with(self, name: &str, value: &str) -> String {
        format!("{}{} {value}", self.option(name), if self.has_tools { ":" } else { "" })
    }

    /// `--all`, or `` `all`: true ``.
    pub(super) fn switch(self, name: &str) -> String {
        if self.has_tools { self.option_with(name, "true") } else { self.option(name) }
    }

    pub(super) fn gap_note(self) -> String {
        format!("for the lines of \"… A-B\": {}", self.call("source", "PATH:A-B"))
    }
}
