//! A project's files as they are now, and what the index holds of each.

use std::collections::BTreeMap;

use super::file_table::FileState;
use super::omission::{Cause, Omission};
use super::snapshot::Snapshot;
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
    states: BTreeMap<String, FileState>,
}

impl Current {
    pub(super) fn new(snapshot: Snapshot, states: BTreeMap<String, FileState>, listing: Listing) -> Self {
        let Listing { files, others, repositories, omissions, .. } = listing;
        let mut all: Vec<String> = files.into_iter().map(|file| file.path).chain(others).collect();
        all.sort();
        let with_definitions = states.iter().filter(|(_, state)| state.level >= Level::Definitions);
        let code = with_definitions.map(|(path, _)| path.clone()).collect();
        Self { snapshot, all, code, repositories, unlisted: omissions, states }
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
        self.all.iter().filter_map(|path| files::other_language(path)).collect()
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
