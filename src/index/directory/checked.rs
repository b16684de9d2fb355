//! Gives each block of each file a checksum, and checks a block when it is first read.
//!
//! So a query finds all damage that could touch its answer, and pays nothing for the rest of the index. A file is its
//! data, then the checksum of each block, then the data's length. Each number takes eight bytes.

use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, DirectoryLock, FileHandle, Lock, MmapDirectory, OwnedBytes, TerminatingWrite,
    WatchCallback, WatchHandle, WritePtr,
};
use tantivy::{Directory, HasLen};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::store;

const BLOCK_BYTES: usize = 4 << 10;
const NUMBER_BYTES: usize = 8;

/// Remembers that a read has failed its check, as tantivy and its callers may pass over the error.
#[derive(Clone, Debug, Default)]
pub struct Damage(Arc<AtomicBool>);

impl Damage {
    pub fn is_found(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    fn found(&self) -> io::Error {
        self.0.store(true, Ordering::Relaxed);
        io::Error::new(io::ErrorKind::InvalidData, "a file of the index is damaged")
    }
}

#[derive(Clone, Debug)]
pub struct Checked {
    inner: Box<dyn Directory>,
    /// `None` in memory.
    folder: Option<PathBuf>,
    pub damage: Damage,
}

impl Checked {
    /// It never waits for a write to reach the disk. What a power cut spoils is damage like any other.
    pub fn on_disk(folder: PathBuf) -> anyhow::Result<Self> {
        Ok(Self {
            inner: Box::new(MmapDirectory::open(&folder)?),
            folder: Some(folder),
            damage: Damage::default(),
        })
    }

    pub fn in_memory(inner: impl Directory) -> Self {
        Self { inner: Box::new(inner), folder: None, damage: Damage::default() }
    }
}

fn checksum(block: &[u8], position: usize) -> [u8; NUMBER_BYTES] {
    xxh3_64_with_seed(block, position as u64).to_le_bytes()
}

#[derive(Debug)]
struct Reader {
    data: OwnedBytes,
    checksums: OwnedBytes,
    is_checked: Vec<AtomicBool>,
    damage: Damage,
}

impl Reader {
    /// `None` if the file is not as long as it says.
    fn of(file: OwnedBytes, damage: Damage) -> Option<Self> {
        let (rest, length) = file.split_last_chunk()?;
        let length = usize::try_from(u64::from_le_bytes(*length)).ok()?;
        let blocks = length.div_ceil(BLOCK_BYTES);
        if rest.len().checked_sub(length)? != blocks * NUMBER_BYTES {
            return None;
        }
        let (data, checksums) = file.split(length);
        Some(Self { data, checksums, is_checked: (0..blocks).map(|_| false.into()).collect(), damage })
    }
}

impl HasLen for Reader {
    fn len(&self) -> usize {
        self.data.len()
    }
}

impl FileHandle for Reader {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        for position in range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES) {
            if !self.is_checked[position].load(Ordering::Relaxed) {
                let block = &self.data[position * BLOCK_BYTES..self.len().min((position + 1) * BLOCK_BYTES)];
                if !self.checksums[position * NUMBER_BYTES..].starts_with(&checksum(block, position)) {
                    return Err(self.damage.found());
                }
                self.is_checked[position].store(true, Ordering::Relaxed);
            }
        }
        Ok(self.data.slice(range))
    }
}

struct Writer {
    file: WritePtr,
    /// The part of a block that has been written so far.
    block: Vec<u8>,
    checksums: Vec<[u8; NUMBER_BYTES]>,
    length: u64,
    is_on_disk: bool,
}

impl Writer {
    fn end_block(&mut self) {
        self.checksums.push(checksum(&self.block, self.checksums.len()));
        self.block.clear();
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = &bytes[..bytes.len().min(BLOCK_BYTES - self.block.len())];
        self.file.write_all(taken)?;
        self.block.extend_from_slice(taken);
        self.length += taken.len() as u64;
        if self.block.len() == BLOCK_BYTES {
            self.end_block();
        }
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl TerminatingWrite for Writer {
    fn terminate_ref(&mut self, token: AntiCallToken) -> io::Result<()> {
        if !self.block.is_empty() {
            self.end_block();
        }
        self.file.write_all(self.checksums.as_flattened())?;
        self.file.write_all(&self.length.to_le_bytes())?;
        if self.is_on_disk { self.file.flush() } else { self.file.terminate_ref(token) }
    }
}

impl Directory for Checked {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        let failed = |error| OpenReadError::wrap_io_error(error, path.to_owned());
        let file = self.inner.open_read(path)?.read_bytes().map_err(failed)?;
        Ok(Arc::new(Reader::of(file, self.damage.clone()).ok_or_else(|| failed(self.damage.found()))?))
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        // A build that was killed before its commit may have left a file of this name.
        let _ = self.inner.delete(path);
        let file = self.inner.open_write(path)?;
        Ok(BufWriter::new(Box::new(Writer {
            file,
            block: Vec::new(),
            checksums: Vec::new(),
            length: 0,
            is_on_disk: self.folder.is_some(),
        })))
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        self.inner.delete(path)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        self.inner.exists(path)
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        self.inner.atomic_read(path)
    }

    fn atomic_write(&self, path: &Path, data: &[u8]) -> io::Result<()> {
        match &self.folder {
            Some(folder) => store::replace(&folder.join(path), data),
            None => self.inner.atomic_write(path, data),
        }
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn acquire_lock(&self, lock: &Lock) -> Result<DirectoryLock, LockError> {
        self.inner.acquire_lock(lock)
    }

    fn watch(&self, callback: WatchCallback) -> tantivy::Result<WatchHandle> {
        self.inner.watch(callback)
    }
}

#[cfg(test)]
mod tests {
    use tantivy::directory::RamDirectory;

    use super::*;

    #[test]
    fn damage_is_found_when_its_block_is_read() {
        let (memory, path) = (RamDirectory::create(), Path::new("a"));
        let checked = Checked::in_memory(memory.clone());
        let mut writer = checked.open_write(path).unwrap();
        writer.write_all(&[7; 2 * BLOCK_BYTES + 1]).unwrap();
        writer.terminate().unwrap();
        let mut stored = memory.atomic_read(path).unwrap();
        stored[BLOCK_BYTES] = 8;
        memory.atomic_write(path, &stored).unwrap();

        let file = checked.get_file_handle(path).unwrap();
        assert_eq!(file.read_bytes(2 * BLOCK_BYTES..file.len()).unwrap().as_slice(), [7]);
        assert!(file.read_bytes(0..BLOCK_BYTES).is_ok() && !checked.damage.is_found());
        assert!(file.read_bytes(0..BLOCK_BYTES + 1).is_err() && checked.damage.is_found());

        memory.atomic_write(path, &stored[1..]).unwrap();
        assert!(checked.get_file_handle(path).is_err());
    }
}
