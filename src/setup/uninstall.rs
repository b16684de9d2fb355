//! `press uninstall`: takes out what `press init` added, and on request deletes the store.

use anyhow::{Result, ensure};

use super::{DEFAULT, Installer, Report, other_agents};
use crate::agents::Scope;
use crate::store::Store;
use crate::util::variables::Variables;
use crate::workspace;

/// `named` is the agent that the user chose, if they did. Even after an error, `report` says what was done.
pub fn run(
    named: Option<&'static dyn Installer>,
    scope: Option<Scope>,
    purge: bool,
    report: &mut Report,
) -> Result<()> {
    let installer = named.unwrap_or(DEFAULT);
    let place = workspace::place()?;
    let store = match Store::of(&workspace::variables_near(installer.agent(), &place)?) {
        Ok(store) => store,
        // Another store must not be deleted in its place.
        Err(error) if purge => return Err(error),
        // A bad variable in the settings is no reason to leave the hooks in them.
        Err(_) => Store::of(&Variables::default())?,
    };
    installer.uninstall(&place, &store, scope, report)?;
    // This stops before the purge, as the store has the receipt for any file that could not be changed.
    let problems = std::mem::take(&mut report.problems);
    ensure!(problems.is_empty(), "{}", problems.join("\n"));

    if named.is_none() {
        report.done.extend(other_agents::reminders(&place, installer, "uninstall"));
    }
    if report.done.is_empty() {
        report.done.push("press is not registered here.".into());
    }
    if purge && store.purge()? {
        report.done.push(format!("Deleted the store at {}.", store.folder.display()));
    }
    Ok(())
}
