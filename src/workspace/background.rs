//! The builds that hooks and queries start, and that go on when those have ended.

use std::io;
use std::process::{Child, Command, Stdio};

use super::Workspace;
use crate::index;
use crate::store::{ProjectStore, Store};

/// Starts `press build` with some flags, and does not wait for it.
pub fn start_build(store: &Store, project: &ProjectStore, flags: &[&str]) -> io::Result<Child> {
    let mut build = Command::new(std::env::current_exe()?);
    build.arg("build").args(flags).arg(&project.root);
    build.env("PRESS_STORE_DIR", &store.folder);
    build.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // When this process ends, the agent may end every process in its group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut build, 0);
    build.spawn()
}

/// `press build --auto`. It builds only in a git project, and logs whatever goes wrong.
pub fn build(workspace: &Workspace, force: bool) {
    let Workspace { store, project, .. } = workspace;
    workspace.logging_faults("build", || {
        if workspace.limits()?.enabled && project.root.join(".git").exists() {
            store.prune();
            index::build(store, project, force, &|_| {})?;
        }
        Ok(())
    });
}
