//! What holds for one run of Claude Code but is in no settings file: its folder, its flags, and folders added since.
//!
//! A sandboxed command cannot see Claude Code's process. The hook can, and leaves a copy in the store.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::rule::{read_pattern, read_rules_in};
use super::{ClaudeCode, PROFILE};
use crate::agents::process::Process;
use crate::agents::settings::{parse_json, strings};
use crate::agents::{Role, Session};
use crate::store::canonical;

const SOURCES_FLAG: &str = "--setting-sources";
const DENYING_FLAGS: [&str; 2] = ["--disallowedTools", "--disallowed-tools"];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// The session's own folder, which changes when Claude Code enters a worktree.
    pub start: Option<PathBuf>,
    /// The read rules of `--disallowedTools`.
    pub denied: Vec<String>,
    /// The folders of `--add-dir`, as they are written.
    pub folders: Vec<String>,
    /// The folders that the user has added with `/add-dir`.
    pub added: Vec<PathBuf>,
    /// The values of `--settings`. Each is a path, or JSON.
    pub settings: Vec<String>,
    /// The scopes of settings files that Claude Code reads, if a flag limits them.
    pub sources: Option<String>,
    /// Each is a path or a URL.
    pub plugins: Vec<String>,
    /// The subagents of `--agents`. Each is a path, or JSON.
    pub agents: Vec<String>,
    process_started: u64,
    session: String,
}

pub fn session_id() -> Option<String> {
    std::env::var("CLAUDE_CODE_SESSION_ID").ok()
}

fn process_id() -> Option<u32> {
    std::env::var("CLAUDE_PID").ok()?.parse().ok()
}

impl Launch {
    /// `None` outside a session of Claude Code.
    pub fn of(session: &Session) -> Result<Option<Self>> {
        if !session.is_in(&ClaudeCode) {
            return Ok(None);
        }
        if matches!(session.role, Role::Server { .. }) {
            return Ok(Process::ancestor(PROFILE.id).map(|process| Self::of_process(&process, session)));
        }
        let Some(id) = process_id() else {
            // An editor's extension gives the user's terminals the same variable as the agent's commands.
            let is_person = session.role == Role::Command && std::io::stdout().is_terminal();
            return Ok(if is_person { None } else { Some(Self::default()) });
        };
        // Inside the sandbox, that id may belong to another process.
        let is_sandboxed = session.role == Role::Command && std::env::var_os("SANDBOX_RUNTIME").is_some();
        if !is_sandboxed && let Some(process) = Process::with_id(id) {
            return Ok(Some(Self::of_process(&process, session)));
        }
        match Self::stored(id, session) {
            Some(launch) if session_id().as_ref() == Some(&launch.session) => Ok(Some(launch)),
            _ => bail!(
                "its command line cannot be seen from here, and press's hook has not recorded it. `press doctor` checks the hooks"
            ),
        }
    }

    fn of_process(process: &Process, session: &Session) -> Self {
        let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect();
        let added = match Self::stored(process.id, session) {
            Some(stored) if stored.process_started == process.started => stored.added,
            _ => Vec::new(),
        };
        // An empty argument is missing from a process's words, so a flag with no value gives an empty list.
        let sources = if process.has_flag(SOURCES_FLAG) {
            Some(process.values(&[SOURCES_FLAG]).join(","))
        } else {
            None
        };
        Self {
            start: process.folder.clone(),
            denied: process.all_values(&DENYING_FLAGS).into_iter().flat_map(read_rules_in).collect(),
            folders: owned(process.all_values(&["--add-dir"])),
            added,
            settings: owned(process.values(&["--settings", "--managed-settings"])),
            sources,
            plugins: owned(process.values(&["--plugin-dir", "--plugin-url"])),
            agents: owned(process.values(&["--agents"])),
            process_started: process.started,
            session: String::new(),
        }
    }

    fn stored(id: u32, session: &Session) -> Option<Self> {
        serde_json::from_slice(&session.store.launch(id)?).ok()
    }

    /// Stores the launch for sandboxed commands. Only the hook does this. `added` is a folder that was just added.
    pub fn record(session: &Session, added: Option<&Path>) -> Result<()> {
        let Role::Hook { session: session_id } = &session.role else { return Ok(()) };
        let Some(process) = process_id().and_then(Process::with_id) else { return Ok(()) };
        let mut launch = Self::of_process(&process, session);
        launch.session = session_id.clone();
        if let Some(folder) = added {
            launch.added.push(canonical(folder));
        }
        launch.remove_credentials();
        if Self::stored(process.id, session).as_ref() != Some(&launch) {
            let bytes = serde_json::to_vec(&launch)?;
            session
                .store
                .note_launch(process.id, &bytes)
                .context("cannot record the agent's command line")?;
        }
        Ok(())
    }

    /// JSON or a URL on a command line may hold credentials, and a sandboxed command needs only the read rules.
    fn remove_credentials(&mut self) {
        self.agents.clear();
        self.plugins.retain(|plugin| !plugin.contains("://"));
        for given in &mut self.settings {
            if is_json(given) {
                *given = only_read_permissions(given).to_string();
            }
        }
    }
}

/// Whether a flag's value is JSON, and not a path.
pub fn is_json(given: &str) -> bool {
    given.trim_start().starts_with('{')
}

fn only_read_permissions(settings: &str) -> Value {
    let settings = parse_json(settings).unwrap_or_default();
    let permissions = &settings["permissions"];
    let about_reading = |list: &str| -> Vec<&str> {
        strings(&permissions[list]).filter(|rule| read_pattern(rule).is_some()).collect()
    };
    json!({"permissions": {
        "deny": about_reading("deny"),
        "ask": about_reading("ask"),
        "additionalDirectories": permissions["additionalDirectories"],
    }})
}
