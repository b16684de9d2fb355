//! Where a definition is used, from the stored links alone.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::code::Code;
use super::lookup::{Named, as_used};
use super::symbol::Symbol;
use super::{Audience, MAX_BASES, grouped, some_of};
use crate::index::links::{Dispatch, Key, Link, Links};
use crate::project::File;
use crate::syntax::model::outline::Kind;
use crate::syntax::model::references::Role;
use crate::util::text::counted;

const USERS_NAMED: usize = 5;
const LINES_NAMED: usize = 4;
const RELATIVES_NAMED: usize = 4;

/// One place where a name is written.
#[derive(Clone)]
pub struct Use {
    pub file: Rc<File>,
    pub byte: u32,
    pub line: u32,
    pub role: Role,
}

/// Each list is by path, then in file order.
#[derive(Default)]
pub struct Usage {
    pub direct: Vec<Use>,
    /// Uses of a member that it overrides, or of the class that it constructs. They may run it.
    pub indirect: Vec<(Symbol, Vec<Use>)>,
    /// Places with its name that may or may not mean it.
    pub unresolved: Vec<Use>,
    /// How many direct uses are in files that may not be read.
    pub withheld: usize,
}

impl Use {
    fn of(file: Rc<File>, link: Link) -> Self {
        Self { file, byte: link.byte, line: link.line, role: link.role }
    }

    pub fn user(&self) -> Symbol {
        Symbol::at(&self.file, self.byte)
    }
}

impl Code {
    /// What a symbol's own text uses in one role.
    pub(super) fn targets(&self, symbol: &Symbol, role: Role) -> Result<Vec<Symbol>> {
        let links = self.links(&symbol.file)?;
        let own = symbol.own_links(&links).filter(|link| link.role == role);
        own.filter_map(|link| self.definition(links.target(link)?).transpose()).collect()
    }

    /// The class, if this is its constructor.
    pub(super) fn constructed(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        if symbol.definition().is_some_and(|it| it.is_constructor) { self.owner(symbol) } else { Ok(None) }
    }

    /// The class or function that a definition is in, or the type that it is written for.
    pub(super) fn owner(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        if symbol.definition().is_some_and(|it| it.qualifier.is_some()) {
            return self.type_of(symbol);
        }
        let Some(parent) = symbol.parent().filter(|it| !it.is_kind(|kind| kind == Kind::Module)) else {
            return Ok(None);
        };
        if parent.is_kind(|kind| kind == Kind::Impl) { self.type_of(&parent) } else { Ok(Some(parent)) }
    }

    /// The type that an impl block, or a member outside its type, is written for.
    pub(super) fn type_of(&self, block: &Symbol) -> Result<Option<Symbol>> {
        let mut types = self.targets(block, Role::Type)?.into_iter();
        Ok(types.find(|it| it.own_name().map(String::as_str) == block.written_for()))
    }

    /// The members that a mixin's method takes the place of, in a class that has it among several bases.
    fn mixed_over(&self, method: &Symbol) -> Result<Vec<Symbol>> {
        let class = method.parent().filter(|it| it.is_kind(|kind| kind == Kind::Class));
        let (Some(class), Some(own)) = (class, method.definition()) else { return Ok(Vec::new()) };
        let target = (class.path(), own.parent.unwrap_or_default());
        let mut members = Vec::new();
        let as_base =
            |links: &Links| links.to(&[target]).filter(|it| it.role == Role::Base).copied().collect();
        for (file, link) in self.index.links_with([Key::Mixin(target.0, target.1)], as_base)? {
            let bases = self.targets(&Symbol::at(&file, link.byte), Role::Base)?;
            for base in bases.iter().skip_while(|base| **base != class).skip(1) {
                members.extend(self.member(base, &own.name)?);
            }
        }
        Ok(members)
    }

    /// The members that it overrides, and those that they do.
    fn overridden(&self, named: &Named) -> Result<Vec<Symbol>> {
        let mut members = named.0.clone();
        for member in self.mixed_over(named.first())? {
            if !members.contains(&member) && named.first().definition().is_some_and(|it| !it.is_constructor) {
                members.push(member);
            }
        }
        for next in 0..MAX_BASES {
            let Some(member) = members.get(next).filter(|it| it.is_member()).cloned() else { break };
            for base in self.targets(&member, Role::Override)? {
                if !members.contains(&base) {
                    members.push(base);
                }
            }
        }
        Ok(members.split_off(named.0.len()))
    }

    /// The uses of these definitions, each with how it is dispatched.
    pub(super) fn uses_of(&self, targets: &[Symbol]) -> Result<Vec<(Use, Dispatch)>> {
        let targets: Vec<(&str, u32)> =
            targets.iter().filter_map(|it| Some((it.path(), it.index()?))).collect();
        let keys = targets.iter().map(|&(path, index)| Key::Definition(path, index));
        let uses =
            |links: &Links| links.to(&targets).filter(|it| it.role != Role::Definition).copied().collect();
        let found = self.index.links_with(keys, uses)?;
        Ok(found.into_iter().map(|(file, link)| (Use::of(file, link), link.dispatch)).collect())
    }

    /// The places with this name that may stand for any definition that has it.
    pub(super) fn unresolved(&self, name: &str) -> Result<Vec<Use>> {
        let name = as_used(name);
        let found = self.index.links_with([Key::Name(name)], |links| links.open(name).copied().collect())?;
        Ok(found.into_iter().map(|(file, link)| Use::of(file, link)).collect())
    }

