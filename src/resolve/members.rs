//! A member of a value, through its type's parts, bases and bounds, and through dereferencing.

use std::rc::Rc;

use super::evaluate::Evaluator;
use super::value::{Arguments, At, FileId, Found, Parameter, Referent, Target, Value};
use crate::syntax::model::references::{Binding, Condition, Name, Origin, ScopeKind, Space};
use crate::util::hash::NameHash;

const MAX_ANCESTORS: usize = 64;

/// What is being looked for, and on what.
#[derive(Clone, Copy)]
pub struct Wanted<'v> {
    /// Where it is asked for.
    pub file: FileId,
    pub receiver: &'v Value,
    pub name: NameHash,
    pub space: Space,
    /// Only a method of the type, or only one of its objects, if the language keeps those apart.
    is_static: Option<bool>,
    /// It is written without a receiver, and so may be no member at all.
    is_implicit: bool,
}

impl<'v> Wanted<'v> {
    fn of(file: FileId, receiver: &'v Value, name: NameHash, space: Space) -> Self {
        Self { file, receiver, name, space, is_static: None, is_implicit: false }
    }
}

impl<'a> Evaluator<'a> {
    pub fn member(&mut self, file: FileId, owner: &Value, name: NameHash, space: Space) -> Found {
        let receiver = match owner {
            Value::Super(class) => Value::Generic((*class, None)),
            owner => owner.instance(),
        };
        let (names, wanted) = (self.names(file), Wanted::of(file, &receiver, name, space));
        let mut found = self.written_member(owner, wanted);
        if !found.exists() && space == Space::Field && names.fields_apart {
            // A method or constant that is read, and not called.
            found = self.written_member(owner, Wanted { space: Space::Value, ..wanted });
        }
        let has_types = matches!(owner, Value::Type(_) | Value::Namespace(_));
        if !found.exists() && has_types && !space.is_type() && names.types_as_values {
            found = self.member_of(owner, Wanted { space: Space::Type, ..wanted });
        }
        match owner {
            // Any library may add to a namespace.
            Value::Namespace(_) => found.or_else(|| self.foreign(file, name, space)),
            _ => found,
        }
    }

    /// The member that a plain name may mean, in the scope `from`.
    pub fn implicit_member(&mut self, from: At, owner: &Value, name: Name) -> Found {
        let receiver = owner.instance();
        let wanted = Wanted { is_implicit: true, ..Wanted::of(from.file, &receiver, name.word, name.space) };
        match receiver {
            Value::Instance(..) | Value::Generic(_) | Value::Namespace(_) => {
                self.written_member(owner, wanted)
            }
            _ => Found::missing(),
        }
    }

    /// One that the code names, on an object or on its type.
    fn written_member(&mut self, owner: &Value, wanted: Wanted<'_>) -> Found {
        let (names, is_type) = (self.names(wanted.file), matches!(owner, Value::Type(_)));
        if !names.statics_apart || matches!(owner, Value::Super(_)) {
            return self.member_of(owner, wanted);
        }
        let found = self.member_of(owner, Wanted { is_static: Some(is_type), ..wanted });
        let is_factory =
            names.factory.as_deref().map(NameHash::of) == Some(wanted.name) && !found.value.is_known();
        match wanted.receiver {
            &Value::Instance(made, _) | &Value::Generic((made, None)) if is_type && is_factory => {
                let target = self
                    .world
                    .scope(made)
                    .definition
                    .map(|definition| Target { file: made.file, definition });
                // Calling it makes an object, and so does naming it.
                let value = Value::All([owner.clone()].into());
                Found { value, target, referent: target.map_or(Referent::Unknown, Referent::Definition) }
            }
            // A type may take a module's methods as its own.
            _ if is_type => found.or_else(|| self.member_of(owner, wanted)),
            _ => found,
        }
    }

    /// A member that the language gives a meaning, if it names one and the value has it.
    pub fn special_member(&mut self, file: FileId, owner: &Value, name: &Option<String>) -> Option<Value> {
        let space = if self.names(file).associated_types { Space::Type } else { Space::Value };
        let wanted = Wanted::of(file, owner, NameHash::of(name.as_ref()?), space);
        let found = match owner {
            Value::Instance(..) => self.inherited(owner, wanted),
            Value::Generic(_) | Value::All(_) => self.member_of(owner, wanted),
            _ => return None,
        };
        Some(found.value).filter(|value| !matches!(value, Value::Missing | Value::Unknown))
    }

