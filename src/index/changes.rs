//! How the project's files differ from those that the last build saw.

use rayon::prelude::*;

use super::file_table::{FileState, FileTable};
use super::walk::{ListedFile, Listing, read};
use crate::store::ProjectStore;
use crate::util::hash::ContentHash;

/// A busy or suspended machine can make any file miss its deadline. One that misses it this often is too slow.
const MAX_MISSED_DEADLINES: u8 = 3;

pub struct Changes<'a> {
    /// The files that are new or have another text, sorted by path.
    pub changed: Vec<&'a ListedFile>,
    pub removed: Vec<&'a str>,
    /// A symbolic link has come, gone or leads elsewhere, so any import may mean another file.
    pub links_differ: bool,
    /// The old table, with the files and stamps of now.
    pub carried: FileTable,
}

impl<'a> Changes<'a> {
    pub fn of(project: &ProjectStore, listing: &'a Listing, old: &'a FileTable) -> Self {
        let carry = |file: &ListedFile| {
            let state = old.files.get(&file.path).cloned().unwrap_or_default();
            (file.path.clone(), FileState { stamp: file.stamp, ..state })
        };
        let carried = FileTable {
            commit: old.commit.clone(),
            files: listing.files.iter().map(carry).collect(),
            symlinks: listing.symlinks.clone(),
        };
        let changed = listing.files.par_iter().filter(|file| has_changed(project, file, old)).collect();
        let removed =
            old.files.keys().map(String::as_str).filter(|path| !carried.files.contains_key(*path)).collect();
        Self { changed, removed, links_differ: listing.symlinks != old.symlinks, carried }
    }

    pub fn count(&self) -> usize {
        self.changed.len() + self.removed.len() + usize::from(self.links_differ)
    }

    /// The paths of the changed files, and then of the removed ones.
    pub fn paths(&self) -> Vec<&'a str> {
        self.changed.iter().map(|file| file.path.as_str()).chain(self.removed.iter().copied()).collect()
    }
}

/// A file is read only if its stamp cannot show that it is the same.
fn has_changed(project: &ProjectStore, file: &ListedFile, old: &FileTable) -> bool {
    let Some(state) = old.files.get(&file.path) else { return true };
    if (1..MAX_MISSED_DEADLINES).contains(&state.missed_deadlines) {
        return true;
    }
    // What kept a file from being read may have passed without a change to it.
    if file.stamp.is_some() && file.stamp == state.stamp && state.text.is_some() {
        return false;
    }
    let now = read(project, &file.path).ok().map(|it| (ContentHash::of(&it.text), it.form));
    now != state.text.map(|text| (text, state.form))
}
