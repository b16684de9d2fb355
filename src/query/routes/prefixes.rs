//! Joins the prefixes above a route: those of its groups, its router, and every mount of that.

use std::cell::RefCell;
use std::path::Path;

use super::bindings::is_conditional;
use super::routers::Mount;
use super::values::{Evaluator, Trail, UNKNOWN};
use crate::lang::framework::{Parent, Role, RouterKind, Rule};
use crate::query::conventions::singular;
use crate::query::symbol::Symbol;
use crate::query::terms::TermRef;
use crate::resolve::paths::folder_of;
use crate::syntax::model::mentions::Role as Use;
use crate::syntax::model::terms::{FILE_TERM, Form};
use crate::util::text::fits_any;

/// All that the routes under one prefix share.
#[derive(Clone, Default)]
pub struct Prefix {
    pub path: String,
    pub trail: Trail,
    /// Where its path stops being known.
    pub doubt: Option<TermRef>,
    /// The folders of its controllers, each with a slash after it.
    pub module: String,
    pub controller: Option<TermRef>,
    /// What the names of its resource's routes start with.
    pub name: Option<String>,
    /// Its routes have no path of their own.
    pub is_fixed: bool,
    /// The other paths of the resource that it is in, by their names.
    others: Vec<(&'static str, String)>,
    /// The mount's path has taken the place of the router's own.
    replaces_own: bool,
}

pub struct Joiner<'a> {
    pub values: Evaluator<'a>,
    /// Every term that fits a rule.
    pub sites: Vec<(TermRef, &'static Rule)>,
    pub mounts: Vec<Mount>,
    /// The routers that have a mount on them.
    mounting: Vec<TermRef>,
    /// The routers whose mounts are being followed, which may form a circle.
    open: RefCell<Vec<TermRef>>,
}

impl Prefix {
    fn top(trail: &Trail) -> Self {
        Self { trail: trail.clone(), ..Self::default() }
    }

    pub fn with_trail(&self, trail: Trail) -> Self {
        Self { trail, ..self.clone() }
    }

    pub fn unknown(place: &TermRef, trail: &Trail) -> Self {
        Self { path: UNKNOWN.into(), doubt: Some(place.clone()), ..Self::top(trail) }
    }
}

impl<'a> Joiner<'a> {
    pub fn new(values: Evaluator<'a>) -> Self {
        let terms = values.sources.iter().flat_map(|source| source.all());
        let sites: Vec<_> = terms.filter_map(|term| Some((term.clone(), values.rule(&term)?))).collect();
        let mut mounts = Vec::new();
        let mut mounting = Vec::new();
        for (site, rule) in sites.iter().filter(|(_, rule)| rule.role == Role::Mount) {
            values.refuel();
            if let Some(mount) = values.mount(site.clone(), rule) {
                if !rule.takes_middleware {
                    mounting
                        .extend(values.parents(site, rule, &Trail::default()).into_iter().map(|(it, _)| it));
                }
                mounts.push(mount);
            }
        }
        Self { values, sites, mounts, mounting, open: RefCell::default() }
    }

    /// The prefixes that a site stands under, without its own path.
    pub fn above(&self, site: &TermRef, rule: &Rule, trail: &Trail) -> Vec<Prefix> {
        if rule.on == Parent::Nothing || rule.role == Role::Router {
            return self.through_mounts(site, rule.kind, trail);
        }
        let mut prefixes =
            if rule.on == Parent::Resources { self.resources_around(site, trail) } else { Vec::new() };
        for (parent, trail) in self.values.parents(site, rule, trail) {
            let inside = self.values.recurse(|| self.inside(&parent, &trail));
            prefixes.extend(inside.unwrap_or_else(|| vec![Prefix::unknown(site, &trail)]));
        }
        let written = self
            .values
            .follow(site, &rule.under_from)
            .map(|it| it.written().trim_start_matches(':').to_owned());
        if let Some(name) = written.as_ref().or(rule.under.as_ref()) {
            for prefix in &mut prefixes {
                prefix.path = prefix
                    .others
                    .iter()
                    .find(|(it, _)| it == name)
                    .map_or(UNKNOWN.into(), |(_, it)| it.clone());
            }
        }
        prefixes
    }

    /// The prefixes of the resources whose controller has the method that a site decorates.
    fn resources_around(&self, site: &TermRef, trail: &Trail) -> Vec<Prefix> {
        let method = Symbol::at(&site.source.file, site.bytes.start);
        let mut prefixes = Vec::new();
        for (resource, rule) in self.sites.iter().filter(|(_, rule)| rule.role == Role::Resource) {
            let class = self.values.follow(resource, &rule.controller).and_then(|it| self.values.linked(&it));
            if class
                .zip(method.own_name())
                .and_then(|(class, name)| self.values.action(&class, name))
                .as_ref()
                == Some(&method)
            {
                let above = self.above(resource, rule, trail).into_iter();
                prefixes.extend(
                    above
                        .flat_map(|it| self.extended(it, resource, rule))
                        .map(|it| self.nested(it, resource, rule)),
                );
            }
        }
        prefixes
    }