    fn member_of(&mut self, owner: &Value, wanted: Wanted<'_>) -> Found {
        let Wanted { file, name, space, .. } = wanted;
        let in_module = if space == Space::Field { Space::Value } else { space };
        self.deeper(|this| match owner {
            Value::Module(module) => this.exported(*module, name, in_module),
            Value::Folder(folder) => this.world.in_folder(file, *folder, name).unwrap_or_default().into(),
            Value::Namespace(shelf) => this.in_namespace(At::top(file), *shelf, Name::plain(name, space)),
            Value::Foreign(_) => this.foreign(file, name, space),
            // Only its value is sure, as the type may be a base of one in the project.
            Value::Outside(_) => this.of_root_type(wanted).or_else(Found::default).value.into(),
            Value::Type(instance) => this.member_of(instance, wanted),
            Value::Instance(..) => this.instance_member(owner, wanted),
            Value::Generic(parameter) => {
                let bounds = this.bounds(*parameter);
                this.first_member(&bounds, wanted)
            }
            Value::All(parts) => this.first_member(parts, wanted),
            Value::Super(class) => {
                let is_impl = this.world.scope(*class).kind == ScopeKind::Impl;
                let instance = if is_impl { this.receiver(*class) } else { this.open_instance(*class) };
                let ancestors = this.ancestors(&instance);
                this.first_in_types(&ancestors[1..], wanted)
            }
            _ => Found::default(),
        })
    }

    /// A part that is unknown cannot have the member too, or the code would be ambiguous.
    fn first_member(&mut self, parts: &[Value], wanted: Wanted<'_>) -> Found {
        let mut answer = Found::from(if parts.is_empty() { Value::Unknown } else { Value::Missing });
        for part in parts {
            match self.member_of(part, wanted) {
                found if found.value.is_known() || found.target.is_some() => return found,
                found if found.exists() && answer.referent == Referent::Unknown => {
                    answer = Found { referent: found.referent, ..Found::default() }
                }
                _ => {}
            }
        }
        answer
    }

    pub fn bounds(&mut self, (owner, index): Parameter) -> Vec<Value> {
        match index {
            Some(index) => self.values(owner.file, &self.world.scope(owner).type_parameters[index as usize]),
            None => vec![self.open_instance(owner)],
        }
    }

    fn instance_member(&mut self, instance: &Value, wanted: Wanted<'_>) -> Found {
        let found = self.inherited(instance, wanted).or_else(|| self.of_root_type(wanted));
        let names = self.names(wanted.file);
        if !found.exists()
            && !wanted.is_implicit
            && let Some(inner) = self.special_member(wanted.file, instance, &names.deref)
        {
            let inner = inner.instance();
            return self.member_of(&inner, Wanted { receiver: &inner, ..wanted });
        }
        found
    }

    fn of_root_type(&mut self, wanted: Wanted<'_>) -> Found {
        let Some(root) = &self.names(wanted.file).root_type else { return Found::missing() };
        let root = self.foreign(wanted.file, NameHash::of(root), Space::Type).value.instance();
        self.first_in_types(&[root], wanted)
    }

    pub fn inherited(&mut self, instance: &Value, wanted: Wanted<'_>) -> Found {
        let own = self.first_in_types(std::slice::from_ref(instance), wanted);
        if own.exists() && !self.joins_bases(&own, wanted) {
            return own;
        }
        let ancestors = self.ancestors(instance);
        self.first_in_types(&ancestors[usize::from(!own.exists())..], wanted)
    }

    fn joins_bases(&self, found: &Found, wanted: Wanted<'_>) -> bool {
        self.world.language(wanted.file).overloads.as_ref().is_some_and(|it| it.inherited)
            && found.value.is_function()
    }

    /// A type and its bases, each before any of its own bases. One from outside the project is unknown.
    pub fn ancestors(&mut self, instance: &Value) -> Vec<Value> {
        // The name of a base is not sought among the other bases, or each order of them would be tried.
        match instance {
            Value::Instance(owner, _) if !self.descending.contains(owner) => self.descending.push(*owner),
            _ => return vec![instance.clone()],
        }
        let ancestors = self.all_ancestors(instance);
        self.descending.pop();
        ancestors
    }

