//! An expression to the value that it stands for.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::reader::Reader;
use super::value::{Arguments, At, FileId, Found, Referent, Value};
use crate::lang::rules::Names;
use crate::syntax::model::references::{Expr, ExprId, ScopeKind, Space};
use crate::util::hash::NameHash;

const MAX_DEPTH: usize = 1_000;
/// The work allowed for one call site.
const FUEL: usize = 20_000;
/// It is halved down to this each time that it runs out, or a tangle would cost it again at each of its names.
const LEAST_FUEL: usize = 300;

enum Memo {
    /// Being evaluated, at this depth.
    Open(usize),
    /// It saw only part of the truth, and holds while the expression at this depth is open.
    Partial(Found, usize),
    Done(Found),
}

pub struct Evaluator<'a> {
    pub world: Reader<'a>,
    memo: FxHashMap<(FileId, ExprId), Memo>,
    depth: usize,
    fuel: usize,
    allowance: usize,
    /// The keys of the partial answers, each with its depth.
    partial: Vec<((FileId, ExprId), usize)>,
    /// The shallowest open expression that was met again. What lies below it saw only part of the truth.
    cut: usize,
    /// The types whose bases are being looked up.
    pub descending: Vec<At>,
}

impl<'a> Evaluator<'a> {
    /// `expected` is about how many expressions it will be asked for.
    pub fn new(world: Reader<'a>, expected: usize) -> Self {
        let memo = FxHashMap::with_capacity_and_hasher(expected, Default::default());
        Self {
            world,
            memo,
            depth: 0,
            fuel: 0,
            allowance: FUEL,
            partial: Vec::new(),
            cut: usize::MAX,
            descending: Vec::new(),
        }
    }

    pub fn afresh(&mut self, file: FileId, expression: ExprId) -> Found {
        (self.fuel, self.cut) = (self.allowance, usize::MAX);
        let found = self.find(file, expression);
        if self.fuel > 0 {
            return found;
        }
        self.allowance = LEAST_FUEL.max(self.allowance / 2);
        Found::default()
    }

