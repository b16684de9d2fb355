//! `press replay`

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::stats::write_ledger_row;
use super::{Output, warn, write_json};
use crate::savings::ledger::Ledger;
use crate::savings::replay::{self, Counts, OutputClass};
use crate::util::text::counted;
use crate::workspace::Workspace;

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

impl Replay {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let replay = replay::run(&Workspace::here()?, &self.transcripts)?;
        let Counts { broken_rows, already_replaced, .. } = replay.counts;
        if broken_rows > 0 {
            warn(format_args!("skipped {} that did not parse", counted(broken_rows, "row")));
        }
        if already_replaced > 0 {
            let results = counted(already_replaced, "result");
            warn(format_args!("press had already replaced {results}; see `press stats` for those"));
        }
        if self.json { write_rows(out, &replay) } else { write_text(out, &replay) }
    }
}

fn modes(replay: &replay::Replay) -> [(&'static str, &Ledger); 2] {
    [("default", &replay.by_default), ("skeleton", &replay.with_skeletons)]
}

fn write_rows(out: &mut Output, replay: &replay::Replay) -> Result<()> {
    for (mode, ledger) in modes(replay) {
        write_ledger_row(out, json!({"kind": "mode", "mode": mode}), ledger)?;
    }
    for OutputClass { name, tokens, calls } in &replay.without_view {
        write_json(out, &json!({"kind": "no_view", "class": name, "tokens": tokens, "calls": calls}))?;
    }
    Ok(())
}

fn write_text(out: &mut Output, replay: &replay::Replay) -> Result<()> {
    let results = counted(replay.counts.results, "tool result");
    let transcripts = counted(replay.transcripts, "transcript");
    writeln!(out, "{results} in {transcripts}: {} tokens (estimated)", replay.by_default.result_tokens)?;
    for (mode, ledger) in modes(replay) {
        writeln!(
            out,
            "  {mode:<10}net {:>8} saved, {:>5.1}%  ({} replaced; {} spent on re-reads and denials)",
            ledger.net_tokens,
            ledger.percent(),
            ledger.replaced,
            ledger.cost_tokens()
        )?;
    }
    if !replay.without_view.is_empty() {
        writeln!(out, "\nLargest outputs with no view")?;
    }
    for OutputClass { name, tokens, calls } in &replay.without_view {
        writeln!(out, "  {tokens:>8}  {name} ({})", counted(*calls, "call"))?;
    }
    Ok(())
}
