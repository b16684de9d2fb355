//! What the resolving of one file may ask of the others, and which answers an edit has changed.
//!
//! An answer is compared by a hash that holds no position, so that code which only moved has not changed.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use crate::syntax::model::references::{Binding, Expr, ExprId, Name, References, Scope, ScopeId};
use crate::util::hash::NameHash;
use crate::util::text::file_name;

/// A first `NameHash` is a file's key, or a shelf.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    Scope(NameHash, ScopeId),
    Bindings(NameHash, ScopeId, NameHash),
    Names(NameHash, ScopeId),
    Offers(NameHash, NameHash),
    /// Of a name, on any shelf.
    OffersOf(NameHash),
    /// Whether any shelf has gained its first offer of a name, or lost its last.
    Presence(NameHash),
    /// Whether there is a file with this path, or one that differs only in its extensions.
    File(&'a str),
}

impl Question<'_> {
    pub fn key(self) -> NameHash {
        let tagged =
            |word: NameHash, tag: u8, scope: ScopeId| word.with(u64::from(tag) << 32 | u64::from(scope));
        match self {
            Self::Scope(file, scope) => tagged(file, b's', scope),
            Self::Bindings(file, scope, name) => tagged(file, b'b', scope).with(name),
            Self::Names(file, scope) => tagged(file, b'n', scope),
            Self::Offers(shelf, name) => tagged(shelf, b'o', 0).with(name),
            Self::OffersOf(name) => tagged(name, b'a', 0),
            Self::Presence(name) => tagged(name, b'p', 0),
            Self::File(path) => {
                let extensions = file_name(path).find('.').map_or(0, |dot| file_name(path).len() - dot);
                tagged(NameHash::of(&path[..path.len() - extensions]), b'f', 0)
            }
        }
    }
}

/// The keys of the questions that two versions of a file answer differently. `None` is a file that is not there.
pub fn changed_answers(path: &str, old: Option<&References>, new: Option<&References>) -> Vec<NameHash> {
    let [old_answers, new_answers] =
        [old, new].map(|it| it.map(|it| answers(NameHash::of(path), it)).unwrap_or_default());
    let all = old_answers.keys().chain(new_answers.keys());
    let mut changed: Vec<NameHash> =
        all.filter(|key| old_answers.get(key) != new_answers.get(key)).copied().collect();
    changed.extend((old.is_some() != new.is_some()).then(|| Question::File(path).key()));
    changed
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn answers(file: NameHash, references: &References) -> FxHashMap<NameHash, u64> {
    let mut hashes = Hashes { references, expressions: Vec::new() };
    for expression in &references.expressions {
        let hash = hashes.expression(expression.clone());
        hashes.expressions.push(hash);
    }
    let mut answers = FxHashMap::default();
    for ((id, scope), bindings) in (0..).zip(&references.scopes).zip(&references.bindings) {
        let by_name: Vec<&[Binding]> = bindings.chunk_by(|a, b| a.name == b.name).collect();
        answers.insert(Question::Scope(file, id).key(), hashes.scope(scope.clone()));
        answers.insert(
            Question::Names(file, id).key(),
            hash_of(Vec::from_iter(by_name.iter().map(|it| it[0].name))),
        );
        answers.extend(
            by_name.iter().map(|it| (Question::Bindings(file, id, it[0].name).key(), hashes.bindings(it))),
        );
    }
    answers
}

struct Hashes<'a> {
    references: &'a References,
    /// Each covers all that the expression is made of.
    expressions: Vec<u64>,
}

impl Hashes<'_> {
    /// Gives the hashes of these expressions, and clears their ids.
    fn taken<'e>(&self, ids: impl IntoIterator<Item = &'e mut ExprId>) -> Vec<u64> {
        ids.into_iter().map(|id| self.expressions[std::mem::take(id) as usize]).collect()
    }

    fn expression(&self, mut expression: Expr) -> u64 {
        let Expr::Name(name) = expression else {
            let operands = self.taken(expression.operands());
            return hash_of((expression, operands));
        };
        // A name's position counts only by which bindings it sees.
        let bindings =
            self.references.outwards(name.scope).flat_map(|it| self.references.bindings_of(it, name.word));
        let seen: Vec<_> = bindings.map(|it| (it.from <= name.at, it.block.contains(&name.at))).collect();
        hash_of((Name { at: 0, ..name }, seen))
    }

    fn scope(&self, mut scope: Scope) -> u64 {
        let Scope { globs, bases, type_parameters, parameters, result, returned, expected, .. } = &mut scope;
        let lists = [bases, parameters, returned].into_iter().chain(type_parameters).flatten();
        let operands =
            self.taken(lists.chain(result).chain(expected).chain(globs.iter_mut().map(|it| &mut it.module)));
        let label = scope.definition.map(|index| &self.references.labels[index as usize]);
        hash_of((scope, operands, label))
    }

    /// Of one name in one scope. Their positions count only by how they compare.
    fn bindings(&self, bindings: &[Binding]) -> u64 {
        let mut widths: Vec<usize> = bindings.iter().map(|it| it.block.len()).collect();
        widths.sort_unstable();
        let hash = |binding: &Binding| {
            let order = bindings.partition_point(|it| it.from < binding.from);
            let width = widths.partition_point(|&it| it < binding.block.len());
            let position = (order, width, binding.from == 0, binding.block.start == 0);
            let mut plain = Binding { from: 0, block: 0..0, ..binding.clone() };
            let operands = self.taken(std::iter::once(&mut plain.value).chain(&mut plain.same_as));
            hash_of((
                plain,
                position,
                operands,
                binding.definition.map(|index| &self.references.labels[index as usize]),
            ))
        };
        hash_of(Vec::from_iter(bindings.iter().map(hash)))
    }
}
