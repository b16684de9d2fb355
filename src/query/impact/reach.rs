//! Follows uses outwards from the changes, breadth first, to all the code and tests that they may affect.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Changes, Deleted, Placement};
use crate::lang::files;
use crate::query::code::Code;
use crate::query::lookup::Selector;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::query::usage::Use;
use crate::syntax::model::outline::{Kind, Region};
use crate::syntax::model::references::Role;

#[derive(Default)]
pub struct Reach {
    /// Nearest first, starting with the changes themselves.
    pub reached: Vec<Reached>,
    pub dangling: Vec<Dangling>,
    /// For each name that was reached, how many places have it and could not be followed.
    pub unresolved: FxHashMap<String, usize>,
    /// Tests that were not reached, and hold a changed name where it could not be resolved.
    pub possible_tests: Vec<Symbol>,
}

#[derive(Clone)]
pub struct Reached {
    pub symbol: Symbol,
    /// How many uses lie between it and a change. It is 0 for a change itself.
    pub distance: usize,
}

/// An unresolved place that has the name of a definition which has changed, or is gone.
pub struct Dangling {
    pub name: String,
    pub place: Use,
}

impl Reach {
    pub fn of(code: &Code, changes: &Changes) -> Result<Self> {
        let mut search =
            Search { code, found: Self::default(), seen: FxHashSet::default(), pending: VecDeque::new() };
        for changed in &changes.changed {
            search.reach(changed.symbol.clone(), 0);
        }
        for deleted in &changes.deleted {
            search.follow_deleted(deleted)?;
        }
        while let Some(Reached { symbol, distance }) = search.pending.pop_front() {
            search.follow(&symbol, distance)?;
        }

        let Search { mut found, mut seen, .. } = search;
        found.reached.sort_by_key(|it| it.distance);
        for test in std::mem::take(&mut found.possible_tests) {
            if seen.insert(test.clone()) {
                found.possible_tests.push(test);
            }
        }
        Ok(found)
    }
}

struct Search<'a> {
    code: &'a Code,
    found: Reach,
    seen: FxHashSet<Symbol>,
    /// Those whose users have not been looked for yet.
    pending: VecDeque<Reached>,
}