    fn all_ancestors(&mut self, instance: &Value) -> Vec<Value> {
        let (mut order, mut pending) = (Vec::<Value>::new(), vec![instance.clone()]);
        for _ in 0..MAX_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            if let Value::Instance(owner, given) = &next {
                for part in self.world.parts_with_bases(*owner).into_iter().rev() {
                    let arguments = self.arguments(part, given);
                    for base in self.values(part.file, &self.world.scope(part).bases).iter().rev() {
                        pending.extend(base.instance().filled(&arguments).parts().iter().rev().cloned());
                    }
                }
                pending.extend(self.enum_of(*owner).map(|variants| Value::Instance(variants, given.clone())));
                if let Some(earlier) = order
                    .iter()
                    .skip(1)
                    .position(|it| matches!(it, Value::Instance(seen, _) if seen == owner))
                {
                    order.remove(earlier + 1);
                }
            }
            order.push(next);
        }
        order
    }

    fn first_in_types(&mut self, types: &[Value], wanted: Wanted<'_>) -> Found {
        let mut answer = Found::missing();
        for instance in types {
            let Value::Instance(owner, given) = instance else {
                if self.names(wanted.file).unknown_bases_hide
                    && !(wanted.is_implicit && wanted.space.is_type())
                {
                    return answer.or_else(Found::default);
                }
                continue;
            };
            let found =
                self.in_type(*owner, given, wanted).or_else(|| self.implemented(*owner, instance, wanted));
            if self.joins_bases(&found, wanted) {
                answer = match answer.exists() {
                    true => Found {
                        value: Value::All([answer.value.parts(), found.value.parts()].concat().into()),
                        ..answer
                    },
                    false => found,
                };
            } else if found.exists() {
                return answer.or_else(|| found);
            }
        }
        answer
    }

    /// In the type's own body, its other parts, and the blocks that add to it without a trait.
    fn in_type(&mut self, owner: At, given: &Rc<[Value]>, wanted: Wanted<'_>) -> Found {
        let (language, scope) = (self.world.language(owner.file), self.world.scope(owner));
        let mut bindings = self.member_bindings(owner, wanted.name, wanted.space);
        let may_be_outside =
            language.names.members_outside && bindings.iter().all(|(_, it)| it.is_declaration);
        let mut others = Vec::new();
        if scope.partial || (may_be_outside && wanted.space.is_type()) {
            others = self.world.parts_with(owner, wanted.name);
        }
        if language.names.members_outside && (bindings.is_empty() || language.overloads.is_some()) {
            others.extend(self.blocks_with(owner, wanted.name, false));
        }
        bindings
            .extend(others.into_iter().flat_map(|at| self.member_bindings(at, wanted.name, wanted.space)));
        if let Some(is_static) = wanted.is_static {
            bindings.retain(|(at, it)| it.is_static == is_static || !self.is_function(at.file, it));
        }
        if bindings.is_empty() {
            return Found::missing();
        }
        self.among_rivals(wanted.file, bindings, Condition::USUAL, |this, at, found| {
            let arguments = match this.world.scope(at).kind {
                ScopeKind::Impl => this.impl_arguments(at, &Value::Instance(owner, Rc::clone(given))),
                _ => Some(this.arguments(at, given)),
            };
            let found = this.as_member(at, found);
            arguments.map_or_else(Found::missing, |arguments| this.settled(found, at, arguments, wanted))
        })
    }

    fn member_bindings(&self, owner: At, name: NameHash, space: Space) -> Vec<(At, &'a Binding)> {
        let is_value = |space| matches!(space, Space::Value | Space::Field);
        let is_shared = is_value(space) && !self.names(owner.file).fields_apart;
        let bindings = self.world.bindings(owner, name).iter().filter(|binding| {
            binding.origin != Origin::TypeParameter
                && (binding.space == space || (is_shared && is_value(binding.space)))
        });
        bindings.map(|binding| (owner, binding)).collect()
    }

    /// In this one scope.
    pub fn own_member(&mut self, owner: At, name: NameHash, space: Space) -> Found {
        let bindings = self.member_bindings(owner, name, space).into_iter().map(|(_, binding)| binding);
        let found = self.declared(owner.file, bindings.collect(), Condition::USUAL);
        self.as_member(owner, found)
    }

    fn as_member(&self, owner: At, mut found: Found) -> Found {
        let scope = self.world.scope(owner);
        found.referent = match (found.referent, scope.definition) {
            (referent, _) if scope.structural => referent.opened(),
            (Referent::Other, Some(definition)) => Referent::Field(Target { file: owner.file, definition }),
            (referent, _) => referent,
        };
        found
    }

    /// Fills in a member's type parameters, and reads it if it is a getter.
    pub fn settled(
        &mut self,
        found: Found,
        owner: At,
        mut arguments: Arguments,
        wanted: Wanted<'_>,
    ) -> Found {
        arguments.push(((owner, None), wanted.receiver.clone()));
        let value = match found.value.filled(&arguments) {
            // A variant named through its enum's arguments keeps them.
            Value::Type(variant) => match *variant {
                Value::Instance(at, _)
                    if self.enum_of(at) == Some(owner)
                        && let Value::Instance(_, given) = wanted.receiver =>
                {
                    Value::Instance(at, Rc::clone(given)).into_type()
                }
                _ => Value::Type(variant),
            },
            value => value,
        };
        match value {
            Value::Function(function, _) if self.world.scope(function).getter => {
                Found { value: self.call(&value, wanted.file, &[]), target: None, ..found }
            }
            value => Found { value, ..found },
        }
    }
}
