//! Codex CLI. `docs/agents/codex.md` describes the behaviour that this rests on.

pub mod locations;
mod other_hooks;
mod read_rules;
mod settings;
mod wire;

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::other_hooks::OtherHook;
use super::{Agent, Session, patch, payload};
use crate::hook::Reply;
use crate::model::{Event, Profile};
use crate::project::Access;

pub const SHELL_TOOL: &str = "Bash";
pub const PATCH_TOOL: &str = patch::TOOL;

pub const PROFILE: Profile = Profile {
    id: "codex",
    name: "Codex",
    no_skeletons: Some(
        "it reads files through the shell, and press never hides a line that a command prints",
    ),
    read_tool: SHELL_TOOL,
    read: "Print",
    in_ranges: "with sed -n",
    // The limit is 10,000, which includes the lines around a view.
    max_view_bytes: 9_880,
    ..Profile::cutting_at(40_000)
};

pub struct Codex;

impl Agent for Codex {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, payload: &Value, _: &Session) -> Result<Option<Event>> {
        wire::decode(payload)
    }

    fn encode(&self, payload: &Value, reply: &Reply) -> Result<Value> {
        wire::encode(payload, reply)
    }

    fn command_payload(&self, command: &str, output: &str, scratch: &Path) -> Result<Value> {
        wire::command_payload(command, output, scratch)
    }

    fn replaced_command_output(&self, reply: &Value) -> Option<String> {
        payload::string(&reply["stopReason"])
    }

    fn is_parent(&self) -> bool {
        std::env::var_os("CODEX_THREAD_ID").is_some()
    }

    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()> {
        read_rules::restrict(session, access)
    }

    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>> {
        other_hooks::find(session)
    }
}
