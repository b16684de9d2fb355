//! `press build`

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Output, warn};
use crate::index;
use crate::render::unindexed_languages;
use crate::util::text::counted;
use crate::workspace::{Workspace, background};

/// Index the project. Only changed files are parsed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press build\n  press build -v\n  press build ../other-project --force")]
pub struct Build {
    /// A folder of the project [default: the working directory]
    dir: Option<PathBuf>,
    /// Discard the index first
    #[arg(long)]
    force: bool,
    /// List each file that is left out or did not parse, and why
    #[arg(short, long)]
    verbose: bool,
    /// For hooks: build only in a git project, print nothing, and never fail
    #[arg(long)]
    auto: bool,
}

impl Build {
    pub fn run(self, out: &mut Output) -> Result<()> {
        if self.auto {
            // Without a store there is no log for the error. `press doctor` finds it.
            if let Ok(workspace) = self.workspace() {
                background::build(&workspace, self.force);
            }
            return Ok(());
        }
        build(&self.workspace()?, self.force, self.verbose, out)
    }

    fn workspace(&self) -> Result<Workspace> {
        let Some(folder) = &self.dir else { return Workspace::here() };
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        Workspace::at(folder)
    }
}

pub fn build(workspace: &Workspace, force: bool, verbose: bool, out: &mut Output) -> Result<()> {
    let started = Instant::now();
    // The bar is drawn only on a terminal.
    let progress = ProgressBar::new(0).with_style(ProgressStyle::with_template("Indexing {bar:30} {msg}")?);
    let built = index::build(&workspace.store, &workspace.project, force, &|status| {
        progress.set_length(status.total as u64);
        progress.set_position(status.done as u64);
        progress.set_message(status.to_string());
    });
    progress.finish_and_clear();
    let (report, index) = built?;
    workspace.store.prune();
    if verbose {
        let mut omissions = index.omissions();
        omissions.extend(index::ignored_repositories(&workspace.project.root));
        omissions.sort();
        for omission in omissions {
            writeln!(out, "{omission}")?;
        }
    } else {
        for warning in &report.warnings {
            warn(warning);
        }
    }
    let left_out = unindexed_languages(&index.other_languages()).map(|files| format!(". Left out {files}"));
    Ok(writeln!(
        out,
        "Indexed {} ({} parsed, {} removed): {}, {} in {:.2} s{}",
        counted(index.code.len(), "file"),
        report.parsed,
        report.removed,
        counted(report.symbols, "symbol"),
        counted(report.calls, "call"),
        started.elapsed().as_secs_f32(),
        left_out.unwrap_or_default()
    )?)
}
