//! `press init`: indexes the project, and registers press with one agent.

use anyhow::{Result, bail};

use super::doctor::hooks_in_the_way;
use super::{Choices, DEFAULT, Installer, Options, Report, other_agents};
use crate::agents::{Role, Scope};
use crate::index;
use crate::workspace::{self, Workspace};

/// `named` is the agent that the user chose, if they did. `build_index` is the caller's, as it shows its progress.
///
/// Even after an error, `report` says what was done.
pub fn run(
    named: Option<&'static dyn Installer>,
    options: Options,
    build_index: impl FnOnce(&Workspace) -> Result<()>,
    report: &mut Report,
) -> Result<()> {
    let installer = named.unwrap_or(DEFAULT);
    let place = workspace::place()?;
    if options.skeletons
        && let Some(reason) = installer.profile().no_skeletons
    {
        bail!("--skeleton is not offered in {}: {reason}", installer.profile().name);
    }
    let workspace = Workspace::of_session(installer.agent(), &place)?;
    if should_index(&workspace, options.scope)? {
        build_index(&workspace)?;
    }

    let choices = Choices { options, program: hook_program(report)? };
    installer.install(&place, &workspace.store, &choices, report)?;
    if named.is_none() {
        report.done.extend(other_agents::offers(&place));
    }

    if let Some(Err(fault)) = installer.inspect(&place)?.hooks() {
        report.problems.push(format!("{fault:#}"));
    }
    let session = workspace.session(Role::Terminal);
    if let Some(Err(fault)) = installer.check_views(&session) {
        report.problems.push(format!("{fault:#}"));
    }
    if let Ok(Some(warning)) = hooks_in_the_way(&session) {
        report.problems.push(warning);
    }
    Ok(())
}

/// An error if the settings would go into a folder that cannot be a project.
fn should_index(workspace: &Workspace, scope: Scope) -> Result<bool> {
    let root = &workspace.project.root;
    if scope == Scope::User {
        // `--user` may be run from anywhere, so it indexes only a repository.
        return Ok(index::check_root(root).is_ok() && root.join(".git").exists());
    }
    index::check_root(root)?;
    Ok(true)
}

fn hook_program(report: &mut Report) -> Result<String> {
    if which::which("press").is_ok() {
        return Ok("press".into());
    }
    report.problems.push(
        "press is not on PATH, so the hooks use its full path. Add it to PATH, or the agent cannot run `press show`"
            .into(),
    );
    Ok(std::env::current_exe()?.to_string_lossy().into_owned())
}
