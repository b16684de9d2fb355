//! A name to its binding, through scopes, modules and their globs.

use super::Target;
use super::evaluate::Evaluator;
use super::value::{At, FileId, Found, Referent, Value};
use crate::syntax::language::ModuleStyle;
use crate::syntax::outline::Kind;
use crate::syntax::references::{Binding, Expr, FILE_SCOPE, Origin, Reach, ScopeKind, Space};
use crate::text::Word;

/// What `module.exports = …` binds, and the name that an import may ask for instead.
const WHOLE_MODULE: &str = "=";
const DEFAULT_EXPORT: &str = "default";

impl Evaluator<'_> {
    pub fn name(&mut self, from: At, name: Word, space: Space, byte: u32) -> Found {
        let language = self.world.unit(from.file).language;
        let (mut next, mut runs_later) = (Some(from), false);
        while let Some(at) = next {
            let scope = self.world.scope(at);
            let sees_members = language.names.outlive_blocks && at == from;
            let is_visible = |binding: &&Binding| {
                let in_block = binding.block.contains(&byte)
                    || (language.names.outlive_blocks && binding.origin != Origin::Confined);
                let is_lexical =
                    !scope.kind.has_members() || sees_members || binding.origin == Origin::TypeParameter;
                binding.space == space && binding.reach != Reach::ExportOnly && in_block && is_lexical
            };
            let bindings: Vec<&Binding> = scope.bindings_of(name).iter().filter(is_visible).collect();
            let found = match language.names.outlive_blocks {
                true => self.assigned(at, &bindings, if runs_later { u32::MAX } else { byte }, byte),
                false => self.innermost(
                    at.file,
                    bindings.into_iter().filter(|binding| binding.from <= byte).collect(),
                ),
            };
            let found = if found.exists() || scope.globs.is_empty() {
                found
            } else {
                self.globbed(at, name, space, &mut vec![at])
            };
            if found.exists() {
                return found;
            }
            runs_later |= scope.kind.is_function();
            let is_closed =
                scope.kind == ScopeKind::Module && language.modules.style == ModuleStyle::Declared;
            next = self.world.parent(at).filter(|_| !is_closed);
        }
        match self
            .world
            .modules
            .package(name)
            .filter(|_| space == Space::Type && language.modules.style == ModuleStyle::Declared)
        {
            Some(root) => Value::Module(At::top(root)).into(),
            None => self.foreign(from.file, name, space),
        }
    }

    /// Where a declaration shadows those before it.
    fn innermost(&mut self, file: FileId, mut bindings: Vec<&Binding>) -> Found {
        while let Some(&last) = bindings.last() {
            let together = bindings.split_off(bindings.partition_point(|binding| binding.from < last.from));
            let narrowest = together.iter().map(|binding| binding.block.len()).min();
            let found = self.declared(
                file,
                together.into_iter().filter(|it| Some(it.block.len()) == narrowest).collect(),
            );
            if found.exists() {
                return found;
            }
        }
        Value::Missing.into()
    }

    /// Where every assignment that may have been the last one has to agree.
    fn assigned(&mut self, at: At, bindings: &[&Binding], before: u32, byte: u32) -> Found {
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
    pub fn declared(&mut self, file: FileId, bindings: Vec<&Binding>) -> Found {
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
        // The last overload is the implementation, and the first of Rust's `cfg` twins the usual one.
        let main = if self.names(file).fields_apart {
            items.first()
        } else {
            items.iter().rfind(|it| !matches!(it.value, Value::Module(_)))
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
            let known = assigned.into_iter().filter(|found| found.value != Value::Unknown);
            return Found { referent, ..Found::agreed(known) };
        }
        let mut found = assigned.into_iter().next();
        for import in of(Origin::Import) {
            found = found.or_else(|| Some(self.bound(file, import)).filter(Found::exists));
        }
        found.unwrap_or(Value::Missing.into())
    }

    fn bound(&mut self, file: FileId, binding: &Binding) -> Found {
        let found = self.find(file, binding.value);
        let own = binding.definition.filter(|&definition| {
            self.names(file).variables_called
                || !matches!(
                    self.world.unit(file).outline.definition(definition).kind,
                    Kind::Variable | Kind::Constant
                )
        });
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
        let expression = |id: u32| &self.world.unit(file).references.expressions[id as usize];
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

    /// What another file gets under this name.
    pub fn exported(&mut self, module: At, name: Word, space: Space) -> Found {
        let found = self.exported_once(module, name, space, &mut Vec::new());
        if found.value.is_known() || found.target.is_some() || module.scope != FILE_SCOPE {
            return found;
        }
        if let Some(submodule) = self.world.modules.inside(module.file, name) {
            return submodule.into();
        }
        if found.exists() || self.world.scope(module).bindings_of(Word::of(WHOLE_MODULE)).is_empty() {
            return found;
        }
        let whole = self.exported_once(module, Word::of(WHOLE_MODULE), space, &mut Vec::new());
        self.member(module.file, &whole.value, name, space)
    }

    fn exported_once(&mut self, module: At, name: Word, space: Space, visited: &mut Vec<At>) -> Found {
        if visited.contains(&module) {
            return Value::Missing.into();
        }
        visited.push(module);
        let all = self.world.scope(module).bindings_of(name).iter().filter(|binding| binding.space == space);
        let (public, private): (Vec<&Binding>, Vec<&Binding>) =
            all.partition(|binding| binding.reach != Reach::Private);
        let mut found = self.declared(module.file, public);
        let is_closed = self.world.unit(module.file).language.modules.style == ModuleStyle::Paths
            && module.scope == FILE_SCOPE;
        if !found.exists() && !is_closed {
            found = match self.names(module.file).outlive_blocks {
                true => self.assigned(module, &private, u32::MAX, 0),
                false => self.declared(module.file, private),
            };
        }
        if found.exists() { found } else { self.globbed(module, name, space, visited) }
    }

    fn globbed(&mut self, at: At, name: Word, space: Space, visited: &mut Vec<At>) -> Found {
        // A later one rebinds the name where names are assigned. Elsewhere only `cfg` twins can clash.
        let mut globs = self.world.scope(at).globs.clone();
        if self.names(at.file).outlive_blocks {
            globs.reverse();
        }
        for glob in globs {
            let found = match self.value(at.file, glob) {
                Value::Module(module) if self.hides(module, at, name, space) => continue,
                Value::Module(module) => self.deeper(|this| this.exported_once(module, name, space, visited)),
                Value::Type(instance) => match *instance {
                    Value::Instance(variants, _) => self.own_member(variants, name, space),
                    _ => continue,
                },
                _ => continue,
            };
            if found.exists() {
                return found;
            }
        }
        Value::Missing.into()
    }

    /// Whether a module has this name, but only for itself and the modules inside it.
    fn hides(&self, module: At, from: At, name: Word, space: Space) -> bool {
        let mut bindings =
            self.world.scope(module).bindings_of(name).iter().filter(|it| it.space == space).peekable();
        self.world.unit(module.file).language.modules.style == ModuleStyle::Declared
            && !self.world.is_library(from.file)
            && bindings.peek().is_some()
            && bindings.all(|binding| binding.reach == Reach::Private)
            && !self.world.modules.outwards(from).any(|outer| outer == module)
    }

    pub fn module(&mut self, from: At, specifier: &str) -> Found {
        match self.world.modules.resolve(from, specifier) {
            Value::Module(module)
                if !self.world.scope(module).bindings_of(Word::of(WHOLE_MODULE)).is_empty() =>
            {
                let whole = self.exported_once(module, Word::of(WHOLE_MODULE), Space::Value, &mut Vec::new());
                Found { value: Value::All([Value::Module(module), whole.value].into()), ..whole }
            }
            value => value.into(),
        }
    }

    /// The default import of a CommonJS module is the module.
    pub fn default_export(&mut self, module: At, name: Word, space: Space) -> Option<Found> {
        let whole = (name == Word::of(DEFAULT_EXPORT))
            .then(|| self.exported_once(module, Word::of(WHOLE_MODULE), space, &mut Vec::new()));
        whole.filter(Found::exists)
    }

    /// Anything from outside the project is known only if the language's library declares that name.
    pub fn foreign(&mut self, file: FileId, name: Word, space: Space) -> Found {
        let space = if space == Space::Field || !self.names(file).types_apart { Space::Value } else { space };
        let library = self.world.library(self.world.unit(file).language);
        let bindings = library.map(|library| self.world.scope(library).bindings_of(name)).unwrap_or_default();
        match library.filter(|_| !bindings.is_empty()) {
            Some(library) => {
                let found = self.declared(
                    library.file,
                    bindings.iter().filter(|binding| binding.space == space).collect(),
                );
                if found.exists() { found } else { Value::Foreign.into() }
            }
            None => Value::Foreign.into(),
        }
    }
}
