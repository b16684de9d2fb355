//! Where the client keeps its files. `docs/host.md` says which of them it reads, and when.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::host::{Place, Scope};
use crate::store::{canonical, entries};

const MANAGED_FOLDER: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else {
    "/etc/claude-code"
};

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

/// The repository's folder that a worktree shares with the others. `None` if `root` is no linked worktree.
fn shared_repository(root: &Path) -> Option<PathBuf> {
    let pointer = std::fs::read_to_string(root.join(".git")).ok()?;
    let own = root.join(pointer.strip_prefix("gitdir:")?.trim());
    Some(canonical(&own.join(std::fs::read_to_string(own.join("commondir")).ok()?.trim())))
}

/// The checkout whose local settings hold in all of a repository's folders and worktrees. A bare one has none.
pub fn main_checkout(root: &Path) -> Option<PathBuf> {
    match shared_repository(root) {
        Some(shared) if shared.ends_with(".git") => shared.parent().map(Path::to_owned),
        Some(_) => None,
        None => root.join(".git").exists().then(|| root.to_owned()),
    }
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
