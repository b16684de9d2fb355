//! How well an argument fits a parameter, as far as the project and the language's file tell.

use super::Evaluator;
use crate::lang::rules::Overloads;
use crate::resolve::value::{FileId, TypeParameter, Value};
use crate::syntax::model::references::{ExprId, Space};
use crate::util::hash::NameHash;

/// The costs of a fit, of which the lowest is the best. A base or a conversion costs `CONVERTED` plus its distance.
const EXACT: u8 = 0;
const INFERRED: u8 = 1;
const CONVERTED: u8 = 2;
const ANYTHING: u8 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    No,
    Maybe,
    /// It surely fits, at this cost.
    Yes(u8),
}

impl Fit {
    pub fn is_sure(self) -> bool {
        matches!(self, Self::Yes(_))
    }

    /// Whether the parameter's type is the argument's, or a known relative of it.
    pub fn is_close(self) -> bool {
        matches!(self, Self::Yes(cost) if cost < ANYTHING && cost != INFERRED)
    }
}

fn is_among<'n>(names: impl IntoIterator<Item = &'n String>, name: Option<NameHash>) -> bool {
    names.into_iter().any(|it| Some(NameHash::of(it)) == name)
}

/// All that a standard type converts to, if no other derives from it.
fn conversions(rules: &Overloads, name: Option<NameHash>) -> Option<&[String]> {
    rules.converts.iter().find(|(from, _)| Some(NameHash::of(from)) == name).map(|(_, to)| &to[..])
}

