//! A repository's files as git lists them: those that it tracks, and the others that it does not ignore.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;

use super::tree::{Entry, Tree};
use crate::index::omission::{Cause, Omission};
use crate::lang::files::DEPENDENCY_FOLDERS;
use crate::resolve::paths::join;
use crate::store::entries;
use crate::util::git;

const SUBMODULE_MODE: &str = "160000";
const SYMLINK_MODE: &str = "120000";
/// How far below an ignored folder a repository is looked for, and among how many of its entries.
const MAX_REPOSITORY_DEPTH: usize = 2;
const MAX_FOLDERS_TRIED: usize = 2_000;

pub fn list(root: &Path, folder: &str) -> Result<Tree> {
    let mut command = git::command(
        &root.join(folder),
        &["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"],
    );
    command.args(DEPENDENCY_FOLDERS.map(|name| format!("--exclude={name}")));
    let output = git::run(command)?;
    let in_project =
        |path: &str| if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") };
    let mut tree = Tree::default();
    for row in output.stdout.split(|byte| *byte == 0) {
        let text = str::from_utf8(row).map_or_else(|_| String::from_utf8_lossy(row), Cow::Borrowed);
        let Some((mode, path)) = mode_and_path(&text) else { continue };
        let path = in_project(path);
        if let Cow::Owned(_) = text {
            tree.omissions.push(Omission { path, cause: Cause::Unreadable("its name is not UTF-8".into()) });
        } else if let Some(repository) = path.strip_suffix('/') {
            tree.repositories.push(repository.to_owned());
        } else if mode == Some(SUBMODULE_MODE) {
            add_submodule(root, path, &mut tree);
        } else {
            tree.entries.push(Entry { path, may_be_link: mode.is_none_or(|mode| mode == SYMLINK_MODE) });
        }
    }
    // A submodule with a conflict is listed for each side.
    tree.repositories.dedup();
    for warning in String::from_utf8_lossy(&output.stderr).lines() {
        let rest = warning.strip_prefix("warning: could not open directory '");
        if let Some((path, reason)) = rest.and_then(|rest| rest.rsplit_once("/': ")) {
            tree.omissions.push(Omission { path: in_project(path), cause: Cause::Unreadable(reason.into()) });
        }
    }
    Ok(tree)
}

/// A row is `? PATH` for an untracked file, and `H MODE HASH STAGE<tab>PATH` for a tracked one.
fn mode_and_path(row: &str) -> Option<(Option<&str>, &str)> {
    if let Some(path) = row.strip_prefix("? ") {
        return Some((None, path));
    }
    let (fields, path) = row.split_once('\t')?;
    Some((fields.split(' ').nth(1), path))
}

fn add_submodule(root: &Path, path: String, tree: &mut Tree) {
    let folder = root.join(&path);
    if dunce::canonicalize(&folder).is_ok_and(|real| real != folder) {
        tree.entries.push(Entry { path, may_be_link: true });
    } else if entries(&folder).is_empty() {
        tree.omissions.push(Omission { path, cause: Cause::NotCheckedOut });
    } else {
        tree.repositories.push(path);
    }
}

/// The repositories in folders that git ignores, as in a project that only gathers the clones of its services.
pub fn ignored_repositories(root: &Path) -> Vec<Omission> {
    let arguments = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    // Outside git, or where git fails, the listing has its own note.
    let ignored = git::printed_by(git::command(root, &arguments)).unwrap_or_default();
    let mut folders: Vec<String> =
        ignored.split('\0').filter_map(|it| it.strip_suffix('/')).map(str::to_owned).collect();
    let mut found = Vec::new();
    for _ in 0..=MAX_REPOSITORY_DEPTH {
        let mut inner = Vec::new();
        for folder in folders.into_iter().take(MAX_FOLDERS_TRIED) {
            // Tools keep their clones in hidden folders, and in those of dependencies.
            let is_tools =
                |part: &str| part.starts_with('.') || part == "vendor" || DEPENDENCY_FOLDERS.contains(&part);
            let path = root.join(&folder);
            if folder.split('/').any(is_tools) || path.is_symlink() {
                continue;
            }
            if !git::is_repository(&path) {
                let names =
                    entries(&path).into_iter().filter_map(|it| Some(it.file_name()?.to_str()?.to_owned()));
                inner.extend(names.map(|name| join(&folder, &name)));
            } else if path.join(".git").is_dir() {
                found.push(Omission { path: folder, cause: Cause::IgnoredRepository });
            }
        }
        folders = inner;
    }
    found.sort();
    found.dedup();
    found
}
