//! The packages of a JavaScript workspace, by each `package.json`, `pnpm-workspace.yaml` and `lerna.json`.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value as Json;

use super::json::{entries, from_json, from_yaml, strings, without};
use crate::lang::files::{is_peripheral, is_test};
use crate::resolve::paths::{ancestors, folder_of, join};
use crate::util::text::file_name;

/// What a manifest names is often built into one of these, and so is not indexed. Its source is sought in `src`.
const BUILT_FOLDERS: [&str; 7] = ["dist", "build", "lib", "out", "esm", "cjs", "types"];
/// These often change, and say nothing of where a package is.
const UNUSED: [&str; 3] = ["/version", "/scripts", "/description"];
const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "devDependencies", "peerDependencies"];
/// The keys beside `exports` that may name a package's entry, the best first.
const ENTRY_KEYS: [&str; 4] = ["source", "module", "main", "types"];

#[derive(Default, serde::Serialize)]
pub struct Packages {
    /// Each `package.json`.
    by_folder: BTreeMap<String, Json>,
    folders_by_name: BTreeMap<String, Vec<String>>,
    /// The patterns for the folders of each workspace's members, from the project's root.
    #[serde(serialize_with = "as_patterns")]
    members: Vec<GlobMatcher>,
}

fn as_patterns<S: serde::Serializer>(globs: &[GlobMatcher], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(globs.iter().map(|it| it.glob().glob()))
}

/// A path inside a package of the project.
pub struct PackagePath<'s> {
    pub folder: String,
    /// The `/cart` of `@shop/core/cart`. It is empty for the package itself.
    pub subpath: &'s str,
}

/// Looks a specifier up in a table such as `exports`, or tsconfig's `paths`. Under `{"@/*": "src/*"}`, `@/cart`
/// gives `src/cart`. The pattern whose `*` matches the least decides.
pub fn mapped(patterns: &Json, specifier: &str) -> Vec<String> {
    let Some((star, targets)) = mapped_entry(patterns, specifier) else { return Vec::new() };
    strings(targets).into_iter().map(|target| target.replace('*', star)).collect()
}

/// What the `*` of the deciding pattern matches, and that pattern's value.
pub fn mapped_entry<'a>(patterns: &'a Json, specifier: &'a str) -> Option<(&'a str, &'a Json)> {
    let starred = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => specifier.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == specifier).then_some(""),
    };
    let matching = entries(patterns).filter_map(|(pattern, targets)| Some((starred(pattern)?, targets)));
    matching.min_by_key(|(star, _)| star.len())
}

/// The paths of a package's targets, after the likely sources of those that are built: `src/a.js` for `dist/a.js`.
fn with_sources(folder: &str, targets: &[String]) -> Vec<String> {
    let mut paths = Vec::new();
    for target in targets {
        let target = join("", target);
        let parts: Vec<&str> = target.split('/').skip_while(|part| BUILT_FOLDERS.contains(part)).collect();
        let unbuilt = parts.join("/");
        if unbuilt != target {
            paths.push(join(folder, &format!("src/{}", unbuilt.trim_start_matches("src/"))));
        }
    }
    paths.extend(targets.iter().map(|target| join(folder, target)));
    paths
}

