//! Reads the agents' settings files.

pub mod locations;
pub mod strict;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::Value;

/// In the first line of a file that is all press's own, such as the plugin for OpenCode.
const OWN_FILE_MARK: &str = "Written by `press init`";

/// Settings, and where they are from.
pub struct SettingsFile {
    /// For settings that are in no file, the name of a variable or "the command line".
    pub path: PathBuf,
    pub content: Value,
}

/// The text of a file that press must obey. `None` if there is no such file.
pub fn read_rules_file(path: &Path) -> Result<Option<String>> {
    // A sandbox may put a device in the place of a file that does not exist.
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(Some(text.into_owned()))
}

/// Accepts comments and trailing commas even if the agent does not, as the user still means the rules.
pub fn parse_json(text: &str) -> Result<Value> {
    Ok(jsonc_parser::parse_to_serde_value(text, &Default::default())?)
}

pub fn read_json(path: &Path) -> Result<Option<Value>> {
    let Some(text) = read_rules_file(path)? else { return Ok(None) };
    let content = parse_json(&text).with_context(|| format!("cannot parse {}", path.display()))?;
    Ok(Some(content))
}

pub fn read_toml(path: &Path) -> Result<Option<Value>> {
    let Some(text) = read_rules_file(path)? else { return Ok(None) };
    let content = toml::from_str(&text).with_context(|| format!("cannot parse {}", path.display()))?;
    Ok(Some(content))
}

/// Reads those of the files that exist.
pub fn read_each(
    paths: impl IntoIterator<Item = PathBuf>,
    read: fn(&Path) -> Result<Option<Value>>,
) -> Result<Vec<SettingsFile>> {
    let mut files = Vec::new();
    for path in paths {
        if let Some(content) = read(&path)? {
            files.push(SettingsFile { path, content });
        }
    }
    Ok(files)
}

/// Whether this is the text of a file that `press init` wrote whole.
pub fn is_own_file(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.contains(OWN_FILE_MARK))
}

/// The items of a list. Any other value has none.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The strings in a list.
pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    items(list).iter().filter_map(Value::as_str)
}

/// The names and values of an object. Any other value has none.
pub fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The items of a setting that may be either a list or a single item.
pub fn one_or_many(setting: &Value) -> &[Value] {
    setting.as_array().map_or(std::slice::from_ref(setting), Vec::as_slice)
}
