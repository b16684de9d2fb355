//! Where Gemini CLI keeps its files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::agents::settings::locations::{Locations, path_in, user_folder};

/// Relative to the folder that a session starts in, or to the home folder.
pub const SETTINGS_FILE: &str = ".gemini/settings.json";

pub const SYSTEM_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli"
} else if cfg!(windows) {
    r"C:\ProgramData\gemini-cli"
} else {
    "/etc/gemini-cli"
};

/// The folder that the session started in.
pub fn project_folder() -> Option<PathBuf> {
    path_in("GEMINI_PROJECT_DIR")
}

/// The user's `.gemini`.
pub fn home() -> Result<PathBuf> {
    Ok(user_folder("GEMINI_CLI_HOME", "")?.join(".gemini"))
}

/// The project's and the user's settings, for a session that starts in this folder.
pub fn settings_files(start: &Path) -> Result<Locations> {
    Ok(Locations { folder: start.into(), file: SETTINGS_FILE, user: home()?.join("settings.json") })
}

/// The system's settings, and its defaults.
pub fn system_files() -> [PathBuf; 2] {
    let settings = path_in("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
        .unwrap_or_else(|| Path::new(SYSTEM_FOLDER).join("settings.json"));
    let defaults = path_in("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
        .unwrap_or_else(|| settings.with_file_name("system-defaults.json"));
    [settings, defaults]
}
