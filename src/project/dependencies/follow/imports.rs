//! The module that an import or a package's name leads to, by each language's rules.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Follower, MAX_DEPTH, style};
use crate::lang::rules::ModuleStyle;
use crate::project::dependencies::modules::Module;
use crate::project::dependencies::packages::{npm, python};
use crate::project::dependencies::value::{Part, Value};
use crate::syntax::model::references::{ScopeId, ScopeKind};

impl Follower<'_> {
    /// What an import in a file names.
    pub(super) fn import(&self, module: &Rc<Module>, scope: ScopeId, specifier: &str) -> Vec<Value> {
        let is_relative = specifier.starts_with('.');
        match style(module) {
            _ if is_relative && module.is_own => Vec::new(),
            ModuleStyle::Python => {
                let dotted = specifier.trim_start_matches('.');
                let mut parts = dotted.split('.').filter(|part| !part.is_empty());
                let start = match module.path.ancestors().nth(specifier.len() - dotted.len()) {
                    Some(folder) if is_relative => self.python_package(folder),
                    _ => self.package(ModuleStyle::Python, module.folder(), parts.next().unwrap_or_default()),
                };
                parts.fold(start, |packages, part| {
                    let folders = packages.iter().filter_map(|it| match it {
                        Value::In(package, _) if python::is_package(&package.path) => Some(package.folder()),
                        Value::PythonFolder(folder) => Some(folder),
                        _ => None,
                    });
                    folders.flat_map(|folder| self.python_module(folder, part)).collect()
                })
            }
            ModuleStyle::JavaScript if is_relative => {
                self.top_of(npm::file_for(&module.folder().join(specifier), self.wanted))
            }
            ModuleStyle::JavaScript => self.package(ModuleStyle::JavaScript, module.folder(), specifier),
            ModuleStyle::Go => {
                Vec::from_iter(self.packages.go_folder(module.folder(), specifier).map(Value::GoImport))
            }
            ModuleStyle::Rust => self.rust_path_start(module, scope, specifier),
            ModuleStyle::Namespaces if module.dialect.language_name() == "php" => {
                vec![Value::PhpNamespace(module.folder().into(), Vec::new())]
            }
            ModuleStyle::Namespaces | ModuleStyle::None => Vec::new(),
        }
    }

    /// The package that code in a folder gets under a name.
    pub(super) fn package(&self, style: ModuleStyle, folder: &Path, name: &str) -> Vec<Value> {
        match style {
            ModuleStyle::Python => {
                let sites = self.packages.python_sites(folder);
                // A package of stubs describes one that has no source.
                let names = [name.to_owned(), format!("{name}-stubs")];
                let mut found = names
                    .iter()
                    .flat_map(|name| sites.iter().map(move |site| self.python_module(site, name)));
                found.find(|values| !values.is_empty()).unwrap_or_default()
            }
            ModuleStyle::JavaScript => self.top_of(self.packages.npm_entry(folder, name, self.wanted)),
            ModuleStyle::Rust => self.top_of(self.packages.crate_root(folder, name)),
            ModuleStyle::Go => Vec::from_iter(self.packages.go_folder(folder, name).map(Value::GoPackage)),
            ModuleStyle::Namespaces => self.member(&Value::PhpNamespace(folder.into(), Vec::new()), name),
            ModuleStyle::None => Vec::new(),
        }
    }

    fn top_of(&self, file: Option<PathBuf>) -> Vec<Value> {
        Vec::from_iter(file.and_then(|file| self.modules.load(&file)).map(Value::top_of))
    }

    fn python_package(&self, folder: &Path) -> Vec<Value> {
        match python::package_file(folder) {
            Some(file) => self.top_of(Some(file)),
            None => Vec::from_iter(folder.is_dir().then(|| Value::PythonFolder(folder.into()))),
        }
    }

    /// A package comes before a module of its name, and a module before a plain folder.
    pub(super) fn python_module(&self, folder: &Path, name: &str) -> Vec<Value> {
        if !python::is_module_name(name) {
            return Vec::new();
        }
        match python::module_file(folder, name) {
            Some(file) if python::package_file(&folder.join(name)).is_none() => self.top_of(Some(file)),
            _ => self.python_package(&folder.join(name)),
        }
    }

    /// The file of a Rust module that is declared without a body.
    pub(super) fn submodule(
        &self,
        module: &Rc<Module>,
        scope: ScopeId,
        name: &str,
        is_path: bool,
    ) -> Vec<Value> {
        if module.is_own {
            return Vec::new();
        }
        let scopes = &module.references.scopes;
        let mut inline: Vec<&str> = module
            .references
            .outwards(scope)
            .filter_map(|it| scopes[it as usize].module_name.as_deref())
            .collect();
        inline.reverse();
        let name = name.trim_start_matches("r#");
        let names = if is_path {
            vec![name.to_owned()]
        } else {
            vec![format!("{name}.rs"), format!("{name}/mod.rs")]
        };
        let folders =
            [module.path.with_extension(""), module.folder().to_owned()].map(|it| it.join(inline.join("/")));
        let mut files = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        let Some(inner) =
            files.find(|it| it.is_file() && *it != module.path).and_then(|it| self.modules.load(&it))
        else {
            return Vec::new();
        };
        self.declarers.borrow_mut().entry(inner.path.clone()).or_insert((module.clone(), scope));
        vec![Value::top_of(inner)]
    }

    /// The module that `crate`, `super` or `self` means.
    fn rust_path_start(&self, module: &Rc<Module>, scope: ScopeId, word: &str) -> Vec<Value> {
        let outer = |(module, scope): &(Rc<Module>, ScopeId)| match module.references.scopes[*scope as usize]
            .parent
        {
            Some(parent) => Some((module.clone(), parent)),
            None => self.declarers.borrow().get(&module.path).cloned(),
        };
        let scopes = std::iter::successors(Some((module.clone(), scope)), outer).take(MAX_DEPTH);
        let mut around = scopes
            .filter(|(module, scope)| module.references.scopes[*scope as usize].kind == ScopeKind::Module);
        let found = match word {
            "crate" => around.last(),
            "super" => around.nth(1),
            _ => around.next(),
        };
        Vec::from_iter(found.map(|(module, scope)| Value::In(module, Part::Scope(scope))))
    }
}
