use anyhow::{Result, ensure};

use super::Output;
use super::init::SettingsFile;
use super::workspace::{place, variables_near};
use crate::host;
use crate::model::Variables;
use crate::store::Store;

/// Remove what `press init` added: from every settings file, unless one is chosen
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press uninstall\n  press uninstall --user --purge")]
pub struct Uninstall {
    /// Also delete the store: every project's index and log, and the stash
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    file: SettingsFile,
}

impl Uninstall {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let place = place()?;
        let shells = Store::of(&Variables::default());
        // A bad variable in the settings is no reason to leave the hooks in them.
        let store = Store::of(&variables_near(&place)?).or_else(|error| {
            ensure!(!self.purge, error);
            Store::of(&Variables::default())
        })?;
        // Release 1 kept its receipts in the shell's store, whatever the settings said.
        let stores: Vec<Store> = [store.clone()].into_iter().chain(shells).collect();
        let report = host::DEFAULT.uninstall(&place, &stores, self.file.scope())?;
        report.done.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        // The store is kept, as it has the receipt for a file that could not be changed.
        ensure!(report.problems.is_empty(), "{}", report.problems.join("\n"));
        if report.done.is_empty() {
            writeln!(out, "press is not registered here.")?;
        }
        if self.purge && store.purge()? {
            writeln!(out, "Deleted the store at {}.", store.folder.display())?;
        }
        Ok(())
    }
}
