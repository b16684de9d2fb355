//! Gemini CLI. `docs/hosts/gemini.md` has the behaviour that this rests on.

mod ignored;
mod setup;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::settings::locations::folder_in;
use super::{Choices, Host, Inspection, Place, Report, Scope, Step};
use crate::model::Profile;
use crate::pipeline::Reply;
use crate::query::IsDenied;
use crate::store::Store;

const PROFILE: Profile = Profile {
    id: "gemini",
    name: "Gemini CLI",
    no_skeletons: Some(
        "its edits match loosely, so press cannot tell whether one would change a hidden line",
    ),
    read: "Read",
    in_ranges: "with start_line/end_line",
    max_view_bytes: 40_000,
    max_view_line_bytes: 1_990,
    altered_texts: &["\r\n", "\0"],
    added_argument: Some("wait_for_previous"),
    ..Profile::cutting_at(40_000)
};

pub struct Gemini;

impl Host for Gemini {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn decode(&self, payload: &Value) -> Result<Option<Step>> {
        wire::decode(payload)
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

    fn read_rules(
        &self,
        root: &Path,
        folder: &Path,
        _: &mut dyn Iterator<Item = &String>,
    ) -> Result<IsDenied> {
        ignored::read_rules(root, folder)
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
}
