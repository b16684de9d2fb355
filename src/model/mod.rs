//! The events that the hook answers, in a form that is the same for every agent.

mod limits;
mod profile;
mod refusal;

use std::path::PathBuf;

pub use limits::Limits;
pub use profile::Profile;
pub use refusal::Refusal;

/// The most that is read of a hook's payload, a saved result or a command under `press run`.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// One model's conversation: a session, or a subagent in it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub session: String,
    pub subagent: String,
}

pub enum Event {
    /// A context begins, or is resumed.
    Start,
    /// A summary has taken the place of all that the context had received.
    Compacted,
    Prompt(String),
    /// A tool has run, and the model has not seen its result yet.
    Result(Call),
    BeforeChange(Change),
    AfterChange(Change),
    /// These results are on their way to the model.
    TurnEnd(Vec<Delivery>),
}

/// A tool call, with its result.
pub struct Call {
    pub id: String,
    pub tool: String,
    pub action: Action,
    /// All of it that is to be had, even where the agent would cut it.
    pub text: String,
    pub status: Status,
    /// What the agent would send instead, when it has saved an oversized text to a file.
    pub preview: Option<String>,
    /// The file that has all of it, or that an unfinished command goes on writing to.
    pub saved_to: Option<PathBuf>,
    /// The agent has dropped a part of it for good, and `text` is the rest.
    pub is_truncated: bool,
    /// No agent is known to limit this result, so press keeps it to a budget of its own.
    pub is_unlimited: bool,
    /// Why the agent rules out a replacement.
    pub refusal: Option<Refusal>,
}

impl Call {
    /// A success that the agent would send whole.
    pub fn new(tool: &str, action: Action, text: String) -> Self {
        Self {
            id: String::new(),
            tool: tool.into(),
            action,
            text,
            status: Status::Succeeded,
            preview: None,
            saved_to: None,
            is_truncated: false,
            is_unlimited: false,
            refusal: None,
        }
    }

    /// What a command that press ran has printed. `agent` is the one that will read it, if any will.
    pub fn of_output(
        tool: &str,
        command: String,
        output: &[u8],
        status: Status,
        agent: Option<&Profile>,
    ) -> Self {
        let text = String::from_utf8_lossy(output).into_owned();
        Self {
            status,
            preview: agent.and_then(|agent| agent.cut(&text, status)).map(str::to_owned),
            is_unlimited: agent.is_none(),
            refusal: str::from_utf8(output).is_err().then_some(Refusal::NotText),
            ..Self::new(tool, Action::Command(command), text)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    Failed,
    /// Interrupted, or still running in the background.
    Unfinished,
}

/// What a tool did to get its result.
pub enum Action {
    File {
        path: PathBuf,
        extent: Extent,
    },
    Command(String),
    Search {
        pattern: String,
        /// The file or folder that it was confined to.
        inside: Option<PathBuf>,
    },
    /// `pattern` is what the files hold, if they were searched.
    Paths {
        pattern: Option<String>,
    },
    Other,
}

/// How much of a file a Read returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    FirstPage,
    Range,
    /// No text: the agent says that the model has it already.
    Unchanged,
}

/// One call that changes files.
pub struct Change {
    pub id: String,
    pub tool: String,
    pub hunks: Vec<Hunk>,
    /// After a change to one file: the text that it had, if the agent tells.
    pub original: Option<String>,
}

impl Change {
    /// For a call that replaces whole files. Each path comes with its new text.
    pub fn of_whole_files(tool: &str, files: impl IntoIterator<Item = (String, String)>) -> Self {
        let hunk =
            |(path, new): (String, String)| Hunk { path: path.into(), old: None, new, file_then: None };
        Self {
            id: String::new(),
            tool: tool.into(),
            hunks: files.into_iter().map(hunk).collect(),
            original: None,
        }
    }
}

pub struct Hunk {
    pub path: PathBuf,
    /// `None` when the whole file is replaced.
    pub old: Option<String>,
    pub new: String,
    /// In a replay, the file's text at that time.
    pub file_then: Option<String>,
}

/// A result as the model receives it.
pub struct Delivery {
    pub call_id: String,
    /// The one file that the tool was given.
    pub file: Option<PathBuf>,
    /// Or its command line.
    pub command: Option<String>,
    pub text: String,
}

impl Event {
    /// For a result that press only takes note of. `file` is the one that the tool was given.
    pub fn delivered(file: Option<&str>, text: String) -> Self {
        let file = file.map(PathBuf::from);
        Self::TurnEnd(vec![Delivery { call_id: String::new(), file, command: None, text }])
    }
}
