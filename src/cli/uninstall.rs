//! `press uninstall`

use anyhow::Result;

use super::Output;
use super::agent_flag::AgentFlag;
use super::init::{ScopeFlags, write_report};
use crate::setup::{self, Report};

/// Remove what `press init` added: from each of an agent's settings files, unless one is chosen
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  press uninstall\n  press uninstall --user --purge\n  press uninstall --host codex"
)]
pub struct Uninstall {
    #[command(flatten)]
    agent: AgentFlag,
    /// Also delete the store: every project's index and log, and the saved results
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    scope: ScopeFlags,
}

impl Uninstall {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let mut report = Report::default();
        let result = setup::uninstall::run(self.agent.named, self.scope.chosen(), self.purge, &mut report);
        write_report(out, &report)?;
        result
    }
}
