//! One file that a large build appends each parse to, and deletes after its commit.
//!
//! So a build that is killed loses no parse, and one that is not need not hold them all in memory.

use std::fs::{self, File};
use std::io::{self, Read as _, Seek as _, SeekFrom, Write as _};
use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::parsed::{ParseKey, Parsed};
use crate::store::{self, ProjectStore};

/// A record starts with its key and its length.
const HEADER_BYTES: u64 = 16;
/// What builds that never ended have left is dropped past this size.
const MAX_LEFT_BYTES: u64 = 2 << 30;

/// Only the holder of the build lock opens it.
pub struct Journal(Mutex<Records>);

struct Records {
    file: File,
    /// The bytes of each, by its key.
    places: FxHashMap<u64, Range<u64>>,
    /// That of the last whole record. The next is written over any part of one that follows.
    end: u64,
}

impl Journal {
    pub fn open(project: &ProjectStore) -> io::Result<Self> {
        let mut file = store::locked(&project.journal_file())?;
        let size = Some(file.metadata()?.len()).filter(|&size| size <= MAX_LEFT_BYTES).unwrap_or(0);
        let mut places = FxHashMap::default();
        let mut end = 0;
        while end + HEADER_BYTES <= size {
            let mut header = [[0; 8]; 2];
            file.seek(SeekFrom::Start(end))?;
            file.read_exact(header.as_flattened_mut())?;
            let [key, length] = header.map(u64::from_le_bytes);
            let start = end + HEADER_BYTES;
            if length > size - start {
                break;
            }
            end = start + length;
            places.insert(key, start..end);
        }
        file.set_len(end)?;
        Ok(Self(Mutex::new(Records { file, places, end })))
    }

    /// `None` if it is not there, or is damaged.
    pub fn get(&self, key: ParseKey) -> Option<Parsed> {
        let mut records = self.0.lock().ok()?;
        let place = records.places.get(&key.into())?.clone();
        let mut bytes = vec![0; (place.end - place.start) as usize];
        records.file.seek(SeekFrom::Start(place.start)).ok()?;
        records.file.read_exact(&mut bytes).ok()?;
        drop(records);
        Parsed::from_bytes(&bytes, key)
    }

    /// `None` if it could not be written, as on a full disk.
    pub fn add(&self, key: ParseKey, parsed: &Parsed) -> Option<()> {
        let bytes = parsed.to_bytes(key).ok()?;
        let header = [key.into(), bytes.len() as u64].map(u64::to_le_bytes);
        let record = [header.as_flattened(), &bytes].concat();
        let mut records = self.0.lock().ok()?;
        let start = records.end;
        records.file.seek(SeekFrom::Start(start)).ok()?;
        records.file.write_all(&record).ok()?;
        records.end = start + record.len() as u64;
        records.places.insert(key.into(), start + HEADER_BYTES..start + record.len() as u64);
        Some(())
    }

    pub fn delete(project: &ProjectStore) {
        let _ = fs::remove_file(project.journal_file());
    }
}