    /// The prefixes of what is added to a router.
    fn inside(&self, router: &TermRef, trail: &Trail) -> Vec<Prefix> {
        let framework = self.values.framework;
        match self.values.rule(router) {
            Some(rule) => {
                let above = self.above(router, rule, trail).into_iter();
                above
                    .flat_map(|prefix| self.extended(prefix, router, rule))
                    .map(|it| self.nested(it, router, rule))
                    .collect()
            }
            None if router.id == FILE_TERM => self.through_mounts(router, framework.file_kind, trail),
            None if router.form == Form::Class => self.of_class(router, trail),
            None if fits_any(&framework.applications, &router.text) => vec![Prefix::top(trail)],
            None => vec![Prefix::unknown(router, trail)],
        }
    }

    fn through_mounts(&self, router: &TermRef, kind: RouterKind, trail: &Trail) -> Vec<Prefix> {
        if self.open.borrow().contains(router) {
            return Vec::new();
        }
        self.open.borrow_mut().push(router.clone());
        let mut prefixes = Vec::new();
        for Mount { site, rule, targets, .. } in &self.mounts {
            let trails = targets.iter().filter(|(it, _)| it == router).filter_map(|(_, it)| trail.merged(it));
            let above = trails.flat_map(|trail| self.above(site, rule, &trail));
            for mut prefix in above.flat_map(|prefix| self.extended(prefix, site, rule)) {
                prefix.replaces_own = rule.replaces_prefix && self.values.follow(site, &rule.path).is_some();
                prefixes.push(prefix);
            }
        }
        self.open.borrow_mut().pop();
        // A prefix that only a branch adds serves a setting, without which the router is used as it is.
        let stands_alone = kind == RouterKind::Either || prefixes.iter().any(|it| it.doubt.is_none());
        let is_optional = |it: &mut Prefix| stands_alone && it.doubt.as_ref().is_some_and(is_conditional);
        let optional: Vec<TermRef> = prefixes.extract_if(.., is_optional).filter_map(|it| it.doubt).collect();
        if prefixes.is_empty() {
            prefixes.push(self.unmounted(router, kind, trail));
        }
        prefixes[0].trail.defaults.extend(optional);
        prefixes
    }

    fn unmounted(&self, router: &TermRef, kind: RouterKind, trail: &Trail) -> Prefix {
        let is_application = |(site, rule): &(TermRef, &Rule)| {
            let makes_one = rule.kind == RouterKind::Application
                || (rule.role == Role::Router && rule.kind == RouterKind::Either);
            makes_one && !site.source.file.is_test
        };
        let lost = self.mounts.iter().find(|it| it.is_lost && !self.mounting.contains(router));
        match (kind, lost) {
            (RouterKind::Application, _) => Prefix::top(trail),
            (RouterKind::Piece, _) => Prefix::unknown(router, trail),
            (_, Some(lost)) => Prefix::unknown(&lost.site, trail),
            (RouterKind::Part, _) if self.sites.iter().any(is_application) => Prefix::unknown(router, trail),
            _ => Prefix::top(trail),
        }
    }

    /// A class has the prefix of its own decorator, or else of a base's. A client has none at all.
    fn of_class(&self, class: &TermRef, trail: &Trail) -> Vec<Prefix> {
        let mut prefixes = vec![Prefix::top(trail)];
        let for_all = self.sites.iter().filter(|(_, rule)| rule.role == Role::Prefix);
        let is_in_its_application = |site: &TermRef| {
            let path = &site.source.file.path;
            let folder = path.rfind("src/").map_or(folder_of(path), |at| &path[..at]);
            !site.source.file.is_test && Path::new(&class.source.file.path).starts_with(folder)
        };
        for (site, rule) in for_all.filter(|(site, _)| is_in_its_application(site)) {
            prefixes = prefixes.into_iter().flat_map(|prefix| self.extended(prefix, site, rule)).collect();
        }
        let own = self.decorators_of_class(class);
        if own.iter().any(|(_, rule)| rule.role == Role::Client) {
            return Vec::new();
        }
        if own.is_empty() {
            return prefixes;
        }
        let with_each = |prefix: Prefix| {
            own.iter().flat_map(move |(site, rule)| self.extended(prefix.clone(), site, rule))
        };
        prefixes.into_iter().flat_map(with_each).collect()
    }

