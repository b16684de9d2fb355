//! What a call gives, and what it expects of the functions passed to it.

use std::rc::Rc;

use super::evaluate::Evaluator;
use super::value::{Arguments, At, FileId, Found, Value};
use crate::syntax::model::references::{Expr, ExprId, Space};
use crate::util::hash::NameHash;

impl Evaluator<'_> {
    /// `given` are the arguments, as expressions of `file`.
    pub fn call(&mut self, callee: &Value, file: FileId, given: &[ExprId]) -> Value {
        self.deeper(|this| match callee {
            Value::Function(function, outer) => {
                let arguments = this.inferred(*function, outer, file, given);
                this.result(*function).filled(&arguments)
            }
            Value::Type(instance) => this.construct(instance, file, given),
            // `super()`, or `super(Class, self)`
            Value::Super(_) => match given.first().map(|&class| this.value(file, class).instance()) {
                None => callee.clone(),
                Some(Value::Instance(class, _) | Value::Generic((class, None))) => Value::Super(class),
                Some(_) => Value::Unknown,
            },
            Value::Instance(..) | Value::Generic(_) | Value::All(_) => {
                let signatures = this.signatures(callee, file, given.len());
                Found::agreed(
                    signatures
                        .iter()
                        .map(|signature| this.call(signature, file, given).into())
                        .collect::<Vec<_>>(),
                )
                .value
            }
            _ => Value::Unknown,
        })
    }

    pub fn call_member(&mut self, file: FileId, owner: &Value, name: NameHash) -> Value {
        let method = self.member(file, owner, name, Space::Value).value;
        self.call(&method, file, &[])
    }

    /// The functions that calling a value may run. Of overloads, those closest to the number of arguments.
    fn signatures(&mut self, callee: &Value, file: FileId, count: usize) -> Vec<Value> {
        let parts = match callee {
            Value::Function(..) | Value::Type(_) => return vec![callee.clone()],
            Value::All(parts) => parts.to_vec(),
            Value::Generic(parameter) => self.bounds(*parameter),
            _ => self.special_member(file, callee, &self.names(file).call).into_iter().collect(),
        };
        let mut signatures: Vec<Value> =
            parts.iter().flat_map(|part| self.deeper(|this| this.signatures(part, file, count))).collect();
        let spare = |signature: &Value| match signature {
            Value::Function(function, _) => {
                self.world.scope(*function).parameters.len().checked_sub(count).unwrap_or(usize::MAX)
            }
            _ => 0,
        };
        let fewest = signatures.iter().map(spare).min();
        signatures.retain(|signature| Some(spare(signature)) == fewest);
        signatures
    }

    fn result(&mut self, function: At) -> Value {
        let scope = self.world.scope(function);
        match scope.result {
            Some(declared) => self.value(function.file, declared),
            None => {
                Found::agreed(
                    scope
                        .returned
                        .iter()
                        .map(|&it| self.find(function.file, it))
                        .filter(Found::exists)
                        .collect::<Vec<_>>(),
                )
                .value
            }
        }
    }

    /// A function's type arguments: those given, then those that its arguments imply.
    fn inferred(&mut self, function: At, outer: &Arguments, file: FileId, given: &[ExprId]) -> Arguments {
        let mut arguments = outer.clone();
        let own = self.arguments(function, &[]);
        arguments.extend(own.into_iter().filter(|(name, _)| outer.iter().all(|(known, _)| known != name)));
        self.infer(function, file, given, &mut arguments);
        arguments
    }

    fn infer(&mut self, function: At, file: FileId, given: &[ExprId], arguments: &mut Arguments) {
        for (&declared, &given) in self.world.scope(function).parameters.iter().zip(given) {
            if arguments.iter().all(|(_, value)| *value != Value::Unknown) {
                break;
            }
            let declared = self.value(function.file, declared);
            if declared.is_known() {
                let given = self.value(file, given);
                self.unify(&declared, &given, arguments);
            }
        }
    }

    fn construct(&mut self, instance: &Value, file: FileId, given: &[ExprId]) -> Value {
        let Value::Instance(built, known) = instance else { return instance.clone() };
        let owner = self.enum_of(*built).unwrap_or(*built);
        let mut arguments = self.arguments(owner, known);
        if !arguments.is_empty() {
            let named = self
                .names(file)
                .constructor
                .as_ref()
                .map(|name| self.own_member(owner, NameHash::of(name), Space::Value).value);
            let constructor =
                if let Some(Value::Function(constructor, _)) = named { constructor } else { *built };
            self.infer(constructor, file, given, &mut arguments);
        }
        Value::Instance(owner, arguments.into_iter().map(|(_, value)| value).collect())
    }

    /// Fills the unknown `arguments` by matching a declared type against an actual value.
    pub fn unify(&mut self, declared: &Value, actual: &Value, arguments: &mut Arguments) {
        if !actual.is_known() {
            return;
        }
        self.deeper(|this| match (declared, actual) {
            (Value::Generic(parameter), _) => {
                let Some((_, slot)) =
                    arguments.iter_mut().find(|(name, value)| name == parameter && *value == Value::Unknown)
                else {
                    return;
                };
                *slot = actual.clone();
                // `F: FnOnce() -> R` says what `R` is.
                this.bounds(*parameter).iter().for_each(|bound| this.unify(bound, actual, arguments));
            }
            (Value::All(parts), _) => parts.iter().for_each(|part| this.unify(part, actual, arguments)),
            (Value::Tuple(declared), Value::Tuple(actual)) => this.unify_each(declared, actual, arguments),
            (Value::Instance(a, declared), Value::Instance(b, actual)) if a == b => {
                this.unify_each(declared, actual, arguments)
            }
            // A class passed for `Type[T]`.
            (Value::Instance(_, declared), Value::Type(instance)) => {
                this.unify_each(declared, &[Value::clone(instance)], arguments)
            }
            // The library's containers all hold their element first.
            (Value::Instance(a, declared), Value::Instance(b, actual))
                if this.world.is_library(a.file) && this.world.is_library(b.file) =>
            {
                this.unify_each(&declared[..declared.len().min(1)], actual, arguments);
            }
            (Value::Function(function, _), Value::Function(..) | Value::Type(_)) => {
                let (declared, actual) = (this.result(*function), this.call(actual, function.file, &[]));
                this.unify(&declared, &actual, arguments);
            }
            _ => {}
        });
    }

    fn unify_each(&mut self, declared: &[Value], actual: &[Value], arguments: &mut Arguments) {
        declared.iter().zip(actual).for_each(|(declared, actual)| self.unify(declared, actual, arguments));
    }

    /// Only the arguments before it are looked at, as it may itself depend on the answer.
    pub fn expected_argument(&mut self, file: FileId, call: ExprId, index: usize) -> Value {
        let Expr::Call { callee, arguments: given } = self.world.expression(file, call) else {
            return Value::Unknown;
        };
        // The choice among overloads may need this answer.
        let named = if let Expr::Chosen { callee, .. } = self.world.expression(file, *callee) {
            callee
        } else {
            callee
        };
        let callee = match self.value(file, *named) {
            Value::Type(instance) => {
                self.special_member(file, &instance, &self.names(file).constructor).unwrap_or_default()
            }
            callee => callee,
        };
        let mut signatures = self.signatures(&callee, file, given.len());
        if self.world.language(file).overloads.is_none() {
            signatures.truncate(1);
        }
        let expected =
            signatures.iter().map(|signature| self.expected_by(signature, file, given, index).into());
        Found::agreed(expected.collect::<Vec<_>>()).value
    }

    fn expected_by(&mut self, signature: &Value, file: FileId, given: &[ExprId], index: usize) -> Value {
        let &Value::Function(function, ref outer) = signature else { return Value::Unknown };
        let Some(&declared) = self.world.scope(function).parameters.get(index) else { return Value::Unknown };
        let arguments = self.inferred(function, outer, file, &given[..index]);
        match self.value(function.file, declared) {
            Value::Generic(parameter) if parameter.0 == function => {
                Value::all(self.bounds(parameter)).filled(&arguments)
            }
            declared => declared.filled(&arguments),
        }
    }

    /// A closure's parameter has the type that the code around it expects.
    pub fn undeclared_parameter(&mut self, closure: At, index: usize) -> Value {
        let scope = self.world.scope(closure);
        let Some(expected) = scope.expected.map(|expected| self.value(closure.file, expected)) else {
            return Value::Unknown;
        };
        match self.signatures(&expected, closure.file, scope.parameters.len()).first() {
            Some(Value::Function(signature, arguments)) => {
                let declared = self.world.scope(*signature).parameters.get(index);
                let arguments = [Rc::as_ref(arguments).clone(), self.arguments(*signature, &[])].concat();
                declared.map_or(Value::Unknown, |&declared| {
                    self.value(signature.file, declared).filled(&arguments)
                })
            }
            _ => Value::Unknown,
        }
    }
}
