//! Keeps the stash and the contexts' records under the cap together. The oldest goes first.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::{Store, locked, remove_if_there, replace};

const USAGE: &str = ".usage";
const EVICTED: &str = ".evicted";
/// The files in the stash that are not entries.
pub(super) const RECORDS: [&str; 2] = [USAGE, EVICTED];
const BLOCK_BYTES: u64 = 4096;
const MAX_EVICTED_IDS: usize = 20_000;
/// How far a file system's clock may be ahead of this machine's.
const CLOCK_SKEW: Duration = Duration::from_secs(30);

/// Even a tiny file takes a block of the disk.
pub(super) fn on_disk(bytes: u64) -> u64 {
    bytes.next_multiple_of(BLOCK_BYTES)
}

/// Sorts in the order of eviction.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct StoredFile {
    /// A file from the future was written before the clock was set back, and so before the others.
    is_from_past: bool,
    modified: SystemTime,
    size: u64,
    path: PathBuf,
}

impl StoredFile {
    fn at(path: PathBuf) -> Option<Self> {
        let metadata = fs::metadata(&path).ok()?;
        let modified = metadata.modified().ok()?;
        let is_from_past = modified <= SystemTime::now() + CLOCK_SKEW;
        Some(Self { is_from_past, modified, size: on_disk(metadata.len()), path })
    }
}

/// The store's count of bytes, which is locked for as long as this lives.
pub(super) struct Usage<'a> {
    store: &'a Store,
    file: File,
}

impl Usage<'_> {
    /// Call this before writing, so that a crash can only overstate the usage.
    pub fn add(&mut self, bytes: u64) -> io::Result<()> {
        let usage = match self.read() {
            Some(usage) if usage + bytes <= self.store.cap_bytes => usage,
            _ => self.store.evict(bytes)?,
        };
        self.file.rewind()?;
        self.file.write_all(format!("{:020}", usage + bytes).as_bytes())
    }

    fn read(&mut self) -> Option<u64> {
        let mut digits = [0; 20];
        self.file.read_exact(&mut digits).ok()?;
        str::from_utf8(&digits).ok()?.parse().ok().filter(|usage| *usage < u64::MAX / 2)
    }
}

impl Store {
    pub(super) fn usage(&self) -> io::Result<Usage<'_>> {
        Ok(Usage { store: self, file: locked(&self.stash_file(USAGE))? })
    }

    /// Makes room for some bytes that are about to be written.
    pub(super) fn reserve(&self, bytes: u64) -> io::Result<()> {
        self.usage()?.add(bytes)
    }

    /// Makes room, and returns the usage that is left.
    fn evict(&self, needed: u64) -> io::Result<u64> {
        let mut paths = [self.own_entries("stash"), self.own_entries("contexts")].concat();
        paths.retain(|path| !RECORDS.iter().any(|record| path.ends_with(record)));
        let mut stored: Vec<StoredFile> = paths.into_iter().filter_map(StoredFile::at).collect();
        let mut usage: u64 = stored.iter().map(|file| file.size).sum();
        if usage + needed <= self.cap_bytes {
            return Ok(usage);
        }
        stored.sort();
        let mut evicted = self.evicted_ids();
        for StoredFile { size, path, .. } in stored {
            // The slack keeps the next calls from scanning the folders again.
            if usage + needed <= self.cap_bytes - self.cap_bytes / 8 {
                break;
            }
            remove_if_there(&path)?;
            usage -= size;
            // A context's files have extensions, and no id that anyone could ask for.
            if let (Some(id), None) = (path.file_name(), path.extension()) {
                evicted.push(id.to_string_lossy().into_owned());
            }
        }
        let remembered = &evicted[evicted.len().saturating_sub(MAX_EVICTED_IDS)..];
        replace(&self.stash_file(EVICTED), remembered.join("\n").as_bytes())?;
        Ok(usage)
    }

    pub(super) fn evicted_ids(&self) -> Vec<String> {
        fs::read_to_string(self.stash_file(EVICTED)).unwrap_or_default().lines().map(str::to_owned).collect()
    }
}
