//! Follows a name through imports, re-exports and base classes, and opens only the files on its way.
//!
//! The resolver cannot do this, as it must know every file before it starts.

mod imports;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::by_name::{self, defined_in};
use super::modules::{Module, Modules};
use super::packages::{Packages, Wanted, go, npm, python};
use super::value::{Part, Value};
use crate::lang::rules::{ModuleStyle, VisibleTo};
use crate::syntax::model::outline::Kind;
use crate::syntax::model::references::{
    Binding, Expr, ExprId, FILE_SCOPE, Glob, Name, Origin, ScopeId, ScopeKind, Space, Visibility,
};
use crate::util::hash::NameHash;

/// Ends a search through modules that all import one another.
const MAX_STEPS: usize = 50_000;
const MAX_DEPTH: usize = 200;
const STYLES: [ModuleStyle; 5] = [
    ModuleStyle::Python,
    ModuleStyle::JavaScript,
    ModuleStyle::Namespaces,
    ModuleStyle::Rust,
    ModuleStyle::Go,
];

pub struct Found {
    pub value: Value,
    /// The last part of the name that led to it.
    pub name: String,
    pub is_by_name: bool,
}

/// A module or a type that lacks a member, as far as its text shows.
struct Miss {
    module: Rc<Module>,
    /// The type's name.
    owner: Option<String>,
    name: String,
}

pub struct Follower<'a> {
    modules: &'a Modules<'a>,
    packages: &'a Packages,
    wanted: Wanted,
    /// What is being evaluated: an expression, or a name in a scope.
    open: RefCell<FxHashSet<(PathBuf, u32, Option<NameHash>)>>,
    steps: Cell<usize>,
    /// In the order in which they were met.
    misses: RefCell<Vec<Miss>>,
    /// The scope whose `mod` has made each Rust file a module.
    declarers: RefCell<FxHashMap<PathBuf, (Rc<Module>, ScopeId)>>,
}

fn style(module: &Module) -> ModuleStyle {
    module.dialect.language().modules.style
}

impl<'a> Follower<'a> {
    pub fn new(modules: &'a Modules<'a>, packages: &'a Packages, wanted: Wanted) -> Self {
        Self {
            modules,
            packages,
            wanted,
            open: RefCell::default(),
            steps: Cell::default(),
            misses: RefCell::default(),
            declarers: RefCell::default(),
        }
    }

    /// `expression` is a place where one of the project's files writes the first of `parts`.
    pub fn mention(&self, importer: &Rc<Module>, expression: ExprId, parts: &[&str]) -> Vec<Found> {
        let (start, is_by_name) = self.or_by_name(|| self.evaluate(importer, expression));
        self.descend(start, parts, 1, is_by_name)
    }

    /// A name that starts with that of a package which code in `folder` can import, in one language or in any.
    pub fn full_name(&self, folder: &Path, parts: &[&str], only: Option<ModuleStyle>) -> Vec<Found> {
        for style in STYLES.into_iter().filter(|style| only.is_none_or(|only| only == *style)) {
            // The name of an npm package or of a Go module may have dots of its own.
            let longest =
                if matches!(style, ModuleStyle::JavaScript | ModuleStyle::Go) { parts.len() } else { 1 };
            for length in (1..=longest).rev() {
                let start = self.package(style, folder, &parts[..length].join("."));
                let found = self.descend(start, parts, length, false);
                if !found.is_empty() {
                    return found;
                }
            }
        }
        Vec::new()
    }

    /// The code that a compiler wrote beside each of these declarations.
    pub fn behind_declarations(&self, declared: &[Found]) -> Vec<Found> {
        let mut found = Vec::new();
        for Found { value, name, .. } in declared {
            let Value::In(module, Part::Definition(index, _)) = value else { continue };
            let Some(code) = npm::code_beside(&module.path).and_then(|it| self.modules.load(&it)) else {
                continue;
            };
            let definitions = defined_in(&code, &module.outline.qualified_name(*index));
            found.extend(definitions.into_iter().map(|value| Found {
                value,
                name: name.clone(),
                is_by_name: false,
            }));
        }
        found
    }

