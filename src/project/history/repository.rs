//! What git knows of one repository. press only reads from it, and never passes a user's argument as an option.

use std::collections::BTreeSet;
use std::io::{BufRead as _, BufReader, Read as _, Write as _};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context as _, Result, bail, ensure};

use crate::lang::files::DEPENDENCY_FOLDERS;
use crate::util::decode::decode;
use crate::util::git;
use crate::util::text::echo;

/// The commit that changes are counted from, by the name that the user gave.
#[derive(Clone)]
pub enum Base {
    Revision(String),
    /// The branch has moved on since the present one left it. Its later commits are no changes of the user's.
    ForkFrom(String),
    /// `A..B`: the changes lie between two commits, whatever the files are now.
    Range(String),
}

pub struct Repository {
    root: PathBuf,
}

/// The files that may differ from a commit. Paths are from the repository's own root.
#[derive(Default)]
pub struct Suspects {
    /// git says that they differ, are gone or are untracked.
    pub reported: BTreeSet<String>,
    /// git has been told not to look at them, by `assume-unchanged` or `skip-worktree`.
    pub unwatched: BTreeSet<String>,
    /// git stores them through a filter, which may drop a change.
    pub filtered: BTreeSet<String>,
    pub conflicts: BTreeSet<String>,
}

impl Repository {
    pub fn at(root: PathBuf) -> Self {
        Self { root }
    }

    fn output(&self, arguments: &[&str]) -> Result<String> {
        git::printed_by(git::command(&self.root, arguments))
    }

    pub fn commit_id(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        let id = self.output(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).ok()?;
        Some(id.trim().to_owned())
    }

    /// The commit that a submodule was at. `None` if the folder was no submodule then.
    pub fn submodule_commit(&self, commit: &str, folder: &str) -> Option<String> {
        let row = self.output(&["--literal-pathspecs", "ls-tree", commit, "--", folder]).ok()?;
        Some(row.strip_prefix("160000 commit ")?.split('\t').next()?.to_owned())
    }

