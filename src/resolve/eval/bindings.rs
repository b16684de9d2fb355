//! What a name stands for, given its bindings in one scope.

use super::Evaluator;
use super::candidates::MAX_CANDIDATES;
use crate::resolve::value::{DefId, FileId, Referent, Resolution, ScopeRef, Value};
use crate::syntax::model::references::{Binding, Condition, Expr, Origin, ScopeKind, Visibility};

/// Of definitions under different `#if` or `cfg` conditions, keeps those under the condition that the name is used
/// in, or else those of the usual build.
fn keep_likeliest(bindings: &mut Vec<&Binding>, used_in: Condition) {
    let best =
        bindings.iter().filter(|it| !it.is_declaration).map(|it| it.condition.likelihood(used_in)).max();
    bindings.retain(|it| it.is_declaration || Some(it.condition.likelihood(used_in)) == best);
}

impl Evaluator<'_> {
    /// For a language in which a declaration shadows those before it, as Rust's `let` does. The latest one holds.
    pub fn innermost(&mut self, file: FileId, mut bindings: Vec<&Binding>, used_in: Condition) -> Resolution {
        while let Some(&last) = bindings.last() {
            let mut together =
                bindings.split_off(bindings.partition_point(|binding| binding.from < last.from));
            let narrowest = together.iter().map(|binding| binding.block.len()).min();
            together.retain(|it| Some(it.block.len()) == narrowest);
            let found = self.resolve_bindings(file, together, used_in);
            if found.exists() {
                return found;
            }
        }
        Resolution::missing()
    }

    /// For a language in which names are assigned, as in Python. Every assignment that may have been the last one
    /// has to agree. The name is used at `byte`, when the code up to the byte `run_until` has run.
    pub fn resolve_assignments(
        &mut self,
        at: ScopeRef,
        bindings: &[&Binding],
        run_until: u32,
        byte: u32,
    ) -> Resolution {
        let Some(first) = bindings.first() else { return Resolution::missing() };
        let mut reaching = Vec::new();
        for &binding in bindings.iter().rev().filter(|binding| binding.from <= run_until) {
            reaching.push(binding);
            // An assignment that is sure to have run hides all before it. One in a branch does not.
            if binding.block.contains(&byte)
                && (binding.from <= byte || !self.db.scope(at).kind.is_function())
            {
                break;
            }
        }
        if reaching.is_empty() {
            // It is a forward reference in an annotation, or a variable of a loop's earlier round.
            return match self.db.scope(at).kind {
                ScopeKind::Type => Resolution::missing(),
                _ if first.origin == Origin::Item => self.resolve_binding(at.file, first),
                _ => Resolution::default(),
            };
        }
        if reaching.iter().all(|binding| binding.origin == Origin::Item) {
            return self.resolve_binding(at.file, reaching[0]);
        }
        let found = Resolution::agreed(reaching.iter().map(|binding| self.resolve_binding(at.file, binding)));
        if !found.value.is_known()
            && let Some(declared) = bindings.iter().find(|binding| binding.origin == Origin::Declared)
        {
            return self.resolve_binding(at.file, declared);
        }
        found.or_else(Resolution::default)
    }

    /// For bindings of one name that hold together: overloads, merged declarations, or a field's assignments.
    pub fn resolve_bindings(
        &mut self,
        file: FileId,
        mut bindings: Vec<&Binding>,
        used_in: Condition,
    ) -> Resolution {
        if bindings.len() > MAX_CANDIDATES {
            return Resolution::default();
        }
        let mut may_differ = false;
        if bindings.len() > 1 {
            // Definitions in one scope count as one symbol anyway.
            let leads_elsewhere = |it: &&&Binding| it.definition.is_none() && !it.is_declaration;
            let before = bindings.iter().filter(leads_elsewhere).count();
            keep_likeliest(&mut bindings, used_in);
            may_differ =
                used_in == Condition::USUAL && bindings.iter().filter(leads_elsewhere).count() < before;
            // A prototype may hold a function's defaults. Any other declaration says less than its definition.
            if bindings.iter().any(|it| !it.is_declaration) {
                bindings.retain(|it| !it.is_declaration || self.is_function(file, it));
                bindings.sort_by_key(|it| it.is_declaration);
            }
        }
        let mut found = self.by_origin(file, &bindings);
        found.may_differ |= may_differ;
        found
    }

    /// A written type counts first, then functions and types, then assignments, and then imports.
    fn by_origin(&mut self, file: FileId, bindings: &[&Binding]) -> Resolution {
        let with_origin =
            |origin: Origin| bindings.iter().copied().filter(move |binding| binding.origin == origin);
        for origin in [Origin::Confined, Origin::TypeParameter, Origin::Declared] {
            if let Some(typed) = with_origin(origin).next() {
                return self.resolve_binding(file, typed);
            }
        }
        let items: Vec<Resolution> =
            with_origin(Origin::Item).map(|item| self.resolve_binding(file, item)).collect();
        let is_getter =
            |item: &&Resolution| matches!(item.value, Value::Function(at, _) if self.db.scope(at).getter);
        if let Some(getter) = items.iter().find(is_getter) {
            return getter.clone();
        }
        let mut assigned: Vec<Resolution> =
            with_origin(Origin::Assigned).map(|it| self.resolve_binding(file, it)).collect();
        // A TypeScript namespace may share its name with a function or a class, and is then not the main item.
        let mut main = if self.names(file).last_holds {
            items.iter().rfind(|it| !matches!(it.value, Value::Module(_)))
        } else {
            items.first()
        };
        if main.is_none() && assigned.is_empty() {
            main = items.last();
        }
        if let Some(&Resolution { target, referent, .. }) = main {
            let value = Value::all(items.into_iter().map(|item| item.value).collect());
            return Resolution { target, referent, ..value.into() };
        }
        if assigned.len() > 1 {
            return Resolution::agreed(assigned);
        }
        let mut found = assigned.pop().unwrap_or_else(Resolution::missing);
        for import in with_origin(Origin::Import) {
            found = found.or_else(|| self.resolve_binding(file, import));
        }
        found
    }

    pub fn is_function(&self, file: FileId, binding: &Binding) -> bool {
        self.scope_of(file, binding).is_some_and(|at| self.db.scope(at).kind.is_function())
    }

    /// The scope of the function or type that a binding names.
    pub fn scope_of(&self, file: FileId, binding: &Binding) -> Option<ScopeRef> {
        let &Expr::Scope(scope) = self.db.expression(file, binding.value) else { return None };
        Some(ScopeRef { file, scope })
    }

    fn resolve_binding(&mut self, file: FileId, binding: &Binding) -> Resolution {
        let found = self.resolution(file, binding.value);
        let referent = self.referent(file, binding, found.referent);
        // A call of the name points at the binding's own definition, unless that only passes another on.
        let is_callable = !binding.is_variable || self.names(file).variables_called;
        let is_reexport = binding.visibility == Visibility::ExportOnly && found.target.is_some();
        let own = match binding.definition {
            Some(definition) if is_callable && !is_reexport => Some(DefId { file, definition }),
            _ => None,
        };
        match binding.origin {
            Origin::Import => found,
            Origin::Declared | Origin::Confined => {
                Resolution { value: self.value(file, binding.value), target: own, referent, ..found }
            }
            _ => Resolution {
                target: own.or(found.target),
                value: if found.exists() { found.value } else { Value::Unknown },
                referent,
                may_differ: found.may_differ,
                is_pointer: found.is_pointer,
            },
        }
    }

    /// What the bound name itself stands for. `of_value` is the referent of the expression that it is bound to.
    fn referent(&mut self, file: FileId, binding: &Binding, of_value: Referent) -> Referent {
        if let Some(definition) = binding.definition {
            return Referent::Definition(DefId { file, definition });
        }
        if let Some(same) = binding.same_as {
            return self.resolution(file, same).referent;
        }
        let expression = |id: u32| self.db.expression(file, id);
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
