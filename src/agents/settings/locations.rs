//! `init` and `uninstall` for an agent that has one file in a project and one in the home folder.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::unstaged::Unstaged;
use crate::agents::{Report, Scope};
use crate::store::Store;

pub struct Locations {
    /// The project's folder that the agent looks in.
    pub folder: PathBuf,
    /// The project's file, from there.
    pub file: &'static str,
    pub user: PathBuf,
}

/// The folder that a variable names, if it is set.
pub fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// The folder that a variable names, or else this one in the home folder.
pub fn user_folder(variable: &str, usual: &str) -> Result<PathBuf> {
    folder_in(variable).map_or_else(|| Ok(etcetera::home_dir()?.join(usual)), Ok)
}

/// A path from a setting, which may start with `~` or be relative to a folder.
pub fn expanded(written: &str, folder: &Path) -> Result<PathBuf> {
    Ok(match Path::new(written).strip_prefix("~") {
        Ok(rest) => etcetera::home_dir()?.join(rest),
        Err(_) => folder.join(written),
    })
}

/// The one that has a file's receipt, or else the first.
pub fn store_for<'a>(stores: &'a [Store], file: &Path) -> &'a Store {
    stores.iter().find(|store| store.receipt(file).exists()).unwrap_or(&stores[0])
}

impl Locations {
    pub fn path(&self, scope: Scope) -> PathBuf {
        if scope == Scope::User { self.user.clone() } else { self.folder.join(self.file) }
    }

    /// The project's and the user's, which in the home folder are one.
    pub fn all(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.path(Scope::Project), self.user.clone()];
        paths.dedup();
        paths
    }

    fn unstaged(&self) -> Unstaged<'_> {
        Unstaged { folder: &self.folder, file: self.file, is_per_folder: true }
    }

    /// `write` puts press in a file, and tells whether that changed it.
    pub fn install(
        &self,
        agent: &str,
        scope: Scope,
        write: impl FnOnce(&Path) -> Result<bool>,
    ) -> Result<Report> {
        let path = self.path(scope);
        let is_new = !path.exists();
        let mut report = Report::registered(agent, &path, write(&path)?);
        match scope {
            // A file that the user had already is theirs to commit or not.
            Scope::Local if is_new => self.unstaged().exclude(&mut report),
            Scope::Project => self.unstaged().include()?,
            _ => {}
        }
        Ok(report)
    }

    /// `remove` takes press out of a file, and tells whether that changed it.
    pub fn uninstall(&self, chosen: Option<Scope>, remove: impl Fn(&Path) -> Result<bool>) -> Report {
        let mut report = Report::default();
        for path in chosen.map_or_else(|| self.all(), |scope| vec![self.path(scope)]) {
            let removed = remove(&path).and_then(|is_changed| {
                if is_changed && path != self.user {
                    self.unstaged().include()?;
                }
                Ok(is_changed)
            });
            report.note_removal(&path, removed);
        }
        report
    }
}
