//! What the last build saw of each file. It is good only for the commit that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::walk::Stamp;
use crate::lang::dialect::Dialect;
use crate::resolve::{Offer, Stage};
use crate::store;
use crate::util::hash::ContentHash;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub commit: String,
    pub files: BTreeMap<String, Seen>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub stamp: Option<Stamp>,
    /// `None` for a file that could not be read.
    pub text: Option<ContentHash>,
    /// `None` for a file that is not in the index.
    pub dialect: Option<Dialect>,
    /// It is in one of the languages, but could not be parsed.
    pub is_left_out: bool,
    pub symbols: usize,
    pub calls: usize,
    pub offers: [Vec<Offer>; Stage::ALL.len()],
    pub digests: Digests,
}

/// Of the records that depend on other files. Each is rewritten only when its digest changes.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Digests {
    pub links: Option<ContentHash>,
    pub questions: Option<ContentHash>,
    pub neighbours: Option<ContentHash>,
    pub hints: Option<ContentHash>,
}

/// Each commit has its own, written before the commit is, so a reader never finds one without the other.
fn path(folder: &Path, commit: &str) -> PathBuf {
    folder.join("manifests").join(format!("{:x}", ContentHash::of(commit)))
}

impl Manifest {
    pub fn load(folder: &Path, commit: &str) -> Option<Self> {
        let bytes = std::fs::read(path(folder, commit)).ok()?;
        let (data, hash) = bytes.split_last_chunk::<32>()?;
        postcard::from_bytes(Some(data).filter(|data| blake3::hash(data) == *hash)?).ok()
    }

    pub fn save(&self, folder: &Path) -> anyhow::Result<()> {
        let data = postcard::to_stdvec(self)?;
        Ok(store::replace(
            &path(folder, &self.commit),
            &[&data, &blake3::hash(&data).as_bytes()[..]].concat(),
        )?)
    }

    /// Removes those of all other commits.
    pub fn supersede(&self, folder: &Path) -> std::io::Result<()> {
        let own = path(folder, &self.commit);
        let others = store::entries(own.parent().unwrap_or(folder));
        others.into_iter().filter(|other| *other != own).try_for_each(std::fs::remove_file)
    }
}
