use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Output, warn};
use crate::index;
use crate::lang::files;
use crate::query::unindexed_languages;
use crate::util::text::counted;
use crate::workspace::Workspace;

/// Index the project. Only changed files are parsed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press build\n  press build ../other-project --force")]
pub struct Build {
    /// A folder of the project [default: the working directory]
    dir: Option<PathBuf>,
    /// Discard the index first
    #[arg(long)]
    force: bool,
    /// For hooks: build only in a git project, print nothing, and never fail
    #[arg(long)]
    auto: bool,
}

impl Build {
    pub fn run(self, out: &mut Output) -> Result<()> {
        if self.auto {
            // With no store there is nowhere to say so, and `press doctor` finds it.
            if let Ok(workspace) = self.workspace() {
                workspace.surviving("build", || self.quietly(&workspace));
            }
            return Ok(());
        }
        build(&self.workspace()?, self.force, out)
    }

    fn workspace(&self) -> Result<Workspace> {
        let Some(folder) = &self.dir else { return Workspace::here() };
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        Workspace::at(folder)
    }

    fn quietly(&self, workspace: &Workspace) -> Result<()> {
        let Workspace { store, project, .. } = workspace;
        if workspace.limits()?.enabled && project.root.join(".git").exists() {
            store.prune();
            index::build(store, project, self.force, &|_, _| {})?;
        }
        Ok(())
    }
}

/// For an agent that cannot run a hook without waiting for it.
pub fn in_background(workspace: &Workspace) -> Result<()> {
    let mut build = Command::new(std::env::current_exe()?);
    build
        .args(["build", "--auto"])
        .arg(&workspace.project.root)
        .env("PRESS_STORE_DIR", &workspace.store.folder);
    // The agent may end the hook's group with the hook.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut build, 0);
    Ok(build.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)?)
}

pub fn build(workspace: &Workspace, force: bool, out: &mut Output) -> Result<()> {
    let started = Instant::now();
    // Draws only on a terminal.
    let progress =
        ProgressBar::new(0).with_style(ProgressStyle::with_template("Indexing {bar:30} {pos}/{len} files")?);
    let built = index::build(&workspace.store, &workspace.project, force, &|done, total| {
        progress.set_length(total as u64);
        progress.set_position(done as u64);
    });
    progress.finish_and_clear();
    let (report, index) = built?;
    workspace.store.prune();
    report.warnings.iter().for_each(warn);
    let left_out = unindexed_languages(&files::other_languages(&index.others))
        .map(|files| format!(". Left out {files}"));
    Ok(writeln!(
        out,
        "Indexed {} ({} parsed, {} removed): {}, {} in {:.2} s{}",
        counted(index.files.len(), "file"),
        report.parsed,
        report.removed,
        counted(report.symbols, "symbol"),
        counted(report.calls, "call"),
        started.elapsed().as_secs_f32(),
        left_out.unwrap_or_default()
    )?)
}
