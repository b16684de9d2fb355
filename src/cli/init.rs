//! `press init`

use anyhow::Result;

use super::agent_flag::AgentFlag;
use super::{Output, build, warn};
use crate::agents::Scope;
use crate::setup::{self, Options, Report};

/// Set press up for an agent, and index the project
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press init\n  press init --skeleton --user\n  press init --host codex")]
pub struct Init {
    #[command(flatten)]
    agent: AgentFlag,
    /// Also show a large source file as its skeleton at first. Claude Code only
    #[arg(long)]
    skeleton: bool,
    /// Do not tell the agent about the index, nor allow the commands that read it
    #[arg(long)]
    no_guide: bool,
    /// Also trim the output of failing commands in Claude Code. Other agents need no flag
    #[arg(long)]
    failures: bool,
    #[command(flatten)]
    scope: ScopeFlags,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct ScopeFlags {
    /// Use the project's shared settings, which are meant to be committed
    #[arg(long)]
    project: bool,
    /// Use the settings in your home folder, which hold for every project
    #[arg(long)]
    user: bool,
}

impl ScopeFlags {
    pub fn chosen(&self) -> Option<Scope> {
        if self.project {
            Some(Scope::Project)
        } else if self.user {
            Some(Scope::User)
        } else {
            None
        }
    }
}

impl Init {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let options = Options {
            scope: self.scope.chosen().unwrap_or(Scope::Local),
            skeletons: self.skeleton,
            guide: !self.no_guide,
            failures: self.failures,
        };
        let mut report = Report::default();
        let result = setup::init::run(
            self.agent.named,
            options,
            |workspace| build::build(workspace, false, false, out),
            &mut report,
        );
        write_report(out, &report)?;
        result
    }
}

pub fn write_report(out: &mut Output, report: &Report) -> Result<()> {
    for line in &report.done {
        writeln!(out, "{line}")?;
    }
    for problem in &report.problems {
        warn(problem);
    }
    Ok(())
}
