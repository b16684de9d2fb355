//! Finds a project's files. In a repository they are git's own, and elsewhere those that no ignore file leaves out.
//!
//! `from_git` and `from_folders` each list one tree. This file joins the trees, and sorts out what a build must read.

mod from_folders;
mod from_git;
mod sample;
mod stamp;
mod tree;

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::omission::{Cause, Omission};
use crate::lang::dialect::{Dialect, may_be_script};
use crate::lang::files::{self, Purpose};
use crate::lang::format::Format;
use crate::resolve::paths::{ancestors, folder_of, join};
use crate::store::{ProjectStore, canonical};
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::decode::{self, Decoded};
use crate::util::git;
pub use from_folders::has_code;
pub use from_git::ignored_repositories;
pub use sample::source_sample;
pub use stamp::Stamp;
use tree::{Entry, Tree};

/// Paths are from the project's root.
#[derive(Default)]
pub struct Listing {
    /// The files that a build reads, sorted by path: code, manifests, documents and settings.
    pub files: Vec<ListedFile>,
    /// All the others, sorted. They have not been looked at, so one may be gone, or be a link by now.
    pub others: Vec<String>,
    /// The real path of each symbolic link that leads to a file or a folder of the project.
    pub symlinks: BTreeMap<String, String>,
    /// The name of the project's folder, if that is a Python package. Nothing else in the index depends on where it is.
    pub root_package: String,
    /// The folder of each submodule, and of each other repository inside the project, outermost first.
    pub repositories: Vec<String>,
    pub omissions: Vec<Omission>,
}

pub struct ListedFile {
    pub path: String,
    pub size: u64,
    /// `None` when it cannot be relied on, and the file must be read.
    pub stamp: Option<Stamp>,
}

