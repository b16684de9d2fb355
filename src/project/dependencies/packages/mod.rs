//! Where a project's packages are installed, with a file for each language.

mod cargo;
mod composer;
pub mod go;
pub mod npm;
pub mod python;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::lang::dialect::Dialect;
use crate::lang::rules::ModuleStyle;
use crate::project::file::Package;
use crate::store::canonical;
use crate::util::text::{self, file_name};

/// A lock file of a large workspace has a few megabytes.
const MAX_MANIFEST_BYTES: usize = 32 << 20;
const MAX_LABEL_BYTES: usize = 100;

/// Which of a JavaScript package's files an import is followed to.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// Its declarations, or its code if it has none.
    Declarations,
    Code,
}

pub struct Packages {
    root: PathBuf,
    /// Each package that an import has led to, with its folder.
    entered: RefCell<Vec<(Package, PathBuf)>>,
    /// Each manifest and lock file that has been read. One that is missing or does not parse is null.
    manifests: RefCell<FxHashMap<PathBuf, Rc<Json>>>,
    /// The lock file or `go.mod` of the project that the search set out from.
    origin: RefCell<FxHashMap<&'static str, PathBuf>>,
}

/// The language whose packages are installed for the folder of this manifest.
pub fn style_of_manifest(path: &str) -> Option<ModuleStyle> {
    match file_name(path) {
        "composer.json" => Some(ModuleStyle::Namespaces),
        _ => Dialect::of_manifest(path)
            .map(|it| it.language().modules.style)
            .filter(|it| *it != ModuleStyle::Namespaces),
    }
}

fn read(file: &Path) -> Option<String> {
    text::read(file, MAX_MANIFEST_BYTES).ok()
}

impl Packages {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            entered: RefCell::default(),
            manifests: RefCell::default(),
            origin: RefCell::default(),
        }
    }

    /// The package that a file is in, and its folder.
    pub fn around(&self, file: &Path) -> Option<(Package, PathBuf)> {
        let entered = self.entered.borrow();
        let innermost = entered
            .iter()
            .filter(|(_, folder)| file.starts_with(folder))
            .max_by_key(|(_, it)| it.as_os_str().len());
        innermost.cloned().or_else(|| python::distribution_of(file))
    }

    fn enter(&self, name: &str, version: Option<&str>, folder: &Path) {
        let folder = canonical(folder);
        // A package of the project's own workspace is linked into `node_modules` too.
        let is_own = folder.strip_prefix(&self.root).is_ok_and(|inside| {
            !inside.iter().any(|part| {
                part == "node_modules" || part == "vendor" || part.to_string_lossy().starts_with('.')
            })
        });
        if !is_own && !self.entered.borrow().iter().any(|(_, known)| *known == folder) {
            self.entered.borrow_mut().push((package(name, version), folder));
        }
    }

    /// A folder, and those above it in the project.
    fn folders_around<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        folder.ancestors().take_while(|it| it.starts_with(&self.root))
    }

    /// The nearest file of this name above a folder of the project. For a folder in a package, it is the one that was
    /// found last, as the project's own decides the versions of all its dependencies.
    fn deciding_file(&self, folder: &Path, name: &'static str) -> Option<PathBuf> {
        if self.around(folder).is_none() {
            let nearest = self.folders_around(folder).map(|it| it.join(name)).find(|it| it.is_file())?;
            self.origin.borrow_mut().insert(name, nearest);
        }
        self.origin.borrow().get(name).cloned()
    }

    fn manifest(&self, file: &Path, parse: fn(&str) -> Result<Json>) -> Rc<Json> {
        let load = || Rc::new(read(file).and_then(|text| parse(&text).ok()).unwrap_or_default());
        self.manifests.borrow_mut().entry(file.to_owned()).or_insert_with(load).clone()
    }
}

/// The name and the version come from a package's own files, and end up in a heading.
fn package(name: &str, version: Option<&str>) -> Package {
    let label = |text: &str| text::abbreviate(&text.replace(char::is_whitespace, ""), MAX_LABEL_BYTES);
    Package { name: label(name), version: version.map(label) }
}

/// A folder that a variable names, or else one in the home folder.
fn tool_home(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).and_then(|paths| std::env::split_paths(&paths).next());
    named.filter(|it| it.is_absolute()).or_else(|| Some(std::env::home_dir()?.join(usual)))
}
