//! The steps of `impact` from a handler to its routes, and from those to the tests that send requests to them.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::frontier::{Frontier, Step, Way};
use crate::lang::files;
use crate::lang::framework::Framework;
use crate::query::route::{GAP, Route, method_in};
use crate::query::routes::{self, Evaluator, Pattern, Request, Trail, UNKNOWN};
use crate::query::symbol::Symbol;
use crate::query::terms::{TermFile, TermFiles, TermRef};
use crate::query::usage::Use;
use crate::syntax::model::terms::Form;
use crate::util::text::terms;

const REQUEST: Step = Step::sure(0.9);
/// For a request or a route of which only the end is known.
const PARTIAL_REQUEST: Step = Step::guess(0.7);
const MAX_REQUEST_BYTES: usize = 500;

pub struct Requests<'a> {
    files: &'a TermFiles<'a>,
    routes: Vec<Route>,
    patterns: Vec<Pattern>,
    /// The positions of the routes that each file declares or serves.
    by_path: FxHashMap<String, Vec<usize>>,
    /// The best way to each route, and the routes for which that is new.
    ways: FxHashMap<usize, Way>,
    pending: BTreeSet<usize>,
    /// For each route, the places in tests that request it, as far as their files have been read.
    senders: FxHashMap<usize, Vec<(Symbol, Step)>>,
    read: FxHashSet<String>,
}

impl<'a> Requests<'a> {
    pub fn new(files: &'a TermFiles<'a>) -> Result<Self> {
        let routes = routes::find(files, true)?.all;
        let mut by_path: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, route) in routes.iter().enumerate() {
            let paths: BTreeSet<&str> =
                route.handler.iter().map(Symbol::path).chain([&*route.file.path]).collect();
            paths.into_iter().for_each(|path| by_path.entry(path.to_owned()).or_default().push(index));
        }
        Ok(Self {
            files,
            patterns: routes.iter().map(Pattern::of).collect(),
            routes,
            by_path,
            ways: FxHashMap::default(),
            pending: BTreeSet::new(),
            senders: FxHashMap::default(),
            read: FxHashSet::default(),
        })
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Reaches the routes of a file that pass a test, and returns whether there are any.
    fn reach(&mut self, path: &str, way: Way, is_reached: impl Fn(&Route) -> bool) -> bool {
        let mut has_any = false;
        for &index in
            self.by_path.get(path).into_iter().flatten().filter(|&&index| is_reached(&self.routes[index]))
        {
            let is_new = !self.ways.contains_key(&index);
            if self.ways.entry(index).or_insert(way).improve(way) || is_new {
                self.pending.insert(index);
            }
            has_any = true;
        }
        has_any
    }

    /// The routes that run a symbol: as their handler, as a part of it, or as its class. A change to the region that
    /// declares some reaches those too.
    pub fn reach_served_by(&mut self, symbol: &Symbol, way: Way) -> bool {
        let serves = |route: &Route| match &route.handler {
            Some(handler) if route.is_inline => {
                handler == symbol && (way.distance == 0 || symbol.definition().is_none())
            }
            Some(handler) => route.is_served_by(symbol) || handler.parent().as_ref() == Some(symbol),
            None => false,
        };
        let declares =
            |route: &Route| way.distance == 0 && Symbol::at(&route.file, route.bytes.start) == *symbol;
        self.reach(symbol.path(), way, declares);
        self.reach(symbol.path(), way, serves)
    }

    /// The routes whose declarations have a use in them. A decorator is part of its function instead.
    pub fn reach_declared_at(&mut self, place: &Use, way: Way) -> bool {
        let holds = |route: &Route| {
            route.file.path == place.path()
                && route.bytes.contains(&place.byte)
                && !route.is_served_by(&place.user())
        };
        self.reach(place.path(), way, holds)
    }

    /// Goes on from the routes that have been reached since the last time.
    pub fn follow(&mut self, frontier: &mut Frontier) -> Result<()> {
        let pending = std::mem::take(&mut self.pending);
        let mut words = BTreeSet::new();
        for &index in &pending {
            words.extend(self.patterns[index].last_word().map_or(vec!["/"], |word| vec![word]));
            words.extend(self.routes[index].name.as_deref().filter(|it| !it.is_empty()));
        }
        let code = self.files.code;
        // Rust keeps its tests in the files of the code.
        let may_send =
            |path: &str| (files::is_test(path) || code.index.has_routes(path)) && !self.read.contains(path);
        let holders = code
            .index
            .search(&Vec::from_iter(words), |path| code.index.has_links(path) && may_send(path))?
            .holders;
        let test_files: Vec<_> = holders.into_iter().map(|it| it.file).collect();
        self.read.extend(test_files.iter().map(|it| it.path.clone()));
        for source in self.files.all(&test_files)? {
            self.add_senders(&source)?;
        }
        for index in pending {
            for (sender, step) in self.senders.get(&index).into_iter().flatten() {
                frontier.reach(sender.clone(), self.ways[&index].then(*step));
            }
        }
        Ok(())
    }

