use anyhow::{Result, ensure};

use super::init::SettingsFile;
use super::workspace::{Workspace, place};
use super::{Output, warn};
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
        // The hook's store, and the shell's, which differs if the settings name another.
        let found = [Workspace::of_session(&place).map(|it| it.store), Store::of(&Variables::default())];
        let mut stores: Vec<Store> = match found {
            [Err(error), Err(_)] => return Err(error),
            found => found.into_iter().filter_map(|store| store.map_err(warn).ok()).collect(),
        };
        stores.dedup_by(|a, b| a.folder == b.folder);
        let report = host::DEFAULT.uninstall(&place, &stores, self.file.scope())?;
        report.done.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        // The store is kept, as it has the receipt for a file that could not be changed.
        ensure!(report.problems.is_empty(), "{}", report.problems.join("\n"));
        if report.done.is_empty() {
            writeln!(out, "press is not registered here.")?;
        }
        for store in stores.iter().filter(|_| self.purge) {
            if store.purge()? {
                writeln!(out, "Deleted the store at {}.", store.folder.display())?;
            }
        }
        Ok(())
    }
}
