//! Evaluates an expression to the value that it stands for: a module, a type, an instance, a function, or "unknown".
//!
//! [`Evaluator::compute`] has a case for each kind of expression. The other files add methods to the evaluator:
//! `names` walks the scopes, `bindings` and `candidates` choose among a name's bindings, `exports` looks into other
//! modules, `members` and `impls` look into types, and `calls`, `overloads` and `fit` handle calls.

mod bindings;
mod calls;
mod candidates;
mod exports;
mod fit;
mod impls;
mod members;
mod memo;
mod names;
mod overloads;

use std::rc::Rc;

use memo::Memo;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tracked_db::TrackedDb;
use super::value::{FileId, Referent, Resolution, ScopeRef, Substitution, TypeParameter, Value};
use crate::lang::rules::Names;
use crate::syntax::model::references::{Expr, ExprId, ScopeKind, Space};
use crate::util::hash::NameHash;

pub struct Evaluator<'a> {
    pub db: TrackedDb<'a>,
    memo: Memo,
    /// The types whose bases are being looked up, outermost first.
    expanding_bases: Vec<ScopeRef>,
    /// These two spare a class with many mixins a new search of them all, for each name in its body.
    known_ancestors: FxHashMap<ScopeRef, Rc<[Value]>>,
    absent_members: FxHashSet<(ScopeRef, NameHash, Space)>,
}

impl<'a> Evaluator<'a> {
    /// `expressions` is how many the file has, if it will be asked for most of them, and otherwise 0.
    pub fn new(db: TrackedDb<'a>, expressions: usize) -> Self {
        Self {
            memo: Memo::new(db.own, expressions),
            db,
            expanding_bases: Vec::new(),
            known_ancestors: FxHashMap::default(),
            absent_members: FxHashSet::default(),
        }
    }

