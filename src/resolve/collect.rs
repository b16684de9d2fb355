//! Collects each file's entries, and makes a def map of them, one stage after another.

use rustc_hash::FxHashSet;

use super::db::Database;
use super::def_map::{DefMap, Entry, Stage};
use super::eval::Evaluator;
use super::imports::python::path_entries;
use super::lookups::{Lookup, LookupKey};
use super::tracked_db::TrackedDb;
use super::value::{ContainerId, FileId, ScopeRef};
use crate::syntax::model::references::ScopeKind;
use crate::util::hash::NameHash;

pub struct Collected {
    /// Sorted.
    pub entries: Vec<Entry>,
    /// What had to be looked up in other files to find them.
    pub lookups: FxHashSet<LookupKey>,
}

impl Database<'_> {
    /// One file's entries for a stage. The stages before it must have their def maps.
    pub fn collect(&self, stage: Stage, file: FileId) -> Collected {
        let mut evaluator = Evaluator::new(TrackedDb::new(self, file, stage as usize), 0);
        let references = self.references(file);
        let mut entries = Vec::new();
        for (id, scope) in (0..).zip(&references.scopes) {
            let at = ScopeRef { file, scope: id };
            match stage {
                Stage::Written => {
                    entries.extend(evaluator.db.namespace_entries(at));
                    entries.extend(evaluator.db.constant_entries(at));
                }
                Stage::Globs => entries.extend(evaluator.glob_entries(at)),
                Stage::Impls if scope.kind == ScopeKind::Impl => entries.extend(evaluator.impl_entries(at)),
                Stage::Impls => {}
            }
        }
        if stage == Stage::Written {
            entries.extend(evaluator.db.submodule_entries(file, &references.expressions));
        }
        entries.sort_unstable();
        entries.dedup();
        entries.shrink_to_fit();
        Collected { entries, lookups: evaluator.db.into_lookups() }
    }

    /// Ends the next stage. `entries` has those of each file in turn.
    pub fn add_def_map<'e>(&mut self, entries: impl Iterator<Item = &'e [Entry]>) {
        let is_first_stage = self.def_maps.is_empty();
        let rows = (0..).zip(entries).flat_map(|(file, stored)| {
            let source = self.source(file);
            // These follow from the path alone, so they are not stored.
            let by_path =
                if is_first_stage { path_entries(source.path, source.language) } else { Vec::new() };
            stored.iter().copied().chain(by_path).map(move |entry| (file, entry))
        });
        let def_map = DefMap::new(rows);
        self.def_maps.push(def_map);
    }

    /// The lookups that find something else, now that the entries of these names have changed in the latest stage.
    pub fn lookups_changed_by(
        &self,
        names: &[(ContainerId, NameHash)],
        is_unchanged: impl Fn(FileId) -> bool,
    ) -> Vec<LookupKey> {
        let mut keys = Vec::new();
        for &(container, name) in names {
            keys.push(Lookup::Entries(container, name).key());
            keys.push(Lookup::EntriesNamed(name).key());
            let is_still_held = self
                .def_maps
                .last()
                .is_some_and(|map| map.get(container, name).any(|at| is_unchanged(at.file)));
            if !is_still_held {
                keys.push(Lookup::Presence(name).key());
            }
        }
        keys
    }
}
