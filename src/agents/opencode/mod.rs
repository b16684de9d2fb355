//! OpenCode, through `plugin.js`. `docs/agents/opencode.md` has the behaviour that this rests on.

mod permissions;
mod setup;
mod sources;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::other_hooks::OtherHook;
use super::{Agent, Choices, Inspection, Place, Report, Scope, Session};
use crate::hook::Reply;
use crate::model::{Context, Event, Profile};
use crate::project::Access;
use crate::store::Store;

const PROFILE: Profile = Profile {
    id: "opencode",
    name: "OpenCode",
    no_skeletons: Some(
        "its edits match loosely, so press cannot tell whether one would change a hidden line",
    ),
    shell_tool: wire::SHELL,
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
        super::payload::string(&reply["text"])
    }

    fn is_parent(&self) -> bool {
        std::env::var_os("OPENCODE").is_some_and(|value| value == "1")
    }

    fn session_id(&self, _: &Session) -> Option<String> {
        std::env::var("OPENCODE_PID").ok()
    }

    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()> {
        permissions::restrict(session, access)
    }

    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>> {
        sources::other_hooks(session)
    }

    fn install(&self, place: &Place, _: &Store, choices: &Choices) -> Result<Report> {
        setup::install(place, choices)
    }

    fn uninstall(&self, place: &Place, _: &[Store], scope: Option<Scope>) -> Result<Report> {
        setup::uninstall(place, scope)
    }

    fn inspect(&self, place: &Place) -> Result<Inspection> {
        setup::inspect(place)
    }
}
