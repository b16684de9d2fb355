//! How the project's files differ from those that the last build saw.

use rayon::prelude::*;

use super::file_table::{FileState, FileTable};
use super::storage::Opened;
use super::walk::{ListedFile, Listing, read};
use crate::store::ProjectStore;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::hash::ContentHash;

/// A busy or suspended machine can make any file miss its deadline. One that misses it this often is too slow.
const MAX_MISSED_DEADLINES: u8 = 3;
/// So many files are parsed in a fraction of a second.
const FEW_FILES: usize = 60;
/// So much is indexed in a few seconds.
const QUICK_BYTES: u64 = 3 << 20;

pub struct Changes<'a> {
    pub listing: &'a Listing,
    /// The files that are new or have another text, sorted by path.
    pub changed: Vec<&'a ListedFile>,
    pub removed: Vec<String>,
    /// A symbolic link has changed, or the name of the package at the root. So any import may mean another file.
    pub imports_differ: bool,
    pub stamps_differ: bool,
}

impl<'a> Changes<'a> {
    /// Without an index, every file is new.
    pub fn since(project: &ProjectStore, listing: &'a Listing, opened: Option<&Opened>) -> Self {
        Self::of(project, listing, opened.map_or(&FileTable::default(), |it| &it.table))
    }

    pub fn of(project: &ProjectStore, listing: &'a Listing, old: &FileTable) -> Self {
        let mut removed = Vec::new();
        let mut in_doubt = Vec::new();
        let mut stamps_differ = false;
        // Both are sorted by path.
        let mut states = old.files.iter().peekable();
        for file in &listing.files {
            while let Some((path, _)) = states.next_if(|(path, _)| **path < file.path) {
                removed.push(path.clone());
            }
            let state = states.next_if(|(path, _)| **path == file.path).map(|(_, state)| state);
            stamps_differ |= state.is_none_or(|it| it.stamp != file.stamp);
            if !state.is_some_and(|state| is_same_by_stamp(file, state)) {
                in_doubt.push((file, state));
            }
        }
        removed.extend(states.map(|(path, _)| path.clone()));
        let changed = in_doubt
            .into_par_iter()
            .filter(|(file, state)| state.is_none_or(|state| has_changed(project, file, state)))
            .map(|(file, _)| file)
            .collect();
        let imports_differ = listing.symlinks != old.symlinks || listing.root_package != old.root_package;
        Self { listing, changed, removed, imports_differ, stamps_differ }
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.removed.is_empty() && !self.imports_differ
    }

    /// Whether a query can take them in by itself, with no build to wait for.
    pub fn are_quick(&self) -> bool {
        let sizes = self.changed.iter().map(|it| it.size);
        sizes.filter(|&size| size <= MAX_SOURCE_BYTES as u64).sum::<u64>() <= QUICK_BYTES
    }

    /// Whether they are an edit, and far less than a build.
    pub fn are_few(&self) -> bool {
        self.changed.len() + self.removed.len() <= FEW_FILES && self.are_quick()
    }

    /// The paths of the changed files, and then of the removed ones.
    pub fn paths(&self) -> Vec<&str> {
        self.changed.iter().map(|file| &file.path).chain(&self.removed).map(String::as_str).collect()
    }

    /// Gives a table the files and the stamps of now. A new file gets an empty state.
    pub fn carry(&self, table: &mut FileTable) {
        for path in &self.removed {
            table.files.remove(path);
        }
        for file in &self.changed {
            table.files.entry(file.path.clone()).or_default();
        }
        for (state, file) in table.files.values_mut().zip(&self.listing.files) {
            state.stamp = file.stamp;
        }
        table.symlinks = self.listing.symlinks.clone();
        table.root_package = self.listing.root_package.clone();
    }
}

fn is_tried_again(state: &FileState) -> bool {
    (1..MAX_MISSED_DEADLINES).contains(&state.missed_deadlines)
}

/// What kept a file from being read may have passed without a change to it.
fn is_same_by_stamp(file: &ListedFile, state: &FileState) -> bool {
    file.stamp.is_some() && file.stamp == state.stamp && state.text.is_some() && !is_tried_again(state)
}

fn has_changed(project: &ProjectStore, file: &ListedFile, state: &FileState) -> bool {
    let now = read(project, &file.path).ok().map(|it| (ContentHash::of(&it.text), it.form));
    is_tried_again(state) || now != state.text.map(|text| (text, state.form))
}
