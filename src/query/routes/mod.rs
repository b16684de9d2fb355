//! `press routes`, and the routes that `source`, `uses` and `impact` know of.
//!
//! Each framework's file in `grammars/frameworks/` says which calls declare a route, a group or a mount. `values`
//! follows their arguments, `routers` finds what each is added to, `prefixes` joins the paths above it, and
//! `declared` makes the routes. Nothing of this is stored: the index only knows which files have such calls.

mod bindings;
mod by_path;
mod declared;
mod handlers;
mod prefixes;
mod request;
mod routers;
mod values;

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::code::Code;
use super::note::Note;
use super::route::{Route, Routes};
use super::symbol::Symbol;
use super::terms::{TermFile, TermFiles};
use super::usage::Usage;
use crate::lang::files;
use crate::lang::framework::Framework;
use crate::project::File;
use crate::util::groups::grouped;
use prefixes::Joiner;
pub use request::{Pattern, Request};
pub(super) use values::{Evaluator, Trail, UNKNOWN};

pub struct RouteList {
    pub routes: Vec<Route>,
    pub notes: Vec<Note>,
}

/// `inside` is a file or a folder that declares or serves the routes, or the start of their paths.
pub fn routes(code: &Code, inside: Option<&str>, all: bool) -> Result<RouteList> {
    let scope = code.scope(inside);
    let start = inside.filter(|it| it.starts_with('/') && scope.is_err());
    let scope = if start.is_some() { String::new() } else { scope? };
    let found = find(&TermFiles::new(code), files::is_test(&scope))?;
    let is_inside = |path: &str| Path::new(path).starts_with(&scope);
    let mut routes = found.all;
    routes
        .retain(|it| is_inside(&it.file.path) || it.handler.as_ref().is_some_and(|it| is_inside(it.path())));
    routes.retain(|it| start.is_none_or(|start| it.path.starts_with(start) || it.doubt.is_some()));

    let mut notes = Vec::new();
    let unknown: Vec<Route> = routes.extract_if(.., |it| it.doubt.is_some() && !all).collect();
    if !unknown.is_empty() {
        let places = grouped(unknown.iter().filter_map(|it| it.doubt.clone()), Clone::clone);
        notes.push(Note::RoutesAtRunTime {
            count: unknown.len(),
            places: places.into_iter().map(|(it, _)| it).collect(),
        });
    }
    let unseen: Vec<_> = found.unseen.into_iter().filter(|(path, _)| is_inside(path)).collect();
    if !unseen.is_empty() {
        notes.push(Note::RoutesNotSeen(unseen));
    }
    if routes.is_empty() {
        notes.insert(0, Note::NoRoutes { has_withheld: code.has_withheld() });
    } else if !found.defaults.is_empty() {
        notes.push(Note::DefaultPrefixes(found.defaults.into_iter().collect()));
    }
    notes.extend(Note::of_irregular(routes.iter().map(|it| &*it.file)));
    notes.extend(code.coverage().notes(routes.is_empty()));
    Ok(RouteList { routes, notes })
}

/// Every route of the project. Those that tests declare are there only if they are asked for.
pub(super) fn find(files: &TermFiles<'_>, with_tests: bool) -> Result<Routes> {
    let code = files.code;
    let open = |is_wanted: &dyn Fn(&str) -> bool| -> Result<Vec<Rc<File>>> {
        let paths = code.index.paths(|path| is_wanted(path) && (with_tests || !files::is_test(path)));
        paths.into_iter().filter_map(|path| code.index.file(path).transpose()).collect()
    };
    let sources = files.all(&open(&|path| code.index.has_routes(path))?)?;
    let with_frameworks = |source: &Rc<TermFile>| -> Vec<_> {
        let all = Framework::all_of(source.dialect.language());
        all.filter(|it| it.may_be_in(&source.file.path, &source.text.whole))
            .map(|it| (it, source.clone()))
            .collect()
    };
    let mut routes = Routes::default();
    for (_, sources) in grouped(sources.iter().flat_map(with_frameworks), |(framework, _)| &framework.title) {
        let framework = sources[0].0;
        let joiner =
            Joiner::new(Evaluator::new(files, framework, sources.into_iter().map(|(_, it)| it).collect()));
        joiner.add_routes(&mut routes);
        joiner.values.finish()?;
    }
    for file in open(&|path| by_path::rule_for(path).is_some())? {
        routes.all.extend(by_path::routes(code, &file)?);
    }
    routes.all.retain(|it| with_tests || !Symbol::at(&it.file, it.bytes.start).is_test());
    drop_repetitions(&mut routes.all);
    Ok(routes)
}

/// Two frameworks may have a rule for one call. The one that knows its router is right.
fn drop_repetitions(routes: &mut Vec<Route>) {
    let place = |route: &Route| (route.file.path.clone(), route.bytes.start);
    routes.sort_by_cached_key(|it| (place(it), it.doubt.is_some()));
    let mut kept = Vec::new();
    for (_, at_one_place) in grouped(std::mem::take(routes), place) {
        let framework = at_one_place[0].framework;
        let mut titles = FxHashSet::default();
        kept.extend(
            at_one_place.into_iter().filter(|it| it.framework == framework && titles.insert(it.title())),
        );
    }
    *routes = kept;
}

impl Code {
    /// The routes outside tests, which are found once for a query.
    pub(super) fn routes(&self) -> Result<&Routes> {
        if let Some(routes) = self.routes.get() {
            return Ok(routes);
        }
        let routes = find(&TermFiles::new(self), false)?;
        Ok(self.routes.get_or_init(|| routes))
    }

    /// The routes that a definition serves. They are looked for only if it may serve any.
    pub(super) fn routes_to(&self, symbol: &Symbol, usage: &Usage) -> Result<Vec<Route>> {
        let Some(definition) = symbol.definition().filter(|_| !symbol.is_test()) else {
            return Ok(Vec::new());
        };
        let declares =
            |file: &File, line: u32| !file.is_test && file.outline.routes.iter().any(|it| it.contains(&line));
        let path = symbol.path().to_lowercase();
        let is_among_handlers = || {
            let mut parts = Framework::all_of(symbol.language()).flat_map(|it| &it.handler_paths);
            symbol.is_member() && parts.any(|part| path.contains(part))
        };
        let may_serve = (definition.start_line..=definition.line).any(|line| declares(&symbol.file, line))
            || usage.direct.iter().any(|it| declares(&it.file, it.line))
            || is_among_handlers()
            || by_path::rule_for(symbol.path()).is_some();
        if !may_serve {
            return Ok(Vec::new());
        }
        Ok(self.routes()?.all.iter().filter(|it| it.is_served_by(symbol)).cloned().collect())
    }
}
