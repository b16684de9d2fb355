//! What git knows of a project's past. It only reads, and no word of the user's reaches it as an option.

use std::io::{BufRead, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, bail, ensure};

use super::lookup::echo;
use crate::text;

pub struct Git<'a>(pub &'a Path);

/// The commit that changes are counted from.
pub struct Base {
    /// `None` in a repository with no commit, where everything is new.
    pub commit: Option<String>,
    pub description: String,
}

impl Git<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // A repository's own settings could otherwise name a program to run, or a remote to fetch from.
        command.args(["-c", "core.fsmonitor=false"]).args(arguments).current_dir(self.0);
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_NO_LAZY_FETCH", "1");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn output(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).output().context("cannot run git")?;
        if !output.status.success() {
            bail!("git {}: {}", arguments[0], String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn commit(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        Some(
            self.output(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])
                .ok()?
                .trim()
                .to_owned(),
        )
    }

    /// For a branch that has moved on, where this one left it: its later commits are no changes of ours.
    pub fn base(&self, revision: Option<&str>) -> Result<Base> {
        ensure!(
            self.0.join(".git").exists(),
            "{} is not a git repository, so there is nothing to compare with",
            self.0.display()
        );
        self.output(&["rev-parse", "--git-dir"])?;
        let Some(written) = revision else {
            return Ok(Base { commit: self.commit("HEAD"), description: "HEAD".into() });
        };
        let revision = written.strip_suffix("..HEAD").unwrap_or(written).trim_end_matches('.');
        ensure!(!revision.starts_with('-'), "{} is not a revision: it starts with a dash", echo(written));
        ensure!(
            !revision.contains(".."),
            "give one revision, not a range: it is compared with the files as they are"
        );
        let commit =
            self.commit(revision).with_context(|| format!("git knows no commit {}", echo(written)))?;
        match self.output(&["merge-base", &commit, "HEAD"]).map(|fork| fork.trim().to_owned()) {
            Ok(fork) if fork != commit => {
                Ok(Base { description: format!("the fork from {}", echo(revision)), commit: Some(fork) })
            }
            _ => Ok(Base { commit: Some(commit), description: echo(revision) }),
        }
    }

    /// The files that differ from a commit, are gone or are untracked. Sorted.
    pub fn changed_paths(&self, base: &Base) -> Result<Vec<String>> {
        let tracked = match &base.commit {
            Some(commit) => self.output(&[
                "diff",
                "--name-only",
                "--no-renames",
                "--no-ext-diff",
                "--no-textconv",
                "--ignore-submodules=dirty",
                "-z",
                commit,
                "--",
            ])?,
            None => self.output(&["ls-files", "-z"])?,
        };
        let listed = tracked + &self.output(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        let mut paths: Vec<String> = listed.split_terminator('\0').map(str::to_owned).collect();
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// Each file's text at a commit, or `None` where it was not there.
    pub fn texts(&self, base: &Base, paths: &[&str]) -> Result<Vec<Option<String>>> {
        let Some(commit) = &base.commit else { return Ok(vec![None; paths.len()]) };
        let mut git =
            self.command(&["cat-file", "--batch"]).stdin(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut requests, answers) =
            git.stdin.take().zip(git.stdout.take()).context("cannot talk to git")?;
        let mut answers = std::io::BufReader::new(answers);
        let mut ask = |path: &&str| -> Result<Option<String>> {
            if path.contains('\n') {
                return Ok(None);
            }
            writeln!(requests, "{commit}:{path}")?;
            let mut header = String::new();
            ensure!(answers.read_line(&mut header)? > 0, "git stopped before it had read {path}");
            let Some(size) = header.split_whitespace().last().and_then(|size| size.parse::<usize>().ok())
            else {
                return Ok(None);
            };
            let mut bytes = vec![0; size + 1];
            answers.read_exact(&mut bytes)?;
            Ok(Some(text::as_read(&bytes[..size])))
        };
        let texts = paths.iter().map(&mut ask).collect();
        drop(requests);
        git.wait()?;
        texts
    }
}
