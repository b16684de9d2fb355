//! Gets an index that is up to date: on disk, or where that would mean waiting or cannot be written, in memory.

use anyhow::{Context as _, Result};

use super::changes::Changes;
use super::current::Current;
use super::file_table::FileTable;
use super::snapshot::Damaged;
use super::storage::{Opened, unless_damaged};
use super::update::{Progress, Report, Update, Updated};
use super::walk::{self, Listing};
use crate::lang::dialect::Dialect;
use crate::store::{self, ProjectStore, Store};
use crate::syntax;

const STACK_BYTES: usize = 64 << 20;
/// So many files are parsed in a fraction of a second.
const FEW_CHANGES: usize = 60;
const LOCK: &str = "build.lock";
const NO_PROGRESS: Progress<'_> = &|_, _| {};

/// Updates the index on disk, after waiting for any other build. With `force`, the old index is discarded first.
pub fn build(
    store: &Store,
    project: &ProjectStore,
    force: bool,
    progress: Progress<'_>,
) -> Result<(Report, Current)> {
    walk::check_root(&project.root)?;
    store.create()?;
    let built = in_pool(|| {
        let _lock = store::locked(&project.folder.join(LOCK))?;
        let open = || if force { None } else { Opened::on_disk(project) };
        let (listing, opened) = rayon::join(|| walk::walk(project), open);
        let Updated { opened, report } = update_on_disk(project, opened, &listing, progress)?;
        Ok((report, finished(opened, listing)?))
    });
    built.with_context(|| format!("cannot write the index in {}", project.index_folder().display()))
}

/// The index for a query. This never waits for another build, and needs no store that can be written.
pub fn current(store: &Store, project: &ProjectStore) -> Result<Current> {
    walk::check_root(&project.root)?;
    let try_lock = || {
        store.create()?;
        anyhow::Ok(store::locked_now(&project.folder.join(LOCK))?)
    };
    in_pool(|| {
        let (listing, opened) = rayon::join(|| walk::walk(project), || Opened::on_disk(project));
        if let Some(opened) = opened {
            let changes = Changes::of(project, &listing, &opened.table);
            if changes.count() == 0 {
                if changes.carried != opened.table
                    && let Ok(_lock) = try_lock()
                {
                    // New stamps only spare the next query some reading, so a failure to save them costs nothing else.
                    let _ = changes.carried.save(&project.index_folder());
                }
                return finished(opened, listing);
            }
        }
        // It is opened again under the lock, as another process may have done the work by now.
        let on_disk = try_lock()
            .and_then(|_lock| update_on_disk(project, Opened::on_disk(project), &listing, NO_PROGRESS));
        // The query can still be answered. `press build` says why the disk could not be written.
        let updated = on_disk.or_else(|_| update_in_memory(project, &listing))?;
        finished(updated.opened, listing)
    })
}

/// The index for the hook, if bringing it up to date is little work and no other build is under way.
pub fn current_if_at_hand(store: &Store, project: &ProjectStore) -> Result<Option<Current>> {
    if walk::check_root(&project.root).is_err() {
        return Ok(None);
    }
    store.create()?;
    in_pool(|| {
        let Ok(_lock) = store::locked_now(&project.folder.join(LOCK)) else { return Ok(None) };
        let (listing, opened) = rayon::join(|| walk::walk(project), || Opened::on_disk(project));
        let empty = FileTable::default();
        let changes = Changes::of(project, &listing, opened.as_ref().map_or(&empty, |it| &it.table));
        if changes.count() > FEW_CHANGES {
            return Ok(None);
        }
        let updated = update_on_disk(project, opened, &listing, NO_PROGRESS)?;
        finished(updated.opened, listing).map(Some)
    })
}

/// How many source files and manifests a build would add, parse again or remove, and the index as it is stored. `None` without a sound one.
pub fn stale_files(project: &ProjectStore) -> Option<(usize, Current)> {
    let opened = Opened::on_disk(project)?;
    let listing = walk::walk(project);
    let is_of_code = |path: &&str| {
        let was_code = opened.table.files.get(*path).is_some_and(|state| state.dialect.is_some());
        was_code || walk::is_source_path(path) || Dialect::of_manifest(path).is_some()
    };
    let stale = Changes::of(project, &listing, &opened.table).paths().into_iter().filter(is_of_code).count();
    Some((stale, finished(opened, listing).ok()?))
}

/// Runs `work` on threads with large stacks, as parsing and resolving recur deeply.
fn in_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?.install(work)
}

/// The old index is replaced only if it is damaged. After any other failure, such as a full disk, its last commit
/// still stands.
fn update_on_disk(
    project: &ProjectStore,
    opened: Option<Opened>,
    listing: &Listing,
    progress: Progress<'_>,
) -> Result<Updated> {
    project.create()?;
    let folder = project.index_folder();
    let update = Update { project, listing, folder: Some(&folder), progress, extractor: syntax::extract };
    if let Some(opened) = opened
        && let Some(updated) = unless_damaged(|| update.run(opened))?
    {
        return Ok(updated);
    }
    update.run(Opened::replace_on_disk(project)?)
}

fn update_in_memory(project: &ProjectStore, listing: &Listing) -> Result<Updated> {
    let update = Update { project, listing, folder: None, progress: NO_PROGRESS, extractor: syntax::extract };
    if let Some(copy) = Opened::copied_to_memory(project)
        && let Some(updated) = unless_damaged(|| update.run(copy))?
    {
        return Ok(updated);
    }
    update.run(Opened::empty_in_memory())
}

fn finished(opened: Opened, listing: Listing) -> Result<Current> {
    Ok(Current::new(opened.snapshot.context(Damaged)?, opened.table.files, listing))
}
