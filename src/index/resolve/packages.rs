//! What a project's manifests say about where its packages are. One that does not parse says nothing.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::text::{Word, file_name};

const MAX_EXTENDS: usize = 8;

#[derive(Default)]
pub struct Packages {
    /// The path of each crate's library root, by the name that code uses for it.
    pub crates: FxHashMap<Word, String>,
    /// Each npm package's folder and manifest, by its name.
    npm: FxHashMap<String, (String, Json)>,
    /// Each tsconfig or jsconfig, by its path.
    configs: std::collections::BTreeMap<String, Json>,
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Without `.` and `..`, except where it leaves the project.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')).filter(|part| !part.is_empty() && *part != ".") {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

/// What the `*` of a pattern stands for in a specifier.
fn starred<'a>(pattern: &str, specifier: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => specifier.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == specifier).then_some(""),
    }
}

fn strings(json: &Json) -> Vec<&str> {
    match json {
        Json::Array(items) => items.iter().flat_map(strings).collect(),
        Json::Object(conditions) => conditions.values().flat_map(strings).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

/// The targets of the most specific pattern that matches, as in tsconfig's `paths` and npm's `exports`.
fn mapped(patterns: &Json, specifier: &str, base: &str) -> Vec<String> {
    let matching = patterns
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(pattern, targets)| Some((starred(pattern, specifier)?, targets)));
    let best = matching.min_by_key(|(star, _)| star.len());
    best.into_iter()
        .flat_map(|(star, targets)| {
            strings(targets).into_iter().map(move |target| join(base, &target.replace('*', star)))
        })
        .collect()
}

impl Packages {
    pub fn of(manifests: &[(String, String)]) -> Self {
        let mut packages = Self::default();
        for (path, text) in manifests {
            packages.add(path, text);
        }
        packages
    }

    fn add(&mut self, path: &str, text: &str) -> Option<()> {
        let folder = folder_of(path);
        if file_name(path) == "Cargo.toml" {
            let manifest: Json = toml::from_str(text).ok()?;
            let name =
                manifest["lib"]["name"].as_str().or(manifest["package"]["name"].as_str())?.replace('-', "_");
            self.crates
                .entry(Word::of(&name))
                .or_insert(join(folder, manifest["lib"]["path"].as_str().unwrap_or("src/lib.rs")));
            return Some(());
        }
        let manifest: Json = jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()?;
        if file_name(path) == "package.json" {
            self.npm.entry(manifest["name"].as_str()?.to_owned()).or_insert((folder.to_owned(), manifest));
        } else {
            self.configs.insert(path.to_owned(), manifest);
        }
        Some(())
    }

    /// A compiler option, and the folder of the config that sets it.
    fn option<'a>(&'a self, path: &str, name: &str, depth: usize) -> Option<(&'a str, &'a Json)> {
        let (path, config) = [path.to_owned(), format!("{path}.json")]
            .iter()
            .find_map(|path| self.configs.get_key_value(path))?;
        let own = config["compilerOptions"].get(name).map(|value| (folder_of(path), value));
        // A config that only lists references leaves the options to them.
        let references = config["references"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|reference| reference["path"].as_str());
        let mut others = strings(&config["extends"])
            .into_iter()
            .rev()
            .chain(references.filter(|it| it.ends_with(".json")))
            .take(MAX_EXTENDS);
        own.or_else(|| {
            others.find_map(|other| self.option(&join(folder_of(path), other), name, depth.checked_sub(1)?))
        })
    }

    /// The paths, short of an extension, that a bare specifier may mean in a folder.
    pub fn paths(&self, folder: &str, specifier: &str) -> Vec<String> {
        let upwards = std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| folder_of(it)));
        let config = upwards
            .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| join(folder, name)))
            .find(|it| self.configs.contains_key(it));
        let option = |name| self.option(config.as_ref()?, name, MAX_EXTENDS / 2);
        let base = option("baseUrl").and_then(|(folder, url)| Some(join(folder, url.as_str()?)));
        let mut paths = option("paths")
            .map(|(folder, patterns)| mapped(patterns, specifier, base.as_deref().unwrap_or(folder)))
            .unwrap_or_default();
        paths.extend(base.map(|base| join(&base, specifier)));

        let name_parts = if specifier.starts_with('@') { 2 } else { 1 };
        let (name, inside) = specifier
            .split_at(specifier.match_indices('/').nth(name_parts - 1).map_or(specifier.len(), |(at, _)| at));
        if let Some((folder, manifest)) = self.npm.get(name) {
            paths.extend(mapped(&manifest["exports"], &format!(".{inside}"), folder));
            // What the manifest names is often built, and so not in the index.
            paths.extend([join(folder, &format!("src/{inside}")), join(folder, inside)]);
            let entries = ["main", "module", "types"]
                .into_iter()
                .filter_map(|key| manifest[key].as_str())
                .filter(|_| inside.is_empty());
            paths.extend(entries.map(|entry| join(folder, entry)));
        }
        paths
    }
}