    /// Ask this first. If git refuses the repository, its own error is clearer than "no such commit".
    fn is_shallow(&self) -> Result<bool> {
        Ok(self.output(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }

    fn known_commit(&self, revision: &str, is_shallow: bool) -> Result<String> {
        ensure!(!revision.starts_with('-'), "{} is not a revision: it starts with a dash", echo(revision));
        let hint = if is_shallow { ". This is a shallow clone, which may lack it" } else { "" };
        self.commit_id(revision).with_context(|| format!("git knows no commit {}{hint}", echo(revision)))
    }

    /// The commit at which `last` left `first`, and `last` itself. An end that is left out is `HEAD`.
    pub fn range(&self, first: &str, last: &str) -> Result<(String, String)> {
        let is_shallow = self.is_shallow()?;
        let commit = |end: &str| self.known_commit(if end.is_empty() { "HEAD" } else { end }, is_shallow);
        let (first, last) = (commit(first)?, commit(last)?);
        let fork = self.output(&["merge-base", &first, &last]).ok();
        let hint = if is_shallow { ". This is a shallow clone: run `git fetch --unshallow`" } else { "" };
        Ok((fork.with_context(|| format!("the two commits share no history{hint}"))?.trim().to_owned(), last))
    }

    /// The paths that differ between two commits.
    pub fn differing(&self, first: &str, last: &str) -> Result<Vec<String>> {
        let listed =
            self.output(&["diff-tree", "-r", "--name-only", "--no-renames", "-z", first, last, "--"])?;
        Ok(listed.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The id is `None` in a repository with no commit, where everything is new.
    pub fn base(&self, revision: Option<&str>) -> Result<(Base, Option<String>)> {
        let is_shallow = self.is_shallow()?;
        let Some(revision) = revision else {
            return Ok((Base::Revision("HEAD".into()), self.commit_id("HEAD")));
        };
        let id = self.known_commit(revision, is_shallow)?;
        // During a merge, the files already have the work of the branch that is being merged.
        let merged = self.commit_id("MERGE_HEAD");
        let arguments: Vec<&str> = ["merge-base", &id, "HEAD"].into_iter().chain(merged.as_deref()).collect();
        match self.output(&arguments) {
            Ok(fork) if fork.trim() != id => Ok((Base::ForkFrom(revision.into()), Some(fork.trim().into()))),
            Err(_) if is_shallow => bail!(
                "this shallow clone has no commit that HEAD shares with {}, so your changes cannot be told from that \
                branch's. Run `git fetch --unshallow`, or give no revision for the changes that are not committed",
                echo(revision)
            ),
            _ => Ok((Base::Revision(revision.into()), Some(id))),
        }
    }

    /// `git diff` is not used, because it writes git's index even with optional locks off, and that runs a hook.
    pub fn suspects(&self, commit: Option<&str>) -> Result<Suspects> {
        let paths = |listed: String| -> BTreeSet<String> {
            listed.split_terminator('\0').map(str::to_owned).collect()
        };
        let mut suspects = Suspects::default();
        let staged = match commit {
            Some(commit) => {
                self.output(&["diff-index", "--cached", "--name-only", "--no-renames", "-z", commit, "--"])?
            }
            None => self.output(&["ls-files", "-z"])?,
        };
        let mut unstaged =
            git::command(&self.root, &["ls-files", "--modified", "--others", "--exclude-standard", "-z"]);
        unstaged.args(DEPENDENCY_FOLDERS.map(|name| format!("--exclude={name}")));
        if self.switch_off_filters(&mut unstaged)? {
            suspects.filtered =
                paths(self.output(&["ls-files", "-z", "--", ".", ":(exclude,attr:!filter)"])?);
        }
        suspects.reported = paths(staged + &git::printed_by(unstaged)?);
        // A repository inside this one is listed as a folder.
        suspects.reported.retain(|path| !path.ends_with('/'));
        for row in paths(self.output(&["ls-files", "-v", "-z"])?) {
            let Some((tag, path)) = row.split_once(' ') else { continue };
            match tag {
                // A sparse checkout lacks files that nobody has deleted.
                "S" | "s" if !self.root.join(path).exists() => _ = suspects.filtered.remove(path),
                "S" | "s" | "h" => _ = suspects.unwatched.insert(path.to_owned()),
                "M" | "m" => _ = suspects.conflicts.insert(path.to_owned()),
                _ => {}
            }
        }
        Ok(suspects)
    }

    /// To compare a file, git would run the program that its `filter` attribute names. Returns whether there is any.
    fn switch_off_filters(&self, command: &mut Command) -> Result<bool> {
        let names = self.output(&["config", "--list", "--name-only", "-z"])?;
        let settings: Vec<&str> = names.split('\0').filter(|name| name.starts_with("filter.")).collect();
        // Unlike `-c`, these variables take any name. Those that are set already stay in force.
        let mut count = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|it| it.parse().ok()).unwrap_or(0);
        for name in &settings {
            command.env(format!("GIT_CONFIG_KEY_{count}"), name).env(format!("GIT_CONFIG_VALUE_{count}"), "");
            count += 1;
        }
        command.env("GIT_CONFIG_COUNT", count.to_string());
        Ok(!settings.is_empty())
    }

    pub fn texts_at<'a>(&self, commit: Option<&'a str>) -> Result<OldTexts<'a>> {
        let mut command = git::command(&self.root, &["cat-file", "--batch"]);
        let mut git =
            command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().context("cannot run git")?;
        let replies = BufReader::new(git.stdout.take().context("cannot talk to git")?);
        Ok(OldTexts { commit, git, replies })
    }
}

/// The files of one commit, from a running `git cat-file --batch`.
pub struct OldTexts<'a> {
    commit: Option<&'a str>,
    git: Child,
    replies: BufReader<ChildStdout>,
}

impl OldTexts<'_> {
    /// The text of a file that was not there is empty.
    pub fn read(&mut self, path: &str) -> Result<String> {
        // A request is one line, so a path with a line break cannot be asked for.
        let Some(commit) = self.commit.filter(|_| !path.contains('\n')) else { return Ok(String::new()) };
        writeln!(self.git.stdin.as_mut().context("cannot talk to git")?, "{commit}:{path}")?;
        let mut header = String::new();
        ensure!(self.replies.read_line(&mut header)? > 0, "git stopped before it had read {path}");
        // The header ends with the size, or with "missing".
        let Some(size) = header.split_whitespace().last().and_then(|size| size.parse::<usize>().ok()) else {
            return Ok(String::new());
        };
        // A line end follows the content.
        let mut bytes = vec![0; size + 1];
        self.replies.read_exact(&mut bytes)?;
        Ok(decode(&bytes[..size]).text)
    }
}

impl Drop for OldTexts<'_> {
    /// Waiting closes git's input, which ends it.
    fn drop(&mut self) {
        let _ = self.git.wait();
    }
}
