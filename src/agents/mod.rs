//! The agents that press works in. Nothing outside this folder knows one's JSON, files, tools or limits.

pub mod claude;
mod codex;
pub mod editors;
mod gemini;
mod opencode;
pub mod other_hooks;
mod patch;
mod payload;
mod place;
mod process;
mod rules;
mod session;
mod settings;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::hook::{DroppedCalls, Reply};
use crate::model::{Context, Event, Profile};
use crate::project::Access;
use crate::store::Store;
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

    /// The working directory that a payload names, even if the rest of it is bad.
    fn folder(&self, payload: &Value) -> Option<PathBuf> {
        payload::folder(payload)
    }
    fn context(&self, payload: &Value) -> Context {
        payload::context(payload)
    }
    /// Leaves what the session's later commands will need. This is all that some payloads are for.
    fn prepare(&self, _payload: &Value, _session: &Session) -> Result<()> {
        Ok(())
    }
    /// `None` for a payload that press has no part in.
    fn decode(&self, payload: &Value, session: &Session) -> Result<Option<Event>>;
    /// Finds the calls that the payload's context has made, but no longer holds.
    fn dropped_calls(&self, _payload: &Value) -> DroppedCalls {
        Box::new(|| Ok(Default::default()))
    }
    /// What to print in answer to a payload.
    fn encode(&self, payload: &Value, reply: &Reply) -> Result<Value>;
    /// The payload for a command's result, for a self-test. Any file that it needs goes in `scratch`.
    fn command_payload(&self, command: &str, output: &str, scratch: &Path) -> Result<Value>;
    /// The text in the hook's reply to that payload.
    fn replaced_command_output(&self, reply: &Value) -> Option<String>;

    /// Whether this process is a command of the agent's.
    fn is_parent(&self) -> bool;
    /// The folder that the session started in, if this process was told.
    fn project_folder(&self) -> Option<PathBuf> {
        None
    }
    /// What its hook and its commands both know a session by.
    fn session_id(&self, _session: &Session) -> Option<String> {
        None
    }
    /// Adds its rules on which files the agent may read without asking.
    fn restrict(&self, session: &Session, access: &mut Access) -> Result<()>;
    /// Those besides press's that run after a tool.
    fn other_hooks(&self, session: &Session) -> Result<Vec<OtherHook>>;

    /// What its settings put in the environment of hooks and commands.
    fn variables(&self, _place: &Place) -> Result<Variables> {
        Ok(Variables::default())
    }
    fn install(&self, place: &Place, store: &Store, choices: &Choices) -> Result<Report>;
    /// From every settings file, unless a scope is given. What `install` noted may be in any of the stores.
    fn uninstall(&self, place: &Place, stores: &[Store], scope: Option<Scope>) -> Result<Report>;
    fn inspect(&self, place: &Place) -> Result<Inspection>;
    /// An error where a rule of the user's would keep a view from reaching the model.
    fn check_views(&self, _session: &Session) -> Option<Finding> {
        None
    }
}

/// An event in a transcript, and where it happened.
pub struct Step {
    pub context: Context,
    pub folder: Option<PathBuf>,
    pub event: Event,
}

/// Whom a settings file is for. The narrowest comes first, and wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Local,
    Project,
    User,
}

/// What `press init` is to set up.
pub struct Choices {
    pub scope: Scope,
    /// What the hooks run.
    pub program: String,
    pub skeletons: bool,
    pub guide: bool,
    pub failures: bool,
}

/// Sentences for the user.
#[derive(Default)]
pub struct Report {
    pub done: Vec<String>,
    pub problems: Vec<String>,
}

impl Report {
    fn registered(agent: &str, file: &Path, is_changed: bool) -> Self {
        let line = match is_changed {
            true => {
                format!("Registered press in {}. It works from the next {agent} session.", file.display())
            }
            false => format!("press is already registered in {}.", file.display()),
        };
        Self { done: vec![line], problems: Vec::new() }
    }

    fn note_removal(&mut self, file: &Path, is_changed: Result<bool>) {
        match is_changed {
            Ok(true) => self.done.push(format!("Removed press from {}.", file.display())),
            Ok(false) => {}
            Err(error) => self.problems.push(format!("{error:#}")),
        }
    }
}

/// `Err` is a fault, and ends with its fix.
pub type Finding = Result<String>;

/// What an agent's settings say about press.
#[derive(Default)]
pub struct Inspection {
    /// Each with the name of its check.
    pub findings: Vec<(&'static str, Finding)>,
    /// What the registered hooks run.
    pub programs: Vec<String>,
    /// The fault, if a setting stops every hook.
    pub switched_off: Option<String>,
}

impl Inspection {
    /// Whether the hooks are registered, and only once.
    pub fn hooks(&self) -> Option<&Finding> {
        self.findings.iter().find(|(check, _)| *check == "hooks").map(|(_, finding)| finding)
    }

    /// The files that could be opened. Each of the others becomes a fault.
    fn readable<T>(&mut self, files: impl Iterator<Item = Result<T>>) -> Vec<T> {
        files
            .filter_map(|file| file.map_err(|fault| self.findings.push(("settings", Err(fault)))).ok())
            .collect()
    }

    fn guide(agent: &Profile, is_on: bool) -> String {
        match is_on {
            true => "on".into(),
            false => format!(
                "off, so the agent is not told of the index. `press init --host {}` turns it on",
                agent.id
            ),
        }
    }
}
