//! Finds a member of a value: in its type, that type's other parts, bases and bounds, and through dereferencing.

use std::rc::Rc;

use super::Evaluator;
use crate::resolve::value::{
    DefId, FileId, Referent, Resolution, ScopeRef, Substitution, TypeParameter, Value,
};
use crate::syntax::model::references::{Binding, Condition, Name, Origin, ScopeKind, Space};
use crate::util::hash::NameHash;

const MAX_ANCESTORS: usize = 64;

/// A member that is being looked for.
#[derive(Clone, Copy)]
pub struct MemberRequest<'v> {
    /// The file that asks for it, whose language's rules apply.
    pub file: FileId,
    /// The object that it is asked of. It stays the same while the search goes through the bases.
    pub receiver: &'v Value,
    pub name: NameHash,
    pub space: Space,
    /// In a language that keeps them apart, whether it is a method of the type or one of its objects.
    is_static: Option<bool>,
    /// It is written without a receiver, and so may be no member at all.
    is_implicit: bool,
}

impl<'v> MemberRequest<'v> {
    fn of(file: FileId, receiver: &'v Value, name: NameHash, space: Space) -> Self {
        Self { file, receiver, name, space, is_static: None, is_implicit: false }
    }
}

impl<'a> Evaluator<'a> {
    pub fn member(&mut self, file: FileId, owner: &Value, name: NameHash, space: Space) -> Resolution {
        let receiver = match owner {
            Value::Super(class) => Value::Generic(TypeParameter::receiver(*class)),
            owner => owner.instance(),
        };
        let names = self.names(file);
        let request = MemberRequest::of(file, &receiver, name, space);
        let mut found = self.written_member(owner, request);
        if !found.exists() && space == Space::Field && names.fields_apart {
            // A method or constant that is read, and not called.
            found = self.written_member(owner, MemberRequest { space: Space::Value, ..request });
        }
        let has_types = matches!(owner, Value::Type(_) | Value::Namespace(_));
        if !found.exists() && has_types && !space.is_type() && names.types_as_values {
            found = self.member_of(owner, MemberRequest { space: Space::Type, ..request });
        }
        match owner {
            // Any library may add to a namespace.
            Value::Namespace(_) => found.or_else(|| self.external(file, name, space)),
            _ => found,
        }
    }

    /// The member of `owner` that a plain name in the scope `from` may mean.
    pub fn implicit_member(&mut self, from: ScopeRef, owner: &Value, name: Name) -> Resolution {
        let receiver = owner.instance();
        let request = MemberRequest {
            is_implicit: true,
            ..MemberRequest::of(from.file, &receiver, name.hash, name.space)
        };
        match receiver {
            Value::Instance(..) | Value::Generic(_) | Value::Namespace(_) => {
                self.written_member(owner, request)
            }
            _ => Resolution::missing(),
        }
    }

    /// The same among a type's own members, in any of its parts, and not among those of its bases.
    pub fn member_in_body(&mut self, owner: ScopeRef, name: Name) -> Resolution {
        let receiver = self.receiver(owner);
        self.in_type(owner, &Rc::default(), MemberRequest::of(owner.file, &receiver, name.hash, name.space))
    }

    /// A member that the code names on an object, or on its type.
    fn written_member(&mut self, owner: &Value, request: MemberRequest<'_>) -> Resolution {
        let names = self.names(request.file);
        if names.accessors && matches!(owner, Value::Instance(..) | Value::Generic(_)) {
            return self.member_or_accessor(owner, request);
        }
        if !names.statics_apart || matches!(owner, Value::Super(_)) {
            return self.member_of(owner, request);
        }
        let is_type = matches!(owner, Value::Type(_));
        let found = self.member_of(owner, MemberRequest { is_static: Some(is_type), ..request });
        if !is_type {
            return found;
        }
        // Ruby's `Cart.new` stands for the class, unless that defines a `new` of its own.
        if names.factory.as_deref().map(NameHash::of) == Some(request.name)
            && !found.value.is_known()
            && let Value::Instance(class, _) | Value::Generic(TypeParameter { owner: class, index: None }) =
                *request.receiver
        {
            let target =
                self.db.scope(class).definition.map(|definition| DefId { file: class.file, definition });
            // As the only part of an `All`, the class gives an object both when it is called and when it is not.
            let value = Value::All([owner.clone()].into());
            let referent = target.map_or(Referent::Unknown, Referent::Definition);
            return Resolution { target, referent, ..value.into() };
        }
        // A type may take a module's methods as its own.
        found.or_else(|| self.member_of(owner, request))
    }

