//! The files that the agent may not read without asking, by the rules that the plugin gives each command.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::query::IsDenied;
use crate::store::canonical;

const VARIABLE: &str = "PRESS_OPENCODE_RULES";

#[derive(Deserialize)]
struct Rules {
    /// Where the patterns start.
    worktree: PathBuf,
    /// The last that matches wins.
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    permission: String,
    pattern: String,
    action: String,
}

pub fn read_rules(root: &Path) -> Result<IsDenied> {
    let Some(given) = std::env::var_os(VARIABLE) else { return Ok(Box::new(|_| false)) };
    let Rules { worktree, rules } = serde_json::from_slice(given.as_encoded_bytes())
        .context("OpenCode's read rules are not known, so nothing is shown. Update OpenCode and press")?;
    let for_reading = rules.into_iter().filter(|rule| WildMatch::new(&rule.permission).matches("read"));
    let rules: Vec<_> =
        for_reading.map(|rule| (WildMatch::new(&rule.pattern), rule.action == "allow")).collect();
    let start = root.strip_prefix(canonical(&worktree)).unwrap_or(root).to_owned();
    Ok(Box::new(move |path| {
        let path = start.join(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        !rules.iter().rfind(|(pattern, _)| pattern.matches(&path)).is_some_and(|(_, is_allowed)| *is_allowed)
    }))
}
