use anyhow::{Result, bail};

use super::agent_flag::AgentFlag;
use super::{Output, build, doctor, warn};
use crate::agents::{Choices, Role, Scope};
use crate::index;
use crate::workspace::{Workspace, place};

/// Set press up for an agent, and index the project
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press init\n  press init --skeleton --user\n  press init --host codex")]
pub struct Init {
    #[command(flatten)]
    agent_flag: AgentFlag,
    /// Also show a large source file as its outline at first. Claude Code only
    #[arg(long)]
    skeleton: bool,
    /// Do not tell the agent about the index, nor allow the commands that read it
    #[arg(long)]
    no_guide: bool,
    /// Also trim the output of failing commands in Claude Code. Other agents need no flag
    #[arg(long)]
    failures: bool,
    #[command(flatten)]
    file: SettingsFile,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct SettingsFile {
    /// Use the project's shared settings, which are meant to be committed
    #[arg(long)]
    project: bool,
    /// Use the settings in your home folder, which hold for every project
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
        let (place, agent) = (place()?, self.agent_flag.agent());
        if let Some(reason) = agent.profile().no_skeletons.filter(|_| self.skeleton) {
            bail!("--skeleton is not offered in {}: {reason}", agent.profile().name);
        }
        let (workspace, scope) =
            (Workspace::of_session(agent, &place)?, self.file.scope().unwrap_or(Scope::Local));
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
        let report = agent.install(&place, &workspace.store, &choices)?;
        report
            .done
            .iter()
            .chain(&self.agent_flag.offers(&place))
            .try_for_each(|line| writeln!(out, "{line}"))?;
        report.problems.iter().for_each(warn);
        if let Some(Err(fault)) = agent.inspect(&place)?.hooks() {
            warn(format_args!("{fault:#}"));
        }
        let session = workspace.session(Role::Terminal);
        if let Some(Err(fault)) = agent.check_views(&session) {
            warn(format_args!("{fault:#}"));
        }
        if let Ok(Some(hooks)) = doctor::hooks_in_the_way(&session) {
            warn(hooks);
        }
        Ok(())
    }
}
