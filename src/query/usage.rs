//! Where a definition is used, from the stored links alone. `source`, `uses`, `impact` and `callers` start from this.

use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::code::Code;
use super::conventions;
use super::relations::MAX_BASES;
use super::symbol::{OverloadSet, Symbol};
use crate::index::links::{Dispatch, Key, Link, Links, Target};
use crate::lang::dialect::Dialect;
use crate::lang::file_type::Level;
use crate::project::File;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::{Kind, Region};

/// One place where a name is written.
#[derive(Clone)]
pub struct Use {
    pub file: Rc<File>,
    pub byte: u32,
    pub line: u32,
    pub role: Role,
}

/// Each list of uses is by path, and then in file order.
#[derive(Default)]
pub struct Usage {
    pub direct: Vec<Use>,
    pub indirect: Vec<IndirectUses>,
    /// Places with the definition's name that may or may not mean it.
    pub unresolved: Vec<Use>,
    /// How many direct uses are in files that may not be read.
    pub withheld: usize,
}

/// Uses of another definition, which may run this one.
pub struct IndirectUses {
    /// A member that it overrides, or the class that it constructs.
    pub through: Symbol,
    pub uses: Vec<Use>,
}

impl Use {
    fn of((file, link): (Rc<File>, Link)) -> Self {
        Self { file, byte: link.byte, line: link.line, role: link.role }
    }

    pub fn path(&self) -> &str {
        &self.file.path
    }

    /// Whether its language can name a definition. A string can, and so can code that has no links.
    pub(super) fn can_mean(&self, symbol: &Symbol) -> bool {
        let own = Symbol { file: self.file.clone(), region: Region::TopLevel }.language();
        let other = symbol.language();
        let are_parsed =
            [&self.file, &symbol.file].iter().all(|it| it.level == Level::Links && Dialect::knows(&it.path));
        self.role == Role::String
            || !are_parsed
            || std::ptr::eq(own, other)
            || other.names.called_from_other_languages
            || (!own.modules.family.is_empty() && own.modules.family == other.modules.family)
    }

    /// The innermost region around it.
    pub fn user(&self) -> Symbol {
        Symbol::at(&self.file, self.byte)
    }
}

impl Code {
    pub(super) fn usage(&self, overloads: &OverloadSet) -> Result<Usage> {
        let Some(name) = overloads.first().own_name() else { return Ok(Usage::default()) };
        let mut overloads = overloads.with_those_called_alike();
        let has_every_overload = OverloadSet::of(overloads.first())
            .0
            .iter()
            .all(|it| overloads.contains(it) || it.is_declaration());
        for symbol in overloads.0.clone() {
            if symbol.is_declaration() {
                overloads.0.extend(self.targets(&symbol, Role::Declaration)?);
            }
        }

        let (mut direct, withheld) = self.index.counting_withheld(|| self.direct_uses(&overloads.0))?;
        if !has_every_overload {
            // Such a call may run an overload that was not asked about, so it is left among the unresolved.
            direct.retain(|it| it.role != Role::Undecided);
        }
        let indirect = self.indirect_uses(&overloads)?;

        let resolved = direct.iter().chain(indirect.iter().flat_map(|it| &it.uses));
        let resolved: FxHashSet<(&str, u32)> = resolved.map(|it| (it.path(), it.byte)).collect();
        let mut unresolved = self.unresolved_uses(name)?;
        if let Some(tag) = conventions::kebab_tag(overloads.first()) {
            unresolved.extend(self.unresolved_uses(&tag)?);
        }
        unresolved.retain(|it| !resolved.contains(&(it.path(), it.byte)) && it.can_mean(overloads.first()));
        Ok(Usage { direct, indirect, unresolved, withheld })
    }

    /// The places that are resolved to one of these definitions.
    pub(super) fn direct_uses(&self, definitions: &[Symbol]) -> Result<Vec<Use>> {
        Ok(self.links_to(definitions)?.into_iter().map(Use::of).collect())
    }

