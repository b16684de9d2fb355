//! `press stats`

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Output, write_json};
use crate::savings::ledger::{Ledger, settled};
use crate::store::ProjectStore;
use crate::util::text::counted;
use crate::workspace::Workspace;

const BAR_WIDTH: u64 = 30;

/// Show the tokens saved, net of what they cost, and those served from the index
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press stats\n  press stats --all --json | head -1")]
pub struct Stats {
    /// Every project, not only this one
    #[arg(long)]
    all: bool,
    /// Print JSON Lines: the totals, then each view, then each day
    #[arg(long)]
    json: bool,
}

impl Stats {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let Workspace { store, project, .. } = Workspace::logged()?;
        let projects = if self.all { store.projects() } else { vec![project] };
        let entries = settled(projects.iter().flat_map(ProjectStore::entries));
        let zone = TimeZone::system();
        let total = Ledger::of(&entries);
        let by_view = Ledger::by(&entries, |entry| entry.view.clone());
        let by_day = Ledger::by(&entries, |entry| Some(zone.to_datetime(entry.time).date().to_string()));
        if self.json {
            write_ledger_row(out, json!({"kind": "total"}), &total)?;
            for (view, ledger) in &by_view {
                write_ledger_row(out, json!({"kind": "view", "view": view}), ledger)?;
            }
            for (day, ledger) in &by_day {
                write_ledger_row(out, json!({"kind": "day", "day": day}), ledger)?;
            }
        } else if entries.is_empty() {
            writeln!(out, "No calls are recorded yet. `press doctor` checks the hooks.")?;
        } else {
            write_totals(out, &total)?;
            write_bars(out, "By view, net of what can be traced to it", &by_view)?;
            write_bars(out, "By day, net", &by_day)?;
        }
        Ok(())
    }
}

/// `heading` has the fields that say which row this is.
pub fn write_ledger_row(out: &mut Output, heading: Value, ledger: &Ledger) -> Result<()> {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        heading: Value,
        #[serde(flatten)]
        ledger: &'a Ledger,
        net_percent: f64,
    }
    write_json(out, &Row { heading, ledger, net_percent: ledger.percent() })
}

fn write_totals(out: &mut Output, total: &Ledger) -> Result<()> {
    writeln!(
        out,
        "Net {} tokens saved: {:.1}% of {} in {} (estimated)",
        total.net_tokens,
        total.percent(),
        total.result_tokens,
        counted(total.calls, "call")
    )?;
    let replacements = counted(total.replaced, "replacement");
    writeln!(out, "  {:<12}{:>10}  by {replacements}", "saved", total.saved_tokens)?;
    for (name, cost) in [
        ("recalls", total.recall_tokens),
        ("re-reads", total.reread_tokens),
        ("denials", total.denial_tokens),
        ("the guide", total.guide_tokens),
    ] {
        writeln!(out, "  {name:<12}{:>10}", -cost)?;
    }
    if total.served > 0 {
        writeln!(
            out,
            "The index served {} tokens in {}. What that saved cannot be known, and is not counted.",
            total.served_tokens,
            counted(total.served, "call")
        )?;
    }
    if total.ignored > 0 {
        let ignored = counted(total.ignored, "replacement");
        writeln!(out, "  {ignored} never reached the model. See `press doctor`.")?;
    }
    Ok(())
}

fn write_bars(out: &mut Output, title: &str, ledgers: &BTreeMap<String, Ledger>) -> Result<()> {
    let Some(largest) = ledgers.values().map(|ledger| ledger.net_tokens.unsigned_abs()).max() else {
        return Ok(());
    };
    writeln!(out, "\n{title}")?;
    for (name, Ledger { net_tokens, .. }) in ledgers {
        let block = if *net_tokens < 0 { "░" } else { "█" };
        let width = (net_tokens.unsigned_abs() * BAR_WIDTH).div_ceil(largest.max(1));
        writeln!(out, "  {name:<12}{net_tokens:>10}  {}", block.repeat(width as usize))?;
    }
    Ok(())
}
