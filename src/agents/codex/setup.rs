//! press in `hooks.json`. `config.toml` is only read: trusting a hook is the user's decision.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{PROFILE, wire};
use crate::agents::place::main_checkout;
use crate::agents::settings::hooks::{self, Format, Handler, Hook, HookFile};
use crate::agents::settings::locations::{Locations, store_for, user_folder};
use crate::agents::settings::{self, Syntax};
use crate::agents::{Choices, Finding, Inspection, Place, Report, Scope, patch};
use crate::store::{Store, canonical};

const FORMAT: Format = Format {
    agent: PROFILE.id,
    syntax: Syntax::Json,
    arguments: " hook --host codex",
    timeout: 10,
    server: None,
    hooks: &[
        Hook { event: "SessionStart", tools: None, for_guide: true },
        Hook { event: "SubagentStart", tools: None, for_guide: true },
        Hook { event: "UserPromptSubmit", tools: None, for_guide: false },
        Hook { event: "PreToolUse", tools: Some(patch::TOOL), for_guide: false },
        Hook { event: "PostToolUse", tools: Some(wire::SHELL), for_guide: false },
    ],
};
const TRUST: &str = "Start codex here, and approve them when it asks";
const CODE_MODE: &str = "A model in code mode gets the guide and the queries, but no smaller results. For those, set \
    direct_only_tool_namespaces = [\"functions\"] under [features.code_mode] in config.toml";

fn locations(place: &Place) -> Result<Locations> {
    let home = user_folder("CODEX_HOME", ".codex")?;
    let folder = main_checkout(&place.root).unwrap_or_else(|| place.root.clone());
    Ok(Locations { folder, file: ".codex/hooks.json", user: home.join("hooks.json") })
}

pub fn install(place: &Place, store: &Store, choices: &Choices) -> Result<Report> {
    let write = |path: &Path| HookFile::open(path, &FORMAT)?.install(store, &choices.program, choices.guide);
    let mut report = locations(place)?.install(PROFILE.name, choices.scope, write)?;
    report
        .done
        .extend([format!("Codex skips hooks until you trust them. {TRUST}."), format!("{CODE_MODE}.")]);
    Ok(report)
}

pub fn uninstall(place: &Place, stores: &[Store], scope: Option<Scope>) -> Result<Report> {
    let locations = locations(place)?;
    let mut report =
        locations.uninstall(scope, |path| HookFile::open(path, &FORMAT)?.uninstall(store_for(stores, path)));
    if !report.done.is_empty() && locations.all().iter().any(|path| path.exists()) {
        report.done.push(
            "Codex knows a hook by its position, so it may ask you to approve your others again.".into(),
        );
    }
    Ok(report)
}

pub fn inspect(place: &Place) -> Result<Inspection> {
    let locations = locations(place)?;
    let mut inspection = Inspection::default();
    let files = inspection.readable(locations.all().iter().map(|path| HookFile::open(path, &FORMAT)));
    let configs =
        inspection.readable(locations.all().iter().map(|path| config(path.with_file_name("config.toml"))));
    inspection.programs = hooks::programs(&files);
    inspection.findings.push(("hooks", hooks::check(&files, &FORMAT)));
    if let (Some(user), false) = (configs.last(), files.iter().all(|it| it.handlers().is_empty())) {
        let has_guide = files.iter().flat_map(HookFile::handlers).any(|it| it.event == "SessionStart");
        let is_direct = |config: &Value| {
            let direct = config["features"]["code_mode"]["direct_only_tool_namespaces"].as_array();
            direct.is_some_and(|names| names.contains(&"functions".into()))
        };
        let code_mode =
            if configs.iter().any(is_direct) { "the shell is called directly" } else { CODE_MODE };
        inspection.findings.extend([
            ("trust", trust(&files, user, &locations)),
            ("guide", Ok(Inspection::guide(&PROFILE, has_guide))),
            ("code mode", Ok(code_mode.into())),
        ]);
    }
    Ok(inspection)
}

fn config(path: PathBuf) -> Result<Value> {
    Ok(settings::read_toml(&path)?.unwrap_or_default())
}

/// An approval that a later change to the hook has voided looks the same as a good one.
fn trust(files: &[HookFile], config: &Value, locations: &Locations) -> Finding {
    for file in files {
        let (path, handlers) = (&file.file.path, file.handlers());
        let projects = config["projects"].as_object().into_iter().flatten();
        let mut trusted = projects.filter(|(_, project)| project["trust_level"] == "trusted");
        ensure!(
            handlers.is_empty()
                || *path == locations.user
                || trusted.any(|(folder, _)| canonical(folder.as_ref()) == locations.folder),
            "Codex does not trust this project, so it skips the hooks. {TRUST}"
        );
        let is_approved = |Handler { event, position: (group, index), .. }: &Handler| {
            let key = format!("{}:{}:{group}:{index}", canonical(path).display(), snake_case(event));
            config["hooks"]["state"][key]["trusted_hash"].is_string()
        };
        ensure!(handlers.iter().all(is_approved), "Codex skips the hooks, as they are not approved. {TRUST}");
    }
    Ok("Codex has an approval for each hook".into())
}

fn snake_case(event: &str) -> String {
    let starts = event.char_indices().filter(|(at, letter)| *at > 0 && letter.is_uppercase());
    let mut name = event.to_lowercase();
    starts.rev().for_each(|(at, _)| name.insert(at, '_'));
    name
}
