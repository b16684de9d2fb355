//! `press shell`, which the host's shell prefix runs in place of the shell.
//!
//! The command writes straight to the host's file, so nothing is held back while it runs. Only when it has failed is
//! that file rewritten, before the host reads it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context as _, Result};

use super::signals;
use super::workspace::Workspace;
use crate::host::claude::{self, Failure};
use crate::model::{Call, MAX_TEXT_BYTES, Status};
use crate::store::context::Fact;
use crate::trace::trace;

/// Its name in the log.
pub const TOOL: &str = "shell";

/// Run a script as the shell would, and trim its output if it fails. `press init --failures` sets this up
#[derive(clap::Args)]
pub struct Shell {
    /// Print "ready", and run nothing
    #[arg(long)]
    check: bool,
    #[arg(required_unless_present = "check")]
    script: Option<OsString>,
}

impl Shell {
    pub fn run(self) -> Result<ExitCode> {
        let Some(script) = self.script.filter(|_| !self.check) else {
            writeln!(io::stdout(), "ready")?;
            return Ok(ExitCode::SUCCESS);
        };
        // What a file held before the command is not press's to rewrite.
        let output =
            path_of_stdout().filter(|path| path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0));
        let shell = std::env::var_os("SHELL").unwrap_or("bash".into());
        let signals = signals::Forwarder::new()?;
        let spawned = Command::new(&shell).arg("-c").arg(&script).spawn();
        let mut child = spawned.with_context(|| format!("cannot run {}", shell.display()))?;
        signals.forward_to(&child);
        let status = child.wait()?;
        let failure = status.code().and_then(|code| claude::failure(script.to_str()?, code));
        if let Some((failure, output)) = failure.zip(output) {
            match Workspace::here() {
                Ok(workspace) => trim_or_log(&workspace, failure, &output),
                Err(error) => trace(format_args!("{error:#}")),
            }
        }
        Ok(signals::exit_like(status))
    }
}

fn trim_or_log(workspace: &Workspace, failure: Failure, output: &Path) {
    if let Err(error) = trim(workspace, failure, output) {
        workspace.log_fault(TOOL, &format!("cannot trim a failure: {error:#}"));
    }
}

fn trim(workspace: &Workspace, failure: Failure, output: &Path) -> Result<()> {
    let (limits, host) = (workspace.limits()?, workspace.host.profile());
    let name = Path::new(output.file_name().unwrap_or_default());
    let is_followed = || workspace.store.memory(&failure.context).facts().has(Fact::Follows(name));
    let size = output.metadata()?.len() as usize;
    if !(limits.min_bytes..=MAX_TEXT_BYTES).contains(&size)
        || limits.exempts(failure.tool, host)
        || is_followed()
    {
        return Ok(());
    }
    let bytes = fs::read(output)?;
    let call = Call::of_output(TOOL, failure.command, &bytes, Status::Failed, Some(host));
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
    nix::fcntl::fcntl(io::stdout(), nix::fcntl::FcntlArg::F_GETPATH(&mut path)).ok().map(|_| path)
}