    /// `values` is what the first `known` parts stand for.
    fn descend(
        &self,
        mut values: Vec<Value>,
        parts: &[&str],
        known: usize,
        mut is_by_name: bool,
    ) -> Vec<Found> {
        for part in &parts[known..] {
            let (members, was_searched) =
                self.or_by_name(|| values.iter().flat_map(|it| self.member(it, part)).collect());
            values = members;
            is_by_name |= was_searched;
        }
        let name = parts.last().copied().unwrap_or_default();
        values.retain(Value::has_lines);
        values.into_iter().map(|value| Found { value, name: name.into(), is_by_name }).collect()
    }

    /// Runs a step. If that finds nothing, the packages in which it ended are searched. Says whether they were.
    fn or_by_name(&self, step: impl FnOnce() -> Vec<Value>) -> (Vec<Value>, bool) {
        self.misses.borrow_mut().clear();
        let values = step();
        if !values.is_empty() {
            return (values, false);
        }
        let mut searched = FxHashSet::default();
        let mut misses = self.misses.take();
        misses.sort_by_key(|miss| npm::is_for_production(&miss.module.path));
        for Miss { module, owner, name } in misses {
            let Some((_, folder)) = self.packages.around(&module.path) else { continue };
            let name = owner.map_or(name.clone(), |owner| format!("{owner}.{name}"));
            let mut values = defined_in(&module, &name);
            if values.is_empty() && searched.insert((folder.clone(), name.clone())) {
                values = by_name::in_folder(self.modules, &folder, &module, &name, self.wanted);
            }
            if !values.is_empty() {
                // A method that names its type needs no export, and a Rust macro is exported from anywhere.
                let is_certain = name.contains('.') || values.iter().all(|it| it.kind() == Some(Kind::Macro));
                return (values, !is_certain);
            }
        }
        (Vec::new(), false)
    }

    /// Runs a step, unless it is one that has led here or the search has gone on too long.
    fn once(
        &self,
        module: &Module,
        id: u32,
        name: Option<NameHash>,
        step: impl FnOnce() -> Vec<Value>,
    ) -> Vec<Value> {
        let key = (module.path.clone(), id, name);
        self.steps.update(|steps| steps + 1);
        let is_too_far = self.steps.get() > MAX_STEPS || self.open.borrow().len() > MAX_DEPTH;
        if is_too_far || !self.open.borrow_mut().insert(key.clone()) {
            return Vec::new();
        }
        let values = step();
        self.open.borrow_mut().remove(&key);
        values
    }

    fn evaluate(&self, module: &Rc<Module>, id: ExprId) -> Vec<Value> {
        let all = |ids: &[ExprId]| ids.iter().flat_map(|id| self.evaluate(module, *id)).collect();
        self.once(module, id, None, || match &module.references.expressions[id as usize] {
            Expr::Name(name) => self.name(module, name),
            Expr::Member { of, name, .. } => {
                let Some(name) = module.spelling(*name) else { return Vec::new() };
                self.evaluate(module, *of).iter().flat_map(|owner| self.member(owner, name)).collect()
            }
            Expr::Module { specifier, scope } => self.import(module, *scope, specifier),
            Expr::Submodule { name, is_path, scope } => self.submodule(module, *scope, name, *is_path),
            Expr::Scope(scope) => match module.references.scopes[*scope as usize].definition {
                Some(index) => vec![Value::In(module.clone(), Part::Definition(index, Some(*scope)))],
                None => vec![Value::In(module.clone(), Part::Scope(*scope))],
            },
            // These differ only in their spaces, which are not told apart here.
            Expr::InAnySpace([of, _]) | Expr::Apply { of, .. } | Expr::Instance(of) | Expr::TypeOf(of) => {
                all(&[*of])
            }
            Expr::Await(of) | Expr::Deref(of) | Expr::Reassigned { first: of, .. } => all(&[*of]),
            Expr::Either(parts) | Expr::All(parts) => all(module.references.list(*parts)),
            Expr::Call { callee, .. } => self
                .evaluate(module, *callee)
                .into_iter()
                .filter(|it| it.kind().is_some_and(Kind::is_type))
                .collect(),
            _ => Vec::new(),
        })
    }

