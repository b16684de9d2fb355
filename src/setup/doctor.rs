//! `press doctor`: checks everything that the hook and the queries depend on.

use std::io::Write;

use anyhow::{Context as _, Result, bail, ensure};
use jiff::{SignedDuration, Timestamp};

use super::{Check, Finding, Installer, other_agents, self_test};
use crate::agents::{Agent, Role, Session, other_hooks};
use crate::hook::classify::rules;
use crate::index::{self, Cause, Current};
use crate::model::Limits;
use crate::project::{Access, Viewer as _};
use crate::render::unindexed_languages;
use crate::savings::ledger::settled;
use crate::store::Store;
use crate::store::log::{Entry, Outcome};
use crate::util::text::counted;
use crate::workspace::{self, Workspace};

/// The tools besides the shell whose results press may shorten, in any agent.
const SHORTENED_TOOLS: [&str; 6] = ["Read", "Grep", "Glob", "glob", "Agent", "WebFetch"];
const OMISSIONS_LISTED: usize = 10;
const RECENT_CALLS: usize = 500;
const RECENT_TIME: SignedDuration = SignedDuration::from_hours(24);
const RECENT_REPLACEMENTS: usize = 10;

/// `named` is the agent that the user chose, if they did.
pub fn run(named: Option<&'static dyn Installer>) -> Result<Vec<Check>> {
    let place = workspace::place()?;
    let installer = named.unwrap_or_else(|| other_agents::first_in_use(&place));
    let agent = installer.agent();
    let workspace = Workspace::of_session(agent, &place)?;
    let session = workspace.session(Role::Terminal);
    let inspection = installer.inspect(&place)?;

    let mut checks = Vec::new();
    let mut add = |name, finding| checks.push(Check { name, finding });
    add("variables", variables(&workspace, inspection.switched_off));
    add("binary", binary(agent, &inspection.programs));
    for check in inspection.checks {
        add(check.name, check.finding);
    }
    if let Some(finding) = installer.check_views(&session) {
        add("read tool", finding);
    }
    add("read rules", read_rules(&session));
    add("other hooks", other_hooks(&session));
    add("store", store(&workspace.store));
    let is_project = index::check_root(&workspace.project.root).is_ok();
    let stored = if is_project { index::stale_files(&workspace.project) } else { None };
    add(
        "index",
        if is_project {
            freshness(stored.as_ref())
        } else {
            Ok("none, as this is not a project's folder".into())
        },
    );
    if let Some((_, current)) = &stored {
        add("left out", Ok(left_out(current, &workspace)));
    }
    add("log rules", log_rules());
    add("self-test", self_test::run(agent, &inspection.programs));
    if agent.profile().reports_deliveries {
        add("host", deliveries(&workspace));
    }
    add("errors", errors(&workspace));
    if named.is_none() {
        for reminder in other_agents::reminders(&place, installer, "doctor") {
            add("other agent", Ok(reminder));
        }
    }
    Ok(checks)
}

fn variables(workspace: &Workspace, switched_off: Option<String>) -> Finding {
    let limits = workspace.limits().context("the hook does nothing until this is corrected")?;
    if let Some(fault) = switched_off {
        bail!(fault);
    }
    let value = |name: &str| workspace.variables.text(name).unwrap_or_default();
    ensure!(limits.enabled, "PRESS={} switches the hook off. Unset it", value("PRESS"));
    for name in Limits::SWITCHES {
        let is_valid = value(name).is_empty() || workspace.variables.switch(name).is_some();
        ensure!(is_valid, "{name}={} is neither on nor off, so it is ignored. Set it to 1 or 0", value(name));
    }
    Ok("valid".into())
}

fn binary(agent: &dyn Agent, programs: &[String]) -> Finding {
    let own = std::env::current_exe()?;
    let Ok(found) = which::which("press") else {
        let folder = own.parent().unwrap_or(&own).display();
        bail!("press is not on PATH, so the agent cannot run `press show`. Add {folder} to PATH");
    };
    if let Some(gone) = programs.iter().find(|program| which::which(program).is_err()) {
        bail!("the hooks run {gone}, which is missing. Run `press init --host {}`", agent.profile().id);
    }
    Ok(format!("on PATH, at {}", found.display()))
}

fn read_rules(session: &Session) -> Finding {
    session.access()?;
    // In a terminal only Claude Code's rules hold, so this agent's are loaded separately.
    session
        .agent
        .restrict(session, &mut Access::default())
        .context("the queries and `press show` print nothing")?;
    Ok("all that press knows of can be read".into())
}

