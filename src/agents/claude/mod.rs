//! Claude Code. `docs/agents/claude.md` describes the behaviour that this rests on.

pub mod failures;
mod folders;
mod history;
mod launch;
pub mod locations;
mod other_hooks;
mod read_rules;
mod rendered;
mod rule;
mod settings;
pub mod transcript;
pub mod transcript_files;
pub mod variables;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::other_hooks::OtherHook;
use super::{Agent, Place, Role, Session};
use crate::hook::{DroppedCalls, Reply};
use crate::model::{Event, Profile};
use crate::project::Access;
use crate::util::variables::Variables;
use launch::Launch;
use wire::Payload;

/// The tools that run a command line. A permission rule for one does not cover the other.
pub const SHELLS: [&str; 2] = ["Bash", "PowerShell"];

pub const PROFILE: Profile = Profile {
    id: "claude",
    name: "Claude Code",
    exempt_tools: "mcp__*",
    guides_by_default: false,
    builds_at_prompt: false,
    reports_deliveries: true,
    keeps_end: false,
    preview_length: 2_000,
    // The limit is 10,000, which includes the line with the exit status.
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
            "SessionStart" => {
                // Each is tried even if the other fails.
                let recorded = Launch::record(session, None);
                let trapped = failures::set_trap(session);
                recorded.and(trapped)
            }
            "UserPromptSubmit" | "PostToolBatch" => Launch::record(session, None),
            "DirectoryAdded" => Launch::record(session, payload["directory"].as_str().map(Path::new)),
            _ => Ok(()),
        }
    }

    fn decode(&self, payload: &Value, _: &Session) -> Result<Option<Event>> {
        Payload(payload).event()
    }

    fn dropped_calls(&self, payload: &Value) -> DroppedCalls {
        let transcript = Payload(payload).transcript();
        let is_subagent = payload["agent_id"].is_string();
        Box::new(move || match &transcript {
            Some(transcript) => Ok(history::dropped_calls(transcript, is_subagent)?),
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
        read_rules::restrict(session, access)
    }

    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>> {
        other_hooks::find(session)
    }

    fn variables(&self, place: &Place) -> Result<Variables> {
        variables::in_place(place)
    }
}
