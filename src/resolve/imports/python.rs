//! Python's imports: `import shop.cart` names a file or a folder under one of the project's roots.
//!
//! [`TrackedDb::python_import`] is the start. `manifests/python.rs` says which folders are roots.

use super::folder_container;
use crate::lang::files::{extension, is_test};
use crate::lang::language::Language;
use crate::lang::rules::ModuleStyle;
use crate::resolve::def_map::Entry;
use crate::resolve::paths::{ancestors, folder_of, stem};
use crate::resolve::tracked_db::TrackedDb;
use crate::resolve::value::{ContainerId, FileId, ScopeRef, Value};
use crate::syntax::model::references::FILE_SCOPE;
use crate::util::hash::NameHash;
use crate::util::text::file_name;

/// Holds the packages that are one folder below the project's root, such as `lib/shop`.
fn shallow_packages() -> ContainerId {
    ContainerId::of("shallow packages")
}

/// The entries that follow from a file's path alone: the file is in its folder, and each folder in the one above.
pub fn path_entries(path: &str, language: &Language) -> Vec<Entry> {
    let modules = &language.modules;
    if modules.style != ModuleStyle::Python || extension(path).is_empty() {
        return Vec::new();
    }
    let entry = |container, name| Entry { container, name: NameHash::of(name), scope: FILE_SCOPE };
    let mut entries = Vec::new();
    let mut container = folder_container(&modules.family, "");
    for part in folder_of(path).split('/').filter(|part| !part.is_empty()) {
        entries.push(Entry::of_child(container, NameHash::of(part), FILE_SCOPE));
        container = container.with(NameHash::of(part));
    }
    let depth = entries.len();
    let is_stub = modules.stubs.iter().any(|it| it == extension(path));
    if depth == 2 && stem(path) == modules.index && !is_stub {
        entries.push(entry(shallow_packages(), file_name(folder_of(path))));
    }
    entries.push(entry(container, stem(path)));
    entries
}

