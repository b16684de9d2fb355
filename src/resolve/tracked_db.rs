//! The resolver's only way to the project. It records each lookup that is made through it.
//!
//! A file has to be resolved again only if one of its lookups may now find something else.

use std::cell::RefCell;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::db::Database;
use super::def_map::{DefMap, Entry, Stage};
use super::lookups::{Lookup, LookupKey};
use super::manifests::Manifests;
use super::value::{ContainerId, FileId, ScopeRef};
use crate::lang::dialect::Dialect;
use crate::lang::language::Language;
use crate::syntax::model::references::{Binding, Expr, ExprId, ExprList, Scope, ScopeKey};
use crate::util::hash::{NameHash, PathHash};

/// The most scopes that [`TrackedDb::nearest_scopes_with`] takes from one def map.
pub const MAX_SCOPES: usize = 64;
const USUAL_LOOKUPS: usize = 400;

pub struct TrackedDb<'a> {
    db: &'a Database<'a>,
    /// The file that is being resolved. Lookups in it are not recorded, as any change to it has it resolved again.
    pub(super) own: FileId,
    /// The def maps of the stages that it may see.
    def_maps: &'a [DefMap],
    lookups: RefCell<FxHashSet<LookupKey>>,
    /// Those that have been asked for so far.
    pub(super) containers: RefCell<FxHashMap<ScopeRef, Option<ContainerId>>>,
}

impl<'a> TrackedDb<'a> {
    /// It sees the def maps of the first `stages` stages.
    pub fn new(db: &'a Database<'a>, own: FileId, stages: usize) -> Self {
        Self {
            db,
            own,
            def_maps: &db.def_maps[..stages],
            lookups: RefCell::new(FxHashSet::with_capacity_and_hasher(USUAL_LOOKUPS, FxBuildHasher)),
            containers: RefCell::default(),
        }
    }

    pub fn into_lookups(self) -> FxHashSet<LookupKey> {
        self.lookups.into_inner()
    }

    fn record(&self, lookup: Lookup<'_>) {
        self.lookups.borrow_mut().insert(lookup.key());
    }

    fn record_in(&self, at: ScopeRef, lookup: impl FnOnce(PathHash, ScopeKey) -> Lookup<'a>) {
        if at.file != self.own && !self.is_library(at.file) {
            self.record(lookup(self.path_hash(at.file), self.scope_key(at)));
        }
    }

    /// Nothing is recorded: the lookup that gave this scope covers its key too.
    pub fn scope_key(&self, at: ScopeRef) -> ScopeKey {
        self.db.references(at.file).scope_keys[at.scope as usize]
    }