    /// The places with this name that may stand for any definition that has it.
    pub(super) fn unresolved_uses(&self, name: &str) -> Result<Vec<Use>> {
        let name = conventions::as_called(name);
        let found = self.index.links_with([Key::Name(name)], |links| links.open(name).copied().collect())?;
        Ok(found.into_iter().map(Use::of).collect())
    }

    fn links_to(&self, definitions: &[Symbol]) -> Result<Vec<(Rc<File>, Link)>> {
        let targets: FxHashSet<Target<'_>> = definitions.iter().filter_map(Symbol::as_target).collect();
        let keys = targets.iter().copied().map(Key::Definition);
        let uses_in =
            |links: &Links| links.to(&targets).filter(|it| it.role != Role::Definition).copied().collect();
        self.index.links_with(keys, uses_in)
    }

    fn indirect_uses(&self, overloads: &OverloadSet) -> Result<Vec<IndirectUses>> {
        let mut indirect = Vec::new();
        for base in self.overridden(overloads)? {
            let mut links = self.links_to(&OverloadSet::called_alike(&base).0)?;
            // A call such as `super().save()` runs the base's method and no other.
            links.retain(|(_, link)| link.dispatch != Dispatch::Fixed);
            indirect.push(IndirectUses { through: base, uses: links.into_iter().map(Use::of).collect() });
        }
        if let Some(class) = self.constructed_class(overloads.first())? {
            let mut uses = self.direct_uses(std::slice::from_ref(&class))?;
            uses.retain(|it| matches!(it.role, Role::Call | Role::Base));
            indirect.push(IndirectUses { through: class, uses });
        }
        Ok(indirect)
    }

    /// The members that a method overrides, and those that they override in turn.
    fn overridden(&self, overloads: &OverloadSet) -> Result<Vec<Symbol>> {
        let mut members = overloads.0.clone();
        for member in self.shadowed_by_mixin(overloads.first())? {
            if !members.contains(&member) && !overloads.first().is_constructor() {
                members.push(member);
            }
        }
        for next in 0..MAX_BASES {
            let Some(member) = members.get(next).filter(|it| it.is_member()) else { break };
            for base in self.targets(member, Role::Override)? {
                if !members.contains(&base) {
                    members.push(base);
                }
            }
        }
        Ok(members.split_off(overloads.0.len()))
    }

    /// In `class Both(Mixin, Base)`, a method of `Mixin` takes the place of the one in `Base`. Returns all such members.
    fn shadowed_by_mixin(&self, method: &Symbol) -> Result<Vec<Symbol>> {
        let mut members = Vec::new();
        if let Some(name) = method.own_name()
            && let Some(mixin) = method.parent().filter(|it| it.is_kind(|kind| kind == Kind::Class))
            && let Some(target) = mixin.as_target()
        {
            let targets = FxHashSet::from_iter([target]);
            let as_base =
                |links: &Links| links.to(&targets).filter(|it| it.role == Role::Base).copied().collect();
            for (file, link) in self.index.links_with([Key::Mixin(target)], as_base)? {
                let bases = self.targets(&Symbol::at(&file, link.byte), Role::Base)?;
                for later_base in bases.iter().skip_while(|base| **base != mixin).skip(1) {
                    members.extend(self.member(later_base, name)?);
                }
            }
        }
        Ok(members)
    }
}

impl Usage {
    /// Among the users of a type, its own impl blocks and the members that are written outside it.
    pub fn extensions(&self, of_type: &Symbol) -> Vec<Symbol> {
        let mut users: Vec<Symbol> = self.direct.iter().map(Use::user).collect();
        users.retain(|user| user.written_for().is_some() && user.written_for() == of_type.own_name());
        users.dedup();
        users
    }

    /// The members of a type that are written outside it.
    pub fn outside_members(&self, of_type: &Symbol) -> Vec<Symbol> {
        let mut members = Vec::new();
        for extension in self.extensions(of_type) {
            if extension.is_impl() {
                members.extend(extension.children());
            } else {
                members.push(extension);
            }
        }
        members
    }
}
