//! The `paths` and `baseUrl` that hold in a folder, by each tsconfig or jsconfig.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;

use super::json::{from_json, strings, values_at};
use super::npm::{Packages, mapped};
use crate::resolve::paths::{ancestors, folder_of, join};

/// How many other configs one may take options from, and how long a chain of them may be.
const MAX_EXTENDED: usize = 6;
const MAX_DEPTH: usize = 5;
/// Stands for the folder of the config that is in force, even in one that it extends.
const CONFIG_DIR: &str = "${configDir}";

/// Each config, by its path.
#[derive(Default)]
pub struct Configs(BTreeMap<String, Json>);

struct CompilerOption<'a> {
    value: &'a Json,
    /// The folder of the config that sets it, which its paths start from.
    folder: &'a str,
}

impl Configs {
    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        self.0.insert(path.to_owned(), from_json(text)?);
        Ok(())
    }

    /// The path of the config that one in the folder `from` names, by a path or as part of a package.
    fn named(&self, packages: &Packages, from: &str, name: &str) -> Option<&String> {
        let path = match packages.package(from, name) {
            Some(package) if !name.starts_with('.') => join(&package.folder, package.subpath),
            _ => join(from, name),
        };
        let paths = [path.clone(), format!("{path}.json"), join(&path, "tsconfig.json")];
        let (found, _) = paths.iter().find_map(|path| self.0.get_key_value(path))?;
        Some(found)
    }

    /// An option of the config at `path`, or of one that it extends, up to `depth` steps away.
    fn option<'a>(
        &'a self,
        packages: &Packages,
        path: &'a str,
        name: &str,
        depth: usize,
    ) -> Option<CompilerOption<'a>> {
        let config = self.0.get(path)?;
        let folder = folder_of(path);
        if let Some(value) = config["compilerOptions"].get(name) {
            return Some(CompilerOption { value, folder });
        }
        let depth = depth.checked_sub(1)?;
        // Of several that it extends, the last one wins.
        let mut others = strings(&config["extends"]);
        others.reverse();
        // A config that only lists references leaves the options to them.
        let references = values_at(config, "references.*.path").into_iter().filter_map(Json::as_str);
        others.extend(references.filter(|it| it.ends_with(".json")));
        others.truncate(MAX_EXTENDED);
        others
            .iter()
            .find_map(|other| self.option(packages, self.named(packages, folder, other)?, name, depth))
    }

    /// The paths, perhaps short of an extension, that a bare specifier may mean in a folder.
    pub fn paths(&self, packages: &Packages, folder: &str, specifier: &str) -> Vec<String> {
        let mut configs = ancestors(folder)
            .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| join(folder, name)));
        let Some(config) = configs.find(|it| self.0.contains_key(it)) else { return Vec::new() };
        let option = |name| self.option(packages, &config, name, MAX_DEPTH);
        let locate = |base: &str, path: &str| match path.strip_prefix(CONFIG_DIR) {
            Some(rest) => join(folder_of(&config), rest),
            None => join(base, path),
        };
        let base_url = option("baseUrl").and_then(|url| Some(locate(url.folder, url.value.as_str()?)));
        let mut paths = Vec::new();
        if let Some(patterns) = option("paths") {
            let base = base_url.as_deref().unwrap_or(patterns.folder);
            for target in mapped(patterns.value, specifier) {
                paths.push(locate(base, &target));
            }
        }
        if let Some(base_url) = base_url {
            paths.push(join(&base_url, specifier));
        }
        paths
    }
}
