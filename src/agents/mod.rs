//! The agents that press works in. Each has a folder with the same files:
//!
//! - `mod.rs`: its limits and wording, as a [`Profile`], and its [`Agent`].
//! - `wire.rs`: its hook payloads, and the replies that it accepts.
//! - `locations.rs` and `settings.rs`: where its settings files are, and how they are read.
//! - `read_rules.rs`: which files it may read without asking.
//! - `other_hooks.rs`: the user's other hooks on tool results.
//!
//! Nothing here changes a settings file. That is the job of `setup/`.

pub mod claude;
pub mod codex;
pub mod editors;
pub mod gemini;
pub mod opencode;
pub mod other_hooks;
mod patch;
mod payload;
mod place;
mod process;
mod rules;
mod session;
pub mod settings;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::hook::{DroppedCalls, Reply};
use crate::model::{Context, Event, Profile};
use crate::project::Access;
use crate::util::variables::Variables;
use other_hooks::OtherHook;
pub use place::Place;
pub use session::{Role, Session};

pub const DEFAULT: &dyn Agent = &claude::ClaudeCode;
pub const ALL: [&dyn Agent; 4] = [DEFAULT, &codex::Codex, &gemini::Gemini, &opencode::OpenCode];

/// The agent with this id.
pub fn named(id: &str) -> Option<&'static dyn Agent> {
    ALL.into_iter().find(|agent| agent.profile().id == id)
}

/// The agent that ran this command, if one did.
pub fn parent() -> Option<&'static dyn Agent> {
    ALL.into_iter().rfind(|agent| agent.is_parent())
}

pub trait Agent: Sync {
    fn profile(&self) -> &'static Profile;

    // Payloads and replies.

    /// The working directory that a payload names, even if the rest of the payload is bad.
    fn folder(&self, payload: &Value) -> Option<PathBuf> {
        payload::folder(payload)
    }
    fn context(&self, payload: &Value) -> Context {
        payload::context(payload)
    }
    /// Records what the session's later commands will need. Some payloads are sent only for this.
    fn prepare(&self, _payload: &Value, _session: &Session) -> Result<()> {
        Ok(())
    }
    /// `None` for a payload that press has no part in.
    fn decode(&self, payload: &Value, session: &Session) -> Result<Option<Event>>;
    /// Gives a function that finds the calls whose results are no longer in the model's context.
    fn dropped_calls(&self, _payload: &Value) -> DroppedCalls {
        Box::new(|| Ok(Default::default()))
    }
    /// What to print in answer to a payload.
    fn encode(&self, payload: &Value, reply: &Reply) -> Result<Value>;
    /// Makes up the payload for a command's result, for the self-test. Any file that it needs goes in `scratch`.
    fn command_payload(&self, command: &str, output: &str, scratch: &Path) -> Result<Value>;
    /// The text in the hook's reply to that payload.
    fn replaced_command_output(&self, reply: &Value) -> Option<String>;

    // Sessions.

    /// Whether the agent ran this process as one of its commands.
    fn is_parent(&self) -> bool;
    /// The folder that the session started in, if the agent has told this process.
    fn project_folder(&self) -> Option<PathBuf> {
        None
    }
    /// An id of the session that is the same in the hook and in the agent's commands.
    fn session_id(&self, _session: &Session) -> Option<String> {
        None
    }

    // Settings.

    /// Adds the agent's rules on which files it may read without asking.
    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()>;
    /// The hooks besides press's that run after a tool.
    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>>;
    /// The variables that the agent's settings put in the environment of hooks and commands.
    fn variables(&self, _place: &Place) -> Result<Variables> {
        Ok(Variables::default())
    }
}

/// Whom a settings file is for. The narrowest scope comes first, and wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// One user in one project.
    Local,
    /// Everyone who has the project.
    Project,
    /// One user in every project.
    User,
}
