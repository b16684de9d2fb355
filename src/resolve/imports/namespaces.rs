//! Namespaces and partial types, whose members may be in any file. Each is a container in the def map.
//!
//! This serves Java, Kotlin, C#, C, C++, Ruby and PHP, and the packages of Go.

use super::folder_container;
use crate::lang::rules::ModuleStyle;
use crate::resolve::def_map::Entry;
use crate::resolve::eval::Evaluator;
use crate::resolve::paths::{folder_of, join};
use crate::resolve::tracked_db::{MAX_SCOPES, TrackedDb};
use crate::resolve::value::{ContainerId, FileId, Resolution, ScopeRef, Value};
use crate::syntax::model::references::{
    Binding, FILE_SCOPE, Glob, Name, Origin, ScopeKind, Space, Visibility,
};
use crate::util::hash::NameHash;

/// The name, which no code can have, under which a part of a type is listed if it has bases.
const BASES: &str = ":";
/// The name under which a scope is listed if it has a glob for its whole project, as C#'s `global using` is.
const PROJECT_GLOBS: &str = "*";
/// The container, which no code can name, that lists the constants of all Ruby's classes and modules.
const NESTED_CONSTANTS: &str = "nested constants";

impl<'a> TrackedDb<'a> {
    /// An empty specifier is the top namespace. Any other is a file's path, from the importer's folder.
    pub(super) fn namespace_import(&self, importer: FileId, specifier: &str) -> Option<Value> {
        if specifier.is_empty() {
            return self.top_container(importer).map(Value::Namespace);
        }
        let included = self.file(&join(folder_of(self.path(importer)), specifier))?;
        Some(Value::Module(ScopeRef::top(included)))
    }

    /// The container that a file's top level adds to. `None` in a language without namespaces.
    pub fn top_container(&self, file: FileId) -> Option<ContainerId> {
        let modules = &self.language(file).modules;
        match modules.style {
            ModuleStyle::Namespaces => Some(ContainerId::of(&modules.family)),
            ModuleStyle::Go => Some(folder_container(&modules.family, folder_of(self.path(file)))),
            _ => None,
        }
    }

    pub fn is_namespace(&self, at: ScopeRef) -> bool {
        let style = self.language(at.file).modules.style;
        matches!(style, ModuleStyle::Namespaces | ModuleStyle::Go)
            && matches!(self.scope(at).kind, ScopeKind::Module | ScopeKind::Namespace)
    }

    /// The container of the namespace or named type that a scope adds to.
    pub fn container_of(&self, at: ScopeRef) -> Option<ContainerId> {
        if let Some(known) = self.containers.borrow().get(&at) {
            return *known;
        }
        let container = self.find_container(at);
        self.containers.borrow_mut().insert(at, container);
        container
    }

    fn find_container(&self, at: ScopeRef) -> Option<ContainerId> {
        let Some(parent) = self.parent(at) else { return self.top_container(at.file) };
        let scope = self.scope(at);
        if !matches!(scope.kind, ScopeKind::Namespace | ScopeKind::Qualifier | ScopeKind::Type) {
            return None;
        }
        let container = self.container_of(parent)?.with(scope.name?);
        let is_generic = self.language(at.file).names.generics_apart && !scope.type_parameters.is_empty();
        Some(if is_generic { container.with(scope.type_parameters.len() as u64) } else { container })
    }

    /// The part of a container that only one file sees, as it does its `static` functions in C.
    fn private_part(&self, container: ContainerId, file: FileId) -> ContainerId {
        container.with(self.path_hash(file))
    }

