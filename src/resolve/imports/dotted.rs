//! Modules named by their path from a root, with dots, as Python's are.

use super::{folder_of, folder_shelf, stem, upwards};
use crate::lang::files::{extension, is_test};
use crate::lang::language::Language;
use crate::lang::rules::ModuleStyle;
use crate::resolve::offers::Offer;
use crate::resolve::reader::Reader;
use crate::resolve::value::{At, FileId, Value};
use crate::syntax::model::references::FILE_SCOPE;
use crate::util::hash::NameHash;
use crate::util::text::file_name;

/// The shelf of the packages in a folder of the project's root, such as `lib/shop`.
fn shallow_shelf() -> NameHash {
    NameHash::of("shallow packages")
}

/// What a file offers by its path alone: itself to its folder, and each folder to the one above.
pub fn path_offers(path: &str, language: &Language) -> Vec<Offer> {
    let modules = &language.modules;
    if modules.style != ModuleStyle::Dotted || extension(path).is_empty() {
        return Vec::new();
    }
    let offer = |shelf, name| Offer { shelf, name: NameHash::of(name), scope: FILE_SCOPE };
    let (mut offers, mut shelf) = (Vec::new(), folder_shelf(&modules.family, ""));
    for part in folder_of(path).split('/').filter(|part| !part.is_empty()) {
        offers.push(Offer::of_inner(shelf, NameHash::of(part), FILE_SCOPE));
        shelf = shelf.with(NameHash::of(part));
    }
    if offers.len() == 2
        && stem(path) == modules.index
        && !modules.stubs.iter().any(|it| it == extension(path))
    {
        offers.push(offer(shallow_shelf(), file_name(folder_of(path))));
    }
    offers.push(offer(shelf, stem(path)));
    offers
}

impl Reader<'_> {
    fn shelf_of_folder(&self, importer: FileId, folder: &str) -> NameHash {
        folder_shelf(&self.language(importer).modules.family, folder)
    }

    /// Paths are sorted, so a source file comes before its stub.
    fn index_of(&self, importer: FileId, folder: NameHash) -> Option<At> {
        self.offered(folder, NameHash::of(&self.language(importer).modules.index)).next()
    }

    /// A package comes before a module of its name, and that before a plain folder.
    pub fn in_folder(&self, importer: FileId, folder: NameHash, name: NameHash) -> Option<Value> {
        let is_folder = self.has_inner(folder, name);
        let package = is_folder.then(|| self.index_of(importer, folder.with(name))).flatten();
        let module = package.or_else(|| self.offered_anywhere(folder, name).next());
        module.map(Value::Module).or(is_folder.then(|| Value::Folder(folder.with(name))))
    }

    /// A submodule of the package that this file stands for.
    pub fn inside(&self, file: FileId, name: NameHash) -> Option<Value> {
        let (modules, path) = (&self.language(file).modules, self.path(file));
        if modules.style != ModuleStyle::Dotted || stem(path) != modules.index {
            return None;
        }
        self.in_folder(file, self.shelf_of_folder(file, folder_of(path)), name)
    }

    pub(super) fn dotted(&self, importer: FileId, specifier: &str) -> Option<Value> {
        let dotted = specifier.trim_start_matches('.');
        let mut parts = dotted.split('.').map(str::trim).filter(|part| !part.is_empty());
        let start = match specifier.len() - dotted.len() {
            0 => self.top_module(importer, parts.next()?)?,
            dots => {
                let folder =
                    self.shelf_of_folder(importer, upwards(folder_of(self.path(importer))).nth(dots - 1)?);
                self.index_of(importer, folder).map_or(Value::Folder(folder), Value::Module)
            }
        };
        parts.map(NameHash::of).try_fold(start, |package, part| match package {
            Value::Module(module) => self.inside(module.file, part),
            Value::Folder(folder) => self.in_folder(importer, folder, part),
            _ => None,
        })
    }

    fn top_module(&self, importer: FileId, name: &str) -> Option<Value> {
        let (path, word, projects) = (self.path(importer), NameHash::of(name), &self.manifests().python);
        let is_standard =
            self.language(importer).modules.standard.split_ascii_whitespace().any(|it| it == name);
        let is_library = is_standard || projects.depends_on(path, name);
        let is_package =
            |folder: &str| self.index_of(importer, self.shelf_of_folder(importer, folder)).is_some();
        // A script or a test run may have any folder above it on its path, but a library's name is likelier the library.
        let above =
            upwards(folder_of(path)).filter(|folder| !is_library && !is_package(folder)).map(str::to_owned);
        let roots = above.chain(
            projects.roots_for(path, name).into_iter().filter(|root| !is_package(root) || !root.is_empty()),
        );
        let found =
            roots.filter_map(|root| self.in_folder(importer, self.shelf_of_folder(importer, &root), word));
        let is_wrong = |value: &Value| match value {
            Value::Module(module) => module.file == importer && stem(path) == name,
            _ => is_library,
        };
        let found: Vec<Value> = found.filter(|it| !is_wrong(it)).collect();
        let module = found.iter().find(|it| matches!(it, Value::Module(_))).or(found.first()).cloned();
        let itself = || {
            self.index_of(importer, self.shelf_of_folder(importer, ""))
                .filter(|_| name == self.manifests().root_name)
        };
        // A test is run with its subject on the path, wherever that is.
        let tested = || match self.offered(shallow_shelf(), word).collect::<Vec<_>>()[..] {
            [only]
                if is_test(path)
                    && !is_library
                    && !is_package(folder_of(folder_of(self.path(only.file)))) =>
            {
                Some(only)
            }
            _ => None,
        };
        module.or_else(|| itself().or_else(tested).map(Value::Module))
    }
}
