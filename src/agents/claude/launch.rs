//! What holds for one run of the client, and is in no settings file: its folder, its flags and the folders added since.
//!
//! A sandboxed command cannot see the client's process. The hook can, and leaves a copy in the store.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::permissions::read_pattern;
use super::{ClaudeCode, PROFILE};
use crate::agents::process::Process;
use crate::agents::settings::parse_json;
use crate::agents::{Role, Session};
use crate::store::canonical;

const SOURCES_FLAG: &str = "--setting-sources";
const DENYING_FLAGS: [&str; 2] = ["--disallowedTools", "--disallowed-tools"];

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// The session's own folder. It follows the client into a worktree.
    pub start: Option<PathBuf>,
    pub denied: Vec<String>,
    /// As the command line has them.
    pub folders: Vec<String>,
    /// By `/add-dir`.
    pub added: Vec<PathBuf>,
    /// Each is a path, or JSON.
    pub settings: Vec<String>,
    /// The kinds of settings file that the client reads, unless it reads all.
    pub sources: Option<String>,
    /// Each is a path or an address.
    pub plugins: Vec<String>,
    /// Each is a path, or JSON.
    pub agents: Vec<String>,
    process_started: u64,
    session: String,
}

pub fn session_id() -> Option<String> {
    std::env::var("CLAUDE_CODE_SESSION_ID").ok()
}

fn client_id() -> Option<u32> {
    std::env::var("CLAUDE_PID").ok()?.parse().ok()
}

impl Launch {
    /// `None` outside a session of Claude Code.
    pub fn of(session: &Session) -> Result<Option<Self>> {
        if !session.is_in(&ClaudeCode) {
            return Ok(None);
        }
        if matches!(session.role, Role::Server { .. }) {
            return Ok(Process::ancestor(PROFILE.id).map(|client| Self::of_process(&client, session)));
        }
        let Some(id) = client_id() else {
            // An editor's extension marks its terminals as it does the agent's commands.
            let is_person = session.role == Role::Command && std::io::stdout().is_terminal();
            return Ok((!is_person).then(Self::default));
        };
        // There, that id may be another process's.
        let is_sandboxed = session.role == Role::Command && std::env::var_os("SANDBOX_RUNTIME").is_some();
        if let Some(client) = Process::with_id(id).filter(|_| !is_sandboxed) {
            return Ok(Some(Self::of_process(&client, session)));
        }
        match Self::stored(id, session).filter(|it| Some(&it.session) == session_id().as_ref()) {
            Some(launch) => Ok(Some(launch)),
            None => bail!(
                "its command line cannot be seen from here, and press's hook has not recorded it. `press doctor` checks the hooks"
            ),
        }
    }

    fn of_process(client: &Process, session: &Session) -> Self {
        let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect();
        let stored = Self::stored(client.id, session).filter(|it| it.process_started == client.started);
        Self {
            start: client.folder.clone(),
            denied: client.all_values(&DENYING_FLAGS).into_iter().flat_map(read_rules_in).collect(),
            folders: owned(client.all_values(&["--add-dir"])),
            added: stored.map(|it| it.added).unwrap_or_default(),
            settings: owned(client.values(&["--settings", "--managed-settings"])),
            // An empty list is not among a process's words, and leaves the flag with no value.
            sources: client.has_flag(SOURCES_FLAG).then(|| client.values(&[SOURCES_FLAG]).join(",")),
            plugins: owned(client.values(&["--plugin-dir", "--plugin-url"])),
            agents: owned(client.values(&["--agents"])),
            process_started: client.started,
            session: String::new(),
        }
    }

    fn stored(id: u32, session: &Session) -> Option<Self> {
        serde_json::from_slice(&session.store.launch(id)?).ok()
    }

    /// For the hook. `added` is a folder that the user has just added.
    pub fn record(session: &Session, added: Option<&Path>) -> Result<()> {
        let (Role::Hook { session: id }, Some(client)) =
            (&session.role, client_id().and_then(Process::with_id))
        else {
            return Ok(());
        };
        let mut launch = Self::of_process(&client, session);
        launch.session = id.clone();
        launch.added.extend(added.map(canonical));
        // JSON on a command line may hold credentials, and a sandboxed command needs only its rules.
        launch.agents.clear();
        launch.plugins.retain(|plugin| !plugin.contains("://"));
        for given in launch.settings.iter_mut().filter(|it| is_json(it)) {
            *given = only_permissions(given).to_string();
        }
        if Self::stored(client.id, session).as_ref() != Some(&launch) {
            let bytes = serde_json::to_vec(&launch)?;
            session
                .store
                .note_launch(client.id, &bytes)
                .context("cannot record the client's command line")?;
        }
        Ok(())
    }
}

pub fn is_json(given: &str) -> bool {
    given.trim_start().starts_with('{')
}

fn only_permissions(settings: &str) -> Value {
    let settings = parse_json(settings).unwrap_or_default();
    let permissions = &settings["permissions"];
    let about_reading = |list: &str| -> Vec<&str> {
        let rules = permissions[list].as_array().into_iter().flatten().filter_map(Value::as_str);
        rules.filter(|rule| read_pattern(rule).is_some()).collect()
    };
    json!({"permissions": {
        "deny": about_reading("deny"),
        "ask": about_reading("ask"),
        "additionalDirectories": permissions["additionalDirectories"],
    }})
}

/// One word may list several rules. A comma or a space parts them, unless it is inside brackets.
fn read_rules_in(word: &str) -> Vec<String> {
    let mut depth = 0;
    let parts = word.split(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth <= 0 && matches!(letter, ',' | ' ')
    });
    // A path may have a bracket with no partner, so the whole word is a rule too.
    let mut rules: Vec<String> =
        parts.chain([word]).filter(|rule| read_pattern(rule).is_some()).map(str::to_owned).collect();
    rules.dedup();
    rules
}
