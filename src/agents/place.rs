//! Where a session starts, which decides the settings files that it reads.

use std::fs;
use std::path::{Path, PathBuf};

use crate::store::canonical;

pub struct Place {
    /// The folder that the agent is started in.
    pub start: PathBuf,
    /// The project's root.
    pub root: PathBuf,
}

/// The checkout that a repository's other worktrees belong to. A bare repository has none.
pub fn main_checkout(root: &Path) -> Option<PathBuf> {
    match shared_git_folder(root) {
        Some(shared) if shared.ends_with(".git") => shared.parent().map(Path::to_owned),
        Some(_) => None,
        None if root.join(".git").exists() => Some(root.to_owned()),
        None => None,
    }
}

/// The git folder that a worktree shares with the others. `None` if `root` is not a linked worktree.
fn shared_git_folder(root: &Path) -> Option<PathBuf> {
    let pointer = fs::read_to_string(root.join(".git")).ok()?;
    let own = root.join(pointer.strip_prefix("gitdir:")?.trim());
    let shared = fs::read_to_string(own.join("commondir")).ok()?;
    Some(canonical(&own.join(shared.trim())))
}
