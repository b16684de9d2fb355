//! The plugins besides press's that may change a tool's result.

use anyhow::Result;

use super::settings::Settings;
use crate::agents::Session;
use crate::agents::other_hooks::OtherHook;
use crate::agents::settings::locations::expanded;
use crate::agents::settings::{SettingsFile, is_own_file, items, read_rules_file};
use crate::store::entries;

const AFTER_TOOL: &str = "tool.execute.after";
/// The runtime's modules and OpenCode's own library, none of which holds a hook.
const HARMLESS_PREFIXES: [&str; 3] = ["node:", "bun", "@opencode-ai/"];
const HARMLESS_MODULES: [&str; 5] = ["fs", "fs/promises", "os", "path", "child_process"];

pub fn find(session: &Session) -> Result<Vec<OtherHook>> {
    let settings = Settings::of(session)?;
    let mut scripts = Vec::new();
    for folder in &settings.folders {
        scripts.extend(entries(&folder.join("plugins")));
        scripts.extend(entries(&folder.join("plugin")));
    }
    scripts.retain(|file| file.extension().is_some_and(|end| end == "js" || end == "ts"));

    let mut hooks = Vec::new();
    for SettingsFile { path, content } in &settings.configs {
        for entry in items(&content["plugin"]) {
            // A plugin with options is written as a pair of its name and those options.
            let name = entry.as_str().or(entry[0].as_str()).unwrap_or_default();
            let script = expanded(name.trim_start_matches("file://"), path.parent().unwrap_or(path))?;
            if script.is_file() {
                scripts.push(script);
            } else {
                // press does not look into a package, so it may hold any hook.
                hooks.push(OtherHook::of_every_tool(name, path));
            }
        }
    }
    for script in scripts {
        let text = read_rules_file(&script)?.unwrap_or_default();
        if !is_own_file(&text) && (text.contains(AFTER_TOOL) || imports_other_code(&text)) {
            let name = script.file_name().unwrap_or_default().to_string_lossy();
            hooks.push(OtherHook::of_every_tool(name, script.parent().unwrap_or(&script)));
        }
    }
    Ok(hooks)
}

/// Whether a script imports a module that may hold a hook.
fn imports_other_code(script: &str) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    for keyword in ["from ", "import(", "require("] {
        for rest in script.split(keyword).skip(1) {
            let Some(quoted) = rest.strip_prefix(QUOTES) else { continue };
            let module = quoted.split(QUOTES).next().unwrap_or_default();
            let is_harmless = HARMLESS_MODULES.contains(&module)
                || HARMLESS_PREFIXES.iter().any(|prefix| module.starts_with(prefix));
            if !is_harmless {
                return true;
            }
        }
    }
    false
}
