//! The routes that one framework's calls and decorators declare.

use super::prefixes::{Joiner, Prefix};
use super::values::{Trail, UNKNOWN};
use crate::lang::framework::{Action, Parent, Role, RouterKind, Rule};
use crate::query::route::{GAP, Route, Routes, method_in};
use crate::query::symbol::Symbol;
use crate::query::terms::TermRef;
use crate::syntax::model::terms::Form;
use crate::syntax::sites;
use crate::util::text::identifiers;

impl Joiner<'_> {
    pub fn add_routes(&self, routes: &mut Routes) {
        for (site, rule) in &self.sites {
            self.values.refuel();
            let found = match rule.role {
                Role::Route => self.of_route(site, rule),
                Role::Resource => self.of_resource(site, rule),
                _ => continue,
            };
            for (route, prefix) in found {
                routes.defaults.extend(prefix.trail.defaults.iter().map(TermRef::place));
                routes.all.push(route);
            }
        }
        for mount in &self.mounts {
            // An empty list of patterns hides nothing.
            let is_empty =
                self.values.follow(&mount.site, &mount.rule.target).is_some_and(|it| it.form == Form::List);
            if mount.targets.is_empty() && !is_empty {
                routes.unseen.insert(mount.site.place());
            }
        }
    }

    fn of_route(&self, site: &TermRef, rule: &'static Rule) -> Vec<(Route, Prefix)> {
        let values = &self.values;
        let function = rule.decorates.and_then(|_| site.terms().decorated(site.id)).map(|it| site.to(it));
        let given = values.follow(site, &rule.handler);
        let path = values.follow(site, &rule.path);
        let Some(path_site) = self.site_with_path(site, rule, function.as_ref()) else { return Vec::new() };
        // A whole router in a handler's place has its own routes.
        if rule.on != Parent::Surroundings && given.as_ref().is_some_and(|it| self.is_router(it)) {
            return Vec::new();
        }
        let mut found = Vec::new();
        for above in self.above(site, rule, &Trail::default()) {
            // `app.get("port")` reads a setting.
            if rule.on == Parent::Receiver && given.is_some() && given == path && !above.is_fixed {
                continue;
            }
            for mut prefix in self.extended(above, &path_site, rule) {
                let has_no_path = values.follow(&path_site, &rule.path).is_none();
                if has_no_path
                    && rule.on == Parent::Class
                    && rule.kind == RouterKind::Piece
                    && prefix.path.is_empty()
                {
                    prefix = Prefix::unknown(site, &prefix.trail);
                }
                // Any map has a `get(key)`.
                if rule.path.is_empty()
                    && prefix.path.chars().all(|it| it == UNKNOWN)
                    && rule.on != Parent::Surroundings
                {
                    continue;
                }
                let handler = function.as_ref().or(given.as_ref()).and_then(|it| values.handler(it, &prefix));
                let mut route = self.route(site, &prefix, &prefix.path, handler);
                route.is_inline = given.as_ref().is_some_and(|it| it.form == Form::Function)
                    || route.handler.as_ref().is_some_and(|it| {
                        function.is_none()
                            && it.file.path == route.file.path
                            && it.bytes().contains(&(site.bytes.end - 1))
                    });
                route.name = values.follow(site, &rule.name).map(|it| it.text.clone());
                if let (Some(resource), Some(function)) = (&prefix.name, &function) {
                    route.name =
                        Some(format!("{resource}-{}", route.name.unwrap_or(function.text.replace('_', "-"))));
                }
                if route.methods.is_empty() {
                    route.methods = self.methods(site, rule, &prefix.trail);
                }
                found.push((route, prefix));
            }
        }
        found
    }

    fn is_router(&self, term: &TermRef) -> bool {
        let routers = self.values.routers(term, &Trail::default());
        routers.iter().any(|(it, _)| self.values.rule(it).is_some_and(|rule| rule.role == Role::Router))
    }

    /// Of `[HttpGet] [Route("cart")]`, the first takes the path of the second, and the second is no route itself.
    fn site_with_path(&self, site: &TermRef, rule: &Rule, function: Option<&TermRef>) -> Option<TermRef> {
        let beside = function
            .filter(|_| rule.on == Parent::Class)
            .map(|it| self.decorators_of(it))
            .unwrap_or_default();
        let has_path = |it: &TermRef| self.values.follow(it, &rule.path).is_some();
        let gives_path = |it: &TermRef| has_path(it) && method_in(it.name()).is_none();
        if gives_path(site) && beside.iter().any(|(it, _)| !has_path(it)) {
            return None;
        }
        Some(
            beside
                .into_iter()
                .map(|(it, _)| it)
                .find(|it| !has_path(site) && gives_path(it))
                .unwrap_or(site.clone()),
        )
    }

    fn methods(&self, site: &TermRef, rule: &Rule, trail: &Trail) -> Vec<String> {
        let Some(given) = self.values.follow(site, &rule.methods) else {
            return method_in(site.name()).map_or(rule.default_methods.clone(), |method| vec![method]);
        };
        let values = self.values.values(&given, trail);
        values.iter().flat_map(|(it, _)| identifiers(it.written())).filter_map(method_in).collect()
    }

    fn of_resource(&self, site: &TermRef, rule: &'static Rule) -> Vec<(Route, Prefix)> {
        let values = &self.values;
        let listed = |ways| {
            let texts = values.texts(&values.follow(site, ways)?, &Trail::default());
            Some(texts.into_iter().map(|(text, _)| text).collect::<Vec<_>>())
        };
        let only = listed(&rule.only);
        let except = listed(&rule.except).unwrap_or_default();
        let is_unknown = only.iter().flatten().chain(&except).any(|it| it.contains(UNKNOWN));
        let mut found = Vec::new();
        for prefix in
            self.above(site, rule, &Trail::default()).into_iter().flat_map(|it| self.extended(it, site, rule))
        {
            let class = values.controller(&prefix);
            let prefix = if is_unknown { Prefix::unknown(site, &prefix.trail) } else { prefix };
            for action in &rule.actions {
                let method = class.as_ref().and_then(|class| values.action(class, &action.name));
                let is_left_out = only.as_ref().is_some_and(|it| !it.contains(&action.name))
                    || except.contains(&action.name);
                if (is_left_out && !is_unknown)
                    || (method.is_none() && !self.inherits(class.as_ref(), action))
                {
                    continue;
                }
                let path = self.filled(&action.path, &prefix, site, rule);
                let mut route = self.route(site, &prefix, &path, method.or(class.clone()));
                route.methods = action.methods.clone();
                route.name = (!action.suffix.is_empty())
                    .then(|| self.resource_name(&prefix, site, rule) + &action.suffix);
                found.push((route, prefix.clone()));
            }
        }
        found
    }

    /// Whether a controller has an action that the project does not define.
    fn inherits(&self, class: Option<&Symbol>, action: &Action) -> bool {
        let Some(names) = &action.bases else { return true };
        let code = self.values.code;
        let bases = class.map(|class| self.values.or_fail(code.foreign_bases(class))).unwrap_or_default();
        bases.iter().any(|(file, byte)| {
            let links = self.values.or_fail(code.links(file));
            links.within(*byte..byte + 1).iter().any(|link| names.iter().any(|name| name == links.name(link)))
        })
    }

    fn route(&self, site: &TermRef, prefix: &Prefix, path: &str, handler: Option<Symbol>) -> Route {
        let framework = self.values.framework;
        let (method, path) = path
            .split_once(' ')
            .and_then(|(word, rest)| Some((method_in(word)?, rest)))
            .map_or((None, path), |(method, rest)| (Some(method), rest));
        let mut path = path.replace(UNKNOWN, &GAP.to_string());
        if !framework.keeps_last_slash {
            path.truncate(path.trim_end_matches('/').len());
        }
        if !path.starts_with(['/', GAP]) && !path.starts_with("(/") {
            path.insert(0, '/');
        }
        let class = handler.as_ref().and_then(Symbol::parent);
        for (token, named) in [(&framework.class_token, &class), (&framework.function_token, &handler)] {
            if let (Some(token), Some(name)) = (token, named.as_ref().and_then(Symbol::own_name)) {
                path = path.replace(token, name.trim_end_matches("Controller").trim_end_matches("Async"));
            }
        }
        let start = site.child(0).map_or(site.bytes.start, |callee| callee.name_byte);
        Route {
            framework: &framework.title,
            methods: Vec::from_iter(method),
            doubt: path.contains(GAP).then(|| prefix.doubt.as_ref().unwrap_or(site).place()),
            path,
            name: None,
            file: site.source.file.clone(),
            lines: sites::lines(site.terms(), site.id),
            bytes: start..site.bytes.end,
            handler,
            is_inline: false,
        }
    }
}
