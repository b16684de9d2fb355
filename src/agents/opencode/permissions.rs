//! The files that the agent may not read without asking.
//!
//! The plugin gives each command its agent's rules. An MCP server is given none, and goes by the settings files.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::Deserialize;
use serde_json::Value;
use wildmatch::WildMatch;

use super::sources;
use crate::agents::Session;
use crate::agents::settings::parse_json;
use crate::project::{Access, Barrier, Folders, Rule};
use crate::store::canonical;

const FROM_PLUGIN: &str = "PRESS_OPENCODE_RULES";
const FROM_USER: &str = "OPENCODE_PERMISSION";

#[derive(Deserialize)]
struct Rules {
    /// Where the patterns start.
    worktree: PathBuf,
    /// The last that matches wins.
    rules: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    permission: String,
    pattern: String,
    action: String,
}

struct ReadRules {
    worktree: PathBuf,
    /// Each with whether it allows.
    patterns: Vec<(WildMatch, bool)>,
}

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    if session.needs_folders() {
        access.add(Folders(vec![session.root.clone()]));
    }
    if let Some(given) = std::env::var_os(FROM_PLUGIN) {
        let mut rules: Rules = serde_json::from_slice(given.as_encoded_bytes())
            .context("the plugin did not get them. Update OpenCode and press")?;
        // Where no rule matches, the client asks.
        rules.rules.splice(..0, entries(&"ask".into()));
        access.add(ReadRules::of(rules));
        return Ok(());
    }
    // Which agent is at work is not known, so each one's rules count.
    let mut permissions = Vec::new();
    for (_, config) in sources::configs(session)? {
        let agents = config["agent"].as_object().into_iter().flat_map(|it| it.values());
        permissions.extend(agents.chain([&config]).map(|owner| owner["permission"].clone()));
    }
    if let Ok(text) = std::env::var(FROM_USER) {
        permissions.push(parse_json(&text).with_context(|| format!("cannot parse {FROM_USER}"))?);
    }
    let in_git = session.root.join(".git").exists();
    let worktree =
        if in_git { &session.root } else { session.root.ancestors().last().unwrap_or(&session.root) };
    for permission in permissions {
        access.add(ReadRules::of(Rules { worktree: worktree.into(), rules: entries(&permission) }));
    }
    Ok(())
}

/// In a settings file, an action may stand for a whole table, at either level.
fn entries(permission: &Value) -> Vec<Entry> {
    let table = |value: &Value| match value {
        Value::Object(members) => members.clone().into_iter().collect(),
        Value::String(_) => vec![("*".to_owned(), value.clone())],
        _ => Vec::new(),
    };
    let mut entries = Vec::new();
    for (permission, patterns) in table(permission) {
        for (pattern, action) in table(&patterns) {
            let action = action.as_str().unwrap_or_default().to_owned();
            entries.push(Entry { permission: permission.clone(), pattern, action });
        }
    }
    entries
}

impl ReadRules {
    fn of(Rules { worktree, rules }: Rules) -> Self {
        let for_reading = rules.into_iter().filter(|it| WildMatch::new(&it.permission).matches("read"));
        let patterns = for_reading.map(|it| (WildMatch::new(&comparable(&it.pattern)), it.action == "allow"));
        Self { worktree: canonical(&worktree), patterns: patterns.collect() }
    }
}

fn comparable(path: &str) -> String {
    let path = path.replace('\\', "/");
    if cfg!(windows) { path.to_lowercase() } else { path }
}

impl Rule for ReadRules {
    fn barrier(&self, file: &Path) -> Option<Barrier> {
        let path = comparable(&file.strip_prefix(&self.worktree).unwrap_or(file).to_string_lossy());
        let (_, allows) = self.patterns.iter().rfind(|(pattern, _)| pattern.matches(&path))?;
        (!allows).then_some(Barrier::Rule)
    }
}
