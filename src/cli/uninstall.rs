use anyhow::{Result, ensure};

use super::Output;
use super::agent_flag::AgentFlag;
use super::init::SettingsFile;
use crate::store::Store;
use crate::util::variables::Variables;
use crate::workspace::{place, variables_near};

/// Remove what `press init` added: from each of an agent's settings files, unless one is chosen
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  press uninstall\n  press uninstall --user --purge\n  press uninstall --host codex"
)]
pub struct Uninstall {
    #[command(flatten)]
    agent_flag: AgentFlag,
    /// Also delete the store: every project's index and log, and the saved results
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    file: SettingsFile,
}

impl Uninstall {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let (place, agent) = (place()?, self.agent_flag.agent());
        let shells = Store::of(&Variables::default());
        // A bad variable in the settings is no reason to leave the hooks in them.
        let store = Store::of(&variables_near(agent, &place)?).or_else(|error| {
            ensure!(!self.purge, error);
            Store::of(&Variables::default())
        })?;
        // Release 1 kept its receipts in the shell's store, whatever the settings said.
        let stores: Vec<Store> = [store.clone()].into_iter().chain(shells).collect();
        let report = agent.uninstall(&place, &stores, self.file.scope())?;
        report.done.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        // The store is kept, as it has the receipt for a file that could not be changed.
        ensure!(report.problems.is_empty(), "{}", report.problems.join("\n"));
        let reminders = self.agent_flag.reminders(&place, agent, "uninstall");
        if report.done.is_empty() && reminders.is_empty() {
            writeln!(out, "press is not registered here.")?;
        }
        reminders.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        if self.purge && store.purge()? {
            writeln!(out, "Deleted the store at {}.", store.folder.display())?;
        }
        Ok(())
    }
}
