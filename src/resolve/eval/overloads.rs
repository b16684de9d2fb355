//! Which of several functions of one name a call runs.

use std::rc::Rc;

use super::Evaluator;
use super::fit::Fit;
use crate::resolve::value::{
    DefId, FileId, Referent, Resolution, ScopeRef, Substitution, TypeParameter, Value,
};
use crate::syntax::model::references::{Expr, ExprId, ScopeKind};
use crate::util::hash::NameHash;

struct Overload {
    function: ScopeRef,
    substitution: Rc<Substitution>,
    /// The type of each.
    parameters: Vec<Value>,
    /// How many of them have a default, here or in its prototype.
    optional: usize,
    has_prototype: bool,
}

/// An overload that may take a call's arguments.
struct Applicable {
    overload: Overload,
    /// One for each argument.
    fits: Vec<ArgumentFit>,
    /// Its last parameter gathers the remaining arguments.
    is_spread: bool,
}

struct ArgumentFit {
    /// The type of the parameter that takes the argument.
    parameter: Value,
    fit: Fit,
}

impl<'a> Evaluator<'a> {
    /// The overload that a call runs. `from` is the scope that the call is made in.
    pub fn choose_overload(&mut self, from: ScopeRef, callee: ExprId, arguments: &[ExprId]) -> Resolution {
        let file = from.file;
        let mut named = self.resolution(file, callee);
        let Some(rules) = &self.db.language(file).overloads else { return named };
        if named.value.is_function() && named.target.is_some() {
            let functions = match rules.inherited {
                true => &self.of_fitting_length(named.value.parts(), arguments.len()),
                false => named.value.parts(),
            };
            let overloads = self.distinct_overloads(file, functions);
            // Where no base can add to it, a lone function is the answer whatever a macro did to the arguments.
            if !rules.inherited
                && let [only] = &overloads[..]
            {
                return self.resolved_to(only, &named);
            }
            let given = self.argument_values(file, arguments);
            let applicable =
                self.applicable(file, overloads, &given, self.type_arguments(file, callee).len());
            if !applicable.is_empty() {
                return self.best(&applicable, &named);
            }
            named = named.uncertain();
        }
        if rules.extension_methods
            && let Some(extension) = self.choose_extension(from, callee, arguments, &named)
        {
            return extension;
        }
        named
    }

    /// The extension method that `receiver.name(arguments)` runs, if the receiver's own `member` does not.
    fn choose_extension(
        &mut self,
        from: ScopeRef,
        callee: ExprId,
        arguments: &[ExprId],
        member: &Resolution,
    ) -> Option<Resolution> {
        let file = from.file;
        let (receiver, name) = self.member_parts(file, callee)?;
        let receiver = self.value(file, receiver);
        let is_object =
            matches!(receiver, Value::Instance(..) | Value::ExternalInstance(_) | Value::Generic(_));
        if !is_object || member.value.is_known() {
            return None;
        }
        let type_arguments = self.type_arguments(file, callee);
        let extensions = Value::All(self.extensions(from, name).into());
        let extensions = self.with_type_arguments(file, extensions.into(), type_arguments).value;
        let overloads = self.distinct_overloads(file, extensions.parts());
        if overloads.is_empty() {
            return None;
        }
        let is_foreign = !matches!(receiver, Value::Instance(owner, _) if !self.db.is_library(owner.file));
        let mut given = vec![receiver];
        given.extend(self.argument_values(file, arguments));
        let mut applicable = self.applicable(file, overloads, &given, type_arguments.len());
        // If the receiver is not sure to fit, it may as well have a method of its own by this name.
        applicable.retain(|it| it.fits[0].fit != Fit::Maybe);
        if applicable.is_empty() {
            return None;
        }
        let best = self.best(&applicable, &Resolution::default());
        let mut library_methods =
            self.db.language(file).overloads.as_ref()?.library_methods.split_whitespace();
        let may_be_own = is_foreign && library_methods.any(|it| NameHash::of(it) == name);
        Some(if may_be_own { best.uncertain() } else { best })
    }

