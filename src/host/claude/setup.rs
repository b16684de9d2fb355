//! `press init` and `press uninstall`, across the settings files.

use std::path::Path;

use anyhow::Result;

use super::locations::settings_path;
use super::settings::Settings;
use crate::host::{Choices, Report, Scope};
use crate::store::Store;

/// The settings files that can be read. `press doctor` reports the others.
fn opened(scopes: &[Scope], root: &Path) -> impl Iterator<Item = Settings> {
    scopes.iter().filter_map(|scope| Settings::open(settings_path(*scope, root).ok()?).ok())
}

pub fn install(root: &Path, store: &Store, choices: &Choices) -> Result<Report> {
    let (mut report, path) = (Report::default(), settings_path(choices.scope, root)?);
    // Only the files that hold wherever this one does can say that the plugin is on.
    let wider: Vec<Scope> = Scope::ALL.into_iter().skip_while(|it| *it != choices.scope).collect();
    let has_plugin = opened(&wider, root).find_map(|file| file.plugin()).unwrap_or(false);
    if has_plugin {
        report
            .done
            .push("The plugin registers the hooks, so only the variables and allow rules are added.".into());
    }
    let program = (!has_plugin).then_some(choices.program.as_str());
    report.done.push(match Settings::open(path.clone())?.install(store, choices, program)? {
        true => {
            format!("Registered press in {}. It works from the next Claude Code session.", path.display())
        }
        false => format!("press is already registered in {}.", path.display()),
    });
    let guide = opened(Scope::ALL.as_slice(), root).find_map(|file| Some((file.guide()?, file.path)));
    if let Some((value, file)) = guide.filter(|(value, _)| (value == "1") != choices.guide) {
        let file = file.display();
        report
            .problems
            .push(format!("{file} sets PRESS_GUIDE={value}, and that is what holds. Change it there"));
    }
    Ok(report)
}

pub fn uninstall(root: &Path, store: &Store, chosen: Option<Scope>) -> Result<Report> {
    let mut report = Report::default();
    for scope in Scope::ALL.into_iter().filter(|scope| chosen.is_none_or(|chosen| chosen == *scope)) {
        let path = settings_path(scope, root)?;
        match Settings::open(path.clone()).and_then(|settings| settings.uninstall(store)) {
            Ok(true) => report.done.push(format!("Removed press from {}.", path.display())),
            Ok(false) => {}
            Err(error) => report.problems.push(format!("{error:#}")),
        }
    }
    Ok(report)
}
