//! Finds settings files and the paths that they name.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::agents::Scope;

/// The files of an agent that has one in a project and one in the home folder.
pub struct Locations {
    /// The project's folder that the agent looks in.
    pub folder: PathBuf,
    /// The project's file, relative to that folder.
    pub file: &'static str,
    /// The user's file.
    pub user: PathBuf,
}

impl Locations {
    pub fn path(&self, scope: Scope) -> PathBuf {
        match scope {
            Scope::Local | Scope::Project => self.folder.join(self.file),
            Scope::User => self.user.clone(),
        }
    }

    /// The project's file and then the user's. In the home folder they are the same file.
    pub fn all(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.path(Scope::Project), self.path(Scope::User)];
        paths.dedup();
        paths
    }
}

/// The path in an environment variable, if that is set and not empty.
pub fn path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// The folder that a variable names, or else the `usual` one inside the home folder.
pub fn user_folder(variable: &str, usual: &str) -> Result<PathBuf> {
    match path_in(variable) {
        Some(folder) => Ok(folder),
        None => Ok(etcetera::home_dir()?.join(usual)),
    }
}

/// A path from a setting, which may start with `~` or be relative to a folder.
pub fn expanded(written: &str, folder: &Path) -> Result<PathBuf> {
    match Path::new(written).strip_prefix("~") {
        Ok(rest) => Ok(etcetera::home_dir()?.join(rest)),
        Err(_) => Ok(folder.join(written)),
    }
}
