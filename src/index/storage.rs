//! Opens an index, on disk or as a copy in memory, and tells a damaged one from a sound one.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use tantivy::directory::RamDirectory;
use tantivy::{Directory, Index, TantivyError};

use super::file_table::FileTable;
use super::schema;
use super::snapshot::{Damaged, Snapshot, tantivy_folder};
use crate::store::{self, ProjectStore};

/// Another process may commit while the index is being opened.
const OPEN_ATTEMPTS: usize = 3;

/// An index as of one commit, checked for damage.
pub struct Opened {
    pub index: Index,
    /// `None` before the first commit.
    pub snapshot: Option<Snapshot>,
    pub table: FileTable,
}

impl Opened {
    /// `None` if there is no index, or it is damaged or from another version.
    pub fn on_disk(project: &ProjectStore) -> Option<Self> {
        Self::open(project, || Ok(Index::open_in_dir(tantivy_folder(project))?))
    }

    /// As [`Self::on_disk`], but an update of this one leaves the disk as it is.
    pub fn copied_to_memory(project: &ProjectStore) -> Option<Self> {
        Self::open(project, || {
            let copy = RamDirectory::create();
            for file in store::entries(&tantivy_folder(project)) {
                // In memory, a lock would be held for as long as its file is there.
                let is_lock = file.extension().is_some_and(|extension| extension == "lock");
                if !is_lock && let Some(name) = file.file_name() {
                    copy.atomic_write(Path::new(name), &fs::read(&file)?)?;
                }
            }
            Ok(Index::open(copy)?)
        })
    }

    /// Deletes the index on disk, and starts an empty one.
    pub fn replace_on_disk(project: &ProjectStore) -> Result<Self> {
        if project.index_folder().exists() {
            fs::remove_dir_all(project.index_folder())?;
        }
        store::create_folder(&tantivy_folder(project))?;
        Ok(Self::empty(Index::create_in_dir(tantivy_folder(project), schema::schema())?))
    }

    pub fn empty_in_memory() -> Self {
        Self::empty(Index::create_in_ram(schema::schema()))
    }

    fn empty(index: Index) -> Self {
        Self { index, snapshot: None, table: FileTable::default() }
    }

    fn open(project: &ProjectStore, open_index: impl Fn() -> Result<Index>) -> Option<Self> {
        for _ in 0..OPEN_ATTEMPTS {
            if let Ok(Some(opened)) = unless_damaged(|| Self::checked(open_index()?, project)) {
                return Some(opened);
            }
        }
        None
    }

    fn checked(index: Index, project: &ProjectStore) -> Result<Self> {
        let snapshot = Snapshot::of(&index)?;
        let table = FileTable::load(&project.index_folder(), &snapshot.commit).context(Damaged)?;
        ensure!(index.schema() == schema::schema() && index.validate_checksum()?.is_empty(), Damaged);
        Ok(Self { index, snapshot: Some(snapshot.pinned()?), table })
    }
}

/// `None` if `work` finds the index damaged, which can also make tantivy panic. Any other error is passed on.
pub fn unless_damaged<T>(work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => Ok(Some(result)),
        Ok(Err(error)) if !is_damage(&error) => Err(error),
        _ => Ok(None),
    }
}

fn is_damage(error: &anyhow::Error) -> bool {
    error.is::<Damaged>() || matches!(error.downcast_ref(), Some(TantivyError::DataCorruption(_)))
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn a_missing_record_is_damage_and_a_full_disk_is_not() {
        assert!(matches!(unless_damaged(|| None::<()>.context(Damaged)), Ok(None)));
        let full = TantivyError::from(io::Error::from(io::ErrorKind::StorageFull));
        assert!(unless_damaged::<()>(|| Err(full.into())).is_err());
    }
}
