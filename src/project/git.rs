//! What git knows of a project's past. press only reads from it, and never passes a user's argument as an option.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, bail, ensure};

use super::file::Text;
use super::index::Index;
use crate::index::is_source_path;
use crate::util::text::{self, echo};

/// The files that differ from a commit.
pub struct ChangedFiles {
    pub base: Base,
    /// Only those that may be read.
    pub sources: Vec<ChangedSource>,
    /// How many files differ that press does not index.
    pub unindexed: usize,
}

pub struct ChangedSource {
    pub path: String,
    /// Its text at that commit, which is empty if the file was not there.
    pub old_text: Text,
}

/// The commit that changes are counted from, by the name that the user gave.
#[derive(Clone)]
pub enum Base {
    Revision(String),
    /// The branch has moved on since the present one left it. Its later commits are no changes of the user's.
    ForkFrom(String),
}

impl Index {
    /// Without a revision, this gives the changes that are not committed.
    pub fn changed_since(&self, revision: Option<&str>) -> Result<ChangedFiles> {
        let git = Git { root: self.root() };
        let BaseCommit { base, id } = git.base(revision)?;
        let mut paths = Vec::new();
        let mut unindexed = 0;
        for path in git.changed_paths(id.as_deref())? {
            let is_deleted_source =
                || is_source_path(&path) && self.root().join(&path).symlink_metadata().is_err();
            if !self.is_indexed(&path) && !is_deleted_source() {
                unindexed += 1;
            } else if self.admits(&path) {
                paths.push(path);
            }
        }
        let old_texts = match id {
            Some(id) => git.texts(&id, &paths)?,
            None => vec![String::new(); paths.len()],
        };
        let mut sources = Vec::new();
        for (path, old_text) in paths.into_iter().zip(old_texts) {
            sources.push(ChangedSource { path, old_text: Text::new(old_text) });
        }
        Ok(ChangedFiles { base, sources, unindexed })
    }
}

struct Git<'a> {
    root: &'a Path,
}

struct BaseCommit {
    base: Base,
    /// `None` in a repository with no commit, where everything is new.
    id: Option<String>,
}

impl Git<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // A repository's own settings could otherwise name a program to run, or a remote to fetch from.
        command.args(["-c", "core.fsmonitor=false"]).args(arguments).current_dir(self.root);
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn output(&self, arguments: &[&str]) -> Result<String> {
        printed_by(self.command(arguments), arguments[0])
    }

    /// To compare a file, git would run the program that its `filter` attribute names.
    fn switch_off_filters(&self, command: &mut Command) -> Result<()> {
        let names = self.output(&["config", "--list", "--name-only", "-z"])?;
        let settings = names.split('\0').filter(|name| name.starts_with("filter."));
        // Unlike `-c`, these variables take any name. Those that are set already stay in force.
        let mut count = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|it| it.parse().ok()).unwrap_or(0);
        for name in settings {
            command.env(format!("GIT_CONFIG_KEY_{count}"), name).env(format!("GIT_CONFIG_VALUE_{count}"), "");
            count += 1;
        }
        command.env("GIT_CONFIG_COUNT", count.to_string());
        Ok(())
    }

    fn commit_id(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        let id = self.output(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).ok()?;
        Some(id.trim().to_owned())
    }

    fn base(&self, revision: Option<&str>) -> Result<BaseCommit> {
        ensure!(
            self.root.join(".git").exists(),
            "{} is not a git repository, so there is nothing to compare with",
            self.root.display()
        );
        // If git refuses the repository, its own error is clearer than "no such commit".
        self.output(&["rev-parse", "--git-dir"])?;
        let Some(written) = revision else {
            return Ok(BaseCommit { base: Base::Revision("HEAD".into()), id: self.commit_id("HEAD") });
        };
        let revision = written.strip_suffix("..HEAD").unwrap_or(written).trim_end_matches('.');
        ensure!(!revision.starts_with('-'), "{} is not a revision: it starts with a dash", echo(written));
        ensure!(
            !revision.contains(".."),
            "give one revision, not a range: it is compared with the files as they are"
        );
        let id =
            self.commit_id(revision).with_context(|| format!("git knows no commit {}", echo(written)))?;
        match self.output(&["merge-base", &id, "HEAD"]) {
            Ok(fork) if fork.trim() != id => {
                Ok(BaseCommit { base: Base::ForkFrom(revision.into()), id: Some(fork.trim().into()) })
            }
            _ => Ok(BaseCommit { base: Base::Revision(revision.into()), id: Some(id) }),
        }
    }

    /// The files that may differ from a commit, are gone or are untracked. Sorted.
    ///
    /// `git diff` is not used, because it writes git's index even with optional locks off, and that runs a hook.
    fn changed_paths(&self, commit: Option<&str>) -> Result<Vec<String>> {
        let staged = match commit {
            Some(commit) => {
                self.output(&["diff-index", "--cached", "--name-only", "--no-renames", "-z", commit, "--"])?
            }
            None => self.output(&["ls-files", "-z"])?,
        };
        let mut unstaged = self.command(&["ls-files", "--modified", "--others", "--exclude-standard", "-z"]);
        self.switch_off_filters(&mut unstaged)?;
        let listed = staged + &printed_by(unstaged, "ls-files")?;
        let mut paths: Vec<String> = listed.split_terminator('\0').map(str::to_owned).collect();
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// Each file's text at a commit. That of a file which was not there is empty.
    fn texts(&self, commit: &str, paths: &[String]) -> Result<Vec<String>> {
        let mut git =
            self.command(&["cat-file", "--batch"]).stdin(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut requests = git.stdin.take().context("cannot talk to git")?;
        let mut replies = BufReader::new(git.stdout.take().context("cannot talk to git")?);
        let texts = paths.iter().map(|path| read_blob(commit, path, &mut requests, &mut replies)).collect();
        drop(requests);
        git.wait()?;
        texts
    }
}

/// One exchange with `git cat-file --batch`.
fn read_blob(
    commit: &str,
    path: &str,
    requests: &mut impl Write,
    replies: &mut impl BufRead,
) -> Result<String> {
    // A request is one line, so such a path cannot be asked for.
    if path.contains('\n') {
        return Ok(String::new());
    }
    writeln!(requests, "{commit}:{path}")?;
    let mut header = String::new();
    ensure!(replies.read_line(&mut header)? > 0, "git stopped before it had read {path}");
    // The header ends with the size, or with "missing".
    let Some(size) = header.split_whitespace().last().and_then(|size| size.parse::<usize>().ok()) else {
        return Ok(String::new());
    };
    // A line end follows the content.
    let mut bytes = vec![0; size + 1];
    replies.read_exact(&mut bytes)?;
    Ok(text::as_read(&bytes[..size]))
}

fn printed_by(mut git: Command, subcommand: &str) -> Result<String> {
    let output = git.output().context("cannot run git")?;
    if !output.status.success() {
        bail!("git {subcommand}: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
