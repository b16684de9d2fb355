//! `press impact`: what changed, what reaches it, and the tests to run.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Changes, Deleted, Standing};
use super::code::Code;
use super::lookup::Named;
use super::reach::Impact;
use super::some_of;
use super::symbol::Symbol;
use super::usage::Use;
use crate::lang::files;
use crate::syntax::model::outline::{Kind, Region};
use crate::syntax::model::references::Role;
use crate::util::text::counted;

const UNRESOLVED_NAMED: usize = 6;

struct Search<'a> {
    code: &'a Code,
    reached: Vec<(Symbol, usize)>,
    seen: FxHashSet<Symbol>,
    pending: VecDeque<(Symbol, usize)>,
    /// How many places with each name could not be followed.
    unresolved: FxHashMap<String, usize>,
    possible_tests: Vec<Symbol>,
}

impl Search<'_> {
    fn reach(&mut self, symbol: Symbol, distance: usize) {
        if self.seen.insert(symbol.clone()) {
            self.reached.push((symbol.clone(), distance));
            self.pending.push_back((symbol, distance));
        }
    }

    fn reach_users<'u>(&mut self, uses: impl IntoIterator<Item = &'u Use>, distance: usize) {
        uses.into_iter().for_each(|it| self.reach(it.user(), distance));
    }

    fn note_unresolved(&mut self, name: &str, places: &[Use], distance: usize) {
        if !places.is_empty() {
            self.unresolved.insert(name.to_owned(), places.len());
        }
        if distance == 0 {
            self.possible_tests.extend(places.iter().map(Use::user).filter(Symbol::is_test_case));
        }
    }

    fn follow(&mut self, symbol: &Symbol, distance: usize) -> Result<()> {
        match symbol.region {
            Region::Definition(_) if symbol.is_kind(|kind| kind == Kind::Impl) => {
                // Reached by its header, as each impl of a trait is, it changes nothing of its own.
                let affected = symbol.children().into_iter().chain(self.code.type_of(symbol)?);
                affected.filter(|_| distance == 0).for_each(|it| self.reach(it, 1));
            }
            Region::Definition(_) if symbol.is_kind(Kind::is_function) && symbol.is_test_case() => {}
            Region::Definition(_) => self.follow_definition(symbol, distance)?,
            // A route that a test sets up runs when that test does.
            Region::Block(_) if symbol.is_test() && !symbol.is_test_case() => {
                self.reach(symbol.surroundings(), distance)
            }
            Region::TopLevel if files::shares_fixtures(symbol.path()) => {
                self.reach_tests_beside(symbol, distance + 1)?
            }
            Region::Block(_) | Region::TopLevel => {}
        }
        Ok(())
    }

    fn reach_tests_beside(&mut self, fixtures: &Symbol, distance: usize) -> Result<()> {
        let (code, folder) = (self.code, Path::new(fixtures.path()).parent().unwrap_or(Path::new("")));
        for path in code.index.paths(|path| Path::new(path).starts_with(folder) && files::is_test(path)) {
            code.symbol(path, Region::TopLevel)?.into_iter().for_each(|top| self.reach(top, distance));
        }
        Ok(())
    }

    /// Whether the language or a library calls a method without naming it, as with `__eq__` or an iterator's `next`.
    fn is_called_unseen(&self, method: &Symbol) -> Result<bool> {
        if let Some(parent) = method.parent().filter(|it| it.is_kind(|kind| kind == Kind::Impl)) {
            let links = self.code.links(&method.file)?;
            return Ok(parent
                .own_links(&links)
                .any(|link| link.role == Role::Base && links.target(link).is_none()));
        }
        Ok(method.definition().is_some_and(|it| it.is_implicit))
    }

    fn follow_definition(&mut self, symbol: &Symbol, distance: usize) -> Result<()> {
        let usage = self.code.usage(&Named::exactly(symbol))?;
        // An override does not run its base's code unless it calls it, but must follow a change to the base itself.
        let is_followed = |it: &&Use| {
            !matches!(it.role, Role::Import | Role::Declaration)
                && (it.role != Role::Override || distance == 0)
        };
        let indirect = usage.indirect.iter().flat_map(|(_, uses)| uses);
        let mut uses: Vec<&Use> = usage.direct.iter().chain(indirect).filter(is_followed).collect();
        if files::shares_fixtures(symbol.path()) && symbol.parent().is_none() {
            // A fixture is asked for by its name alone.
            uses.extend(usage.unresolved.iter().filter(|it| it.file.is_test));
        } else if let Some(definition) = symbol.definition().filter(|_| !symbol.is_test()) {
            self.note_unresolved(&definition.name, &usage.unresolved, distance);
        }
        self.reach_users(uses.iter().copied(), distance + 1);
        if !uses.is_empty() && !self.is_called_unseen(symbol)? {
            return Ok(());
        }
        // Something that is not in sight runs it: for its type, or in a test file as set-up.
        let is_operator = symbol.definition().is_some_and(|it| it.is_implicit && !symbol.is_member());
        let operand =
            if is_operator { self.code.targets(symbol, Role::Type)?.into_iter().next() } else { None };
        match self.code.owner(symbol)?.or(operand) {
            Some(owner) => self.reach(owner, distance + 1),
            None if symbol.is_test() && !symbol.is_test_case() && symbol.parent().is_none() => {
                self.reach(symbol.surroundings(), distance + 1);
            }
            None => {}
        }
        Ok(())
    }

    /// Returns the places that still name it.
    fn follow_deleted(&mut self, deleted: &Deleted) -> Result<Vec<Use>> {
        if deleted.standing == Standing::Impl {
            self.code.named(&deleted.own_name)?.into_iter().for_each(|it| self.reach(it.first().clone(), 1));
            return Ok(Vec::new());
        }
        let places = self.code.unresolved(&deleted.own_name)?;
        if deleted.standing == Standing::Item {
            let followed = places
                .iter()
                .filter(|it| it.role != Role::String && (it.role != Role::Import || it.file.is_test));
            self.reach_users(followed, 1);
            return Ok(places);
        }
        self.note_unresolved(&deleted.own_name, &places, 0);
        if self.code.index.is_indexed(&deleted.path) {
            // Its callers now reach what its type inherits, if anything.
            for inherited in self.code.named(&format!("{}:{}", deleted.path, deleted.name))? {
                let usage = self.code.usage(&inherited)?;
                self.reach_users(usage.direct.iter().filter(|it| it.role != Role::Override), 1);
            }
        }
        Ok(places)
    }
}

