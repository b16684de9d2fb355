//! Follows uses outwards from the changes, likeliest first, to all the code and tests that they may affect.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::by_text::{Lead, Leads};
use super::changes::{Changed, Changes, Deleted, Placement};
use super::frontier::{Frontier, Reached, Step, Way};
use super::requests::Requests;
use crate::lang::files;
use crate::query::code::Code;
use crate::query::lookup::Selector;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::query::terms::TermFiles;
use crate::query::usage::{Usage, Use};
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::{Kind, Region};

const CALL: Step = Step::sure(0.8);
/// Code that only names a type runs little of it.
const TYPE: Step = Step::sure(0.3);
/// From a member that nothing is seen to call, to its type.
const OWNER: Step = Step::sure(0.4);
/// The same, where only a library's base class may call it.
const LIBRARY_CALL: Step = Step::guess(0.3);
const UNRESOLVED: Step = Step::guess(0.5);
/// From the statements at the top of a file, to its definitions.
const TOP_LEVEL: Step = Step::guess(0.3);

/// An unresolved use is followed if the project has at most so many definitions of its name.
const FEW_DEFINITIONS: usize = 5;
/// With more unresolved places than this, most mean a library's member of that name.
const USUAL_PLACES: f32 = 12.0;

#[derive(Default)]
pub struct Reach {
    /// Nearest first, starting with the changes themselves.
    pub reached: Vec<Reached>,
    pub dangling: Vec<Dangling>,
    /// The unresolved places outside tests that have a changed name, and were not followed as it is too common.
    pub unfollowed: Vec<Dangling>,
}

/// An unresolved place that has the name of a definition which has changed, or is gone.
pub struct Dangling {
    pub name: String,
    pub place: Use,
}

impl Reach {
    pub fn of(files: &TermFiles<'_>, changes: &Changes) -> Result<Self> {
        let code = files.code;
        let mut search = Search {
            code,
            changes,
            found: Self::default(),
            frontier: Frontier::default(),
            leads: Leads::default(),
            requests: Requests::new(files)?,
        };
        let has_more =
            |path: &str| changes.changed.iter().any(|it| it.symbol.path() == path && !it.is_slight);
        for Changed { symbol, is_slight, .. } in &changes.changed {
            // A new import or comment comes with the change that it serves, and that is followed.
            if *is_slight && !symbol.is_kind(Kind::is_function) && has_more(symbol.path()) {
                search.frontier.note(symbol.clone(), Way::START);
            } else {
                search.frontier.reach(symbol.clone(), Way::START);
            }
        }
        for deleted in &changes.deleted {
            search.follow_deleted(deleted)?;
        }
        // Each search of the text reads every file, so the links are followed as far as they go before it.
        while search.follow_all()? {
            search.leads.follow(code, &mut search.frontier)?;
            search.requests.follow(&mut search.frontier)?;
        }
        let Search { mut found, frontier, .. } = search;
        found.reached = frontier.reached;
        found.reached.sort_by_key(|it| it.way.distance);
        let mut seen = FxHashSet::default();
        found.unfollowed.retain(|it| seen.insert((it.place.path().to_owned(), it.place.line)));
        Ok(found)
    }
}

struct Search<'a> {
    code: &'a Code,
    changes: &'a Changes,
    found: Reach,
    frontier: Frontier,
    leads: Leads,
    requests: Requests<'a>,
}