    pub fn decorators_of_class(&self, class: &TermRef) -> Vec<(TermRef, &'static Rule)> {
        let own = self.decorators_of(class);
        if !own.is_empty() {
            return own;
        }
        let symbol = Symbol::at(&class.source.file, class.name_byte);
        let bases = self.values.or_fail(self.values.code.targets(&symbol, Use::Base));
        let of_base = |base: &Symbol| {
            self.values.recurse(|| Some(self.decorators_of_class(&self.values.binder_of(base)?)))?
        };
        bases.iter().filter_map(of_base).find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub fn decorators_of(&self, subject: &TermRef) -> Vec<(TermRef, &'static Rule)> {
        let is_its_own = |(site, rule): &&(TermRef, &Rule)| {
            rule.decorates.is_some()
                && std::rc::Rc::ptr_eq(&site.source, &subject.source)
                && site.terms().decorated(site.id) == Some(subject.id)
        };
        self.sites.iter().filter(is_its_own).cloned().collect()
    }

    /// A prefix with each path, and the module and controller, that a site adds to it.
    pub fn extended(&self, mut prefix: Prefix, site: &TermRef, rule: &Rule) -> Vec<Prefix> {
        if let Some(module) = self.values.follow(site, &rule.module) {
            prefix.module += &format!("{}/", module.text);
        }
        prefix.controller = self.values.follow(site, &rule.controller).or(prefix.controller);
        let has_own_path =
            !std::mem::replace(&mut prefix.is_fixed, rule.fixes_path) || rule.role != Role::Route;
        let has_own_path = !std::mem::take(&mut prefix.replaces_own) && has_own_path;
        let mut paths = match self.values.path_of(site, rule, &prefix.trail) {
            _ if !has_own_path => vec![(String::new(), prefix.trail.clone())],
            Some(path) => self.values.texts(&path, &prefix.trail),
            None => vec![(rule.default_path.clone(), prefix.trail.clone())],
        };
        let has_spread = !rule.path.is_empty()
            && site.children().any(|it| it.form == Form::Spread)
            && rule.role != Role::Route;
        if rule.is_unknown || has_spread || self.values.follow(site, &rule.unknown_with).is_some() {
            paths.iter_mut().for_each(|(path, _)| path.insert(0, UNKNOWN));
        }
        let with_path = |(path, trail): (String, Trail)| {
            let path = self.joined(&prefix.path, &(path + &rule.path_end), rule);
            let doubt =
                prefix.doubt.clone().or_else(|| Some(site.clone())).filter(|_| path.contains(UNKNOWN));
            Prefix { path, trail, doubt, ..prefix.clone() }
        };
        paths.into_iter().map(with_path).collect()
    }

    fn joined(&self, prefix: &str, path: &str, rule: &Rule) -> String {
        let framework = self.values.framework;
        let mut path = path.strip_prefix('^').unwrap_or(path).to_owned();
        if path.ends_with('$') && framework.joins_exactly {
            path.pop();
        }
        for placeholder in &framework.placeholders {
            path = path.replace(placeholder, &UNKNOWN.to_string());
        }
        if rule.on == Parent::Class && framework.absolute.iter().any(|start| path.starts_with(start)) {
            return path.trim_start_matches('~').to_owned();
        }
        // Go's `GET /cart` has its method before its path.
        if let Some((method, rest)) = path.split_once(" /") {
            return format!("{method} {}", self.joined(prefix, &format!("/{rest}"), rule));
        }
        if prefix.is_empty() || path.is_empty() || (framework.joins_exactly && rule.role != Role::Resource) {
            return format!("{prefix}{path}");
        }
        // Rails' `(/page/:page)` has its slash inside the brackets.
        let slash = if path.starts_with("(/") { "" } else { "/" };
        format!("{}{slash}{}", prefix.trim_end_matches('/'), path.trim_start_matches('/'))
    }

    /// The prefix inside a resource's block. Any other is given back as it is.
    fn nested(&self, mut prefix: Prefix, site: &TermRef, rule: &'static Rule) -> Prefix {
        if rule.role == Role::Resource {
            prefix.name = Some(self.resource_name(&prefix, site, rule));
            prefix.others =
                rule.paths.iter().map(|(name, it)| (&**name, self.filled(it, &prefix, site, rule))).collect();
            prefix.path = prefix
                .others
                .iter()
                .find(|(it, _)| *it == "nested")
                .map_or(prefix.path.clone(), |(_, it)| it.clone());
        }
        prefix
    }

    pub fn resource_name(&self, prefix: &Prefix, site: &TermRef, rule: &Rule) -> String {
        let by_path = || singular(prefix.path.rsplit('/').find(|it| !it.is_empty()).unwrap_or_default());
        self.values.follow(site, &rule.name).map_or_else(by_path, |it| it.text.clone())
    }

    /// One of a resource's paths. `prefix` ends with the resource's own.
    pub fn filled(&self, template: &str, prefix: &Prefix, site: &TermRef, rule: &Rule) -> String {
        let name = site.child(1).map(|it| it.text.clone()).unwrap_or_default();
        let mut path = prefix.path.clone();
        // Laravel's `photos.comments` is the comments of one photo.
        if let Some((outer, inner)) = name.rsplit_once('.') {
            let nested: String = outer.split('.').map(|it| format!("{it}/{{{}}}/", singular(it))).collect();
            path = path.replace(&name, &format!("{nested}{inner}"));
        }
        let one = singular(name.rsplit(['.', '/']).next().unwrap_or_default()).replace('-', "_");
        let parameter = self.values.follow(site, &rule.parameter).map_or("id".into(), |it| it.text.clone());
        template.replace("$one", &one).replace("$id", &parameter).replace("$path", path.trim_end_matches('/'))
    }
}
