//! The hooks besides press's that run after a tool: from settings, plugins, skills and subagents.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::folders;
use super::locations::config_folder;
use super::settings::{COMMAND_LINE, Settings};
use crate::agents::Session;
use crate::agents::other_hooks::{self, OtherHook};
use crate::agents::settings::{items, members, one_or_many, read_json, read_rules_file, strings};
use crate::store::entries;

const EVENT: &str = "PostToolUse";
const MANIFEST: &str = ".claude-plugin/plugin.json";

pub fn find(session: &Session) -> Result<Vec<OtherHook>> {
    let settings = Settings::of(session)?;
    let readable = folders::of(session)?.unwrap_or_default();
    let mut hooks = Vec::new();
    for layer in &settings.layers {
        hooks.extend(in_events(&layer.content["hooks"], &layer.path));
    }
    hooks.extend(in_plugins(&settings)?);
    for given in settings.launch.iter().flat_map(|launch| &launch.agents) {
        let subagents = settings.json_of_flag(given)?;
        for (_, subagent) in members(&subagents.content) {
            hooks.extend(in_events(&subagent["hooks"], &subagents.path));
        }
    }
    let projects: BTreeSet<&PathBuf> = settings.working.iter().chain(&readable).collect();
    for project in projects {
        hooks.extend(in_skills_and_subagents(&project.join(".claude"))?);
    }
    hooks.extend(in_skills_and_subagents(&config_folder()?)?);
    Ok(hooks)
}

fn in_events(events: &Value, file: &Path) -> Vec<OtherHook> {
    let mut hooks = other_hooks::in_list(&events[EVENT], file);
    for hook in &mut hooks {
        // The Agent tool was once called Task, and that name still matches it.
        hook.matcher = hook.matcher.replace("Task", "Agent|Task");
    }
    hooks
}

fn in_plugins(settings: &Settings) -> Result<Vec<OtherHook>> {
    let mut hooks = Vec::new();
    let mut folders = Vec::new();
    for given in settings.launch.iter().flat_map(|launch| &launch.plugins) {
        let folder = settings.path_of_flag(given);
        if !folder.is_dir() {
            // press cannot look into an archive or a URL, so it may hold any hook.
            hooks.push(OtherHook::of_every_tool(given, Path::new(COMMAND_LINE)));
        }
        folders.extend(entries(&folder).into_iter().filter(|child| child.join(MANIFEST).is_file()));
        folders.push(folder);
    }
    folders.extend(enabled_plugin_folders(settings)?);
    for folder in folders {
        hooks.extend(in_plugin(&folder)?);
    }
    Ok(hooks)
}

fn enabled_plugin_folders(settings: &Settings) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for layer in &settings.layers {
        for (name, is_enabled) in members(&layer.content["enabledPlugins"]) {
            if *is_enabled != false {
                names.push(name);
            }
        }
    }
    let mut folders = Vec::new();
    if names.is_empty() {
        return Ok(folders);
    }
    let home = config_folder()?.join("plugins");
    let installed = read_json(&home.join("installed_plugins.json"))?.unwrap_or_default();
    let marketplaces = read_json(&home.join("known_marketplaces.json"))?.unwrap_or_default();
    for name in names {
        // An older Claude Code records one copy of a plugin, and a newer one a list of them.
        let copies = one_or_many(&installed["plugins"][name]);
        folders.extend(copies.iter().filter_map(|copy| copy["installPath"].as_str()).map(PathBuf::from));
        if let Some(folder) = in_local_marketplace(name, &marketplaces)? {
            folders.push(folder);
        }
    }
    Ok(folders)
}

/// If a plugin's marketplace is a folder of the user's, Claude Code loads the plugin from there and not from a copy.
fn in_local_marketplace(name: &str, marketplaces: &Value) -> Result<Option<PathBuf>> {
    let (plugin, marketplace) = name.split_once('@').unwrap_or_default();
    let source = &marketplaces[marketplace]["source"];
    let folder = match source["path"].as_str() {
        Some(path) if source["source"] == "directory" => Path::new(path),
        _ => return Ok(None),
    };
    let listing = read_json(&folder.join(".claude-plugin/marketplace.json"))?.unwrap_or_default();
    let entry = items(&listing["plugins"]).iter().find(|entry| entry["name"] == plugin);
    Ok(entry.and_then(|entry| entry["source"].as_str()).map(|path| folder.join(path)))
}

fn in_plugin(folder: &Path) -> Result<Vec<OtherHook>> {
    let manifest = read_json(&folder.join(MANIFEST))?.unwrap_or_default();
    let mut hooks = in_skills_and_subagents(folder)?;
    let usual_file = Value::from("hooks/hooks.json");
    // Each is either the path of a file of hooks, or what such a file would hold.
    for given in [&usual_file].into_iter().chain(one_or_many(&manifest["hooks"])) {
        let file = folder.join(given.as_str().unwrap_or(MANIFEST));
        let content = if given.is_string() { read_json(&file)?.unwrap_or_default() } else { given.clone() };
        hooks.extend(in_events(&content["hooks"], &file));
        hooks.extend(in_events(&content, &file));
        // A function hook may change any result.
        hooks.extend(strings(&content["modules"]).map(|module| OtherHook::of_every_tool(module, &file)));
    }
    Ok(hooks)
}

/// Such a hook runs only while its skill or subagent is in use. press is not told when that is, so it always counts.
fn in_skills_and_subagents(folder: &Path) -> Result<Vec<OtherHook>> {
    let mut files: Vec<PathBuf> =
        entries(&folder.join("skills")).iter().map(|skill| skill.join("SKILL.md")).collect();
    files.extend(markdown_below(&folder.join("agents")));
    files.extend(markdown_below(&folder.join("commands")));
    let mut hooks = Vec::new();
    for file in files {
        let text = read_rules_file(&file)?.unwrap_or_default();
        let Some(header) = front_matter(&text) else { continue };
        if !header.contains(EVENT) {
            continue;
        }
        match serde_norway::from_str::<Value>(header) {
            Ok(fields) => hooks.extend(in_events(&fields["hooks"], &file)),
            // Claude Code accepts some headers that are not valid YAML.
            Err(_) => hooks.push(OtherHook::of_every_tool(file.to_string_lossy(), &file)),
        }
    }
    Ok(hooks)
}

fn front_matter(markdown: &str) -> Option<&str> {
    markdown.strip_prefix("---")?.split("\n---").next()
}

fn markdown_below(folder: &Path) -> Vec<PathBuf> {
    if !folder.is_dir() {
        return Vec::new();
    }
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).follow_links(true).build();
    let files = walk.flatten().map(ignore::DirEntry::into_path);
    files.filter(|file| file.extension().is_some_and(|end| end == "md")).collect()
}
