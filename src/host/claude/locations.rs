//! Where the client keeps its files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::host::Scope;

/// The folder that the session started in.
pub fn project_folder() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub fn config_folder() -> Result<PathBuf> {
    match std::env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(folder.into()),
        None => Ok(etcetera::home_dir()?.join(".claude")),
    }
}

pub fn settings_path(scope: Scope, root: &Path) -> Result<PathBuf> {
    Ok(match scope {
        Scope::Local => root.join(".claude/settings.local.json"),
        Scope::Project => root.join(".claude/settings.json"),
        Scope::User => config_folder()?.join("settings.json"),
    })
}
