//! The roots and dependencies of each Python project, by its manifests.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::{folder_of, join, upwards};
use crate::util::text::{file_name, is_word_part};

/// Where `pyproject.toml` may name the folders that hold its packages. `*` is each entry of a list or table.
const ROOTS: [&str; 8] = [
    "tool.setuptools.package-dir.",
    "tool.setuptools.packages.find.where",
    "tool.poetry.packages.*.from",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.pytest.ini_options.pythonpath",
    "tool.pyright.extraPaths",
];
const REQUIREMENTS: [&str; 3] =
    ["project.dependencies", "project.optional-dependencies.*", "dependency-groups.*"];
const REQUIREMENT_TABLES: [&str; 2] = ["tool.poetry.dependencies", "tool.poetry.group.*.dependencies"];

/// By folder.
#[derive(Default)]
pub struct Projects(BTreeMap<String, Project>);

#[derive(Default)]
struct Project {
    /// It can be installed, and so used by others.
    name: Option<String>,
    roots: Vec<String>,
    dependencies: BTreeSet<String>,
}

/// The name that a requirement starts with, spelled as an import would.
fn distribution(requirement: &str) -> String {
    let name = requirement.trim().split(|it| !is_word_part(it) && it != '-' && it != '.').next();
    name.unwrap_or_default().to_lowercase().replace(['-', '.'], "_")
}

fn values<'a>(manifest: &'a Json, path: &str) -> Vec<&'a Json> {
    let step = |all: Vec<&'a Json>, key: &str| -> Vec<&'a Json> {
        let inner = |value: &'a Json| match (value, key) {
            (Json::Array(items), "*") => items.iter().collect(),
            (Json::Object(table), "*") => table.values().collect(),
            _ => Vec::from_iter(value.get(key)),
        };
        all.into_iter().flat_map(inner).collect()
    };
    path.split('.').fold(vec![manifest], step)
}

impl Projects {
    pub fn add(&mut self, path: &str, text: &str) {
        let folder = folder_of(path);
        let project = self.0.entry(folder.to_owned()).or_default();
        if file_name(path).starts_with("requirements") {
            project.dependencies.extend(text.lines().map(distribution));
        } else if file_name(path).starts_with("setup") {
            let setting = |key: &str| {
                text.lines().find_map(|line| {
                    line.trim().trim_start_matches("setup(").strip_prefix(key)?.trim_start().strip_prefix('=')
                })
            };
            project.name = project
                .name
                .take()
                .or(setting("name").map(|name| distribution(name.trim().trim_start_matches(['"', '\'']))));
            // `package_dir={"": "lib"}`
            project.roots.extend(
                setting("package_dir")
                    .and_then(|it| it.split(['"', '\'']).nth(3))
                    .map(|root| join(folder, root)),
            );
        } else if let Ok(manifest) = toml::from_str::<Json>(text) {
            let strings = |paths: &[&str]| {
                Vec::from_iter(
                    paths.iter().flat_map(|it| values(&manifest, it)).flat_map(super::npm::strings),
                )
            };
            project.name =
                strings(&["project.name", "tool.poetry.name"]).first().map(|name| distribution(name));
            project.roots.extend(strings(&ROOTS).iter().map(|root| join(folder, root)));
            project.dependencies.extend(strings(&REQUIREMENTS).into_iter().map(distribution));
            let tables =
                REQUIREMENT_TABLES.iter().flat_map(|it| values(&manifest, it)).filter_map(Json::as_object);
            project.dependencies.extend(tables.flatten().map(|(name, _)| distribution(name)));
        }
    }

    fn around<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a String, &'a Project)> {
        upwards(folder_of(path)).filter_map(|folder| self.0.get_key_value(folder))
    }

    /// Whether a file's project requires a distribution of this name, and is not that one itself.
    pub fn depends_on(&self, path: &str, name: &str) -> bool {
        let name = name.to_lowercase();
        self.around(path).any(|(_, it)| it.dependencies.contains(&name))
            && self.0.values().all(|it| it.name.as_ref() != Some(&name))
    }

    /// Those of a file's own projects, nearest first, and then of the others that it may import this name from.
    pub fn roots_for(&self, path: &str, name: &str) -> Vec<String> {
        let is_used = |other: &String| {
            *other == name.to_lowercase() || self.around(path).any(|(_, it)| it.dependencies.contains(other))
        };
        let others = self.0.iter().filter(|(_, it)| it.name.as_ref().is_some_and(is_used));
        let roots = |(folder, project): (&String, &Project)| {
            [project.roots.clone(), vec![folder.clone(), join(folder, "src")]].concat()
        };
        let own = self.around(path).flat_map(roots).chain([String::new(), "src".to_owned()]);
        own.chain(others.flat_map(roots)).collect()
    }
}