    pub fn names(&self, file: FileId) -> &'static Names {
        &self.world.language(file).names
    }

    /// Runs a step that may recur, unless the limits are spent.
    pub fn deeper<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.fuel == 0 || self.depth >= MAX_DEPTH {
            self.fuel = 0;
            return T::default();
        }
        (self.fuel, self.depth) = (self.fuel - 1, self.depth + 1);
        let result = step(self);
        self.depth -= 1;
        result
    }

    pub fn value(&mut self, file: FileId, expression: ExprId) -> Value {
        match self.find(file, expression).value {
            Value::Missing => Value::Unknown,
            value => value,
        }
    }

    pub fn values(&mut self, file: FileId, expressions: &[ExprId]) -> Vec<Value> {
        expressions.iter().map(|&expression| self.value(file, expression)).collect()
    }

    /// An expression that depends on itself is missing, so that a search may look past it.
    pub fn find(&mut self, file: FileId, expression: ExprId) -> Found {
        let key = (file, expression);
        match self.memo.get(&key) {
            Some(Memo::Done(found)) => return found.clone(),
            Some(Memo::Partial(found, depth)) => {
                self.cut = self.cut.min(*depth);
                return found.clone();
            }
            Some(Memo::Open(depth)) => {
                self.cut = self.cut.min(*depth);
                return Value::Missing.into();
            }
            None => self.memo.insert(key, Memo::Open(self.depth)),
        };
        let (outer_cut, first_partial) = (std::mem::replace(&mut self.cut, usize::MAX), self.partial.len());
        let found = self.deeper(|this| this.compute(file, this.world.expression(file, expression)));
        for (stale, _) in self.partial.extract_if(first_partial.., |(_, depth)| *depth >= self.depth) {
            self.memo.remove(&stale);
        }
        if self.fuel == 0 {
            self.memo.remove(&key);
        } else if self.cut >= self.depth {
            self.cut = usize::MAX;
            self.memo.insert(key, Memo::Done(found.clone()));
        } else {
            self.partial.push((key, self.cut));
            self.memo.insert(key, Memo::Partial(found.clone(), self.cut));
        }
        self.cut = self.cut.min(outer_cut);
        found
    }

    fn compute(&mut self, file: FileId, expression: &'a Expr) -> Found {
        let at = |scope: &u32| At { file, scope: *scope };
        let value = match expression {
            Expr::Name(name) => return self.name(file, *name),
            Expr::Chosen { callee, arguments, scope } => return self.chosen(at(scope), *callee, arguments),
            Expr::Defined { named, prototype } => return self.defined(*named, at(prototype)),
            Expr::Through { of, name } => {
                let value = self.value(file, *of);
                let member = self.member(file, &value, *name, Space::Value).value;
                if member.is_function() { self.call(&member, file, &[]) } else { value }
            }
            Expr::Operation(operands) => self.operation(file, operands),
            Expr::Member { of, name, space } => {
                let owner = self.value(file, *of);
                return self.member(file, &owner, *name, *space);
            }
            Expr::Apply { of, arguments } => return self.apply(file, *of, arguments),
            Expr::Module { specifier, scope } => return self.module(at(scope), specifier),
            Expr::Library(name) => {
                let generic =
                    self.names(file).generics_apart.then(|| self.foreign(file, *name, Space::Generic(1)));
                return generic
                    .filter(|it| it.value.is_known())
                    .unwrap_or_else(|| self.foreign(file, *name, Space::Type));
            }
            Expr::InAnySpace([first, second]) => {
                let first = self.find(file, *first);
                let is_defined = matches!(first.referent, Referent::Definition(_) | Referent::Field(_));
                let second = self.find(file, *second);
                return if is_defined || second.referent == Referent::Unknown { first } else { second };
            }
            Expr::Either(options) => {
                Found::agreed(self.values(file, options).into_iter().map(Found::from)).value
            }
            Expr::Reassigned { first, later } => {
                let (first, later) = (self.find(file, *first), self.value(file, *later));
                let differs = later.is_known() && !first.value.agreed(&later).is_known();
                return if differs { Found::default() } else { first };
            }
            Expr::Deref(of) => {
                let value = self.value(file, *of);
                let name = NameHash::of(self.names(file).deref.as_deref().unwrap_or_default());
                let target = self.member(file, &value, name, Space::Type);
                if target.exists() { target.value.instance() } else { value }
            }
            Expr::Unknown => Value::Unknown,
            Expr::Nothing => Value::Nothing,
            Expr::Call { callee, arguments } => {
                let callee = self.value(file, *callee);
                self.call(&callee, file, arguments)
            }
            Expr::Argument { call, index } => self.expected_argument(file, *call, *index as usize),
            Expr::Parameter { scope, index } => self.undeclared_parameter(at(scope), *index as usize),
            Expr::Instance(named) => self.value(file, *named).instance(),
            Expr::TypeOf(value) => self.value(file, *value).into_type(),
            Expr::Await(awaited) => {
                let value = self.value(file, *awaited);
                // An async function's declared result may be the awaited type already.
                self.special_member(file, &value, &self.names(file).awaited)
                    .map_or(value, |result| result.instance())
            }
            Expr::All(parts) => Value::all(self.values(file, parts)),
            Expr::Tuple(parts) => Value::Tuple(self.values(file, parts).into()),
            Expr::Part { of, variant, index } => self.part(file, *of, *variant, *index as usize),
            Expr::Scope(scope) => self.scope_value(at(scope)),
            Expr::TypeParameter { scope, index } => Value::Generic((at(scope), Some(*index))).into_type(),
            Expr::Receiver(scope) => self.receiver(at(scope)),
            Expr::OwnType(scope) => self.receiver(at(scope)).into_type(),
            Expr::Super(scope) => Value::Super(at(scope)),
            Expr::Submodule { name, is_path, scope } => self
                .world
                .submodule(at(scope), name, *is_path)
                .map_or(Value::Unknown, |file| Value::Module(At::top(file))),
        };
        value.into()
    }

    /// In an impl block the type is fixed. In a class or trait, a subtype may take its place.
    pub fn receiver(&mut self, owner: At) -> Value {
        match self.world.scope(owner) {
            block if block.kind == ScopeKind::Impl => {
                block.result.map_or(Value::Unknown, |named| self.value(owner.file, named))
            }
            _ => Value::Generic((owner, None)),
        }
    }

    /// A value of the type, with its own type parameters left open.
    pub fn open_instance(&self, owner: At) -> Value {
        let parameters = 0..self.world.scope(owner).type_parameters.len() as u32;
        Value::Instance(owner, parameters.map(|index| Value::Generic((owner, Some(index)))).collect())
    }

    /// Each of a scope's type parameters, with the value at its position or else an unknown one.
    pub fn arguments(&self, owner: At, given: &[Value]) -> Arguments {
        let parameters = 0..self.world.scope(owner).type_parameters.len();
        parameters
            .map(|index| ((owner, Some(index as u32)), given.get(index).cloned().unwrap_or_default()))
            .collect()
    }

    fn scope_value(&mut self, at: At) -> Value {
        match self.world.scope(at).kind {
            ScopeKind::Module => Value::Module(at),
            ScopeKind::Namespace | ScopeKind::Qualifier => {
                self.world.shelf_of(at).map_or(Value::Unknown, Value::Namespace)
            }
            ScopeKind::Function | ScopeKind::Closure => Value::Function(at, Rc::default()),
            ScopeKind::Alias => self.aliased(at, &[]),
            ScopeKind::Type | ScopeKind::Variant | ScopeKind::Impl => {
                Value::Instance(at, Rc::default()).into_type()
            }
        }
    }

    fn aliased(&mut self, alias: At, given: &[Value]) -> Value {
        let mut arguments = self.arguments(alias, given);
        // `Union[A, B]` leaves its further parameters empty.
        arguments.iter_mut().skip(given.len()).for_each(|(_, value)| *value = Value::Nothing);
        let Some(named) = self.world.scope(alias).result else { return Value::Unknown };
        let options = match self.world.expression(alias.file, named) {
            Expr::Instance(inner) => self.alternatives(alias.file, *inner),
            _ => vec![named],
        };
        let options = self
            .values(alias.file, &options)
            .into_iter()
            .map(|option| option.instance().filled(&arguments).into());
        Found::agreed(options).value.into_type()
    }

    /// The options of a union, which can be compared only once their parameters are filled in.
    fn alternatives(&self, file: FileId, expression: ExprId) -> Vec<ExprId> {
        match self.world.expression(file, expression) {
            Expr::Either(options) => {
                options.iter().flat_map(|&option| self.alternatives(file, option)).collect()
            }
            _ => vec![expression],
        }
    }

    fn apply(&mut self, file: FileId, of: ExprId, arguments: &[ExprId]) -> Found {
        let base = self.find(file, of);
        self.applied(file, base, arguments)
    }

    pub fn applied(&mut self, file: FileId, base: Found, arguments: &[ExprId]) -> Found {
        if arguments.is_empty() {
            return base;
        }
        let alias = base.target.and_then(|target| self.world.alias(target.file, target.definition));
        let value = match (&base.value, alias) {
            (_, Some(alias)) => {
                let given = self.values(file, arguments);
                self.aliased(alias, &given)
            }
            (Value::Type(instance), None) => match **instance {
                Value::Instance(owner, _) => {
                    Value::Instance(owner, self.values(file, arguments).into()).into_type()
                }
                _ => base.value.clone(),
            },
            (Value::Function(function, outer), None) => {
                let given = self.values(file, arguments);
                let own = self.arguments(*function, &given).into_iter().filter(|(_, value)| value.is_known());
                Value::Function(*function, Rc::new(own.chain(outer.iter().cloned()).collect()))
            }
            (Value::Instance(..) | Value::Generic(_), None) if self.names(file).brackets_index => {
                let steps = &self.world.language(file).steps["index"];
                let element = steps
                    .iter()
                    .fold(base.value, |value, step| self.call_member(file, &value, NameHash::of(step)));
                return Found { value: element, target: None, referent: base.referent };
            }
            (Value::All(overloads), None) if self.world.language(file).overloads.is_some() => {
                let apply = |overload: &Value| self.applied(file, overload.clone().into(), arguments).value;
                Value::All(overloads.iter().map(apply).collect())
            }
            (Value::All(_) | Value::Foreign(Some(_)), None) => base.value.clone(),
            _ => Value::Unknown,
        };
        Found { value, ..base }
    }

    /// The owner and the name of the member that an expression is, past any choice of overload.
    pub fn member_parts(&self, file: FileId, expression: ExprId) -> Option<(ExprId, NameHash)> {
        match self.world.expression(file, expression) {
            Expr::Member { of, name, .. } => Some((*of, *name)),
            Expr::Chosen { callee: inner, .. } | Expr::Apply { of: inner, .. } => {
                self.member_parts(file, *inner)
            }
            _ => None,
        }
    }

    fn part(&mut self, file: FileId, of: ExprId, variant: Option<ExprId>, index: usize) -> Value {
        let whole = self.value(file, of);
        let given = if let Value::Instance(_, given) = &whole { given.clone() } else { Rc::default() };
        let record = match variant.map_or(whole.clone(), |variant| self.value(file, variant).instance()) {
            Value::Tuple(parts) => return parts.get(index).cloned().unwrap_or_default(),
            _ if self.names(file).first_takes_whole => {
                return if index == 0 { whole } else { Value::Unknown };
            }
            Value::Instance(record, _) => record,
            _ => return Value::Unknown,
        };
        let Some(&field) = self.world.scope(record).parameters.get(index) else { return Value::Unknown };
        let owner = self.enum_of(record).unwrap_or(record);
        let given =
            if matches!(whole, Value::Instance(actual, _) if actual == owner) { &given[..] } else { &[] };
        self.value(record.file, field).filled(&self.arguments(owner, given))
    }

    pub fn enum_of(&self, variant: At) -> Option<At> {
        self.world.parent(variant).filter(|_| self.world.scope(variant).kind == ScopeKind::Variant)
    }
}
