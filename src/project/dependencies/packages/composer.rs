//! The packages in Composer's `vendor` folder, by the `autoload` table of each.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::Packages;
use crate::resolve::manifests::json::{entries, from_json, strings};
use crate::util::text::is_word_part;

impl Packages {
    /// The files that may define a class or a function of a namespace, for code in a folder.
    pub fn composer_files(&self, folder: &Path, namespace: &[String], name: &str) -> Vec<PathBuf> {
        let Some(vendor) = self.vendor_folder(folder).filter(|_| name.chars().all(is_word_part)) else {
            return Vec::new();
        };
        let mut installed = self.manifest(&vendor.join("composer/installed.json"), from_json);
        if installed.is_null() {
            installed = self.manifest(&vendor.with_file_name("composer.lock"), from_json);
        }
        // Composer 1 wrote the list alone.
        let lists = [&installed["packages"], &installed["packages-dev"], &*installed];
        let class: String = namespace.iter().flat_map(|part| [part, "\\"]).chain([name]).collect();
        let mut files = Vec::new();
        for entry in lists.into_iter().filter_map(Json::as_array).flatten() {
            let Some(package) = entry["name"].as_str() else { continue };
            let folder = match entry["install-path"].as_str() {
                Some(path) => vendor.join("composer").join(path),
                None => vendor.join(package),
            };
            let found = match entry.get("autoload") {
                Some(autoload) => autoloaded(&folder, autoload, &class, name),
                None => autoloaded(
                    &folder,
                    &self.manifest(&folder.join("composer.json"), from_json)["autoload"],
                    &class,
                    name,
                ),
            };
            if !found.is_empty() {
                self.enter(package, entry["version"].as_str(), &folder);
            }
            files.extend(found);
        }
        files
    }

    fn vendor_folder(&self, folder: &Path) -> Option<PathBuf> {
        self.folders_around(folder).find_map(|project| {
            let manifest = self.manifest(&project.join("composer.json"), from_json);
            let vendor = project.join(manifest["config"]["vendor-dir"].as_str().unwrap_or("vendor"));
            (vendor.join("composer").is_dir() || (vendor.is_dir() && !manifest.is_null())).then_some(vendor)
        })
    }
}

/// `class` is a full name, and `name` its last part.
fn autoloaded(package: &Path, autoload: &Json, class: &str, name: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        strings(&autoload["files"]).into_iter().map(|path| package.join(path)).collect();
    for (table, keeps_prefix) in [("psr-4", false), ("psr-0", true)] {
        for (prefix, folders) in entries(&autoload[table]) {
            let Some(rest) = class.strip_prefix(prefix.as_str()) else { continue };
            let path = if keeps_prefix { class.replace(['\\', '_'], "/") } else { rest.replace('\\', "/") };
            let file = format!("{}.php", path.trim_start_matches('/'));
            files.extend(strings(folders).into_iter().map(|folder| package.join(folder).join(&file)));
        }
    }
    let file_name = format!("{name}.php");
    for listed in strings(&autoload["classmap"]) {
        let walk = ignore::WalkBuilder::new(package.join(listed)).standard_filters(false).build().flatten();
        files.extend(walk.filter(|it| it.file_name() == file_name.as_str()).map(ignore::DirEntry::into_path));
    }
    files.retain(|file| file.is_file());
    files
}
