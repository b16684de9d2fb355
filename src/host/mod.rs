//! The agents that press works in. Nothing outside this folder knows one's JSON, files, tools or limits.

mod claude;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::model::{Context, Event, Profile, Variables};
use crate::pipeline::{DroppedCalls, Reply};
use crate::query::IsDenied;
use crate::store::Store;

pub const DEFAULT: &dyn Host = &claude::ClaudeCode;

pub trait Host {
    fn name(&self) -> &'static str;
    fn profile(&self) -> &'static Profile;

    /// The working directory that a payload names, even if the rest of it is bad.
    fn folder(&self, payload: &Value) -> Option<PathBuf>;
    /// `None` for a payload that press has no part in.
    fn decode(&self, payload: &Value) -> Result<Option<Step>>;
    /// Finds the calls that the payload's context has made, but no longer holds.
    fn dropped_calls(&self, payload: &Value) -> DroppedCalls;
    /// What to print in answer to a payload.
    fn encode(&self, payload: &Value, reply: &Reply) -> Value;
    /// The payload for a command's result, for a self-test.
    fn command_payload(&self, command: &str, output: &str) -> Value;
    /// The text in what the hook printed for that payload.
    fn replaced_command_output(&self, printed: &[u8]) -> Option<String>;

    /// Whether this process is a hook or a command of the host's.
    fn is_parent(&self) -> bool;
    /// The command in a script that the host gave its shell, if the host takes this exit status for a failure.
    fn failure(&self, script: &str, status: i32) -> Option<Failure>;
    /// The folder that the session started in, if this process was told.
    fn project_folder(&self) -> Option<PathBuf>;
    /// Tells which of a project's files the user keeps from the agent. `folder` is the working directory, and
    /// `paths` are all the files, from `root`.
    fn read_rules(
        &self,
        root: &Path,
        folder: &Path,
        paths: &mut dyn Iterator<Item = &String>,
    ) -> Result<IsDenied>;

    /// What its settings put in the environment of hooks and commands.
    fn variables(&self, place: &Place) -> Result<Variables>;
    fn install(&self, place: &Place, store: &Store, choices: &Choices) -> Result<Report>;
    /// From every settings file, unless a scope is given. What `install` noted may be in any of the stores.
    fn uninstall(&self, place: &Place, stores: &[Store], scope: Option<Scope>) -> Result<Report>;
    fn inspect(&self, place: &Place) -> Result<Inspection>;

    /// Those in some files and folders, or with none given, the project's. Finding none is an error.
    fn transcripts(&self, root: &Path, given: &[PathBuf]) -> Result<Vec<PathBuf>>;
    /// Gives each step of a transcript in order, and with a result what the model received. Returns how many
    /// rows were broken.
    fn play(&self, transcript: &Path, each: &mut dyn FnMut(Step, Option<String>)) -> Result<usize>;
}

/// An event, and where it happened.
pub struct Step {
    pub context: Context,
    pub folder: Option<PathBuf>,
    pub event: Event,
}

/// A command that has failed, and whose output the host has yet to read.
pub struct Failure {
    pub context: Context,
    pub tool: &'static str,
    pub command: String,
}

/// Whom a settings file is for. The narrowest comes first, and wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Local,
    Project,
    User,
}

/// Where a session starts, which decides the settings files that it reads.
pub struct Place {
    pub start: PathBuf,
    /// Of the project.
    pub root: PathBuf,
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

/// `Err` is a fault, and ends with its fix.
pub type Finding = Result<String>;

/// What a host's settings say about press.
pub struct Inspection {
    /// Each with the name of its check.
    pub findings: Vec<(&'static str, Finding)>,
    /// What the registered hooks run.
    pub programs: Vec<String>,
    /// The fault, if a setting stops every hook.
    pub switched_off: Option<String>,
}