    /// What one scope adds to its namespace or partial type.
    pub fn namespace_entries(&self, at: ScopeRef) -> Vec<Entry> {
        let scope = self.scope(at);
        if !(self.is_namespace(at) || scope.partial || scope.kind == ScopeKind::Qualifier) {
            return Vec::new();
        }
        let Some(container) = self.container_of(at) else { return Vec::new() };
        let entry = |container: ContainerId, name: NameHash| Entry { container, name, scope: at.scope };
        let mut entries = Vec::new();
        for binding in self.bound_names(at).flat_map(|name| self.bindings(at, name)) {
            if binding.origin == Origin::TypeParameter || !(binding.is_shared() || scope.partial) {
                continue;
            }
            // What a header defines is in every file that includes it, even if it is marked as private.
            let is_private = binding.visibility == Visibility::File
                && (binding.is_declaration || !self.is_header(at.file));
            let holder = if is_private { self.private_part(container, at.file) } else { container };
            entries.push(entry(holder, binding.name));
        }
        if scope.partial && !scope.bases.is_empty() {
            entries.push(entry(container, NameHash::of(BASES)));
        }
        if scope.globs.iter().any(|glob| glob.visibility == Visibility::Project) {
            let top = self.top_container(at.file).unwrap_or(container);
            entries.push(entry(top, NameHash::of(PROJECT_GLOBS)));
        }
        if scope.kind == ScopeKind::Namespace
            && let Some(name) = scope.name
            && let Some(outer) = self.parent(at).and_then(|parent| self.container_of(parent))
        {
            entries.push(Entry::of_child(outer, name, at.scope));
            if let Some(package) = self.go_package_entry(at, outer) {
                entries.push(package);
            }
        }
        entries
    }

    /// For a language with `bodies_before_bases`, says that some type has each constant that this scope binds.
    pub fn constant_entries(&self, at: ScopeRef) -> Vec<Entry> {
        if !self.language(at.file).names.bodies_before_bases || !self.scope(at).kind.has_members() {
            return Vec::new();
        }
        let is_constant = |name: &NameHash| self.bindings(at, *name).iter().any(|it| it.space.is_type());
        let entry = |name| Entry::of_child(ContainerId::of(NESTED_CONSTANTS), name, at.scope);
        self.bound_names(at).filter(is_constant).map(entry).collect()
    }

    pub fn is_constant_of_any_type(&self, name: NameHash) -> bool {
        self.has_child(ContainerId::of(NESTED_CONSTANTS), name)
    }

    /// The globs that any file gives to every file of its project, each with the scope that it is written in. Only a
    /// file's top scope gets them.
    pub fn project_globs(&self, at: ScopeRef) -> Vec<(ScopeRef, Glob)> {
        if at.scope != FILE_SCOPE || self.is_library(at.file) {
            return Vec::new();
        }
        let Some(top) = self.top_container(at.file) else { return Vec::new() };
        let mut globs = Vec::new();
        for giver in self.scopes_with(top, NameHash::of(PROJECT_GLOBS)) {
            if !self.are_in_one_project(giver.file, at.file) {
                continue;
            }
            for glob in &self.scope(giver).globs {
                if glob.visibility == Visibility::Project {
                    globs.push((giver, *glob));
                }
            }
        }
        globs
    }

    /// The other scopes, in any file, that add a member of this name to a type.
    pub fn parts_with(&self, owner: ScopeRef, name: NameHash) -> Vec<ScopeRef> {
        if self.is_library(owner.file) {
            return Vec::new();
        }
        let Some(container) = self.container_of(owner) else { return Vec::new() };
        let parts = self.nearest_scopes_with(owner.file, container, name);
        parts.filter(|part| *part != owner && self.are_in_one_project(part.file, owner.file)).collect()
    }

    /// Whether the def map shows that a partial type lacks a name. That is one lookup for all the types that a name is
    /// sought in, where asking each would be one for each.
    pub fn is_in_no_part(&self, owner: ScopeRef, name: NameHash) -> bool {
        self.scope(owner).partial
            && !self.is_library(owner.file)
            && self.container_of(owner).is_some_and(|it| self.scopes_with_by_name(it, name).next().is_none())
    }

    /// The scopes that give a type its bases: its own, or for a partial type any of its parts.
    pub fn parts_with_bases(&self, owner: ScopeRef) -> Vec<ScopeRef> {
        if self.scope(owner).partial
            && !self.is_library(owner.file)
            && let Some(container) = self.container_of(owner)
        {
            let parts = self.scopes_with(container, NameHash::of(BASES));
            return parts.filter(|it| self.are_in_one_project(it.file, owner.file)).collect();
        }
        vec![owner]
    }

    /// Whether two scopes are the same type, or parts of it.
    pub fn is_same_type(&self, a: ScopeRef, b: ScopeRef) -> bool {
        a == b
            || (self.scope(a).partial
                && self.scope(b).partial
                && self.container_of(a) == self.container_of(b))
    }

    pub fn are_in_one_project(&self, a: FileId, b: FileId) -> bool {
        a == b || self.project_of(a) == self.project_of(b)
    }