/// What a path that was listed turns out to be.
enum Found {
    File(ListedFile),
    Other(String),
    Symlink(String, String),
    Omitted(Omission),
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

/// Whether a build would take definitions from a file at this path, going by its name.
pub fn is_source_path(path: &str) -> bool {
    (Dialect::knows(path) || Format::of(path) == Some(Format::Sql)) && !files::is_in_dependency_folder(path)
}

/// Whether a build reads the file. Of documents and settings it takes those that `explore` may name.
fn is_read_by_build(path: &str) -> bool {
    let has_sections =
        || Format::of(path).is_some() && files::purpose(path) != Purpose::Bulk && !files::is_test(path);
    let may_be_code = || may_be_script(path) || Dialect::of_manifest(path).is_some();
    is_source_path(path) || has_sections() || (may_be_code() && !files::is_in_dependency_folder(path))
}

/// The files that a build has read before, and that are still plain files, as they are now.
#[derive(Default)]
pub struct KnownFiles(FxHashMap<String, (u64, Option<Stamp>)>);

impl KnownFiles {
    pub fn look_at(project: &ProjectStore, paths: Vec<String>) -> Self {
        let look = |path: String| {
            let metadata = project.root.join(&path).symlink_metadata().ok().filter(|it| it.is_file())?;
            Some((path, (metadata.len(), Stamp::of(&metadata))))
        };
        Self(paths.into_par_iter().filter_map(look).collect())
    }
}

pub fn walk(project: &ProjectStore) -> Listing {
    let (listing, ()) = walk_beside(project, || (KnownFiles::default(), ()));
    listing
}

/// Runs `meanwhile` while git lists the files. What that finds out about them need not be asked afterwards.
pub fn walk_beside<T: Send>(
    project: &ProjectStore,
    meanwhile: impl FnOnce() -> (KnownFiles, T) + Send,
) -> (Listing, T) {
    let ((mut listing, entries), (known, result)) = rayon::join(|| list_all(project), meanwhile);
    let examined = entries.into_par_iter().filter_map(|entry| match known.0.get(&entry.path) {
        Some(&(size, stamp)) => Some(Found::File(ListedFile { path: entry.path, size, stamp })),
        None => examine(project, entry),
    });
    for found in examined.collect::<Vec<_>>() {
        match found {
            Found::File(file) => listing.files.push(file),
            Found::Other(path) => listing.others.push(path),
            Found::Symlink(link, target) => _ = listing.symlinks.insert(link, target),
            Found::Omitted(omission) => listing.omissions.push(omission),
        }
    }
    drop_files_behind_links(&project.root, &mut listing.files);
    listing.drop_linked_secrets();
    listing.omissions.sort();
    if listing.files.iter().any(|it| it.path.starts_with("__init__.")) {
        listing.root_package = project.root.file_name().unwrap_or_default().to_string_lossy().into();
    }
    (listing, result)
}

/// The entries of every repository in the project, sorted, and a listing that has no files yet.
fn list_all(project: &ProjectStore) -> (Listing, Vec<Entry>) {
    let mut listing = Listing::default();
    let mut entries = Vec::new();
    let mut folders = vec![String::new()];
    while !folders.is_empty() {
        let trees: Vec<Tree> = folders.par_iter().map(|folder| list(&project.root, folder)).collect();
        folders.clear();
        for tree in trees {
            entries.extend(tree.entries);
            listing.omissions.extend(tree.omissions);
            for folder in tree.repositories {
                if is_second_copy(&project.root, &folder) {
                    listing.omissions.push(Omission { path: folder, cause: Cause::Worktree });
                } else {
                    listing.repositories.push(folder.clone());
                    folders.push(folder);
                }
            }
        }
    }
    // The stash has results that only `press show` may give, under its own rules.
    if let Ok(store) = canonical(project.store_folder()).strip_prefix(&project.root) {
        entries.retain(|entry| !crate::store::is_own_path(store, Path::new(&entry.path)));
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries.dedup_by(|a, b| a.path == b.path);
    (listing, entries)
}

fn list(root: &Path, folder: &str) -> Tree {
    if !git::is_repository(&root.join(folder)) {
        return from_folders::list(root, folder);
    }
    from_git::list(root, folder).unwrap_or_else(|error| {
        let mut tree = from_folders::list(root, folder);
        let reason = format!("{error:#}").lines().next().unwrap_or_default().to_owned();
        tree.omissions.push(Omission { path: join(folder, ".git"), cause: Cause::GitFailed(reason) });
        tree
    })
}

/// Whether a folder is another worktree of a repository that the project has.
fn is_second_copy(root: &Path, folder: &str) -> bool {
    let Some(common) = main_git_folder(&root.join(folder)) else { return false };
    let own = main_git_folder(root).unwrap_or_else(|| root.join(".git"));
    common.starts_with(own) || (common.starts_with(root) && common.ends_with(".git"))
}

/// For a worktree that `git worktree add` made, the git folder that it shares with the others.
pub fn main_git_folder(worktree: &Path) -> Option<PathBuf> {
    let pointer = std::fs::read_to_string(worktree.join(".git")).ok()?;
    let own = worktree.join(pointer.strip_prefix("gitdir:")?.trim());
    let common = std::fs::read_to_string(own.join("commondir")).ok()?;
    Some(canonical(&own.join(common.trim())))
}

/// `None` for a file that is gone.
fn examine(project: &ProjectStore, Entry { path, may_be_link }: Entry) -> Option<Found> {
    let omitted = |path: String, cause: Cause| Some(Found::Omitted(Omission { path, cause }));
    let is_secret = files::holds_secrets(&path);
    let is_read = is_read_by_build(&path);
    if !is_read && !may_be_link && !is_secret {
        return Some(Found::Other(path));
    }
    let file = project.root.join(&path);
    let metadata = match file.symlink_metadata() {
        Ok(metadata) => metadata,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return None,
        Err(error) => return omitted(path, Cause::Unreadable(error.to_string())),
    };
    if metadata.is_symlink() {
        return match dunce::canonicalize(&file) {
            Ok(target) if target.starts_with(&project.root) => {
                Some(Found::Symlink(path, project.relative(&target)))
            }
            Ok(_) => omitted(path, Cause::LinkToOutside),
            Err(_) => omitted(path, Cause::BrokenLink),
        };
    }
    match (metadata.is_dir(), is_secret, is_read) {
        (true, ..) => None,
        (_, true, _) => omitted(path, Cause::Secrets),
        (_, _, true) => {
            Some(Found::File(ListedFile { path, size: metadata.len(), stamp: Stamp::of(&metadata) }))
        }
        _ => Some(Found::Other(path)),
    }
}

/// git goes on listing a tracked file when a link has taken the place of its folder, and that may lead anywhere.
fn drop_files_behind_links(root: &Path, files: &mut Vec<ListedFile>) {
    let mut folders = FxHashSet::default();
    for file in files.iter() {
        ancestors(folder_of(&file.path)).all(|folder| folders.insert(folder));
    }
    let is_link = |folder: &&str| !folder.is_empty() && root.join(folder).is_symlink();
    let links: Vec<String> = folders.into_par_iter().filter(is_link).map(str::to_owned).collect();
    files.retain(|file| !links.iter().any(|link| Path::new(&file.path).starts_with(link)));
}

impl Listing {
    /// `.env` may be a link to a file of any name.
    fn drop_linked_secrets(&mut self) {
        for (_, target) in self.symlinks.iter().filter(|(link, _)| files::holds_secrets(link)) {
            let before = self.files.len() + self.others.len();
            self.files.retain(|file| file.path != *target);
            self.others.retain(|path| path != target);
            if self.files.len() + self.others.len() < before {
                self.omissions.push(Omission { path: target.clone(), cause: Cause::Secrets });
            }
        }
    }
}

/// The text of a listed file.
pub fn read(project: &ProjectStore, path: &str) -> io::Result<Decoded> {
    decode::read(&project.root.join(path), MAX_SOURCE_BYTES)
}
