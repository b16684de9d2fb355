//! A project's decisions: a file of JSON Lines for each day, in UTC.

use std::fs;
use std::io::{self, Write};
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::redact::redact;
use super::{DAY, Project, Store, appender, entries};
use crate::text::abbreviate;

pub const KEPT_FOR: Duration = DAY.saturating_mul(90);
const MAX_SUBJECT_BYTES: usize = 1000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub time: Timestamp,
    pub call: String,
    pub tool: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Of the stashed text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What the host would have sent with no hook.
    pub bytes_before: usize,
    pub bytes_after: usize,
    pub tokens_before: usize,
    pub tokens_after: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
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
    /// The note about the index was added to a context.
    Guide,
    /// The command line asked the index. With a `view`, it read lines that a skeleton hid.
    Served,
}

impl Project {
    pub fn log(&self, store: &Store, mut entry: Entry) -> io::Result<()> {
        entry.time = Timestamp::now();
        for text in [&mut entry.command, &mut entry.pattern, &mut entry.path].into_iter().flatten() {
            *text = abbreviate(&redact(text), MAX_SUBJECT_BYTES);
        }
        let day = jiff::tz::Offset::UTC.to_datetime(entry.time).date();
        let mut file = appender(&self.folder.join("log").join(format!("{day}.jsonl")))?;
        let is_new_day = file.metadata()?.len() == 0;
        // Starting a line, too, keeps this entry apart from a torn one.
        file.write_all(format!("\n{}\n", serde_json::to_string(&entry)?).as_bytes())?;
        if is_new_day {
            self.create()?;
            store.prune();
        }
        Ok(())
    }

    /// Newest first. Reads no more days than the caller takes entries from.
    pub fn entries(&self) -> impl Iterator<Item = Entry> + use<> {
        entries(&self.folder.join("log")).into_iter().rev().flat_map(|day| {
            let bytes = fs::read(day).unwrap_or_default();
            let lines = bytes.rsplit(|byte| *byte == b'\n').filter(|line| !line.is_empty());
            lines.filter_map(|line| serde_json::from_slice(line).ok()).collect::<Vec<Entry>>()
        })
    }
}
