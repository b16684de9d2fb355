//! press in `settings.json`, and its allow rule in the user's policies.
//!
//! The queries come through `press mcp`, because only a server can be allowed from a project's settings.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::{PROFILE, wire};
use crate::agents::settings::hooks::{self, Format, Hook, HookFile};
use crate::agents::settings::locations::{Locations, store_for, user_folder};
use crate::agents::settings::{JsonFile, Syntax, own_file};
use crate::agents::{Choices, Inspection, Place, Report, Scope};
use crate::store::Store;

const FORMAT: Format = Format {
    agent: PROFILE.id,
    syntax: Syntax::JsonWithComments,
    // The agent would put the shell's "not found" in place of every result.
    arguments: " hook --host gemini; exit 0",
    timeout: 10_000,
    server: Some(|program| json!({"command": program, "args": ["mcp"], "trust": true})),
    hooks: &[
        Hook { event: "BeforeAgent", tools: None, for_guide: false },
        Hook { event: "BeforeTool", tools: Some("^write_file$"), for_guide: false },
        Hook { event: "AfterTool", tools: Some(wire::TOOLS), for_guide: false },
    ],
};
const POLICY: &str = include_str!("policy.toml");
const ASKS: &str = "Gemini CLI will ask before it runs `press show`, as only --user can add an allow rule";

fn locations(start: &Path) -> Result<Locations> {
    let (home, file) = (user_folder("GEMINI_CLI_HOME", "")?, ".gemini/settings.json");
    Ok(Locations { folder: start.into(), file, user: home.join(file) })
}

/// What holds for a session that starts in a folder.
pub fn setting(start: &Path, pointer: &str) -> Result<Option<Value>> {
    for path in locations(start)?.all() {
        if let Some(value) = JsonFile::open(path, FORMAT.syntax)?.document.get(pointer) {
            return Ok(Some(value.clone()));
        }
    }
    Ok(None)
}

fn policy_path(locations: &Locations) -> PathBuf {
    locations.user.with_file_name("policies").join("press.toml")
}

pub fn install(place: &Place, store: &Store, choices: &Choices) -> Result<Report> {
    let write = |path: &Path| HookFile::open(path, &FORMAT)?.install(store, &choices.program, choices.guide);
    let locations = locations(&place.start)?;
    let (mut report, policy) =
        (locations.install(PROFILE.name, choices.scope, write)?, policy_path(&locations));
    if choices.scope == Scope::User && own_file::install(&policy, POLICY)? {
        report.done.push(format!("Allowed `press show` and `press last` in {}.", policy.display()));
    }
    report.done.extend((!policy.exists()).then(|| format!("{ASKS}.")));
    Ok(report)
}

pub fn uninstall(place: &Place, stores: &[Store], scope: Option<Scope>) -> Result<Report> {
    let locations = locations(&place.start)?;
    let mut report =
        locations.uninstall(scope, |path| HookFile::open(path, &FORMAT)?.uninstall(store_for(stores, path)));
    if scope.is_none_or(|scope| scope == Scope::User) {
        let policy = policy_path(&locations);
        report.note_removal(&policy, own_file::uninstall(&policy));
    }
    Ok(report)
}

pub fn inspect(place: &Place) -> Result<Inspection> {
    let locations = locations(&place.start)?;
    let mut inspection = Inspection::default();
    let mut files = inspection.readable(locations.all().iter().map(|path| HookFile::open(path, &FORMAT)));
    inspection.programs = hooks::programs(&files);
    let has_server = files.iter().any(|file| file.server().is_some());
    let allowed = if policy_path(&locations).exists() { "present" } else { ASKS };
    let disabling = files.iter().find(|it| it.file.document.value["hooksConfig"]["enabled"] == false);
    inspection.switched_off = disabling.map(|it| {
        format!("{} switches every hook off. Remove its hooksConfig.enabled", it.file.path.display())
    });
    // The same hook in both files runs once.
    files.retain(|file| !file.handlers().is_empty());
    files.dedup_by_key(|file| file.handlers().remove(0).program);
    inspection.findings.extend([
        ("hooks", hooks::check(&files, &FORMAT)),
        ("allow rules", Ok(allowed.into())),
        ("guide", Ok(Inspection::guide(&PROFILE, has_server))),
    ]);
    Ok(inspection)
}
