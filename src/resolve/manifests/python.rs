//! The roots and dependencies of each Python project, by its `pyproject.toml`, `setup.py`, `setup.cfg` and
//! requirements files.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value as Json;

use super::json::{entries, from_toml, strings, values_at};
use super::setup_py::Setup;
use crate::resolve::paths::{ancestors, folder_of, join};
use crate::util::text::{file_name, is_word_part};

/// Where `pyproject.toml` may name the folders that hold its packages. The first one ends in an empty key.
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
const NAMES: [&str; 2] = ["project.name", "tool.poetry.name"];
/// Where it lists requirements as strings, and where as the keys of a table.
const REQUIREMENTS: [&str; 3] =
    ["project.dependencies", "project.optional-dependencies.*", "dependency-groups.*"];
const REQUIREMENT_TABLES: [&str; 2] = ["tool.poetry.dependencies", "tool.poetry.group.*.dependencies"];

/// Each project, by its folder.
#[derive(Default, serde::Serialize)]
pub struct Projects(BTreeMap<String, Project>);

#[derive(Default, serde::Serialize)]
struct Project {
    /// A project with a name can be installed, and so used by others.
    name: Option<String>,
    /// The folders that it says hold its packages.
    roots: Vec<String>,
    dependencies: BTreeSet<String>,
}

/// The name that a requirement starts with, spelled as an import would: `Flask-Login>=1` gives `flask_login`.
fn import_name(requirement: &str) -> String {
    let name = requirement.trim().split(|it| !is_word_part(it) && it != '-' && it != '.').next();
    name.unwrap_or_default().to_lowercase().replace(['-', '.'], "_")
}

/// The value of a `setup.cfg`'s line `name = shop`.
fn name_in_setup_cfg(text: &str) -> Option<&str> {
    let value =
        text.lines().find_map(|line| line.trim().strip_prefix("name")?.trim_start().strip_prefix('='))?;
    Some(value.trim().trim_start_matches(['"', '\'']))
}

impl Project {
    fn read_pyproject(&mut self, folder: &str, manifest: &Json) {
        let strings_at = |paths: &[&str]| -> Vec<&str> {
            paths.iter().flat_map(|path| values_at(manifest, path)).flat_map(strings).collect()
        };
        self.name = strings_at(&NAMES).first().map(|name| import_name(name));
        self.roots.extend(strings_at(&ROOTS).iter().map(|root| join(folder, root)));
        self.dependencies.extend(strings_at(&REQUIREMENTS).into_iter().map(import_name));
        for table in REQUIREMENT_TABLES.iter().flat_map(|path| values_at(manifest, path)) {
            self.dependencies.extend(entries(table).map(|(name, _)| import_name(name)));
        }
    }

    /// The first manifest to name the project holds.
    fn name_if_unnamed(&mut self, name: Option<&str>) {
        if self.name.is_none() {
            self.name = name.map(import_name);
        }
    }

    /// The roots that it names, and then the usual two.
    fn all_roots(&self, folder: &str) -> Vec<String> {
        let mut roots = self.roots.clone();
        roots.push(folder.to_owned());
        roots.push(join(folder, "src"));
        roots
    }
}

impl Projects {
    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        let folder = folder_of(path);
        let project = self.0.entry(folder.to_owned()).or_default();
        match file_name(path) {
            "pyproject.toml" => project.read_pyproject(folder, &from_toml(text)?),
            "setup.cfg" => project.name_if_unnamed(name_in_setup_cfg(text)),
            "setup.py" => {
                let setup = Setup::of(text)?;
                project.name_if_unnamed(setup.name);
                if let Some(root) = setup.root {
                    project.roots.push(join(folder, root));
                }
            }
            _requirements => project.dependencies.extend(text.lines().map(import_name)),
        }
        Ok(())
    }

    /// The projects that a file is in, nearest first, each with its folder.
    fn around<'a>(&'a self, path: &'a str) -> impl Iterator<Item = (&'a String, &'a Project)> {
        ancestors(folder_of(path)).filter_map(|folder| self.0.get_key_value(folder))
    }

    fn requires(&self, path: &str, name: &str) -> bool {
        self.around(path).any(|(_, project)| project.dependencies.contains(name))
    }

    /// Whether a file's project requires a distribution of this name, and none in the repository is that one.
    pub fn depends_on(&self, path: &str, name: &str) -> bool {
        let name = name.to_lowercase();
        self.requires(path, &name) && self.0.values().all(|it| it.name.as_ref() != Some(&name))
    }

    /// The folders in which a file may find the top module `name`: those of its own projects, nearest first, then
    /// the repository's, and then those of the other projects that it requires or that have this name.
    pub fn roots_for(&self, path: &str, name: &str) -> Vec<String> {
        let mut roots = Vec::new();
        for (folder, project) in self.around(path) {
            roots.extend(project.all_roots(folder));
        }
        roots.extend([String::new(), "src".to_owned()]);
        let name = name.to_lowercase();
        for (folder, project) in &self.0 {
            if project.name.as_ref().is_some_and(|other| *other == name || self.requires(path, other)) {
                roots.extend(project.all_roots(folder));
            }
        }
        roots
    }
}
