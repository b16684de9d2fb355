//! Finds the files to index. It opens only those that have no extension, to see if they are scripts.

use std::fs::{File, Metadata};
use std::io::Read as _;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::lang::dialect::{Dialect, may_be_script};
use crate::lang::files;
use crate::store::{ProjectStore, canonical};

const FIRST_LINE_BYTES: u64 = 256;
/// Other people's code, in a project whose ignore files do not say so.
pub const DEPENDENCY_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];

/// Changes whenever a file's content may have. The change time catches a restored mtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    size: u64,
    modified: SystemTime,
    changed: (i64, i64),
    inode: u64,
}

pub struct Listing {
    /// Source files and manifests, sorted by path.
    pub found: Vec<Found>,
    /// Code in other languages, templates and settings.
    pub others: Vec<String>,
    /// One for each file that cannot be indexed.
    pub warnings: Vec<String>,
}

pub struct Found {
    pub path: String,
    /// `None` when it cannot be relied on, and the file must be read.
    pub stamp: Option<Stamp>,
}

#[cfg(unix)]
fn stamp(metadata: &Metadata) -> Option<Stamp> {
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;

    /// A second write within one tick of a file system's clock would leave the stamp as it is.
    const COARSEST_CLOCK: Duration = Duration::from_secs(2);

    let changed = SystemTime::UNIX_EPOCH + Duration::from_secs(metadata.ctime().try_into().ok()?);
    let modified = metadata.modified().ok().filter(|time| *time >= SystemTime::UNIX_EPOCH)?;
    let stamp = Stamp {
        size: metadata.len(),
        modified,
        changed: (metadata.ctime(), metadata.ctime_nsec()),
        inode: metadata.ino(),
    };
    changed.elapsed().is_ok_and(|age| age > COARSEST_CLOCK).then_some(stamp)
}

/// Without a change time, only a file's content can tell.
#[cfg(not(unix))]
fn stamp(_: &Metadata) -> Option<Stamp> {
    None
}

pub fn check_root(root: &Path) -> Result<()> {
    ensure!(root.is_dir(), "{} is not a folder", root.display());
    let holds_home = std::env::home_dir().is_some_and(|home| canonical(&home).starts_with(root));
    ensure!(
        root.parent().is_some() && !holds_home,
        "{} is a home folder or holds one, so it is not indexed. Run press in a project's own folder",
        root.display()
    );
    Ok(())
}

fn entries(project: &ProjectStore) -> ignore::Walk {
    let mut walker = ignore::WalkBuilder::new(&project.root);
    // As in git, the ignore files above a repository or a worktree do not apply to it.
    walker.parents(false).require_git(false).filter_entry(|entry| {
        entry.depth() == 0 || !DEPENDENCY_FOLDERS.iter().any(|name| entry.file_name() == *name)
    });
    walker.build()
}

fn is_source(entry: &ignore::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    if !may_be_script(&name) {
        return Dialect::knows(&name);
    }
    // A FIFO would never open.
    let file = entry.file_type().filter(|kind| kind.is_file()).and_then(|_| File::open(entry.path()).ok());
    let mut start = Vec::new();
    file.is_some_and(|file| file.take(FIRST_LINE_BYTES).read_to_end(&mut start).is_ok())
        && Dialect::of(&name, &String::from_utf8_lossy(&start)).is_some()
}

/// Stops at the first file that would be indexed.
pub fn has_code(project: &ProjectStore) -> bool {
    let is_code =
        |entry: ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_file()) && is_source(&entry);
    check_root(&project.root).is_ok() && entries(project).flatten().any(is_code)
}

/// Whether a build would take a file at this path, were it there and not ignored.
pub fn is_source_path(path: &str) -> bool {
    let is_skipped = |part: &str| part.starts_with('.') || DEPENDENCY_FOLDERS.contains(&part);
    Dialect::knows(path) && !path.split('/').any(is_skipped)
}

pub fn walk(project: &ProjectStore) -> Listing {
    let (mut found, mut others, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for entry in entries(project) {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => continue,
            Ok(entry) => entry,
            Err(error) => {
                warnings.push(format!("left out {error}"));
                continue;
            }
        };
        let name = entry.file_name().to_string_lossy();
        if !is_source(&entry) {
            if files::may_name_code(&name) && !entry.path_is_symlink() {
                others.push(project.relative(entry.path()));
            }
            if Dialect::of_manifest(&name).is_none() {
                continue;
            }
        }
        let path = project.relative(entry.path());
        match entry.path().metadata() {
            // A link's target is indexed under its own name, if it is in the project at all.
            Ok(_) if entry.path_is_symlink() => {}
            Ok(metadata) => found.push(Found { path, stamp: stamp(&metadata) }),
            Err(error) => warnings.push(format!("left out {path}: {error}")),
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    warnings.sort();
    Listing { found, others, warnings }
}
