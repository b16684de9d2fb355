//! Keeps what was parsed of the versions that an update replaces, so that going back to a branch needs no parse.

use std::fs;
use std::path::PathBuf;

use super::parsed::{ParseKey, Parsed};
use crate::store::{self, ProjectStore};

/// Past either, the oldest go.
const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 4_000;

/// Only the holder of the build lock writes to it. A failure to write costs a later parse, and so is no error.
pub struct Shelf {
    folder: PathBuf,
    /// Spares a first build a look for each file.
    was_empty: bool,
}

impl Shelf {
    pub fn of(project: &ProjectStore) -> Self {
        let folder = project.shelf_folder();
        Self { was_empty: !folder.exists(), folder }
    }

    fn file(&self, key: ParseKey) -> PathBuf {
        self.folder.join(format!("{key:x}"))
    }

    /// `None` if it is not there, or is damaged.
    pub fn get(&self, key: ParseKey) -> Option<Parsed> {
        if self.was_empty { None } else { Parsed::from_bytes(&fs::read(self.file(key)).ok()?, key) }
    }

    pub fn put(&self, key: ParseKey, parsed: &Parsed) {
        if let Ok(bytes) = parsed.to_bytes(key) {
            let _ = store::overwrite(&self.file(key), &bytes);
        }
    }

    pub fn take_off(&self, key: ParseKey) {
        if !self.was_empty {
            let _ = fs::remove_file(self.file(key));
        }
    }

    pub fn clear(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    pub fn keep_to_cap(&self) {
        let dated = |file: PathBuf| {
            let metadata = file.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), file))
        };
        let mut files: Vec<_> = store::entries(&self.folder).into_iter().filter_map(dated).collect();
        files.sort();
        let mut total = 0;
        for (newer, (_, bytes, file)) in files.iter().rev().enumerate() {
            total += bytes;
            if total > MAX_BYTES || newer >= MAX_FILES {
                let _ = fs::remove_file(file);
            }
        }
    }
}
