//! Blocks that add members to a type from outside it: Rust's impls, and methods such as Go's and C++'s.

use super::evaluate::Evaluator;
use super::members::Wanted;
use super::offers::Offer;
use super::value::{Arguments, At, Found, Value};
use crate::syntax::model::references::{ScopeKind, Space};
use crate::util::hash::NameHash;

/// The name under which a block offers its trait.
const TRAIT: &str = ":";
/// Of more blocks, none is likely to be the only answer.
const MAX_BLOCKS: usize = 200;

impl Evaluator<'_> {
    fn impl_shelf(&self, owner: At, of_trait: bool) -> NameHash {
        NameHash::of(if of_trait { "trait impl" } else { "impl" })
            .with(self.world.key(owner.file))
            .with(owner.scope)
    }

    /// The library is partial, so an impl on one of its types could not be told from the type's own methods.
    pub fn impl_offers(&mut self, block: At) -> Vec<Offer> {
        let scope = self.world.scope(block);
        let shelf = match scope.result.map(|named| self.afresh(block.file, named).value) {
            Some(Value::Instance(owner, _)) if !self.world.is_library(owner.file) => {
                self.impl_shelf(owner, !scope.bases.is_empty())
            }
            Some(Value::Namespace(shelf)) => shelf,
            _ => return Vec::new(),
        };
        let has_known_trait =
            scope.bases.first().is_some_and(|&base| self.afresh(block.file, base).value.is_known());
        let names = self.world.bound_names(block).chain(has_known_trait.then(|| NameHash::of(TRAIT)));
        names.map(|name| Offer { shelf, name, scope: block.scope }).collect()
    }

    /// The blocks of a type that have a name, among those with a trait or those without.
    pub fn blocks_with(&mut self, owner: At, name: NameHash, of_trait: bool) -> Vec<At> {
        if !self.world.is_library(owner.file) {
            return self.world.offered(self.impl_shelf(owner, of_trait), name).take(MAX_BLOCKS + 1).collect();
        }
        // The library makes no offers. There a type's blocks follow it.
        let mut blocks = Vec::new();
        for block in self.world.scopes_after(owner) {
            let scope = self.world.scope(block);
            match scope.kind {
                ScopeKind::Type => break,
                ScopeKind::Impl if scope.bases.is_empty() != of_trait => blocks.push(block),
                _ => {}
            }
        }
        blocks.retain(|&block| name == NameHash::of(TRAIT) || !self.world.bindings(block, name).is_empty());
        blocks
    }

    /// The one trait impl that has a member, or else a trait's default.
    pub fn implemented(&mut self, owner: At, instance: &Value, wanted: Wanted<'_>) -> Found {
        if !self.names(owner.file).traits {
            return Found::missing();
        }
        let blocks = self.blocks_with(owner, wanted.name, true);
        if blocks.len() > MAX_BLOCKS {
            return Found::default();
        }
        let mut written = Vec::new();
        for block in blocks {
            let found = self.own_member(block, wanted.name, wanted.space);
            if let Some(arguments) = self.impl_arguments(block, instance).filter(|_| found.exists()) {
                written.push(self.settled(found, block, arguments, wanted));
            }
        }
        if !written.is_empty() {
            let is_derived =
                self.world.bindings(owner, wanted.name).iter().any(|it| it.space == Space::Derived);
            let found = Found::agreed(written);
            return if is_derived { found.doubted() } else { found };
        }
        if wanted.space == Space::Field {
            return Found::missing();
        }
        let blocks = self.blocks_with(owner, NameHash::of(TRAIT), true);
        let mut found = if blocks.len() > MAX_BLOCKS { Found::default() } else { Found::missing() };
        for block in blocks {
            found = found.or_else(|| match self.trait_of(block, instance) {
                Some(implemented) => self.deeper(|this| this.inherited(&implemented, wanted)),
                None => Found::missing(),
            });
        }
        found
    }

    fn trait_of(&mut self, block: At, instance: &Value) -> Option<Value> {
        let named = self.value(block.file, *self.world.scope(block).bases.first()?).instance();
        let is_other = matches!((&named, instance), (Value::Instance(a, _), Value::Instance(b, _)) if a != b);
        Some(named.filled(&self.impl_arguments(block, instance).filter(|_| is_other)?))
    }

    /// `None` for a block that is written for other type arguments.
    pub fn impl_arguments(&mut self, block: At, instance: &Value) -> Option<Arguments> {
        let written = self.value(block.file, self.world.scope(block).result?);
        if let (Value::Instance(_, written), Value::Instance(_, given)) = (&written, instance) {
            let differ = |pair: (&Value, &Value)| matches!(pair, (Value::Instance(a, _), Value::Instance(b, _)) if a != b);
            if written.iter().zip(given.iter()).any(differ) {
                return None;
            }
        }
        let mut arguments = self.arguments(block, &[]);
        self.unify(&written, instance, &mut arguments);
        Some(arguments)
    }
}
