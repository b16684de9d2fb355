//! What a definition refers to in its own text: its owner, its bases, the members that it overrides.

use std::rc::Rc;

use anyhow::Result;

use super::code::Code;
use super::symbol::Symbol;
use crate::project::File;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Kind;

/// Ends a walk up a type's bases, which may form a cycle.
pub const MAX_BASES: usize = 32;

impl Code {
    /// The definitions that a symbol's own text uses in one role.
    pub(super) fn targets(&self, symbol: &Symbol, role: Role) -> Result<Vec<Symbol>> {
        let links = self.links(&symbol.file)?;
        let mut targets = Vec::new();
        for link in symbol.own_links(&links) {
            if link.role == role
                && let Some(target) = links.target(link)
                && let Some(definition) = self.definition(target)?
            {
                targets.push(definition);
            }
        }
        Ok(targets)
    }

    /// Where a type, or one that it extends, names a base that is not the project's. The nearest comes first.
    pub(super) fn foreign_bases(&self, class: &Symbol) -> Result<Vec<(Rc<File>, u32)>> {
        let mut types = vec![class.clone()];
        let mut places = Vec::new();
        for next in 0..MAX_BASES {
            let Some(class) = types.get(next).cloned() else { break };
            let links = self.links(&class.file)?;
            let foreign = class
                .own_links(&links)
                .filter(|link| link.role == Role::Base && links.target(link).is_none());
            places.extend(foreign.map(|link| (class.file.clone(), link.byte)));
            types.extend(self.targets(&class, Role::Base)?);
        }
        Ok(places)
    }

    /// The class, if this symbol is its constructor.
    pub(super) fn constructed_class(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        if symbol.is_constructor() { self.owner(symbol) } else { Ok(None) }
    }

    /// The class or function that a definition is in, or the type that it is written for.
    pub(super) fn owner(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        if symbol.definition().is_some_and(|it| it.qualifier.is_some()) {
            return self.extended_type(symbol);
        }
        match symbol.parent() {
            Some(parent) if parent.is_impl() => self.extended_type(&parent),
            Some(parent) if parent.is_kind(Kind::is_module) => Ok(None),
            parent => Ok(parent),
        }
    }

    /// The type that an impl block, or a member outside its type, is written for.
    pub(super) fn extended_type(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        let types = self.targets(symbol, Role::Type)?;
        Ok(types.into_iter().find(|it| it.own_name() == symbol.written_for()))
    }
}
