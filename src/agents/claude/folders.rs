//! The folders that a session may read in without asking: its own, and those added to it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::launch::Launch;
use super::locations::state_file;
use super::sources::{SettingsLayer, Sources};
use crate::agents::settings::locations::expanded;
use crate::agents::settings::read_json;
use crate::agents::{Scope, Session};
use crate::project::Folders;
use crate::store::canonical;

/// Where the client puts the worktree of a subagent that works in isolation, and how its name starts.
const WORKTREES: &str = ".claude/worktrees";
const SUBAGENT: &str = "agent-";

pub fn of(sources: &Sources, launch: &Launch, session: &Session) -> Result<Folders> {
    // The client lets no command leave its folders unasked, so the working directory is in one.
    let start = sources.start.as_ref().unwrap_or(&session.folder);
    let mut written: Vec<&str> = launch.folders.iter().map(String::as_str).collect();
    for source in &sources.all {
        let listed = source.settings["permissions"]["additionalDirectories"].as_array();
        if let Some(listed) = listed.filter(|_| may_add(source, sources, launch)) {
            written.extend(listed.iter().filter_map(Value::as_str));
        }
    }
    let mut folders = vec![start.clone()];
    for folder in written {
        folders.push(canonical(&expanded(folder, start)?));
    }
    folders.extend(launch.added.iter().cloned());
    folders.extend(subagents_worktree(&session.root, &sources.repository, start));
    Ok(Folders(folders))
}

fn may_add(source: &SettingsLayer, sources: &Sources, launch: &Launch) -> bool {
    let is_read = |name: &str| launch.sources.as_ref().is_none_or(|names| names.contains(name));
    source.is_certain
        && match source.scope {
            None => true,
            Some(Scope::User) => is_read("user"),
            Some(Scope::Local) => is_read("local"),
            Some(Scope::Project) => is_read("project") && is_trusted(sources),
        }
}

/// The client ignores the folders that a repository's shared settings add, until the user has trusted it.
fn is_trusted(sources: &Sources) -> bool {
    let state = state_file().and_then(|file| read_json(&file)).ok().flatten().unwrap_or_default();
    let mut folders = sources.start.iter().chain([&sources.repository]);
    folders.any(|it| state["projects"][it.to_string_lossy().as_ref()]["hasTrustDialogAccepted"] == true)
}

fn subagents_worktree(root: &Path, repository: &Path, start: &Path) -> Option<PathBuf> {
    let name = root.strip_prefix(repository.join(WORKTREES)).ok()?;
    (name.to_string_lossy().starts_with(SUBAGENT) && start.starts_with(repository)).then(|| root.to_owned())
}
