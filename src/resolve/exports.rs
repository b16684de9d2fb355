//! What a module gives to others: by name, and through globs.

use rustc_hash::FxHashSet;

use super::evaluate::Evaluator;
use super::offers::{Offer, Stage};
use super::value::{At, Found, Value};
use crate::lang::rules::Audience;
use crate::syntax::model::references::{Binding, Condition, FILE_SCOPE, Glob, Name, Reach, Space};
use crate::util::hash::NameHash;

/// What `module.exports = …` binds, and the name that an import may ask for instead.
const WHOLE_MODULE: &str = "=";
pub const DEFAULT_EXPORT: &str = "default";
/// A scope with this many globs offers a table of which one has each name.
const MANY_GLOBS: usize = 16;

/// A search through modules, which may import one another.
struct Search {
    name: NameHash,
    space: Space,
    visited: FxHashSet<At>,
}

impl Search {
    fn of(name: NameHash, space: Space) -> Self {
        Self { name, space, visited: FxHashSet::default() }
    }
}

impl<'a> Evaluator<'a> {
    /// What another file gets under this name.
    pub fn exported(&mut self, module: At, name: NameHash, space: Space) -> Found {
        let whole = |this: &mut Self| match this.world.bindings(module, NameHash::of(WHOLE_MODULE)) {
            [] => Found::missing(),
            _ => this.searched(module, module, &mut Search::of(NameHash::of(WHOLE_MODULE), space)),
        };
        // The default import of a CommonJS module is the module.
        let found = if name == NameHash::of(DEFAULT_EXPORT) { whole(self) } else { Found::missing() };
        let found = found.or_else(|| self.searched(module, module, &mut Search::of(name, space)));
        if found.value.is_known() || found.target.is_some() || module.scope != FILE_SCOPE {
            return found;
        }
        if let Some(submodule) = self.world.inside(module.file, name) {
            return submodule.into();
        }
        found.or_else(|| match whole(self).value {
            Value::Missing => Found::missing(),
            whole => self.member(module.file, &whole, name, space),
        })
    }

    pub fn module(&mut self, from: At, specifier: &str) -> Found {
        match self.world.imported(from, specifier) {
            Value::Module(module) if !self.world.bindings(module, NameHash::of(WHOLE_MODULE)).is_empty() => {
                let whole =
                    self.searched(module, module, &mut Search::of(NameHash::of(WHOLE_MODULE), Space::Value));
                Found { value: Value::All([Value::Module(module), whole.value].into()), ..whole }
            }
            value => value.into(),
        }
    }

    /// A name that the globs of a scope bring to the code in it.
    pub fn globbed(&mut self, at: At, name: NameHash, space: Space) -> Found {
        let mut globs = self.globs_with(at, name);
        globs.retain(|(_, glob)| glob.reach != Reach::ExportOnly);
        globs.extend(self.world.project_globs(at));
        if globs.is_empty() {
            return Found::missing();
        }
        self.through(globs, &mut Search { visited: FxHashSet::from_iter([at]), ..Search::of(name, space) })
    }

    /// `importer` has the glob that led here. For a name that is asked for outright, it is the module.
    fn searched(&mut self, module: At, importer: At, search: &mut Search) -> Found {
        if !search.visited.insert(module) {
            return Found::missing();
        }
        let all = self.world.bindings(module, search.name).iter().filter(|it| it.space == search.space);
        let (public, private): (Vec<&Binding>, Vec<&Binding>) = all.partition(|it| it.reach.is_exported());
        let mut found = self.declared(module.file, public, Condition::USUAL);
        if !found.exists() && !private.is_empty() && self.gives_unexported(module, importer) {
            found = match self.names(module.file).assigned {
                true => self.assigned(module, &private, u32::MAX, 0),
                false => self.declared(module.file, private, Condition::USUAL),
            };
        }
        found.or_else(|| {
            let mut globs = self.globs_with(module, search.name);
            globs.retain(|(_, glob)| glob.reach.is_exported() || self.gives_unexported(module, importer));
            self.through(globs, search)
        })
    }

