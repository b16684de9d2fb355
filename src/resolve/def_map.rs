//! Which scopes have a name, for the names that code reaches without naming their file.
//!
//! A Java class may be in any file of its package, and a Rust method in any `impl` block. So each file lists such
//! names as entries, each under the container that the name belongs to. The entries are stored with the index, and a
//! lookup opens only the files that have the name.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::value::{ContainerId, FileId, ScopeRef};
use crate::syntax::model::references::{References, ScopeId};
use crate::util::hash::{NameHash, combined, hash_type};

hash_type! {
    /// Of a container and a name in it.
    struct EntryKey;
}

/// One scope of a file adds this name to this container.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub(super) container: ContainerId,
    pub(super) name: NameHash,
    /// In [`Stage::Globs`], this is the glob's position in its scope's list instead.
    pub(super) scope: ScopeId,
}

/// Entries are collected in stages, as finding some takes the def maps of the stages before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// What the file alone tells: the members of its namespaces, and the modules that it declares.
    Written,
    /// Which glob import of a long list brings each name.
    Globs,
    /// The members that are written outside their type.
    Impls,
}

/// All the files' entries of one stage.
pub(super) struct DefMap {
    /// Sorted by key and then by path.
    rows: Vec<(EntryKey, ScopeRef)>,
    /// Where each bucket of keys starts, and where the last ends. Keys are hashes, so a bucket has few.
    starts: Vec<u32>,
}

impl Entry {
    /// Says that a folder or namespace holds another of this name.
    pub(super) fn of_child(container: ContainerId, name: NameHash, scope: ScopeId) -> Self {
        Self { container, name: Self::child_name(name), scope }
    }

    /// Every file in a namespace says that it exists. Those entries go under a name of their own, so that one more
    /// file does not change what a lookup of the plain name finds.
    pub(super) fn child_name(name: NameHash) -> NameHash {
        name.with(NameHash::of("/"))
    }
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Written, Self::Globs, Self::Impls];

    /// What the entries of one version of a file give for each name, in a form that holds no scope's id.
    pub fn by_name(
        self,
        entries: &BTreeSet<Entry>,
        file: Option<&References>,
    ) -> BTreeMap<(ContainerId, NameHash), Vec<u64>> {
        let mut by_name: BTreeMap<_, Vec<u64>> = BTreeMap::new();
        for &Entry { container, name, scope } in entries {
            let lasting = match file {
                Some(file) if self != Self::Globs => file.scope_keys[scope as usize].into(),
                _ => scope.into(),
            };
            by_name.entry((container, name)).or_default().push(lasting);
        }
        by_name
    }
}

impl EntryKey {
    fn new(container: ContainerId, name: NameHash) -> Self {
        Self(combined([container.into(), name.into()]))
    }

    /// Buckets are in the order of their keys.
    fn bucket(self, buckets: usize) -> usize {
        (((self.0 >> 32) * buckets as u64) >> 32) as usize
    }
}

impl DefMap {
    pub fn new(entries: impl Iterator<Item = (FileId, Entry)>) -> Self {
        let mut rows = Vec::new();
        for (file, Entry { container, name, scope }) in entries {
            rows.push((EntryKey::new(container, name), ScopeRef { file, scope }));
        }
        rows.sort_unstable();
        let buckets = rows.len() / 2 + 1;
        let mut starts = Vec::with_capacity(buckets + 1);
        for (position, (key, _)) in (0..).zip(&rows) {
            starts.resize(key.bucket(buckets) + 1, position);
        }
        starts.resize(buckets + 1, rows.len() as u32);
        Self { rows, starts }
    }

    pub fn get(&self, container: ContainerId, name: NameHash) -> impl Iterator<Item = ScopeRef> + use<'_> {
        self.rows(container, name).iter().map(|(_, at)| *at)
    }

    /// At most `count` scopes, from the files that are next to `file` in order of path.
    pub fn nearest(
        &self,
        file: FileId,
        container: ContainerId,
        name: NameHash,
        count: usize,
    ) -> impl Iterator<Item = ScopeRef> + use<'_> {
        let rows = self.rows(container, name);
        let own = rows.partition_point(|(_, at)| at.file < file);
        let first = own.saturating_sub(count / 2).min(rows.len().saturating_sub(count));
        rows[first..].iter().take(count).map(|(_, at)| *at)
    }

    fn rows(&self, container: ContainerId, name: NameHash) -> &[(EntryKey, ScopeRef)] {
        let key = EntryKey::new(container, name);
        let bucket = key.bucket(self.starts.len() - 1);
        let rows = &self.rows[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
        &rows[rows.partition_point(|(it, _)| *it < key)..rows.partition_point(|(it, _)| *it <= key)]
    }
}
