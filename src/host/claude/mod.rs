//! Claude Code. `docs/host.md` has the behaviour that this rests on.

mod checks;
mod document;
mod locations;
mod permissions;
mod registration;
mod settings;
mod setup;
mod transcript;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Choices, Host, Inspection, Report, Scope, Step};
use crate::model::Profile;
use crate::pipeline::Reply;
use crate::store::Store;
use permissions::ReadRules;
use wire::Payload;

const PROFILE: Profile = Profile {
    exempt_tools: "mcp__*",
    read: "Read",
    in_ranges: "with offset/limit",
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

    fn decode(&self, payload: &Value) -> Option<Step> {
        let payload = Payload(payload);
        Some(Step { event: payload.event()?, context: payload.context(), folder: payload.folder() })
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

    fn project_folder(&self) -> Option<PathBuf> {
        locations::project_folder()
    }

    fn read_rules(
        &self,
        root: &Path,
        folder: &Path,
        paths: &mut dyn Iterator<Item = &String>,
    ) -> Result<Box<dyn Fn(&str) -> bool>> {
        let rules = ReadRules::load(root, folder, paths)?;
        Ok(Box::new(move |path| rules.covers(path)))
    }

    fn install(&self, root: &Path, store: &Store, choices: &Choices) -> Result<Report> {
        setup::install(root, store, choices)
    }

    fn uninstall(&self, root: &Path, store: &Store, scope: Option<Scope>) -> Result<Report> {
        setup::uninstall(root, store, scope)
    }

    fn inspect(&self, root: &Path) -> Result<Inspection> {
        checks::inspect(root)
    }

    fn transcripts(&self, root: &Path, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
        transcript::find(root, given)
    }

    fn play(&self, transcript: &Path, each: &mut dyn FnMut(Step, Option<String>)) -> Result<usize> {
        transcript::play(transcript, each)
    }
}
