//! What git knows of a project's past. It only reads, and no word of the user's reaches it as an option.

use std::io::{BufRead, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, bail, ensure};

use super::Index;
use crate::index::is_source_path;
use crate::util::text::{self, echo};

/// The files that differ from a commit.
pub struct Changed {
    /// Says which commit that is.
    pub since: String,
    /// The source files that may be read, each with its text at that commit if it was there.
    pub sources: Vec<(String, Option<String>)>,
    /// How many other files differ.
    pub unindexed: usize,
}

impl Index {
    /// Without a revision, the changes that are not committed.
    pub fn changed_since(&self, revision: Option<&str>) -> Result<Changed> {
        let git = Git(self.root());
        let base = git.base(revision)?;
        let changed = git.changed_paths(&base)?;
        let (mut paths, mut unindexed) = (Vec::new(), 0);
        for path in &changed {
            let is_gone = || is_source_path(path) && self.root().join(path).symlink_metadata().is_err();
            if !self.is_indexed(path) && !is_gone() {
                unindexed += 1;
            } else if self.admits(path) {
                paths.push(path.as_str());
            }
        }
        let texts = git.texts(&base, &paths)?;
        let sources = paths.into_iter().map(str::to_owned).zip(texts).collect();
        Ok(Changed { since: base.description, sources, unindexed })
    }
}

struct Git<'a>(&'a Path);

/// The commit that changes are counted from.
struct Base {
    /// `None` in a repository with no commit, where everything is new.
    commit: Option<String>,
    description: String,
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
    fn base(&self, revision: Option<&str>) -> Result<Base> {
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

    /// The files that may differ from a commit, are gone or are untracked. Sorted.
    ///
    /// `git diff` would write the index, whatever its settings say of optional locks, and so run a hook.
    fn changed_paths(&self, base: &Base) -> Result<Vec<String>> {
        let staged = match &base.commit {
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

    /// Each file's text at a commit, or `None` where it was not there.
    fn texts(&self, base: &Base, paths: &[&str]) -> Result<Vec<Option<String>>> {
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

fn printed_by(mut git: Command, subcommand: &str) -> Result<String> {
    let output = git.output().context("cannot run git")?;
    if !output.status.success() {
        bail!("git {subcommand}: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
