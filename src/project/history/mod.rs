//! Which of a project's files differ from a commit, in its own repository and in those inside it.

mod repository;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::file::Text;
use super::index::Index;
use crate::index::is_source_path;
use crate::lang::files;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::{decode, git};
pub use repository::Base;
use repository::{Repository, Suspects};

/// A line with fewer letters may be the same in two forms of a file by chance.
const MIN_TELLING_LETTERS: usize = 4;

/// The files that differ from a commit. Only those that may be read are named.
pub struct ChangedFiles {
    pub base: Base,
    pub sources: Vec<ChangedSource>,
    /// Those that have no definitions in the index.
    pub others: Vec<String>,
    /// Those with a conflict of a merge.
    pub conflicts: Vec<String>,
    /// The submodules that lack the commit which they were at. Their files are compared with their own `HEAD`.
    pub submodules_without_base: Vec<String>,
}

pub struct ChangedSource {
    pub path: String,
    /// Its text at that commit, which is empty if the file was not there. `None` if git stores it in a form that
    /// only its filter can read.
    pub old_text: Option<Text>,
    /// Its text at the end of a range. Without a range, that is the file as it is.
    pub new_text: Option<Text>,
    /// git stores it through a filter, so it may differ where nobody has changed it.
    pub is_filtered: bool,
}

impl ChangedFiles {
    fn none(base: Base) -> Self {
        Self {
            base,
            sources: Vec::new(),
            others: Vec::new(),
            conflicts: Vec::new(),
            submodules_without_base: Vec::new(),
        }
    }
}

impl Index {
    /// Without a revision, this gives the changes that are not committed.
    pub fn changed_since(&self, revision: Option<&str>) -> Result<ChangedFiles> {
        ensure!(
            self.root().join(".git").exists(),
            "{} is not a git repository, so there is nothing to compare with",
            self.root().display()
        );
        let own = Repository::at(self.root().to_owned());
        if let Some(range) = revision.filter(|it| it.contains("..")) {
            return self.changed_in(&own, range);
        }
        let (base, commit) = own.base(revision)?;
        let mut changed = ChangedFiles::none(base);
        // Each comes with its folder, and the commit to compare it with.
        let mut repositories = vec![("", own, commit)];
        for folder in self.current.repositories.iter().filter(|it| git::is_repository(&self.root().join(it)))
        {
            let inner = Repository::at(self.root().join(folder));
            let around = repositories.iter().rfind(|(outer, ..)| Path::new(folder).starts_with(outer));
            let recorded = around.and_then(|(outer_folder, outer, commit)| {
                outer.submodule_commit(commit.as_ref()?, folder[outer_folder.len()..].trim_start_matches('/'))
            });
            let commit = recorded.as_ref().and_then(|id| inner.commit_id(id));
            if recorded.is_some() && commit.is_none() && self.may_read(folder) {
                changed.submodules_without_base.push(folder.clone());
            }
            let commit = commit.or_else(|| inner.commit_id("HEAD"));
            repositories.push((folder, inner, commit));
        }
        for (folder, repository, commit) in &repositories {
            self.add_changes(folder, repository, commit.as_deref(), &mut changed)?;
        }
        changed.sources.sort_by(|a, b| a.path.cmp(&b.path));
        changed.others.sort();
        Ok(changed)
    }

    /// For `A..B` or `A...B`. A submodule is one of the other files.
    fn changed_in(&self, repository: &Repository, range: &str) -> Result<ChangedFiles> {
        let (first, last) = range.split_once("...").or(range.split_once("..")).unwrap_or_default();
        let (first, last) = repository.range(first, last)?;
        let mut changed = ChangedFiles::none(Base::Range(range.into()));
        let mut old_texts = repository.texts_at(Some(&first))?;
        let mut new_texts = repository.texts_at(Some(&last))?;
        for path in repository.differing(&first, &last)?.into_iter().filter(|path| self.admits(path)) {
            if files::holds_secrets(&path) || !(self.is_indexed(&path) || is_source_path(&path)) {
                changed.others.push(path);
                continue;
            }
            let old_text = Some(Text::new(old_texts.read(&path)?));
            let new_text = Some(Text::new(new_texts.read(&path)?));
            changed.sources.push(ChangedSource { path, old_text, new_text, is_filtered: false });
        }
        Ok(changed)
    }

    fn add_changes(
        &self,
        folder: &str,
        repository: &Repository,
        commit: Option<&str>,
        changed: &mut ChangedFiles,
    ) -> Result<()> {
        let Suspects { reported, unwatched, filtered, conflicts } = repository.suspects(commit)?;
        let in_project =
            |path: &str| if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") };
        changed
            .conflicts
            .extend(conflicts.iter().map(|it| in_project(it)).filter(|path| self.may_read(path)));
        let mut old_texts = repository.texts_at(commit)?;
        let suspects: BTreeSet<&String> = reported.iter().chain(&unwatched).chain(&filtered).collect();
        for own_path in suspects {
            let path = in_project(own_path);
            let is_reported = reported.contains(own_path);
            let is_deleted_source =
                || is_source_path(&path) && self.root().join(&path).symlink_metadata().is_err();
            let is_source = self.is_indexed(&path) || is_deleted_source();
            let is_skipped = self.current.repositories.contains(&path)
                || (!is_source && !is_reported && !unwatched.contains(own_path));
            if is_skipped || (!is_reported && !self.may_read(&path)) || !self.admits(&path) {
                continue;
            }
            let present = || {
                decode::read(&self.root().join(&path), MAX_SOURCE_BYTES).map(|it| it.text).unwrap_or_default()
            };
            if !is_source {
                if is_reported || (!files::holds_secrets(&path) && old_texts.read(own_path)? != present()) {
                    changed.others.push(path);
                }
                continue;
            }
            let old = old_texts.read(own_path)?;
            let is_filtered = filtered.contains(own_path);
            let is_opaque = is_filtered && !old.is_empty() && !share_a_line(&old, &present());
            // Only git can tell whether an encrypted file has changed.
            let differs = if is_opaque { is_reported } else { old != present() || old.is_empty() };
            if differs {
                changed.sources.push(ChangedSource {
                    path,
                    old_text: (!is_opaque).then(|| Text::new(old)),
                    new_text: None,
                    is_filtered,
                });
            }
        }
        Ok(())
    }
}

fn share_a_line(old: &str, present: &str) -> bool {
    let is_telling =
        |line: &&str| line.chars().filter(|it| it.is_alphabetic()).count() >= MIN_TELLING_LETTERS;
    let lines: FxHashSet<&str> = present.lines().filter(is_telling).collect();
    old == present || old.lines().any(|line| lines.contains(line))
}
