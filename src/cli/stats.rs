use std::collections::BTreeMap;

use anyhow::Result;
use jiff::tz::TimeZone;
use serde_json::json;

use super::{Output, write_json};
use crate::savings::ledger::{Ledger, settled};
use crate::store::ProjectStore;
use crate::store::log::Entry;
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
        let (total, zone) = (Ledger::of(&entries), TimeZone::system());
        let by_view = grouped(&entries, |entry| entry.view.clone());
        let by_day = grouped(&entries, |entry| Some(zone.to_datetime(entry.time).date().to_string()));
        if self.json {
            write_json(out, &total.row(json!({"kind": "total"}))?)?;
            for (kind, rows) in [("view", by_view), ("day", by_day)] {
                rows.iter().try_for_each(|(name, ledger)| {
                    write_json(out, &ledger.row(json!({"kind": kind, kind: name}))?)
                })?;
            }
            return Ok(());
        }
        if entries.is_empty() {
            return Ok(writeln!(out, "No calls are recorded yet. `press doctor` checks the hooks.")?);
        }
        writeln!(
            out,
            "Net {} tokens saved: {:.1}% of {} in {} (estimated)",
            total.net_tokens,
            total.percent(),
            total.result_tokens,
            counted(total.calls, "call")
        )?;
        writeln!(
            out,
            "  {:<12}{:>10}  by {}",
            "saved",
            total.saved_tokens,
            counted(total.replaced, "replacement")
        )?;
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
            writeln!(
                out,
                "  {} never reached the model. See `press doctor`.",
                counted(total.ignored, "replacement")
            )?;
        }
        bars("By view, net of what can be traced to it", &by_view, out)?;
        bars("By day, net", &by_day, out)
    }
}

fn grouped(entries: &[Entry], key: impl Fn(&Entry) -> Option<String>) -> Vec<(String, Ledger)> {
    let mut groups: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for (key, entry) in entries.iter().filter_map(|entry| Some((key(entry)?, entry))) {
        groups.entry(key).or_default().push(entry);
    }
    groups.into_iter().map(|(key, entries)| (key, Ledger::of(entries))).collect()
}

fn bars(title: &str, rows: &[(String, Ledger)], out: &mut Output) -> Result<()> {
    let Some(longest) = rows.iter().map(|(_, ledger)| ledger.net_tokens.unsigned_abs().max(1)).max() else {
        return Ok(());
    };
    writeln!(out, "\n{title}")?;
    for (name, Ledger { net_tokens, .. }) in rows {
        let bar = if *net_tokens < 0 { "░" } else { "█" }
            .repeat((net_tokens.unsigned_abs() * BAR_WIDTH).div_ceil(longest) as usize);
        writeln!(out, "  {name:<12}{net_tokens:>10}  {bar}")?;
    }
    Ok(())
}
