//! Which of several functions of one name a call runs.

use std::rc::Rc;

use super::evaluate::Evaluator;
use super::fit::Fit;
use super::value::{Arguments, At, FileId, Found, Referent, Target, Value};
use crate::syntax::model::references::{Expr, ExprId, ScopeKind};

struct Overload {
    function: At,
    arguments: Rc<Arguments>,
    parameters: Vec<Value>,
    optional: usize,
    has_prototype: bool,
}

/// An overload that may take a call's arguments.
struct Fitted {
    overload: Overload,
    /// For each argument, the type that takes it and how well.
    fits: Vec<(Value, Fit)>,
    /// Its last parameter gathers the remaining arguments.
    is_spread: bool,
}

impl Evaluator<'_> {
    /// `from` is the scope that the call is made in.
    pub fn chosen(&mut self, from: At, callee: ExprId, arguments: &[ExprId]) -> Found {
        let (file, found) = (from.file, self.find(from.file, callee));
        let Some(rules) = &self.world.language(file).overloads else { return found };
        let type_arguments = match self.world.expression(file, callee) {
            Expr::Apply { arguments, .. } => &arguments[..],
            _ => &[],
        };
        let mut refused = found.clone();
        if found.value.is_function() && found.target.is_some() {
            let overloads = self.distinct(file, found.value.parts());
            // Where no base can add to it, a lone function is the answer whatever a macro did to the arguments.
            if let ([only], false) = (&overloads[..], rules.inherited) {
                return self.answer(only, &found);
            }
            let given = self.given(file, arguments);
            let fitted = self.fitted(file, overloads, &given, type_arguments.len());
            if !fitted.is_empty() {
                return self.best(fitted, &found);
            }
            refused = found.doubted();
        }
        let Some((receiver, name)) = self.member_parts(file, callee).filter(|_| rules.extension_methods)
        else {
            return refused;
        };
        let receiver = self.value(file, receiver);
        let is_object = matches!(receiver, Value::Instance(..) | Value::Outside(_) | Value::Generic(_));
        if !is_object || refused.value.is_known() {
            return refused;
        }
        let extensions = Value::All(self.extensions(from, name).into());
        let extensions = self.applied(file, extensions.into(), type_arguments).value;
        let overloads = self.distinct(file, extensions.parts());
        if overloads.is_empty() {
            return refused;
        }
        let given = [vec![receiver], self.given(file, arguments)].concat();
        let mut fitted = self.fitted(file, overloads, &given, type_arguments.len());
        // A receiver that only may fit may also have a method of its own by this name.
        fitted.retain(|it| it.fits[0].1 != Fit::Maybe);
        if fitted.is_empty() { refused } else { self.best(fitted, &Found::default()) }
    }

    /// Of the other functions that `named` stands for, the one with the same parameters.
    pub fn defined(&mut self, named: ExprId, prototype: At) -> Found {
        let found = self.find(prototype.file, named);
        let own = self.overload(prototype, &Rc::default());
        let others = self.distinct(prototype.file, found.value.parts());
        let same = others.iter().find(|it| it.function != prototype && self.has_same_parameters(it, &own));
        same.map_or_else(Found::default, |same| self.answer(same, &found))
    }

    fn given(&mut self, file: FileId, arguments: &[ExprId]) -> Vec<Value> {
        let mut value = |&argument: &ExprId| match self.value(file, argument) {
            Value::Generic((owner, None)) => self.open_instance(owner),
            value => value,
        };
        arguments.iter().map(&mut value).collect()
    }

    fn overload(&mut self, function: At, arguments: &Rc<Arguments>) -> Overload {
        let scope = self.world.scope(function);
        let parameters =
            self.values(function.file, &scope.parameters).iter().map(|it| it.filled(arguments)).collect();
        Overload {
            function,
            arguments: Rc::clone(arguments),
            parameters,
            optional: scope.optional as usize,
            has_prototype: false,
        }
    }

    /// Leaves out a prototype that has a definition, an overridden method, and the further of two twins.
    fn distinct(&mut self, file: FileId, functions: &[Value]) -> Vec<Overload> {
        let mut all = Vec::new();
        for function in functions {
            if let Value::Function(function, arguments) = function {
                all.push(self.overload(*function, arguments));
            }
        }
        let inherited = self.world.language(file).overloads.as_ref().is_some_and(|it| it.inherited);
        let is_prototype = |it: &Overload| self.world.scope(it.function).is_declaration;
        let nearness = |it: &Overload| self.nearness(file, it.function.file);
        if !inherited {
            all.sort_by_key(|it| (is_prototype(it), std::cmp::Reverse(nearness(it))));
        }
        let mut kept: Vec<Overload> = Vec::new();
        for overload in all {
            let hides = |earlier: &&mut Overload| {
                let is_ahead = match inherited {
                    true => self.world.parent(earlier.function) != self.world.parent(overload.function),
                    false => is_prototype(&overload) || nearness(earlier) > nearness(&overload),
                };
                is_ahead && self.has_same_parameters(earlier, &overload)
            };
            match kept.iter_mut().find(hides) {
                Some(earlier) => {
                    earlier.optional = earlier.optional.max(overload.optional);
                    earlier.has_prototype |= is_prototype(&overload);
                }
                None => kept.push(overload),
            }
        }
        self.merge_last_prototype(&mut kept);
        kept
    }

    /// A macro or another spelling may make the parameters of a prototype and its definition seem to differ.
    fn merge_last_prototype(&self, overloads: &mut Vec<Overload>) {
        let is_prototype = |it: &Overload| self.world.scope(it.function).is_declaration;
        let class = |it: &Overload| {
            self.world.parent(it.function).filter(|it| self.world.scope(*it).kind == ScopeKind::Type)
        };
        if let [definition, prototype] = &mut overloads[..]
            && is_prototype(prototype)
            && !(is_prototype(definition) || definition.has_prototype || class(definition).is_some())
            && definition.parameters.len() == prototype.parameters.len()
        {
            definition.optional = prototype.optional;
            overloads.pop();
        }
    }

    fn has_same_parameters(&self, a: &Overload, b: &Overload) -> bool {
        let [own, other] = [a, b].map(|it| self.world.scope(it.function));
        let are_generic_alike = own.type_parameters.len() == other.type_parameters.len()
            || !self.names(a.function.file).generics_apart;
        a.parameters.len() == b.parameters.len()
            && are_generic_alike
            && own.is_const == other.is_const
            && a.parameters.iter().zip(&b.parameters).all(|(a, b)| self.may_be_same(a, b))
    }

    fn fitted(
        &mut self,
        file: FileId,
        overloads: Vec<Overload>,
        given: &[Value],
        type_arguments: usize,
    ) -> Vec<Fitted> {
        let mut all = Vec::new();
        for overload in overloads {
            let (scope, count) = (self.world.scope(overload.function), overload.parameters.len());
            let takes_types = match type_arguments {
                0 => !scope.needs_type_arguments,
                given => {
                    given == scope.type_parameters.len()
                        || (!self.names(file).generics_apart && !scope.type_parameters.is_empty())
                }
            };
            let least = count.saturating_sub(overload.optional + usize::from(scope.variadic));
            if !takes_types || given.len() < least || (given.len() > count && !scope.variadic) {
                continue;
            }
            let mut fits: Vec<(Value, Fit)> = overload
                .parameters
                .iter()
                .zip(given)
                .map(|(it, given)| (it.clone(), self.fit(file, it, given)))
                .collect();
            let is_spread =
                scope.variadic && count > 0 && !(given.len() == count && fits[count - 1].1.is_sure());
            if is_spread {
                let element = self.element_of(&overload.parameters[count - 1]);
                fits.truncate(count - 1);
                fits.extend(
                    given
                        .iter()
                        .skip(count - 1)
                        .map(|given| (element.clone(), self.fit(file, &element, given))),
                );
            }
            if fits.iter().all(|(_, fit)| *fit != Fit::No) {
                all.push(Fitted { overload, fits, is_spread });
            }
        }
        all
    }

    /// The one that no other can beat. Without one, only what they all give is known.
    fn best(&mut self, mut fitted: Vec<Fitted>, named: &Found) -> Found {
        let beats_all = |this: &mut Self, index: usize, all: &[Fitted]| {
            all.iter().enumerate().all(|(other, rival)| other == index || this.beats(&all[index], rival))
        };
        if let Some(best) = (0..fitted.len()).find(|&index| beats_all(self, index, &fitted)) {
            return self.answer(&fitted.swap_remove(best).overload, named);
        }
        let answers: Vec<Found> = fitted.iter().map(|it| self.answer(&it.overload, named)).collect();
        let referent = answers[0].referent.opened();
        Found { value: Value::All(answers.into_iter().map(|it| it.value).collect()), target: None, referent }
    }

    fn beats(&mut self, a: &Fitted, b: &Fitted) -> bool {
        let mut is_better = false;
        for ((own, own_fit), (other, other_fit)) in a.fits.iter().zip(&b.fits) {
            match (*own_fit, *other_fit) {
                _ if own.is_known()
                    && other.is_known()
                    && own_fit == other_fit
                    && self.may_be_same(own, other) => {}
                (Fit::Yes(own), Fit::Yes(other)) if own < other => is_better = true,
                // Null fits both, and so goes to the narrower.
                (Fit::Yes(cost), Fit::Yes(same))
                    if cost == same && self.fit(a.overload.function.file, other, own).is_sure() =>
                {
                    is_better = true;
                }
                (fit, Fit::Maybe) if fit.is_close() => is_better = true,
                (Fit::Yes(_), _) if b.is_spread && !a.is_spread => {}
                _ => return false,
            }
        }
        let left_out = |it: &Fitted| {
            (
                it.is_spread,
                it.overload.parameters.len() > it.fits.len(),
                !self.world.scope(it.overload.function).type_parameters.is_empty(),
            )
        };
        is_better || left_out(a) < left_out(b)
    }

    /// `named` is what the name of all the overloads stands for.
    fn answer(&self, overload: &Overload, named: &Found) -> Found {
        let file = overload.function.file;
        let Some(definition) = self.world.scope(overload.function).definition else { return named.clone() };
        let target = Target { file, definition };
        let referent = match named.referent {
            Referent::Promised(_) => Referent::Promised(target),
            _ => Referent::Definition(target),
        };
        Found {
            value: Value::Function(overload.function, Rc::clone(&overload.arguments)),
            target: Some(target),
            referent,
        }
    }
}
