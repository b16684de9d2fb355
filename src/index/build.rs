//! Gets an index that is up to date: on disk, or where that would mean waiting or cannot be written, in memory.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use tantivy::directory::RamDirectory;
use tantivy::{Directory, Index};

use super::manifest::Manifest;
use super::schema;
use super::snapshot::{DAMAGED, Snapshot};
use super::update::{Changes, Progress, update};
use super::walk::{self, Listing};
use crate::store::{self, ProjectStore, Store};

const STACK_BYTES: usize = 64 << 20;
/// Another process may commit while the index is being opened.
const OPEN_ATTEMPTS: usize = 3;
const LOCK: &str = "build.lock";

/// An index of the files as they are now.
pub struct Current {
    pub snapshot: Snapshot,
    /// Sorted.
    pub files: Vec<String>,
    /// Source files that could not be parsed.
    pub left_out: Vec<String>,
    /// Code in other languages, templates and settings.
    pub others: Vec<String>,
}

#[derive(Default)]
pub struct Report {
    pub parsed: usize,
    pub removed: usize,
    pub symbols: usize,
    pub calls: usize,
    pub warnings: Vec<String>,
}

/// An index as of one commit, checked for damage.
pub(super) struct Opened {
    pub index: Index,
    /// `None` before the first commit.
    pub snapshot: Option<Snapshot>,
    pub manifest: Manifest,
}

/// Waits for any other build. `progress` is told how many files are parsed, and of how many.
pub fn build(
    store: &Store,
    project: &ProjectStore,
    force: bool,
    progress: Progress<'_>,
) -> Result<(Report, Current)> {
    walk::check_root(&project.root)?;
    store.create()?;
    let attempt = || {
        let _lock = store::locked(&project.folder.join(LOCK))?;
        let (listing, opened) = rayon::join(|| walk::walk(project), || (!force).then(|| on_disk(project))?);
        let (opened, report) = update_on_disk(project, opened, &listing, progress)?;
        Ok((report, Current::of(opened, listing)?))
    };
    in_pool(attempt)
        .with_context(|| format!("cannot write the index in {}", project.index_folder().display()))
}

/// Never waits for another build, and needs no store that can be written.
pub fn current(store: &Store, project: &ProjectStore) -> Result<Current> {
    walk::check_root(&project.root)?;
    in_pool(|| {
        let (listing, opened) = rayon::join(|| walk::walk(project), || on_disk(project));
        let lock = || store.create().and_then(|()| Ok(store::locked_now(&project.folder.join(LOCK))?));
        if let Some(opened) = opened {
            let changes = Changes::of(project, &listing, &opened.manifest);
            if changes.count() == 0 {
                // New stamps spare the next query some reading, and are worth no more than a try.
                if changes.carried != opened.manifest
                    && let Ok(_lock) = lock()
                {
                    let _ = changes.carried.save(&project.index_folder());
                }
                return Current::of(opened, listing);
            }
        }
        let stored = || {
            let _lock = lock()?;
            // Opened again, as another process may have done the work by now.
            update_on_disk(project, on_disk(project), &listing, &|_, _| {})
        };
        let (opened, _) = stored().or_else(|_| update_in_memory(project, &listing))?;
        Current::of(opened, listing)
    })
}

/// How many files a build would add, parse again or remove, and those that it would pass over. `None` without a
/// sound index.
pub fn stale_files(project: &ProjectStore) -> Option<(usize, Vec<String>)> {
    let (manifest, listing) = (on_disk(project)?.manifest, walk::walk(project));
    Some((Changes::of(project, &listing, &manifest).count(), listing.others))
}

/// Parsing and resolving recur deeply.
fn in_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?.install(work)
}

fn update_on_disk(
    project: &ProjectStore,
    opened: Option<Opened>,
    listing: &Listing,
    progress: Progress<'_>,
) -> Result<(Opened, Report)> {
    project.create()?;
    let folder = project.index_folder();
    let run = |opened: Opened| update(project, opened, listing, Some(&folder), progress);
    match opened.and_then(|opened| unless_damaged(|| run(opened))) {
        Some(updated) => Ok(updated),
        None => run(Opened::empty(create(&folder)?)),
    }
}

fn update_in_memory(project: &ProjectStore, listing: &Listing) -> Result<(Opened, Report)> {
    let run = |opened: Opened| update(project, opened, listing, None, &|_, _| {});
    let copy = attempted(|| Opened::checked(Index::open(copy_in_memory(project)?)?, project));
    match copy.and_then(|opened| unless_damaged(|| run(opened))) {
        Some(updated) => Ok(updated),
        None => run(Opened::empty(Index::create_in_ram(schema::schema()))),
    }
}

/// A damaged index can make tantivy panic.
fn unless_damaged<T>(work: impl FnOnce() -> Result<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()?.ok()
}

fn attempted(open: impl Fn() -> Result<Opened>) -> Option<Opened> {
    (0..OPEN_ATTEMPTS).find_map(|_| unless_damaged(&open))
}

fn on_disk(project: &ProjectStore) -> Option<Opened> {
    attempted(|| Opened::checked(Index::open_in_dir(project.index_folder().join("tantivy"))?, project))
}

fn copy_in_memory(project: &ProjectStore) -> Result<RamDirectory> {
    let copy = RamDirectory::create();
    for file in store::entries(&project.index_folder().join("tantivy")) {
        // In memory, a lock is held for as long as its file is there.
        if let Some(name) = file.file_name().filter(|_| file.extension().is_none_or(|end| end != "lock")) {
            copy.atomic_write(Path::new(name), &fs::read(&file)?)?;
        }
    }
    Ok(copy)
}

fn create(folder: &Path) -> Result<Index> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    store::create_folder(&folder.join("tantivy"))?;
    Ok(Index::create_in_dir(folder.join("tantivy"), schema::schema())?)
}

impl Opened {
    fn empty(index: Index) -> Self {
        Self { index, snapshot: None, manifest: Manifest::default() }
    }

    fn checked(index: Index, project: &ProjectStore) -> Result<Self> {
        let snapshot = Snapshot::of(&index)?;
        let manifest = Manifest::load(&project.index_folder(), &snapshot.commit).context(DAMAGED)?;
        ensure!(index.schema() == schema::schema() && index.validate_checksum()?.is_empty(), DAMAGED);
        Ok(Self { index, snapshot: Some(snapshot.pinned()?), manifest })
    }
}

impl Current {
    fn of(opened: Opened, listing: Listing) -> Result<Self> {
        let (mut files, mut left_out) = (Vec::new(), Vec::new());
        for (path, seen) in opened.manifest.files {
            if seen.dialect.is_some() {
                files.push(path);
            } else if seen.is_left_out {
                left_out.push(path);
            }
        }
        Ok(Self { snapshot: opened.snapshot.context(DAMAGED)?, files, left_out, others: listing.others })
    }
}