    /// Any string in a test may be a request, or the name of a route.
    fn add_senders(&mut self, source: &Rc<TermFile>) -> Result<()> {
        static NO_FRAMEWORK: LazyLock<Framework> = LazyLock::new(Framework::default);
        let values = Evaluator::new(self.files, &NO_FRAMEWORK, Vec::new());
        let mut known: FxHashMap<(Option<String>, String), Vec<_>> = FxHashMap::default();
        let is_whole_string = |it: &TermRef| {
            matches!(it.form, Form::Text | Form::Joined)
                && it.bytes.len() <= MAX_REQUEST_BYTES
                && it.parent().is_none_or(|outer| outer.form != Form::Joined)
        };
        for string in source.all().filter(is_whole_string) {
            let user = Symbol::at(&source.file, string.bytes.start);
            let declares =
                |route: &Route| route.file.path == user.path() && route.bytes.contains(&string.bytes.start);
            let own_routes = self.by_path.get(user.path()).into_iter().flatten();
            if !user.is_test()
                || own_routes
                    .into_iter()
                    .any(|&index| declares(&self.routes[index]) && !self.routes[index].is_inline)
            {
                continue;
            }
            let call = string.passed_to();
            let method = call
                .as_ref()
                .and_then(|call| method_in(call.name()).filter(|_| terms(call.name()).len() <= 2));
            let asks_by_name = call
                .as_ref()
                .is_some_and(|call| method.is_none() && call.positional().first() == Some(&string));
            let mut found =
                if asks_by_name && string.form == Form::Text { self.named(&string.text) } else { Vec::new() };
            if string.written().contains('/') {
                let is_sent =
                    method.is_some() || call.as_ref().is_some_and(|it| files::sends_request(it.name()));
                values.refuel();
                for (text, _) in values.texts(&string, &Trail::default()) {
                    if !is_sent && is_public_site(&text) {
                        continue;
                    }
                    let key = (method.clone(), text.replace(UNKNOWN, &GAP.to_string()));
                    found.extend_from_slice(
                        known
                            .entry(key)
                            .or_insert_with_key(|(method, target)| self.requested(method, target, &user)),
                    );
                }
            }
            for (index, step) in found {
                self.senders.entry(index).or_default().push((user.clone(), step));
            }
        }
        values.finish()
    }

    /// `shop:cart` and `shop.cart` may be the route `cart` in a namespace.
    fn named(&self, written: &str) -> Vec<(usize, Step)> {
        let fits = |name: &str| {
            !name.is_empty()
                && written
                    .strip_suffix(name)
                    .is_some_and(|start| start.is_empty() || start.ends_with([':', '.']))
        };
        let named =
            (0..self.routes.len()).filter(|&index| self.routes[index].name.as_deref().is_some_and(fits));
        named.map(|index| (index, PARTIAL_REQUEST)).collect()
    }

    fn requested(&self, method: &Option<String>, target: &str, sender: &Symbol) -> Vec<(usize, Step)> {
        let Some(request) = Request::of(method.clone(), target) else { return Vec::new() };
        // A route that a test declares is for the tests in its own folder.
        let is_in_reach = |route: &Route| {
            !route.file.is_test
                || sender.path().starts_with(crate::resolve::paths::folder_of(&route.file.path))
        };
        let found = request.routes(&self.routes, &self.patterns, is_in_reach);
        let step = |index: usize| {
            if target.starts_with('/') && self.routes[index].doubt.is_none() {
                REQUEST
            } else {
                PARTIAL_REQUEST
            }
        };
        found.iter().map(|&index| (index, step(index))).collect()
    }
}

/// `https://example.org/` is in many a test's data, and seldom a request for the application's own `/`.
fn is_public_site(text: &str) -> bool {
    let Some((_, rest)) = text.split_once("://") else { return false };
    let host = rest.trim_end_matches('/');
    !host.contains('/')
        && host.rsplit_once('.').is_some_and(|(_, last)| last.chars().all(char::is_alphabetic))
}
