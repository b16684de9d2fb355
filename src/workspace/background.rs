//! The builds that hooks start, to keep the index current between the agent's turns.

use std::process::{Command, Stdio};

use anyhow::Result;

use super::Workspace;
use crate::index;

/// Starts `press build --auto` and does not wait for it. This is for an agent that has no background hooks.
pub fn start_build(workspace: &Workspace) -> Result<()> {
    let mut build = Command::new(std::env::current_exe()?);
    build.args(["build", "--auto"]).arg(&workspace.project.root);
    build.env("PRESS_STORE_DIR", &workspace.store.folder);
    build.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // When the hook ends, the agent may end every process in its group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut build, 0);
    build.spawn()?;
    Ok(())
}

/// `press build --auto`. It builds only in a git project, and logs whatever goes wrong.
pub fn build(workspace: &Workspace, force: bool) {
    let Workspace { store, project, .. } = workspace;
    workspace.logging_faults("build", || {
        if workspace.limits()?.enabled && project.root.join(".git").exists() {
            store.prune();
            index::build(store, project, force, &|_, _| {})?;
        }
        Ok(())
    });
}
