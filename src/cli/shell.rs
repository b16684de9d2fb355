//! `press shell`, which a trap in Claude Code's shell runs when a command has failed.

use std::path::PathBuf;

use anyhow::Result;

use crate::agents::claude::failures::Failure;
use crate::workspace::{Workspace, failed_command};

/// Trim what a failed command has written to stdout. `press init --failures` sets this up
#[derive(clap::Args)]
pub struct Shell {
    status: i32,
    /// What the shell was given to run
    script: String,
}

impl Shell {
    pub fn run(self) -> Result<()> {
        if let Some(output) = path_of_stdout()
            && output.is_file()
            && let Some(failure) = Failure::of(&self.script, self.status, &output)
        {
            failed_command::trim(&Workspace::here()?, failure, &output);
        }
        Ok(())
    }
}

#[cfg(not(target_os = "macos"))]
fn path_of_stdout() -> Option<PathBuf> {
    std::fs::read_link("/proc/self/fd/1").ok()
}

#[cfg(target_os = "macos")]
fn path_of_stdout() -> Option<PathBuf> {
    let mut path = PathBuf::new();
    nix::fcntl::fcntl(std::io::stdout(), nix::fcntl::FcntlArg::F_GETPATH(&mut path)).ok()?;
    Some(path)
}