    /// A name where it is written: in the scopes around it, or else as the name of a package.
    fn name(&self, module: &Rc<Module>, name: &Name) -> Vec<Value> {
        let Some(spelling) = module.spelling(name.hash) else { return Vec::new() };
        let references = &module.references;
        for scope in references.outwards(name.scope) {
            let kind = references.scopes[scope as usize].kind;
            let bindings = references.bindings_of(scope, name.hash).iter();
            let visible: Vec<&Binding> = bindings
                .filter(|it| it.visibility != Visibility::ExportOnly && !kind.has_members())
                .collect();
            let mut values = self.bound(module, &visible);
            if values.is_empty()
                && !visible.is_empty()
                && visible.iter().all(|it| it.origin != Origin::Import)
            {
                return values;
            }
            // In Rust, most first names are those of crates, and trying the globs first would open all their files.
            if values.is_empty() && kind == ScopeKind::Module && style(module) == ModuleStyle::Rust {
                values = self.package(ModuleStyle::Rust, module.folder(), spelling);
            }
            if values.is_empty() {
                values = self.through_globs(module, scope, spelling);
            }
            if !values.is_empty() || (kind == ScopeKind::Module && module.dialect.language().modules.closed) {
                return values;
            }
        }
        match style(module) {
            ModuleStyle::Go if !module.is_own => {
                self.member(&Value::GoPackage(module.folder().into()), spelling)
            }
            ModuleStyle::Namespaces if module.dialect.language_name() == "php" => {
                let within = |namespace: &[String]| {
                    self.member(&Value::PhpNamespace(module.folder().into(), namespace.into()), spelling)
                };
                [within(&module.outline.namespaces), within(&[])].concat()
            }
            _ => Vec::new(),
        }
    }

    /// What some bindings of one name stand for.
    fn bound(&self, module: &Rc<Module>, bindings: &[&Binding]) -> Vec<Value> {
        let mut values = Vec::new();
        let mut bindings: Vec<&Binding> =
            bindings.iter().copied().filter(|it| it.space != Space::Listed).collect();
        // An import is bound once for each space.
        bindings.dedup_by_key(|it| (it.origin, it.from, it.definition));
        for binding in bindings {
            let value = &module.references.expressions[binding.value as usize];
            let is_alias = matches!(
                value,
                Expr::Name(_) | Expr::Member { .. } | Expr::Module { .. } | Expr::Submodule { .. }
            );
            if module.is_own {
                // What the project defines is not looked into, but it may be another name for what it imports.
                if binding.origin == Origin::Import || is_alias {
                    values.extend(self.evaluate(module, binding.value));
                }
                continue;
            }
            let is_followed = is_alias || binding.origin == Origin::Import || binding.definition.is_none();
            let followed = if is_followed { self.evaluate(module, binding.value) } else { Vec::new() };
            match binding.definition {
                Some(index)
                    if followed.is_empty() || module.outline.definition(index).kind != Kind::Module =>
                {
                    values.push(Value::definition(module, index));
                }
                None if binding.origin != Origin::Import
                    && followed.is_empty()
                    && values.is_empty()
                    && !is_alias =>
                {
                    values.push(Value::In(module.clone(), Part::Statement(binding.from)));
                }
                _ => {}
            }
            values.extend(followed);
        }
        values
    }

    fn through_globs(&self, module: &Rc<Module>, scope: ScopeId, name: &str) -> Vec<Value> {
        let mut globs = module.references.scopes[scope as usize].globs.clone();
        // A package may pass on hundreds of files, each of which is named after what it defines.
        globs.sort_by_key(|glob| {
            !matches!(&module.references.expressions[glob.module as usize], Expr::Module { specifier, .. } if specifier.contains(name))
        });
        // What a glob lacks says nothing of where the name is.
        let misses = self.misses.take();
        let in_glob = |glob: &Glob| -> Vec<Value> {
            self.evaluate(module, glob.module).iter().flat_map(|it| self.member(it, name)).collect()
        };
        let found = globs.iter().map(in_glob).find(|values| !values.is_empty());
        let later = self.misses.replace(misses);
        self.misses
            .borrow_mut()
            .extend(later.into_iter().filter(|_| !module.is_own && style(module) == ModuleStyle::JavaScript));
        found.unwrap_or_default()
    }

