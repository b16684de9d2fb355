//! Finds a name's binding, by walking outwards through the scopes around it.

use super::Evaluator;
use crate::lang::rules::OuterNamespaces;
use crate::resolve::value::{FileId, Resolution, ScopeRef, Value};
use crate::syntax::model::references::{
    Binding, Condition, FILE_SCOPE, Name, Origin, ScopeKind, Space, Visibility,
};
use crate::util::hash::NameHash;

/// What kinds of scope a search has left on its way out. They change what it sees in the next ones.
#[derive(Default)]
struct ScopesLeft {
    function: bool,
    /// A type or an impl block.
    receiver: bool,
    namespace: bool,
    /// A closure that may be run with another receiver, or an extension of an unknown type.
    rebinding: bool,
}

impl Evaluator<'_> {
    pub fn resolve_name(&mut self, file: FileId, name: Name) -> Resolution {
        let mut found = self.in_scopes(file, name);
        if !found.exists() && !name.space.is_type() && self.names(file).types_as_values {
            found = self.in_scopes(file, Name { space: Space::Type, ..name });
        }
        if !found.exists() && name.space == Space::Type {
            found = self.extern_crate(ScopeRef { file, scope: name.scope }, name.hash);
        }
        found.or_else(|| self.external(file, name.hash, name.space))
    }

    fn in_scopes(&mut self, file: FileId, name: Name) -> Resolution {
        let mut at = ScopeRef { file, scope: name.scope };
        let mut left = ScopesLeft::default();
        loop {
            let mut found =
                self.bound_in(at, name, &left).or_else(|| self.implicit_receiver_member(at, name, &left));
            if !found.exists()
                && self.sees_namespace(at, &left)
                && let Some(container) = self.db.container_of(at)
            {
                found = self.in_namespace(at, container, name);
            }
            let sees_imports = !(name.in_heading && at.scope == name.scope);
            if !found.exists() && sees_imports {
                found = self.through_globs(at, name.hash, name.space);
            }
            if found.exists() {
                return found;
            }
            let scope = self.db.scope(at);
            left.function |= scope.kind.is_function();
            left.receiver |= scope.kind.has_members();
            left.namespace |= scope.kind == ScopeKind::Namespace;
            left.rebinding |= scope.rebinds || self.extends_unknown_type(at);
            let is_closed = scope.kind == ScopeKind::Module && self.db.language(file).modules.closed;
            match self.db.parent(at) {
                Some(parent) if !is_closed => at = parent,
                _ => return Resolution::missing(),
            }
        }
    }

    /// Whether a scope is an extension of a type from outside the project, which may have a member of any name.
    fn extends_unknown_type(&mut self, at: ScopeRef) -> bool {
        self.names(at.file).impls_are_extensions
            && self.db.scope(at).kind == ScopeKind::Impl
            && !matches!(self.receiver(at), Value::Instance(..))
    }

    fn sees_namespace(&self, at: ScopeRef, left: &ScopesLeft) -> bool {
        if !self.db.is_namespace(at) {
            return false;
        }
        if !left.namespace {
            return true;
        }
        match self.db.language(at.file).modules.outer_namespaces {
            OuterNamespaces::All => true,
            OuterNamespaces::Top => self.db.parent(at).is_none(),
            OuterNamespaces::None => false,
        }
    }

    /// Looks among the variables, imports and local items of one scope. The members of a type or of a namespace are
    /// left to other lookups, as they may be in other files too.
    fn bound_in(&mut self, at: ScopeRef, name: Name, left: &ScopesLeft) -> Resolution {
        let all = self.db.bindings(at, name.hash);
        if all.is_empty() {
            return Resolution::missing();
        }
        let names = self.names(at.file);
        let kind = self.db.scope(at).kind;
        let is_own_scope = at.scope == name.scope;
        let is_namespace = self.db.is_namespace(at) || kind == ScopeKind::Qualifier;
        let is_visible = |binding: &&Binding| {
            let outlives_block = names.assigned && binding.origin != Origin::Confined;
            let is_lexical = match binding.origin {
                Origin::TypeParameter => true,
                Origin::Import if name.in_heading && is_own_scope => false,
                // The body of a Python class sees its members as variables, but its methods do not.
                _ if kind.has_members() => names.assigned && is_own_scope && !names.implicit_receiver,
                _ => !(is_namespace && binding.is_shared()),
            };
            binding.space == name.space
                && binding.visibility != Visibility::ExportOnly
                && (outlives_block || binding.block.contains(&name.offset))
                && is_lexical
        };
        let mut bindings: Vec<&Binding> = all.iter().filter(is_visible).collect();
        if names.assigned {
            // A function may be called after all the code around it has run.
            let run_until = if left.function { u32::MAX } else { name.offset };
            return self.resolve_assignments(at, &bindings, run_until, name.offset);
        }
        bindings.retain(|binding| binding.from <= name.offset);
        self.innermost(at.file, bindings, name.condition)
    }

    /// Looks among the members of the type `at`, in a language where `save()` may mean `this.save()`.
    fn implicit_receiver_member(&mut self, at: ScopeRef, name: Name, left: &ScopesLeft) -> Resolution {
        let names = self.names(at.file);
        let scope = self.db.scope(at);
        let is_hidden = names.one_receiver && left.receiver && !name.space.is_type();
        if !names.implicit_receiver || is_hidden {
            return Resolution::missing();
        }
        if names.bodies_before_bases && name.space.is_type() {
            return self.constant(at, name, left);
        }
        let found = if scope.kind == ScopeKind::Qualifier
            && let Some(hash) = scope.name
            && let Some(parent) = scope.parent
        {
            let qualifier = Name { hash, space: Space::Type, scope: parent, in_heading: false, ..name };
            let owner = self.recurse(|this| this.resolve_name(at.file, qualifier)).value.instance();
            self.implicit_member(at, &owner, name)
        } else if !scope.kind.has_members() || (name.in_heading && !left.receiver) {
            return Resolution::missing();
        } else if scope.kind == ScopeKind::Impl {
            self.around_impl(at, name)
        } else {
            let mut receiver = self.receiver(at);
            if !self.is_in_instance_method(ScopeRef { scope: name.scope, ..at }, at) {
                receiver = receiver.into_type();
            }
            self.implicit_member(at, &receiver, name)
        };
        if left.rebinding && found.value.is_function() { found.uncertain() } else { found }
    }

    /// Looks in the body of the type `at`. At the top of the file, it looks in the bases of the innermost type.
    fn constant(&mut self, at: ScopeRef, name: Name, left: &ScopesLeft) -> Resolution {
        if self.db.scope(at).kind.has_members() && (left.receiver || !name.in_heading) {
            return self.member_in_body(at, name);
        }
        // Finding a type's bases is costly, and most constants are at the top.
        if at.scope != FILE_SCOPE || !self.db.is_constant_of_any_type(name.hash) {
            return Resolution::missing();
        }
        let around = self.db.outwards(ScopeRef { scope: name.scope, ..at });
        let innermost =
            around.filter(|it| self.db.scope(*it).kind.has_members()).nth(usize::from(name.in_heading));
        match innermost {
            Some(owner) => {
                let owner_type = self.receiver(owner).into_type();
                self.implicit_member(owner, &owner_type, name)
            }
            None => Resolution::missing(),
        }
    }

    /// Whether code in the scope `from` has an object of the type `owner` as its receiver, and not the type itself.
    fn is_in_instance_method(&self, from: ScopeRef, owner: ScopeRef) -> bool {
        let mut inside = self.db.outwards(from).take_while(|it| *it != owner);
        inside.any(|it| self.db.scope(it).kind == ScopeKind::Function)
            && !self.db.outwards(from).any(|it| self.db.scope(it).is_static)
    }

    /// A member that is written outside its type, as `Table::find` is, sees all that it would see inside: the
    /// type's members, and the types and namespaces around that.
    fn around_impl(&mut self, block: ScopeRef, name: Name) -> Resolution {
        let receiver = self.receiver(block);
        let mut found = self.implicit_member(block, &receiver, name);
        let Value::Instance(owner, _) = receiver else { return found };
        if self.names(block.file).impls_are_extensions {
            return found;
        }
        for outer in Vec::from_iter(self.db.outwards(owner).skip(1)) {
            found = found.or_else(|| match (self.db.scope(outer).kind, self.db.container_of(outer)) {
                (ScopeKind::Type, _) => self.implicit_member(block, &self.open_instance(outer), name),
                (ScopeKind::Namespace, Some(container)) => {
                    self.in_namespace(ScopeRef::top(block.file), container, name)
                }
                _ => Resolution::missing(),
            });
        }
        found
    }

    /// Looks a name up outside the project. It is known only if the language's library declares it.
    pub fn external(&mut self, file: FileId, name: NameHash, space: Space) -> Resolution {
        let names = self.names(file);
        let synonym = names.synonyms.iter().find(|(written, _)| NameHash::of(written) == name);
        let name = synonym.map_or(name, |(_, meant)| NameHash::of(meant));
        let space = if space == Space::Field || !names.types_apart { Space::Value } else { space };
        let mut found = self.in_library(file, name, space);
        if !found.exists() && names.types_as_values {
            found = self.in_library(file, name, Space::Type);
        }
        // The name of an unknown type still helps to choose among overloads.
        found.or_else(|| Value::External(names.overloaded.then_some(name)).into())
    }

    fn in_library(&mut self, file: FileId, name: NameHash, space: Space) -> Resolution {
        let Some(library) = self.db.library(file) else { return Resolution::missing() };
        let bindings = self.db.bindings(library, name).iter().filter(|it| it.space == space);
        self.resolve_bindings(library.file, bindings.collect(), Condition::USUAL)
    }
}
