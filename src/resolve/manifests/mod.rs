//! What a project's manifests say about where its packages are, with a file for each kind of manifest.

mod aliases;
mod cargo;
mod go;
pub mod json;
pub mod npm;
mod python;
mod setup_py;
mod tsconfig;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::paths::{ancestors, folder_of};
use super::symlinks::Symlinks;
use crate::lang::dialect::Dialect;
use crate::lang::rules::ModuleStyle;
use crate::util::hash::{ContentHash, PathHash};
use crate::util::text::file_name;

#[derive(Default)]
pub struct Manifests {
    /// The name of the project's own folder, for when that is itself a Python package.
    pub(super) root_name: String,
    /// These too say where a module is, and any import may pass through one.
    pub(super) symlinks: Symlinks,
    /// Each folder that has a manifest, with the manifest's language.
    projects: FxHashSet<(&'static str, PathHash)>,
    pub(super) aliases: aliases::Aliases,
    pub(super) cargo: cargo::Crates,
    pub(super) go: go::Modules,
    pub(super) npm: npm::Packages,
    pub(super) python: python::Projects,
    pub(super) tsconfig: tsconfig::Configs,
}

impl Manifests {
    pub fn new(root_name: &str, symlinks: Symlinks) -> Self {
        Self { root_name: root_name.to_owned(), symlinks, ..Self::default() }
    }

    /// Reads one manifest. Add them in order of path. One that does not parse still marks its folder as a project.
    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        let Some(dialect) = Dialect::of_manifest(path) else { return Ok(()) };
        if file_name(path).contains(".config.") && !path.ends_with(".json") {
            self.aliases.add(path, text);
            return Ok(());
        }
        self.projects.insert((dialect.language_name(), PathHash::of(folder_of(path))));
        match dialect.language().modules.style {
            ModuleStyle::Rust => self.cargo.add(path, text),
            ModuleStyle::Python => self.python.add(path, text),
            ModuleStyle::Go => self.go.add(path, text),
            ModuleStyle::JavaScript if file_name(path).contains("config") => self.tsconfig.add(path, text),
            ModuleStyle::JavaScript => self.npm.add(path, text),
            ModuleStyle::Namespaces | ModuleStyle::None => Ok(()),
        }
    }

    /// A hash of all that is taken from one manifest. While it stays the same, so does every import.
    pub fn meaning(path: &str, text: &str) -> ContentHash {
        let mut alone = Self::default();
        // What an error leaves is what the resolver gets.
        let _ = alone.add(path, text);
        let Self { aliases, cargo, go, npm, python, tsconfig, root_name: _, symlinks: _, projects: _ } =
            alone;
        match serde_json::to_vec(&(aliases, cargo, go, npm, python, tsconfig)) {
            Ok(bytes) => ContentHash::of_bytes(&bytes),
            Err(_) => ContentHash::of(text),
        }
    }

    /// The nearest folder above a file that has a manifest of its language.
    pub(super) fn project_of<'p>(&self, dialect: Dialect, path: &'p str) -> Option<&'p str> {
        ancestors(folder_of(path))
            .find(|folder| self.projects.contains(&(dialect.language_name(), PathHash::of(folder))))
    }
}
