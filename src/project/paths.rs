//! Finds paths on disk. No file is opened, so no rule is checked.

use std::path::{Path, PathBuf};

use crate::lang::files::DEPENDENCY_FOLDERS;
use crate::store;
use crate::util::text::{file_name, fits_any};

/// At most so many of a folder's files, and then as many again with those that git ignores, which may be vast.
pub fn files_below(folder: &Path, most: usize) -> impl Iterator<Item = PathBuf> {
    [true, false].into_iter().flat_map(move |skips_ignored| {
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.standard_filters(skips_ignored).hidden(false);
        walk.filter_entry(|it| {
            it.file_name() != ".git" && !DEPENDENCY_FOLDERS.iter().any(|name| it.file_name() == *name)
        });
        let files = walk.build().flatten().filter(|it| it.file_type().is_some_and(|kind| kind.is_file()));
        files.take(most).map(ignore::DirEntry::into_path)
    })
}

/// The existing paths that a word of a command line stands for, which may have `*` and `?` in it.
pub fn expand_glob(folder: &Path, word: &str) -> Vec<PathBuf> {
    let mut paths = vec![folder.to_owned()];
    for part in Path::new(word).components() {
        let pattern = part.as_os_str().to_string_lossy();
        if pattern.contains(['*', '?']) {
            paths = paths.iter().flat_map(|folder| store::entries(folder)).collect();
            paths.retain(|path| fits_any([&pattern], file_name(&path.to_string_lossy())));
        } else {
            for path in &mut paths {
                path.push(part);
            }
        }
    }
    paths.retain(|path| path.exists());
    paths
}
