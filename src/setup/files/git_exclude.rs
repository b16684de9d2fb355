//! Keeps a settings file out of `git add -A` through `.git/info/exclude`, which is never committed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context as _, Result, ensure};

use crate::agents::settings::strict::read;
use crate::setup::Report;

const HEADING: &str = "# Added by press init";

/// The lines of `.git/info/exclude` for one settings file.
pub struct Exclusion<'a> {
    pub folder: &'a Path,
    /// Relative to that folder, with `/`.
    pub file: &'static str,
    /// Whether each worktree or subfolder has such a file of its own. Each then gets its own lines in the shared list,
    /// so that `uninstall` in one leaves the others' files ignored.
    pub is_per_folder: bool,
}

impl Exclusion<'_> {
    pub fn add(&self, report: &mut Report) {
        match self.add_to_list() {
            Ok(Some(list)) => {
                report.done.push(format!("Listed it in {}, so that git does not stage it.", list.display()));
            }
            Ok(None) => {}
            Err(error) => {
                let file = self.folder.join(self.file);
                report.problems.push(format!("git may stage {}: {error:#}", file.display()));
            }
        }
    }

    /// Returns the path of the list, if that was changed.
    fn add_to_list(&self) -> Result<Option<PathBuf>> {
        let is_tracked = self.git_status(&["ls-files", "--error-unmatch", self.file]) == Some(0);
        ensure!(!is_tracked, "it is tracked, so run `git rm --cached` on it");
        let Some(list) = self.list() else { return Ok(None) };
        let text = read(&list)?.unwrap_or_default();
        let lines = self.lines();
        let would_be_staged =
            self.git_status(&["check-ignore", "--quiet", "--no-index", self.file]) == Some(1);
        let is_listed_only_for_another =
            self.is_per_folder && text.contains(HEADING) && !text.contains(&lines);
        if !would_be_staged && !is_listed_only_for_another {
            return Ok(None);
        }
        // These lines go first, so that the user's own lines win, and the last of those needs no line end.
        let text = format!("{lines}{}", text.replace(&lines, ""));
        let written =
            fs::create_dir_all(list.parent().unwrap_or(&list)).and_then(|()| fs::write(&list, text));
        written.with_context(|| format!("cannot write {}", list.display()))?;
        Ok(Some(list))
    }

    /// Takes out the lines that [`Self::add`] wrote.
    pub fn remove(&self) -> Result<()> {
        let Some(list) = self.list() else { return Ok(()) };
        let text = read(&list)?.unwrap_or_default();
        let lines = self.lines();
        if text.contains(&lines) {
            fs::write(&list, text.replace(&lines, ""))
                .with_context(|| format!("cannot write {}", list.display()))?;
        }
        Ok(())
    }

    fn lines(&self) -> String {
        let owner = if self.is_per_folder { format!(" in {}", self.folder.display()) } else { String::new() };
        format!("{HEADING}{owner}\n**/{}\n", self.file)
    }

    /// The path of `info/exclude`. `None` outside a repository.
    fn list(&self) -> Option<PathBuf> {
        let output = self.git(&["rev-parse", "--git-path", "info/exclude"])?;
        if !output.status.success() {
            return None;
        }
        Some(self.folder.join(String::from_utf8_lossy(&output.stdout).trim_end()))
    }

    fn git_status(&self, arguments: &[&str]) -> Option<i32> {
        self.git(arguments)?.status.code()
    }

    /// `None` if git is not installed.
    fn git(&self, arguments: &[&str]) -> Option<Output> {
        Command::new("git").args(arguments).current_dir(self.folder).output().ok()
    }
}
