//! An import's specifier to a module, with a file for each way of naming modules and each kind of manifest.

mod cargo;
mod declared;
mod dotted;
mod folders;
mod npm;
mod paths;
mod pyproject;
mod tsconfig;

use rustc_hash::FxHashSet;

use super::reader::Reader;
use super::value::{At, Value};
use crate::lang::dialect::Dialect;
use crate::lang::rules::ModuleStyle;
use crate::util::hash::NameHash;
use crate::util::text::file_name;
pub use dotted::path_offers;

/// What a project's manifests say about where its packages are. One that does not parse says nothing.
#[derive(Default)]
pub struct Manifests {
    /// The project's own folder, for when it is itself a package.
    root_name: String,
    /// Each folder that has a manifest, with the manifest's language.
    projects: FxHashSet<(&'static str, NameHash)>,
    cargo: cargo::Crates,
    go: folders::GoModules,
    npm: npm::Packages,
    python: pyproject::Projects,
    tsconfig: tsconfig::Configs,
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A folder, and then each above it.
fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| folder_of(it)))
}

/// Without `.` and `..`, except where it leaves the project.
fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')).filter(|part| !part.is_empty() && *part != ".") {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// A file's name without its last extension.
fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

/// The shelf of what a folder holds in one family of languages.
pub fn folder_shelf(family: &str, folder: &str) -> NameHash {
    folder
        .split('/')
        .filter(|part| !part.is_empty())
        .fold(NameHash::of(family), |shelf, part| shelf.with(NameHash::of(part)))
}

impl Manifests {
    /// `files` are paths with their text, in order.
    pub fn of(files: &[(&str, String)], root_name: &str) -> Self {
        let mut all = Self { root_name: root_name.to_owned(), ..Self::default() };
        for (path, text) in files {
            let Some(dialect) = Dialect::of_manifest(path) else { continue };
            all.projects.insert((dialect.language_name(), NameHash::of(folder_of(path))));
            match dialect.language().modules.style {
                ModuleStyle::Declared => all.cargo.add(path, text),
                ModuleStyle::Dotted => all.python.add(path, text),
                ModuleStyle::Folders => all.go.add(path, text),
                ModuleStyle::Paths if file_name(path).contains("config") => all.tsconfig.add(path, text),
                ModuleStyle::Paths => all.npm.add(path, text),
                ModuleStyle::Namespaces | ModuleStyle::None => {}
            }
        }
        all
    }

    /// The nearest folder above a file that has a manifest of its language.
    pub fn project_of<'p>(&self, dialect: Dialect, path: &'p str) -> Option<&'p str> {
        upwards(folder_of(path))
            .find(|folder| self.projects.contains(&(dialect.language_name(), NameHash::of(folder))))
    }
}

impl Reader<'_> {
    pub fn imported(&self, from: At, specifier: &str) -> Value {
        let style = self.language(from.file).modules.style;
        let found = match style {
            _ if self.is_library(from.file) => return Value::Foreign(None),
            ModuleStyle::None => None,
            ModuleStyle::Dotted => self.dotted(from.file, specifier),
            ModuleStyle::Declared => self.relative_module(from, specifier).map(Value::Module),
            ModuleStyle::Paths => self.by_path(from.file, specifier).map(|file| Value::Module(At::top(file))),
            ModuleStyle::Namespaces if specifier.is_empty() => {
                self.top_shelf(from.file).map(Value::Namespace)
            }
            ModuleStyle::Namespaces => {
                let included = self.file(&join(folder_of(self.path(from.file)), specifier));
                included.map(|file| Value::Module(At::top(file)))
            }
            ModuleStyle::Folders => self.by_import_path(from.file, specifier).map(Value::Namespace),
        };
        let is_own = specifier.starts_with('.') || style == ModuleStyle::Declared;
        found.unwrap_or(if is_own { Value::Unknown } else { Value::Foreign(None) })
    }
}
