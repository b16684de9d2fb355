//! Which crate of the project a name means, by each `Cargo.toml`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::json::{entries, from_toml, without};
use crate::resolve::paths::{ancestors, folder_of, join};
use crate::util::hash::{NameHash, PathHash};

/// These often change, and say nothing of where a crate is.
const UNUSED: [&str; 5] = ["/package/version", "/workspace/package", "/features", "/profile", "/lints"];
const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Default, serde::Serialize)]
pub struct Crates {
    /// Each manifest, by its folder.
    manifests: BTreeMap<String, Json>,
    /// The folder of the crate that each name means. It is made on first use, when all manifests are in.
    #[serde(skip)]
    folders: OnceLock<FxHashMap<CrateName, String>>,
}

/// A crate's name, as some code uses it.
#[derive(PartialEq, Eq, Hash)]
struct CrateName {
    /// The folder of the crate that the code is in. `None` for code in no crate, which may name any.
    used_in: Option<PathHash>,
    name: NameHash,
}

/// A dependency that is part of the project.
struct Dependency {
    /// Its name in code.
    name: NameHash,
    folder: String,
}

/// Code writes `serde-json` as `serde_json`.
fn name_in_code(name: &str) -> NameHash {
    NameHash::of(&name.replace('-', "_"))
}

impl Crates {
    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        let manifest = without(from_toml(text)?, &UNUSED);
        self.manifests.insert(folder_of(path).to_owned(), manifest);
        Ok(())
    }

    /// The path of the root file of the library that a name means to the crate in the folder `from`.
    pub fn root_of(&self, from: Option<&str>, name: NameHash) -> Option<String> {
        let folders = self.folders.get_or_init(|| self.all_folders());
        let folder = folders.get(&CrateName { used_in: from.map(PathHash::of), name })?;
        let root = self.manifests.get(folder)?["lib"]["path"].as_str().unwrap_or("src/lib.rs");
        Some(join(folder, root))
    }

    fn all_folders(&self) -> FxHashMap<CrateName, String> {
        let mut folders = FxHashMap::default();
        for (folder, manifest) in &self.manifests {
            let used_in = Some(PathHash::of(folder));
            let targets = entries(&manifest["target"]).map(|(_, target)| target);
            for section in std::iter::once(manifest).chain(targets) {
                for (key, entry) in DEPENDENCY_TABLES.iter().flat_map(|table| entries(&section[table])) {
                    if let Some(Dependency { name, folder }) = self.dependency(folder, key, entry) {
                        folders.insert(CrateName { used_in, name }, folder);
                    }
                }
            }
            // A package's tests and programs use its library by name.
            if let Some(name) = self.library_name(folder) {
                folders.insert(CrateName { used_in, name }, folder.clone());
                folders.insert(CrateName { used_in: None, name }, folder.clone());
            }
        }
        folders
    }

    fn library_name(&self, folder: &str) -> Option<NameHash> {
        let manifest = self.manifests.get(folder)?;
        manifest["lib"]["name"].as_str().or(manifest["package"]["name"].as_str()).map(name_in_code)
    }

    /// The manifests in a folder and above it, nearest first, each with its folder.
    fn around<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a Json)> {
        ancestors(folder).filter_map(|folder| Some((folder, self.manifests.get(folder)?)))
    }

    /// Reads the line `key = entry` of the manifest in the folder `from`. `None` for a crate from a registry.
    fn dependency(&self, from: &str, key: &str, entry: &Json) -> Option<Dependency> {
        let (declared_in, entry) = if entry["workspace"] == true {
            self.around(from)
                .find_map(|(folder, it)| Some((folder, it["workspace"]["dependencies"].get(key)?)))?
        } else {
            (from, entry)
        };
        // With `package`, the key is a new name for that package.
        let renamed = entry["package"].as_str();
        let folder = match entry["path"].as_str() {
            Some(path) => join(declared_in, path),
            None => self.patched_folder(from, renamed.unwrap_or(key))?,
        };
        let name = if renamed.is_some() { name_in_code(key) } else { self.library_name(&folder)? };
        Some(Dependency { name, folder })
    }

    /// The folder that a `[patch]` table puts in the place of a registry's package.
    fn patched_folder(&self, from: &str, package: &str) -> Option<String> {
        for (folder, manifest) in self.around(from) {
            for (_, patches) in entries(&manifest["patch"]) {
                if let Some(path) = patches[package]["path"].as_str() {
                    return Some(join(folder, path));
                }
            }
        }
        None
    }
}
