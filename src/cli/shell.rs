//! `press shell`, which a trap in the agent's shell runs when a command has failed.
//!
//! The command writes straight to the agent's file, so nothing is held back while it runs. That file is rewritten
//! before the agent reads it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::agents::claude::{self, Failure};
use crate::model::{Call, MAX_TEXT_BYTES, Status};
use crate::store::context::Fact;
use crate::store::log::SHELL_TOOL;
use crate::workspace::Workspace;

/// Trim what a failed command has written to stdout. `press init --failures` sets this up
#[derive(clap::Args)]
pub struct Shell {
    status: i32,
    /// What the shell was given to run
    script: String,
}

impl Shell {
    pub fn run(self) -> Result<()> {
        let Some(output) = path_of_stdout().filter(|path| path.is_file()) else { return Ok(()) };
        if let Some(failure) = claude::failure(&self.script, self.status, &output) {
            trim_or_log(&Workspace::here()?, failure, &output);
        }
        Ok(())
    }
}

fn trim_or_log(workspace: &Workspace, failure: Failure, output: &Path) {
    if let Err(error) = trim(workspace, failure, output) {
        workspace.log_fault(SHELL_TOOL, &format!("cannot trim a failure: {error:#}"));
    }
}

fn trim(workspace: &Workspace, failure: Failure, output: &Path) -> Result<()> {
    let (limits, agent) = (workspace.limits()?, workspace.agent.profile());
    let name = Path::new(output.file_name().unwrap_or_default());
    let is_followed = || workspace.store.memory(&failure.context).facts().has(Fact::Follows(name));
    let size = output.metadata()?.len() as usize;
    if !(limits.min_bytes..=MAX_TEXT_BYTES).contains(&size)
        || limits.exempts(failure.tool, agent)
        || is_followed()
    {
        return Ok(());
    }
    let bytes = fs::read(output)?;
    let call = Call::of_output(SHELL_TOOL, failure.command, &bytes, Status::Failed, Some(agent));
    let Some(view) = workspace.view(call, limits, failure.context) else { return Ok(()) };
    let mut file = File::options().append(true).open(output)?;
    anyhow::ensure!(
        file.metadata()?.len() == bytes.len() as u64,
        "something that it started is still writing"
    );
    file.set_len(0)?;
    Ok(file.write_all(view.as_bytes())?)
}

#[cfg(not(target_os = "macos"))]
fn path_of_stdout() -> Option<PathBuf> {
    fs::read_link("/proc/self/fd/1").ok()
}

#[cfg(target_os = "macos")]
fn path_of_stdout() -> Option<PathBuf> {
    let mut path = PathBuf::new();
    nix::fcntl::fcntl(std::io::stdout(), nix::fcntl::FcntlArg::F_GETPATH(&mut path)).ok().map(|_| path)
}
