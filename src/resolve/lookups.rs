//! What the resolving of one file may look up in the others, and which lookups an edit has changed.
//!
//! What a lookup finds is compared by a fingerprint that holds no position. So code that has only moved, as when a
//! line or a member is added above it, has not changed.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::value::ContainerId;
use crate::syntax::model::references::{
    Binding, Expr, ExprId, Label, Name, References, Scope, ScopeId, ScopeKey,
};
use crate::util::hash::{NameHash, PathHash, combined, hash_type};
use crate::util::text::file_name;

hash_type! {
    /// Of one lookup. The index stores each file's, to find the files that depend on an edit.
    pub struct LookupKey;
}

impl LookupKey {
    fn new(subject: impl Into<u64>, details: u64) -> Self {
        const HIGH_HALF: u64 = u64::MAX << 32;
        let subject = subject.into();
        Self(subject & HIGH_HALF | combined([subject, details]) >> 32)
    }

    /// The half that is the same for all lookups in one file, or of one name. Keys are in the order of this.
    pub fn subject(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The half that tells those apart.
    pub fn detail(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    /// A scope's own facts, such as its bases, parameters and result.
    Scope(PathHash, ScopeKey),
    /// The bindings of one name in a scope.
    Bindings(PathHash, ScopeKey, NameHash),
    /// Which names a scope binds.
    Names(PathHash, ScopeKey),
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
        // The number keeps the kinds of lookup apart.
        match self {
            Self::Scope(file, scope) => LookupKey::new(file, combined([1, scope.into()])),
            Self::Bindings(file, scope, name) => {
                LookupKey::new(file, combined([2, scope.into(), name.into()]))
            }
            Self::Names(file, scope) => LookupKey::new(file, combined([3, scope.into()])),
            Self::Entries(container, name) => LookupKey::new(name, combined([4, container.into()])),
            Self::EntriesNamed(name) => LookupKey::new(name, 5),
            Self::Presence(name) => LookupKey::new(name, 6),
            Self::File(path) => LookupKey::new(PathHash::of(without_extensions(path)), 7),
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
    let mut all: FxHashMap<LookupKey, Fingerprint> = FxHashMap::default();
    // In a very large file, two lookups may have one key.
    let mut add = |lookup: Lookup<'_>, found: Fingerprint| {
        all.entry(lookup.key()).and_modify(|both| *both = Fingerprint::of((*both, found))).or_insert(found);
    };
    for (id, &key) in references.scope_keys.iter().enumerate() {
        add(Lookup::Scope(file, key), hasher.scope(references.scopes[id].clone()));
        let mut names = Vec::new();
        for bindings in references.bindings[id].chunk_by(|a, b| a.name == b.name) {
            let name = bindings[0].name;
            add(Lookup::Bindings(file, key, name), hasher.bindings(bindings));
            names.push(name);
        }
        add(Lookup::Names(file, key), Fingerprint::of(names));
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

    /// In the same way, for the index of a definition.
    fn take_label(&self, definition: &mut Option<u32>) -> Option<&Label> {
        Some(&self.references.labels[definition.take()? as usize])
    }

    /// In the same way, for the id of a scope.
    fn take_scope(&self, id: Option<&mut ScopeId>) -> Option<ScopeKey> {
        Some(self.references.scope_keys[std::mem::take(id?) as usize])
    }

    fn expression(&self, mut expression: Expr) -> Fingerprint {
        let Expr::Name(mut name) = expression else {
            let mut operands = self.take_operands(expression.operands());
            let list = self.references.list(expression.list().map(std::mem::take).unwrap_or_default());
            operands.extend(list.iter().map(|&id| self.expressions[id as usize]));
            let scope = self.take_scope(expression.scope());
            return Fingerprint::of((expression, operands, scope));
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
        let scope = self.take_scope(Some(&mut name.scope));
        Fingerprint::of((Name { offset: 0, ..name }, scope, relations))
    }

    fn scope(&self, mut scope: Scope) -> Fingerprint {
        let Scope { globs, bases, type_parameters, parameters, result, returned, expected, .. } = &mut scope;
        let lists = [bases, parameters, returned].into_iter().chain(type_parameters).flatten();
        let modules = globs.iter_mut().map(|glob| &mut glob.module);
        let operands = self.take_operands(lists.chain(result).chain(expected).chain(modules));
        let label = self.take_label(&mut scope.definition);
        let parent = self.take_scope(scope.parent.as_mut());
        Fingerprint::of((scope, operands, label, parent))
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
            let label = self.take_label(&mut unplaced.definition);
            all.push(Fingerprint::of((unplaced, position, operands, label)));
        }
        Fingerprint::of(all)
    }
}
