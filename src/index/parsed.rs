//! What was parsed of one version of a file, in the form in which it is kept outside the index.

use super::schema::{Record, VERSION};
use super::snapshot::Snapshot;
use crate::util::hash::{ContentHash, PathHash, hash_type};

hash_type! {
    /// Of a file's path, its text, and the version of press that parsed it.
    pub struct ParseKey;
}

impl ParseKey {
    pub fn new(path: &str, text: ContentHash) -> Self {
        Self::of(VERSION).with(PathHash::of(path)).with(text)
    }
}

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

    /// They end in a checksum, which covers the key too.
    pub fn to_bytes(&self, key: ParseKey) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for part in [&self.outline, &self.references, &self.mentions] {
            // This is how postcard writes a slice, without its loop over each byte.
            bytes.extend(postcard::to_stdvec(&part.len())?);
            bytes.extend_from_slice(part);
        }
        bytes.extend(checksum(&bytes, key));
        Ok(bytes)
    }

    /// `None` if they are damaged, or were written for another key.
    pub fn from_bytes(bytes: &[u8], key: ParseKey) -> Option<Self> {
        let (parts, written) = bytes.split_last_chunk()?;
        if *written != checksum(parts, key) {
            return None;
        }
        let [outline, references, mentions]: [&[u8]; 3] = postcard::from_bytes(parts).ok()?;
        Some(Self { outline: outline.into(), references: references.into(), mentions: mentions.into() })
    }
}

fn checksum(bytes: &[u8], key: ParseKey) -> [u8; 8] {
    u64::from(ContentHash::of_bytes(bytes).with(key)).to_le_bytes()
}