    pub fn names(&self, file: FileId) -> &'static Names {
        &self.db.language(file).names
    }

    /// As [`Self::resolution`], for where no search goes on: a name that is missing is only unknown.
    pub fn value(&mut self, file: FileId, expression: ExprId) -> Value {
        match self.resolution(file, expression).value {
            Value::Missing => Value::Unknown,
            value => value,
        }
    }

    pub fn values(&mut self, file: FileId, expressions: &[ExprId]) -> Vec<Value> {
        expressions.iter().map(|&expression| self.value(file, expression)).collect()
    }

    /// Evaluates one expression. The others that it needs come through [`Self::resolution`], which remembers them.
    fn compute(&mut self, file: FileId, expression: &'a Expr) -> Resolution {
        let at = |scope: &u32| ScopeRef { file, scope: *scope };
        let value = match expression {
            // These may name a definition.
            Expr::Name(name) => return self.resolve_name(file, *name),
            Expr::Member { of, name, space } => {
                let Resolution { value: owner, may_differ, .. } = self.resolution(file, *of);
                let mut found = self.member(file, &owner, *name, *space);
                found.may_differ |= may_differ;
                return found;
            }
            Expr::Chosen { callee, arguments, scope } => {
                return self.choose_overload(at(scope), *callee, self.db.list(file, *arguments));
            }
            Expr::Defined { named, prototype } => return self.matching_definition(*named, at(prototype)),
            Expr::Apply { of, arguments } => {
                let base = self.resolution(file, *of);
                return self.with_type_arguments(file, base, self.db.list(file, *arguments));
            }
            Expr::Module { specifier, scope } => return self.module(at(scope), specifier),
            Expr::Library(name) => return self.library_type(file, *name),
            Expr::InAnySpace([first, second]) => {
                let first = self.resolution(file, *first);
                let second = self.resolution(file, *second);
                let is_defined = matches!(first.referent, Referent::Definition(_) | Referent::Field(_));
                return if is_defined || second.referent == Referent::Unknown { first } else { second };
            }
            Expr::Reassigned { first, later } => {
                let first = self.resolution(file, *first);
                let later = self.value(file, *later);
                let differs = later.is_known() && !first.value.agreed(&later).is_known();
                let may_differ = first.may_differ || (later == Value::Unknown && self.names(file).duck_typed);
                return if differs { Resolution::default() } else { Resolution { may_differ, ..first } };
            }
            Expr::Pointer(of) => return Resolution { is_pointer: true, ..self.value(file, *of).into() },

            // The rest have only a value.
            Expr::Unknown => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Through { of, .. } if self.resolution(file, *of).is_pointer => self.value(file, *of),
            Expr::Through { of, name } => {
                let value = self.value(file, *of);
                let member = self.member(file, &value, *name, Space::Value).value;
                if member.is_function() { self.call(&member, file, &[]) } else { value }
            }
            Expr::Operation(operands) => self.operation(file, self.db.list(file, *operands)),
            Expr::Either(options) => Value::common(self.values(file, self.db.list(file, *options))),
            Expr::Deref(of) => {
                let value = self.value(file, *of);
                let name = NameHash::of(self.names(file).deref.as_deref().unwrap_or_default());
                let target = self.member(file, &value, name, Space::Type);
                if target.exists() { target.value.instance() } else { value }
            }
            Expr::Call { callee, arguments } => {
                let callee = self.value(file, *callee);
                self.call(&callee, file, self.db.list(file, *arguments))
            }
            Expr::Argument { call, index } => self.expected_argument(file, *call, *index as usize),
            Expr::Parameter { scope, index } => self.undeclared_parameter(at(scope), *index as usize),
            Expr::Instance(named) => self.value(file, *named).instance(),
            Expr::TypeOf(value) => self.value(file, *value).into_type(),
            Expr::Await(awaited) => {
                let value = self.value(file, *awaited);
                match self.special_member(file, &value, &self.names(file).awaited) {
                    Some(result) => result.instance(),
                    // An async function's declared result may be the awaited type already.
                    None => value,
                }
            }
            Expr::All(parts) => Value::all(self.values(file, self.db.list(file, *parts))),
            Expr::Tuple(parts) => Value::Tuple(self.values(file, self.db.list(file, *parts)).into()),
            Expr::Part { of, variant, index } => self.tuple_part(file, *of, *variant, *index as usize),
            Expr::Scope(scope) => self.scope_value(at(scope)),
            Expr::TypeParameter { scope, index } => {
                Value::Generic(TypeParameter::nth(at(scope), *index)).into_type()
            }
            Expr::Receiver(scope) => self.receiver(at(scope)),
            Expr::OwnType(scope) => self.receiver(at(scope)).into_type(),
            Expr::Super(scope) => Value::Super(at(scope)),
            Expr::Submodule { name, is_path, scope } => match self.db.submodule(at(scope), name, *is_path) {
                Some(file) => Value::Module(ScopeRef::top(file)),
                None => Value::Unknown,
            },
        };
        value.into()
    }

    /// Where a number of type parameters tells types apart, the container with one is tried first.
    fn library_type(&mut self, file: FileId, name: NameHash) -> Resolution {
        if self.names(file).generics_apart {
            let generic = self.external(file, name, Space::Generic(1));
            if generic.value.is_known() {
                return generic;
            }
        }
        self.external(file, name, Space::Type)
    }

    /// The value of `self` in a type or an impl block. In a block its type is fixed, while in a class or a trait
    /// it may be any subtype.
    pub fn receiver(&mut self, owner: ScopeRef) -> Value {
        let scope = self.db.scope(owner);
        if scope.kind != ScopeKind::Impl {
            return Value::Generic(TypeParameter::receiver(owner));
        }
        scope.result.map_or(Value::Unknown, |named| self.value(owner.file, named))
    }

    /// A value of a type, with the type's own parameters as its arguments: a `Box<T>` inside `class Box<T>`.
    pub fn open_instance(&self, owner: ScopeRef) -> Value {
        let parameters = 0..self.db.scope(owner).type_parameters.len() as u32;
        Value::Instance(
            owner,
            parameters.map(|index| Value::Generic(TypeParameter::nth(owner, index))).collect(),
        )
    }

    /// Pairs each of a scope's type parameters with the value at its position, or else with an unknown one.
    pub fn substitution(&self, owner: ScopeRef, given: &[Value]) -> Substitution {
        let mut substitution = Substitution::new();
        for index in 0..self.db.scope(owner).type_parameters.len() {
            let value = given.get(index).cloned().unwrap_or_default();
            substitution.push((TypeParameter::nth(owner, index as u32), value));
        }
        substitution
    }

    fn scope_value(&mut self, at: ScopeRef) -> Value {
        match self.db.scope(at).kind {
            ScopeKind::Module => Value::Module(at),
            ScopeKind::Namespace | ScopeKind::Qualifier => {
                self.db.container_of(at).map_or(Value::Unknown, Value::Namespace)
            }
            ScopeKind::Function | ScopeKind::Closure => Value::Function(at, Rc::default()),
            ScopeKind::Alias => self.aliased(at, &[]),
            ScopeKind::Type | ScopeKind::Variant | ScopeKind::Impl => {
                Value::Instance(at, Rc::default()).into_type()
            }
        }
    }

    /// The type that an alias names, with these type arguments.
    fn aliased(&mut self, alias: ScopeRef, given: &[Value]) -> Value {
        let mut substitution = self.substitution(alias, given);
        // `Union[A, B]` is an alias with more parameters than that, and the rest must not count against A and B.
        for (_, value) in substitution.iter_mut().skip(given.len()) {
            *value = Value::Nothing;
        }
        let Some(named) = self.db.scope(alias).result else { return Value::Unknown };
        let options = match self.db.expression(alias.file, named) {
            Expr::Instance(inner) => self.alternatives(alias.file, *inner),
            _ => vec![named],
        };
        let options = self.values(alias.file, &options);
        Value::common(options.iter().map(|it| it.instance().substituted(&substitution)).collect()).into_type()
    }

    /// The options of a union, which can be compared only once their parameters are filled in.
    fn alternatives(&self, file: FileId, expression: ExprId) -> Vec<ExprId> {
        match self.db.expression(file, expression) {
            Expr::Either(options) => self
                .db
                .list(file, *options)
                .iter()
                .flat_map(|&option| self.alternatives(file, option))
                .collect(),
            _ => vec![expression],
        }
    }

    /// `base<arguments>`. Where the same brackets index a value, as in Python, it may be an element instead.
    pub fn with_type_arguments(
        &mut self,
        file: FileId,
        base: Resolution,
        arguments: &[ExprId],
    ) -> Resolution {
        if arguments.is_empty() {
            return base;
        }
        if let Some(target) = base.target
            && let Some(alias) = self.db.alias(target.file, target.definition)
        {
            let given = self.values(file, arguments);
            return Resolution { value: self.aliased(alias, &given), ..base };
        }
        let value = match &base.value {
            Value::Type(instance) => match **instance {
                Value::Instance(owner, _) => {
                    Value::Instance(owner, self.values(file, arguments).into()).into_type()
                }
                _ => base.value.clone(),
            },
            Value::Function(function, outer) => {
                let given = self.values(file, arguments);
                let mut substitution = self.substitution(*function, &given);
                substitution.retain(|(_, value)| value.is_known());
                substitution.extend_from_slice(outer);
                Value::Function(*function, Rc::new(substitution))
            }
            Value::Instance(..) | Value::Generic(_) if self.names(file).brackets_index => {
                let mut element = base.value;
                for method in &self.db.language(file).steps["index"] {
                    element = self.call_member(file, &element, NameHash::of(method));
                }
                return Resolution { referent: base.referent, ..element.into() };
            }
            Value::All(overloads) if self.names(file).overloaded => {
                let apply = |it: &Value| self.with_type_arguments(file, it.clone().into(), arguments).value;
                Value::All(overloads.iter().map(apply).collect())
            }
            Value::All(_) | Value::External(Some(_)) => base.value.clone(),
            _ => Value::Unknown,
        };
        Resolution { value, ..base }
    }

    /// The `a` and `b` of an expression `a.b`, past any type arguments and choice of overload.
    pub fn member_parts(&self, file: FileId, expression: ExprId) -> Option<(ExprId, NameHash)> {
        match self.db.expression(file, expression) {
            Expr::Member { of, name, .. } => Some((*of, *name)),
            Expr::Chosen { callee: inner, .. } | Expr::Apply { of: inner, .. } => {
                self.member_parts(file, *inner)
            }
            _ => None,
        }
    }

    /// One element of a tuple, of a tuple struct, or of a variant such as the `x` of `Some(x)`.
    fn tuple_part(&mut self, file: FileId, of: ExprId, variant: Option<ExprId>, index: usize) -> Value {
        let whole = self.value(file, of);
        let shape = match variant {
            Some(variant) => self.value(file, variant).instance(),
            None => whole.clone(),
        };
        if let Value::Tuple(parts) = shape {
            return parts.get(index).cloned().unwrap_or_default();
        }
        if self.names(file).first_takes_whole {
            return if index == 0 { whole } else { Value::Unknown };
        }
        let Value::Instance(record, _) = shape else { return Value::Unknown };
        let Some(&field) = self.db.scope(record).parameters.get(index) else { return Value::Unknown };
        let owner = self.enum_of(record).unwrap_or(record);
        let type_arguments: &[Value] = match &whole {
            Value::Instance(actual, given) if *actual == owner => given,
            _ => &[],
        };
        self.value(record.file, field).substituted(&self.substitution(owner, type_arguments))
    }

    /// The enum that a scope is a variant of.
    pub fn enum_of(&self, variant: ScopeRef) -> Option<ScopeRef> {
        if self.db.scope(variant).kind == ScopeKind::Variant { self.db.parent(variant) } else { None }
    }
}
