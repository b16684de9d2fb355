//! `press init` and `press uninstall`, across the settings files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::locations::{in_force, managed_files, settings_path};
use super::settings::{Settings, Wiring};
use super::{PROFILE, failures};
use crate::agents::settings::locations::store_for;
use crate::agents::settings::unstaged::Unstaged;
use crate::agents::{Choices, Place, Report, Scope};
use crate::store::Store;
use crate::util::variables::Variables;

/// Every file that holds in a place, opened. The first wins.
pub fn all_settings(place: &Place) -> Result<Vec<Result<Settings>>> {
    let own = in_force(place)?.into_iter().map(|(_, path)| path);
    Ok(managed_files().into_iter().chain(own).filter(|path| path.is_file()).map(Settings::open).collect())
}

/// What the settings put in the environment of hooks and commands. `press doctor` reports a file that is skipped.
pub fn variables(place: &Place) -> Result<Variables> {
    let files = all_settings(place)?.into_iter().flatten();
    let overrides: BTreeMap<_, _> = files.rev().flat_map(|file| file.variables()).collect();
    Ok(Variables { overrides })
}

/// The file for a scope. Of two local ones, it is the one that has press already, or else the one that holds widest.
fn target(place: &Place, scope: Scope) -> Result<PathBuf> {
    let mut paths: Vec<_> = in_force(place)?.into_iter().filter(|it| it.0 == scope).map(|it| it.1).collect();
    paths.sort_by_cached_key(|path| !Settings::open(path.clone()).is_ok_and(|file| file.has_hooks()));
    paths.into_iter().next().map_or_else(|| settings_path(scope, &place.start), Ok)
}

fn unstaged(local: &Path) -> Unstaged<'_> {
    Unstaged {
        folder: local.ancestors().nth(2).unwrap_or(local),
        file: ".claude/settings.local.json",
        is_per_folder: false,
    }
}

pub fn install(place: &Place, store: &Store, choices: &Choices) -> Result<Report> {
    ensure!(cfg!(unix) || !choices.failures, "--failures needs Linux or macOS");
    let (mut report, path) = (Report::default(), target(place, choices.scope)?);
    // Only the files that hold wherever this one does can say that the plugin is on.
    let wider = in_force(place)?.into_iter().filter(|(scope, _)| *scope >= choices.scope);
    let has_plugin =
        wider.filter_map(|(_, path)| Settings::open(path).ok()?.plugin()).next().unwrap_or(false);
    if has_plugin {
        report
            .done
            .push("The plugin registers the hooks, so only the variables and allow rules are added.".into());
    }
    let program = (!has_plugin).then_some(choices.program.as_str());
    let (variables, settings) = (variables(place)?, Settings::open(path.clone())?);
    let wiring = Wiring { program, shells: super::registration::shells(&variables) };
    report
        .done
        .extend(Report::registered(PROFILE.name, &path, settings.install(store, choices, &wiring)?).done);
    if choices.scope == Scope::Local {
        unstaged(&path).exclude(&mut report);
    }
    let wishes = [
        ("PRESS", Some(true)),
        ("PRESS_GUIDE", Some(choices.guide)),
        ("PRESS_SKELETON", choices.skeletons.then_some(true)),
        (failures::VARIABLE, choices.failures.then_some(true)),
    ];
    let files: Vec<Settings> = all_settings(place)?.into_iter().flatten().collect();
    for (name, wish) in wishes {
        let Some(file) = files.iter().find(|file| file.variables().contains_key(name)) else { continue };
        let set = Variables { overrides: file.variables() };
        if set.switch(name).zip(wish).is_some_and(|(holds, wish)| holds != wish) {
            let (file, value) = (file.path().display(), &set.overrides[name]);
            report
                .problems
                .push(format!("{file} sets {name}={value}, and that is what holds. Change it there"));
        }
    }
    Ok(report)
}

/// A file's receipt may be in any of `stores`.
pub fn uninstall(place: &Place, stores: &[Store], chosen: Option<Scope>) -> Result<Report> {
    let mut files = in_force(place)?;
    // A client started at the root reads these, and release 1 wrote them from any folder.
    for scope in [Scope::Local, Scope::Project] {
        files.push((scope, settings_path(scope, &place.root)?));
    }
    files.retain(|(scope, _)| chosen.is_none_or(|chosen| chosen == *scope));
    files.sort();
    files.dedup();
    let mut report = Report::default();
    for (scope, path) in files {
        let uninstall = || -> Result<bool> {
            let is_changed = Settings::open(path.clone())?.uninstall(store_for(stores, &path))?;
            if scope == Scope::Local && is_changed && !path.exists() {
                unstaged(&path).include()?;
            }
            Ok(is_changed)
        };
        report.note_removal(&path, uninstall());
    }
    Ok(report)
}