impl Search<'_> {
    fn reach(&mut self, symbol: Symbol, distance: usize) {
        if self.seen.insert(symbol.clone()) {
            let reached = Reached { symbol, distance };
            self.found.reached.push(reached.clone());
            self.pending.push_back(reached);
        }
    }

    fn reach_users<'u>(&mut self, uses: impl IntoIterator<Item = &'u Use>, distance: usize) {
        for it in uses {
            self.reach(it.user(), distance);
        }
    }

    fn record_unresolved(&mut self, name: &str, places: &[Use], distance: usize) {
        if !places.is_empty() {
            self.found.unresolved.insert(name.to_owned(), places.len());
        }
        if distance == 0 {
            self.found.possible_tests.extend(places.iter().map(Use::user).filter(Symbol::is_test_case));
        }
    }

    /// Reaches all that depends directly on a symbol.
    fn follow(&mut self, symbol: &Symbol, distance: usize) -> Result<()> {
        match symbol.region {
            Region::Definition(_) if symbol.is_impl() => self.follow_impl(symbol, distance)?,
            // Nothing depends on a test.
            Region::Definition(_) if symbol.is_kind(Kind::is_function) && symbol.is_test_case() => {}
            Region::Definition(_) => self.follow_definition(symbol, distance)?,
            // A route that a test sets up runs when that test does.
            Region::Block(_) if symbol.is_test() && !symbol.is_test_case() => {
                self.reach(symbol.surroundings(), distance);
            }
            Region::TopLevel if files::shares_fixtures(symbol.path()) => {
                self.reach_tests_in_folder_of(symbol, distance + 1)?;
            }
            Region::Block(_) | Region::TopLevel => {}
        }
        Ok(())
    }

    /// An impl block affects its methods and its type only if it has changed itself. It is also reached when its
    /// header names a changed trait, and then nothing of its own is different.
    fn follow_impl(&mut self, block: &Symbol, distance: usize) -> Result<()> {
        let own_type = self.code.extended_type(block)?;
        if distance > 0 {
            return Ok(());
        }
        for method in block.children() {
            self.reach(method, 1);
        }
        if let Some(own_type) = own_type {
            self.reach(own_type, 1);
        }
        Ok(())
    }

    /// A file of shared fixtures is loaded for every test in its folder and below.
    fn reach_tests_in_folder_of(&mut self, fixtures: &Symbol, distance: usize) -> Result<()> {
        let code = self.code;
        let folder = Path::new(fixtures.path()).parent().unwrap_or(Path::new(""));
        for path in code.index.paths(|path| Path::new(path).starts_with(folder) && files::is_test(path)) {
            if let Some(top) = code.symbol(path, Region::TopLevel)? {
                self.reach(top, distance);
            }
        }
        Ok(())
    }

    fn follow_definition(&mut self, symbol: &Symbol, distance: usize) -> Result<()> {
        let usage = self.code.usage(&OverloadSet::called_alike(symbol))?;
        let is_followed = |it: &&Use| match it.role {
            Role::Import | Role::Declaration => false,
            // An override must keep in step with a changed base, but it does not run what that base calls.
            Role::Override => distance == 0,
            _ => true,
        };
        let indirect = usage.indirect.iter().flat_map(|it| &it.uses);
        let mut uses: Vec<&Use> = usage.direct.iter().chain(indirect).filter(is_followed).collect();
        if files::shares_fixtures(symbol.path()) && symbol.parent().is_none() {
            // A test asks for a fixture by its name alone, with no import.
            uses.extend(usage.unresolved.iter().filter(|it| it.file.is_test));
        } else if !symbol.is_test()
            && let Some(name) = symbol.own_name()
        {
            self.record_unresolved(name, &usage.unresolved, distance);
        }
        self.reach_users(uses.iter().copied(), distance + 1);

        if (uses.is_empty() || self.is_called_implicitly(symbol)?)
            && let Some(trigger) = self.implicit_trigger(symbol)?
        {
            self.reach(trigger, distance + 1);
        }
        Ok(())
    }

    /// Whether the language or a library calls a method without naming it, as with `__eq__` or an iterator's `next`.
    fn is_called_implicitly(&self, method: &Symbol) -> Result<bool> {
        let Some(block) = method.parent().filter(Symbol::is_impl) else {
            return Ok(method.definition().is_some_and(|it| it.is_implicit));
        };
        // A trait that the project does not define is a library's.
        let links = self.code.links(&method.file)?;
        Ok(block.own_links(&links).any(|link| link.role == Role::Base && links.target(link).is_none()))
    }

    /// For a definition that runs without being named, the symbol whose use may run it. That is a member's type, the
    /// first operand of an operator, or the test file that a set-up function is in.
    fn implicit_trigger(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        if let Some(owner) = self.code.owner(symbol)? {
            return Ok(Some(owner));
        }
        let is_operator = symbol.definition().is_some_and(|it| it.is_implicit) && !symbol.is_member();
        if is_operator && let Some(operand) = self.code.targets(symbol, Role::Type)?.into_iter().next() {
            return Ok(Some(operand));
        }
        let may_be_set_up = symbol.is_test() && !symbol.is_test_case() && symbol.parent().is_none();
        Ok(if may_be_set_up { Some(symbol.surroundings()) } else { None })
    }

    /// The index no longer has a deleted definition, so its former users are found by its name.
    fn follow_deleted(&mut self, deleted: &Deleted) -> Result<()> {
        if deleted.placement == Placement::Impl {
            for own_type in self.code.lookup(&Selector::parse(&deleted.own_name))? {
                self.reach(own_type.first().clone(), 1);
            }
            return Ok(());
        }
        let places = self.code.unresolved_uses(&deleted.own_name)?;
        if deleted.placement == Placement::Item {
            let would_break =
                |it: &&Use| it.role != Role::String && (it.role != Role::Import || it.file.is_test);
            self.reach_users(places.iter().filter(would_break), 1);
        } else {
            self.record_unresolved(&deleted.own_name, &places, 0);
            self.reach_users_of_inherited(deleted)?;
        }
        for place in places {
            self.found.dangling.push(Dangling { name: deleted.own_name.clone(), place });
        }
        Ok(())
    }

    /// The callers of a deleted method now resolve to the one that its type inherits, if there is one.
    fn reach_users_of_inherited(&mut self, deleted: &Deleted) -> Result<()> {
        if !self.code.index.is_indexed(&deleted.path) {
            return Ok(());
        }
        let member = format!("{}:{}", deleted.path, deleted.qualified_name);
        for inherited in self.code.lookup(&Selector::parse(&member))? {
            let usage = self.code.usage(&inherited)?;
            self.reach_users(usage.direct.iter().filter(|it| it.role != Role::Override), 1);
        }
        Ok(())
    }
}
