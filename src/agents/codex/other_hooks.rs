//! The hooks besides press's that run after a tool: from `config.toml`, `hooks.json` and plugins.

use std::path::PathBuf;

use anyhow::Result;

use super::locations;
use super::settings::Settings;
use crate::agents::Session;
use crate::agents::other_hooks::{self, OtherHook};
use crate::agents::settings::{members, read_each, read_json};
use crate::store::entries;

pub fn find(session: &Session) -> Result<Vec<OtherHook>> {
    let settings = Settings::of(session)?;
    let mut paths: Vec<PathBuf> = settings.folders.iter().map(|folder| folder.join("hooks.json")).collect();
    paths.extend(hook_files_of_plugins(&settings)?);
    let hook_files = read_each(paths, read_json)?;
    let mut hooks = Vec::new();
    for file in settings.configs.iter().chain(&hook_files) {
        hooks.extend(other_hooks::in_list(&file.content["hooks"]["PostToolUse"], &file.path));
    }
    Ok(hooks)
}

/// Those of every cached version of each enabled plugin.
fn hook_files_of_plugins(settings: &Settings) -> Result<Vec<PathBuf>> {
    let cache = locations::home()?.join("plugins/cache");
    let mut paths = Vec::new();
    for config in &settings.configs {
        for (id, plugin) in members(&config.content["plugins"]) {
            if plugin["enabled"] != false
                && let Some((name, marketplace)) = id.split_once('@')
            {
                let versions = entries(&cache.join(marketplace).join(name));
                paths.extend(versions.iter().map(|version| version.join("hooks/hooks.json")));
            }
        }
    }
    Ok(paths)
}
