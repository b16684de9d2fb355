//! The bindings of one name in one scope, to what the name stands for.

use super::evaluate::Evaluator;
use super::value::{At, FileId, Found, Referent, Target, Value};
use crate::syntax::model::references::{Binding, Condition, Expr, Origin, Reach, ScopeKind};

/// Of several under different conditions, keeps those under the asker's own, or else those of the usual build.
pub fn keep_likeliest(bindings: &mut Vec<&Binding>, asker: Condition) {
    let best = bindings.iter().filter(|it| !it.is_declaration).map(|it| it.condition.likelihood(asker)).max();
    bindings.retain(|it| it.is_declaration || Some(it.condition.likelihood(asker)) == best);
}

impl Evaluator<'_> {
    /// Where a declaration shadows those before it.
    pub fn innermost(&mut self, file: FileId, mut bindings: Vec<&Binding>, asker: Condition) -> Found {
        while let Some(&last) = bindings.last() {
            let mut together =
                bindings.split_off(bindings.partition_point(|binding| binding.from < last.from));
            let narrowest = together.iter().map(|binding| binding.block.len()).min();
            together.retain(|it| Some(it.block.len()) == narrowest);
            let found = self.declared(file, together, asker);
            if found.exists() {
                return found;
            }
        }
        Found::missing()
    }

    /// Where every assignment that may have been the last one has to agree.
    pub fn assigned(&mut self, at: At, bindings: &[&Binding], before: u32, byte: u32) -> Found {
        let Some(first) = bindings.first() else { return Value::Missing.into() };
        let mut reaching = Vec::new();
        for &binding in bindings.iter().rev().filter(|binding| binding.from <= before) {
            reaching.push(binding);
            if binding.block.contains(&byte)
                && (binding.from <= byte || !self.world.scope(at).kind.is_function())
            {
                break;
            }
        }
        if reaching.is_empty() {
            // A forward reference in an annotation, or a variable of a loop's earlier round.
            return match self.world.scope(at).kind {
                ScopeKind::Type => Value::Missing.into(),
                _ if first.origin == Origin::Item => self.bound(at.file, first),
                _ => Found::default(),
            };
        }
        if reaching.iter().all(|binding| binding.origin == Origin::Item) {
            return self.bound(at.file, reaching[0]);
        }
        let found =
            Found::agreed(reaching.iter().map(|binding| self.bound(at.file, binding)).collect::<Vec<_>>());
        match bindings.iter().find(|binding| binding.origin == Origin::Declared) {
            Some(declared) if !found.value.is_known() => self.bound(at.file, declared),
            _ if found.exists() => found,
            _ => Found::default(),
        }
    }

    /// Bindings of one name that hold together: overloads, merged declarations, or a field's assignments.
    pub fn declared(&mut self, file: FileId, mut bindings: Vec<&Binding>, asker: Condition) -> Found {
        if bindings.len() > 1 {
            keep_likeliest(&mut bindings, asker);
            // A prototype may hold a function's defaults. Any other declaration says less than its definition.
            if bindings.iter().any(|it| !it.is_declaration) {
                bindings.retain(|it| !it.is_declaration || self.is_function(file, it));
                bindings.sort_by_key(|it| it.is_declaration);
            }
        }
        let of = |origin: Origin| bindings.iter().copied().filter(move |binding| binding.origin == origin);
        if let Some(typed) =
            of(Origin::Confined).chain(of(Origin::TypeParameter)).chain(of(Origin::Declared)).next()
        {
            return self.bound(file, typed);
        }
        let items: Vec<Found> = of(Origin::Item).map(|item| self.bound(file, item)).collect();
        if let Some(getter) = items
            .iter()
            .find(|item| matches!(item.value, Value::Function(at, _) if self.world.scope(at).getter))
        {
            return getter.clone();
        }
        let assigned: Vec<Found> = of(Origin::Assigned).map(|binding| self.bound(file, binding)).collect();
        let main = if self.names(file).last_holds {
            items.iter().rfind(|it| !matches!(it.value, Value::Module(_)))
        } else {
            items.first()
        };
        if let Some(&Found { target, referent, .. }) = main.or(items.last().filter(|_| assigned.is_empty())) {
            return Found {
                value: Value::all(items.into_iter().map(|item| item.value).collect()),
                target,
                referent,
            };
        }
        if assigned.len() > 1 {
            let referent = assigned.iter().map(|it| it.referent).reduce(Referent::agreed).unwrap_or_default();
            return Found { referent, ..Found::agreed(assigned) };
        }
        let only = assigned.into_iter().next().unwrap_or_else(Found::missing);
        of(Origin::Import).fold(only, |found, import| found.or_else(|| self.bound(file, import)))
    }

    pub fn is_function(&self, file: FileId, binding: &Binding) -> bool {
        self.scope_of(file, binding).is_some_and(|at| self.world.scope(at).kind.is_function())
    }

    /// The scope of the function or type that a binding names.
    pub fn scope_of(&self, file: FileId, binding: &Binding) -> Option<At> {
        let &Expr::Scope(scope) = self.world.expression(file, binding.value) else { return None };
        Some(At { file, scope })
    }

    fn bound(&mut self, file: FileId, binding: &Binding) -> Found {
        let found = self.find(file, binding.value);
        let own = binding.definition.filter(|_| self.names(file).variables_called || !binding.is_variable);
        let own = own
            .filter(|_| binding.reach != Reach::ExportOnly || found.target.is_none())
            .map(|definition| Target { file, definition });
        let referent = self.referent(file, binding, found.referent);
        match binding.origin {
            Origin::Import => found,
            Origin::Declared | Origin::Confined => {
                Found { value: self.value(file, binding.value), target: own, referent }
            }
            _ => Found {
                target: own.or(found.target),
                value: if found.exists() { found.value } else { Value::Unknown },
                referent,
            },
        }
    }

    /// `of_value` is what the expression that gives the binding its value stands for.
    fn referent(&mut self, file: FileId, binding: &Binding, of_value: Referent) -> Referent {
        if let Some(definition) = binding.definition {
            return Referent::Definition(Target { file, definition });
        }
        if let Some(same) = binding.same_as {
            return self.find(file, same).referent;
        }
        let expression = |id: u32| self.world.expression(file, id);
        let passes_on = match expression(binding.value) {
            Expr::Scope(_) => false,
            // `require("a")` and `require("a").b` are imports.
            Expr::Module { .. } => true,
            Expr::Member { of, .. } if matches!(expression(*of), Expr::Module { .. }) => true,
            // An export, as in `export default a`.
            _ => binding.origin == Origin::Item,
        };
        if passes_on { of_value } else { Referent::Other }
    }
}