    pub(super) fn usage(&self, named: &Named) -> Result<Usage> {
        let Some(definition) = named.first().definition() else { return Ok(Usage::default()) };
        // Calls reach only one of several twins, which need not be the one that was asked for.
        let mut named = named.completed();
        let is_whole = Named::of(named.first())
            .0
            .iter()
            .all(|it| named.0.contains(it) || it.definition().is_some_and(|it| it.is_declaration));
        for prototype in
            named.0.clone().iter().filter(|it| it.definition().is_some_and(|it| it.is_declaration))
        {
            named.0.extend(self.targets(prototype, Role::Declaration)?);
        }
        let named = &named;
        let (direct, withheld) = self.index.counting_withheld(|| self.uses_of(&named.0))?;
        let mut direct: Vec<Use> = direct.into_iter().map(|(found, _)| found).collect();
        direct.retain(|it| is_whole || it.role != Role::Undecided);
        let mut indirect = Vec::new();
        for base in self.overridden(named)? {
            let uses = self.uses_of(&Named::exactly(&base).0)?.into_iter();
            indirect.push((
                base,
                uses.filter(|(_, how)| *how != Dispatch::Fixed).map(|(it, _)| it).collect::<Vec<_>>(),
            ));
        }
        if let Some(class) = self.constructed(named.first())? {
            let uses = self.uses_of(std::slice::from_ref(&class))?.into_iter().map(|(it, _)| it);
            indirect.push((class, uses.filter(|it| matches!(it.role, Role::Call | Role::Base)).collect()));
        }
        let resolved = direct.iter().chain(indirect.iter().flat_map(|(_, uses)| uses));
        let resolved: FxHashSet<(&str, u32)> = resolved.map(|it| (it.file.path.as_str(), it.byte)).collect();
        let mut unresolved = self.unresolved(&definition.name)?;
        unresolved.retain(|it| !resolved.contains(&(it.file.path.as_str(), it.byte)));
        Ok(Usage { direct, indirect, unresolved, withheld })
    }
}

impl Usage {
    /// The impl blocks and the members that are written for the type that this is the usage of.
    fn written_for(&self, of: &Symbol) -> Vec<Symbol> {
        let mut users: Vec<Symbol> = self.direct.iter().map(Use::user).collect();
        users.retain(|it| it.written_for().is_some_and(|name| of.own_name().is_some_and(|own| own == name)));
        users.dedup();
        users
    }

    /// The members of that type that are written outside it.
    pub fn outside_members(&self, of: &Symbol) -> Vec<Symbol> {
        let members =
            |it: Symbol| if it.is_kind(|kind| kind == Kind::Impl) { it.children() } else { vec![it] };
        self.written_for(of).into_iter().flat_map(members).collect()
    }

    /// Each definition that uses it, other than itself, with those uses. Callers come first.
    pub fn users(&self, of: &Named) -> Vec<(Symbol, Vec<&Use>)> {
        let blocks: FxHashSet<Symbol> = self.written_for(of.first()).into_iter().collect();
        let is_own = |user: &Symbol| of.0.contains(user) || blocks.contains(user);
        let mut uses: Vec<&Use> = self.direct.iter().collect();
        uses.retain(|it| {
            !matches!(it.role, Role::Import | Role::Override | Role::Declaration) && !is_own(&it.user())
        });
        uses.sort_by_key(|it| it.role != Role::Call);
        grouped(uses, |it| it.user())
    }

    /// `← render_pdf src/pdf.py:88, 4 tests, 2 unresolved`
    pub fn summary(&self, of: &Named, audience: Audience) -> String {
        let (tests, code): (Vec<_>, Vec<_>) =
            self.users(of).into_iter().partition(|(user, _)| user.is_test() && !of.first().is_test());
        let named = |(user, uses): &(Symbol, Vec<&Use>)| {
            let lines: BTreeSet<u32> = uses.iter().map(|it| it.line).collect();
            let lines = some_of(lines.iter().map(u32::to_string), LINES_NAMED).replace(", ", ",");
            format!("{} {}:{lines}", user.name(), user.path())
        };
        let mut parts: Vec<String> = code.iter().take(USERS_NAMED).map(named).collect();
        if code.len() > USERS_NAMED {
            parts.push(format!("{} more ({})", code.len() - USERS_NAMED, audience.query("uses")));
        }
        if !tests.is_empty() {
            parts.push(counted(tests.len(), "test"));
        }
        let imports = self.direct.iter().filter(|it| it.role == Role::Import).count();
        if parts.is_empty() && imports > 0 {
            parts.push(counted(imports, "import"));
        }
        for (through, uses) in self.indirect.iter().filter(|(_, uses)| !uses.is_empty()) {
            parts.push(format!("{} through {}", uses.len(), through.name()));
        }
        if !self.unresolved.is_empty() {
            parts.push(format!("{} unresolved", self.unresolved.len()));
        }
        if self.withheld > 0 {
            parts.push(format!("{} withheld", self.withheld));
        }
        let mut summary =
            format!("← {}", if parts.is_empty() { "no uses found".into() } else { parts.join(", ") });
        let overrides = self.direct.iter().filter(|it| it.role == Role::Override);
        let overrides = some_of(overrides.map(|it| it.user().name()), RELATIVES_NAMED);
        if !overrides.is_empty() {
            summary += &format!("; overridden by {overrides}");
        }
        let declarations =
            self.direct.iter().filter(|it| it.role == Role::Declaration && !of.0.contains(&it.user()));
        let declarations =
            some_of(declarations.map(|it| format!("{}:{}", it.file.path, it.line)), RELATIVES_NAMED);
        if !declarations.is_empty() {
            summary += &format!("; declared at {declarations}");
        }
        summary
    }
}
