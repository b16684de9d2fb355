//! Makes each member's name a mention of whatever its type's bases have under that name.

use super::{DefinitionMention, Lowering};
use crate::syntax::model::mentions::Role;
use crate::syntax::model::references::{Binding, Expr, ExprId, ScopeId, ScopeKind, Space};

impl Lowering<'_> {
    pub fn note_overrides(&mut self) {
        if self.names.no_overrides {
            return;
        }
        for scope in 0..self.output.scopes.len() as ScopeId {
            let bases = self.overridden_types(scope);
            if bases.is_empty() {
                continue;
            }
            for member in self.output.bindings[scope as usize].clone() {
                for &base in &bases {
                    self.note_override(&member, base);
                }
            }
        }
    }

    /// The types whose members those of a scope may override.
    fn overridden_types(&mut self, id: ScopeId) -> Vec<ExprId> {
        let scope = &self.output.scopes[id as usize];
        if !scope.kind.has_members() {
            return Vec::new();
        }
        // For a part of a type, or a member outside its type, the bases are written elsewhere.
        if scope.partial || (scope.kind == ScopeKind::Impl && scope.name.is_some()) {
            return vec![self.add(Expr::Super(id))];
        }
        // An object literal implements the type that is expected of it.
        scope.bases.iter().chain(&scope.expected).copied().collect()
    }

    fn note_override(&mut self, member: &Binding, base: ExprId) {
        let Some(definition) = member.definition else { return };
        // A call of a base's constructor never runs that of a subclass.
        if self.outline.definition(definition).is_constructor {
            return;
        }
        let space = if member.space == Space::Explicit { Space::Value } else { member.space };
        let mut meaning = self.add(Expr::Member { of: base, name: member.name, space });
        // Of a base's overloads, it overrides only the one with the same parameters.
        if self.names.overloaded
            && let Some(prototype) = self.scope_of(member.value)
        {
            meaning = self.add(Expr::Defined { named: meaning, prototype });
        }
        self.definition_mentions.push(DefinitionMention { definition, role: Role::Override, meaning });
    }
}
