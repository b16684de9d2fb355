//! Joins the rows of the log that are about one call.
//!
//! `press run` and `press shell` each log a command's output, and the hook then logs the same call again. Only the
//! hook is told the call's id: no agent passes it to a command. So two rows are joined if they have the same stash
//! id, which is exact, or else by their command lines, which is a guess.
//!
//! Rows come newest first here, so the hook's row is met before the earlier ones that belong to it.

use rustc_hash::FxHashSet;

use crate::store::log::{Entry, Outcome, RUN_TOOL, SHELL_TOOL};

/// One row for each call, in the same order. A replacement that the agent ignored is marked as such.
pub fn settled(rows: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut ignored_calls = FxHashSet::default();
    let mut other_rows = Vec::new();
    for row in rows {
        if row.outcome == Outcome::Ignored {
            ignored_calls.insert(row.call);
        } else {
            other_rows.push(row);
        }
    }
    let mut calls = join_runs(join_failures(other_rows));
    for call in &mut calls {
        if call.outcome == Outcome::Replaced && ignored_calls.contains(&call.call) {
            call.outcome = Outcome::Ignored;
            call.reason = Some("the model did not receive the replacement".into());
        }
    }
    calls
}

/// The first `count` calls of [`settled`], without reading the whole log.
pub fn latest(rows: impl Iterator<Item = Entry>, count: usize) -> Vec<Entry> {
    // A call may have a second row, and the calls of one turn may finish in any order.
    const PARALLEL_CALLS: usize = 50;
    let mut calls = settled(rows.take(count.saturating_mul(2).saturating_add(PARALLEL_CALLS)));
    calls.truncate(count);
    calls
}

fn has_same_stash(first: &Entry, second: &Entry) -> bool {
    first.id.is_some() && first.id == second.id
}

/// Joins each row of `press shell` to the hook's row for that failure.
///
/// `press shell` had the whole output, so its row is kept, with the call's id and tool from the hook's.
fn join_failures(rows: Vec<Entry>) -> Vec<Entry> {
    let mut joined: Vec<Entry> = Vec::with_capacity(rows.len());
    // The positions in `joined` of the hook's rows that have not been joined yet.
    let mut waiting: Vec<usize> = Vec::new();
    for row in rows {
        let is_same_call =
            |index: &usize| joined[*index].command == row.command || has_same_stash(&joined[*index], &row);
        if row.tool == SHELL_TOOL
            && row.command.is_some()
            && let Some(position) = waiting.iter().rposition(is_same_call)
        {
            let of_hook = &mut joined[waiting.remove(position)];
            *of_hook = Entry { call: of_hook.call.clone(), tool: of_hook.tool.clone(), ..row };
            continue;
        }
        if !row.call.is_empty() {
            waiting.push(joined.len());
        }
        joined.push(row);
    }
    joined
}

/// A row of the hook's whose command line used `press run`.
struct Waiting {
    /// Its position among the joined rows.
    index: usize,
    /// How many rows of `press run` it has not met yet.
    runs_left: usize,
}

/// Joins each row of `press run` to the hook's row for the command line that it was a part of.
///
/// Only the hook knows what the model got, so its sizes are kept. The run gives the outcome and the stash id.
fn join_runs(rows: Vec<Entry>) -> Vec<Entry> {
    let mut joined: Vec<Entry> = Vec::with_capacity(rows.len());
    let mut waiting: Vec<Waiting> = Vec::new();
    for row in rows {
        let found = waiting.iter_mut().rfind(|it| it.runs_left > 0 && is_run_in(&row, &joined[it.index]));
        let Some(found) = found else {
            if row.runs > 0 {
                waiting.push(Waiting { index: joined.len(), runs_left: row.runs });
            }
            joined.push(row);
            continue;
        };
        let of_hook = &mut joined[found.index];
        let is_latest_run = found.runs_left == of_hook.runs;
        found.runs_left -= 1;
        if is_latest_run {
            of_hook.id = of_hook.id.take().or(row.id);
            of_hook.outcome = row.outcome;
            of_hook.view = row.view;
            of_hook.reason = row.reason;
        } else {
            // An earlier run of the same line stays for `press last`. The hook's row has counted its size.
            joined.push(Entry { bytes_before: 0, bytes_after: 0, tokens_before: 0, tokens_after: 0, ..row });
        }
    }
    joined
}

/// Whether a row is that of a `press run` in the command line of the hook's row.
fn is_run_in(row: &Entry, of_hook: &Entry) -> bool {
    let (Some(command), Some(line)) = (&row.command, &of_hook.command) else { return false };
    let program = command.split(' ').next().unwrap_or_default();
    row.tool == RUN_TOOL && (has_same_stash(row, of_hook) || line.contains(program))
}