/// Without a revision, the changes that are not committed.
pub fn impact(code: &Code, revision: Option<&str>) -> Result<Impact> {
    let changed = code.index.changed_since(revision)?;
    let since = changed.since.clone();
    let changes = Changes::of(code, changed)?;
    let mut search = Search {
        code,
        reached: Vec::new(),
        seen: FxHashSet::default(),
        pending: VecDeque::new(),
        unresolved: FxHashMap::default(),
        possible_tests: Vec::new(),
    };
    changes.present.iter().for_each(|(symbol, _)| search.reach(symbol.clone(), 0));
    let mut dangling = Vec::new();
    for deleted in &changes.deleted {
        dangling.extend(
            search.follow_deleted(deleted)?.into_iter().map(|place| (deleted.own_name.clone(), place)),
        );
    }
    while let Some((symbol, distance)) = search.pending.pop_front() {
        search.follow(&symbol, distance)?;
    }
    let Search { mut reached, seen, unresolved, mut possible_tests, .. } = search;
    reached.sort_by_key(|(_, distance)| *distance);
    let mut listed = seen;
    possible_tests.retain(|test| listed.insert(test.clone()));

    let mut notes = Vec::new();
    let order: Vec<&str> =
        reached.iter().filter_map(|(it, _)| Some(it.definition()?.name.as_str())).collect();
    let mut names: Vec<(String, usize)> = unresolved.into_iter().collect();
    names.sort_by_cached_key(|(name, _)| (order.iter().position(|it| it == name), name.clone()));
    if !names.is_empty() {
        let total = counted(names.iter().map(|(_, count)| count).sum(), "unresolved place");
        let names = some_of(names.iter().map(|(name, count)| format!("{name} ×{count}")), UNRESOLVED_NAMED);
        notes.push(format!(
            "this is a lower bound: {total} may also reach the change ({names}). See {}",
            code.audience.call("uses", "NAME")
        ));
    }
    if changes.present.iter().any(|(it, _)| it.region == Region::TopLevel && !it.is_test()) {
        notes.push("what a change at the top level of a file affects is not followed".into());
    }
    if changes.deleted.iter().any(|it| it.standing == Standing::Item) {
        notes.push(
            "this is a lower bound: what imported a deleted definition under another name is not found"
                .into(),
        );
    }
    if changes.unindexed > 0 {
        notes.push(format!(
            "{} that press does not index also changed. See git status",
            counted(changes.unindexed, "file")
        ));
    }
    notes.extend(code.coverage_notes(false));
    Ok(Impact {
        audience: code.audience,
        shown: code.that_may_be_shown(),
        since,
        changes,
        reached,
        dangling,
        possible_tests,
        notes,
    })
}
