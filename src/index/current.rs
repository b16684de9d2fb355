//! A project's files as they are now, and what the index holds of each.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};

use super::file_table::FileState;
use super::omission::{Cause, Omission};
use super::snapshot::{Damaged, Snapshot};
use super::storage::Opened;
use super::unbuilt::Stopgap;
use super::walk::Listing;
use crate::lang::file_type::Level;
use crate::lang::files;
use crate::util::decode::Form;

pub struct Current {
    pub snapshot: Snapshot,
    /// Every file of the project, sorted. One that is not in the index may be gone, or be a link by now.
    pub all: Vec<String>,
    /// Those whose definitions are in the index, sorted.
    pub code: Vec<String>,
    /// The folder of each submodule, and of each other repository inside the project, outermost first.
    pub repositories: Vec<String>,
    /// What is not among the files at all.
    pub unlisted: Vec<Omission>,
    /// `None` for the index of the whole project.
    pub stopgap: Option<Stopgap>,
    /// For each of `all` that is in the index, its size in bytes.
    indexed_sizes: Vec<Option<u64>>,
    states: BTreeMap<String, FileState>,
}

impl Current {
    pub(super) fn of(opened: Opened, listing: Listing) -> Result<Self> {
        let (snapshot, states) = (opened.snapshot.context(Damaged)?, opened.table.files);
        let Listing { files, others, repositories, omissions, .. } = listing;
        // Both are sorted by path.
        let mut known = states.iter().peekable();
        let read = files.into_iter().map(|file| {
            while known.next_if(|(path, _)| **path < file.path).is_some() {}
            let is_indexed =
                known.next_if(|(path, _)| **path == file.path).is_some_and(|(_, it)| it.level > Level::Text);
            (file.path, is_indexed.then_some(file.size))
        });
        let mut all: Vec<_> = read.chain(others.into_iter().map(|path| (path, None))).collect();
        all.sort();
        let (all, indexed_sizes) = all.into_iter().unzip();
        let with_definitions = states.iter().filter(|(_, state)| state.level >= Level::Definitions);
        let code = with_definitions.map(|(path, _)| path.clone()).collect();
        Ok(Self {
            snapshot,
            all,
            code,
            repositories,
            unlisted: omissions,
            stopgap: None,
            indexed_sizes,
            states,
        })
    }

    /// Every file of the project, sorted, with its size if it is in the index.
    pub fn with_indexed_sizes(&self) -> impl Iterator<Item = (&str, Option<u64>)> {
        self.all.iter().map(String::as_str).zip(self.indexed_sizes.iter().copied())
    }

    /// How much the index holds of a file.
    pub fn level(&self, path: &str) -> Level {
        self.states.get(path).map_or(Level::Text, |state| state.level)
    }

    pub fn has_routes(&self, path: &str) -> bool {
        self.states.get(path).is_some_and(|state| state.has_routes)
    }

    /// For a file that a build has read.
    pub fn form(&self, path: &str) -> Form {
        self.states.get(path).map(|state| state.form).unwrap_or_default()
    }

    /// Why the index may lack some of a file's definitions.
    pub fn doubt(&self, path: &str) -> Option<Cause> {
        self.causes(path).into_iter().find(|cause| !matches!(cause, Cause::BadManifest(_)))
    }

    fn causes(&self, path: &str) -> Vec<Cause> {
        let mut causes = self.states.get(path).map(FileState::causes).unwrap_or_default();
        causes.extend(files::other_language(path).map(|name| Cause::OtherLanguage(name.into())));
        causes
    }

    /// The source files that could not be parsed at all.
    pub fn unparsed(&self) -> Vec<Omission> {
        let left_out = self.states.iter().filter(|(_, state)| state.is_left_out);
        left_out
            .filter_map(|(path, state)| Some(Omission { path: path.clone(), cause: state.fault.clone()? }))
            .collect()
    }

    /// The language of each source file in which press finds no definitions.
    pub fn other_languages(&self) -> Vec<&'static str> {
        let unindexed = self.with_indexed_sizes().filter(|(_, size)| size.is_none());
        unindexed.filter_map(|(path, _)| files::other_language(path)).collect()
    }

    /// All that is left out or did not parse, by path.
    pub fn omissions(&self) -> Vec<Omission> {
        let mut omissions = self.unlisted.clone();
        for path in &self.all {
            omissions
                .extend(self.causes(path).into_iter().map(|cause| Omission { path: path.clone(), cause }));
        }
        omissions.sort();
        omissions
    }
}
