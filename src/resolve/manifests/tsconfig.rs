//! The `paths` and `baseUrl` that hold for a file, by each tsconfig or jsconfig.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;

use super::json::{from_json, strings, values_at};
use super::npm::{Packages, mapped};
use crate::resolve::paths::{ancestors, folder_of, join};
use crate::util::text::fits_any;

/// How many other configs one may take options from, and how long a chain of them may be.
const MAX_EXTENDED: usize = 6;
const MAX_DEPTH: usize = 5;
/// Stands for the folder of the config that is in force, even in one that it extends.
const CONFIG_DIR: &str = "${configDir}";

/// Each config, by its path.
#[derive(Default, serde::Serialize)]
pub struct Configs(BTreeMap<String, Json>);

struct Setting<'a> {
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

    /// The value at a JSON pointer in the config at `path`, or in one that it extends, up to `depth` steps away.
    fn setting<'a>(
        &'a self,
        packages: &Packages,
        path: &'a str,
        pointer: &str,
        depth: usize,
    ) -> Option<Setting<'a>> {
        let config = self.0.get(path)?;
        let folder = folder_of(path);
        if let Some(value) = config.pointer(pointer) {
            return Some(Setting { value, folder });
        }
        let depth = depth.checked_sub(1)?;
        // Of several that it extends, the last one wins.
        let mut bases = strings(&config["extends"]).into_iter().rev().take(MAX_EXTENDED);
        bases.find_map(|base| self.setting(packages, self.named(packages, folder, base)?, pointer, depth))
    }

    /// The configs that a file is compiled by. The nearest `tsconfig.json` is, unless it leaves the file to those
    /// that it refers to, or to others beside it.
    pub fn in_force(&self, packages: &Packages, file: &str) -> Vec<&String> {
        let nearest = ancestors(folder_of(file))
            .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| join(folder, name)))
            .find_map(|path| self.0.get_key_value(&path));
        let Some((main, config)) = nearest else { return Vec::new() };
        if self.includes(packages, main, file) {
            return vec![main];
        }
        let folder = folder_of(main);
        let references = values_at(config, "references.*.path").into_iter().filter_map(Json::as_str);
        let mut others: Vec<&String> = references.filter_map(|it| self.named(packages, folder, it)).collect();
        others.retain(|path| self.includes(packages, path, file));
        if others.is_empty() {
            let start = join(folder, "tsconfig.");
            let beside =
                self.0.range(start.clone()..).map(|(path, _)| path).take_while(|it| it.starts_with(&start));
            others.extend(beside.filter(|path| self.includes(packages, path, file)));
        }
        if others.is_empty() { vec![main] } else { others }
    }

    fn includes(&self, packages: &Packages, config: &str, file: &str) -> bool {
        let holds = |pointer| {
            let Setting { value, folder } = self.setting(packages, config, pointer, MAX_DEPTH)?;
            Some(strings(value).into_iter().any(|pattern| covers(&locate(config, folder, pattern), file)))
        };
        let files = holds("/files");
        let is_included = holds("/include").unwrap_or(files.is_none() && covers(folder_of(config), file));
        files == Some(true) || (is_included && holds("/exclude") != Some(true))
    }

    /// The paths, perhaps short of an extension, that a bare specifier may mean by one config.
    pub fn paths(&self, packages: &Packages, config: &str, specifier: &str) -> Vec<String> {
        let setting = |pointer| self.setting(packages, config, pointer, MAX_DEPTH);
        let base_url = setting("/compilerOptions/baseUrl")
            .and_then(|url| Some(locate(config, url.folder, url.value.as_str()?)));
        let mut paths = Vec::new();
        if let Some(patterns) = setting("/compilerOptions/paths") {
            let base = base_url.as_deref().unwrap_or(patterns.folder);
            for target in mapped(patterns.value, specifier) {
                paths.push(locate(config, base, &target));
            }
        }
        if let Some(base_url) = base_url {
            paths.push(join(&base_url, specifier));
        }
        paths
    }
}

/// A path that starts at the folder `base`, where `config` is in force.
fn locate(config: &str, base: &str, path: &str) -> String {
    match path.strip_prefix(CONFIG_DIR) {
        Some(rest) => join(folder_of(config), rest),
        None => join(base, path),
    }
}

/// Whether a pattern of `include` fits a file, or a folder above it.
fn covers(pattern: &str, file: &str) -> bool {
    fn fits(pattern: &[&str], file: &[&str]) -> bool {
        match (pattern, file) {
            ([], _) => true,
            (["**", rest @ ..], _) => (0..file.len()).any(|skipped| fits(rest, &file[skipped..])),
            ([first, rest @ ..], [name, deeper @ ..]) => fits_any([first], name) && fits(rest, deeper),
            (_, []) => false,
        }
    }
    let mut parts: Vec<&str> = pattern.split('/').filter(|part| !part.is_empty()).collect();
    parts.dedup_by(|a, b| *a == "**" && *b == "**");
    fits(&parts, &file.split('/').collect::<Vec<_>>())
}
