use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context as _, Result, bail, ensure};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::agent_flag::AgentFlag;
use super::{Output, demo, write_json};
use crate::agents::{Agent, Finding, Inspection, Role, Session, other_hooks};
use crate::hook::classify::rules;
use crate::index;
use crate::lang::files;
use crate::model::Limits;
use crate::project::{Access, Viewer as _};
use crate::query::unindexed_languages;
use crate::savings::ledger::settled;
use crate::shorten::id_in;
use crate::shorten::log::rules::Rule;
use crate::store::Store;
use crate::store::log::Outcome;
use crate::util::text::counted;
use crate::workspace::{Workspace, place};

/// Besides the shell, in any agent.
const SHORTENED_TOOLS: [&str; 6] = ["Read", "Grep", "Glob", "glob", "Agent", "WebFetch"];
const RECENT_CALLS: usize = 500;
const RECENT_TIME: SignedDuration = SignedDuration::from_hours(24);
const RECENT_REPLACEMENTS: usize = 10;

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    agent_flag: AgentFlag,
    /// Print JSON Lines, a row for each check
    #[arg(long)]
    json: bool,
}

impl Doctor {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let place = place()?;
        let workspace = Workspace::of_session(self.agent_flag.agent_in_use(&place), &place)?;
        let Inspection { findings: of_settings, programs, switched_off } = workspace.agent.inspect(&place)?;
        let mut findings = vec![
            ("variables", variables(&workspace, switched_off)),
            ("binary", binary(workspace.agent, &programs)),
        ];
        findings.extend(of_settings);
        let session = workspace.session(Role::Terminal);
        findings.extend(workspace.agent.check_views(&session).map(|finding| ("read tool", finding)));
        findings.extend([("read rules", read_rules(&session)), ("other hooks", other_hooks(&session))]);
        findings.extend([
            ("store", store(&workspace.store)),
            ("index", freshness(&workspace)),
            ("log rules", log_rules()),
            ("self-test", self_test(workspace.agent, &programs)),
        ]);
        findings.extend(workspace.agent.profile().reports_deliveries.then(|| ("host", agent(&workspace))));
        findings.push(("errors", errors(&workspace)));
        findings.extend(
            self.agent_flag
                .reminders(&place, workspace.agent, "doctor")
                .into_iter()
                .map(|line| ("other agent", Ok(line))),
        );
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

fn variables(workspace: &Workspace, switched_off: Option<String>) -> Finding {
    let limits = workspace.limits().context("the hook does nothing until this is corrected")?;
    if let Some(fault) = switched_off {
        bail!(fault);
    }
    let value = |name: &str| workspace.variables.text(name).unwrap_or_default();
    ensure!(limits.enabled, "PRESS={} switches the hook off. Unset it", value("PRESS"));
    for name in Limits::SWITCHES {
        let is_clear = value(name).is_empty() || workspace.variables.switch(name).is_some();
        ensure!(is_clear, "{name}={} is neither on nor off, so it is ignored. Set it to 1 or 0", value(name));
    }
    Ok("valid".into())
}

fn read_rules(session: &Session) -> Finding {
    session.access()?;
    session
        .agent
        .restrict(session, &mut Access::default())
        .context("the queries and `press show` print nothing")?;
    Ok("all that press knows of can be read".into())
}

/// Says which hooks keep press from shortening results, if any do.
pub fn hooks_in_the_way(session: &Session) -> Result<Option<String>> {
    let profile = session.agent.profile();
    let mut hooks = Vec::from_iter(session.other_hooks()?);
    hooks.retain(|hook| SHORTENED_TOOLS.iter().chain([&profile.shell_tool]).any(|tool| hook.matches(tool)));
    let names: Vec<String> = hooks.iter().map(ToString::to_string).collect();
    Ok((!names.is_empty()).then(|| {
        format!(
            "press neither shortens nor saves the results that another hook is given, as it may take something out: {}. \
            If one never does, add a part of its command to {}",
            names.join(", "),
            other_hooks::VARIABLE
        )
    }))
}

fn other_hooks(session: &Session) -> Finding {
    let found = hooks_in_the_way(session).context("they are not known, so no result is shortened")?;
    Ok(found.unwrap_or("none on these results".into()))
}

fn binary(agent: &dyn Agent, programs: &[String]) -> Finding {
    let own = std::env::current_exe()?;
    let folder = own.parent().unwrap_or(&own).display();
    let found = which::which("press").ok().with_context(|| {
        format!("press is not on PATH, so the agent cannot run `press show`. Add {folder} to PATH")
    })?;
    if let Some(gone) = programs.iter().find(|program| which::which(program).is_err()) {
        bail!("the hooks run {gone}, which is missing. Run `press init --host {}`", agent.profile().id);
    }
    Ok(format!("on PATH, at {}", found.display()))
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
    Ok(unindexed_languages(&files::other_languages(&others))
        .map_or("fresh".into(), |files| format!("fresh, but it lacks {files}")))
}

fn log_rules() -> Finding {
    let rules = rules::user_folder().map(|folder| rules::in_folder(&folder)).unwrap_or_default();
    let count = rules.len();
    let fault = |(path, rule): (PathBuf, Result<Rule>)| {
        let error = rule.err()?.to_string();
        Some(format!("{} is skipped. Correct or remove it: {}", path.display(), error.trim_end()))
    };
    let faults: Vec<String> = rules.into_iter().filter_map(fault).collect();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(format!("{} of your own, all valid", counted(count, "file")))
}

/// Through the program that the agent would run, with a store of its own.
fn self_test(agent: &dyn Agent, programs: &[String]) -> Finding {
    let registered = programs.first().and_then(|program| which::which(program).ok());
    let (program, scratch) = (registered.map_or_else(std::env::current_exe, Ok)?, tempfile::tempdir()?);
    let failed =
        || format!("{} did not trim and recall a sample log. Install press again", program.display());
    let mut hook = Command::new(&program);
    hook.args(["hook", "--host", agent.profile().id])
        .env("PRESS_STORE_DIR", scratch.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    for (name, _) in std::env::vars_os()
        .filter(|(name, _)| name.to_string_lossy().starts_with("PRESS") && name != "PRESS_STORE_DIR")
    {
        hook.env_remove(name);
    }
    // The user's settings have checks of their own, and a hook or a rule in them would leave the sample alone.
    hook.env(other_hooks::VARIABLE, "1").env("GEMINI_CLI_HOME", scratch.path()).current_dir(scratch.path());
    let (command, log) = demo::INSTALL_LOG;
    let payload = agent.command_payload(command, log, scratch.path())?;
    let mut hook = hook.spawn().with_context(failed)?;
    hook.stdin.take().with_context(failed)?.write_all(payload.to_string().as_bytes()).with_context(failed)?;
    let reply = serde_json::from_slice(&hook.wait_with_output()?.stdout).ok();
    let view = reply.and_then(|reply| agent.replaced_command_output(&reply)).with_context(failed)?;
    ensure!(
        Store::scratch(scratch.path().into())
            .recall(id_in(&view).unwrap_or_default())
            .is_ok_and(|stashed| stashed == log),
        failed()
    );
    Ok("a sample log was trimmed, and recalled whole".into())
}

fn agent(workspace: &Workspace) -> Finding {
    let entries = settled(workspace.project.entries().take(RECENT_CALLS));
    let sent = entries.iter().filter(|entry| {
        matches!(entry.outcome, Outcome::Replaced | Outcome::Ignored) && !entry.call.is_empty()
    });
    let sent: Vec<_> = sent.take(RECENT_REPLACEMENTS).collect();
    let ignored = sent.iter().filter(|entry| entry.outcome == Outcome::Ignored).count();
    ensure!(
        ignored == 0,
        "{ignored} of the last {} were ignored and never reached the model. Update {}, and remove any other hook that replaces results",
        counted(sent.len(), "replacement"),
        workspace.agent.profile().name
    );
    Ok(if sent.is_empty() {
        "no replacements yet".into()
    } else {
        format!("none of the last {} was ignored", counted(sent.len(), "replacement"))
    })
}

fn errors(workspace: &Workspace) -> Finding {
    let since = Timestamp::now() - RECENT_TIME;
    let recent = workspace.project.entries().take_while(|entry| entry.time >= since);
    let errors: Vec<_> = recent.filter(|entry| entry.outcome == Outcome::Error).collect();
    let Some(latest) = errors.first() else { return Ok("none in the last day".into()) };
    bail!(
        "{} in the last day, and the agent got its results unchanged. The latest: {}. See `press log --errors`, and set PRESS_TRACE to learn more",
        errors.len(),
        latest.reason.as_deref().unwrap_or_default()
    )
}
