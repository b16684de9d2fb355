//! The variables that Claude Code's settings put in the environment of hooks and commands.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::locations::existing_files;
use crate::agents::Place;
use crate::agents::settings::members;
use crate::agents::settings::strict::{self, Syntax};
use crate::util::variables::Variables;

/// The variables of a session that starts in this place.
pub fn in_place(place: &Place) -> Result<Variables> {
    let mut overrides = BTreeMap::new();
    // The first file wins, so it is applied last.
    for path in existing_files(place)?.iter().rev() {
        // Claude Code skips a file that it cannot read, and `press doctor` reports it.
        if let Some(settings) = readable_settings(path) {
            overrides.extend(in_settings(&settings));
        }
    }
    Ok(Variables { overrides })
}

fn readable_settings(path: &Path) -> Option<Value> {
    let text = strict::read(path).ok()??;
    strict::parse(&text, Syntax::Json).ok()
}

/// The `env` of one file. Claude Code turns a value of any other type into a string.
pub fn in_settings(settings: &Value) -> BTreeMap<String, String> {
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    members(&settings["env"]).map(|(name, value)| (name.clone(), text(value))).collect()
}