    /// The `A, B` of a callee `f<A, B>`.
    fn type_arguments(&self, file: FileId, callee: ExprId) -> &'a [ExprId] {
        match self.db.expression(file, callee) {
            Expr::Apply { arguments, .. } => self.db.list(file, *arguments),
            _ => &[],
        }
    }

    fn argument_values(&mut self, file: FileId, arguments: &[ExprId]) -> Vec<Value> {
        let value = |&argument: &ExprId| match self.value(file, argument) {
            // As an argument, `this` has the type that it is written in.
            Value::Generic(TypeParameter { owner, index: None }) => self.open_instance(owner),
            value => value,
        };
        arguments.iter().map(value).collect()
    }

    /// Of the other functions that `named` stands for, the one with the same parameters as `prototype`.
    pub fn matching_definition(&mut self, named: ExprId, prototype: ScopeRef) -> Resolution {
        let found = self.resolution(prototype.file, named);
        let own = self.overload(prototype, &Rc::default());
        let others = self.distinct_overloads(prototype.file, found.value.parts());
        let same = others.iter().find(|it| it.function != prototype && self.has_same_parameters(it, &own));
        same.map_or_else(Resolution::default, |same| self.resolved_to(same, &found))
    }

    fn overload(&mut self, function: ScopeRef, substitution: &Rc<Substitution>) -> Overload {
        let scope = self.db.scope(function);
        let declared = self.values(function.file, &scope.parameters);
        Overload {
            function,
            substitution: Rc::clone(substitution),
            parameters: declared.iter().map(|it| it.substituted(substitution)).collect(),
            optional: scope.optional as usize,
            has_prototype: false,
        }
    }

    /// Leaves out the functions that cannot take so many arguments, as the types of their parameters cost much to find.
    /// An override may have the defaults of another function that is as long.
    fn of_fitting_length(&self, functions: &[Value], arguments: usize) -> Vec<Value> {
        let scope = |value: &Value| match value {
            Value::Function(function, _) => Some(self.db.scope(*function)),
            _ => None,
        };
        let flexible = functions.iter().filter_map(scope).filter(|it| it.optional > 0 || it.variadic);
        let lengths: Vec<usize> = flexible.map(|it| it.parameters.len()).chain([arguments]).collect();
        let fits = |value: &&Value| scope(value).is_some_and(|it| lengths.contains(&it.parameters.len()));
        functions.iter().filter(fits).cloned().collect()
    }

    /// Keeps one of each set of functions with the same parameters: an override before the method that it overrides,
    /// a definition before its prototype, and one that is closer to `file` before one that is further.
    fn distinct_overloads(&mut self, file: FileId, functions: &[Value]) -> Vec<Overload> {
        let mut all = Vec::new();
        for function in functions {
            if let Value::Function(function, substitution) = function {
                all.push(self.overload(*function, substitution));
            }
        }
        let inherited = self.db.language(file).overloads.as_ref().is_some_and(|it| it.inherited);
        let is_prototype = |it: &Overload| self.db.scope(it.function).is_declaration;
        let closeness = |it: &Overload| self.closeness(file, it.function.file);
        if !inherited {
            all.sort_by_key(|it| (is_prototype(it), std::cmp::Reverse(closeness(it))));
        }
        let mut kept: Vec<Overload> = Vec::new();
        for overload in all {
            let hides = |earlier: &&mut Overload| {
                let is_ahead = if inherited {
                    self.db.parent(earlier.function) != self.db.parent(overload.function)
                } else {
                    is_prototype(&overload) || closeness(earlier) > closeness(&overload)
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

    /// Those of the overloads that may take these arguments, and this many type arguments.
    fn applicable(
        &mut self,
        file: FileId,
        overloads: Vec<Overload>,
        given: &[Value],
        type_arguments: usize,
    ) -> Vec<Applicable> {
        let mut all = Vec::new();
        for overload in overloads {
            if !self.takes_as_many(file, &overload, given.len(), type_arguments) {
                continue;
            }
            let count = overload.parameters.len();
            let mut fits = Vec::new();
            for (parameter, argument) in overload.parameters.iter().zip(given) {
                fits.push(ArgumentFit {
                    parameter: parameter.clone(),
                    fit: self.fit(file, parameter, argument),
                });
            }
            // A variadic parameter may also be given its whole array as one argument.
            let is_spread = self.db.scope(overload.function).variadic
                && count > 0
                && !(given.len() == count && fits[count - 1].fit.is_sure());
            if is_spread {
                let element = self.element_of(&overload.parameters[count - 1]);
                fits.truncate(count - 1);
                for argument in given.iter().skip(count - 1) {
                    fits.push(ArgumentFit {
                        parameter: element.clone(),
                        fit: self.fit(file, &element, argument),
                    });
                }
            }
            if fits.iter().all(|it| it.fit != Fit::No) {
                all.push(Applicable { overload, fits, is_spread });
            }
        }
        all
    }

    fn takes_as_many(
        &self,
        file: FileId,
        overload: &Overload,
        arguments: usize,
        type_arguments: usize,
    ) -> bool {
        let scope = self.db.scope(overload.function);
        let takes_types = if type_arguments == 0 {
            !scope.needs_type_arguments
        } else if self.names(file).generics_apart {
            type_arguments == scope.type_parameters.len()
        } else {
            !scope.type_parameters.is_empty()
        };
        let count = overload.parameters.len();
        let least = count.saturating_sub(overload.optional + usize::from(scope.variadic));
        takes_types && arguments >= least && (arguments <= count || scope.variadic)
    }

    /// Takes a lone definition and a lone prototype with as many parameters for one function. A macro or another
    /// spelling may make their types seem to differ.
    fn merge_last_prototype(&self, overloads: &mut Vec<Overload>) {
        let is_prototype = |it: &Overload| self.db.scope(it.function).is_declaration;
        let class = |it: &Overload| {
            self.db.parent(it.function).filter(|it| self.db.scope(*it).kind == ScopeKind::Type)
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
        let own = self.db.scope(a.function);
        let other = self.db.scope(b.function);
        let are_generic_alike = own.type_parameters.len() == other.type_parameters.len()
            || !self.names(a.function.file).generics_apart;
        a.parameters.len() == b.parameters.len()
            && are_generic_alike
            && own.is_const == other.is_const
            && a.parameters.iter().zip(&b.parameters).all(|(a, b)| self.may_be_same(a, b))
    }

    /// The overload that beats all others. Without one, the call has no target, and only the result that they all
    /// agree on.
    fn best(&mut self, applicable: &[Applicable], named: &Resolution) -> Resolution {
        for candidate in applicable {
            if applicable.iter().all(|other| std::ptr::eq(candidate, other) || self.beats(candidate, other)) {
                return self.resolved_to(&candidate.overload, named);
            }
        }
        let options: Vec<Resolution> =
            applicable.iter().map(|it| self.resolved_to(&it.overload, named)).collect();
        let referent = options[0].referent.into_likely();
        Resolution { referent, ..Value::All(options.into_iter().map(|it| it.value).collect()).into() }
    }

    /// Whether `a` takes some argument better than `b` does, and none worse.
    fn beats(&mut self, a: &Applicable, b: &Applicable) -> bool {
        let file = a.overload.function.file;
        let mut is_better = false;
        for (own, other) in a.fits.iter().zip(&b.fits) {
            let are_known = own.parameter.is_known() && other.parameter.is_known();
            if are_known && own.fit == other.fit && self.may_be_same(&own.parameter, &other.parameter) {
                continue;
            }
            match (own.fit, other.fit) {
                (Fit::Yes(cost), Fit::Yes(other_cost)) if cost < other_cost => is_better = true,
                // Null fits both, and so goes to the narrower.
                (Fit::Yes(cost), Fit::Yes(other_cost))
                    if cost == other_cost && self.fit(file, &other.parameter, &own.parameter).is_sure() =>
                {
                    is_better = true
                }
                (fit, Fit::Maybe) if fit.is_close() => is_better = true,
                (Fit::Yes(_), _) if b.is_spread && !a.is_spread => {}
                _ => return false,
            }
        }
        // Of two that fit alike, the plainer wins. These count against one, the first the most.
        let drawbacks = |it: &Applicable| {
            let uses_defaults = it.overload.parameters.len() > it.fits.len();
            let is_generic = !self.db.scope(it.overload.function).type_parameters.is_empty();
            [it.is_spread, uses_defaults, is_generic]
        };
        is_better || drawbacks(a) < drawbacks(b)
    }

    /// Narrows `named`, which is what the name of all the overloads stands for, to one of them.
    fn resolved_to(&self, overload: &Overload, named: &Resolution) -> Resolution {
        let file = overload.function.file;
        let Some(definition) = self.db.scope(overload.function).definition else { return named.clone() };
        let target = DefId { file, definition };
        let referent = match named.referent {
            Referent::Likely(_) => Referent::Likely(target),
            _ => Referent::Definition(target),
        };
        Resolution {
            value: Value::Function(overload.function, Rc::clone(&overload.substitution)),
            target: Some(target),
            referent,
            ..*named
        }
    }
}
