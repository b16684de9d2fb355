//! Which routers a term stands for, and which mounts put one under another.

use super::bindings::{ADDERS, is_conditional};
use super::values::{Evaluator, Trail, UNKNOWN, Values};
use crate::lang::framework::{Parent, Role, Rule};
use crate::query::terms::TermRef;
use crate::syntax::model::terms::{FILE_TERM, Form};
use crate::util::text::{fits_any, terms};

/// A name with one of these words is taken for a path, where middleware could stand as well.
const PATH_WORDS: [&str; 6] = ["prefix", "path", "base", "url", "root", "env"];

pub struct Mount {
    pub site: TermRef,
    pub rule: &'static Rule,
    /// Each router that it mounts.
    pub targets: Values,
    /// Its target may be one of the project's routers, and was not found.
    pub is_lost: bool,
}

impl Evaluator<'_> {
    /// A router is the call that made it, a group, or a file. One that was not found is the parameter or the name
    /// that seems to hold it.
    pub fn routers(&self, term: &TermRef, trail: &Trail) -> Values {
        let mut found = Vec::new();
        let mut pending = self.values(term, trail);
        while let Some((value, trail)) = pending.pop() {
            let owner = if value.form == Form::Member { value.child(0) } else { value.receiver() };
            let is_router = match self.rule(&value) {
                Some(rule) => matches!(rule.role, Role::Router | Role::Group) || rule.on == Parent::Nothing,
                None => value.id == FILE_TERM || self.seems_router(&value),
            };
            if is_router {
                found.push((value, trail));
            } else if let Some(owner) = owner {
                // `router.use(…)`, `router.with_state(…)` and `router.urls` stand for the router.
                pending.extend(self.recurse(|| self.values(&owner, &trail)).unwrap_or_default());
            }
        }
        // A library that has no rules has made it, so its routes are counted.
        if found.is_empty() && self.seems_router(term) {
            found.push((term.clone(), trail.clone()));
        }
        found
    }

    fn seems_router(&self, value: &TermRef) -> bool {
        matches!(value.form, Form::Parameter | Form::Name | Form::Member)
            && fits_any(self.framework.routers.iter().chain(&self.framework.applications), &value.text)
    }

    /// The routers that something is added to.
    pub fn parents(&self, site: &TermRef, rule: &Rule, trail: &Trail) -> Values {
        let holds_routes = |call: &TermRef| {
            self.rule(call).is_some_and(|it| matches!(it.role, Role::Router | Role::Group | Role::Resource))
        };
        let parent = match rule.on {
            Parent::Receiver => return site.receiver().map_or_else(Vec::new, |it| self.routers(&it, trail)),
            Parent::Nothing | Parent::Resources => None,
            Parent::Class => site.around().find(|it| it.form == Form::Class),
            Parent::Surroundings => {
                let earlier = std::iter::successors(site.receiver(), TermRef::receiver);
                let outer =
                    site.around().filter(|it| it.form == Form::Function).filter_map(|it| it.passed_to());
                earlier.chain(outer).find(holds_routes).or(Some(site.to(FILE_TERM)))
            }
        };
        Vec::from_iter(parent.map(|parent| (parent, trail.clone())))
    }

    /// The routers in a mount's target, which may be a list of them, a file's name, or a wrapper around one.
    pub fn mounted_by(&self, target: &TermRef, trail: &Trail) -> Values {
        let mut found = Vec::new();
        for (value, trail) in self.values(target, trail) {
            let inside = |parts: Vec<TermRef>| -> Values {
                let each =
                    |part: &TermRef| self.recurse(|| self.mounted_by(part, &trail)).unwrap_or_default();
                parts.iter().filter(|it| it.form != Form::Text).flat_map(each).collect()
            };
            let file = || {
                let (text, _) = self.texts(&value, &trail).pop()?;
                self.file_named(&value, text.rsplit(UNKNOWN).next().filter(|it| !it.is_empty())?)
            };
            let mut routers = match value.form {
                Form::Text | Form::Joined if let Some(file) = file() => vec![(file, trail.clone())],
                Form::List | Form::Joined | Form::Spread => inside(value.children().collect()),
                _ => self.routers(&value, &trail),
            };
            routers.retain(|(it, _)| !self.seems_router(it));
            found.extend(routers.into_iter().flat_map(|(router, trail)| self.origins(router, trail)));
        }
        found
    }

    /// The router that a group was taken from. Mounting the one mounts the other.
    fn origins(&self, router: TermRef, trail: Trail) -> Values {
        let Some(rule) = self.rule(&router).filter(|it| it.role == Role::Group) else {
            return vec![(router, trail)];
        };
        let origins = || {
            self.parents(&router, rule, &trail)
                .into_iter()
                .flat_map(|(it, trail)| self.origins(it, trail))
                .collect()
        };
        self.recurse(origins).unwrap_or_default()
    }

    /// `None` for a call that is not on a router, or that only adds middleware.
    pub fn mount(&self, site: TermRef, rule: &'static Rule) -> Option<Mount> {
        let trail = Trail::default();
        if rule.on == Parent::Receiver && self.parents(&site, rule, &trail).is_empty() {
            return None;
        }
        let target = self.follow(&site, &rule.target).filter(|_| !is_replaced(&site))?;
        let mut targets = self.mounted_by(&target, &trail);
        if targets.is_empty() && rule.on == Parent::Receiver && target.form.is_call() {
            targets = target.positional().iter().flat_map(|it| self.routers(it, &trail)).collect();
            // A function that is given the router itself only adds to it.
            let parents = self.parents(&site, rule, &trail);
            targets
                .retain(|(it, _)| !self.seems_router(it) && parents.iter().all(|(parent, _)| parent != it));
        }
        if targets.is_empty() && rule.takes_middleware {
            return None;
        }
        let is_unknown = |(value, trail): &(TermRef, Trail)| {
            !self.is_foreign(value)
                && (targets.is_empty()
                    || (target.form != Form::List && self.mounted_by(value, trail).is_empty()))
        };
        let is_lost = !rule.takes_middleware
            && !is_conditional(&site)
            && self.follow(&site, &rule.path).is_some()
            && self.values(&target, &trail).iter().any(is_unknown);
        Some(Mount { site, rule, targets, is_lost })
    }

    fn is_foreign(&self, value: &TermRef) -> bool {
        value.form == Form::Text
            || ((value.form.is_call() || value.form == Form::Member)
                && self.code.index.passages_named(value.name()).is_empty())
    }

    /// The argument that is a site's path. In `use(auth, router)` there is none.
    pub fn path_of(&self, site: &TermRef, rule: &Rule, trail: &Trail) -> Option<TermRef> {
        let path = self.follow(site, &rule.path)?;
        if self.follow(site, &rule.target).as_ref() == Some(&path) {
            return None;
        }
        let is_middleware = |(value, _): &(TermRef, Trail)| {
            value.form == Form::Function
                || (value.form.is_call()
                    && !terms(path.written()).iter().any(|word| PATH_WORDS.contains(&&**word)))
        };
        // `@Controller({ host })` has options and no path.
        let is_options = path.form == Form::List && path.children().any(|it| it.form.is_pair());
        let is_no_path =
            is_options || (rule.takes_middleware && self.values(&path, trail).iter().all(is_middleware));
        (!is_no_path).then_some(path)
    }
}

/// Whether what a site assigns or adds to a variable is lost, as a later assignment gives that another value.
fn is_replaced(site: &TermRef) -> bool {
    let variable = site.receiver().map_or(site.name().to_owned(), |it| it.text.clone());
    let replaces = |it: &TermRef| {
        it.form == Form::Assignment { adds: false }
            && it.name() == variable
            && it.bytes.start >= site.bytes.end
    };
    (site.form.is_assignment() || ADDERS.contains(&site.name()))
        && site.to(FILE_TERM).children().any(|it| replaces(&it))
}
