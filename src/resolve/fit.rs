//! How well an argument fits a parameter, as far as the project and the language's file tell.

use super::evaluate::Evaluator;
use super::value::{FileId, Parameter, Value};
use crate::lang::rules::Overloads;
use crate::syntax::model::references::{ExprId, Space};
use crate::util::hash::NameHash;

/// The costs of fitting. A base or a conversion costs `CONVERTED` and its distance.
const EXACT: u8 = 0;
const INFERRED: u8 = 1;
const CONVERTED: u8 = 2;
const ANYTHING: u8 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    No,
    Maybe,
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
            Value::Outside(name) => Some(*name),
            Value::Instance(owner, _) if self.world.is_library(owner.file) => self.world.scope(*owner).name,
            _ => None,
        }
    }

    /// Of the array that a variadic parameter is.
    pub fn element_of(&self, array: &Value) -> Value {
        match array {
            Value::Instance(owner, given) if self.world.is_library(owner.file) => {
                given.first().cloned().unwrap_or_default()
            }
            _ => Value::Unknown,
        }
    }

    /// Whether two declared types may be one.
    pub fn may_be_same(&self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Unknown, _) | (_, Value::Unknown) => true,
            (Value::Generic((_, own)), Value::Generic((_, other))) => own == other,
            (Value::Instance(a, own), Value::Instance(b, other)) => {
                self.world.is_same_type(*a, *b)
                    && own.iter().zip(other.iter()).all(|(a, b)| self.may_be_same(a, b))
            }
            _ => a == b,
        }
    }

    pub fn fit(&mut self, file: FileId, parameter: &Value, argument: &Value) -> Fit {
        let language = self.world.language(file);
        let Some(rules) = &language.overloads else { return Fit::Maybe };
        let (wanted, given) = (self.standard_name(parameter), self.standard_name(argument));
        let is_array = |name| is_among(&language.names.array, name);
        let fit = match (parameter, argument) {
            _ if is_among(&language.names.root_type, wanted) => {
                Fit::Yes(if given == wanted { EXACT } else { ANYTHING })
            }
            (Value::Generic(parameter), _) => return self.generic_fit(rules, *parameter, argument),
            _ if !parameter.is_known() => Fit::Maybe,
            (_, Value::Nothing) if is_among(&rules.never_null, wanted) => Fit::No,
            (_, Value::Nothing) if rules.user_conversions => Fit::Maybe,
            (_, Value::Nothing) => Fit::Yes(CONVERTED),
            _ if rules.arrays_decay && is_array(given) && !is_array(wanted) => {
                return self
                    .deeper(|this| Some(this.fit(file, parameter, &this.element_of(argument))))
                    .unwrap_or(Fit::Maybe);
            }
            _ if is_array(wanted) && is_array(given) => {
                let (wanted, given) = (self.element_of(parameter), self.element_of(argument));
                let is_primitive = |element| is_among(&rules.never_null, self.standard_name(element));
                let is_other_primitive = (is_primitive(&given) || is_primitive(&wanted)) && wanted != given;
                let fit = self.deeper(|this| Some(this.fit(file, &wanted, &given))).unwrap_or(Fit::Maybe);
                if is_other_primitive
                    && given.is_known()
                    && !matches!(wanted, Value::Generic(_) | Value::Unknown)
                {
                    Fit::No
                } else {
                    fit
                }
            }
            (_, Value::Function(..)) if conversions(rules, wanted).is_some() => Fit::No,
            (_, Value::Instance(..) | Value::Outside(_)) => self.type_fit(rules, parameter, argument),
            _ => Fit::Maybe,
        };
        let converts = |value: &Value| match value {
            Value::Instance(owner, _) if !self.world.is_library(owner.file) => {
                rules.user_conversions || self.world.scope(*owner).converts
            }
            _ => false,
        };
        let may_convert = converts(parameter) || converts(argument);
        if fit == Fit::No && may_convert { Fit::Maybe } else { fit }
    }

    fn generic_fit(&mut self, rules: &Overloads, parameter: Parameter, argument: &Value) -> Fit {
        let is_open = self.world.scope(parameter.0).kind.is_function() && self.bounds(parameter).is_empty();
        match argument {
            Value::Generic(same) if *same == parameter => Fit::Yes(EXACT),
            _ if !is_open => Fit::Maybe,
            Value::Nothing if rules.inference_is_exact => Fit::No,
            _ => Fit::Yes(if rules.inference_is_exact { INFERRED } else { ANYTHING }),
        }
    }

    /// Of an argument whose type is known, at least by name.
    fn type_fit(&mut self, rules: &Overloads, parameter: &Value, argument: &Value) -> Fit {
        let (wanted, given) = (self.standard_name(parameter), self.standard_name(argument));
        let ancestors = self.ancestors(argument);
        let is_wanted = |this: &Self, ancestor: &Value| match (ancestor, parameter) {
            (Value::Instance(a, _), Value::Instance(b, _)) => this.world.is_same_type(*a, *b),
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

    /// Text, if any operand is. Otherwise the standard type that all convert to.
    pub fn operation(&mut self, file: FileId, operands: &[ExprId]) -> Value {
        let Some(rules) = &self.world.language(file).overloads else { return Value::Unknown };
        let operands = self.values(file, operands);
        if let Some(text) = rules.text.as_deref().map(NameHash::of)
            && operands.iter().any(|it| self.standard_name(it) == Some(text))
        {
            return self.foreign(file, text, Space::Type).value.instance();
        }
        let is_widest = |this: &mut Self, wide: &Value| {
            conversions(rules, this.standard_name(wide)).is_some()
                && operands.iter().all(|it| this.fit(file, wide, it).is_sure())
        };
        operands.iter().find(|wide| is_widest(self, wide)).cloned().unwrap_or_default()
    }
}
