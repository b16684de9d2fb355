//! An index on disk with its changes in memory, for a query that may not write.

use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tantivy::Directory;
use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{FileHandle, MmapDirectory, RamDirectory, WatchCallback, WatchHandle, WritePtr};

use crate::store;

#[derive(Clone, Debug)]
pub struct Overlay {
    /// The files on disk are mapped at the start, so that another process's build cannot take one away.
    stored: Arc<FxHashMap<std::ffi::OsString, Arc<dyn FileHandle>>>,
    changes: RamDirectory,
}

impl Overlay {
    pub fn over(folder: &Path) -> anyhow::Result<Self> {
        let disk = MmapDirectory::open(folder)?;
        let mut stored = FxHashMap::default();
        for name in store::entries(folder).iter().filter_map(|it| it.file_name()) {
            // A file that is gone by now matters only if the commit names it, and then the index does not open.
            stored.extend(disk.get_file_handle(Path::new(name)).ok().map(|file| (name.to_owned(), file)));
        }
        Ok(Self { stored: Arc::new(stored), changes: RamDirectory::create() })
    }
}

impl Directory for Overlay {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        self.changes
            .get_file_handle(path)
            .or_else(|error| self.stored.get(path.as_os_str()).cloned().ok_or(error))
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        self.changes.open_write(path)
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        self.changes.delete(path)
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.get_file_handle(path).is_ok())
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        let bytes = self.open_read(path)?.read_bytes();
        Ok(bytes.map_err(|error| OpenReadError::wrap_io_error(error, path.to_owned()))?.to_vec())
    }

    fn atomic_write(&self, path: &Path, data: &[u8]) -> io::Result<()> {
        self.changes.atomic_write(path, data)
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, callback: WatchCallback) -> tantivy::Result<WatchHandle> {
        self.changes.watch(callback)
    }
}
