//! Keeps the local settings file out of `git add -A`, through the repository's own list, which is never committed.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context as _, Result, ensure};

const LINES: &str = "# Added by press init\n**/.claude/settings.local.json\n";

/// Runs git in the folder that holds a settings file's `.claude`. `None` where there is no git.
fn git(settings: &Path, arguments: &[&str]) -> Option<Output> {
    Command::new("git").args(arguments).current_dir(settings.parent()?.parent()?).output().ok()
}

/// The list for a settings file's repository. `None` outside one.
pub fn list_for(settings: &Path) -> Option<PathBuf> {
    let output =
        git(settings, &["rev-parse", "--git-path", "info/exclude"]).filter(|it| it.status.success())?;
    Some(settings.parent()?.parent()?.join(String::from_utf8_lossy(&output.stdout).trim_end()))
}

fn read(list: &Path) -> io::Result<String> {
    match fs::read_to_string(list) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        text => text,
    }
}

/// Returns the list, if the file was not ignored already.
pub fn exclude(settings: &Path) -> Result<Option<PathBuf>> {
    let tracked = git(settings, &["ls-files", "--error-unmatch", ".claude/settings.local.json"]);
    ensure!(!tracked.is_some_and(|it| it.status.success()), "it is tracked, so run `git rm --cached` on it");
    let check = git(settings, &["check-ignore", "--quiet", "--no-index", ".claude/settings.local.json"]);
    let is_staged = check.is_some_and(|it| it.status.code() == Some(1));
    let Some(list) = list_for(settings).filter(|_| is_staged) else { return Ok(None) };
    let add = || {
        fs::create_dir_all(list.parent().unwrap_or(&list))?;
        // First, so that the user's own lines win, and their last one needs no line end.
        fs::write(&list, LINES.to_owned() + &read(&list)?.replace(LINES, ""))
    };
    add().with_context(|| format!("cannot write {}", list.display()))?;
    Ok(Some(list))
}

/// Takes out what [`exclude`] added.
pub fn include(list: &Path) -> Result<()> {
    let remove = || match read(list)? {
        text if text.contains(LINES) => fs::write(list, text.replace(LINES, "")),
        _ => Ok(()),
    };
    remove().with_context(|| format!("cannot write {}", list.display()))
}
