//! What the last build saw of each file. A table is good only for the commit of the index that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::walk::Stamp;
use crate::lang::dialect::Dialect;
use crate::resolve::{Entry, Stage};
use crate::store;
use crate::util::hash::ContentHash;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileTable {
    pub commit: String,
    pub files: BTreeMap<String, FileState>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    pub stamp: Option<Stamp>,
    /// The hash of its text. `None` for a file that could not be read.
    pub text: Option<ContentHash>,
    /// `None` for a file that is not in the index: a manifest, or one that is left out.
    pub dialect: Option<Dialect>,
    /// It is in one of the languages, but could not be parsed.
    pub is_left_out: bool,
    pub symbols: usize,
    pub calls: usize,
    /// Why a manifest cannot be used. It is kept, so that `press build` can warn even if a query saw the change first.
    pub manifest_error: Option<String>,
    /// The file's part of each stage's def map.
    pub entries: [Vec<Entry>; Stage::ALL.len()],
    pub digests: Digests,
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
        let bytes = std::fs::read(path(folder, commit)).ok()?;
        let (data, checksum) = bytes.split_last_chunk::<32>()?;
        if blake3::hash(data) != *checksum {
            return None;
        }
        postcard::from_bytes(data).ok()
    }

    pub fn save(&self, folder: &Path) -> anyhow::Result<()> {
        let mut bytes = postcard::to_stdvec(self)?;
        let checksum = blake3::hash(&bytes);
        bytes.extend(checksum.as_bytes());
        Ok(store::replace(&path(folder, &self.commit), &bytes)?)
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
