//! The store's record of what `init` did to one settings file, from which `uninstall` knows what was the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::store::{self, Store};

/// Listed in a receipt if `init` created the file.
pub const FILE: &str = "file";
/// Listed in a receipt if `init` created the file's folder.
pub const FOLDER: &str = "folder";

/// It holds nothing of the user's settings but the values that `init` changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Receipt {
    /// What `init` added that the user might have had already: JSON pointers, allow rules, [`FILE`] and [`FOLDER`].
    added: BTreeSet<String>,
    /// The values that `init` changed, as they were before.
    #[serde(flatten)]
    earlier: BTreeMap<String, Option<Value>>,
}

impl Receipt {
    /// Says that `init` created the file and its folder. Each is removed only once it is empty.
    pub fn of_new_file() -> Self {
        Self { added: [FILE, FOLDER].map(String::from).into(), ..Self::default() }
    }

    pub fn load(store: &Store, file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(store.receipt(file)).ok()?).ok()
    }

    pub fn save(&self, store: &Store, file: &Path) -> Result<()> {
        store.create()?;
        store::replace(&store.receipt(file), &serde_json::to_vec(self)?).context("cannot write the store")
    }

    pub fn delete(store: &Store, file: &Path) {
        let _ = fs::remove_file(store.receipt(file));
    }

    pub fn add(&mut self, what: impl Into<String>) {
        self.added.insert(what.into());
    }

    pub fn has(&self, what: &str) -> bool {
        self.added.contains(what)
    }

    /// Strikes something out, and returns whether `init` had added it.
    pub fn take(&mut self, what: &str) -> bool {
        self.added.remove(what)
    }

    pub fn set_earlier(&mut self, key: &str, value: Value) {
        self.earlier.insert(key.into(), Some(value));
    }

    pub fn take_earlier(&mut self, key: &str) -> Option<Value> {
        self.earlier.remove(key).flatten()
    }
}
