//! Gemini CLI. `docs/agents/gemini.md` has the behaviour that this rests on.

mod permissions;
mod policies;
mod setup;
mod sources;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::other_hooks::OtherHook;
use super::process::Process;
use super::settings::locations::folder_in;
use super::{Agent, Choices, Finding, Inspection, Place, Report, Scope, Session};
use crate::hook::Reply;
use crate::model::{Event, Profile};
use crate::project::Access;
use crate::store::Store;

const PROFILE: Profile = Profile {
    id: "gemini",
    name: "Gemini CLI",
    no_skeletons: Some(
        "its edits match loosely, so press cannot tell whether one would change a hidden line",
    ),
    shell_tool: wire::SHELL,
    read_tool: wire::READ,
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
        folder_in("GEMINI_PROJECT_DIR")
    }

    /// A command is not told its session's id.
    fn session_id(&self, _: &Session) -> Option<String> {
        Process::ancestor(PROFILE.id).map(|client| format!("{}-{}", client.id, client.started))
    }

    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()> {
        permissions::restrict(session, access)
    }

    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>> {
        permissions::other_hooks(session)
    }

    fn install(&self, place: &Place, store: &Store, choices: &Choices) -> Result<Report> {
        setup::install(place, store, choices)
    }

    fn uninstall(&self, place: &Place, stores: &[Store], scope: Option<Scope>) -> Result<Report> {
        setup::uninstall(place, stores, scope)
    }

    fn inspect(&self, place: &Place) -> Result<Inspection> {
        setup::inspect(place)
    }

    fn check_views(&self, session: &Session) -> Option<Finding> {
        Some(wire::check_views(session))
    }
}
