//! Blocks that add members to a type from outside it: Rust's impls, and methods such as Go's and C++'s.

use super::Evaluator;
use super::members::MemberRequest;
use crate::resolve::def_map::Entry;
use crate::resolve::value::{ContainerId, Resolution, ScopeRef, Substitution, Value};
use crate::syntax::model::references::{ScopeKind, Space};
use crate::util::hash::NameHash;

/// The name, which no code can have, under which a block is listed if it implements a known trait.
const TRAIT: &str = ":";
/// With more blocks than this, none is likely to be the only answer.
const MAX_BLOCKS: usize = 200;

impl Evaluator<'_> {
    /// Holds the members that a type gets from its blocks with a trait, or from those without.
    fn impl_container(&self, owner: ScopeRef, of_trait: bool) -> ContainerId {
        let kind = if of_trait { "trait impl" } else { "impl" };
        ContainerId::of(kind).with(self.db.path_hash(owner.file)).with(self.db.scope_key(owner))
    }

    /// The names that a block adds to its type. A block for a library's type has none: the library declares only a
    /// few of that type's methods, and one that it lacks might come first.
    pub fn impl_entries(&mut self, block: ScopeRef) -> Vec<Entry> {
        let scope = self.db.scope(block);
        let Some(own_type) = scope.result else { return Vec::new() };
        let container = match self.evaluate(block.file, own_type).value {
            Value::Instance(owner, _) if !self.db.is_library(owner.file) => {
                self.impl_container(owner, !scope.bases.is_empty())
            }
            // C++ defines a namespace's function outside it in the same way.
            Value::Namespace(container) => container,
            _ => return Vec::new(),
        };
        let mut names: Vec<NameHash> = self.db.bound_names(block).collect();
        if let Some(&implemented) = scope.bases.first()
            && self.evaluate(block.file, implemented).value.is_known()
        {
            names.push(NameHash::of(TRAIT));
        }
        names.into_iter().map(|name| Entry { container, name, scope: block.scope }).collect()
    }

    /// The blocks of a type that have a name, among those with a trait or those without.
    pub fn blocks_with(&mut self, owner: ScopeRef, name: NameHash, of_trait: bool) -> Vec<ScopeRef> {
        if !self.db.is_library(owner.file) {
            return self
                .db
                .scopes_with(self.impl_container(owner, of_trait), name)
                .take(MAX_BLOCKS + 1)
                .collect();
        }
        // A library has no entries in the def map. There, a type's blocks are written right after it.
        let mut blocks = Vec::new();
        for block in self.db.scopes_after(owner) {
            let scope = self.db.scope(block);
            match scope.kind {
                ScopeKind::Type => break,
                ScopeKind::Impl if scope.bases.is_empty() != of_trait => blocks.push(block),
                _ => {}
            }
        }
        blocks.retain(|&block| name == NameHash::of(TRAIT) || !self.db.bindings(block, name).is_empty());
        blocks
    }

    /// The one trait impl that has a member, or else a trait's default.
    pub fn implemented(
        &mut self,
        owner: ScopeRef,
        instance: &Value,
        request: MemberRequest<'_>,
    ) -> Resolution {
        if !self.names(owner.file).traits {
            return Resolution::missing();
        }
        let blocks = self.blocks_with(owner, request.name, true);
        if blocks.len() > MAX_BLOCKS {
            return Resolution::default();
        }
        let mut written = Vec::new();
        for block in blocks {
            let found = self.own_member(block, request.name, request.space);
            if let Some(arguments) = self.impl_arguments(block, instance)
                && found.exists()
            {
                written.push(self.instantiate_member(found, block, arguments, request));
            }
        }
        if !written.is_empty() {
            // A `#[derive(…)]` may give the type another member of this name.
            let is_derived =
                self.db.bindings(owner, request.name).iter().any(|it| it.space == Space::Derived);
            let found = Resolution::agreed(written);
            return if is_derived { found.uncertain() } else { found };
        }
        if request.space == Space::Field {
            return Resolution::missing();
        }
        let blocks = self.blocks_with(owner, NameHash::of(TRAIT), true);
        let mut found = if blocks.len() > MAX_BLOCKS { Resolution::default() } else { Resolution::missing() };
        for block in blocks {
            found = found.or_else(|| match self.trait_of(block, instance) {
                Some(implemented) => self.recurse(|this| this.inherited(&implemented, request)),
                None => Resolution::missing(),
            });
        }
        found
    }

    /// The trait that a block implements for an instance, with its type arguments filled in.
    fn trait_of(&mut self, block: ScopeRef, instance: &Value) -> Option<Value> {
        let named = self.value(block.file, *self.db.scope(block).bases.first()?).instance();
        let substitution = self.impl_arguments(block, instance)?;
        are_different_types(&named, instance).then(|| named.substituted(&substitution))
    }

    /// What a block's type parameters are for an instance: `T` is `Cart` for `impl<T> List<T>` and a `List<Cart>`.
    /// `None` for a block that is written for other type arguments.
    pub fn impl_arguments(&mut self, block: ScopeRef, instance: &Value) -> Option<Substitution> {
        let written = self.value(block.file, self.db.scope(block).result?);
        if let Value::Instance(_, own) = &written
            && let Value::Instance(_, given) = instance
            && own.iter().zip(given.iter()).any(|(a, b)| are_different_types(a, b))
        {
            return None;
        }
        let mut substitution = self.substitution(block, &[]);
        self.unify(&written, instance, &mut substitution);
        Some(substitution)
    }
}

/// Whether both values are of known types, and not of the same one.
fn are_different_types(a: &Value, b: &Value) -> bool {
    matches!((a, b), (Value::Instance(a, _), Value::Instance(b, _)) if a != b)
}
