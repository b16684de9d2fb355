//! The `paths` and `baseUrl` that hold in a folder, by each tsconfig or jsconfig.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::npm::{Packages, mapped, parsed, strings};
use super::{folder_of, join, upwards};

const MAX_EXTENDED: usize = 6;
const MAX_DEPTH: usize = 5;
/// Stands for the folder of the config that is in force, even in one that it extends.
const CONFIG_DIR: &str = "${configDir}";

/// By path.
#[derive(Default)]
pub struct Configs(BTreeMap<String, Json>);

impl Configs {
    pub fn add(&mut self, path: &str, text: &str) {
        self.0.extend(parsed(text).map(|config| (path.to_owned(), config)));
    }

    /// The config that another names, by a path or as part of a package.
    fn named(&self, packages: &Packages, from: &str, name: &str) -> Option<&String> {
        let package = packages.package(from, name).filter(|_| !name.starts_with('.'));
        let path = package.map_or_else(|| join(from, name), |(folder, inside)| join(&folder, inside));
        let paths = [path.clone(), format!("{path}.json"), join(&path, "tsconfig.json")];
        paths.iter().find_map(|path| Some(self.0.get_key_value(path)?.0))
    }

    /// A compiler option, and the folder of the config that sets it.
    fn option<'a>(
        &'a self,
        packages: &Packages,
        path: &'a str,
        name: &str,
        depth: usize,
    ) -> Option<(&'a str, &'a Json)> {
        let (folder, config) = (folder_of(path), self.0.get(path)?);
        // A config that only lists references leaves the options to them.
        let references =
            config["references"].as_array().into_iter().flatten().filter_map(|it| it["path"].as_str());
        let others = strings(&config["extends"])
            .into_iter()
            .rev()
            .chain(references.filter(|it| it.ends_with(".json")));
        let inherited =
            |other| self.option(packages, self.named(packages, folder, other)?, name, depth.checked_sub(1)?);
        let own = config["compilerOptions"].get(name).map(|value| (folder, value));
        own.or_else(|| others.take(MAX_EXTENDED).find_map(inherited))
    }

    /// The paths, perhaps short of an extension, that a bare specifier may mean in a folder.
    pub fn paths(&self, packages: &Packages, folder: &str, specifier: &str) -> Vec<String> {
        let mut configs = upwards(folder)
            .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| join(folder, name)));
        let Some(config) = configs.find(|it| self.0.contains_key(it)) else { return Vec::new() };
        let option = |name| self.option(packages, &config, name, MAX_DEPTH);
        let place = |base: &str, path: &str| match path.strip_prefix(CONFIG_DIR) {
            Some(rest) => join(folder_of(&config), rest),
            None => join(base, path),
        };
        let base = option("baseUrl").and_then(|(folder, url)| Some(place(folder, url.as_str()?)));
        let mut paths = Vec::new();
        if let Some((folder, patterns)) = option("paths") {
            paths.extend(
                mapped(patterns, specifier)
                    .iter()
                    .map(|target| place(base.as_deref().unwrap_or(folder), target)),
            );
        }
        paths.extend(base.map(|base| join(&base, specifier)));
        paths
    }
}
