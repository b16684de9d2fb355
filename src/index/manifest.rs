//! What the last build saw of each file. It is good only for the commit that it names.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::walk::Stamp;
use crate::store;
use crate::text::Word;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub commit: String,
    pub files: BTreeMap<String, Seen>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub stamp: Option<Stamp>,
    /// `None` for a file that could not be read.
    pub text: Option<Word>,
    /// `None` for a file that is not in the index.
    pub symbols: Option<usize>,
    pub calls: usize,
    /// Of its stored edges and hints, which are rewritten only when this changes.
    pub links: Option<Word>,
}

impl Manifest {
    pub fn load(folder: &Path) -> Option<Self> {
        let bytes = std::fs::read(folder.join("manifest")).ok()?;
        let (data, hash) = bytes.split_last_chunk::<32>()?;
        postcard::from_bytes(Some(data).filter(|data| blake3::hash(data) == *hash)?).ok()
    }

    pub fn save(&self, folder: &Path) -> anyhow::Result<()> {
        let data = postcard::to_stdvec(self)?;
        Ok(store::replace(&folder.join("manifest"), &[&data, &blake3::hash(&data).as_bytes()[..]].concat())?)
    }
}
