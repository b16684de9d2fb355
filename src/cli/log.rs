//! `press log`

use anyhow::Result;
use jiff::tz::TimeZone;

use super::{Output, warn, write_json};
use crate::savings::ledger::latest;
use crate::store::log::{Entry, Outcome};
use crate::util::text::abbreviate;
use crate::workspace::Workspace;

const SUBJECT_BYTES: usize = 60;

/// List recent calls, each with its view or the reason it was left alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  press log -n 100")]
pub struct Log {
    /// How many calls to list
    #[arg(short = 'n', long, default_value_t = 30, value_name = "N")]
    limit: usize,
    /// List only what went wrong in press
    #[arg(long)]
    errors: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

impl Log {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let project = Workspace::logged()?.project;
        let wanted = project.entries().filter(|entry| !self.errors || entry.outcome == Outcome::Error);
        let entries = latest(wanted, self.limit);
        if entries.is_empty() && !self.errors {
            warn("no calls are recorded in this project. `press doctor` checks the hooks");
        }
        let zone = TimeZone::system();
        for entry in entries.iter().rev() {
            if self.json {
                write_json(out, entry)?;
            } else {
                writeln!(
                    out,
                    "{}  {:<5} {}  {}",
                    zone.to_datetime(entry.time).strftime("%m-%d %H:%M:%S"),
                    entry.tool,
                    subject(entry),
                    verdict(entry)
                )?;
            }
        }
        Ok(())
    }
}

fn subject(entry: &Entry) -> String {
    let subject = entry.command.as_ref().or(entry.path.as_ref()).or(entry.pattern.as_ref());
    abbreviate(&subject.map(|text| text.replace(char::is_control, " ")).unwrap_or_default(), SUBJECT_BYTES)
}

fn verdict(entry: &Entry) -> String {
    let Entry { bytes_before: before, bytes_after: after, .. } = entry;
    let view = entry.view.as_deref().unwrap_or_default();
    let reason = entry.reason.as_deref().unwrap_or_default();
    let id = entry.id.as_deref().unwrap_or_default();
    match entry.outcome {
        Outcome::Replaced => format!("{view}: {before} → {after} bytes, id {id}"),
        Outcome::Left => format!("left alone: {reason} ({before} bytes)"),
        Outcome::Recall => format!("recall ({after} bytes)"),
        Outcome::Reread => format!("re-read after a skeleton ({after} bytes)"),
        Outcome::Denied => format!("denied: {reason}"),
        Outcome::Guide => format!("the note about the index ({after} bytes)"),
        Outcome::Served => format!("served from the index ({after} bytes)"),
        Outcome::Error => format!("error: {reason}"),
        Outcome::Ignored => format!("{view} ignored: {reason}"),
    }
}
