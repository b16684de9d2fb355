//! `init` and `uninstall` for an agent that has one file in a project and one in the home folder.
//!
//! Such an agent has no file for the local scope. The project's file serves for that, kept out of git.

use std::path::Path;

use anyhow::Result;

use super::git_exclude::Exclusion;
use crate::agents::Scope;
use crate::agents::settings::locations::Locations;
use crate::model::Profile;
use crate::setup::Report;

/// `write` puts press in a file, and returns whether that changed it.
pub fn install(
    agent: &Profile,
    locations: &Locations,
    scope: Scope,
    report: &mut Report,
    write: impl FnOnce(&Path) -> Result<bool>,
) -> Result<()> {
    let path = locations.path(scope);
    let is_new = !path.exists();
    let is_changed = write(&path)?;
    report.note_registration(agent, &path, is_changed);
    match scope {
        Scope::Local if is_new => exclusion(locations).add(report),
        Scope::Project => exclusion(locations).remove()?,
        // A file that the user had already is theirs to commit or not.
        Scope::Local | Scope::User => {}
    }
    Ok(())
}

/// `remove` takes press out of a file, and returns whether that changed it.
pub fn uninstall(
    locations: &Locations,
    scope: Option<Scope>,
    report: &mut Report,
    remove: impl Fn(&Path) -> Result<bool>,
) {
    let paths = match scope {
        Some(scope) => vec![locations.path(scope)],
        None => locations.all(),
    };
    let remove_with_exclusion = |path: &Path| {
        let is_changed = remove(path)?;
        if is_changed && path != locations.user {
            exclusion(locations).remove()?;
        }
        Ok(is_changed)
    };
    for path in paths {
        report.note_removal(&path, remove_with_exclusion(&path));
    }
}

fn exclusion(locations: &Locations) -> Exclusion<'_> {
    Exclusion { folder: &locations.folder, file: locations.file, is_per_folder: true }
}
