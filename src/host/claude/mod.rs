//! Claude Code. `docs/host.md` has the behaviour that this rests on.

mod checks;
mod document;
mod history;
mod locations;
mod permissions;
mod prefix;
mod registration;
mod rendered;
mod settings;
mod setup;
mod transcript;
mod unstaged;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Choices, Failure, Host, Inspection, Place, Report, Scope, Step};
use crate::model::{Profile, Variables};
use crate::pipeline::{DroppedCalls, Reply};
use crate::query::IsDenied;
use crate::store::Store;
use permissions::ReadRules;
use wire::Payload;

const PROFILE: Profile = Profile {
    exempt_tools: "mcp__*",
    read: "Read",
    in_ranges: "with offset/limit",
    max_output_bytes: 30_000,
    preview_length: 2_000,
    // Of 10,000, less the line with the exit status.
    max_failure_length: 9_980,
    max_file_bytes: 256 << 10,
    file_view_end: Some("</cell"),
    loose_letters: &[('‘', '\''), ('’', '\''), ('“', '"'), ('”', '"')],
};

pub struct ClaudeCode;

impl Host for ClaudeCode {
    fn name(&self) -> &'static str {
        "Claude Code"
    }

    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn folder(&self, payload: &Value) -> Option<PathBuf> {
        Payload(payload).folder()
    }

    fn decode(&self, payload: &Value) -> Result<Option<Step>> {
        let payload = Payload(payload);
        Ok(payload.event()?.map(|event| Step { event, context: payload.context(), folder: payload.folder() }))
    }

    fn dropped_calls(&self, payload: &Value) -> DroppedCalls {
        let (transcript, is_subagents) = (Payload(payload).transcript(), payload["agent_id"].is_string());
        Box::new(move || match &transcript {
            Some(transcript) => Ok(history::dropped_calls(transcript, is_subagents)?),
            None => Ok(Default::default()),
        })
    }

    fn encode(&self, payload: &Value, reply: &Reply) -> Value {
        Payload(payload).reply(reply)
    }

    fn command_payload(&self, command: &str, output: &str) -> Value {
        wire::command_payload(command, output)
    }

    fn replaced_command_output(&self, printed: &[u8]) -> Option<String> {
        wire::replaced_command_output(printed)
    }

    fn is_parent(&self) -> bool {
        std::env::var_os("CLAUDECODE").is_some_and(|value| value == "1")
    }

    fn failure(&self, script: &str, status: i32) -> Option<Failure> {
        prefix::failure(script, status)
    }

    fn project_folder(&self) -> Option<PathBuf> {
        locations::project_folder()
    }

    fn read_rules(
        &self,
        root: &Path,
        folder: &Path,
        paths: &mut dyn Iterator<Item = &String>,
    ) -> Result<IsDenied> {
        let rules = ReadRules::load(root, folder, paths)?;
        Ok(Box::new(move |path| rules.covers(path)))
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

    fn transcripts(&self, root: &Path, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
        transcript::find(root, given)
    }

    fn play(&self, transcript: &Path, each: &mut dyn FnMut(Step, Option<String>)) -> Result<usize> {
        transcript::play(transcript, each)
    }
}
