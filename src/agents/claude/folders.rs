//! The folders that a session may read in without asking: its own, and those added to it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::launch::Launch;
use super::locations::state_file;
use super::settings::{Layer, Settings};
use crate::agents::settings::locations::expanded;
use crate::agents::settings::{read_json, strings};
use crate::agents::{Scope, Session};
use crate::store::canonical;

/// Where Claude Code puts the worktree of a subagent that works in isolation.
const WORKTREES: &str = ".claude/worktrees";
/// How the name of such a worktree starts.
const SUBAGENT_PREFIX: &str = "agent-";

/// The type under which the session caches them.
struct SessionFolders(Vec<PathBuf>);

/// `None` outside a session of Claude Code.
pub fn of(session: &Session) -> Result<Option<Vec<PathBuf>>> {
    let settings = Settings::of(session)?;
    let Some(launch) = &settings.launch else { return Ok(None) };
    let folders = session.load_once(|| load(&settings, launch, session))?;
    Ok(Some(folders.0.clone()))
}

fn load(settings: &Settings, launch: &Launch, session: &Session) -> Result<SessionFolders> {
    // No command may leave the session's folders without asking, so the working directory is in one of them.
    let start = settings.start.as_ref().unwrap_or(&session.folder);
    let mut written: Vec<&str> = launch.folders.iter().map(String::as_str).collect();
    for layer in &settings.layers {
        let listed = &layer.content["permissions"]["additionalDirectories"];
        if listed.is_array() && may_add_folders(layer, settings, launch) {
            written.extend(strings(listed));
        }
    }
    let mut folders = vec![start.clone()];
    for folder in written {
        folders.push(canonical(&expanded(folder, start)?));
    }
    folders.extend(launch.added.iter().cloned());
    if is_subagent_worktree(&session.root, &settings.repository) && start.starts_with(&settings.repository) {
        folders.push(session.root.clone());
    }
    Ok(SessionFolders(folders))
}

fn may_add_folders(layer: &Layer, settings: &Settings, launch: &Launch) -> bool {
    if !layer.is_certain {
        return false;
    }
    let is_read = |scope: &str| launch.sources.as_ref().is_none_or(|scopes| scopes.contains(scope));
    match layer.scope {
        None => true,
        Some(Scope::User) => is_read("user"),
        Some(Scope::Local) => is_read("local"),
        // Claude Code ignores the folders in a repository's shared settings until the user has trusted it.
        Some(Scope::Project) => is_read("project") && is_trusted(settings),
    }
}

fn is_trusted(settings: &Settings) -> bool {
    let Ok(Some(state)) = state_file().and_then(|file| read_json(&file)) else { return false };
    let mut folders = settings.start.iter().chain([&settings.repository]);
    folders.any(|it| state["projects"][it.to_string_lossy().as_ref()]["hasTrustDialogAccepted"] == true)
}

fn is_subagent_worktree(root: &Path, repository: &Path) -> bool {
    let name = root.strip_prefix(repository.join(WORKTREES));
    name.is_ok_and(|name| name.to_string_lossy().starts_with(SUBAGENT_PREFIX))
}
