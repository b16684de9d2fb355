//! OpenCode's settings files, and the other plugins that may change a tool's result.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::Value;

use crate::agents::Session;
use crate::agents::other_hooks::OtherHook;
use crate::agents::settings::locations::{expanded, folder_in, user_folder};
use crate::agents::settings::{own_file, parse_json, read_each, read_json, read_rules_file};
use crate::store::entries;

const CONFIG_NAMES: [&str; 3] = ["opencode.json", "opencode.jsonc", "config.json"];
const INLINE: &str = "OPENCODE_CONFIG_CONTENT";
const AFTER_TOOL: &str = "tool.execute.after";

/// The folders that may have settings and plugins.
fn folders(session: &Session) -> Result<Vec<PathBuf>> {
    let mut folders: Vec<PathBuf> =
        session.possible_starts().iter().map(|start| start.join(".opencode")).collect();
    folders.push(user_folder("XDG_CONFIG_HOME", ".config")?.join("opencode"));
    folders.extend([etcetera::home_dir()?.join(".opencode"), "/etc/opencode".into()]);
    folders.extend(folder_in("OPENCODE_CONFIG_DIR"));
    folders.sort();
    folders.dedup();
    Ok(folders)
}

pub fn configs(session: &Session) -> Result<Vec<(PathBuf, Value)>> {
    let mut files = Vec::from_iter(folder_in("OPENCODE_CONFIG"));
    files.extend(folders(session)?.iter().flat_map(|folder| CONFIG_NAMES.map(|name| folder.join(name))));
    for start in session.possible_starts() {
        files.extend(CONFIG_NAMES[..2].iter().map(|name| start.join(name)));
    }
    let mut configs = read_each(files, read_json)?;
    if let Ok(text) = std::env::var(INLINE) {
        configs.push((INLINE.into(), parse_json(&text).with_context(|| format!("cannot parse {INLINE}"))?));
    }
    Ok(configs)
}

pub fn other_hooks(session: &Session) -> Result<Vec<OtherHook>> {
    let (mut scripts, mut hooks) = (Vec::new(), Vec::new());
    for folder in folders(session)? {
        scripts.extend(["plugins", "plugin"].iter().flat_map(|name| entries(&folder.join(name))));
    }
    scripts.retain(|file| file.extension().is_some_and(|end| end == "js" || end == "ts"));
    for (file, config) in configs(session)? {
        for entry in config["plugin"].as_array().into_iter().flatten() {
            // A plugin with options is the first of a pair.
            let name = entry.as_str().or(entry[0].as_str()).unwrap_or_default();
            let script = expanded(name.trim_start_matches("file://"), file.parent().unwrap_or(&file))?;
            if script.is_file() {
                scripts.push(script)
            } else {
                hooks.push(OtherHook::of_every_tool(name, &file))
            }
        }
    }
    for script in scripts {
        let text = read_rules_file(&script)?.unwrap_or_default();
        if !own_file::is_own(&text) && (text.contains(AFTER_TOOL) || has_other_code(&text)) {
            let name = script.file_name().unwrap_or_default().to_string_lossy();
            hooks.push(OtherHook::of_every_tool(name, script.parent().unwrap_or(&script)));
        }
    }
    Ok(hooks)
}

/// Whether a script imports what may be a hook: anything but the runtime's modules and the client's own library.
fn has_other_code(script: &str) -> bool {
    let starts = ["from ", "import(", "require("].into_iter().flat_map(|word| script.split(word).skip(1));
    let mut modules = starts.filter_map(|rest| rest.strip_prefix(['"', '\''])?.split(['"', '\'']).next());
    let is_known = |module: &str| {
        ["node:", "bun", "@opencode-ai/"].iter().any(|start| module.starts_with(start))
            || ["fs", "fs/promises", "os", "path", "child_process"].contains(&module)
    };
    modules.any(|module| !is_known(module))
}
