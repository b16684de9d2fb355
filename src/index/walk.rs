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
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::text;

const FIRST_LINE_BYTES: u64 = 256;
/// Folders of other people's code, which are left out even where no ignore file says so.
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
    pub files: Vec<ListedFile>,
    /// Code in other languages, templates and settings.
    pub others: Vec<String>,
    /// One for each file that cannot be indexed.
    pub warnings: Vec<String>,
}

pub struct ListedFile {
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

/// Refuses a root that is no folder, or is far too wide to be a project.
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
    if !entry.file_type().is_some_and(|kind| kind.is_file()) {
        return false;
    }
    let Ok(file) = File::open(entry.path()) else { return false };
    let mut start = Vec::new();
    if file.take(FIRST_LINE_BYTES).read_to_end(&mut start).is_err() {
        return false;
    }
    Dialect::of(&name, &String::from_utf8_lossy(&start)).is_some()
}

/// Whether the project has any file that would be indexed. It stops at the first.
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
    let mut found = Vec::new();
    let mut others = Vec::new();
    let mut warnings = Vec::new();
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
            Ok(metadata) => found.push(ListedFile { path, stamp: stamp(&metadata) }),
            Err(error) => warnings.push(format!("left out {path}: {error}")),
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    warnings.sort();
    Listing { files: found, others, warnings }
}

/// The text of a listed file.
pub fn read(project: &ProjectStore, path: &str) -> std::io::Result<String> {
    text::read(&project.root.join(path), MAX_SOURCE_BYTES)
}
