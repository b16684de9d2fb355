//! The packages of a workspace, by each `package.json`.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use wildmatch::WildMatch;

use super::{folder_of, join, upwards};
use crate::lang::files::{is_peripheral, is_test};
use crate::util::text::file_name;

/// What a manifest names is often built, and so not in the index. Its source is then sought in `src`.
const BUILT_FOLDERS: [&str; 7] = ["dist", "build", "lib", "out", "esm", "cjs", "types"];
const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "devDependencies", "peerDependencies"];

#[derive(Default)]
pub struct Packages {
    by_folder: BTreeMap<String, Json>,
    folders_by_name: BTreeMap<String, Vec<String>>,
    /// The patterns for each workspace's members, from the project's root.
    members: Vec<String>,
}

pub fn parsed(text: &str) -> Option<Json> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}

pub fn strings(json: &Json) -> Vec<&str> {
    match json {
        Json::Array(items) => items.iter().flat_map(strings).collect(),
        Json::Object(conditions) => conditions.values().flat_map(strings).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

/// The targets of the most specific pattern that matches, as in `exports` and tsconfig's `paths`.
pub fn mapped(patterns: &Json, specifier: &str) -> Vec<String> {
    let starred = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => specifier.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == specifier).then_some(""),
    };
    let matching = patterns
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(pattern, targets)| Some((starred(pattern)?, targets)));
    let Some((star, targets)) = matching.min_by_key(|(star, _)| star.len()) else { return Vec::new() };
    strings(targets).into_iter().map(|target| target.replace('*', star)).collect()
}

/// Each target's likely source, and then the targets as they are written.
fn with_sources(folder: &str, targets: Vec<String>) -> Vec<String> {
    let source = |target: &String| {
        let target = join("", target);
        let unbuilt: Vec<&str> = target.split('/').skip_while(|part| BUILT_FOLDERS.contains(part)).collect();
        (unbuilt.join("/") != target)
            .then(|| join(folder, &format!("src/{}", unbuilt.join("/").trim_start_matches("src/"))))
    };
    targets.iter().filter_map(source).chain(targets.iter().map(|target| join(folder, target))).collect()
}

impl Packages {
    pub fn add(&mut self, path: &str, text: &str) {
        let folder = folder_of(path);
        let Some(manifest) = parsed(text).filter(|_| path.ends_with(".json")) else {
            // The list in `pnpm-workspace.yaml`.
            let listed = text.lines().skip_while(|line| !line.starts_with("packages:")).skip(1);
            let items = listed
                .take_while(|line| !line.starts_with(char::is_alphabetic))
                .filter_map(|line| line.trim().strip_prefix('-'));
            let patterns = items.filter_map(|item| item.split_whitespace().next());
            return self.members.extend(patterns.map(|it| join(folder, it.trim_matches(['"', '\'']))));
        };
        let lists = [&manifest["workspaces"], &manifest["packages"]];
        self.members.extend(lists.into_iter().flat_map(strings).map(|pattern| join(folder, pattern)));
        if file_name(path) == "package.json" {
            if let Some(name) = manifest["name"].as_str() {
                self.folders_by_name.entry(name.to_owned()).or_default().push(folder.to_owned());
            }
            self.by_folder.insert(folder.to_owned(), manifest);
        }
    }

    fn around<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a String, &'a Json)> {
        upwards(folder).filter_map(|folder| self.by_folder.get_key_value(folder))
    }

    /// Where no workspace lists its members, any package counts but a test's or an example's.
    fn is_member(&self, folder: &str) -> bool {
        let fits = |pattern: &String| {
            WildMatch::new(pattern).matches(folder)
                && (pattern.contains("**") || pattern.matches('/').count() == folder.matches('/').count())
        };
        let is_beside = is_test(folder) || is_peripheral(folder);
        self.members.iter().any(|pattern| fits(pattern) && !(is_beside && pattern.contains("**")))
            || (self.members.is_empty() && !is_beside)
    }

    /// The folder of the package that a specifier starts with, and the rest of the specifier.
    pub fn package<'s>(&self, from: &str, specifier: &'s str) -> Option<(String, &'s str)> {
        let name_parts = if specifier.starts_with('@') { 2 } else { 1 };
        let (name, inside) = specifier
            .split_at(specifier.match_indices('/').nth(name_parts - 1).map_or(specifier.len(), |(at, _)| at));
        let linked = self.around(from).find_map(|(folder, manifest)| {
            let version = DEPENDENCY_TABLES.iter().find_map(|table| manifest[table][name].as_str())?;
            Some(join(folder, version.strip_prefix("file:").or(version.strip_prefix("link:"))?))
        });
        let own =
            || self.around(from).find(|(_, manifest)| manifest["name"] == name).map(|(folder, _)| folder);
        let member = || self.folders_by_name.get(name)?.iter().find(|folder| self.is_member(folder));
        Some((linked.or_else(|| own().or_else(member).cloned())?, inside))
    }

    /// The paths, perhaps short of an extension, that a bare specifier may mean in a folder.
    pub fn paths(&self, from: &str, specifier: &str) -> Vec<String> {
        if specifier.starts_with('#') {
            let own = self.around(from).next();
            return own
                .map(|(folder, it)| with_sources(folder, mapped(&it["imports"], specifier)))
                .unwrap_or_default();
        }
        let Some((folder, inside)) = self.package(from, specifier) else { return Vec::new() };
        let manifest = self.by_folder.get(&folder).unwrap_or(&Json::Null);
        let mut targets = mapped(&manifest["exports"], &format!(".{inside}"));
        if inside.is_empty() {
            // Without subpaths, `exports` is the package's one entry: a path, or conditions.
            let has_subpaths =
                manifest["exports"].as_object().is_some_and(|it| it.keys().any(|key| key.starts_with('.')));
            let keys =
                ["exports", "source", "module", "main", "types"].into_iter().skip(usize::from(has_subpaths));
            targets.extend(keys.flat_map(|key| strings(&manifest[key])).map(str::to_owned));
        }
        [with_sources(&folder, targets), vec![join(&folder, &format!("src/{inside}")), join(&folder, inside)]]
            .concat()
    }
}
