//! The files of a folder that git does not list, less those that its ignore files name.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;
use std::sync::mpsc;

use super::tree::{Entry, Tree};
use crate::index::omission::{Cause, Omission};
use crate::lang::dialect::{Dialect, may_be_script};
use crate::lang::files::DEPENDENCY_FOLDERS;
use crate::util::git;

const FIRST_LINE_BYTES: u64 = 256;
const HISTORY_FOLDERS: [&str; 4] = [".git", ".hg", ".svn", ".jj"];

/// `enters` is asked about each folder below the first.
fn walker(folder: &Path, enters: impl Fn(&Path) -> bool + Send + Sync + 'static) -> ignore::Walk {
    let mut walker = ignore::WalkBuilder::new(folder);
    // As in git, the ignore files above the folder do not apply to it.
    walker.parents(false).require_git(false).hidden(false).filter_entry(move |entry| {
        let is_left_out =
            DEPENDENCY_FOLDERS.iter().chain(&HISTORY_FOLDERS).any(|name| entry.file_name() == *name);
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        entry.depth() == 0 || (!is_left_out && (!is_folder || enters(entry.path())))
    });
    walker.build()
}

pub fn list(root: &Path, folder: &str) -> Tree {
    let relative = |path: &Path| {
        path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    let (sender, repositories) = mpsc::channel();
    let enters = move |folder: &Path| !(git::is_repository(folder) && sender.send(folder.to_owned()).is_ok());
    let mut tree = Tree::default();
    for entry in walker(&root.join(folder), enters) {
        let (path, reason) = match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => continue,
            Ok(entry) if entry.path().strip_prefix(root).is_ok_and(|path| path.to_str().is_some()) => {
                tree.entries
                    .push(Entry { path: relative(entry.path()), may_be_link: entry.path_is_symlink() });
                continue;
            }
            Ok(entry) => (relative(entry.path()), "its name is not UTF-8".to_owned()),
            Err(ignore::Error::WithPath { path, err }) => {
                (relative(&path), err.io_error().map_or_else(|| err.to_string(), |it| it.kind().to_string()))
            }
            Err(error) => (folder.to_owned(), error.to_string()),
        };
        tree.omissions.push(Omission { path, cause: Cause::Unreadable(reason) });
    }
    tree.repositories = repositories.try_iter().map(|folder| relative(&folder)).collect();
    tree.repositories.sort();
    tree
}

/// Regular files only, as a FIFO would never open.
fn files(root: &Path) -> impl Iterator<Item = ignore::DirEntry> {
    walker(root, |_| true).flatten().filter(|it| it.file_type().is_some_and(|kind| kind.is_file()))
}

/// The paths of files from the root, as they are found.
pub fn paths(root: &Path) -> impl Iterator<Item = String> {
    files(root).filter_map(move |it| {
        Some(it.path().strip_prefix(root).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    })
}

/// Whether a project has any code. This is quicker than a listing, as it stops at the first file.
pub fn has_code(root: &Path) -> bool {
    files(root).any(|entry| is_code(entry.path(), &entry.file_name().to_string_lossy()))
}

fn is_code(file: &Path, name: &str) -> bool {
    let mut start = Vec::new();
    if may_be_script(name) {
        let _ = File::open(file).and_then(|file| file.take(FIRST_LINE_BYTES).read_to_end(&mut start));
    }
    Dialect::of(name, &String::from_utf8_lossy(&start)).is_some()
}
