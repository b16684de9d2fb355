//! The files that Codex's permission profiles deny.
//!
//! Its sandbox keeps a denied file from a command, but not that file's copy in the stash, and an MCP server runs
//! outside the sandbox. press is not told which profile is in use, so the entries of all profiles count.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::settings::Settings;
use crate::agents::Session;
use crate::agents::rules::by_folder::Anchored;
use crate::agents::rules::patterns::Patterns;
use crate::agents::settings::locations::expanded;
use crate::agents::settings::{members, strings};
use crate::project::Access;
use crate::store::canonical;

const WORKSPACE: &str = ":workspace_roots";

pub fn restrict(session: &Session, access: &mut Access) -> Result<()> {
    let settings = Settings::of(session)?;
    for config in &settings.configs {
        for written in denied_paths(&config.content) {
            for start in &settings.starts {
                access.add(anchored(&expanded(&written, start)?));
            }
        }
    }
    Ok(())
}

/// Each is a path or a glob. A relative one starts in the workspace.
fn denied_paths(config: &Value) -> Vec<String> {
    let permissions = &config["permissions"];
    let mut paths: Vec<String> =
        strings(&permissions["filesystem"]["deny_read"]).map(str::to_owned).collect();
    for (_, profile) in members(permissions) {
        for (key, entry) in members(&profile["filesystem"]) {
            let folder = match key.as_str() {
                WORKSPACE => ".",
                // Such a key names a folder of the system's, or everything that the other entries do not allow.
                special if special.starts_with(':') => continue,
                path => path,
            };
            if denies(entry) {
                paths.push(folder.to_owned());
            }
            for (path, inner_entry) in members(entry) {
                if denies(inner_entry) {
                    paths.push(format!("{folder}/{path}"));
                }
            }
        }
    }
    paths
}

fn denies(entry: &Value) -> bool {
    entry == "deny" || entry == "none"
}

/// Splits an absolute glob into a real folder and a pattern inside it.
fn anchored(glob: &Path) -> Anchored {
    let is_literal = |path: &&Path| !path.to_string_lossy().contains(['*', '?', '[']);
    let literal = glob.ancestors().find(is_literal).unwrap_or(glob);
    let rest = glob.strip_prefix(literal).unwrap_or(glob).to_string_lossy().replace('\\', "/");
    let literal = canonical(literal);
    let mut patterns = Patterns::default();
    // With no wildcard, the path's own name is the pattern.
    if rest.is_empty()
        && let Some(parent) = literal.parent()
        && let Some(name) = literal.file_name()
    {
        patterns.add(&format!("/{}", name.to_string_lossy()));
        return Anchored { folders: vec![parent.to_owned()], patterns };
    }
    patterns.add(&format!("/{rest}"));
    Anchored { folders: vec![literal], patterns }
}
