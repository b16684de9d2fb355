//! press in Gemini CLI's `settings.json`, and its allow rule in the user's policies.
//!
//! The queries come through `press mcp`, because a project's settings can allow a server but not a command.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::files::receipt::Receipt;
use super::files::{own_file, scopes};
use super::hooks::{self, Form, Hook, HookFile, Registration};
use super::{Choices, Finding, Inspection, Installer, Report};
use crate::agents::gemini::locations::{self, settings_files};
use crate::agents::gemini::{self, PROFILE, READ_TOOL, view_files};
use crate::agents::settings::strict::Syntax;
use crate::agents::{Agent, Place, Scope, Session};
use crate::store::Store;

const REGISTRATION: Registration = Registration {
    agent: PROFILE.id,
    syntax: Syntax::JsonWithComments,
    // Without `exit 0`, a missing press would put the shell's "not found" in place of every result.
    form: Form::ShellLine { arguments: " hook --host gemini; exit 0" },
    timeout: 10_000,
    hooks: &[
        Hook::at("BeforeAgent"),
        Hook { tools: Some("^write_file$"), ..Hook::at("BeforeTool") },
        Hook {
            tools: Some("^(run_shell_command|glob|read_file|mcp_press_source|mcp_press_explore)$"),
            ..Hook::at("AfterTool")
        },
    ],
    containers: &["/mcpServers"],
};
const SERVER: &str = "/mcpServers/press";
const POLICY: &str = include_str!("policy.toml");
const WILL_ASK: &str =
    "Gemini CLI will ask before it runs `press show`, as only --user can add an allow rule";

pub struct Gemini;

impl Installer for Gemini {
    fn agent(&self) -> &'static dyn Agent {
        &gemini::Gemini
    }

    fn install(&self, place: &Place, store: &Store, choices: &Choices, report: &mut Report) -> Result<()> {
        let scope = choices.options.scope;
        let write = |path: &Path| install_in(path, store, choices);
        scopes::install(&PROFILE, &settings_files(&place.start)?, scope, report, write)?;
        let policy = policy_path()?;
        if scope == Scope::User && own_file::install(&policy, POLICY)? {
            report.done.push(format!("Allowed `press show` and `press last` in {}.", policy.display()));
        }
        if !policy.exists() {
            report.done.push(format!("{WILL_ASK}."));
        }
        Ok(())
    }

    fn uninstall(
        &self,
        place: &Place,
        store: &Store,
        scope: Option<Scope>,
        report: &mut Report,
    ) -> Result<()> {
        scopes::uninstall(&settings_files(&place.start)?, scope, report, |path| uninstall_from(path, store));
        if matches!(scope, None | Some(Scope::User)) {
            let policy = policy_path()?;
            report.note_removal(&policy, own_file::uninstall(&policy));
        }
        Ok(())
    }

    fn inspect(&self, place: &Place) -> Result<Inspection> {
        let paths = settings_files(&place.start)?.all();
        let mut inspection = Inspection::default();
        let mut files =
            inspection.keep_readable(paths.into_iter().map(|path| HookFile::open(path, &REGISTRATION)));
        inspection.programs = files.iter().flat_map(HookFile::programs).collect();
        if let Some(file) = files.iter().find(|file| file.json.content()["hooksConfig"]["enabled"] == false) {
            let path = file.path().display();
            inspection.switched_off =
                Some(format!("{path} switches every hook off. Remove its hooksConfig.enabled"));
        }
        let has_server = files.iter().any(|file| file.json.get(SERVER).is_some());

        // If both files have the same hook, Gemini CLI runs it once.
        files.retain(|file| !file.handlers().is_empty());
        files.dedup_by_key(|file| file.handlers()[0].program.clone());
        inspection.add("hooks", hooks::check(&files, &REGISTRATION));
        inspection.add("allow rules", Ok(if policy_path()?.exists() { "present" } else { WILL_ASK }.into()));
        inspection.add_guide(&PROFILE, has_server);
        Ok(inspection)
    }

    fn check_views(&self, session: &Session) -> Option<Finding> {
        Some(check_views(session))
    }
}

fn policy_path() -> Result<PathBuf> {
    Ok(locations::home()?.join("policies").join("press.toml"))
}

fn server_entry(program: &str) -> Value {
    json!({"command": program, "args": ["mcp"], "trust": true})
}

fn install_in(path: &Path, store: &Store, choices: &Choices) -> Result<bool> {
    let Choices { options, program } = choices;
    let mut file = HookFile::open(path.into(), &REGISTRATION)?;
    let mut receipt = receipt(&file, store).unwrap_or_default();
    file.register_all(program, options.guide, &mut receipt)?;
    // The server is what gives this agent the guide.
    let keeps_server = options.guide && file.json.get(SERVER).is_some_and(|it| it["command"] == *program);
    if !keeps_server {
        remove_server(&mut file, &mut receipt)?;
    }
    if options.guide {
        file.json.add_missing(SERVER, &server_entry(program), &mut receipt)?;
    }
    file.remove_emptied(&receipt)?;
    file.json.save_installed(store, receipt)
}

fn uninstall_from(path: &Path, store: &Store) -> Result<bool> {
    let mut file = HookFile::open(path.into(), &REGISTRATION)?;
    let mut receipt = match receipt(&file, store) {
        Some(receipt) if file.json.exists() => receipt,
        _ => return Ok(false),
    };
    file.unregister_all()?;
    remove_server(&mut file, &mut receipt)?;
    file.remove_emptied(&receipt)?;
    file.json.save_uninstalled(store, &receipt)
}

/// A server of that name which the user added stays.
fn remove_server(file: &mut HookFile, receipt: &mut Receipt) -> Result<()> {
    if file.json.get(SERVER).is_some() && receipt.take(SERVER) {
        file.json.remove(SERVER)?;
    }
    Ok(())
}

/// `None` if there is no sign that `init` ever changed the file.
fn receipt(file: &HookFile, store: &Store) -> Option<Receipt> {
    if let Some(stored) = Receipt::load(store, file.path()) {
        return Some(stored);
    }
    let program = file.programs().into_iter().next()?;
    let mut assumed = file.assumed_receipt();
    // The server is taken for press's only if it is exactly as `init` writes it.
    if file.json.get(SERVER) == Some(&server_entry(&program)) {
        assumed.add(SERVER);
    }
    Some(assumed)
}

fn check_views(session: &Session) -> Finding {
    let folder = view_files::usual_folder(&session.folder)?;
    if let Some(file) = view_files::file_refusing_views(&folder, session)? {
        bail!(
            "{} denies {READ_TOOL}, through which a shortened result reaches the model, so none is shortened. Allow it for {}",
            file.display(),
            folder.display()
        );
    }
    Ok("no setting or policy denies it".into())
}
