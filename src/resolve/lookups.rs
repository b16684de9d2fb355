//! What the resolving of one file may look up in the others, and which lookups an edit has changed.
//!
//! What a lookup finds is compared by a fingerprint that holds no position. So code that has only moved, as when a
//! line is added above it, has not changed.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::value::ContainerId;
use crate::syntax::model::references::{Binding, Expr, ExprId, Label, Name, References, Scope, ScopeId};
use crate::util::hash::{NameHash, PathHash, hash_type};
use crate::util::text::file_name;

hash_type! {
    /// Of one lookup. The index stores each file's, to find the files that depend on an edit.
    pub struct LookupKey;
}

#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    /// A scope's own facts, such as its bases, parameters and result.
    Scope(PathHash, ScopeId),
    /// The bindings of one name in a scope.
    Bindings(PathHash, ScopeId, NameHash),
    /// Which names a scope binds.
    Names(PathHash, ScopeId),
    /// The def maps' entries for a name in one container.
    Entries(ContainerId, NameHash),
    /// The def maps' entries for a name in any container.
    EntriesNamed(NameHash),
    /// Whether a container has a name at all. It changes only with a first entry, or the loss of a last.
    Presence(NameHash),
    /// Whether there is a file with this path, or one that differs only in its extensions.
    File(&'a str),
}

impl Lookup<'_> {
    pub fn key(self) -> LookupKey {
        // The tag keeps the kinds of lookup apart.
        let tagged = |subject: u64, tag: u8, scope: ScopeId| {
            LookupKey(subject).with(u64::from(tag) << 32 | u64::from(scope))
        };
        match self {
            Self::Scope(file, scope) => tagged(file.into(), b's', scope),
            Self::Bindings(file, scope, name) => tagged(file.into(), b'b', scope).with(name),
            Self::Names(file, scope) => tagged(file.into(), b'n', scope),
            Self::Entries(container, name) => tagged(container.into(), b'o', 0).with(name),
            Self::EntriesNamed(name) => tagged(name.into(), b'a', 0),
            Self::Presence(name) => tagged(name.into(), b'p', 0),
            Self::File(path) => tagged(PathHash::of(without_extensions(path)).into(), b'f', 0),
        }
    }
}

/// `src/cart.d.ts` gives `src/cart`.
fn without_extensions(path: &str) -> &str {
    let name = file_name(path);
    match name.find('.') {
        Some(dot) => &path[..path.len() - name.len() + dot],
        None => path,
    }
}

/// The lookups that find different things in two versions of a file. `None` is a file that is not there.
pub fn changed_lookups(path: &str, old: Option<&References>, new: Option<&References>) -> Vec<LookupKey> {
    let file = PathHash::of(path);
    let before = old.map(|it| fingerprints(file, it)).unwrap_or_default();
    let after = new.map(|it| fingerprints(file, it)).unwrap_or_default();
    let keys = before.keys().chain(after.keys());
    let mut changed: Vec<LookupKey> = keys.filter(|key| before.get(key) != after.get(key)).copied().collect();
    if old.is_some() != new.is_some() {
        changed.push(Lookup::File(path).key());
    }
    changed
}

/// A hash of what a lookup finds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fingerprint(u64);

impl Fingerprint {
    fn of(value: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// Every lookup that finds something in a file, with the fingerprint of that.
fn fingerprints(file: PathHash, references: &References) -> FxHashMap<LookupKey, Fingerprint> {
    let mut hasher = FileHasher { references, expressions: Vec::new() };
    for expression in &references.expressions {
        let fingerprint = hasher.expression(expression.clone());
        hasher.expressions.push(fingerprint);
    }
    let mut all = FxHashMap::default();
    for (id, scope) in (0..).zip(&references.scopes) {
        all.insert(Lookup::Scope(file, id).key(), hasher.scope(scope.clone()));
        let mut names = Vec::new();
        for bindings in references.bindings[id as usize].chunk_by(|a, b| a.name == b.name) {
            let name = bindings[0].name;
            all.insert(Lookup::Bindings(file, id, name).key(), hasher.bindings(bindings));
            names.push(name);
        }
        all.insert(Lookup::Names(file, id).key(), Fingerprint::of(names));
    }
    all
}

struct FileHasher<'a> {
    references: &'a References,
    /// By id. Each covers all that its expression is made of.
    expressions: Vec<Fingerprint>,
}

impl FileHasher<'_> {
    /// Gives the fingerprints of these expressions. It also sets their ids to zero, as an id is a position too.
    fn take_operands<'e>(&self, ids: impl IntoIterator<Item = &'e mut ExprId>) -> Vec<Fingerprint> {
        let mut fingerprints = Vec::new();
        for id in ids {
            fingerprints.push(self.expressions[*id as usize]);
            *id = 0;
        }
        fingerprints
    }

    fn label(&self, definition: Option<u32>) -> Option<&Label> {
        Some(&self.references.labels[definition? as usize])
    }

    fn expression(&self, mut expression: Expr) -> Fingerprint {
        let Expr::Name(name) = expression else {
            let operands = self.take_operands(expression.operands());
            return Fingerprint::of((expression, operands));
        };
        // A name's position counts only by which bindings it sees.
        let mut relations = Vec::new();
        for scope in self.references.outwards(name.scope) {
            for binding in self.references.bindings_of(scope, name.hash) {
                let is_after = binding.from <= name.offset;
                let is_in_block = binding.block.contains(&name.offset);
                relations.push((is_after, is_in_block));
            }
        }
        Fingerprint::of((Name { offset: 0, ..name }, relations))
    }

    fn scope(&self, mut scope: Scope) -> Fingerprint {
        let Scope { globs, bases, type_parameters, parameters, result, returned, expected, .. } = &mut scope;
        let lists = [bases, parameters, returned].into_iter().chain(type_parameters).flatten();
        let modules = globs.iter_mut().map(|glob| &mut glob.module);
        let operands = self.take_operands(lists.chain(result).chain(expected).chain(modules));
        let label = self.label(scope.definition);
        Fingerprint::of((scope, operands, label))
    }

    /// Of the bindings of one name in one scope. Their positions count only by how they compare with each other.
    fn bindings(&self, bindings: &[Binding]) -> Fingerprint {
        let mut widths: Vec<usize> = bindings.iter().map(|it| it.block.len()).collect();
        widths.sort_unstable();
        let mut all = Vec::new();
        for binding in bindings {
            let start_rank = bindings.partition_point(|it| it.from < binding.from);
            let width_rank = widths.partition_point(|&it| it < binding.block.len());
            let position = (start_rank, width_rank, binding.from == 0, binding.block.start == 0);
            let mut unplaced = Binding { from: 0, block: 0..0, ..binding.clone() };
            let operands =
                self.take_operands(std::iter::once(&mut unplaced.value).chain(&mut unplaced.same_as));
            all.push(Fingerprint::of((unplaced, position, operands, self.label(binding.definition))));
        }
        Fingerprint::of(all)
    }
}