fn other_hooks(session: &Session) -> Finding {
    let warning = hooks_in_the_way(session).context("they are not known, so no result is shortened")?;
    Ok(warning.unwrap_or("none on these results".into()))
}

/// A warning that names the hooks which keep press from shortening results, if there are any.
pub(super) fn hooks_in_the_way(session: &Session) -> Result<Option<String>> {
    let shell_tool = session.agent.profile().shell_tool;
    let mut names = Vec::new();
    for hook in session.other_hooks()? {
        if hook.matches(shell_tool) || SHORTENED_TOOLS.iter().any(|tool| hook.matches(tool)) {
            names.push(hook.to_string());
        }
    }
    if names.is_empty() {
        return Ok(None);
    }
    Ok(Some(format!(
        "press neither shortens nor saves the results that another hook is given, as it may take something out: {}. \
        If one never does, add a part of its command to {}",
        names.join(", "),
        other_hooks::VARIABLE
    )))
}

fn store(store: &Store) -> Finding {
    store.create()?;
    let folder = store.folder.display();
    let written = tempfile::tempfile_in(&store.folder).and_then(|mut probe| probe.write_all(b"probe"));
    written.with_context(|| {
        format!("cannot write in {folder}, so nothing is replaced. Set PRESS_STORE_DIR to a writable folder")
    })?;
    Ok(format!("writable, at {folder}"))
}

/// `stored` has the number of stale files, and the index.
fn freshness(stored: Option<&(usize, Current)>) -> Finding {
    let (stale, current) =
        stored.context("missing or damaged, so there are no call hints. Run `press build`")?;
    ensure!(*stale == 0, "stale for {}. Run `press build`", counted(*stale, "file"));
    match unindexed_languages(&current.other_languages()) {
        Some(files) => Ok(format!("fresh, but it lacks {files}")),
        None => Ok("fresh".into()),
    }
}

/// What the user can mend comes first. Files in other languages are counted in the check before.
fn left_out(current: &Current, workspace: &Workspace) -> String {
    let mut omissions = current.omissions();
    omissions.extend(index::ignored_repositories(&workspace.project.root));
    omissions.retain(|it| !matches!(it.cause, Cause::OtherLanguage(_)));
    omissions.sort_by_key(|it| !it.cause.is_fault());
    let mut lines: Vec<String> = omissions.iter().take(OMISSIONS_LISTED).map(ToString::to_string).collect();
    if omissions.len() > lines.len() {
        lines.push(format!("and {} more, which `press build -v` lists", omissions.len() - lines.len()));
    }
    if lines.is_empty() { "nothing".into() } else { lines.join("\n") }
}

fn log_rules() -> Finding {
    let rules = rules::user_folder().map(|folder| rules::in_folder(&folder)).unwrap_or_default();
    let mut faults = Vec::new();
    for (path, rule) in &rules {
        if let Err(error) = rule {
            let error = error.to_string();
            faults.push(format!("{} is skipped. Correct or remove it: {}", path.display(), error.trim_end()));
        }
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(format!("{} of your own, all valid", counted(rules.len(), "file")))
}

/// Whether the latest replacements reached the model.
fn deliveries(workspace: &Workspace) -> Finding {
    let mut sent = settled(workspace.project.entries().take(RECENT_CALLS));
    sent.retain(|entry| {
        matches!(entry.outcome, Outcome::Replaced | Outcome::Ignored) && !entry.call.is_empty()
    });
    sent.truncate(RECENT_REPLACEMENTS);
    if sent.is_empty() {
        return Ok("no replacements yet".into());
    }
    let replacements = counted(sent.len(), "replacement");
    let ignored = sent.iter().filter(|entry| entry.outcome == Outcome::Ignored).count();
    ensure!(
        ignored == 0,
        "{ignored} of the last {replacements} were ignored and never reached the model. Update {}, and remove any other hook that replaces results",
        workspace.agent.profile().name
    );
    Ok(format!("none of the last {replacements} was ignored"))
}

fn errors(workspace: &Workspace) -> Finding {
    let since = Timestamp::now() - RECENT_TIME;
    let recent = workspace.project.entries().take_while(|entry| entry.time >= since);
    let errors: Vec<Entry> = recent.filter(|entry| entry.outcome == Outcome::Error).collect();
    let Some(latest) = errors.first() else { return Ok("none in the last day".into()) };
    bail!(
        "{} in the last day, and the agent got its results unchanged. The latest: {}. See `press log --errors`, and set PRESS_TRACE to learn more",
        errors.len(),
        latest.reason.as_deref().unwrap_or_default()
    )
}
