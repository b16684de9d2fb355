//! What a module gives to others: by name, and through glob imports such as `use a::*` and `from a import *`.

use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::lang::rules::VisibleTo;
use crate::resolve::def_map::{Entry, Stage};
use crate::resolve::value::{ContainerId, Resolution, ScopeRef, Value};
use crate::syntax::model::references::{Binding, Condition, FILE_SCOPE, Glob, Name, Space, Visibility};
use crate::util::hash::NameHash;

/// A scope with this many globs has the def map say which one brings each name, so that not all are searched.
const MANY_GLOBS: usize = 16;

/// A search for one name through modules, which may import one another in a circle.
struct Search {
    name: NameHash,
    space: Space,
    visited: FxHashSet<ScopeRef>,
}

impl Search {
    fn of(name: NameHash, space: Space) -> Self {
        Self { name, space, visited: FxHashSet::default() }
    }
}

impl Evaluator<'_> {
    /// What another file gets from a module under this name.
    pub fn exported(&mut self, module: ScopeRef, name: NameHash, space: Space) -> Resolution {
        let found =
            self.commonjs_default(module, name, space).or_else(|| self.search_module(module, name, space));
        if found.value.is_known() || found.target.is_some() || module.scope != FILE_SCOPE {
            return found;
        }
        if let Some(submodule) = self.db.python_submodule(module.file, name) {
            return submodule.into();
        }
        if found.exists() {
            return found;
        }
        match self.module_exports(module, space).value {
            Value::Missing => Resolution::missing(),
            exports => self.member(module.file, &exports, name, space),
        }
    }

    /// What an import's specifier stands for. A CommonJS module is also the value of its `module.exports`.
    pub fn module(&mut self, from: ScopeRef, specifier: &str) -> Resolution {
        match self.db.imported(from, specifier) {
            Value::Module(module) if self.db.assigns_module_exports(module) => {
                let exports = self.module_exports(module, Space::Value);
                Resolution { value: Value::All([Value::Module(module), exports.value].into()), ..exports }
            }
            value => value.into(),
        }
    }

    /// A name that the globs of a scope bring to the code in it.
    pub fn through_globs(&mut self, at: ScopeRef, name: NameHash, space: Space) -> Resolution {
        let mut globs = self.globs_with(at, name);
        globs.retain(|(_, glob)| glob.visibility != Visibility::ExportOnly);
        globs.extend(self.db.project_globs(at));
        if globs.is_empty() {
            return Resolution::missing();
        }
        let mut search = Search::of(name, space);
        search.visited.insert(at);
        self.search_globs(globs, &mut search)
    }

    /// A name that a module binds, or passes on from its globs.
    pub fn search_module(&mut self, module: ScopeRef, name: NameHash, space: Space) -> Resolution {
        self.search_in(module, module, &mut Search::of(name, space))
    }

    /// `importer` has the glob that led here. For a name that is asked for outright, it is the module itself.
    fn search_in(&mut self, module: ScopeRef, importer: ScopeRef, search: &mut Search) -> Resolution {
        if !search.visited.insert(module) {
            return Resolution::missing();
        }
        let all = self.db.bindings(module, search.name).iter().filter(|it| it.space == search.space);
        let (public, private): (Vec<&Binding>, Vec<&Binding>) =
            all.partition(|it| it.visibility.is_exported());
        let mut found = self.resolve_bindings(module.file, public, Condition::USUAL);
        if !found.exists() && !private.is_empty() && self.gives_unexported(module, importer) {
            found = if self.names(module.file).assigned {
                self.resolve_assignments(module, &private, u32::MAX, 0)
            } else {
                self.resolve_bindings(module.file, private, Condition::USUAL)
            };
        }
        if found.exists() {
            return found;
        }
        let mut globs = self.globs_with(module, search.name);
        globs.retain(|(_, glob)| self.passes_on(module, glob, importer));
        self.search_globs(globs, search)
    }

    fn search_globs(&mut self, globs: Vec<(ScopeRef, Glob)>, search: &mut Search) -> Resolution {
        let Search { name, space, .. } = *search;
        let mut first = Resolution::missing();
        for (at, glob) in globs {
            // Past the first that has the name, only another build's glob matters.
            if first.exists() && glob.is_usual {
                continue;
            }
            let found = match self.value(at.file, glob.module) {
                Value::Module(module) if self.is_listed(module, name) => {
                    self.recurse(|this| this.search_in(module, at, search))
                }
                Value::Namespace(container) => {
                    self.in_namespace(ScopeRef::top(at.file), container, Name::plain(name, space))
                }
                // `import static Math.*`
                named @ Value::Type(_) if self.names(at.file).implicit_receiver => {
                    self.implicit_member(at, &named, Name::plain(name, space))
                }
                // `use Colour::*`
                Value::Type(instance) if let Value::Instance(variants, _) = *instance => {
                    self.own_member(variants, name, space)
                }
                _ => continue,
            };
            first.may_differ |= first.exists() && found.exists() && found.referent != first.referent;
            first = first.or_else(|| found);
        }
        first
    }

    /// Whether an importer gets the names that one of a module's own globs brings.
    fn passes_on(&self, module: ScopeRef, glob: &Glob, importer: ScopeRef) -> bool {
        glob.visibility.is_exported() || self.gives_unexported(module, importer)
    }

    /// Whether an importer may use the names that a module does not mark as exported.
    fn gives_unexported(&self, module: ScopeRef, importer: ScopeRef) -> bool {
        match self.db.language(module.file).modules.unexported {
            VisibleTo::All => true,
            VisibleTo::File => module.scope != FILE_SCOPE,
            VisibleTo::Module => {
                self.db.is_library(importer.file) || self.db.modules_around(importer).any(|it| it == module)
            }
        }
    }

    /// The globs of a scope that may bring a name, in the order in which they count. Each comes with that scope.
    fn globs_with(&self, at: ScopeRef, name: NameHash) -> Vec<(ScopeRef, Glob)> {
        let all = &self.db.scope(at).globs;
        let mut globs = Vec::new();
        if self.has_many_globs(at) && self.db.has_def_map(Stage::Globs) {
            for ScopeRef { scope: position, .. } in self.db.scopes_with(self.glob_container(at), name) {
                globs.push((at, all[position as usize]));
            }
        } else {
            globs.extend(all.iter().map(|glob| (at, *glob)));
        }
        // Where names are assigned, a later import rebinds the name.
        if self.names(at.file).assigned {
            globs.reverse();
        }
        globs
    }

    /// Whether a module lets a glob take a name, by its `__all__` or by the name's leading underscore.
    fn is_listed(&self, module: ScopeRef, name: NameHash) -> bool {
        let bindings = self.db.bindings(module, name);
        bindings.iter().any(|it| it.space == Space::Listed)
            || !(self.db.scope(module).has_list
                || bindings.iter().any(|it| it.visibility == Visibility::Unlisted))
    }

    /// A language with namespaces is left out, as the def map already has each namespace's names.
    fn has_many_globs(&self, at: ScopeRef) -> bool {
        self.db.scope(at).globs.len() >= MANY_GLOBS && self.db.top_container(at.file).is_none()
    }

    fn glob_container(&self, at: ScopeRef) -> ContainerId {
        ContainerId::of("globs").with(self.db.path_hash(at.file)).with(self.db.scope_key(at))
    }

    /// For a scope with many globs, an entry for each name that one may bring. It holds the glob's position in the
    /// place of a scope.
    pub fn glob_entries(&mut self, at: ScopeRef) -> Vec<Entry> {
        let mut entries = Vec::new();
        if !self.has_many_globs(at) {
            return entries;
        }
        let container = self.glob_container(at);
        for (position, glob) in (0..).zip(&self.db.scope(at).globs) {
            let mut pending = vec![(at, *glob)];
            let mut visited = FxHashSet::from_iter([at]);
            while let Some((importer, glob)) = pending.pop() {
                let Some(module) = self.glob_source(importer, glob) else { continue };
                if !visited.insert(module) {
                    continue;
                }
                entries.extend(self.db.bound_names(module).map(|name| Entry {
                    container,
                    name,
                    scope: position,
                }));
                for inner in &self.db.scope(module).globs {
                    if self.passes_on(module, inner, importer) {
                        pending.push((module, *inner));
                    }
                }
            }
        }
        entries
    }

    /// The module or enum whose names a glob takes.
    fn glob_source(&mut self, importer: ScopeRef, glob: Glob) -> Option<ScopeRef> {
        let source = match self.evaluate(importer.file, glob.module).value {
            Value::Type(instance) => Value::clone(&instance),
            value => value,
        };
        match source {
            Value::Module(scope) | Value::Instance(scope, _) => Some(scope),
            _ => None,
        }
    }
}
