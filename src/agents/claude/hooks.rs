//! The hooks besides press's that run after a tool: from settings, plugins, skills and subagents.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::locations::config_folder;
use super::sources::{COMMAND_LINE, Sources};
use crate::agents::other_hooks::{self, OtherHook};
use crate::agents::settings::{as_list, read_json, read_rules_file};
use crate::store::entries;

const EVENT: &str = "PostToolUse";
const MANIFEST: &str = ".claude-plugin/plugin.json";

/// `added` are the folders besides its own that the session may read in.
pub fn others(sources: &Sources, added: &[PathBuf]) -> Result<Vec<OtherHook>> {
    let mut hooks = Vec::new();
    for source in &sources.all {
        hooks.extend(in_events(&source.settings["hooks"], &source.file));
    }
    for folder in plugins(sources, &mut hooks)? {
        hooks.extend(in_plugin(&folder)?);
    }
    for given in sources.launch.iter().flat_map(|launch| &launch.agents) {
        let (file, agents) = sources.given_json(given)?;
        let agents = agents.as_object().into_iter().flat_map(|it| it.values());
        hooks.extend(agents.flat_map(|agent| in_events(&agent["hooks"], &file)));
    }
    let projects: BTreeSet<&PathBuf> = sources.working.iter().chain(added).collect();
    for folder in projects.into_iter().map(|it| it.join(".claude")).chain([config_folder()?]) {
        hooks.extend(in_skills_and_agents(&folder)?);
    }
    Ok(hooks)
}

fn in_events(events: &Value, file: &Path) -> Vec<OtherHook> {
    let mut hooks = other_hooks::in_list(&events[EVENT], file);
    // The tool's former name still matches it.
    hooks.iter_mut().for_each(|hook| hook.matcher = hook.matcher.replace("Task", "Agent|Task"));
    hooks
}

/// The folders of the plugins that are on. One that cannot be looked into is added to `hooks`.
fn plugins(sources: &Sources, hooks: &mut Vec<OtherHook>) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for given in sources.launch.iter().flat_map(|launch| &launch.plugins) {
        let folder = sources.given_path(given);
        if !folder.is_dir() {
            hooks.push(OtherHook::of_every_tool(given, Path::new(COMMAND_LINE)));
        }
        folders.extend(entries(&folder).into_iter().filter(|child| child.join(MANIFEST).is_file()));
        folders.push(folder);
    }
    let listed = sources.all.iter().filter_map(|source| source.settings["enabledPlugins"].as_object());
    let names: Vec<&String> = listed.flatten().filter(|(_, is_on)| **is_on != false).map(|it| it.0).collect();
    if names.is_empty() {
        return Ok(folders);
    }
    let home = config_folder()?.join("plugins");
    let installed = read_json(&home.join("installed_plugins.json"))?.unwrap_or_default();
    for name in names {
        // An older client has one copy where a newer has a list.
        let copies = as_list(&installed["plugins"][name]);
        folders.extend(copies.iter().filter_map(|copy| copy["installPath"].as_str()).map(PathBuf::from));
        folders.extend(in_local_marketplace(name, &home)?);
    }
    Ok(folders)
}

/// The client loads a plugin from where it lies, if its marketplace is a folder of the user's.
fn in_local_marketplace(name: &str, home: &Path) -> Result<Option<PathBuf>> {
    let (plugin, marketplace) = name.split_once('@').unwrap_or_default();
    let known = read_json(&home.join("known_marketplaces.json"))?.unwrap_or_default();
    let source = &known[marketplace]["source"];
    let Some(folder) = source["path"].as_str().filter(|_| source["source"] == "directory").map(Path::new)
    else {
        return Ok(None);
    };
    let listing = read_json(&folder.join(".claude-plugin/marketplace.json"))?.unwrap_or_default();
    let entry = listing["plugins"].as_array().into_iter().flatten().find(|entry| entry["name"] == plugin);
    Ok(entry.and_then(|entry| entry["source"].as_str()).map(|path| folder.join(path)))
}

fn in_plugin(folder: &Path) -> Result<Vec<OtherHook>> {
    let manifest = read_json(&folder.join(MANIFEST))?.unwrap_or_default();
    // Each is the path of a file of hooks, or what such a file holds.
    let further = as_list(&manifest["hooks"]);
    let mut hooks = in_skills_and_agents(folder)?;
    for given in [Value::from("hooks/hooks.json")].iter().chain(further) {
        let file = folder.join(given.as_str().unwrap_or(MANIFEST));
        let content = if given.is_string() { read_json(&file)?.unwrap_or_default() } else { given.clone() };
        hooks.extend([&content["hooks"], &content].into_iter().flat_map(|events| in_events(events, &file)));
        // A function hook may change any result.
        let modules = content["modules"].as_array().into_iter().flatten().filter_map(Value::as_str);
        hooks.extend(modules.map(|module| OtherHook::of_every_tool(module, &file)));
    }
    Ok(hooks)
}

/// Such a hook runs only while its skill or subagent is in use, but no other hook is told when that is.
fn in_skills_and_agents(folder: &Path) -> Result<Vec<OtherHook>> {
    let skills = entries(&folder.join("skills")).into_iter().map(|skill| skill.join("SKILL.md"));
    let mut hooks = Vec::new();
    for file in skills.chain(["agents", "commands"].iter().flat_map(|name| markdown_in(&folder.join(name)))) {
        let text = read_rules_file(&file)?.unwrap_or_default();
        let header = text.strip_prefix("---").and_then(|rest| rest.split("\n---").next());
        let Some(header) = header.filter(|header| header.contains(EVENT)) else { continue };
        // The client forgives more than YAML does.
        match serde_norway::from_str::<Value>(header) {
            Ok(fields) => hooks.extend(in_events(&fields["hooks"], &file)),
            Err(_) => hooks.push(OtherHook::of_every_tool(file.to_string_lossy(), &file)),
        }
    }
    Ok(hooks)
}

/// At any depth.
fn markdown_in(folder: &Path) -> Vec<PathBuf> {
    if !folder.is_dir() {
        return Vec::new();
    }
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).follow_links(true).build();
    let files = walk.flatten().map(ignore::DirEntry::into_path);
    files.filter(|file| file.extension().is_some_and(|end| end == "md")).collect()
}
