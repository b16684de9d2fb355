//! The lock that lets one process build, and what that process tells the others of how far it is.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::store::{self, ProjectStore};

const STATUS: &str = "build.status";
const TELLING_INTERVAL_MS: u64 = 200;
/// The first files of a phase say little of its pace.
const TIME_TO_ESTIMATE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Parsing,
    Resolving,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub phase: Phase,
    /// In files.
    pub done: usize,
    pub total: usize,
    /// Of this phase, at its pace so far.
    pub time_left: Option<Duration>,
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let phase = if self.phase == Phase::Parsing { "parsed" } else { "resolved" };
        write!(formatter, "{} of {} files {phase}", self.done, self.total)
    }
}

/// Is told of an update's status a few times a second. An error from it ends the update.
pub type Progress<'a> = &'a (dyn Fn(Status) -> Result<()> + Sync);

/// Counts the files of one phase.
pub struct Counter<'a> {
    progress: Progress<'a>,
    phase: Phase,
    total: usize,
    done: AtomicUsize,
    started: Instant,
    /// How many intervals had passed when `progress` was last told.
    told_at: AtomicU64,
}

impl<'a> Counter<'a> {
    pub fn new(progress: Progress<'a>, phase: Phase, total: usize) -> Self {
        Self { progress, phase, total, done: 0.into(), started: Instant::now(), told_at: 0.into() }
    }

    pub fn count_one(&self) -> Result<()> {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let elapsed = self.started.elapsed();
        let intervals = elapsed.as_millis() as u64 / TELLING_INTERVAL_MS;
        if self.told_at.fetch_max(intervals, Ordering::Relaxed) >= intervals {
            return Ok(());
        }
        let time_left =
            (elapsed >= TIME_TO_ESTIMATE).then(|| elapsed.mul_f64((self.total - done) as f64 / done as f64));
        (self.progress)(Status { phase: self.phase, done, total: self.total, time_left })
    }
}

/// The right to write a project's index.
pub struct BuildLock {
    _file: File,
    status: PathBuf,
}

impl BuildLock {
    pub fn wait_for(project: &ProjectStore) -> io::Result<Self> {
        Ok(Self::new(store::locked(&project.build_lock())?, project))
    }

    /// Fails with `WouldBlock` if another process has it.
    pub fn take(project: &ProjectStore) -> io::Result<Self> {
        Ok(Self::new(store::locked_now(&project.build_lock())?, project))
    }

    fn new(file: File, project: &ProjectStore) -> Self {
        let status = project.folder.join(STATUS);
        // It is that of a build that was killed.
        let _ = fs::remove_file(&status);
        Self { _file: file, status }
    }

    /// Keeps builds from starting while the file is open, and fails if one is running. It needs no right to write.
    pub fn hold_off(project: &ProjectStore) -> Result<File, TryLockError> {
        let file = File::open(project.build_lock()).map_err(TryLockError::Error)?;
        file.try_lock_shared()?;
        Ok(file)
    }

    pub fn is_held(project: &ProjectStore) -> bool {
        matches!(Self::hold_off(project), Err(TryLockError::WouldBlock))
    }

    /// It only informs others, so a failure to write it is no reason to stop.
    pub fn publish(&self, status: Status) {
        let _ = store::replace_checked(&self.status, &status);
    }

    /// `None` in a build's first moments.
    pub fn published(project: &ProjectStore) -> Option<Status> {
        store::read_checked(&project.folder.join(STATUS))
    }
}

impl Drop for BuildLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.status);
    }
}
