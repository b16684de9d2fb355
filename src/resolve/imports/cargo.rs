//! Which crate of the project a name means, by each `Cargo.toml`.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{folder_of, join, upwards};
use crate::util::hash::NameHash;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// Each manifest, by its folder.
#[derive(Default)]
pub struct Crates {
    manifests: BTreeMap<String, Json>,
    /// For each folder, the names that its code may use for other crates, with the folder of each. Made on first use.
    names: std::sync::OnceLock<rustc_hash::FxHashMap<(Option<NameHash>, NameHash), String>>,
}

fn entries(table: &Json) -> impl Iterator<Item = (&String, &Json)> {
    table.as_object().into_iter().flatten()
}

impl Crates {
    pub fn add(&mut self, path: &str, text: &str) {
        self.manifests
            .extend(toml::from_str(text).ok().map(|manifest| (folder_of(path).to_owned(), manifest)));
    }

    /// The path of the library that a name means in a crate's folder. Code in no crate may name any.
    pub fn root_of(&self, from: Option<&str>, name: NameHash) -> Option<String> {
        let folder =
            self.names.get_or_init(|| self.all_names().collect()).get(&(from.map(NameHash::of), name))?;
        Some(join(folder, self.manifests.get(folder)?["lib"]["path"].as_str().unwrap_or("src/lib.rs")))
    }

    fn all_names(&self) -> impl Iterator<Item = ((Option<NameHash>, NameHash), String)> {
        self.manifests.iter().flat_map(|(folder, manifest)| {
            let tables =
                std::iter::once(manifest).chain(entries(&manifest["target"]).map(|(_, target)| target));
            let dependencies =
                tables.flat_map(|table| DEPENDENCY_TABLES.map(|key| &table[key])).flat_map(entries);
            let named = dependencies.filter_map(|(key, entry)| self.dependency(folder, key, entry));
            let own = self.library_name(folder).map(|name| (name, folder.clone()));
            let for_all = own.clone().map(|(name, folder)| ((None, name), folder));
            named.chain(own).map(|(name, target)| ((Some(NameHash::of(folder)), name), target)).chain(for_all)
        })
    }

    fn library_name(&self, folder: &str) -> Option<NameHash> {
        let manifest = self.manifests.get(folder)?;
        Some(NameHash::of(
            &manifest["lib"]["name"].as_str().or(manifest["package"]["name"].as_str())?.replace('-', "_"),
        ))
    }

    /// Its name in code, and its folder. `None` for one from a registry.
    fn dependency(&self, from: &str, key: &str, entry: &Json) -> Option<(NameHash, String)> {
        let above = || upwards(from).filter_map(|folder| Some((folder, self.manifests.get(folder)?)));
        let (base, entry) = match entry["workspace"].as_bool() {
            Some(true) => {
                above().find_map(|(folder, it)| Some((folder, it["workspace"]["dependencies"].get(key)?)))?
            }
            _ => (from, entry),
        };
        let package = entry["package"].as_str();
        let patched = || {
            let mut patches =
                above().flat_map(|(folder, it)| entries(&it["patch"]).map(move |(_, table)| (folder, table)));
            patches.find_map(|(folder, table)| {
                Some(join(folder, table[package.unwrap_or(key)]["path"].as_str()?))
            })
        };
        let folder = entry["path"].as_str().map(|path| join(base, path)).or_else(patched)?;
        let name = if package.is_some() {
            NameHash::of(&key.replace('-', "_"))
        } else {
            self.library_name(&folder)?
        };
        Some((name, folder))
    }
}
