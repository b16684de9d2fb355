//! What a call gives, and what it expects of the functions passed to it.

use super::Evaluator;
use crate::resolve::value::{FileId, ScopeRef, Substitution, TypeParameter, Value};
use crate::syntax::model::references::{Expr, ExprId, Space};
use crate::util::hash::NameHash;

impl Evaluator<'_> {
    /// The result of a call. `given` are its arguments, as expressions of `file`.
    pub fn call(&mut self, callee: &Value, file: FileId, given: &[ExprId]) -> Value {
        self.recurse(|this| match callee {
            Value::Function(function, outer) => {
                let arguments = this.inferred(*function, outer, file, given);
                this.result(*function).substituted(&arguments)
            }
            Value::Type(instance) => this.construct(instance, file, given),
            // `super()`, or `super(Class, self)`
            Value::Super(_) => match given.first().map(|&class| this.value(file, class).instance()) {
                None => callee.clone(),
                Some(
                    Value::Instance(class, _) | Value::Generic(TypeParameter { owner: class, index: None }),
                ) => Value::Super(class),
                Some(_) => Value::Unknown,
            },
            Value::Instance(..) | Value::Generic(_) | Value::All(_) => {
                let signatures = this.signatures(callee, file, given.len());
                Value::common(signatures.iter().map(|signature| this.call(signature, file, given)).collect())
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
            parts.iter().flat_map(|part| self.recurse(|this| this.signatures(part, file, count))).collect();
        let spare = |signature: &Value| match signature {
            Value::Function(function, _) => {
                self.db.scope(*function).parameters.len().checked_sub(count).unwrap_or(usize::MAX)
            }
            _ => 0,
        };
        let fewest = signatures.iter().map(spare).min();
        signatures.retain(|signature| Some(spare(signature)) == fewest);
        signatures
    }

    /// What a function gives: its declared result, or else what its `return` statements agree on.
    fn result(&mut self, function: ScopeRef) -> Value {
        let scope = self.db.scope(function);
        if let Some(declared) = scope.result {
            return self.value(function.file, declared);
        }
        let mut returned = Vec::new();
        for &expression in &scope.returned {
            let found = self.resolution(function.file, expression);
            // A recursive call is missing, and says nothing against the other results.
            if found.exists() {
                returned.push(found.value);
            }
        }
        Value::common(returned)
    }

    /// A function's type arguments: those given, then those that its arguments imply.
    fn inferred(
        &mut self,
        function: ScopeRef,
        outer: &Substitution,
        file: FileId,
        given: &[ExprId],
    ) -> Substitution {
        let mut arguments = outer.clone();
        let own = self.substitution(function, &[]);
        arguments.extend(own.into_iter().filter(|(name, _)| outer.iter().all(|(known, _)| known != name)));
        self.infer(function, file, given, &mut arguments);
        arguments
    }

    /// Fills the unknown `arguments` from the values that a call passes to a function.
    fn infer(&mut self, function: ScopeRef, file: FileId, given: &[ExprId], arguments: &mut Substitution) {
        for (&declared, &given) in self.db.scope(function).parameters.iter().zip(given) {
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

    /// The object that calling a type makes, with the type arguments that its constructor's arguments imply.
    fn construct(&mut self, instance: &Value, file: FileId, given: &[ExprId]) -> Value {
        let Value::Instance(built, known) = instance else { return instance.clone() };
        let owner = self.enum_of(*built).unwrap_or(*built);
        let mut arguments = self.substitution(owner, known);
        if !arguments.is_empty() {
            let mut constructor = *built;
            if let Some(name) = &self.names(file).constructor
                && let Value::Function(declared, _) =
                    self.own_member(owner, NameHash::of(name), Space::Value).value
            {
                constructor = declared;
            }
            self.infer(constructor, file, given, &mut arguments);
        }
        Value::Instance(owner, arguments.into_iter().map(|(_, value)| value).collect())
    }

    /// Fills the unknown `arguments` by matching a declared type against an actual value: `List<T>` against a
    /// `List<Cart>` says that `T` is `Cart`.
    pub fn unify(&mut self, declared: &Value, actual: &Value, arguments: &mut Substitution) {
        if !actual.is_known() {
            return;
        }
        self.recurse(|this| match (declared, actual) {
            (Value::Generic(parameter), _) => {
                let Some((_, slot)) =
                    arguments.iter_mut().find(|(name, value)| name == parameter && *value == Value::Unknown)
                else {
                    return;
                };
                *slot = actual.clone();
                // `F: FnOnce() -> R` says what `R` is.
                for bound in this.bounds(*parameter) {
                    this.unify(&bound, actual, arguments);
                }
            }
            (Value::All(parts), _) => {
                for part in parts.iter() {
                    this.unify(part, actual, arguments);
                }
            }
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
                if this.db.is_library(a.file) && this.db.is_library(b.file) =>
            {
                this.unify_each(&declared[..declared.len().min(1)], actual, arguments);
            }
            (Value::Function(function, _), Value::Function(..) | Value::Type(_)) => {
                let declared = this.result(*function);
                let actual = this.call(actual, function.file, &[]);
                this.unify(&declared, &actual, arguments);
            }
            _ => {}
        });
    }

    fn unify_each(&mut self, declared: &[Value], actual: &[Value], arguments: &mut Substitution) {
        for (declared, actual) in declared.iter().zip(actual) {
            self.unify(declared, actual, arguments);
        }
    }

    /// The type that a call expects of one argument. Only the arguments before it are evaluated, as a closure's own
    /// type may depend on the answer.
    pub fn expected_argument(&mut self, file: FileId, call: ExprId, index: usize) -> Value {
        let Expr::Call { callee, arguments: given } = self.db.expression(file, call) else {
            return Value::Unknown;
        };
        let given = self.db.list(file, *given);
        // The choice among overloads may itself need this answer, so all of them are looked at.
        let named = match self.db.expression(file, *callee) {
            Expr::Chosen { callee: overloads, .. } => overloads,
            _ => callee,
        };
        let callee = match self.value(file, *named) {
            Value::Type(instance) => {
                self.special_member(file, &instance, &self.names(file).constructor).unwrap_or_default()
            }
            callee => callee,
        };
        let mut signatures = self.signatures(&callee, file, given.len());
        if !self.names(file).overloaded {
            signatures.truncate(1);
        }
        Value::common(signatures.iter().map(|it| self.expected_by(it, file, given, index)).collect())
    }

    fn expected_by(&mut self, signature: &Value, file: FileId, given: &[ExprId], index: usize) -> Value {
        let &Value::Function(function, ref outer) = signature else { return Value::Unknown };
        let Some(&declared) = self.db.scope(function).parameters.get(index) else { return Value::Unknown };
        let arguments = self.inferred(function, outer, file, &given[..index]);
        match self.value(function.file, declared) {
            Value::Generic(parameter) if parameter.owner == function => {
                Value::all(self.bounds(parameter)).substituted(&arguments)
            }
            declared => declared.substituted(&arguments),
        }
    }

    /// A closure's parameter has the type that the code around it expects: the `x` of `items.map(x => …)`.
    pub fn undeclared_parameter(&mut self, closure: ScopeRef, index: usize) -> Value {
        let scope = self.db.scope(closure);
        let Some(expected) = scope.expected else { return Value::Unknown };
        let expected = self.value(closure.file, expected);
        let signatures = self.signatures(&expected, closure.file, scope.parameters.len());
        let Some(Value::Function(signature, known)) = signatures.first() else { return Value::Unknown };
        let Some(&declared) = self.db.scope(*signature).parameters.get(index) else { return Value::Unknown };
        let mut substitution = known.to_vec();
        substitution.extend(self.substitution(*signature, &[]));
        self.value(signature.file, declared).substituted(&substitution)
    }
}
