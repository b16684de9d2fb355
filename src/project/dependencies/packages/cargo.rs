//! The crates that `Cargo.lock` names, in Cargo's own folder or in `vendor`.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::{Packages, tool_home};
use crate::resolve::manifests::json::{entries, from_toml, strings};
use crate::store;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
/// Cargo names a checkout by the start of its commit's id.
const CHECKOUT_NAME_BYTES: usize = 7;
/// How deep in a repository a crate is looked for.
const MAX_CRATE_DEPTH: usize = 4;

/// Code writes `serde-json` as `serde_json`.
fn is_same_name(a: &str, b: &str) -> bool {
    a.replace('-', "_") == b.replace('-', "_")
}

impl Packages {
    /// The root file of the crate that code in a folder knows by a name.
    pub fn crate_root(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let lock_file = self.deciding_file(folder, "Cargo.lock")?;
        let lock = self.manifest(&lock_file, from_toml);
        let locked = lock["package"].as_array()?;
        let user = self.manifest(
            &folder.ancestors().map(|it| it.join("Cargo.toml")).find(|it| it.is_file())?,
            from_toml,
        );
        let workspace = self.manifest(&lock_file.with_file_name("Cargo.toml"), from_toml);
        let package = renamed(&user, name).or_else(|| renamed(&workspace["workspace"], name)).unwrap_or(name);

        // Where the lock file has several versions, the user's own entry says `name version`.
        let is_user = |it: &&Json| {
            let version = &user["package"]["version"];
            it["name"] == user["package"]["name"] && (!version.is_string() || it["version"] == *version)
        };
        let required: Vec<&str> =
            locked.iter().filter(is_user).flat_map(|it| strings(&it["dependencies"])).collect();
        let mut candidates: Vec<(&str, &str, &str)> = locked
            .iter()
            .filter_map(|it| Some((it["name"].as_str()?, it["version"].as_str()?, it["source"].as_str()?)))
            .collect();
        // A library may have another name than its package, as `md5` has in `md-5`.
        candidates.retain(|(own, ..)| is_same_name(own, package) || own.replace('-', "") == package);
        candidates.reverse();
        candidates.sort_by_key(|(own, version, _)| {
            !required.iter().any(|it| it.split(' ').take(2).eq([*own, *version]))
        });
        let (package, version, source) = *candidates.first()?;

        let crate_folder = self.crate_folder(lock_file.parent()?, package, version, source)?;
        self.enter(package, Some(version), &crate_folder);
        let manifest = self.manifest(&crate_folder.join("Cargo.toml"), from_toml);
        Some(crate_folder.join(manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs")))
    }

    fn crate_folder(&self, project: &Path, name: &str, version: &str, source: &str) -> Option<PathBuf> {
        let package_in = |folder: &Path, key: &str| {
            self.manifest(&folder.join("Cargo.toml"), from_toml)["package"][key].clone()
        };
        let with_version = format!("{name}-{version}");
        let mut vendored = [&with_version, name].into_iter().map(|it| project.join("vendor").join(it));
        if let Some(folder) = vendored.find(|it| package_in(it, "version") == version) {
            return Some(folder);
        }
        let home = tool_home("CARGO_HOME", ".cargo")?;
        let Some((_, commit)) = source.strip_prefix("git+").and_then(|it| it.rsplit_once('#')) else {
            return store::entries(&home.join("registry/src"))
                .into_iter()
                .map(|it| it.join(&with_version))
                .find(|it| it.is_dir());
        };
        let checkout = commit.get(..CHECKOUT_NAME_BYTES)?;
        let checkout = store::entries(&home.join("git/checkouts"))
            .into_iter()
            .map(|it| it.join(checkout))
            .find(|it| it.is_dir())?;
        let walk = ignore::WalkBuilder::new(checkout).max_depth(Some(MAX_CRATE_DEPTH)).build().flatten();
        walk.map(ignore::DirEntry::into_path).find(|it| it.is_dir() && package_in(it, "name") == name)
    }
}

/// The package that a manifest gives this new name to.
fn renamed<'a>(manifest: &'a Json, name: &str) -> Option<&'a str> {
    let sections = std::iter::once(manifest).chain(entries(&manifest["target"]).map(|(_, target)| target));
    let mut dependencies =
        sections.flat_map(|section| DEPENDENCY_TABLES.iter().flat_map(|table| entries(&section[table])));
    dependencies.find(|(key, _)| is_same_name(key, name))?.1["package"].as_str()
}
