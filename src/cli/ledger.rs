//! What a set of log entries saved, and what it cost.

use serde::Serialize;

use crate::store::log::{Entry, Outcome};

/// In estimated tokens, against what the host would have sent.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Ledger {
    pub net_tokens: i64,
    pub saved_tokens: i64,
    pub recall_tokens: i64,
    pub reread_tokens: i64,
    pub denial_tokens: i64,
    pub guide_tokens: i64,
    /// Of the command lines that asked the index. What the agent would have read instead cannot be known, so
    /// this is no saving.
    pub served_tokens: i64,
    pub served: usize,
    /// Of all results, with no hook and so with no recalls.
    pub result_tokens: i64,
    pub calls: usize,
    pub replaced: usize,
    /// Replacements that the model never received. They save nothing.
    pub ignored: usize,
}

/// The entries, with each replacement that the host ignored marked as such.
pub fn settled(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let (ignored, mut entries): (Vec<Entry>, Vec<Entry>) =
        entries.partition(|entry| entry.outcome == Outcome::Ignored);
    let ignored: rustc_hash::FxHashSet<&String> = ignored.iter().map(|entry| &entry.call).collect();
    for entry in
        entries.iter_mut().filter(|entry| entry.outcome == Outcome::Replaced && ignored.contains(&entry.call))
    {
        (entry.outcome, entry.reason) =
            (Outcome::Ignored, Some("the model did not receive the replacement".into()));
    }
    entries
}

impl Ledger {
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut ledger = Self::default();
        for entry in entries {
            let (before, after) = (entry.tokens_before as i64, entry.tokens_after as i64);
            ledger.calls += usize::from(entry.outcome != Outcome::Guide);
            match entry.outcome {
                Outcome::Replaced => {
                    (ledger.saved_tokens, ledger.replaced) =
                        (ledger.saved_tokens + before - after, ledger.replaced + 1)
                }
                Outcome::Recall => ledger.recall_tokens += after,
                Outcome::Reread => ledger.reread_tokens += after,
                Outcome::Denied => ledger.denial_tokens += after,
                Outcome::Ignored => ledger.ignored += 1,
                Outcome::Guide => ledger.guide_tokens += after,
                Outcome::Served => {
                    (ledger.served_tokens, ledger.served) = (ledger.served_tokens + after, ledger.served + 1);
                    ledger.reread_tokens += if entry.view.is_some() { after } else { 0 };
                }
                Outcome::Left => {}
            }
            if matches!(entry.outcome, Outcome::Left | Outcome::Replaced | Outcome::Ignored | Outcome::Served)
            {
                ledger.result_tokens += before;
            }
        }
        let cost = ledger.recall_tokens + ledger.reread_tokens + ledger.denial_tokens + ledger.guide_tokens;
        ledger.net_tokens = ledger.saved_tokens - cost;
        ledger
    }

    pub fn percent(&self) -> f64 {
        (1000.0 * self.net_tokens as f64 / self.result_tokens.max(1) as f64).round() / 10.0
    }

    /// The ledger's fields, after those that say which row this is.
    pub fn row(&self, mut heading: serde_json::Value) -> anyhow::Result<serde_json::Value> {
        if let (Some(row), serde_json::Value::Object(fields)) =
            (heading.as_object_mut(), serde_json::to_value(self)?)
        {
            row.extend(fields);
        }
        heading["net_percent"] = self.percent().into();
        Ok(heading)
    }
}
