//! The words that every layer shares. None of them belongs to one host.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context as _, Result};

/// The most that is read of a hook's payload, a saved result or a command under `press run`.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// One model's conversation: a session, or a subagent in it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub session: String,
    pub agent: String,
}

pub enum Event {
    /// A context begins, or begins again after a compaction.
    Start,
    Prompt(String),
    /// A tool has run, and the model has not seen its result yet.
    Result(Call),
    BeforeChange(Change),
    AfterChange(Change),
    /// These results are on their way to the model.
    TurnEnd(Vec<Delivery>),
}

pub struct Call {
    pub id: String,
    pub tool: String,
    pub source: Source,
    /// All of it, even where the host would cut it.
    pub text: String,
    /// What the host would send instead, when it has saved an oversized text to a file.
    pub preview: Option<String>,
    pub saved_to: Option<PathBuf>,
    /// Why the host rules out a replacement.
    pub fixed: Option<Refusal>,
}

/// What made a result.
pub enum Source {
    File {
        path: PathBuf,
        extent: Extent,
    },
    Command(String),
    Search {
        pattern: String,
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
    /// No text: the host says that the model has it already.
    Unchanged,
}

/// An Edit or a Write.
pub struct Change {
    pub tool: String,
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
    pub text: String,
}

pub enum Reply {
    Replace(String),
    /// A file's own text, for the host to number.
    Source(String),
    Deny(String),
    /// Added to the context.
    Note(String),
}

/// Why a result was left alone. The log stores the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Exempt,
    Failed,
    Unfinished,
    NotText,
    TooLarge,
    SavedResultUnreadable,
    Small,
    Credentials,
    Recall,
    SkeletonsOff,
    Ranged,
    AlreadyRead,
    NotCode,
    Unparsed,
    PageDiffers,
    CommandUnparsed,
    PrintsFile,
    OneFile,
    Filtered,
    NoView,
    Lookalike,
    SavesTooLittle,
    Unverified,
    StoreUnwritable,
}

impl Refusal {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Exempt => "the tool is exempt",
            Self::Failed => "a hook cannot replace a failure",
            Self::Unfinished => "interrupted or in the background",
            Self::NotText => "not text",
            Self::TooLarge => "over the size limit",
            Self::SavedResultUnreadable => "the host's saved copy cannot be read",
            Self::Small => "small",
            Self::Credentials => "holds a credential",
            Self::Recall => "press's own output",
            Self::SkeletonsOff => "skeletons are off",
            Self::Ranged => "a ranged Read",
            Self::AlreadyRead => "this context has read or changed the file",
            Self::NotCode => "not code in a known language",
            Self::Unparsed => "too large, minified or slow to parse",
            Self::PageDiffers => "the file on disk differs from what was read",
            Self::CommandUnparsed => "the command line does not parse",
            Self::PrintsFile => "prints a file or a diff",
            Self::OneFile => "hits in one file have no path to share",
            Self::Filtered => "the log went through a filter",
            Self::NoView => "no view for this output",
            Self::Lookalike => "holds text that could pass for press's own",
            Self::SavesTooLittle => "would save too little",
            Self::Unverified => "the view failed verification",
            Self::StoreUnwritable => "the store cannot take it",
        }
    }
}

/// The user's settings.
#[derive(Clone)]
pub struct Limits {
    pub enabled: bool,
    pub guide: bool,
    pub skeletons: bool,
    pub skeleton_min_bytes: usize,
    pub min_bytes: usize,
    pub budget_bytes: usize,
    pub exempt_tools: String,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            enabled: true,
            guide: false,
            skeletons: false,
            skeleton_min_bytes: 16_000,
            min_bytes: 600,
            budget_bytes: 32_768,
            exempt_tools: "mcp__*".into(),
        }
    }
}

impl Limits {
    pub fn from_environment() -> Result<Self> {
        let default = Self::default();
        let is = |name, value: &str| std::env::var(name).is_ok_and(|set| set.trim() == value);
        Ok(Self {
            enabled: !is("PRESS", "0"),
            guide: is("PRESS_GUIDE", "1"),
            skeletons: is("PRESS_SKELETON", "1"),
            skeleton_min_bytes: number("PRESS_SKELETON_MIN_BYTES", default.skeleton_min_bytes)?,
            min_bytes: number("PRESS_MIN_BYTES", default.min_bytes)?,
            budget_bytes: number("PRESS_BUDGET_BYTES", default.budget_bytes)?,
            exempt_tools: std::env::var("PRESS_EXEMPT_TOOLS").unwrap_or(default.exempt_tools),
        })
    }

    pub fn exempts(&self, tool: &str) -> bool {
        crate::text::fits_any(self.exempt_tools.split(',').map(str::trim), tool)
    }
}

/// A numeric variable. Empty counts as unset.
pub fn number<T: FromStr>(name: &str, default: T) -> Result<T> {
    match std::env::var(name).ok().filter(|value| !value.trim().is_empty()) {
        Some(value) => {
            value.trim().parse().ok().with_context(|| format!("{name} must be a whole number, not {value:?}"))
        }
        None => Ok(default),
    }
}