    /// A getter comes before the field of its name, which is private. A method comes before one that is generated.
    fn member_or_accessor(&mut self, object: &Value, request: MemberRequest<'_>) -> Resolution {
        let as_accessor = MemberRequest { space: Space::Accessor, ..request };
        match request.space {
            Space::Field if self.names(request.file).reads_getters => {
                self.member_of(object, as_accessor).or_else(|| self.member_of(object, request))
            }
            Space::Value => self.member_of(object, request).or_else(|| {
                // A property that is read gives its value, which this must not take for a method.
                let found = self.member_of(object, as_accessor);
                if matches!(found.value, Value::Type(_) | Value::Unknown) {
                    found
                } else {
                    Resolution::missing()
                }
            }),
            _ => self.member_of(object, request),
        }
    }

    /// A member that the language calls or reads by itself, such as `__call__`. `None` if the language has no such
    /// `name`, or the value lacks it.
    pub fn special_member(&mut self, file: FileId, owner: &Value, name: &Option<String>) -> Option<Value> {
        let space = if self.names(file).associated_types { Space::Type } else { Space::Value };
        let request = MemberRequest::of(file, owner, NameHash::of(name.as_ref()?), space);
        let found = match owner {
            Value::Instance(..) => self.inherited(owner, request),
            Value::Generic(_) | Value::All(_) => self.member_of(owner, request),
            _ => return None,
        };
        match found.value {
            Value::Missing | Value::Unknown => None,
            value => Some(value),
        }
    }

    fn member_of(&mut self, owner: &Value, request: MemberRequest<'_>) -> Resolution {
        let MemberRequest { file, name, space, .. } = request;
        let in_module = if space == Space::Field { Space::Value } else { space };
        self.recurse(|this| match owner {
            Value::Module(module) => this.exported(*module, name, in_module),
            Value::Folder(folder) => this.db.module_in_folder(file, *folder, name).unwrap_or_default().into(),
            Value::Namespace(container) => {
                this.in_namespace(ScopeRef::top(file), *container, Name::plain(name, space))
            }
            Value::External(_) => this.external(file, name, space),
            // The referent is dropped, as the object may be of a subtype in the project that overrides it.
            Value::ExternalInstance(_) => {
                this.of_root_type(request).or_else(Resolution::default).value.into()
            }
            Value::Type(instance) => this.member_of(instance, request),
            Value::Instance(..) => this.instance_member(owner, request),
            Value::Generic(parameter) => {
                let bounds = this.bounds(*parameter);
                this.first_member(&bounds, request)
            }
            Value::All(parts) => this.first_member(parts, request),
            Value::Super(class) => {
                let is_impl = this.db.scope(*class).kind == ScopeKind::Impl;
                let instance = if is_impl { this.receiver(*class) } else { this.open_instance(*class) };
                let ancestors = this.ancestors(&instance);
                this.first_in_types(&ancestors[1..], request)
            }
            _ => Resolution::default(),
        })
    }

    /// Looks in each part of an intersection, or each bound. An unknown part is passed over: if it had the member
    /// too, the code would be ambiguous.
    fn first_member(&mut self, parts: &[Value], request: MemberRequest<'_>) -> Resolution {
        let mut answer = Resolution::from(if parts.is_empty() { Value::Unknown } else { Value::Missing });
        for part in parts {
            match self.member_of(part, request) {
                found if found.value.is_known() || found.target.is_some() => return found,
                found if found.exists() && answer.referent == Referent::Unknown => {
                    answer = Resolution { referent: found.referent, ..Resolution::default() }
                }
                _ => {}
            }
        }
        answer
    }

    /// What is known of a type parameter: its declared bounds, or for a receiver the type that it is written in.
    pub fn bounds(&mut self, TypeParameter { owner, index }: TypeParameter) -> Vec<Value> {
        match index {
            Some(index) => self.values(owner.file, &self.db.scope(owner).type_parameters[index as usize]),
            None => vec![self.open_instance(owner)],
        }
    }

