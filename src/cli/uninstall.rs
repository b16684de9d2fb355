use anyhow::{Result, ensure};

use super::Output;
use super::init::SettingsFile;
use super::workspace::Workspace;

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
        let Workspace { store, project, host, .. } = Workspace::here()?;
        let report = host.uninstall(&project.root, &store, self.file.scope())?;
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
