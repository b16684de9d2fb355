use anyhow::Result;

use super::workspace::{Workspace, place};
use super::{Output, build, warn};
use crate::host::{Choices, Scope};
use crate::index;

/// Register the hooks, the guide and allow rules with Claude Code, and index the project
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press init\n  press init --skeleton --user")]
pub struct Init {
    /// Also show large source files as skeletons
    #[arg(long)]
    skeleton: bool,
    /// Do not tell the agent about the index, nor allow the commands that read it
    #[arg(long)]
    no_guide: bool,
    /// Also trim the output of failing commands, which no hook can, through Claude Code's shell prefix
    #[arg(long)]
    failures: bool,
    #[command(flatten)]
    file: SettingsFile,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct SettingsFile {
    /// Use the project's shared .claude/settings.json
    #[arg(long)]
    project: bool,
    /// Use ~/.claude/settings.json, which holds for every project
    #[arg(long)]
    user: bool,
}

impl SettingsFile {
    pub fn scope(&self) -> Option<Scope> {
        self.project.then_some(Scope::Project).or(self.user.then_some(Scope::User))
    }
}

impl Init {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let place = place()?;
        let (workspace, scope) = (Workspace::of_session(&place)?, self.file.scope().unwrap_or(Scope::Local));
        let root = &workspace.project.root;
        let is_project = index::check_root(root);
        // `--user` may be run from anywhere, and should not index wherever that is.
        if scope != Scope::User || (is_project.is_ok() && root.join(".git").exists()) {
            is_project?;
            build::build(&workspace, false, out)?;
        }
        let program = match which::which("press") {
            Ok(_) => "press".to_owned(),
            Err(_) => {
                warn(
                    "press is not on PATH, so the hooks use its full path. Add it to PATH, or the agent cannot run `press show`",
                );
                std::env::current_exe()?.to_string_lossy().into_owned()
            }
        };
        let choices = Choices {
            scope,
            program,
            skeletons: self.skeleton,
            guide: !self.no_guide,
            failures: self.failures,
        };
        let report = workspace.host.install(&place, &workspace.store, &choices)?;
        report.done.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        report.problems.iter().for_each(warn);
        Ok(())
    }
}
