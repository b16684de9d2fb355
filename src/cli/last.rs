//! `press last`.

use anyhow::{Result, bail};

use super::Output;
use crate::savings::ledger::{latest, settled};
use crate::store::log::{Entry, Outcome};
use crate::util::text::counted;
use crate::workspace::Workspace;

/// Print this project's latest command output in full
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press last\n  press last 2 | tail -40")]
pub struct Last {
    /// 2 for the one before, and so on
    #[arg(default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    n: u32,
}

impl Last {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let project = Workspace::logged()?.open();
        let is_only_recall = |entry: &Entry| entry.outcome == Outcome::Recall && entry.id.is_none();
        let commands = || project.entries().filter(|entry| entry.command.is_some() && !is_only_recall(entry));
        let count = self.n as usize;
        let Some(entry) = latest(commands(), count).into_iter().nth(count - 1) else {
            bail!(
                "press has recorded {} in {}. `press doctor` checks the hooks",
                counted(settled(commands()).len(), "command"),
                project.root().display()
            );
        };
        match &entry.id {
            Some(id) => Ok(out.write_all(project.recall_row(&entry, id)?.as_bytes())?),
            None if entry.bytes_before == 0 => Ok(()),
            None => bail!(
                "the output of `{}` was not stashed ({})",
                entry.command.unwrap_or_default(),
                entry.reason.unwrap_or_default()
            ),
        }
    }
}
