//! The log of what press did with each call in a project: a file of JSON Lines for each day, in UTC.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::redact::redact_command;
use super::{DAY, ProjectStore, Store, appender, entries};
use crate::util::text::abbreviate;
use crate::util::trace::trace;

/// The `tool` of a row that `press run` wrote.
pub const RUN_TOOL: &str = "run";
/// The `tool` of a row that `press shell` wrote.
pub const SHELL_TOOL: &str = "shell";
pub const KEPT_FOR: Duration = DAY.saturating_mul(90);
const MAX_SUBJECT_BYTES: usize = 1000;

/// One row. Rows that any release wrote must still be read, so a field is never renamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub time: Timestamp,
    /// The agent's id for the call. Empty if the writer of the row was not told it.
    pub call: String,
    pub tool: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// The working directory, unless it is the project's root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The files that the command prints, if the command is too long to be logged whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// A hash of the id of the session that had the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The id of the stashed text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// How many times this call's command line ran `press run`. Each of those has an earlier row of its own.
    #[serde(skip_serializing_if = "is_zero")]
    pub runs: usize,
    /// What the agent would have sent with no hook.
    pub bytes_before: usize,
    pub bytes_after: usize,
    pub tokens_before: usize,
    pub tokens_after: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The result was left alone. `reason` says why.
    #[default]
    Left,
    Replaced,
    /// Stashed text was asked for.
    Recall,
    /// A file was read again after its skeleton.
    Reread,
    Denied,
    /// The replacement for this call did not reach the model.
    Ignored,
    /// The note about the index, or a hint, was added to a context.
    Guide,
    /// The command line asked the index. With a `view`, it read lines that a skeleton hid.
    Served,
    /// Something went wrong in press. `reason` says what.
    Error,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Entry {
    /// Whether the log would keep only the start of a command line.
    pub fn is_too_long(command: &str) -> bool {
        command.len() > MAX_SUBJECT_BYTES
    }

    pub fn fault(reason: &str) -> Self {
        Self { tool: "hook".into(), outcome: Outcome::Error, reason: Some(reason.into()), ..Self::default() }
    }

    /// Takes credentials out of every text that came from outside press, and shortens it.
    fn redact(&mut self) {
        let clean = |text: &mut String| *text = abbreviate(&redact_command(text), MAX_SUBJECT_BYTES);
        let subjects = [&mut self.command, &mut self.pattern, &mut self.path, &mut self.folder];
        for text in subjects.into_iter().flatten().chain(&mut self.files) {
            clean(text);
        }
        // An error's message may quote anything. The other reasons are press's own words.
        if self.outcome == Outcome::Error
            && let Some(message) = &mut self.reason
        {
            clean(message);
        }
    }
}

impl ProjectStore {
    /// A row that cannot be written shows only in the trace. `press doctor` finds the cause.
    pub fn log(&self, store: &Store, mut entry: Entry) {
        entry.time = Timestamp::now();
        entry.redact();
        trace(format_args!(
            "{} {:?}: {}",
            entry.tool,
            entry.outcome,
            entry.reason.as_deref().unwrap_or_default()
        ));
        if let Err(error) = self.append(store, &entry) {
            trace(format_args!("cannot write the log: {error}"));
        }
    }

    fn append(&self, store: &Store, entry: &Entry) -> io::Result<()> {
        let mut file = appender(&self.day_file(entry.time))?;
        let is_new_day = file.metadata()?.len() == 0;
        // The first line end keeps this row apart from one that was only partly written.
        file.write_all(format!("\n{}\n", serde_json::to_string(&entry)?).as_bytes())?;
        if is_new_day {
            self.create()?;
            store.prune();
        }
        Ok(())
    }

    fn day_file(&self, time: Timestamp) -> PathBuf {
        self.folder.join("log").join(format!("{}.jsonl", jiff::tz::Offset::UTC.to_datetime(time).date()))
    }

    /// Newest first. Reads no more days than the caller takes entries from.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + use<> {
        let mut days = entries(&self.folder.join("log"));
        // A day in the future was written before the clock was set back, so it counts as the oldest.
        let today = self.day_file(Timestamp::now());
        days.sort_by_key(|day| *day <= today);
        days.into_iter().rev().flat_map(|day| {
            let bytes = fs::read(day).unwrap_or_default();
            let lines = bytes.rsplit(|byte| *byte == b'\n').filter(|line| !line.is_empty());
            lines.filter_map(|line| serde_json::from_slice(line).ok()).collect::<Vec<Entry>>()
        })
    }
}
