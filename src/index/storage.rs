//! Opens an index, on disk or with its changes in memory, and tells a damaged one from a sound one.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context as _, Result, ensure};
use tantivy::directory::RamDirectory;
use tantivy::{Index, IndexSettings, TantivyError};

use super::directory::{Checked, Damage, Overlay};
use super::file_table::FileTable;
use super::schema;
use super::snapshot::{Damaged, Snapshot, tantivy_folder};
use crate::store::{self, ProjectStore};

/// Another process may commit while the index is being opened.
const OPEN_ATTEMPTS: usize = 3;

/// How much of an index is checked for damage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    /// Each part when it is read.
    AsRead,
    /// All of it, before it is used.
    Whole,
}

/// An index as of one commit.
pub struct Opened {
    pub index: Index,
    /// `None` before the first commit.
    pub snapshot: Option<Snapshot>,
    pub table: FileTable,
    pub damage: Damage,
}

impl Opened {
    /// `None` if there is no index, or it is damaged or from another version.
    pub fn on_disk(project: &ProjectStore, check: Check) -> Option<Self> {
        Self::open(project, check, || Checked::on_disk(tantivy_folder(project)))
    }

    /// As [`Self::on_disk`], but an update of this one leaves the disk as it is.
    pub fn changed_in_memory(project: &ProjectStore, check: Check) -> Option<Self> {
        Self::open(project, check, || Ok(Checked::in_memory(Overlay::over(&tantivy_folder(project))?)))
    }

    /// Deletes the index on disk, and starts an empty one.
    pub fn replace_on_disk(project: &ProjectStore) -> Result<Self> {
        clear(project)?;
        Self::empty(Checked::on_disk(tantivy_folder(project))?)
    }

    pub fn empty_in_memory() -> Result<Self> {
        Self::empty(Checked::in_memory(RamDirectory::create()))
    }

    /// Whether no other process has made a commit since this was opened.
    pub fn is_latest(&self) -> bool {
        self.index.load_metas().is_ok_and(|it| it.payload.as_ref() == Some(&self.table.commit))
    }

    fn empty(directory: Checked) -> Result<Self> {
        let damage = directory.damage.clone();
        let index = Index::create(directory, schema::schema(), IndexSettings::default())?;
        Ok(Self { index, snapshot: None, table: FileTable::default(), damage })
    }

    fn open(project: &ProjectStore, check: Check, directory: impl Fn() -> Result<Checked>) -> Option<Self> {
        (0..OPEN_ATTEMPTS)
            .find_map(|_| unless_damaged(|| Self::checked(directory()?, project, check)).ok()?)
    }

    fn checked(directory: Checked, project: &ProjectStore, check: Check) -> Result<Self> {
        let damage = directory.damage.clone();
        let index = Index::open(directory)?;
        let snapshot = Snapshot::of(&index, &damage)?;
        let table = FileTable::load(&project.index_folder(), &snapshot.commit).context(Damaged)?;
        ensure!(index.schema() == schema::schema(), Damaged);
        ensure!(check == Check::AsRead || index.validate_checksum()?.is_empty(), Damaged);
        Ok(Self { index, snapshot: Some(snapshot.pinned()?), table, damage })
    }
}

/// Deletes a project's index, and leaves its folder empty.
pub fn clear(project: &ProjectStore) -> std::io::Result<()> {
    if project.index_folder().exists() {
        fs::remove_dir_all(project.index_folder())?;
    }
    store::create_folder(&tantivy_folder(project))
}

/// `None` if `work` finds the index damaged, which can also make tantivy panic. Any other error is passed on.
pub fn unless_damaged<T>(work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => Ok(Some(result)),
        Ok(Err(error)) if !is_damage(&error) => Err(error),
        _ => Ok(None),
    }
}

pub fn is_damage(error: &anyhow::Error) -> bool {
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
