//! press in Codex's `hooks.json`. `config.toml` is only read, as trusting a hook is the user's decision.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::files::receipt::Receipt;
use super::files::scopes;
use super::hooks::{self, Form, Handler, Hook, HookFile, Need, Registration};
use super::{Choices, Finding, Inspection, Installer, Report};
use crate::agents::codex::locations::{CONFIG_FILE, hook_files};
use crate::agents::codex::{self, PATCH_TOOL, PROFILE, SHELL_TOOL};
use crate::agents::settings::locations::Locations;
use crate::agents::settings::strict::Syntax;
use crate::agents::settings::{members, read_toml, strings};
use crate::agents::{Agent, Place, Scope};
use crate::store::{Store, canonical};

const SESSION_START: Hook = Hook { need: Need::ForGuide, ..Hook::at("SessionStart") };
const REGISTRATION: Registration = Registration {
    agent: PROFILE.id,
    syntax: Syntax::Json,
    form: Form::ShellLine { arguments: " hook --host codex" },
    timeout: 10,
    hooks: &[
        SESSION_START,
        Hook { need: Need::ForGuide, ..Hook::at("SubagentStart") },
        Hook::at("UserPromptSubmit"),
        Hook { tools: Some(PATCH_TOOL), ..Hook::at("PreToolUse") },
        Hook { tools: Some(SHELL_TOOL), ..Hook::at("PostToolUse") },
    ],
    containers: &[],
};
const HOW_TO_TRUST: &str = "Start codex here, and approve them when it asks";
const CODE_MODE: &str = "A model in code mode gets the guide and the queries, but no smaller results. For those, set \
    direct_only_tool_namespaces = [\"functions\"] under [features.code_mode] in config.toml";

pub struct Codex;

impl Installer for Codex {
    fn agent(&self) -> &'static dyn Agent {
        &codex::Codex
    }

    fn install(&self, place: &Place, store: &Store, choices: &Choices, report: &mut Report) -> Result<()> {
        let write = |path: &Path| install_in(path, store, choices);
        scopes::install(&PROFILE, &hook_files(place)?, choices.options.scope, report, write)?;
        report.done.push(format!("Codex skips hooks until you trust them. {HOW_TO_TRUST}."));
        report.done.push(format!("{CODE_MODE}."));
        Ok(())
    }

    fn uninstall(
        &self,
        place: &Place,
        store: &Store,
        scope: Option<Scope>,
        report: &mut Report,
    ) -> Result<()> {
        let locations = hook_files(place)?;
        scopes::uninstall(&locations, scope, report, |path| uninstall_from(path, store));
        if !report.done.is_empty() && locations.all().iter().any(|path| path.exists()) {
            report.done.push(
                "Codex knows a hook by its position, so it may ask you to approve your others again.".into(),
            );
        }
        Ok(())
    }

    fn inspect(&self, place: &Place) -> Result<Inspection> {
        let locations = hook_files(place)?;
        let mut inspection = Inspection::default();
        let files = inspection
            .keep_readable(locations.all().into_iter().map(|path| HookFile::open(path, &REGISTRATION)));
        let configs = inspection.keep_readable(locations.all().iter().map(|path| config_beside(path)));
        inspection.programs = files.iter().flat_map(HookFile::programs).collect();
        inspection.add("hooks", hooks::check(&files, &REGISTRATION));
        if files.iter().any(|file| !file.handlers().is_empty())
            && let Some(user_config) = configs.last()
        {
            inspection.add("trust", check_trust(&files, user_config, &locations));
            inspection.add_guide(&PROFILE, !hooks::places(&files, &SESSION_START).is_empty());
            let is_direct = configs.iter().any(calls_shell_directly);
            inspection.add(
                "code mode",
                Ok(if is_direct { "the shell is called directly" } else { CODE_MODE }.into()),
            );
        }
        Ok(inspection)
    }
}

fn install_in(path: &Path, store: &Store, choices: &Choices) -> Result<bool> {
    let mut file = HookFile::open(path.into(), &REGISTRATION)?;
    let mut receipt = receipt(&file, store).unwrap_or_default();
    file.register_all(&choices.program, choices.options.guide, &mut receipt)?;
    file.remove_emptied(&receipt)?;
    file.json.save_installed(store, receipt)
}

fn uninstall_from(path: &Path, store: &Store) -> Result<bool> {
    let mut file = HookFile::open(path.into(), &REGISTRATION)?;
    let receipt = match receipt(&file, store) {
        Some(receipt) if file.json.exists() => receipt,
        _ => return Ok(false),
    };
    file.unregister_all()?;
    file.remove_emptied(&receipt)?;
    file.json.save_uninstalled(store, &receipt)
}

/// `None` if there is no sign that `init` ever changed the file.
fn receipt(file: &HookFile, store: &Store) -> Option<Receipt> {
    if let Some(stored) = Receipt::load(store, file.path()) {
        return Some(stored);
    }
    if file.programs().is_empty() { None } else { Some(file.assumed_receipt()) }
}

fn config_beside(hook_file: &Path) -> Result<Value> {
    Ok(read_toml(&hook_file.with_file_name(CONFIG_FILE))?.unwrap_or_default())
}

fn calls_shell_directly(config: &Value) -> bool {
    strings(&config["features"]["code_mode"]["direct_only_tool_namespaces"]).any(|name| name == "functions")
}

/// If a hook has changed since it was approved, Codex skips it, but this check cannot tell.
fn check_trust(files: &[HookFile], config: &Value, locations: &Locations) -> Finding {
    for file in files {
        let handlers = file.handlers();
        if handlers.is_empty() {
            continue;
        }
        ensure!(
            file.path() == locations.user || trusts_project(config, &locations.folder),
            "Codex does not trust this project, so it skips the hooks. {HOW_TO_TRUST}"
        );
        ensure!(
            handlers.iter().all(|handler| is_approved(config, file.path(), handler)),
            "Codex skips the hooks, as they are not approved. {HOW_TO_TRUST}"
        );
    }
    Ok("Codex has an approval for each hook".into())
}

fn trusts_project(config: &Value, folder: &Path) -> bool {
    members(&config["projects"])
        .any(|(path, project)| project["trust_level"] == "trusted" && canonical(path.as_ref()) == folder)
}

fn is_approved(config: &Value, file: &Path, handler: &Handler) -> bool {
    let Handler { event, group, index, .. } = handler;
    let key = format!("{}:{}:{group}:{index}", canonical(file).display(), snake_case(event));
    config["hooks"]["state"][key]["trusted_hash"].is_string()
}

/// `PostToolUse` gives `post_tool_use`.
fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
