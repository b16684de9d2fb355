//! Where the client keeps its files. `docs/agents/claude.md` says which of them it reads, and when.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::agents::place::main_checkout;
use crate::agents::settings::locations::{folder_in, user_folder};
use crate::agents::{Place, Scope};
use crate::store::entries;

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

/// Where a device's manager may put settings, in a form that press does not read.
pub const DEVICE_POLICY: Option<&str> = if cfg!(target_os = "macos") {
    Some("/Library/Managed Preferences/com.anthropic.claudecode.plist")
} else {
    None
};

/// The folder that the session started in.
pub fn project_folder() -> Option<PathBuf> {
    folder_in("CLAUDE_PROJECT_DIR")
}

pub fn config_folder() -> Result<PathBuf> {
    user_folder("CLAUDE_CONFIG_DIR", ".claude")
}

/// Where it notes which folders the user trusts.
pub fn state_file() -> Result<PathBuf> {
    Ok(user_folder("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"))
}

pub fn settings_path(scope: Scope, folder: &Path) -> Result<PathBuf> {
    Ok(match scope {
        Scope::Local => folder.join(".claude/settings.local.json"),
        Scope::Project => folder.join(".claude/settings.json"),
        Scope::User => config_folder()?.join("settings.json"),
    })
}

/// An organisation's settings. The first wins.
pub fn managed_files() -> Vec<PathBuf> {
    let mut files = entries(&Path::new(MANAGED_FOLDER).join("managed-settings.d"));
    files.retain(|file| file.extension().is_some_and(|end| end == "json"));
    files.reverse();
    files.push(Path::new(MANAGED_FOLDER).join("managed-settings.json"));
    files
}

#[cfg(unix)]
fn is_own(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    folder.metadata().is_ok_and(|it| it.uid() == nix::unistd::geteuid().as_raw())
}

#[cfg(not(unix))]
fn is_own(_: &Path) -> bool {
    true
}

/// The files that a client started in this place reads, besides the managed ones. The first wins.
pub fn in_force(place: &Place) -> Result<Vec<(Scope, PathBuf)>> {
    let shared = main_checkout(&place.root).filter(|it| is_own(it));
    let local = shared.iter().chain([&place.start]).map(|folder| (Scope::Local, folder));
    let mut files = Vec::new();
    for (scope, folder) in local.chain([(Scope::Project, &place.start), (Scope::User, &place.start)]) {
        files.push((scope, settings_path(scope, folder)?));
    }
    // In the home folder, the project's file is the user's.
    files.reverse();
    files.dedup_by(|a, b| a.1 == b.1);
    files.reverse();
    Ok(files)
}
