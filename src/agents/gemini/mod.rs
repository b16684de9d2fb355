//! Gemini CLI. `docs/agents/gemini.md` describes the behaviour that this rests on.

pub mod locations;
mod other_hooks;
mod policies;
mod read_rules;
mod settings;
pub mod view_files;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::other_hooks::OtherHook;
use super::process::Process;
use super::{Agent, Session};
use crate::hook::Reply;
use crate::model::{Event, Profile};
use crate::project::Access;

pub const READ_TOOL: &str = "read_file";
const WRITE_TOOL: &str = "write_file";
const SHELL_TOOL: &str = "run_shell_command";

pub const PROFILE: Profile = Profile {
    id: "gemini",
    name: "Gemini CLI",
    no_skeletons: Some(
        "its edits match loosely, so press cannot tell whether one would change a hidden line",
    ),
    shell_tool: SHELL_TOOL,
    read_tool: READ_TOOL,
    source_tool: "mcp_press_source",
    read: "Read",
    in_ranges: "with start_line/end_line",
    max_view_bytes: 40_000,
    max_view_line_bytes: 1_990,
    altered_texts: &["\r\n", "\0"],
    added_argument: Some("wait_for_previous"),
    ..Profile::cutting_at(40_000)
};

pub struct Gemini;

impl Agent for Gemini {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn folder(&self, payload: &Value) -> Option<PathBuf> {
        wire::folder(payload)
    }

    fn decode(&self, payload: &Value, session: &Session) -> Result<Option<Event>> {
        wire::decode(payload, session)
    }

    fn encode(&self, payload: &Value, reply: &Reply) -> Result<Value> {
        wire::encode(payload, reply)
    }

    fn command_payload(&self, command: &str, output: &str, scratch: &Path) -> Result<Value> {
        Ok(wire::command_payload(command, output, scratch))
    }

    fn replaced_command_output(&self, reply: &Value) -> Option<String> {
        wire::replaced_command_output(reply)
    }

    fn is_parent(&self) -> bool {
        std::env::var_os("GEMINI_CLI").is_some_and(|value| value == "1")
    }

    fn project_folder(&self) -> Option<PathBuf> {
        locations::project_folder()
    }

    /// A command is not told its session's id, so Gemini CLI's process stands for the session.
    fn session_id(&self, _: &Session) -> Option<String> {
        let process = Process::ancestor(PROFILE.id)?;
        Some(format!("{}-{}", process.id, process.started))
    }

    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()> {
        read_rules::restrict(session, access)
    }

    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>> {
        other_hooks::find(session)
    }
}
