//! OpenCode, through the plugin in `setup/opencode/`. `docs/agents/opencode.md` describes the behaviour that this
//! rests on.

pub mod locations;
mod other_hooks;
mod read_rules;
mod settings;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::other_hooks::OtherHook;
use super::{Agent, Session, payload};
use crate::hook::Reply;
use crate::model::{Context, Event, Profile};
use crate::project::Access;

const SHELL_TOOL: &str = "bash";

pub const PROFILE: Profile = Profile {
    id: "opencode",
    name: "OpenCode",
    no_skeletons: Some(
        "its edits match loosely, so press cannot tell whether one would change a hidden line",
    ),
    shell_tool: SHELL_TOOL,
    read_tool: "read",
    source_tool: "press_source",
    ..Profile::cutting_at(50 << 10)
};

pub struct OpenCode;

impl Agent for OpenCode {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn folder(&self, payload: &Value) -> Option<PathBuf> {
        wire::folder(payload)
    }

    fn context(&self, payload: &Value) -> Context {
        wire::context(payload)
    }

    fn decode(&self, payload: &Value, _: &Session) -> Result<Option<Event>> {
        wire::decode(payload)
    }

    fn encode(&self, payload: &Value, reply: &Reply) -> Result<Value> {
        Ok(wire::encode(payload, reply))
    }

    fn command_payload(&self, command: &str, output: &str, _: &Path) -> Result<Value> {
        Ok(wire::command_payload(command, output))
    }

    fn replaced_command_output(&self, reply: &Value) -> Option<String> {
        payload::string(&reply["text"])
    }

    fn is_parent(&self) -> bool {
        std::env::var_os("OPENCODE").is_some_and(|value| value == "1")
    }

    fn session_id(&self, _: &Session) -> Option<String> {
        std::env::var("OPENCODE_PID").ok()
    }

    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()> {
        read_rules::restrict(session, access)
    }

    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>> {
        other_hooks::find(session)
    }
}
