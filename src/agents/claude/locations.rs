//! Where Claude Code keeps its files. `docs/agents/claude.md` says which of them it reads, and when.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::agents::place::main_checkout;
use crate::agents::settings::locations::{path_in, user_folder};
use crate::agents::{Place, Scope};
use crate::store::entries;

/// Relative to a project's folder.
pub const LOCAL_FILE: &str = ".claude/settings.local.json";
const PROJECT_FILE: &str = ".claude/settings.json";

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

/// The path of a settings file, and whom that file is for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub scope: Scope,
    pub path: PathBuf,
}

impl Location {
    pub fn new(scope: Scope, folder: &Path) -> Result<Self> {
        Ok(Self { scope, path: settings_path(scope, folder)? })
    }
}

/// The folder that the session started in.
pub fn project_folder() -> Option<PathBuf> {
    path_in("CLAUDE_PROJECT_DIR")
}

pub fn config_folder() -> Result<PathBuf> {
    user_folder("CLAUDE_CONFIG_DIR", ".claude")
}

/// The file in which Claude Code records the folders that the user trusts.
pub fn state_file() -> Result<PathBuf> {
    Ok(user_folder("CLAUDE_CONFIG_DIR", "")?.join(".claude.json"))
}

pub fn settings_path(scope: Scope, folder: &Path) -> Result<PathBuf> {
    Ok(match scope {
        Scope::Local => folder.join(LOCAL_FILE),
        Scope::Project => folder.join(PROJECT_FILE),
        Scope::User => config_folder()?.join("settings.json"),
    })
}

/// An organisation's settings. The first file wins.
pub fn managed_files() -> Vec<PathBuf> {
    let mut files = entries(&Path::new(MANAGED_FOLDER).join("managed-settings.d"));
    files.retain(|file| file.extension().is_some_and(|end| end == "json"));
    files.reverse();
    files.push(Path::new(MANAGED_FOLDER).join("managed-settings.json"));
    files
}

/// The files that a session in this place reads, besides the managed ones. The first wins, and some may not exist.
pub fn in_force(place: &Place) -> Result<Vec<Location>> {
    let mut files = Vec::new();
    if let Some(checkout) = main_checkout(&place.root)
        && belongs_to_user(&checkout)
    {
        files.push(Location::new(Scope::Local, &checkout)?);
    }
    for scope in [Scope::Local, Scope::Project, Scope::User] {
        let file = Location::new(scope, &place.start)?;
        // A file is listed once, with its widest scope. In the home folder, the project's file is the user's.
        files.retain(|earlier| earlier.path != file.path);
        files.push(file);
    }
    Ok(files)
}

/// The managed files and those [`in_force`], as far as they exist. The first wins.
pub fn existing_files(place: &Place) -> Result<Vec<PathBuf>> {
    let mut paths = managed_files();
    paths.extend(in_force(place)?.into_iter().map(|file| file.path));
    paths.retain(|path| path.is_file());
    Ok(paths)
}

#[cfg(unix)]
fn belongs_to_user(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    folder.metadata().is_ok_and(|it| it.uid() == nix::unistd::geteuid().as_raw())
}

#[cfg(not(unix))]
fn belongs_to_user(_: &Path) -> bool {
    true
}