impl TrackedDb<'_> {
    /// The module or package that a specifier such as `shop.cart` or `..models` names.
    pub(super) fn python_import(&self, importer: FileId, specifier: &str) -> Option<Value> {
        let dotted = specifier.trim_start_matches('.');
        let leading_dots = specifier.len() - dotted.len();
        let mut parts = dotted.split('.').map(str::trim).filter(|part| !part.is_empty());
        let mut module = if leading_dots == 0 {
            self.top_module(importer, parts.next()?)?
        } else {
            let folder = ancestors(folder_of(self.path(importer))).nth(leading_dots - 1)?;
            let folder = self.python_folder(importer, folder);
            self.init_file(importer, folder).map_or(Value::Folder(folder), Value::Module)
        };
        for part in parts.map(NameHash::of) {
            module = match module {
                Value::Module(package) => self.python_submodule(package.file, part)?,
                Value::Folder(folder) => self.module_in_folder(importer, folder, part)?,
                _ => return None,
            };
        }
        Some(module)
    }

    /// What the first name of an absolute import means: the `shop` of `import shop.cart`.
    fn top_module(&self, importer: FileId, name: &str) -> Option<Value> {
        let path = self.path(importer);
        let is_standard =
            self.language(importer).modules.standard.split_ascii_whitespace().any(|it| it == name);
        let is_external = is_standard || self.manifests().python.depends_on(path, name);
        let mut found = Vec::new();
        for root in self.roots(importer, name, is_external) {
            match self.module_in_folder(importer, self.python_folder(importer, &root), NameHash::of(name)) {
                // `import json` in a `json.py` does not mean that file itself.
                Some(Value::Module(module)) if module.file == importer && stem(path) == name => {}
                // A folder with no `__init__.py` does not hide an installed package.
                Some(Value::Folder(_)) if is_external => {}
                Some(value) => found.push(value),
                None => {}
            }
        }
        if let Some(value) = found.iter().find(|it| matches!(it, Value::Module(_))).or(found.first()) {
            return Some(value.clone());
        }
        // The project's own folder may be the package.
        if let Some(init) = self.init_file(importer, self.python_folder(importer, ""))
            && name == self.manifests().root_name
        {
            return Some(Value::Module(init));
        }
        if is_test(path) && !is_external {
            return self.tested_package(importer, name).map(Value::Module);
        }
        None
    }

    /// The folders that may be on `sys.path` when a file runs, the likeliest first.
    fn roots(&self, importer: FileId, name: &str, is_external: bool) -> Vec<String> {
        let path = self.path(importer);
        let mut roots = Vec::new();
        // A script or a test run may have any folder above it on its path. But a name that a dependency or the
        // standard library has is likelier to mean that.
        if !is_external {
            for folder in ancestors(folder_of(path)) {
                if !self.is_package(importer, folder) {
                    roots.push(folder.to_owned());
                }
            }
        }
        for root in self.manifests().python.roots_for(path, name) {
            let is_project_package = root.is_empty() && self.is_package(importer, &root);
            if !is_project_package {
                roots.push(root);
            }
        }
        roots
    }

    /// A test is run with its subject on the path, wherever that is. So it gets the only shallow package of a name.
    fn tested_package(&self, importer: FileId, name: &str) -> Option<ScopeRef> {
        let packages: Vec<ScopeRef> = self.scopes_with(shallow_packages(), NameHash::of(name)).collect();
        let [only] = packages[..] else { return None };
        let outer_folder = folder_of(folder_of(self.path(only.file)));
        if self.is_package(importer, outer_folder) { None } else { Some(only) }
    }

    /// A package comes before a module of its name, and a module before a plain folder.
    pub fn module_in_folder(&self, importer: FileId, folder: ContainerId, name: NameHash) -> Option<Value> {
        let (folder, name) = self.linked_module(importer, folder.with(name)).unwrap_or((folder, name));
        let is_folder = self.has_child(folder, name);
        if is_folder && let Some(package) = self.init_file(importer, folder.with(name)) {
            return Some(Value::Module(package));
        }
        if let Some(module) = self.scopes_with_by_name(folder, name).next() {
            return Some(Value::Module(module));
        }
        is_folder.then(|| Value::Folder(folder.with(name)))
    }

    /// The folder and the name of the real module, if this one is a symbolic link.
    fn linked_module(&self, importer: FileId, module: ContainerId) -> Option<(ContainerId, NameHash)> {
        let symlinks = &self.manifests().symlinks;
        let parts = |path: &str| {
            let name = file_name(path);
            (
                self.python_folder(importer, folder_of(path)),
                NameHash::of(name.strip_suffix(".py").unwrap_or(name)),
            )
        };
        let modules = symlinks.python_modules.get_or_init(|| {
            let entry = |(link, target): (&String, &String)| {
                let (folder, name) = parts(link);
                (folder.with(name), parts(target))
            };
            symlinks.targets.iter().map(entry).collect()
        });
        modules.get(&module).copied()
    }

    /// A submodule of the package that `file` stands for, if it is an `__init__.py`.
    pub fn python_submodule(&self, file: FileId, name: NameHash) -> Option<Value> {
        let modules = &self.language(file).modules;
        let path = self.path(file);
        if modules.style != ModuleStyle::Python || stem(path) != modules.index {
            return None;
        }
        self.module_in_folder(file, self.python_folder(file, folder_of(path)), name)
    }

    fn python_folder(&self, importer: FileId, folder: &str) -> ContainerId {
        folder_container(&self.language(importer).modules.family, folder)
    }

    /// A folder's `__init__.py`. Paths are sorted, so it comes before an `__init__.pyi`.
    fn init_file(&self, importer: FileId, folder: ContainerId) -> Option<ScopeRef> {
        self.scopes_with(folder, NameHash::of(&self.language(importer).modules.index)).next()
    }

    fn is_package(&self, importer: FileId, folder: &str) -> bool {
        self.init_file(importer, self.python_folder(importer, folder)).is_some()
    }
}