    pub fn scope(&self, at: ScopeRef) -> &'a Scope {
        self.record_in(at, Lookup::Scope);
        &self.db.references(at.file).scopes[at.scope as usize]
    }

    pub fn parent(&self, at: ScopeRef) -> Option<ScopeRef> {
        self.scope(at).parent.map(|scope| ScopeRef { scope, ..at })
    }

    /// A scope, and then each around it in its file.
    pub fn outwards(&self, from: ScopeRef) -> impl Iterator<Item = ScopeRef> {
        std::iter::successors(Some(from), |&at| self.parent(at))
    }

    /// The scopes that follow one in a library. Nothing is recorded, as a library never changes.
    pub fn scopes_after(&self, at: ScopeRef) -> impl Iterator<Item = ScopeRef> + use<> {
        debug_assert!(self.is_library(at.file));
        let count = self.db.references(at.file).scopes.len() as u32;
        (at.scope + 1..count).map(move |scope| ScopeRef { scope, ..at })
    }

    pub fn bindings(&self, at: ScopeRef, name: NameHash) -> &'a [Binding] {
        self.record_in(at, |file, scope| Lookup::Bindings(file, scope, name));
        self.db.references(at.file).bindings_of(at.scope, name)
    }

    /// Each name that a scope binds, once.
    pub fn bound_names(&self, at: ScopeRef) -> impl Iterator<Item = NameHash> + use<'a> {
        self.record_in(at, Lookup::Names);
        let bindings = &self.db.references(at.file).bindings[at.scope as usize];
        bindings.chunk_by(|a, b| a.name == b.name).map(|same| same[0].name)
    }

    /// Nothing is recorded: the lookup of the scope or binding that gave this id covers the expression too.
    pub fn expression(&self, file: FileId, id: ExprId) -> &'a Expr {
        &self.db.references(file).expressions[id as usize]
    }

    pub fn list(&self, file: FileId, list: ExprList) -> &'a [ExprId] {
        self.db.references(file).list(list)
    }

    /// The scope of a definition, if it is a type alias. The lookup of the definition's binding covers this too.
    pub fn alias(&self, file: FileId, definition: u32) -> Option<ScopeRef> {
        let aliases = &self.db.references(file).aliases;
        let found = aliases.binary_search_by_key(&definition, |(definition, _)| *definition).ok()?;
        let (_, scope) = aliases[found];
        Some(ScopeRef { file, scope })
    }

    /// The scopes that add a name to a container, in order of stage and then of path.
    pub fn scopes_with(
        &self,
        container: ContainerId,
        name: NameHash,
    ) -> impl Iterator<Item = ScopeRef> + use<'a> {
        self.record(Lookup::Entries(container, name));
        self.untracked_scopes_with(container, name)
    }

    /// As [`Self::scopes_with`], for a name that is tried in many containers. One lookup is recorded for them all.
    pub fn scopes_with_by_name(
        &self,
        container: ContainerId,
        name: NameHash,
    ) -> impl Iterator<Item = ScopeRef> + use<'a> {
        self.record(Lookup::EntriesNamed(name));
        self.untracked_scopes_with(container, name)
    }

    /// As [`Self::scopes_with_by_name`], but only the [`MAX_SCOPES`] that are nearest to `file`. A Ruby module may be
    /// reopened by every file of a project.
    pub fn nearest_scopes_with(
        &self,
        file: FileId,
        container: ContainerId,
        name: NameHash,
    ) -> impl Iterator<Item = ScopeRef> + use<'a> {
        self.record(Lookup::EntriesNamed(name));
        self.def_maps.iter().flat_map(move |map| map.nearest(file, container, name, MAX_SCOPES))
    }

    /// Whether a folder or namespace holds another of this name.
    pub fn has_child(&self, container: ContainerId, name: NameHash) -> bool {
        let name = Entry::child_name(name);
        self.record(Lookup::Presence(name));
        self.untracked_scopes_with(container, name).next().is_some()
    }

    fn untracked_scopes_with(
        &self,
        container: ContainerId,
        name: NameHash,
    ) -> impl Iterator<Item = ScopeRef> + use<'a> {
        self.def_maps.iter().flat_map(move |map| map.get(container, name))
    }

    pub fn has_def_map(&self, stage: Stage) -> bool {
        self.def_maps.len() > stage as usize
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        let path = self.manifests().symlinks.real_path(path);
        self.record(Lookup::File(&path));
        self.db.file_with(PathHash::of(&path))
    }

    /// Nothing is recorded: a change to what a manifest means has all the files of its language resolved again.
    pub fn manifests(&self) -> &'a Manifests {
        &self.db.manifests
    }

    /// The nearest folder above a file that has a manifest of its language.
    pub fn project_of(&self, file: FileId) -> Option<&'a str> {
        let source = self.db.source(file);
        let find = || self.manifests().project_of(source.dialect, source.path).map(str::len);
        Some(&source.path[..(*source.project.get_or_init(find))?])
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.db.source(file).path
    }

    pub fn path_hash(&self, file: FileId) -> PathHash {
        self.db.source(file).path_hash
    }

    pub fn dialect(&self, file: FileId) -> Dialect {
        self.db.source(file).dialect
    }

    pub fn language(&self, file: FileId) -> &'static Language {
        self.db.source(file).language
    }

    pub fn is_library(&self, file: FileId) -> bool {
        self.db.is_library(file)
    }

    /// The top scope of the library of a file's language.
    pub fn library(&self, file: FileId) -> Option<ScopeRef> {
        self.db.library_of(file).map(ScopeRef::top)
    }
}
