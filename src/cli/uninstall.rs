use anyhow::{Result, ensure};

use super::Output;
use super::init::SettingsFile;
use super::workspace::Workspace;
use crate::host::settings::{Scope, Settings};

/// Remove what `press init` added: from all three settings files, unless one is chosen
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
        let Workspace { store, project, .. } = Workspace::here()?;
        let scopes =
            Scope::ALL.into_iter().filter(|scope| self.file.scope().is_none_or(|chosen| chosen == *scope));
        let (mut is_found, mut faults) = (false, Vec::new());
        for scope in scopes {
            let path = scope.path(&project.root)?;
            match Settings::open(path.clone()).and_then(|settings| settings.uninstall(&store)) {
                Ok(true) => {
                    is_found = true;
                    writeln!(out, "Removed press from {}.", path.display())?;
                }
                Ok(false) => {}
                Err(error) => faults.push(format!("{error:#}")),
            }
        }
        // The store is kept, as it has the receipt for a file that could not be changed.
        ensure!(faults.is_empty(), "{}", faults.join("\n"));
        if !is_found {
            writeln!(out, "press is not registered here.")?;
        }
        if self.purge && store.purge()? {
            writeln!(out, "Deleted the store at {}.", store.folder.display())?;
        }
        Ok(())
    }
}
