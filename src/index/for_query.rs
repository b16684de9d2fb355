//! Gets a query an index of the files as they are, within the time that it may take.
//!
//! A query takes in a little work by itself. For more it starts a build in a process of its own, which goes on if the
//! query ends, and waits for that or for one that is running. Where nothing can be written, it works in memory.

use std::io::{self, ErrorKind};
use std::process::Child;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::build::{Builder, in_pool, walk_and_open};
use super::changes::Changes;
use super::current::Current;
use super::progress::{BuildLock, Status};
use super::storage::{Check, Opened, unless_damaged};
use super::unbuilt::Unbuilt;
use super::update::Update;
use super::walk::{self, Listing};
use super::{siblings, snapshot, stopgap};
use crate::store::{ProjectStore, Store};
use crate::syntax;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What a query needs of the index.
#[derive(Clone, Copy)]
pub struct Need<'a> {
    /// What it asks about, if the files that have these words would do for an answer.
    pub subject: Option<&'a str>,
    /// How long it may wait for a build. `None` is for as long as that takes.
    pub wait: Option<Duration>,
    pub check: Check,
    pub start_build: &'a (dyn Fn() -> io::Result<Child> + Sync),
}

/// What is to be done after one look at the files and the index.
enum Step {
    Use(Box<Opened>),
    LookAgain,
    WaitForBuild,
    GiveUp(Unbuilt),
}

/// Fails with [`Unbuilt`] if the time is up, and the query has no subject.
pub fn current(store: &Store, project: &ProjectStore, need: Need<'_>) -> Result<Current> {
    walk::check_root(&project.root)?;
    let deadline = need.wait.and_then(|wait| Instant::now().checked_add(wait));
    let mut query = Query { store, project, need, deadline, started_build: None };
    in_pool(|| {
        loop {
            let check = query.need.check;
            let (listing, own) = walk_and_open(project, || Opened::on_disk(project, check));
            let unbuilt = match query.step(&listing, own)? {
                Step::Use(opened) => return Current::of(*opened, listing),
                Step::LookAgain => continue,
                Step::WaitForBuild if query.outwait_build() => continue,
                Step::WaitForBuild => Unbuilt::Building(BuildLock::published(project)),
                Step::GiveUp(unbuilt) => unbuilt,
            };
            return stopgap::index(project, need.subject.ok_or(unbuilt)?, unbuilt);
        }
    })
}

struct Query<'a> {
    store: &'a Store,
    project: &'a ProjectStore,
    need: Need<'a>,
    deadline: Option<Instant>,
    /// It starts one at most.
    started_build: Option<Child>,
}

impl Query<'_> {
    fn step(&mut self, listing: &Listing, own: Option<Opened>) -> Result<Step> {
        let project = self.project;
        let mut known = None;
        if let Some(mut own) = own {
            let changes = Changes::of(project, listing, &own.table);
            if changes.is_empty() {
                if changes.stamps_differ
                    && let Ok(_lock) = BuildLock::take(project)
                {
                    // New stamps only spare the next query some reading, so a failure to save them costs nothing else.
                    changes.carry(&mut own.table);
                    let _ = own.table.save(&project.index_folder());
                }
                return Ok(Step::Use(Box::new(own)));
            }
            known = Some((own, changes));
        }
        match self.store.create().map_err(io::Error::other).and_then(|()| BuildLock::take(project)) {
            Ok(lock) => {
                // The query can still be answered. `press build` says why the disk could not be written.
                self.on_disk(lock, listing, known).or_else(|_| self.in_memory(listing, false))
            }
            Err(error) => {
                self.in_memory(listing, error.kind() == ErrorKind::WouldBlock || BuildLock::is_held(project))
            }
        }
    }

    fn on_disk(
        &mut self,
        lock: BuildLock,
        listing: &Listing,
        known: Option<(Opened, Changes<'_>)>,
    ) -> Result<Step> {
        let builder = Builder { project: self.project, lock, show: &|_| {} };
        let (opened, changes) = match known {
            Some((opened, _)) if !opened.is_latest() => return Ok(Step::LookAgain),
            Some((opened, changes)) => (Some(opened), changes),
            None => {
                let opened = builder.own_or_siblings(self.store, self.need.check);
                let changes = Changes::since(self.project, listing, opened.as_ref());
                (opened, changes)
            }
        };
        if !changes.are_quick() {
            ensure!(self.started_build.is_none(), "the build that this query started has failed");
            self.started_build = Some((self.need.start_build)()?);
            return Ok(Step::WaitForBuild);
        }
        let updated = match opened {
            Some(opened) => unless_damaged(|| builder.update(opened, &changes))?,
            None => Some(builder.start_afresh(listing)?),
        };
        self.after_update(updated.map(|it| it.opened))
    }

    fn in_memory(&mut self, listing: &Listing, is_build_running: bool) -> Result<Step> {
        let check = self.need.check;
        let stored = Opened::changed_in_memory(self.project, check).or_else(|| {
            siblings::of(self.store, self.project).iter().find_map(|it| Opened::changed_in_memory(it, check))
        });
        let changes = Changes::since(self.project, listing, stored.as_ref());
        if is_build_running && !changes.are_few() {
            return Ok(Step::WaitForBuild);
        }
        let is_quick = changes.are_quick();
        let progress = |status: Status| {
            ensure!(is_quick || self.may_end_in_time(Some(status)), Unbuilt::CannotWrite);
            Ok(())
        };
        let update = Update {
            project: self.project,
            folder: None,
            progress: &progress,
            extractor: Some(syntax::extract),
        };
        match unless_damaged(|| update.run(stored.map_or_else(Opened::empty_in_memory, Ok)?, &changes)) {
            Err(error) if error.is::<Unbuilt>() => Ok(Step::GiveUp(Unbuilt::CannotWrite)),
            updated => self.after_update(updated?.map(|it| it.opened)),
        }
    }

    /// `None` is for an index that turned out to be damaged. A whole check will not let it open again.
    fn after_update(&mut self, updated: Option<Opened>) -> Result<Step> {
        if let Some(opened) = updated {
            return Ok(Step::Use(Box::new(opened)));
        }
        ensure!(self.need.check != Check::Whole, snapshot::Damaged);
        self.need.check = Check::Whole;
        Ok(Step::LookAgain)
    }

    /// Returns whether the build has ended.
    fn outwait_build(&mut self) -> bool {
        loop {
            std::thread::sleep(POLL_INTERVAL);
            let is_own_running =
                self.started_build.as_mut().is_some_and(|it| matches!(it.try_wait(), Ok(None)));
            if !is_own_running && !BuildLock::is_held(self.project) {
                return true;
            }
            if !self.may_end_in_time(BuildLock::published(self.project)) {
                return false;
            }
        }
    }

    fn may_end_in_time(&self, status: Option<Status>) -> bool {
        // An estimate may be too high by this much.
        let at_least = status.and_then(|it| it.time_left).unwrap_or_default() / 2;
        self.deadline.is_none_or(|deadline| Instant::now() + at_least < deadline)
    }
}