    fn member(&self, owner: &Value, name: &str) -> Vec<Value> {
        match owner {
            Value::In(module, _) if module.is_own => Vec::new(),
            Value::In(module, Part::Scope(scope)) => self.in_scope(module, *scope, name),
            Value::In(module, Part::Definition(index, scope)) => {
                self.in_definition(module, *index, *scope, name)
            }
            Value::In(_, Part::Statement(_)) => Vec::new(),
            Value::PythonFolder(folder) => self.python_module(folder, name),
            Value::GoImport(folder) => {
                let is_its_name =
                    name == "<package>" || go::is_package_named(folder, name, |file| self.modules.text(file));
                Vec::from_iter(is_its_name.then(|| Value::GoPackage(folder.clone())))
            }
            Value::GoPackage(folder) => by_name::in_files(self.modules, go::files_in(folder), name),
            Value::PhpNamespace(folder, namespace) => {
                let files = self.packages.composer_files(folder, namespace, name);
                let mut values = by_name::in_files(self.modules, files, name);
                values.retain(
                    |it| matches!(it, Value::In(module, _) if module.outline.namespaces == *namespace),
                );
                values
                    .push(Value::PhpNamespace(folder.clone(), [&namespace[..], &[name.to_owned()]].concat()));
                values
            }
        }
    }

    /// What a module gives to others under a name.
    fn in_scope(&self, module: &Rc<Module>, scope: ScopeId, name: &str) -> Vec<Value> {
        let needs_mark =
            scope == FILE_SCOPE && module.dialect.language().modules.unexported == VisibleTo::File;
        let given = |name: &str| {
            let bindings = module.references.bindings_of(scope, NameHash::of(name)).iter();
            let (exported, others): (Vec<&Binding>, _) = bindings.partition(|it| it.visibility.is_exported());
            // After `mod join; pub use self::join::join;`, the export's own path needs the private module.
            let values = self.bound(module, &exported);
            if values.is_empty() && !needs_mark { self.bound(module, &others) } else { values }
        };
        let mut values = given(name);
        if values.is_empty() {
            values = self.once(module, scope, Some(NameHash::of(name)), || {
                // JavaScript's `module.exports = …` and `export = …`
                let whole = given("=");
                if name == "default" {
                    return whole;
                }
                let members: Vec<Value> = whole.iter().flat_map(|it| self.member(it, name)).collect();
                if members.is_empty() { self.through_globs(module, scope, name) } else { members }
            });
        }
        if values.is_empty() && scope == FILE_SCOPE && python::is_package(&module.path) {
            values = self.python_module(module.folder(), name);
        }
        if values.is_empty() && name == "default" {
            // Without a default export, that import gives the module as a whole.
            values.push(Value::In(module.clone(), Part::Scope(scope)));
        }
        if values.is_empty() {
            self.misses.borrow_mut().push(Miss { module: module.clone(), owner: None, name: name.into() });
        }
        values
    }

    /// A member of a type or a namespace, or of what a variable holds.
    fn in_definition(
        &self,
        module: &Rc<Module>,
        index: u32,
        scope: Option<ScopeId>,
        name: &str,
    ) -> Vec<Value> {
        let definition = module.outline.definition(index);
        let own = defined_in(module, &format!("{}.{name}", module.outline.qualified_name(index)));
        if !own.is_empty() {
            return own;
        }
        let references = &module.references;
        let mut related: Vec<ExprId> = Vec::new();
        match scope {
            Some(scope) if definition.kind == Kind::Module => return self.in_scope(module, scope, name),
            Some(scope) if !definition.kind.is_function() => {
                let fields = references.bindings_of(scope, NameHash::of(name));
                if let Some(field) = fields.first() {
                    return vec![Value::In(module.clone(), Part::Statement(field.from))];
                }
                related.extend(&references.scopes[scope as usize].bases);
                related.extend(references.scopes[scope as usize].result);
            }
            _ => related.extend(
                references
                    .bindings
                    .iter()
                    .flatten()
                    .filter(|it| it.definition == Some(index))
                    .map(|it| it.value),
            ),
        }
        if definition.kind.is_type() && module.dialect.language().names.members_outside {
            let owner = Some(definition.name.clone());
            self.misses.borrow_mut().push(Miss { module: module.clone(), owner, name: name.into() });
        }
        self.once(module, u32::MAX - index, Some(NameHash::of(name)), || {
            let in_related = |id: &ExprId| -> Vec<Value> {
                self.evaluate(module, *id)
                    .iter()
                    .flat_map(|it| self.member(it, name))
                    .filter(Value::has_lines)
                    .collect()
            };
            related.iter().map(in_related).find(|values| !values.is_empty()).unwrap_or_default()
        })
    }
}
