//! What a set of log entries saved, and what it cost.

use serde::Serialize;

use crate::store::log::{Entry, Outcome, RUN_TOOL, SHELL_TOOL};

/// In estimated tokens, against what the agent would have sent.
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

/// The first few of some entries, settled, without reading the whole log.
pub fn latest(entries: impl Iterator<Item = Entry>, count: usize) -> Vec<Entry> {
    // A call may have a second row, and the calls of one turn may finish in any order.
    const PARALLEL_CALLS: usize = 50;
    let mut entries = settled(entries.take(count.saturating_mul(2).saturating_add(PARALLEL_CALLS)));
    entries.truncate(count);
    entries
}

/// `press shell` logs a failure, and then the hook logs what the agent made of it. The first knows more.
fn with_failures_merged(entries: Vec<Entry>) -> Vec<Entry> {
    let mut merged: Vec<Entry> = Vec::with_capacity(entries.len());
    // The rows that the hook wrote, and that have not had one from `press shell`.
    let mut open: Vec<usize> = Vec::new();
    for entry in entries {
        let is_same = |index: &usize| {
            merged[*index].command == entry.command || (entry.id.is_some() && merged[*index].id == entry.id)
        };
        let is_of_shell = entry.tool == SHELL_TOOL && entry.command.is_some();
        match is_of_shell.then(|| open.iter().rposition(is_same)).flatten() {
            Some(at) => {
                let call = &mut merged[open.remove(at)];
                *call = Entry { call: call.call.clone(), tool: call.tool.clone(), ..entry };
            }
            None => {
                open.extend((!entry.call.is_empty()).then_some(merged.len()));
                merged.push(entry);
            }
        }
    }
    merged
}

/// Under the hook, `press run` and the hook both log one call. Only the hook knows what the model got, and only
/// `press run` had the whole text, so their rows become one.
fn with_runs_merged(entries: Vec<Entry>) -> Vec<Entry> {
    let mut merged: Vec<Entry> = Vec::with_capacity(entries.len());
    // The hook's rows whose runs are still to come, each with how many.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for entry in entries {
        let program =
            entry.command.as_deref().filter(|_| entry.tool == RUN_TOOL).and_then(|it| it.split(' ').next());
        let names_it = |index: usize| {
            let (call, is_same_text) = (&merged[index], entry.id.is_some() && merged[index].id == entry.id);
            call.command.as_ref().zip(program).is_some_and(|(line, it)| is_same_text || line.contains(it))
        };
        let Some(at) = open.iter().rposition(|&(index, left)| left > 0 && names_it(index)) else {
            open.extend((entry.runs > 0).then_some((merged.len(), entry.runs)));
            merged.push(entry);
            continue;
        };
        let (index, left) = open[at];
        open[at].1 -= 1;
        let call = &mut merged[index];
        if left < call.runs {
            // The call's row has the sizes. This one stays for `press last`.
            merged.push(Entry {
                bytes_before: 0,
                bytes_after: 0,
                tokens_before: 0,
                tokens_after: 0,
                ..entry
            });
        } else {
            call.id = call.id.take().or(entry.id);
            (call.outcome, call.view, call.reason) = (entry.outcome, entry.view, entry.reason);
        }
    }
    merged
}

/// A row for each call, newest first as they are given. A replacement that the agent ignored is marked as such.
pub fn settled(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let (ignored, entries): (Vec<Entry>, Vec<Entry>) =
        entries.partition(|entry| entry.outcome == Outcome::Ignored);
    let mut entries = with_runs_merged(with_failures_merged(entries));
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
            ledger.calls += usize::from(!matches!(entry.outcome, Outcome::Guide | Outcome::Error));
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
                Outcome::Left | Outcome::Error => {}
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