    /// The scopes that add a name to a container, as far as `file` can see them.
    fn visible_scopes(&self, file: FileId, container: ContainerId, name: NameHash) -> Vec<ScopeRef> {
        let private: Vec<ScopeRef> =
            self.scopes_with_by_name(self.private_part(container, file), name).collect();
        let shared = self.nearest_scopes_with(file, container, name).filter(|it| !private.contains(it));
        let mut scopes: Vec<ScopeRef> = private.iter().copied().chain(shared).collect();
        if !self.may_use_other_files(file, &scopes, name) {
            scopes.retain(|it| it.file == file);
        }
        scopes
    }

    fn shared_bindings(
        &self,
        scopes: &[ScopeRef],
        name: NameHash,
        space: Space,
    ) -> Vec<(ScopeRef, &'a Binding)> {
        let mut bindings = Vec::new();
        for &at in scopes {
            for binding in self.bindings(at, name) {
                if binding.space == space && binding.is_shared() {
                    bindings.push((at, binding));
                }
            }
        }
        bindings
    }
}

impl<'a> Evaluator<'a> {
    /// The bindings of a name in these scopes, or of a partial type only the main one. That is tried first, as looking
    /// at the others would make `file` depend on them all.
    fn bindings_in(
        &self,
        file: FileId,
        scopes: &[ScopeRef],
        name: NameHash,
        space: Space,
    ) -> Vec<(ScopeRef, &'a Binding)> {
        if scopes.len() > 1
            && let Some(&main) = scopes.iter().min_by_key(|at| self.rank_as_main_part(file, **at))
            && let Some(&(at, binding)) = self.db.shared_bindings(&[main], name, space).first()
            && self.is_partial_type(at, binding)
        {
            return vec![(at, binding)];
        }
        let mut bindings = self.db.shared_bindings(scopes, name, space);
        self.keep_main_part(file, &mut bindings);
        bindings
    }

    /// A member of a namespace, as code in the scope `from` sees it.
    pub fn in_namespace(&mut self, from: ScopeRef, container: ContainerId, name: Name) -> Resolution {
        let file = from.file;
        if let Some(package) = self.db.go_package(file, container, name.hash) {
            return package.into();
        }
        // A library has no entries in the def map, and sees only itself.
        let is_library = self.db.is_library(file);
        let scopes = if is_library { vec![from] } else { self.db.visible_scopes(file, container, name.hash) };
        let space = if name.space == Space::Field { self.names(file).variable_space() } else { name.space };
        let mut bindings = self.bindings_in(file, &scopes, name.hash, space);
        if scopes.len() >= MAX_SCOPES && bindings.len() > 1 {
            // Not all the candidates were looked at, so only the file's own definition is sure.
            bindings.retain(|(at, it)| at.file == file && !it.is_declaration);
            if bindings.is_empty() {
                return Resolution::default();
            }
        }
        let are_fallbacks = self.db.are_fallbacks(file, name, &bindings);
        let found = self.choose_candidate(file, bindings, name.condition, |_, _, found| found);
        if found.exists() && are_fallbacks && !space.is_type() {
            return found.uncertain();
        }
        if found.exists() || is_library {
            return found;
        }
        let may_be_namespace = name.space == Space::Type || !self.names(file).types_apart;
        if may_be_namespace && self.db.has_child(container, name.hash) {
            return Value::Namespace(container.with(name.hash)).into();
        }
        found
    }

    /// The extension methods of a name that code in a scope sees: those of the namespaces around it, and of those
    /// that it imports.
    pub fn extensions(&mut self, from: ScopeRef, name: NameHash) -> Vec<Value> {
        let mut containers = Vec::new();
        let mut globs = Vec::new();
        for at in self.db.outwards(from).filter(|at| self.db.is_namespace(*at)) {
            if let Some(container) = self.db.container_of(at) {
                containers.push(container);
            }
            globs.extend(self.db.scope(at).globs.iter().map(|glob| (at, *glob)));
            globs.extend(self.db.project_globs(at));
        }
        for (at, glob) in globs {
            if let Value::Namespace(container) = self.value(at.file, glob.module)
                && !containers.contains(&container)
            {
                containers.push(container);
            }
        }
        let name = Name::plain(name, Space::Extension);
        let mut functions = Vec::new();
        for container in containers {
            let found = self.in_namespace(ScopeRef::top(from.file), container, name).value;
            if found.is_function() {
                functions.extend_from_slice(found.parts());
            }
        }
        functions
    }
}