    fn gives_unexported(&self, module: At, importer: At) -> bool {
        match self.world.language(module.file).modules.unexported {
            Audience::All => true,
            Audience::File => module.scope != FILE_SCOPE,
            Audience::Module => {
                self.world.is_library(importer.file)
                    || self.world.modules_around(importer).any(|it| it == module)
            }
        }
    }

    /// Those that may have the name, in the order in which they count.
    fn globs_with(&self, at: At, name: NameHash) -> Vec<(At, Glob)> {
        let all = &self.world.scope(at).globs;
        let mut globs: Vec<(At, Glob)> =
            if self.has_many_globs(at) && self.world.stages() > Stage::Globs as usize {
                self.world
                    .offered(self.glob_shelf(at), name)
                    .map(|offer| (at, all[offer.scope as usize]))
                    .collect()
            } else {
                all.iter().map(|glob| (at, *glob)).collect()
            };
        // A later one rebinds the name.
        if self.names(at.file).assigned {
            globs.reverse();
        }
        globs
    }

    fn through(&mut self, globs: Vec<(At, Glob)>, search: &mut Search) -> Found {
        let (name, space) = (search.name, search.space);
        for (at, glob) in globs {
            let found = match self.value(at.file, glob.module) {
                Value::Module(module) if self.is_listed(module, name) => {
                    self.deeper(|this| this.searched(module, at, search))
                }
                Value::Namespace(shelf) => {
                    self.in_namespace(At::top(at.file), shelf, Name::plain(name, space))
                }
                named @ Value::Type(_) if self.names(at.file).implicit_receiver => {
                    self.implicit_member(at, &named, Name::plain(name, space))
                }
                Value::Type(instance) if let Value::Instance(variants, _) = *instance => {
                    self.own_member(variants, name, space)
                }
                _ => continue,
            };
            if found.exists() {
                return found;
            }
        }
        Found::missing()
    }

    /// Whether a module lets a glob take a name.
    fn is_listed(&self, module: At, name: NameHash) -> bool {
        let bindings = self.world.bindings(module, name);
        bindings.iter().any(|it| it.space == Space::Listed)
            || !(self.world.scope(module).has_list || bindings.iter().any(|it| it.reach == Reach::Unlisted))
    }

    /// A namespace needs no table, as it is one.
    fn has_many_globs(&self, at: At) -> bool {
        self.world.scope(at).globs.len() >= MANY_GLOBS && self.world.top_shelf(at.file).is_none()
    }

    fn glob_shelf(&self, at: At) -> NameHash {
        NameHash::of("globs").with(self.world.key(at.file)).with(at.scope)
    }

    /// Each name that a glob may bring, with the glob's position in the place of a scope.
    pub fn glob_offers(&mut self, at: At) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (position, glob) in
            (0..).zip(&self.world.scope(at).globs).filter(|_| self.has_many_globs(at)).collect::<Vec<_>>()
        {
            let (mut pending, mut visited) = (vec![(at, *glob)], FxHashSet::from_iter([at]));
            while let Some((importer, glob)) = pending.pop() {
                let (Value::Module(module) | Value::Instance(module, _)) =
                    (match self.afresh(importer.file, glob.module).value {
                        Value::Type(instance) => Value::clone(&instance),
                        value => value,
                    })
                else {
                    continue;
                };
                if visited.insert(module) {
                    let shelf = self.glob_shelf(at);
                    offers.extend(self.world.bound_names(module).map(|name| Offer {
                        shelf,
                        name,
                        scope: position,
                    }));
                    let inner = self.world.scope(module).globs.iter();
                    let passed_on =
                        inner.filter(|it| it.reach.is_exported() || self.gives_unexported(module, importer));
                    pending.extend(passed_on.map(|glob| (module, *glob)));
                }
            }
        }
        offers
    }
}
