//! press in Claude Code's settings files: which files `init` and `uninstall` change, and what they report.

mod checks;
mod registration;
mod settings_file;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::files::git_exclude::Exclusion;
use super::{Choices, Inspection, Installer, Options, Report};
use crate::agents::claude::locations::{LOCAL_FILE, Location, existing_files, in_force, settings_path};
use crate::agents::claude::{self, PROFILE, failures, variables};
use crate::agents::{Agent, Place, Scope};
use crate::store::Store;
use crate::util::variables::Variables;
use settings_file::{Plan, SettingsFile};

pub struct ClaudeCode;

impl Installer for ClaudeCode {
    fn agent(&self) -> &'static dyn Agent {
        &claude::ClaudeCode
    }

    fn install(&self, place: &Place, store: &Store, choices: &Choices, report: &mut Report) -> Result<()> {
        let options = choices.options;
        ensure!(cfg!(unix) || !options.failures, "--failures needs Linux or macOS");
        let has_plugin = has_plugin(place, options.scope)?;
        let plan = Plan {
            options,
            program: if has_plugin { None } else { Some(&choices.program) },
            shells: registration::shells(&variables::in_place(place)?),
        };
        let path = file_for(place, options.scope)?;
        let is_changed = SettingsFile::open(path.clone())?.install(store, &plan)?;
        if has_plugin {
            report.done.push(
                "The plugin registers the hooks, so only the variables and allow rules are added.".into(),
            );
        }
        report.note_registration(&PROFILE, &path, is_changed);
        if options.scope == Scope::Local {
            exclusion(&path).add(report);
        }
        warn_of_overrides(place, options, report)
    }

    fn uninstall(
        &self,
        place: &Place,
        store: &Store,
        scope: Option<Scope>,
        report: &mut Report,
    ) -> Result<()> {
        let mut files = in_force(place)?;
        // Even from a subfolder, this clears the files that a session at the project's root reads.
        files.push(Location::new(Scope::Local, &place.root)?);
        files.push(Location::new(Scope::Project, &place.root)?);
        if let Some(scope) = scope {
            files.retain(|file| file.scope == scope);
        }
        files.sort();
        files.dedup();
        for file in files {
            report.note_removal(&file.path, uninstall_from(&file, store));
        }
        Ok(())
    }

    fn inspect(&self, place: &Place) -> Result<Inspection> {
        checks::inspect(place)
    }
}

/// The file that `init` writes. Of two local files this is the main checkout's, which holds in every worktree.
fn file_for(place: &Place, scope: Scope) -> Result<PathBuf> {
    match in_force(place)?.into_iter().find(|file| file.scope == scope) {
        Some(file) => Ok(file.path),
        None => settings_path(scope, &place.start),
    }
}

/// Whether press's plugin is on wherever a file of this scope holds. A narrower file cannot say so.
fn has_plugin(place: &Place, scope: Scope) -> Result<bool> {
    for location in in_force(place)? {
        if location.scope >= scope
            && let Ok(file) = SettingsFile::open(location.path)
            && let Some(is_on) = file.enables_plugin()
        {
            return Ok(is_on);
        }
    }
    Ok(false)
}

/// Warns of each variable for which the file that wins disagrees with what the user asked for.
fn warn_of_overrides(place: &Place, options: Options, report: &mut Report) -> Result<()> {
    let mut wanted = vec![("PRESS", true), ("PRESS_GUIDE", options.guide)];
    if options.skeletons {
        wanted.push(("PRESS_SKELETON", true));
    }
    if options.failures {
        wanted.push((failures::VARIABLE, true));
    }
    let files: Vec<SettingsFile> = existing_files(place)?.into_iter().flat_map(SettingsFile::open).collect();
    for (name, should_be_on) in wanted {
        let Some(file) = files.iter().find(|file| file.variables().contains_key(name)) else { continue };
        let set = Variables { overrides: file.variables() };
        if set.switch(name) == Some(!should_be_on) {
            let path = file.path().display();
            let value = &set.overrides[name];
            report
                .problems
                .push(format!("{path} sets {name}={value}, and that is what holds. Change it there"));
        }
    }
    Ok(())
}

/// Returns whether the file changed.
fn uninstall_from(file: &Location, store: &Store) -> Result<bool> {
    let is_changed = SettingsFile::open(file.path.clone())?.uninstall(store)?;
    // A local file that still has settings of the user's stays out of git.
    if file.scope == Scope::Local && is_changed && !file.path.exists() {
        exclusion(&file.path).remove()?;
    }
    Ok(is_changed)
}

fn exclusion(local_file: &Path) -> Exclusion<'_> {
    let folder = local_file.ancestors().nth(2).unwrap_or(local_file);
    Exclusion { folder, file: LOCAL_FILE, is_per_folder: false }
}
