//! The files that OpenCode may not read without asking.
//!
//! The plugin gives each command the rules that hold for it. An MCP server is given none, so it goes by the settings.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::Deserialize;
use serde_json::Value;
use wildmatch::WildMatch;

use super::settings::Settings;
use crate::agents::Session;
use crate::agents::settings::{members, parse_json};
use crate::project::{Access, Barrier, Folders, Rule};
use crate::store::canonical;

const PLUGIN_VARIABLE: &str = "PRESS_OPENCODE_RULES";
const USER_VARIABLE: &str = "OPENCODE_PERMISSION";

/// What the plugin puts in its variable.
#[derive(Deserialize)]
struct FromPlugin {
    worktree: PathBuf,
    rules: Vec<Entry>,
}

/// One rule, such as `read`, `vault/*`, `deny`.
#[derive(Deserialize)]
struct Entry {
    permission: String,
    pattern: String,
    action: String,
}

struct ReadRules {
    /// The folder that the patterns are relative to.
    worktree: PathBuf,
    /// The last that matches a file decides.
    rules: Vec<ReadRule>,
}

struct ReadRule {
    pattern: WildMatch,
    allows: bool,
}

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    if session.needs_folders() {
        access.add(Folders(vec![session.root.clone()]));
    }
    let Some(given) = std::env::var_os(PLUGIN_VARIABLE) else { return restrict_by_settings(session, access) };
    let given: FromPlugin = serde_json::from_slice(given.as_encoded_bytes())
        .context("the plugin did not get them. Update OpenCode and press")?;
    // If no rule matches, OpenCode asks.
    let mut entries = entries_in(&"ask".into());
    entries.extend(given.rules);
    access.add(ReadRules::new(&given.worktree, entries));
    Ok(())
}

fn restrict_by_settings(session: &Session, access: &mut Access) -> Result<()> {
    // Outside git, OpenCode takes the root of the file system for the worktree.
    let worktree = if session.root.join(".git").exists() {
        &session.root
    } else {
        session.root.ancestors().last().unwrap_or(&session.root)
    };
    let mut add = |permission: &Value| access.add(ReadRules::new(worktree, entries_in(permission)));
    for config in &Settings::of(session)?.configs {
        // It is not known which of OpenCode's agents, such as `plan`, is at work, so the rules of each count.
        for (_, agent) in members(&config.content["agent"]) {
            add(&agent["permission"]);
        }
        add(&config.content["permission"]);
    }
    if let Ok(text) = std::env::var(USER_VARIABLE) {
        add(&parse_json(&text).with_context(|| format!("cannot parse {USER_VARIABLE}"))?);
    }
    Ok(())
}

/// The rules in a `permission` setting, which is a table of tools, each with a table of patterns.
fn entries_in(setting: &Value) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (permission, patterns) in table(setting) {
        for (pattern, action) in table(patterns) {
            entries.push(Entry {
                permission: permission.into(),
                pattern: pattern.into(),
                action: action.as_str().unwrap_or_default().into(),
            });
        }
    }
    entries
}

/// A bare action such as `"deny"` stands for `{"*": "deny"}`.
fn table(value: &Value) -> Vec<(&str, &Value)> {
    if value.is_string() {
        return vec![("*", value)];
    }
    members(value).map(|(key, value)| (key.as_str(), value)).collect()
}

impl ReadRules {
    fn new(worktree: &Path, entries: Vec<Entry>) -> Self {
        let mut rules = Vec::new();
        for entry in entries {
            if WildMatch::new(&entry.permission).matches("read") {
                let pattern = WildMatch::new(&comparable(&entry.pattern));
                rules.push(ReadRule { pattern, allows: entry.action == "allow" });
            }
        }
        Self { worktree: canonical(worktree), rules }
    }
}

impl Rule for ReadRules {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        let path = comparable(&file.strip_prefix(&self.worktree).unwrap_or(file).to_string_lossy());
        let deciding = self.rules.iter().rfind(|rule| rule.pattern.matches(&path))?;
        if deciding.allows { None } else { Some(Barrier::Rule) }
    }
}

fn comparable(path: &str) -> String {
    let path = path.replace('\\', "/");
    if cfg!(windows) { path.to_lowercase() } else { path }
}
