//! Trims the output of a command that has failed in Claude Code's shell.
//!
//! The command writes straight to a file of the agent's, so nothing is held back while it runs. That file is
//! rewritten before the agent reads it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};

use super::Workspace;
use crate::agents::claude::failures::Failure;
use crate::model::{Call, MAX_TEXT_BYTES, Status};
use crate::store::context::Fact;
use crate::store::log::SHELL_TOOL;

/// `output` is the file that the command wrote to. Whatever goes wrong is logged.
pub fn trim(workspace: &Workspace, failure: Failure, output: &Path) {
    if let Err(error) = rewrite(workspace, failure, output) {
        workspace.log_fault(SHELL_TOOL, &format!("cannot trim a failure: {error:#}"));
    }
}

fn rewrite(workspace: &Workspace, failure: Failure, output: &Path) -> Result<()> {
    let limits = workspace.limits()?;
    let agent = workspace.agent.profile();
    let size = output.metadata()?.len() as usize;
    if !(limits.min_bytes..=MAX_TEXT_BYTES).contains(&size) || limits.exempts(failure.tool, agent) {
        return Ok(());
    }
    // The model was given this file's name when the command went to the background, and may have read some of it.
    let name = Path::new(output.file_name().unwrap_or_default());
    if workspace.store.memory(&failure.context).facts().has(Fact::Follows(name)) {
        return Ok(());
    }
    let bytes = fs::read(output)?;
    let call = Call::of_output(SHELL_TOOL, failure.command, &bytes, Status::Failed, Some(agent));
    let Some(view) = workspace.view(call, limits, failure.context) else { return Ok(()) };
    let mut file = File::options().append(true).open(output)?;
    ensure!(file.metadata()?.len() == bytes.len() as u64, "something that it started is still writing");
    file.set_len(0)?;
    file.write_all(view.as_bytes())?;
    Ok(())
}