impl Evaluator<'_> {
    /// The name of a type from outside the project.
    fn standard_name(&self, value: &Value) -> Option<NameHash> {
        match value {
            Value::ExternalInstance(name) => Some(*name),
            Value::Instance(owner, _) if self.db.is_library(owner.file) => self.db.scope(*owner).name,
            _ => None,
        }
    }

    /// The element type of an array, which a variadic parameter also is.
    pub fn element_of(&self, array: &Value) -> Value {
        match array {
            Value::Instance(owner, given) if self.db.is_library(owner.file) => {
                given.first().cloned().unwrap_or_default()
            }
            _ => Value::Unknown,
        }
    }

    /// Whether two declared types may be the same one. An unknown type may be any.
    pub fn may_be_same(&self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Unknown, _) | (_, Value::Unknown) => true,
            (Value::Generic(own), Value::Generic(other)) => own.index == other.index,
            (Value::Instance(a, own), Value::Instance(b, other)) => {
                self.db.is_same_type(*a, *b)
                    && own.iter().zip(other.iter()).all(|(a, b)| self.may_be_same(a, b))
            }
            _ => a == b,
        }
    }

    pub fn fit(&mut self, file: FileId, parameter: &Value, argument: &Value) -> Fit {
        let language = self.db.language(file);
        let Some(rules) = &language.overloads else { return Fit::Maybe };
        let wanted = self.standard_name(parameter);
        let given = self.standard_name(argument);
        if is_among(&language.names.root_type, wanted) {
            return Fit::Yes(if given == wanted { EXACT } else { ANYTHING });
        }
        if let Value::Generic(parameter) = parameter {
            return self.generic_fit(rules, *parameter, argument);
        }
        if !parameter.is_known() {
            return Fit::Maybe;
        }
        let is_array = |name| is_among(&language.names.array, name);
        if rules.arrays_decay && is_array(given) && !is_array(wanted) {
            return self.inner_fit(file, parameter, &self.element_of(argument));
        }
        let fit = match argument {
            Value::Nothing if is_among(&rules.never_null, wanted) => Fit::No,
            Value::Nothing if rules.user_conversions => Fit::Maybe,
            Value::Nothing => Fit::Yes(CONVERTED),
            _ if is_array(wanted) && is_array(given) => self.array_fit(file, rules, parameter, argument),
            Value::Function(..) if conversions(rules, wanted).is_some() => Fit::No,
            Value::Instance(..) | Value::ExternalInstance(_) => self.type_fit(rules, parameter, argument),
            _ => Fit::Maybe,
        };
        let may_convert = |value: &Value| match value {
            Value::Instance(owner, _) if !self.db.is_library(owner.file) => {
                rules.user_conversions || self.db.scope(*owner).converts
            }
            _ => false,
        };
        if fit == Fit::No && (may_convert(parameter) || may_convert(argument)) { Fit::Maybe } else { fit }
    }

    /// As [`Self::fit`], for the elements of arrays, which may nest without end.
    fn inner_fit(&mut self, file: FileId, parameter: &Value, argument: &Value) -> Fit {
        self.recurse(|this| Some(this.fit(file, parameter, argument))).unwrap_or(Fit::Maybe)
    }

    /// An array fits as its elements do, except that an `int[]` is no `long[]` and no `Object[]`.
    fn array_fit(&mut self, file: FileId, rules: &Overloads, parameter: &Value, argument: &Value) -> Fit {
        let wanted = self.element_of(parameter);
        let given = self.element_of(argument);
        let is_primitive = |element| is_among(&rules.never_null, self.standard_name(element));
        let is_other_primitive = (is_primitive(&given) || is_primitive(&wanted)) && wanted != given;
        let are_both_known = given.is_known() && !matches!(wanted, Value::Generic(_) | Value::Unknown);
        let fit = self.inner_fit(file, &wanted, &given);
        if is_other_primitive && are_both_known { Fit::No } else { fit }
    }

    /// For a parameter whose type is a type parameter. Only a function's own one with no bounds surely takes
    /// anything.
    fn generic_fit(&mut self, rules: &Overloads, parameter: TypeParameter, argument: &Value) -> Fit {
        let is_open = self.db.scope(parameter.owner).kind.is_function() && self.bounds(parameter).is_empty();
        match argument {
            Value::Generic(same) if *same == parameter => Fit::Yes(EXACT),
            _ if !is_open => Fit::Maybe,
            Value::Nothing if rules.inference_is_exact => Fit::No,
            _ => Fit::Yes(if rules.inference_is_exact { INFERRED } else { ANYTHING }),
        }
    }

    /// For an argument whose type is known, at least by name.
    fn type_fit(&mut self, rules: &Overloads, parameter: &Value, argument: &Value) -> Fit {
        let wanted = self.standard_name(parameter);
        let given = self.standard_name(argument);
        let ancestors = self.ancestors(argument);
        let is_wanted = |this: &Self, ancestor: &Value| match (ancestor, parameter) {
            (Value::Instance(a, _), Value::Instance(b, _)) => this.db.is_same_type(*a, *b),
            _ => ancestor == parameter,
        };
        if let Some(distance) = ancestors.iter().position(|it| is_wanted(self, it)) {
            return Fit::Yes(if distance == 0 { EXACT } else { CONVERTED + distance as u8 });
        }
        if is_among(&rules.interchangeable, wanted) && is_among(&rules.interchangeable, given) {
            return Fit::Maybe;
        }
        if let Some(targets) = conversions(rules, given) {
            let distance = targets.iter().position(|it| Some(NameHash::of(it)) == wanted);
            return distance.map_or(Fit::No, |distance| Fit::Yes(CONVERTED + distance as u8));
        }
        // A type from outside cannot derive from one of the project, nor from one that is final.
        let has_unknown_base = ancestors.iter().any(|it| self.standard_name(it).is_some() || !it.is_known());
        if wanted.is_some() && has_unknown_base && conversions(rules, wanted).is_none() {
            Fit::Maybe
        } else {
            Fit::No
        }
    }

    /// The type of `a + b` and its like. It is text if any operand is, and otherwise the standard type that all of
    /// them convert to.
    pub fn operation(&mut self, file: FileId, operands: &[ExprId]) -> Value {
        let Some(rules) = &self.db.language(file).overloads else { return Value::Unknown };
        let operands = self.values(file, operands);
        if let Some(text) = rules.text.as_deref().map(NameHash::of)
            && operands.iter().any(|it| self.standard_name(it) == Some(text))
        {
            return self.external(file, text, Space::Type).value.instance();
        }
        let is_widest = |this: &mut Self, wide: &Value| {
            conversions(rules, this.standard_name(wide)).is_some()
                && operands.iter().all(|it| this.fit(file, wide, it).is_sure())
        };
        operands.iter().find(|wide| is_widest(self, wide)).cloned().unwrap_or_default()
    }
}