    fn instance_member(&mut self, instance: &Value, request: MemberRequest<'_>) -> Resolution {
        let found = self.inherited(instance, request).or_else(|| self.of_root_type(request));
        let names = self.names(request.file);
        if !found.exists()
            && !request.is_implicit
            && let Some(inner) = self.special_member(request.file, instance, &names.deref)
        {
            let inner = inner.instance();
            return self.member_of(&inner, MemberRequest { receiver: &inner, ..request });
        }
        found
    }

    /// Looks in the type that all others derive from, such as Java's `Object`.
    fn of_root_type(&mut self, request: MemberRequest<'_>) -> Resolution {
        let Some(root) = &self.names(request.file).root_type else { return Resolution::missing() };
        let root = self.external(request.file, NameHash::of(root), Space::Type).value.instance();
        self.first_in_types(&[root], request)
    }

    /// Looks in a type, and then in its bases.
    pub fn inherited(&mut self, instance: &Value, request: MemberRequest<'_>) -> Resolution {
        let own = self.first_in_types(std::slice::from_ref(instance), request);
        if own.exists() && !self.joins_bases(&own, request) {
            return own;
        }
        let ancestors = self.ancestors(instance);
        // A type that has overloads of its own is searched again with its bases, to join them all.
        let types = if own.exists() { &ancestors[..] } else { &ancestors[1..] };
        self.first_in_types(types, request)
    }

    /// Whether the search goes on into the bases for more overloads of the method that it has found.
    fn joins_bases(&self, found: &Resolution, request: MemberRequest<'_>) -> bool {
        self.db.language(request.file).overloads.as_ref().is_some_and(|it| it.inherited)
            && found.value.is_function()
    }

    /// A type and its bases, each before any of its own bases. One from outside the project is unknown.
    pub fn ancestors(&mut self, instance: &Value) -> Rc<[Value]> {
        // While a type's bases are being resolved, it has none. Otherwise the name of each base would be sought in the
        // others, and every order of them would be tried.
        let Value::Instance(owner, given) = instance else { return [instance.clone()].into() };
        if self.expanding_bases.contains(owner) {
            return [instance.clone()].into();
        }
        if given.is_empty()
            && let Some(known) = self.known_ancestors.get(owner)
        {
            return Rc::clone(known);
        }
        self.expanding_bases.push(*owner);
        let ancestors: Rc<[Value]> = self.all_ancestors(instance).into();
        self.expanding_bases.pop();
        if given.is_empty() && self.memo.is_final() {
            self.known_ancestors.insert(*owner, Rc::clone(&ancestors));
        }
        ancestors
    }

