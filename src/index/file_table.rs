//! What the last build saw of each file. A table is good only for the commit of the index that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize};

use super::omission::Cause;
use super::walk::Stamp;
use crate::lang::dialect::Dialect;
use crate::lang::file_type::Level;
use crate::resolve::{Entry, Stage};
use crate::store;
use crate::util::decode::Form;
use crate::util::hash::ContentHash;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileTable {
    pub commit: String,
    #[serde(deserialize_with = "sorted_map")]
    pub files: BTreeMap<String, FileState>,
    /// The real path of each symbolic link, which imports were resolved through.
    pub symlinks: BTreeMap<String, String>,
    pub root_package: String,
}

/// postcard writes a map as it does a list of pairs. Collecting those is quicker than inserting each.
fn sorted_map<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, FileState>, D::Error> {
    Vec::<(String, FileState)>::deserialize(deserializer).map(BTreeMap::from_iter)
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    pub stamp: Option<Stamp>,
    /// The hash of its text. `None` for a file that could not be read.
    pub text: Option<ContentHash>,
    pub form: Form,
    /// How much of it is in the index. At [`Level::Text`] that is nothing.
    pub level: Level,
    /// `None` unless it is at [`Level::Links`].
    pub dialect: Option<Dialect>,
    /// It should have definitions, but could not be parsed.
    pub is_left_out: bool,
    /// Why it could not be parsed, or not all of it.
    pub fault: Option<Cause>,
    /// How often this text has taken too long to parse.
    pub missed_deadlines: u8,
    /// Its outline has lines that may declare routes.
    pub has_routes: bool,
    pub symbols: usize,
    pub calls: usize,
    /// Why a manifest cannot be used. It is kept, so that `press build` can warn even if a query saw the change first.
    pub manifest_error: Option<String>,
    /// The hash of what a manifest tells the resolver.
    pub manifest: Option<ContentHash>,
    /// The file's part of each stage's def map.
    pub entries: [Vec<Entry>; Stage::ALL.len()],
    pub digests: Digests,
}

impl FileState {
    /// All that is amiss with the file.
    pub fn causes(&self) -> Vec<Cause> {
        let mut causes = Vec::new();
        // This comes first, as it may be what causes a syntax error.
        if !self.form.is_plain() {
            causes.push(Cause::Irregular(self.form.to_string()));
        }
        // A manifest's own error names the line already.
        causes.extend(self.manifest_error.clone().map(Cause::BadManifest).or(self.fault.clone()));
        causes
    }
}

/// The hashes of a file's records that depend on other files. Each is rewritten only when its hash changes.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Digests {
    pub links: Option<ContentHash>,
    pub lookups: Option<ContentHash>,
    pub neighbours: Option<ContentHash>,
    pub hints: Option<ContentHash>,
}

/// Each commit has a table of its own, so that a reader of the last commit is not disturbed by the next.
fn path(folder: &Path, commit: &str) -> PathBuf {
    folder.join("tables").join(format!("{:x}", ContentHash::of(commit)))
}

impl FileTable {
    /// `None` if the table is missing or damaged.
    pub fn load(folder: &Path, commit: &str) -> Option<Self> {
        store::read_checked(&path(folder, commit))
    }

    pub fn save(&self, folder: &Path) -> std::io::Result<()> {
        store::replace_checked(&path(folder, &self.commit), self)
    }

    /// Removes the tables of all other commits.
    pub fn remove_others(&self, folder: &Path) -> std::io::Result<()> {
        let own = path(folder, &self.commit);
        for table in store::entries(own.parent().unwrap_or(folder)) {
            if table != own {
                std::fs::remove_file(table)?;
            }
        }
        Ok(())
    }
}