impl Packages {
    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        let folder = folder_of(path);
        let manifest = if path.ends_with(".json") { from_json(text)? } else { from_yaml(text)? };
        let lists = [&manifest["workspaces"], &manifest["packages"]];
        let patterns: Vec<String> = lists.into_iter().flat_map(strings).map(str::to_owned).collect();
        if file_name(path) == "package.json" {
            if let Some(name) = manifest["name"].as_str() {
                self.folders_by_name.entry(name.to_owned()).or_default().push(folder.to_owned());
            }
            self.by_folder.insert(folder.to_owned(), without(manifest, &UNUSED));
        }
        for pattern in patterns {
            let pattern = join(&globset::escape(folder), &pattern);
            let glob = GlobBuilder::new(&pattern).literal_separator(true).build();
            let glob = glob.map_err(|_| anyhow!("a pattern for its workspace's packages is not valid"))?;
            self.members.push(glob.compile_matcher());
        }
        Ok(())
    }

    /// Each `package.json` in a folder and above it, nearest first, with its folder.
    fn around<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a String, &'a Json)> {
        ancestors(folder).filter_map(|folder| self.by_folder.get_key_value(folder))
    }

    /// Whether others may import the package in a folder by its name. One among tests or examples counts only if a
    /// pattern without `**` takes it. Where no workspace lists its members, any other package counts.
    fn is_member(&self, folder: &str) -> bool {
        let is_peripheral = is_test(folder) || is_peripheral(folder);
        if self.members.is_empty() {
            return !is_peripheral;
        }
        self.members.iter().any(|pattern| {
            let is_recursive = pattern.glob().glob().contains("**");
            pattern.is_match(folder) && !(is_peripheral && is_recursive)
        })
    }

    /// The package that a specifier starts with, as seen from the folder `from`.
    pub fn package<'s>(&self, from: &str, specifier: &'s str) -> Option<PackagePath<'s>> {
        // The name of a scoped package, such as `@shop/core`, has a slash of its own.
        let slashes_in_name = usize::from(specifier.starts_with('@'));
        let name_end =
            specifier.match_indices('/').nth(slashes_in_name).map_or(specifier.len(), |(at, _)| at);
        let (name, subpath) = specifier.split_at(name_end);
        Some(PackagePath { folder: self.folder_named(from, name)?, subpath })
    }

    /// A dependency on a folder comes first, then a package around the importer, and then a workspace's member.
    fn folder_named(&self, from: &str, name: &str) -> Option<String> {
        for (folder, manifest) in self.around(from) {
            if let Some(version) = DEPENDENCY_TABLES.iter().find_map(|table| manifest[table][name].as_str())
                && let Some(path) = version.strip_prefix("file:").or(version.strip_prefix("link:"))
            {
                return Some(join(folder, path));
            }
        }
        if let Some((folder, _)) = self.around(from).find(|(_, manifest)| manifest["name"] == name) {
            return Some(folder.clone());
        }
        let mut members: Vec<&String> =
            self.folders_by_name.get(name)?.iter().filter(|it| self.is_member(it)).collect();
        // Of several with one name, only one in the importer's own workspace is certain.
        for folder in ancestors(from).collect::<Vec<_>>().into_iter().rev() {
            if members.len() > 1 {
                members.retain(|member| ancestors(member).any(|above| above == folder));
            }
        }
        if let [only] = members[..] { Some(only.clone()) } else { None }
    }

    /// The paths, perhaps short of an extension, that a bare specifier may mean in the folder `from`.
    pub fn paths(&self, from: &str, specifier: &str) -> Vec<String> {
        if specifier.starts_with('#') {
            let Some((folder, manifest)) = self.around(from).next() else { return Vec::new() };
            return with_sources(folder, &mapped(&manifest["imports"], specifier));
        }
        let Some(PackagePath { folder, subpath }) = self.package(from, specifier) else { return Vec::new() };
        let manifest = self.by_folder.get(&folder).unwrap_or(&Json::Null);
        let exports = &manifest["exports"];
        let mut targets = mapped(exports, &format!(".{subpath}"));
        if subpath.is_empty() {
            let mut written = Vec::new();
            // Without subpaths, `exports` is the package's one entry: a path, or conditions.
            if !entries(exports).any(|(key, _)| key.starts_with('.')) {
                written.extend(strings(exports));
            }
            for key in ENTRY_KEYS {
                written.extend(strings(&manifest[key]));
            }
            targets.extend(written.into_iter().map(str::to_owned));
        }
        let mut paths = with_sources(&folder, &targets);
        paths.push(join(&folder, &format!("src/{subpath}")));
        paths.push(join(&folder, subpath));
        paths
    }
}
