//! Brings the index on disk up to date, under the build lock.

use anyhow::{Context as _, Result};

use super::changes::Changes;
use super::current::Current;
use super::journal::Journal;
use super::progress::{BuildLock, Status};
use super::shelf::Shelf;
use super::siblings;
use super::storage::{Check, Opened, unless_damaged};
use super::update::{Report, Update, Updated};
use super::walk::{self, KnownFiles, Listing};
use crate::lang::dialect::Dialect;
use crate::store::{ProjectStore, Store};
use crate::syntax;

const STACK_BYTES: usize = 64 << 20;

/// Updates the index, after waiting for any other build. With `force`, all earlier work is discarded first.
pub fn build(
    store: &Store,
    project: &ProjectStore,
    force: bool,
    show: &(dyn Fn(Status) + Sync),
) -> Result<(Report, Current)> {
    walk::check_root(&project.root)?;
    store.create()?;
    let built =
        in_pool(|| {
            let builder = Builder { project, lock: BuildLock::wait_for(project)?, show };
            let (listing, opened) = walk_and_open(project, || {
                if force { None } else { builder.own_or_siblings(store, Check::Whole) }
            });
            if force {
                Shelf::of(project).clear();
                Journal::delete(project);
            }
            // The old index is replaced only if it is damaged. After any other failure, such as a full disk, its last
            // commit still stands.
            let update = |opened: Opened| {
                let changes = Changes::of(project, &listing, &opened.table);
                unless_damaged(|| builder.update(opened, &changes))
            };
            let Updated { opened, report } = match opened.map(update).transpose()?.flatten() {
                Some(updated) => updated,
                None => builder.start_afresh(&listing)?,
            };
            Ok((report, Current::of(opened, listing)?))
        });
    built.with_context(|| format!("cannot write the index in {}", project.index_folder().display()))
}

/// The index for the hook, if bringing it up to date is little work and no other build is under way.
pub fn current_if_at_hand(store: &Store, project: &ProjectStore) -> Result<Option<Current>> {
    if walk::check_root(&project.root).is_err() {
        return Ok(None);
    }
    store.create()?;
    in_pool(|| {
        let Ok(lock) = BuildLock::take(project) else { return Ok(None) };
        let builder = Builder { project, lock, show: &|_| {} };
        let (listing, opened) = walk_and_open(project, || Opened::on_disk(project, Check::AsRead));
        let changes = Changes::since(project, &listing, opened.as_ref());
        let updated = match opened {
            _ if !changes.are_few() => return Ok(None),
            Some(opened) => builder.update(opened, &changes)?,
            None => builder.start_afresh(&listing)?,
        };
        Current::of(updated.opened, listing).map(Some)
    })
}

/// How many source files and manifests a build would add, parse again or remove, and the index as it is stored. `None` without a sound one.
pub fn stale_files(project: &ProjectStore) -> Option<(usize, Current)> {
    let opened = Opened::on_disk(project, Check::Whole)?;
    let listing = walk::walk(project);
    let is_of_code = |path: &&str| {
        let was_code = opened.table.files.get(*path).is_some_and(|state| state.dialect.is_some());
        was_code || walk::is_source_path(path) || Dialect::of_manifest(path).is_some()
    };
    let stale = Changes::of(project, &listing, &opened.table).paths().into_iter().filter(is_of_code).count();
    Some((stale, Current::of(opened, listing).ok()?))
}

/// Lists the files and opens the index, at the same time.
pub(super) fn walk_and_open(
    project: &ProjectStore,
    open: impl FnOnce() -> Option<Opened> + Send,
) -> (Listing, Option<Opened>) {
    walk::walk_beside(project, || {
        let opened = open();
        let paths = opened.iter().flat_map(|it| it.table.files.keys().cloned()).collect();
        (KnownFiles::look_at(project, paths), opened)
    })
}

/// Runs `work` on threads with large stacks, as parsing and resolving recur deeply.
pub(super) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?.install(work)
}

pub(super) struct Builder<'a> {
    pub project: &'a ProjectStore,
    pub lock: BuildLock,
    pub show: &'a (dyn Fn(Status) + Sync),
}

impl Builder<'_> {
    /// The project's index. If it has none, it is given that of another worktree, if there is one.
    pub fn own_or_siblings(&self, store: &Store, check: Check) -> Option<Opened> {
        Opened::on_disk(self.project, check).or_else(|| {
            siblings::of(store, self.project)
                .iter()
                .find_map(|it| siblings::adopt(it, self.project, check).ok())
        })
    }

    pub fn update(&self, opened: Opened, changes: &Changes<'_>) -> Result<Updated> {
        self.project.create()?;
        let progress = |status: Status| {
            self.lock.publish(status);
            (self.show)(status);
            Ok(())
        };
        let folder = self.project.index_folder();
        Update {
            project: self.project,
            folder: Some(&folder),
            progress: &progress,
            extractor: Some(syntax::extract),
        }
        .run(opened, changes)
    }

    pub fn start_afresh(&self, listing: &Listing) -> Result<Updated> {
        let empty = Opened::replace_on_disk(self.project)?;
        let changes = Changes::of(self.project, listing, &empty.table);
        self.update(empty, &changes)
    }
}
