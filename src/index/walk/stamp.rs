//! Tells from a file's metadata that it has not changed.

use std::fs::Metadata;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// Changes whenever a file's content may have. The change time catches a restored mtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    modified: SystemTime,
    changed: (i64, i64),
    inode: u64,
}

impl Stamp {
    #[cfg(unix)]
    pub(super) fn of(metadata: &Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        use std::time::Duration;

        /// A second write within one tick of a file system's clock would leave the stamp as it is.
        const COARSEST_CLOCK: Duration = Duration::from_secs(2);

        let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(metadata.ctime().try_into().ok()?);
        let modified = metadata.modified().ok().filter(|time| *time >= SystemTime::UNIX_EPOCH)?;
        let stamp = Self {
            size: metadata.len(),
            modified,
            changed: (metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        };
        changed.elapsed().is_ok_and(|age| age > COARSEST_CLOCK).then_some(stamp)
    }

    /// Without a change time, only a file's content can tell.
    #[cfg(not(unix))]
    pub(super) fn of(_: &Metadata) -> Option<Self> {
        None
    }
}