impl Search<'_> {
    /// Returns whether there was anything to follow.
    fn follow_all(&mut self) -> Result<bool> {
        let mut has_any = self.requests.has_pending();
        while let Some(Reached { symbol, way }) = self.frontier.next() {
            self.follow(&symbol, way)?;
            has_any = true;
        }
        Ok(has_any)
    }

    /// A use in a route's declaration leads to that route, and not to all those beside it.
    fn reach_user(&mut self, place: &Use, way: Way) {
        let user = place.user();
        if self.requests.reach_declared_at(place, way) && !user.is_test() {
            self.frontier.note(user, way);
        } else {
            self.frontier.reach(user, way);
        }
    }

    /// Reaches all that depends directly on a symbol.
    fn follow(&mut self, symbol: &Symbol, way: Way) -> Result<()> {
        let is_served = self.requests.reach_served_by(symbol, way);
        if way.distance == 0 && !symbol.is_test() {
            self.leads.add(Lead::Namesakes(symbol.clone()), way);
        }
        match symbol.region {
            Region::Definition(_) if symbol.is_impl() => self.follow_impl(symbol, way)?,
            // Nothing depends on a test.
            Region::Definition(_) if symbol.is_kind(Kind::is_function) && symbol.is_test_case() => {}
            Region::Definition(_) => self.follow_definition(symbol, way, is_served)?,
            // A route that a test sets up runs when that test does.
            Region::Block(_) if symbol.is_test() && !symbol.is_test_case() => {
                self.frontier.reach(symbol.surroundings(), way);
            }
            Region::Block(_) if symbol.is_test() || is_served => {}
            Region::Block(_) => self.leads.add(Lead::Importers(symbol.clone()), way),
            Region::TopLevel if files::shares_fixtures(symbol.path()) => {
                self.reach_tests_in_folder_of(symbol, way.then(CALL))?;
            }
            Region::TopLevel if !symbol.file.is_code() => {
                self.leads.add(Lead::Renderers(symbol.clone()), way)
            }
            Region::TopLevel if symbol.holds_tests() => {}
            Region::TopLevel => {
                self.leads.add(Lead::Importers(symbol.clone()), way);
                if way.distance == 0 {
                    for definition in symbol.children() {
                        self.frontier.reach(definition, Way { distance: 1, ..way }.then(TOP_LEVEL));
                    }
                }
            }
        }
        Ok(())
    }

    /// An impl block affects its methods and its type only if it has changed itself. It is also reached when its
    /// header names a changed trait, and then nothing of its own is different.
    fn follow_impl(&mut self, block: &Symbol, way: Way) -> Result<()> {
        if way.distance == 0 {
            for symbol in block.children().into_iter().chain(self.code.extended_type(block)?) {
                self.frontier.reach(symbol, way.then(CALL));
            }
        }
        Ok(())
    }

    /// A file of shared fixtures is loaded for every test in its folder and below.
    fn reach_tests_in_folder_of(&mut self, fixtures: &Symbol, way: Way) -> Result<()> {
        let code = self.code;
        let folder = Path::new(fixtures.path()).parent().unwrap_or(Path::new(""));
        for path in code.index.paths(|path| Path::new(path).starts_with(folder) && files::is_test(path)) {
            if let Some(top) = code.symbol(path, Region::TopLevel)? {
                self.frontier.reach(top, way);
            }
        }
        Ok(())
    }

    fn follow_definition(&mut self, symbol: &Symbol, way: Way, is_served: bool) -> Result<()> {
        let usage = self.code.usage(&OverloadSet::called_alike(symbol))?;
        let has_links = self.follow_links(symbol, &usage, way)?;
        let has_guesses = self.follow_unresolved(symbol, &usage.unresolved, way)?;
        if !symbol.is_local() && (!symbol.is_test() || symbol.file.has_no_links()) {
            self.leads.add(Lead::Name(symbol.clone()), way);
        }
        let is_used = has_links || has_guesses || is_served;
        let step = if self.is_called_implicitly(symbol)? {
            Some(OWNER)
        } else if symbol.is_test() || symbol.is_local() {
            (!is_used).then_some(CALL)
        } else if symbol.parent().is_some_and(|it| it.is_kind(|kind| kind == Kind::Component)) {
            Some(CALL)
        } else if self.is_renamed(symbol) || is_served {
            None
        } else {
            self.step_to_owner(symbol, &usage, is_used)?
        };
        match self.implicit_trigger(symbol)?.zip(step) {
            Some((trigger, step)) => self.frontier.reach(trigger, way.then(step)),
            None if !is_used && !symbol.is_test() => self.leads.add(Lead::Namesakes(symbol.clone()), way),
            None => {}
        }
        Ok(())
    }

    /// Returns whether there is any.
    fn follow_links(&mut self, symbol: &Symbol, usage: &Usage, way: Way) -> Result<bool> {
        let is_followed = |it: &&Use| match it.role {
            Role::Import | Role::Declaration => false,
            // An override must keep in step with a changed base, but it does not run what that base calls.
            Role::Override => way.distance == 0,
            _ => true,
        };
        let mut has_any = false;
        let mut follow = |search: &mut Self, uses: &[Use], rivals: f32| {
            for it in uses.iter().filter(is_followed) {
                let step = if it.role == Role::Type { TYPE } else { CALL };
                search.reach_user(it, way.then(step.one_of(rivals)));
                has_any |= it.user() != *symbol;
            }
        };
        follow(self, &usage.direct, 1.0);
        for indirect in &usage.indirect {
            let overrides = indirect.uses.iter().filter(|it| it.role == Role::Override).count();
            follow(self, &indirect.uses, (overrides as f32).sqrt());
        }
        Ok(has_any)
    }

    /// Returns whether any place was followed.
    fn follow_unresolved(&mut self, symbol: &Symbol, places: &[Use], way: Way) -> Result<bool> {
        let Some(name) = symbol.own_name().filter(|_| !places.is_empty()) else { return Ok(false) };
        if files::shares_fixtures(symbol.path()) && symbol.parent().is_none() {
            // A test asks for a fixture by its name alone, with no import.
            let tests: Vec<&Use> = places.iter().filter(|it| it.file.is_test).collect();
            tests.iter().for_each(|it| self.reach_user(it, way.then(CALL)));
            return Ok(!tests.is_empty());
        }
        if symbol.is_local() || symbol.is_constructor() || (symbol.is_test() && !symbol.is_member()) {
            return Ok(false);
        }
        let mut places = places.to_vec();
        places.retain(|it| it.file.is_test || !symbol.is_test());
        // What is no member is reached through an import, and press resolves most of those.
        let step = if symbol.is_member() || symbol.is_kind(|kind| kind == Kind::Component) {
            UNRESOLVED
        } else {
            UNRESOLVED.one_of(4.0)
        };
        self.follow_by_name(name, &places, way, step)
    }

    fn follow_by_name(&mut self, name: &str, places: &[Use], way: Way, step: Step) -> Result<bool> {
        let definitions = self.code.index.passages_named(name).len();
        let step = step.one_of(definitions as f32).one_of(places.len() as f32 / USUAL_PLACES);
        let mut has_any = false;
        for place in places.iter().filter(|it| it.role != Role::Import) {
            if definitions <= FEW_DEFINITIONS || (way.distance == 0 && place.user().is_test()) {
                self.reach_user(
                    place,
                    way.then(if place.role == Role::String { step.one_of(3.0) } else { step }),
                );
                has_any |= place.role != Role::String;
            } else if way.distance == 0 && place.role != Role::String {
                self.found.unfollowed.push(Dangling { name: name.into(), place: place.clone() });
            }
        }
        Ok(has_any)
    }

    /// A member may run without a use that press sees: if there is none at all, or if it may override a library's.
    fn step_to_owner(&self, member: &Symbol, usage: &Usage, is_used: bool) -> Result<Option<Step>> {
        let Some(owner) = self.code.owner(member)? else { return Ok(None) };
        let is_new = self.changes.changed.iter().any(|it| it.is_new && it.symbol == *member);
        if self.code.foreign_bases(&owner)?.is_empty() {
            return Ok((!is_used && !is_new).then_some(LIBRARY_CALL));
        }
        let calls_base = usage.unresolved.iter().any(|it| it.role == Role::Call && it.user() == *member);
        Ok(match is_used && !calls_base {
            false if member.is_kind(Kind::is_function) || !is_new => Some(LIBRARY_CALL),
            true if usage.direct.is_empty() && member.is_kind(Kind::is_function) => {
                Some(LIBRARY_CALL.one_of(10.0))
            }
            _ => None,
        })
    }

    /// Whether a new member has taken the place of one that is gone. The users of that one are followed.
    fn is_renamed(&self, symbol: &Symbol) -> bool {
        let owner = |name: &str| name.rsplit_once('.').map(|(owner, _)| owner.to_owned());
        let is_sibling = |it: &Deleted| {
            it.path == symbol.path()
                && owner(&it.qualified_name) == owner(&symbol.qualified_name())
                && self.found.dangling.iter().any(|place| place.name == it.own_name)
        };
        self.changes.deleted.iter().any(is_sibling)
            && self.changes.changed.iter().any(|it| it.is_new && it.symbol == *symbol)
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

    /// For a definition that runs without being named, the symbol whose use may run it. That is a member's type, a
    /// script's component, the first operand of an operator, or the test file that a set-up function is in.
    fn implicit_trigger(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        let component = symbol.parent().filter(|it| it.is_kind(|kind| kind == Kind::Component));
        if let Some(owner) = self.code.owner(symbol)?.or(component) {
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
                self.frontier.reach(own_type.first().clone(), Way::START.then(CALL));
            }
            return Ok(());
        }
        let places = self.code.unresolved_uses(&deleted.own_name)?;
        if deleted.placement == Placement::Item {
            let would_break =
                |it: &&Use| it.role != Role::String && (it.role != Role::Import || it.file.is_test);
            places.iter().filter(would_break).for_each(|it| self.reach_user(it, Way::START.then(CALL)));
        } else {
            self.follow_by_name(&deleted.own_name, &places, Way::START, UNRESOLVED)?;
            // They are all listed as dangling.
            self.found.unfollowed.retain(|it| it.name != deleted.own_name);
            self.reach_users_of_inherited(deleted, places.is_empty())?;
        }
        for place in places {
            self.found.dangling.push(Dangling { name: deleted.own_name.clone(), place });
        }
        Ok(())
    }

    /// The callers of a deleted method now resolve to the one that its type inherits, if there is one. One that no
    /// code names may have been called by a library.
    fn reach_users_of_inherited(&mut self, deleted: &Deleted, is_unnamed: bool) -> Result<()> {
        if !self.code.index.is_indexed(&deleted.path) {
            return Ok(());
        }
        let lookup = |name: &str| self.code.lookup(&Selector::parse(&format!("{}:{name}", deleted.path)));
        let inherited = lookup(&deleted.qualified_name)?;
        let owners = lookup(deleted.qualified_name.rsplit_once('.').map_or("", |(owner, _)| owner))?;
        for inherited in inherited {
            for place in self.code.usage(&inherited)?.direct.iter().filter(|it| it.role != Role::Override) {
                self.reach_user(place, Way::START.then(CALL));
            }
        }
        for owner in owners.iter().map(OverloadSet::first).filter(|_| is_unnamed) {
            if !self.code.foreign_bases(owner)?.is_empty() {
                self.frontier.reach(owner.clone(), Way::START.then(LIBRARY_CALL));
            }
        }
        Ok(())
    }
}
