//! What differs between agents in the size and the wording of a reply.

use super::Status;

/// What press must know of an agent to choose and word a reply. `agents/` has one for each.
pub struct Profile {
    /// As `--host` takes it, which is also the name of its program.
    pub id: &'static str,
    pub name: &'static str,
    /// Its settings cannot give a hook a variable, so the guide is on wherever its hook is registered.
    pub guides_by_default: bool,
    /// It has no background hooks, so the hook starts a build at each prompt.
    pub builds_at_prompt: bool,
    /// It tells a hook what the model received.
    pub reports_deliveries: bool,
    /// Of any output that it cuts, it sends a large part, which has the true end.
    pub keeps_end: bool,
    /// Why skeletons are not safe in it.
    pub no_skeletons: Option<&'static str>,
    /// What it adds to the arguments of any MCP tool.
    pub added_argument: Option<&'static str>,
    /// The tools that press leaves alone unless the user says otherwise, as comma-separated globs.
    pub exempt_tools: &'static str,
    /// The tool that runs a command line, as its hooks name it.
    pub shell_tool: &'static str,
    /// The one that reads a file, and press's own `source` over MCP.
    pub read_tool: &'static str,
    pub source_tool: &'static str,
    /// Its word for reading a file, as a command: "Read".
    pub read: &'static str,
    /// How to ask for some lines only: "with offset/limit".
    pub in_ranges: &'static str,
    /// Of a command's output over this size, it sends only a preview.
    pub max_output_bytes: usize,
    /// In characters, as the next is.
    pub preview_length: usize,
    /// What it keeps of a failed command's output.
    pub max_failure_length: usize,
    /// It would cut a larger replacement.
    pub max_view_bytes: usize,
    /// Or one with a longer line.
    pub max_view_line_bytes: usize,
    /// Or alter one that holds any of these.
    pub altered_texts: &'static [&'static str],
    /// The largest file that it reads whole.
    pub max_file_bytes: usize,
    /// A file's view arrives unescaped, inside a wrapper that this text would close.
    pub file_view_end: Option<&'static str>,
    /// Where an edit's text is not in the file, it takes the first letter of a pair in the file for the second.
    pub loose_letters: &'static [(char, char)],
}

impl Profile {
    /// For an agent that sends this much of any command's output, and has no other limit.
    pub const fn cutting_at(bytes: usize) -> Self {
        Self {
            id: "",
            name: "",
            guides_by_default: true,
            builds_at_prompt: true,
            reports_deliveries: false,
            keeps_end: true,
            no_skeletons: None,
            added_argument: None,
            exempt_tools: "",
            shell_tool: "Bash",
            read_tool: "Read",
            source_tool: "mcp__press__source",
            read: "Read",
            in_ranges: "with offset/limit",
            max_output_bytes: bytes,
            preview_length: bytes,
            max_failure_length: bytes,
            max_view_bytes: usize::MAX,
            max_view_line_bytes: usize::MAX,
            altered_texts: &[],
            max_file_bytes: bytes,
            file_view_end: None,
            loose_letters: &[],
        }
    }

    /// Whether a replacement would reach the model whole.
    pub fn can_send(&self, view: &str) -> bool {
        let fits = |line: &str| line.len() <= self.max_view_line_bytes;
        view.len() <= self.max_view_bytes
            && (fits(view) || view.lines().all(fits))
            && !self.altered_texts.iter().any(|text| view.contains(text))
    }

    /// The start of a text that the agent would give as its preview.
    pub fn preview<'a>(&self, text: &'a str) -> &'a str {
        let start = first_characters(text, self.preview_length);
        start.rfind('\n').filter(|end| *end > start.len() / 2).map_or(start, |end| &start[..end])
    }

    /// As much of a command's output as the agent would send, if that is not all of it.
    pub fn cut<'a>(&self, output: &'a str, status: Status) -> Option<&'a str> {
        if status == Status::Succeeded && !self.keeps_end {
            return (output.len() > self.max_output_bytes).then(|| self.preview(output));
        }
        Some(first_characters(output, self.max_failure_length)).filter(|kept| kept.len() < output.len())
    }
}

/// Counted in UTF-16 units.
fn first_characters(text: &str, count: usize) -> &str {
    let mut length = 0;
    let end = text.find(|letter: char| {
        length += letter.len_utf16();
        length > count
    });
    &text[..end.unwrap_or(text.len())]
}
