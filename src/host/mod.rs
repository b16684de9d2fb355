//! Claude Code: its wire format, settings files and transcripts. No other module knows its JSON.
//! `docs/host.md` has the behaviour that this rests on.

mod document;
pub mod permissions;
pub mod registration;
pub mod settings;
pub mod transcript;
pub mod wire;

use std::path::PathBuf;

/// The folder that the session started in.
pub fn project_folder() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

fn config_folder() -> anyhow::Result<PathBuf> {
    match std::env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(folder.into()),
        None => Ok(etcetera::home_dir()?.join(".claude")),
    }
}
