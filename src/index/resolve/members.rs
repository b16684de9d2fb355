//! A member of a value, through impl blocks, bases, bounds and dereferencing.

use std::rc::Rc;

use super::Target;
use super::evaluate::Evaluator;
use super::value::{Arguments, At, FileId, Found, Parameter, Referent, Value};
use crate::syntax::references::{Origin, ScopeKind, Space};
use crate::text::Word;

const MAX_ANCESTORS: usize = 64;

/// What is being looked for, and on what.
#[derive(Clone, Copy)]
struct Wanted<'v> {
    /// Where it is asked for.
    file: FileId,
    receiver: &'v Value,
    name: Word,
    space: Space,
}

impl Evaluator<'_> {
    pub fn member(&mut self, file: FileId, owner: &Value, name: Word, space: Space) -> Found {
        let receiver = match owner {
            Value::Super(class) => Value::Generic((*class, None)),
            owner => owner.instance(),
        };
        let wanted = Wanted { file, receiver: &receiver, name, space };
        match self.member_of(owner, wanted) {
            // A method or constant that is read, and not called.
            found if !found.exists() && space == Space::Field && self.names(file).fields_apart => {
                self.member_of(owner, Wanted { space: Space::Value, ..wanted })
            }
            found => found,
        }
    }

    /// A member that the language gives a meaning, if it names one and the value has it.
    pub fn special_member(&mut self, file: FileId, owner: &Value, name: &Option<String>) -> Option<Value> {
        let space = if self.names(file).fields_apart { Space::Type } else { Space::Value };
        let wanted = Wanted { file, receiver: owner, name: Word::of(name.as_ref()?), space };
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
            Value::Module(module) => this
                .default_export(*module, name, in_module)
                .unwrap_or_else(|| this.exported(*module, name, in_module)),
            Value::Folder(folder) => this.world.modules.in_folder(folder, name).unwrap_or_default().into(),
            Value::Foreign => this.foreign(file, name, space),
            Value::Type(instance) => this.member_of(instance, wanted),
            Value::Instance(..) => this.instance_member(owner, wanted),
            Value::Generic(parameter) => {
                let bounds = this.bounds(*parameter);
                this.first_member(&bounds, wanted)
            }
            Value::All(parts) => this.first_member(parts, wanted),
            Value::Super(class) => {
                let ancestors = this.ancestors(&this.open_instance(*class));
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
        let mut found = self.inherited(instance, wanted);
        let names = self.names(wanted.file);
        if let Some(root) = names.root_type.as_ref().filter(|_| !found.exists()) {
            let root = self.foreign(wanted.file, Word::of(root), Space::Type).value.instance();
            found = self.first_in_types(&[root], wanted);
        }
        if !found.exists()
            && let Some(inner) = self.special_member(wanted.file, instance, &names.deref)
        {
            let inner = inner.instance();
            return self.member_of(&inner, Wanted { receiver: &inner, ..wanted });
        }
        found
    }

    fn inherited(&mut self, instance: &Value, wanted: Wanted<'_>) -> Found {
        let own = self.first_in_types(std::slice::from_ref(instance), wanted);
        if own.exists() {
            return own;
        }
        let ancestors = self.ancestors(instance);
        self.first_in_types(&ancestors[1..], wanted)
    }

    /// A type and its bases, each before any of its own bases. One from outside the project is unknown.
    pub fn ancestors(&mut self, instance: &Value) -> Vec<Value> {
        let (mut order, mut pending) = (Vec::<Value>::new(), vec![instance.clone()]);
        for _ in 0..MAX_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            if let Value::Instance(owner, given) = &next {
                let arguments = self.arguments(*owner, given);
                let bases = self.values(owner.file, &self.world.scope(*owner).bases);
                for base in bases.iter().rev().map(|base| base.instance().filled(&arguments)) {
                    pending.extend(if let Value::All(parts) = &base {
                        parts.iter().rev().cloned().collect()
                    } else {
                        vec![base]
                    });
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
        for instance in types {
            let Value::Instance(owner, given) = instance else {
                // Traits cannot override one another, but an unknown class may hide a later one's member.
                if self.names(wanted.file).fields_apart {
                    continue;
                }
                return Found::default();
            };
            let found = self.own_member(*owner, wanted.name, wanted.space);
            let found = match found.exists() {
                true => self.settled(found, *owner, self.arguments(*owner, given), wanted),
                false => self.implemented(*owner, instance, wanted),
            };
            if found.exists() {
                return found;
            }
        }
        Value::Missing.into()
    }

    pub fn own_member(&mut self, owner: At, name: Word, space: Space) -> Found {
        let is_shared = space != Space::Type && !self.names(owner.file).fields_apart;
        let bindings = self.world.scope(owner).bindings_of(name).iter().filter(|binding| {
            binding.origin != Origin::TypeParameter
                && (binding.space == space || (is_shared && binding.space != Space::Type))
        });
        let mut found = self.declared(owner.file, bindings.collect());
        let scope = self.world.scope(owner);
        found.referent = match (found.referent, scope.definition) {
            (Referent::Definition(target), _) if scope.structural => Referent::Promised(target),
            _ if scope.structural => Referent::Unknown,
            (Referent::Other, Some(definition)) => Referent::Field(Target { file: owner.file, definition }),
            (referent, _) => referent,
        };
        found
    }

    /// Fills in a member's type parameters, and reads it if it is a getter.
    fn settled(&mut self, found: Found, owner: At, mut arguments: Arguments, wanted: Wanted<'_>) -> Found {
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

    /// An inherent method, else the one trait impl that has it, else a trait's default.
    fn implemented(&mut self, owner: At, instance: &Value, wanted: Wanted<'_>) -> Found {
        let blocks = self.world.impls.get(&owner).map(Vec::as_slice).unwrap_or_default();
        let mut of_traits = Vec::new();
        for &block in
            blocks.iter().filter(|&&block| !self.world.scope(block).bindings_of(wanted.name).is_empty())
        {
            let found = self.own_member(block, wanted.name, wanted.space);
            let Some(arguments) = self.impl_arguments(block, instance).filter(|_| found.exists()) else {
                continue;
            };
            let found = self.settled(found, block, arguments, wanted);
            if self.world.scope(block).bases.is_empty() {
                return found;
            }
            of_traits.push(found);
        }
        if !of_traits.is_empty() {
            return Found::agreed(of_traits);
        }
        for &block in blocks.iter().filter(|_| wanted.space != Space::Field) {
            if let Some(implemented) = self.trait_of(block, instance) {
                let found = self.deeper(|this| this.inherited(&implemented, wanted));
                if found.exists() {
                    return found;
                }
            }
        }
        Value::Missing.into()
    }

    fn trait_of(&mut self, block: At, instance: &Value) -> Option<Value> {
        let named = self.value(block.file, *self.world.scope(block).bases.first()?).instance();
        let is_other = matches!((&named, instance), (Value::Instance(a, _), Value::Instance(b, _)) if a != b);
        Some(named.filled(&self.impl_arguments(block, instance).filter(|_| is_other)?))
    }

    /// `None` for a block that is written for other type arguments.
    fn impl_arguments(&mut self, block: At, instance: &Value) -> Option<Arguments> {
        debug_assert_eq!(self.world.scope(block).kind, ScopeKind::Impl);
        let written = self.value(block.file, self.world.scope(block).result?);
        if let (Value::Instance(_, written), Value::Instance(_, given)) = (&written, instance) {
            let differ = |pair: (&Value, &Value)| matches!(pair, (Value::Instance(a, _), Value::Instance(b, _)) if a != b);
            if written.iter().zip(given.iter()).any(differ) {
                return None;
            }
        }
        let mut arguments = self.arguments(block, &[]);
        self.unify(&written, instance, &mut arguments);
        Some(arguments)
    }
}
