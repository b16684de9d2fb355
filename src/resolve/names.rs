//! A name to its binding, through the scopes around it.

use super::evaluate::Evaluator;
use super::value::{At, FileId, Found, Value};
use crate::lang::rules::OuterNamespaces;
use crate::syntax::model::references::{Binding, Condition, Name, Origin, Reach, ScopeKind, Space};
use crate::util::hash::NameHash;

/// What the scopes that a search has left mean for those further out.
#[derive(Default)]
struct Passed {
    function: bool,
    receiver: bool,
    namespace: bool,
    /// A closure that may be run with another receiver.
    rebinding: bool,
}

impl Evaluator<'_> {
    pub fn name(&mut self, file: FileId, name: Name) -> Found {
        let mut found = self.in_scopes(file, name);
        if !found.exists() && !name.space.is_type() && self.names(file).types_as_values {
            found = self.in_scopes(file, Name { space: Space::Type, ..name });
        }
        if !found.exists() && name.space == Space::Type {
            found = self.package(At { file, scope: name.scope }, name.word);
        }
        found.or_else(|| self.foreign(file, name.word, name.space))
    }

    fn in_scopes(&mut self, file: FileId, name: Name) -> Found {
        let modules = &self.world.language(file).modules;
        let (mut next, mut passed) = (Some(At { file, scope: name.scope }), Passed::default());
        while let Some(at) = next {
            let scope = self.world.scope(at);
            let sees_imports = !(name.in_heading && at.scope == name.scope);
            let mut found = self.bound_in(at, name, &passed).or_else(|| self.of_receiver(at, name, &passed));
            if !found.exists() && self.sees_namespace(at, &passed) {
                found = self.world.shelf_of(at).map_or(found, |shelf| self.in_namespace(at, shelf, name));
            }
            if !found.exists() && sees_imports {
                found = self.globbed(at, name.word, name.space);
            }
            if found.exists() {
                return found;
            }
            passed.function |= scope.kind.is_function();
            passed.receiver |= scope.kind.has_members();
            passed.namespace |= scope.kind == ScopeKind::Namespace;
            passed.rebinding |= scope.rebinds || self.extends_unknown_type(at);
            next = self.world.parent(at).filter(|_| !(scope.kind == ScopeKind::Module && modules.closed));
        }
        Found::missing()
    }

    /// Such a type may have a member of any name.
    fn extends_unknown_type(&mut self, at: At) -> bool {
        self.names(at.file).impls_are_extensions
            && self.world.scope(at).kind == ScopeKind::Impl
            && !matches!(self.receiver(at), Value::Instance(..))
    }

    fn sees_namespace(&self, at: At, passed: &Passed) -> bool {
        let is_top = self.world.parent(at).is_none();
        self.world.is_namespace(at)
            && match self.world.language(at.file).modules.outer_namespaces {
                _ if !passed.namespace => true,
                OuterNamespaces::All => true,
                OuterNamespaces::Top => is_top,
                OuterNamespaces::None => false,
            }
    }

    /// By what is written in the scope itself. Members, and the names that a namespace shares, are found elsewhere.
    fn bound_in(&mut self, at: At, name: Name, passed: &Passed) -> Found {
        let all = self.world.bindings(at, name.word);
        if all.is_empty() {
            return Found::missing();
        }
        let (names, kind, is_own) = (self.names(at.file), self.world.scope(at).kind, at.scope == name.scope);
        let is_namespace = self.world.is_namespace(at) || kind == ScopeKind::Qualifier;
        let is_visible = |binding: &&Binding| {
            let in_block =
                binding.block.contains(&name.at) || (names.assigned && binding.origin != Origin::Confined);
            let is_lexical = match binding.origin {
                Origin::TypeParameter => true,
                Origin::Import if name.in_heading && is_own => false,
                _ if kind.has_members() => names.assigned && is_own && !names.implicit_receiver,
                _ => !(is_namespace && binding.is_shared()),
            };
            binding.space == name.space && binding.reach != Reach::ExportOnly && in_block && is_lexical
        };
        let mut bindings: Vec<&Binding> = all.iter().filter(is_visible).collect();
        if names.assigned {
            return self.assigned(at, &bindings, if passed.function { u32::MAX } else { name.at }, name.at);
        }
        bindings.retain(|binding| binding.from <= name.at);
        self.innermost(at.file, bindings, name.condition)
    }

    /// As a member of the type that the code is written in.
    fn of_receiver(&mut self, at: At, name: Name, passed: &Passed) -> Found {
        let (names, scope) = (self.names(at.file), self.world.scope(at));
        let is_hidden = names.one_receiver && passed.receiver && !name.space.is_type();
        if !names.implicit_receiver || is_hidden {
            return Found::missing();
        }
        let found = match (scope.kind, scope.name, scope.parent) {
            (ScopeKind::Qualifier, Some(word), Some(parent)) => {
                let qualifier = Name { word, space: Space::Type, scope: parent, in_heading: false, ..name };
                let owner = self.deeper(|this| this.name(at.file, qualifier)).value.instance();
                self.implicit_member(at, &owner, name)
            }
            (kind, ..) if !kind.has_members() => return Found::missing(),
            _ if name.in_heading && !passed.receiver => return Found::missing(),
            (ScopeKind::Impl, ..) => self.around_impl(at, name),
            _ => {
                let mut receiver = self.receiver(at);
                let from = self.world.outwards(At { scope: name.scope, ..at });
                let inside: Vec<ScopeKind> =
                    from.take_while(|it| *it != at).map(|it| self.world.scope(it).kind).collect();
                let is_static = |it: At| self.world.scope(it).is_static;
                if !inside.contains(&ScopeKind::Function)
                    || self.world.outwards(At { scope: name.scope, ..at }).any(is_static)
                {
                    receiver = receiver.into_type();
                }
                self.implicit_member(at, &receiver, name)
            }
        };
        if passed.rebinding && found.value.is_function() { found.doubted() } else { found }
    }

    /// A member that is written outside its type sees all that it would see inside.
    fn around_impl(&mut self, block: At, name: Name) -> Found {
        let receiver = self.receiver(block);
        let mut found = self.implicit_member(block, &receiver, name);
        let Value::Instance(owner, _) = receiver else { return found };
        if self.names(block.file).impls_are_extensions {
            return found;
        }
        for outer in Vec::from_iter(self.world.outwards(owner).skip(1)) {
            found = found.or_else(|| match (self.world.scope(outer).kind, self.world.shelf_of(outer)) {
                (ScopeKind::Type, _) => self.implicit_member(block, &self.open_instance(outer), name),
                (ScopeKind::Namespace, Some(shelf)) => self.in_namespace(At::top(block.file), shelf, name),
                _ => Found::missing(),
            });
        }
        found
    }

    /// Anything from outside the project is known only if the language's library declares that name.
    pub fn foreign(&mut self, file: FileId, name: NameHash, space: Space) -> Found {
        let language = self.world.language(file);
        let synonym = language.names.synonyms.iter().find(|(written, _)| NameHash::of(written) == name);
        let name = synonym.map_or(name, |(_, meant)| NameHash::of(meant));
        let mut found = Found::missing();
        if let Some(library) = self.world.library(file) {
            let first =
                if space == Space::Field || !language.names.types_apart { Space::Value } else { space };
            for space in std::iter::once(first).chain(language.names.types_as_values.then_some(Space::Type)) {
                let bindings = self.world.bindings(library, name).iter().filter(|it| it.space == space);
                found = found.or_else(|| self.declared(library.file, bindings.collect(), Condition::USUAL));
            }
        }
        found.or_else(|| Value::Foreign(language.overloads.as_ref().map(|_| name)).into())
    }
}