    fn all_ancestors(&mut self, instance: &Value) -> Vec<Value> {
        let mut order: Vec<Value> = Vec::new();
        let mut pending = vec![instance.clone()];
        for _ in 0..MAX_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            if let Value::Instance(owner, given) = &next {
                for part in self.db.parts_with_bases(*owner).into_iter().rev() {
                    let substitution = self.substitution(part, given);
                    for base in self.values(part.file, &self.db.scope(part).bases).iter().rev() {
                        pending
                            .extend(base.instance().substituted(&substitution).parts().iter().rev().cloned());
                    }
                }
                // A variant has the members of its enum.
                if let Some(variants) = self.enum_of(*owner) {
                    pending.push(Value::Instance(variants, given.clone()));
                }
                // A base that two types share comes after both, so it loses its earlier place.
                let is_same = |it: &Value| matches!(it, Value::Instance(seen, _) if seen == owner);
                if let Some(earlier) = order.iter().skip(1).position(is_same) {
                    order.remove(earlier + 1);
                }
            }
            order.push(next);
        }
        order
    }

    /// The member of the first of these types that has it. Where overloads are inherited, those of all the types.
    fn first_in_types(&mut self, types: &[Value], request: MemberRequest<'_>) -> Resolution {
        let mut overloads = Resolution::missing();
        for instance in types {
            let Value::Instance(owner, given) = instance else {
                let is_plain_type_name = request.is_implicit && request.space.is_type();
                if self.names(request.file).unknown_bases_hide && !is_plain_type_name {
                    return overloads.or_else(Resolution::default);
                }
                continue;
            };
            let found =
                self.in_type(*owner, given, request).or_else(|| self.implemented(*owner, instance, request));
            if !found.exists() {
                continue;
            }
            if !self.joins_bases(&found, request) {
                return overloads.or_else(|| found);
            }
            if overloads.exists() {
                overloads.value = Value::All([overloads.value.parts(), found.value.parts()].concat().into());
            } else {
                overloads = found;
            }
        }
        overloads
    }

    /// Looks in the type's own body, its other parts, and the blocks that add to it without a trait.
    fn in_type(&mut self, owner: ScopeRef, given: &Rc<[Value]>, request: MemberRequest<'_>) -> Resolution {
        let member = (owner, request.name, request.space);
        if self.absent_members.contains(&member) {
            return Resolution::missing();
        }
        let names = self.names(owner.file);
        if !names.members_outside && self.db.is_in_no_part(owner, request.name) {
            self.absent_members.insert(member);
            return Resolution::missing();
        }
        let mut bindings = self.member_bindings(owner, request.name, request.space);
        // C++ may declare a nested type in its class, and define it outside.
        let may_be_outside = names.members_outside && bindings.iter().all(|(_, it)| it.is_declaration);
        let mut others = Vec::new();
        if self.db.scope(owner).partial || (may_be_outside && request.space.is_type()) {
            others = self.db.parts_with(owner, request.name);
        }
        if names.members_outside && (bindings.is_empty() || names.overloaded) {
            others.extend(self.blocks_with(owner, request.name, false));
        }
        for at in others {
            bindings.extend(self.member_bindings(at, request.name, request.space));
        }
        if bindings.is_empty() && !names.members_outside {
            self.absent_members.insert(member);
        }
        if let Some(is_static) = request.is_static {
            bindings.retain(|(at, it)| it.is_static == is_static || !self.is_function(at.file, it));
        }
        if bindings.is_empty() {
            return Resolution::missing();
        }
        self.choose_candidate(request.file, bindings, Condition::USUAL, |this, at, found| {
            let substitution = match this.db.scope(at).kind {
                ScopeKind::Impl => this.impl_arguments(at, &Value::Instance(owner, Rc::clone(given))),
                _ => Some(this.substitution(at, given)),
            };
            let Some(substitution) = substitution else { return Resolution::missing() };
            let found = this.as_member(at, found);
            this.instantiate_member(found, at, substitution, request)
        })
    }

    fn member_bindings(&self, owner: ScopeRef, name: NameHash, space: Space) -> Vec<(ScopeRef, &'a Binding)> {
        let is_value = |space| matches!(space, Space::Value | Space::Field);
        let is_shared = is_value(space) && !self.names(owner.file).fields_apart;
        let bindings = self.db.bindings(owner, name).iter().filter(|binding| {
            binding.origin != Origin::TypeParameter
                && (binding.space == space || (is_shared && is_value(binding.space)))
        });
        bindings.map(|binding| (owner, binding)).collect()
    }

    /// Looks in this one scope, and in no base or other part.
    pub fn own_member(&mut self, owner: ScopeRef, name: NameHash, space: Space) -> Resolution {
        let bindings = self.member_bindings(owner, name, space).into_iter().map(|(_, binding)| binding);
        let found = self.resolve_bindings(owner.file, bindings.collect(), Condition::USUAL);
        self.as_member(owner, found)
    }

    /// Corrects the referent of a binding that was found in a type: a variable there is a field.
    fn as_member(&self, owner: ScopeRef, mut found: Resolution) -> Resolution {
        let scope = self.db.scope(owner);
        found.referent = match (found.referent, scope.definition) {
            (referent, _) if scope.structural => referent.into_likely(),
            (Referent::Other, Some(definition)) => Referent::Field(DefId { file: owner.file, definition }),
            (referent, _) => referent,
        };
        found
    }

    /// Fills in a member's type parameters from the receiver, and reads the member if it is a getter.
    pub fn instantiate_member(
        &mut self,
        found: Resolution,
        owner: ScopeRef,
        mut substitution: Substitution,
        request: MemberRequest<'_>,
    ) -> Resolution {
        substitution.push((TypeParameter::receiver(owner), request.receiver.clone()));
        let mut value = found.value.substituted(&substitution);
        // The variant in `Option::<Cart>::Some` keeps its enum's type arguments.
        if let Value::Type(instance) = &value
            && let Value::Instance(variant, _) = **instance
            && self.enum_of(variant) == Some(owner)
            && let Value::Instance(_, given) = request.receiver
        {
            value = Value::Instance(variant, Rc::clone(given)).into_type();
        }
        if let Value::Function(function, _) = value
            && self.db.scope(function).getter
        {
            return Resolution { value: self.call(&value, request.file, &[]), target: None, ..found };
        }
        Resolution { value, ..found }
    }
}
