use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context as _, Result, bail, ensure};
use serde_json::json;

use super::ledger::settled;
use super::workspace::Workspace;
use super::{Output, demo, write_json};
use crate::host::registration::{ALLOW_RULES, GUIDE_RULES, HOOKS, Hook};
use crate::host::settings::{Scope, Settings};
use crate::host::wire::{self, Payload};
use crate::index;
use crate::model::Limits;
use crate::pipeline::{user_rules, user_rules_folder};
use crate::query::unindexed_languages;
use crate::store::Store;
use crate::store::log::Outcome;
use crate::text::{self, counted};
use crate::view::log::rules::Rule;

const RECENT_CALLS: usize = 500;
const RECENT_REPLACEMENTS: usize = 10;
const MAX_SCRIPT_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Doctor {
    /// Print JSON Lines, a row for each check
    #[arg(long)]
    json: bool,
}

/// `Err` is a fault, and ends with its fix.
type Finding = Result<String>;

impl Doctor {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let workspace = Workspace::here()?;
        let mut paths =
            Scope::ALL.iter().map(|scope| scope.path(&workspace.project.root)).collect::<Result<Vec<_>>>()?;
        paths.dedup();
        let (mut files, mut findings) = (Vec::new(), Vec::new());
        for path in paths {
            match Settings::open(path) {
                Ok(settings) => files.push(settings),
                Err(error) => findings.push(("settings", Err(error))),
            }
        }
        findings.extend([
            ("variables", variables(&files)),
            ("hooks", hooks(&files)),
            ("binary", binary(&files)),
            ("allow rules", allow_rules(&files)),
            ("guide", guide(&files)),
            ("other hooks", other_hooks(&files, &workspace.project.root)),
            ("store", store(&workspace.store)),
            ("index", freshness(&workspace)),
            ("log rules", log_rules()),
            ("self-test", self_test(&files)),
            ("host", host(&workspace)),
        ]);
        for (check, finding) in &findings {
            let detail = finding.as_ref().map_or_else(|fault| format!("{fault:#}"), String::clone);
            if self.json {
                write_json(out, &json!({"check": check, "ok": finding.is_ok(), "detail": detail}))?;
            } else {
                writeln!(out, "{:<6}{check:<13}{detail}", if finding.is_ok() { "ok" } else { "FAULT" })?;
            }
        }
        Ok(if findings.iter().all(|(_, finding)| finding.is_ok()) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn variables(files: &[Settings]) -> Finding {
    let limits = Limits::from_environment().context("the hook does nothing until this is corrected")?;
    ensure!(limits.enabled, "PRESS=0 switches the hook off. Unset it");
    if let Some(file) = files.iter().find(|file| file.disables_press()) {
        bail!("{} switches the hook off. Remove its disableAllHooks or PRESS=0", file.path.display());
    }
    Ok("valid".into())
}

/// Each place where a hook is registered.
fn places(files: &[Settings], hook: &Hook) -> Vec<String> {
    let plugin =
        files.iter().find_map(Settings::plugin).filter(|is_on| *is_on).map(|_| "the plugin".to_owned());
    let in_file = |file: &Settings| vec![file.path.display().to_string(); file.handlers_for(hook).len()];
    files.iter().flat_map(in_file).chain(plugin).collect()
}

fn hooks(files: &[Settings]) -> Finding {
    let needed = || HOOKS.iter().filter(|hook| !hook.for_guide);
    let missing: Vec<&str> =
        needed().filter(|hook| places(files, hook).is_empty()).map(|hook| hook.event).collect();
    ensure!(missing.len() < needed().count(), "not registered. Run `press init`");
    ensure!(missing.is_empty(), "not registered for {}. Run `press init`", missing.join(", "));
    if let Some(twice) = HOOKS.iter().map(|hook| places(files, hook)).find(|places| places.len() > 1) {
        bail!(
            "registered more than once, in {}. Run `press uninstall`, then register in one place",
            twice.join(" and ")
        );
    }
    Ok(format!("registered once, in {}", places(files, &HOOKS[0]).concat()))
}

fn registered_programs(files: &[Settings]) -> Vec<&str> {
    let handlers = files.iter().flat_map(|file| HOOKS.iter().flat_map(|hook| file.handlers(hook.event)));
    handlers.filter_map(|handler| handler.press).collect()
}

fn binary(files: &[Settings]) -> Finding {
    let own = std::env::current_exe()?;
    let folder = own.parent().unwrap_or(&own).display();
    let found = which::which("press").ok().with_context(|| {
        format!("press is not on PATH, so the agent cannot run `press show`. Add {folder} to PATH")
    })?;
    if let Some(gone) = registered_programs(files).into_iter().find(|program| which::which(program).is_err())
    {
        bail!("the hooks run {gone}, which is missing. Run `press init`");
    }
    Ok(format!("on PATH, at {}", found.display()))
}

fn missing_rules(files: &[Settings], rules: &[&'static str]) -> Vec<&'static str> {
    rules.iter().copied().filter(|rule| !files.iter().any(|file| file.allows(rule))).collect()
}

/// An agent that is told of the queries must be allowed them, and allowing them is no use unless it is told.
fn guide(files: &[Settings]) -> Finding {
    let value = files.iter().find_map(Settings::guide).or(std::env::var("PRESS_GUIDE").ok());
    let missing = missing_rules(files, &GUIDE_RULES);
    match value.as_deref().map(str::trim) {
        Some("1") => {}
        None if !missing.contains(&GUIDE_RULES[0]) => bail!(
            "the queries are allowed, but PRESS_GUIDE is not set, so the agent never hears of them. Run `press init`, or set it to 0"
        ),
        _ => return Ok("off, so the agent is not told of the index. `press init` turns it on".into()),
    }
    ensure!(
        missing.is_empty(),
        "on, but each query would ask for permission. Run `press init`, or add to permissions.allow: {}",
        missing.join(", ")
    );
    let unhooked = HOOKS.iter().filter(|hook| hook.for_guide && places(files, hook).is_empty());
    let unhooked: Vec<&str> = unhooked.map(|hook| hook.event).collect();
    ensure!(unhooked.is_empty(), "on, but no hook gives it at {}. Run `press init`", unhooked.join(" or "));
    Ok("on, and the queries are allowed".into())
}

fn allow_rules(files: &[Settings]) -> Finding {
    let missing = missing_rules(files, &ALLOW_RULES);
    ensure!(
        missing.is_empty(),
        "a recall would ask for permission. Run `press init`, or add to permissions.allow: {}",
        missing.join(", ")
    );
    Ok("present".into())
}

/// Whether a program replaces results cannot be known, but a script that does has to name the field.
fn other_hooks(files: &[Settings], root: &Path) -> Finding {
    let mut others = Vec::new();
    for (file, handler) in files
        .iter()
        .flat_map(|file| file.handlers("PostToolUse").into_iter().map(move |handler| (file, handler)))
    {
        let matcher = handler.tools.and_then(|tools| regex::Regex::new(tools).ok());
        if !handler.actions.is_empty()
            || matcher
                .is_some_and(|it| !["Read", "Bash", "Grep", "Glob"].iter().any(|tool| it.is_match(tool)))
        {
            continue;
        }
        let words = handler.command.replace(['"', '\'', '{', '}'], "").replace("$CLAUDE_PROJECT_DIR/", "");
        let scripts = words.split(' ').filter_map(|word| text::read(&root.join(word), MAX_SCRIPT_BYTES).ok());
        ensure!(
            !scripts.chain([words.clone()]).any(|script| script.contains(wire::REPLACEMENT_FIELD)),
            "`{}` in {} also replaces results, and the last hook to finish wins. Remove it, or list its tools in PRESS_EXEMPT_TOOLS",
            handler.command,
            file.path.display()
        );
        others.push(format!("`{}`", handler.command));
    }
    Ok(match others.is_empty() {
        true => "none on these results".into(),
        false => format!(
            "{} also runs on these results. If it replaces them, the last hook to finish wins: keep only one",
            others.join(", ")
        ),
    })
}

fn store(store: &Store) -> Finding {
    store.create()?;
    let written = tempfile::tempfile_in(&store.folder).and_then(|mut probe| probe.write_all(b"probe"));
    written.with_context(|| {
        format!(
            "cannot write in {}, so nothing is replaced. Set PRESS_STORE_DIR to a writable folder",
            store.folder.display()
        )
    })?;
    Ok(format!("writable, at {}", store.folder.display()))
}

fn freshness(workspace: &Workspace) -> Finding {
    if index::check_root(&workspace.project.root).is_err() {
        return Ok("none, as this is not a project's folder".into());
    }
    let (stale, others) = index::stale_files(&workspace.project)
        .context("missing or damaged, so there are no call hints. Run `press build`")?;
    ensure!(stale == 0, "stale for {}. Run `press build`", counted(stale, "file"));
    Ok(unindexed_languages(&others).map_or("fresh".into(), |files| format!("fresh, but it lacks {files}")))
}

fn log_rules() -> Finding {
    let rules = user_rules_folder().map(|folder| user_rules(&folder)).unwrap_or_default();
    let count = rules.len();
    let fault = |(path, source): (PathBuf, std::io::Result<String>)| {
        let error = source.map_err(anyhow::Error::from).and_then(|source| Rule::checked(&source)).err()?;
        Some(format!("{} is skipped. Correct or remove it: {}", path.display(), error.to_string().trim_end()))
    };
    let faults: Vec<String> = rules.into_iter().filter_map(fault).collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(format!("{} of your own, all valid", counted(count, "file")))
}

/// Through the program that the host would run, with a store of its own.
fn self_test(files: &[Settings]) -> Finding {
    let registered = registered_programs(files).first().and_then(|program| which::which(program).ok());
    let (program, scratch) = (registered.map_or_else(std::env::current_exe, Ok)?, tempfile::tempdir()?);
    let failed =
        || format!("{} did not trim and recall a sample log. Install press again", program.display());
    let mut hook = Command::new(&program);
    hook.arg("hook").env("PRESS_STORE_DIR", scratch.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
    for (name, _) in std::env::vars_os()
        .filter(|(name, _)| name.to_string_lossy().starts_with("PRESS") && name != "PRESS_STORE_DIR")
    {
        hook.env_remove(name);
    }
    let mut hook = hook.spawn().with_context(failed)?;
    let (command, log) = demo::INSTALL_LOG;
    hook.stdin
        .take()
        .with_context(failed)?
        .write_all(Payload::of_command(command, log).0.to_string().as_bytes())
        .with_context(failed)?;
    let view = wire::replaced_command_output(&hook.wait_with_output()?.stdout).with_context(failed)?;
    ensure!(
        Store::scratch(scratch.path().into()).recall(demo::id_in(&view)).is_ok_and(|stashed| stashed == log),
        failed()
    );
    Ok("a sample log was trimmed, and recalled whole".into())
}

fn host(workspace: &Workspace) -> Finding {
    let entries = settled(workspace.project.entries().take(RECENT_CALLS));
    let sent = entries.iter().filter(|entry| {
        matches!(entry.outcome, Outcome::Replaced | Outcome::Ignored) && !entry.call.is_empty()
    });
    let sent: Vec<_> = sent.take(RECENT_REPLACEMENTS).collect();
    let ignored = sent.iter().filter(|entry| entry.outcome == Outcome::Ignored).count();
    ensure!(
        ignored == 0,
        "{ignored} of the last {} were ignored and never reached the model. Update Claude Code, and remove any other hook that replaces results",
        counted(sent.len(), "replacement")
    );
    Ok(if sent.is_empty() {
        "no replacements yet".into()
    } else {
        format!("none of the last {} was ignored", counted(sent.len(), "replacement"))
    })
}
