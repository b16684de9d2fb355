//! Claude Code. `docs/agents/claude.md` has the behaviour that this rests on.

mod checks;
mod failures;
mod folders;
mod history;
mod hooks;
mod launch;
mod locations;
mod permissions;
mod registration;
mod rendered;
mod settings;
mod setup;
mod sources;
mod transcript;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::other_hooks::OtherHook;
use super::{Agent, Choices, Inspection, Place, Report, Role, Scope, Session};
use crate::hook::{DroppedCalls, Reply};
use crate::model::{Event, Profile};
use crate::project::Access;
use crate::store::Store;
use crate::util::variables::Variables;
pub use failures::{Failure, failure};
use launch::Launch;
use sources::Sources;
pub use transcript::{find as transcripts, play};
use wire::Payload;

const PROFILE: Profile = Profile {
    id: "claude",
    name: "Claude Code",
    exempt_tools: "mcp__*",
    guides_by_default: false,
    builds_at_prompt: false,
    reports_deliveries: true,
    keeps_end: false,
    preview_length: 2_000,
    // Of 10,000, less the line with the exit status.
    max_failure_length: 9_980,
    max_file_bytes: 256 << 10,
    file_view_end: Some("</cell"),
    loose_letters: &[('‘', '\''), ('’', '\''), ('“', '"'), ('”', '"')],
    ..Profile::cutting_at(30_000)
};

pub struct ClaudeCode;

impl Agent for ClaudeCode {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn prepare(&self, payload: &Value, session: &Session) -> Result<()> {
        match payload["hook_event_name"].as_str().unwrap_or_default() {
            "SessionStart" => Launch::record(session, None).and(failures::set_trap(session)),
            "UserPromptSubmit" | "PostToolBatch" => Launch::record(session, None),
            "DirectoryAdded" => Launch::record(session, payload["directory"].as_str().map(Path::new)),
            _ => Ok(()),
        }
    }

    fn decode(&self, payload: &Value, _: &Session) -> Result<Option<Event>> {
        Payload(payload).event()
    }

    fn dropped_calls(&self, payload: &Value) -> DroppedCalls {
        let (transcript, is_subagents) = (Payload(payload).transcript(), payload["agent_id"].is_string());
        Box::new(move || match &transcript {
            Some(transcript) => Ok(history::dropped_calls(transcript, is_subagents)?),
            None => Ok(Default::default()),
        })
    }

    fn encode(&self, payload: &Value, reply: &Reply) -> Result<Value> {
        Ok(Payload(payload).reply(reply))
    }

    fn command_payload(&self, command: &str, output: &str, _: &Path) -> Result<Value> {
        Ok(wire::command_payload(command, output))
    }

    fn replaced_command_output(&self, reply: &Value) -> Option<String> {
        wire::replaced_command_output(reply)
    }

    fn is_parent(&self) -> bool {
        std::env::var_os("CLAUDECODE").is_some_and(|value| value == "1")
    }

    fn project_folder(&self) -> Option<PathBuf> {
        locations::project_folder()
    }

    fn session_id(&self, session: &Session) -> Option<String> {
        match &session.role {
            Role::Hook { session } => Some(session.clone()),
            _ => launch::session_id(),
        }
    }

    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()> {
        let sources = Sources::of(session)?;
        if let Some(launch) = sources.launch.as_ref().filter(|_| session.needs_folders()) {
            access.add(folders::of(&sources, launch, session)?);
        }
        permissions::restrict(&sources, session, access)
    }

    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>> {
        let sources = Sources::of(session)?;
        let folders =
            sources.launch.as_ref().map(|launch| folders::of(&sources, launch, session)).transpose()?;
        hooks::others(&sources, &folders.map(|it| it.0).unwrap_or_default())
    }

    fn variables(&self, place: &Place) -> Result<Variables> {
        setup::variables(place)
    }

    fn install(&self, place: &Place, store: &Store, choices: &Choices) -> Result<Report> {
        setup::install(place, store, choices)
    }

    fn uninstall(&self, place: &Place, stores: &[Store], scope: Option<Scope>) -> Result<Report> {
        setup::uninstall(place, stores, scope)
    }

    fn inspect(&self, place: &Place) -> Result<Inspection> {
        checks::inspect(place)
    }
}
