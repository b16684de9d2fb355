//! Finds the files to index, without opening any.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::store::{Project, canonical};
use crate::syntax::language::{self, Dialect};
use crate::text::{file_name, fits_any};

/// A second write within one tick of a file system's clock would leave the stamp as it is.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);
/// Other people's code, in a project whose ignore files do not say so.
const DEPENDENCY_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];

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

pub fn is_manifest(path: &str) -> bool {
    fits_any(language::all().iter().flat_map(|language| &language.modules.manifests), file_name(path))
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

fn entries(project: &Project) -> ignore::Walk {
    let mut walker = ignore::WalkBuilder::new(&project.root);
    walker.require_git(false).filter_entry(|entry| {
        entry.depth() == 0 || !DEPENDENCY_FOLDERS.iter().any(|name| entry.file_name() == *name)
    });
    walker.build()
}

/// Stops at the first file that would be indexed.
pub fn has_code(project: &Project) -> bool {
    let is_code = |entry: ignore::DirEntry| {
        entry.file_type().is_some_and(|kind| kind.is_file())
            && Dialect::of(&entry.file_name().to_string_lossy()).is_some()
    };
    check_root(&project.root).is_ok() && entries(project).flatten().any(is_code)
}

/// Whether a build would take a file at this path, were it there and not ignored.
pub fn is_source_path(path: &str) -> bool {
    let is_skipped = |part: &str| part.starts_with('.') || DEPENDENCY_FOLDERS.contains(&part);
    Dialect::of(path).is_some() && !path.split('/').any(is_skipped)
}

pub fn walk(project: &Project) -> Listing {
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
        if Dialect::of(&name).is_none() {
            if files::may_name_code(&name) && !entry.path_is_symlink() {
                others.push(project.relative(entry.path()));
            }
            if !is_manifest(&name) {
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
