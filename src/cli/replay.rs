use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Output, warn, write_json};
use crate::agents::{Step, claude};
use crate::hook::Effect;
use crate::model::{Event, Limits, Refusal};
use crate::savings::ledger::Ledger;
use crate::shell::{self, Role};
use crate::store::Store;
use crate::store::log::{Entry, Outcome};
use crate::util::text::{counted, numbered};
use crate::util::tokens::estimate;
use crate::workspace::Workspace;

const LARGEST_LISTED: usize = 5;

/// Report what press would have saved in past Claude Code sessions. Changes nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press replay\n  press replay ~/.claude/projects/*/*.jsonl")]
pub struct Replay {
    /// Transcript files or folders [default: this project's]
    transcripts: Vec<PathBuf>,
    /// Print JSON Lines: each mode, then the largest outputs with no view
    #[arg(long)]
    json: bool,
}

struct Played {
    ledger: Ledger,
    entries: Vec<Entry>,
    results: usize,
    broken_rows: usize,
    already_replaced: usize,
}

impl Replay {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let workspace = Workspace::here()?;
        let files = claude::transcripts(&workspace.project.root, &self.transcripts)?;
        let (default, skeleton) = (play(&workspace, &files, false)?, play(&workspace, &files, true)?);
        if default.broken_rows > 0 {
            warn(format_args!("skipped {} that did not parse", counted(default.broken_rows, "row")));
        }
        if default.already_replaced > 0 {
            warn(format_args!(
                "press had already replaced {}; see `press stats` for those",
                counted(default.already_replaced, "result")
            ));
        }
        let modes = [("default", default.ledger), ("skeleton", skeleton.ledger)];
        let largest = largest_unseen(&default.entries);
        if self.json {
            modes.iter().try_for_each(|(mode, ledger)| {
                write_json(out, &ledger.row(json!({"kind": "mode", "mode": mode}))?)
            })?;
            let row = |(class, (tokens, calls)): &(String, (usize, usize))| json!({"kind": "no_view", "class": class, "tokens": tokens, "calls": calls});
            return largest.iter().try_for_each(|class| write_json(out, &row(class)));
        }
        writeln!(
            out,
            "{} in {}: {} tokens (estimated)",
            counted(default.results, "tool result"),
            counted(files.len(), "transcript"),
            default.ledger.result_tokens
        )?;
        for (mode, ledger) in modes {
            let cost = ledger.saved_tokens - ledger.net_tokens;
            writeln!(
                out,
                "  {mode:<10}net {:>8} saved, {:>5.1}%  ({} replaced; {cost} spent on re-reads and denials)",
                ledger.net_tokens,
                ledger.percent(),
                ledger.replaced
            )?;
        }
        if !largest.is_empty() {
            writeln!(out, "\nLargest outputs with no view")?;
        }
        Ok(largest.iter().try_for_each(|(class, (tokens, calls))| {
            writeln!(out, "  {tokens:>8}  {class} ({})", counted(*calls, "call"))
        })?)
    }
}

fn play(real: &Workspace, files: &[PathBuf], skeletons: bool) -> Result<Played> {
    let limits = Limits { enabled: true, guide: false, skeletons, ..real.limits()? };
    let (mut entries, mut all_tokens, mut results, mut broken_rows, mut already_replaced) =
        (Vec::new(), 0, 0, 0, 0);
    for file in files {
        // A store for each, as sessions that were weeks apart never guarded one another's files.
        let scratch = tempfile::tempdir()?;
        let mut workspace = Workspace::new(
            Store::scratch(scratch.path().into()),
            real.project.root.clone(),
            real.folder.clone(),
        );
        let mut replaced: FxHashMap<String, String> = FxHashMap::default();
        broken_rows += claude::play(file, &mut |Step { context, folder, mut event }, sent| {
            workspace.folder = folder.unwrap_or(real.folder.clone());
            if let Event::TurnEnd(deliveries) = &mut event {
                // The guard must see what the model would have been given, not what it was.
                for delivery in deliveries {
                    delivery.text =
                        replaced.remove(&delivery.call_id).unwrap_or(std::mem::take(&mut delivery.text));
                }
            }
            match (workspace.pipeline(limits.clone(), context).handle(&event), &event) {
                (Some(reply), Event::Result(call)) if reply.effect() == Effect::Replace => {
                    replaced.insert(call.id.clone(), reply.text().to_owned());
                }
                // To overwrite a file, the agent would now need a read that the real session never had to make.
                (Some(_), Event::BeforeChange(change)) => {
                    let overwritten = change.hunks.iter().filter(|hunk| hunk.old.is_none());
                    entries.extend(overwritten.filter_map(|hunk| hunk.file_then.as_ref()).map(|text| {
                        Entry {
                            outcome: Outcome::Reread,
                            tokens_after: estimate(&numbered(text)),
                            ..Entry::default()
                        }
                    }));
                }
                _ => {}
            }
            if let Some(sent) = sent {
                (all_tokens, results) = (all_tokens + estimate(&sent), results + 1);
                already_replaced += usize::from(
                    sent.lines().any(|line| line.contains("[press: ") && line.contains("press show ")),
                );
            }
        })?;
        entries.extend(workspace.project.entries());
    }
    Ok(Played {
        ledger: Ledger { result_tokens: all_tokens as i64, ..Ledger::of(&entries) },
        entries,
        results,
        broken_rows,
        already_replaced,
    })
}

/// Tokens and calls by program or tool, largest first.
fn largest_unseen(entries: &[Entry]) -> Vec<(String, (usize, usize))> {
    let mut classes: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| entry.reason.as_deref() == Some(Refusal::NoView.reason())) {
        let programs = entry.command.as_deref().and_then(shell::programs).unwrap_or_default();
        let class = programs
            .iter()
            .find(|program| program.role != Role::Quiet)
            .map_or(entry.tool.clone(), shell::Program::class);
        let (tokens, calls) = classes.entry(class).or_default();
        (*tokens, *calls) = (*tokens + entry.tokens_before, *calls + 1);
    }
    let mut classes: Vec<_> = classes.into_iter().collect();
    classes.sort_by_key(|(_, size)| std::cmp::Reverse(*size));
    classes.truncate(LARGEST_LISTED);
    classes
}
