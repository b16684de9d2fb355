//! What was parsed of a file, and the shelf that keeps it while the index does not.
//!
//! A large build puts each file on the shelf as it goes, and takes them off after its commit, so a kill loses no parse.
//! An update puts the version that it replaces there, so going back to a branch needs none either.

use std::fs;
use std::path::PathBuf;

use super::schema::{Record, VERSION};
use super::snapshot::Snapshot;
use crate::store::{self, ProjectStore};
use crate::util::hash::{ContentHash, PathHash};

/// Past either, the oldest go. Those of a build that has not finished may be more.
const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 4_000;

/// The data of a file's first three records. Without links, it has only an outline.
#[derive(Default)]
pub struct Parsed {
    pub outline: Vec<u8>,
    pub references: Vec<u8>,
    pub mentions: Vec<u8>,
}

impl Parsed {
    pub fn stored(snapshot: &Snapshot, path: &str) -> Option<Self> {
        Some(Self {
            outline: snapshot.record_bytes(Record::Outline, path)?,
            references: snapshot.record_bytes(Record::References, path).unwrap_or_default(),
            mentions: snapshot.record_bytes(Record::Mentions, path).unwrap_or_default(),
        })
    }
}

/// Only the holder of the build lock writes to it. A failure to write costs a later parse, and so is no error.
pub struct Shelf {
    folder: PathBuf,
}

impl Shelf {
    pub fn of(project: &ProjectStore) -> Self {
        Self { folder: project.shelf_folder() }
    }

    fn file(&self, path: &str, text: ContentHash) -> PathBuf {
        self.folder.join(format!("{:x}", text.with(PathHash::of(path)).with(ContentHash::of(VERSION))))
    }

    /// `None` if it is not there, or is damaged.
    pub fn get(&self, path: &str, text: ContentHash) -> Option<Parsed> {
        let bytes = fs::read(self.file(path, text)).ok()?;
        let (checksum, rest): (ContentHash, &[u8]) = postcard::take_from_bytes(&bytes).ok()?;
        let [outline, references, mentions]: [&[u8]; 3] = postcard::from_bytes(rest).ok()?;
        (checksum == ContentHash::of_bytes(rest)).then(|| Parsed {
            outline: outline.into(),
            references: references.into(),
            mentions: mentions.into(),
        })
    }

    /// Returns whether it could be written.
    pub fn put(&self, path: &str, text: ContentHash, parsed: &Parsed) -> bool {
        let write = || {
            let mut parts = Vec::new();
            for part in [&parsed.outline, &parsed.references, &parsed.mentions] {
                // This is how postcard writes a slice, without its loop over each byte.
                parts.extend(postcard::to_stdvec(&part.len())?);
                parts.extend_from_slice(part);
            }
            let checksum = postcard::to_stdvec(&ContentHash::of_bytes(&parts))?;
            anyhow::Ok(store::overwrite(&self.file(path, text), &[checksum, parts].concat())?)
        };
        write().is_ok()
    }

    pub fn take_off(&self, path: &str, text: ContentHash) {
        let _ = fs::remove_file(self.file(path, text));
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
