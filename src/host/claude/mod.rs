//! Claude Code. `docs/hosts/claude.md` has the behaviour that this rests on.

mod checks;
mod history;
mod locations;
mod permissions;
mod prefix;
mod registration;
mod rendered;
mod settings;
mod setup;
mod transcript;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Choices, Host, Inspection, Place, Report, Scope, Step};
use crate::model::{Profile, Variables};
use crate::pipeline::{DroppedCalls, Reply};
use crate::query::IsDenied;
use crate::store::Store;
use permissions::ReadRules;
pub use prefix::{Failure, failure};
pub use transcript::{find as transcripts, play};
use wire::Payload;

const PROFILE: Profile = Profile {
    id: "claude",
    name: "Claude Code",
    exempt_tools: "mcp__*",
    guides_by_default: false,
    builds_at_prompt: false,
    reports_deliveries: true,
    keeps_end: false,
    preview_length: 2_000,
    // Of 10,000, less the line with the exit status.
    max_failure_length: 9_980,
    max_file_bytes: 256 << 10,
    file_view_end: Some("</cell"),
    loose_letters: &[('‘', '\''), ('’', '\''), ('“', '"'), ('”', '"')],
    ..Profile::cutting_at(30_000)
};

pub struct ClaudeCode;

impl Host for ClaudeCode {
    fn profile(&self) -> &'static Profile {
        &PROFILE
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

    fn encode(&self, payload: &Value, reply: &Reply) -> Result<Value> {
        Ok(Payload(payload).reply(reply))
    }

    fn command_payload(&self, command: &str, output: &str, _: &Path) -> Result<Value> {
        Ok(wire::command_payload(command, output))
    }

    fn replaced_command_output(&self, reply: &Value) -> Option<String> {
        wire::replaced_command_output(reply)
    }

    fn is_parent(&self) -> bool {
        std::env::var_os("CLAUDECODE").is_some_and(|value| value == "1")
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
}
