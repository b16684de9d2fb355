//! Runs git so that it only reads, and starts no program that a repository's settings name.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context as _, Result, ensure};

/// A git hook sets these for its own repository, which need not be the one that press asks about.
const REPOSITORY_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// Whether a folder is the top of a work tree. A sandbox may have put an empty `.git` in any folder.
pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").is_file() || folder.join(".git/HEAD").exists()
}

/// `root` is the top of a work tree. git does not look for a repository above it.
pub fn command(root: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.args(["-c", "core.fsmonitor=false"]).args(arguments).current_dir(root);
    command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1").env("LC_ALL", "C");
    command.env("GIT_CEILING_DIRECTORIES", root.parent().unwrap_or(root));
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// A failure is an error that has git's own message.
pub fn run(mut git: Command) -> Result<Output> {
    let output = git.output().context("cannot run git")?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output)
}

pub fn printed_by(git: Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(git)?.stdout).into_owned())
}
