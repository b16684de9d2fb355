//! Where a session starts, which decides the settings files that it reads.

use std::path::{Path, PathBuf};

use crate::store::canonical;

pub struct Place {
    pub start: PathBuf,
    /// Of the project.
    pub root: PathBuf,
}

/// The repository's folder that a worktree shares with the others. `None` if `root` is no linked worktree.
fn shared_repository(root: &Path) -> Option<PathBuf> {
    let pointer = std::fs::read_to_string(root.join(".git")).ok()?;
    let own = root.join(pointer.strip_prefix("gitdir:")?.trim());
    Some(canonical(&own.join(std::fs::read_to_string(own.join("commondir")).ok()?.trim())))
}

/// The checkout that a repository's other worktrees belong to. A bare one has none.
pub fn main_checkout(root: &Path) -> Option<PathBuf> {
    match shared_repository(root) {
        Some(shared) if shared.ends_with(".git") => shared.parent().map(Path::to_owned),
        Some(_) => None,
        None => root.join(".git").exists().then(|| root.to_owned()),
    }
}
