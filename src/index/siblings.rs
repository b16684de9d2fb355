//! Lets a worktree that has no index start from that of another worktree of its repository.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result};

use super::progress::BuildLock;
use super::snapshot::tantivy_folder;
use super::storage::{self, Check, Opened};
use super::walk::main_git_folder;
use crate::store::{self, ProjectStore, Store};

/// The other worktrees that the store knows, those with the newest index first.
pub fn of(store: &Store, project: &ProjectStore) -> Vec<ProjectStore> {
    let repository = |root: &Path| main_git_folder(root).unwrap_or_else(|| root.join(".git"));
    let own = repository(&project.root);
    let mut siblings = store.projects();
    siblings.retain(|it| it.folder != project.folder && repository(&it.root) == own);
    siblings
        .sort_by_cached_key(|it| Reverse(tantivy_folder(it).metadata().and_then(|it| it.modified()).ok()));
    siblings
}

/// Gives `project` the sibling's index. tantivy never changes a file that it has written, so the two share them.
pub fn adopt(sibling: &ProjectStore, project: &ProjectStore, check: Check) -> Result<Opened> {
    let _no_build = BuildLock::hold_off(sibling)?;
    let Opened { table, .. } = Opened::on_disk(sibling, Check::AsRead).context("the sibling has no index")?;
    storage::clear(project)?;
    for file in store::entries(&tantivy_folder(sibling)) {
        if file.extension().is_none_or(|it| it != "lock") {
            let copy = tantivy_folder(project).join(file.file_name().unwrap_or_default());
            fs::hard_link(&file, &copy).or_else(|_| fs::copy(&file, &copy).map(drop))?;
        }
    }
    // Until it has its table, it is no index. So a kill leaves nothing that could be taken for one.
    table.save(&project.index_folder())?;
    Opened::on_disk(project, check).context("the sibling's index is damaged")
}
