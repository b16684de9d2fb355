//! Keeps a settings file out of `git add -A`, through the repository's own list, which is never committed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context as _, Result, ensure};

use super::read;
use crate::agents::Report;

const HEADING: &str = "# Added by press init";

pub struct Unstaged<'a> {
    pub folder: &'a Path,
    /// From that folder, with `/`.
    pub file: &'static str,
    /// Each worktree or subfolder has its own, so each needs lines that it alone takes out.
    pub is_per_folder: bool,
}

impl Unstaged<'_> {
    fn lines(&self) -> String {
        let owner = if self.is_per_folder { format!(" in {}", self.folder.display()) } else { String::new() };
        format!("{HEADING}{owner}\n**/{}\n", self.file)
    }

    /// `None` where there is no git.
    fn git(&self, arguments: &[&str]) -> Option<Output> {
        Command::new("git").args(arguments).current_dir(self.folder).output().ok()
    }

    /// `None` outside a repository.
    fn list(&self) -> Option<PathBuf> {
        let output =
            self.git(&["rev-parse", "--git-path", "info/exclude"]).filter(|it| it.status.success())?;
        Some(self.folder.join(String::from_utf8_lossy(&output.stdout).trim_end()))
    }

    pub fn exclude(&self, report: &mut Report) {
        match self.add_to_list() {
            Ok(list) => report.done.extend(
                list.map(|it| format!("Listed it in {}, so that git does not stage it.", it.display())),
            ),
            Err(error) => report
                .problems
                .push(format!("git may stage {}: {error:#}", self.folder.join(self.file).display())),
        }
    }

    /// Returns the list, if the file was not ignored already.
    fn add_to_list(&self) -> Result<Option<PathBuf>> {
        let tracked = self.git(&["ls-files", "--error-unmatch", self.file]);
        ensure!(
            !tracked.is_some_and(|it| it.status.success()),
            "it is tracked, so run `git rm --cached` on it"
        );
        let check = self.git(&["check-ignore", "--quiet", "--no-index", self.file]);
        let is_staged = check.is_some_and(|it| it.status.code() == Some(1));
        let Some(list) = self.list() else { return Ok(None) };
        let text = read(&list)?.unwrap_or_default();
        let is_for_another = self.is_per_folder && text.contains(HEADING) && !text.contains(&self.lines());
        if !is_staged && !is_for_another {
            return Ok(None);
        }
        // First, so that the user's own lines win, and their last one needs no line end.
        let text = self.lines() + &text.replace(&self.lines(), "");
        let written =
            fs::create_dir_all(list.parent().unwrap_or(&list)).and_then(|()| fs::write(&list, text));
        written.with_context(|| format!("cannot write {}", list.display()))?;
        Ok(Some(list))
    }

    /// Takes out what [`Self::exclude`] added.
    pub fn include(&self) -> Result<()> {
        let Some(list) = self.list() else { return Ok(()) };
        let Some(text) = read(&list)?.filter(|text| text.contains(&self.lines())) else { return Ok(()) };
        fs::write(&list, text.replace(&self.lines(), ""))
            .with_context(|| format!("cannot write {}", list.display()))
    }
}
