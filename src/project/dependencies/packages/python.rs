//! Python's environments, and the distributions in their `site-packages`.

use std::path::{Path, PathBuf};

use super::{Packages, package, read, tool_home};
use crate::project::file::Package;
use crate::store::{canonical, entries};
use crate::util::text::is_word_part;

const SITE: &str = "site-packages";
/// Source comes before a stub, which is all that a compiled module has.
const EXTENSIONS: [&str; 2] = ["py", "pyi"];
/// The variables that name an environment which is active, or is to be used.
const ACTIVE: [&str; 3] = ["UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX"];
/// Where Poetry and Pipenv keep their projects' environments: a variable, and the usual place in the home folder.
const CENTRAL: [(&str, &str); 4] = [
    ("POETRY_VIRTUALENVS_PATH", ".cache/pypoetry/virtualenvs"),
    ("POETRY_VIRTUALENVS_PATH", "Library/Caches/pypoetry/virtualenvs"),
    ("WORKON_HOME", ".local/share/virtualenvs"),
    ("WORKON_HOME", ".virtualenvs"),
];

impl Packages {
    /// The `site-packages` folders for code in a folder. The project's own environment comes before an active one,
    /// which may be another project's.
    pub fn python_sites(&self, folder: &Path) -> Vec<PathBuf> {
        if let Some(site) = folder.ancestors().find(|it| it.ends_with(SITE)) {
            return vec![site.to_owned()];
        }
        let in_project = self.folders_around(folder).flat_map(environments_in);
        let central = CENTRAL
            .iter()
            .filter_map(|(variable, usual)| tool_home(variable, usual))
            .flat_map(|it| entries(&it));
        let of_project =
            central.filter(|environment| self.folders_around(folder).any(|it| is_made_for(environment, it)));
        let active = ACTIVE.iter().filter_map(std::env::var_os).map(|it| self.root.join(it));
        in_project
            .chain(of_project)
            .chain(active)
            .map(|it| sites_of(&it))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }
}

/// The usual name comes first.
fn environments_in(folder: &Path) -> Vec<PathBuf> {
    let mut inner = entries(folder);
    inner.push(folder.join(".pixi/envs/default"));
    inner.retain(|it| it.join("pyvenv.cfg").exists() || it.join("conda-meta").exists());
    inner.sort_by_key(|it| (!it.ends_with(".venv"), !it.ends_with("venv")));
    inner
}

fn sites_of(environment: &Path) -> Vec<PathBuf> {
    let mut sites: Vec<PathBuf> =
        entries(&environment.join("lib")).into_iter().map(|it| it.join(SITE)).collect();
    sites.push(environment.join("Lib").join(SITE));
    sites.iter().filter(|it| it.is_dir()).map(|it| canonical(it)).collect()
}

/// Pipenv writes the project's folder in `.project`, and Poetry in the `.pth` file of the project's own package.
fn is_made_for(environment: &Path, project: &Path) -> bool {
    let sites = sites_of(environment);
    let paths =
        sites.iter().flat_map(|site| entries(site)).filter(|it| it.extension().is_some_and(|it| it == "pth"));
    let names_it = |line: &str| Path::new(line) == project || Path::new(line) == project.join("src");
    paths
        .chain([environment.join(".project")])
        .any(|file| read(&file).is_some_and(|it| it.lines().any(names_it)))
}

/// A name that was asked for must not lead out of its folder.
pub fn is_module_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| is_word_part(letter) || letter == '-')
}

pub fn module_file(folder: &Path, name: &str) -> Option<PathBuf> {
    EXTENSIONS.iter().map(|extension| folder.join(format!("{name}.{extension}"))).find(|it| it.is_file())
}

pub fn package_file(folder: &Path) -> Option<PathBuf> {
    module_file(folder, "__init__")
}

pub fn is_package(file: &Path) -> bool {
    file.file_stem().is_some_and(|it| it == "__init__")
}

/// The distribution that installed a file, and the top package or module that the file is in.
pub fn distribution_of(file: &Path) -> Option<(Package, PathBuf)> {
    let site = file.ancestors().find(|it| it.ends_with(SITE))?;
    let inside = file.strip_prefix(site).ok()?;
    let top = Path::new(inside.iter().next()?);
    let top_name = top.file_stem()?.to_string_lossy();
    let row = format!("\n{},", inside.to_string_lossy().replace('\\', "/"));
    // Each is a folder's path, and the name and the version in that.
    let mut distributions: Vec<(PathBuf, String, String)> = Vec::new();
    for folder in entries(site)
        .into_iter()
        .filter(|it| it.extension().is_some_and(|it| it == "dist-info" || it == "egg-info"))
    {
        let stem = folder.file_stem()?.to_string_lossy().into_owned();
        let mut parts = stem.split('-').map(str::to_owned);
        distributions.extend(parts.next().zip(parts.next()).map(|(name, version)| (folder, name, version)));
    }
    distributions.sort_by_key(|(_, name, _)| !name.eq_ignore_ascii_case(&top_name));
    let installed_it = |(folder, name, _): &&(PathBuf, String, String)| match read(&folder.join("RECORD")) {
        Some(record) => format!("\n{record}").contains(&row),
        None => name.eq_ignore_ascii_case(&top_name),
    };
    let found = match distributions.iter().find(installed_it) {
        Some((_, name, version)) => package(name, Some(version)),
        None => package(&top_name, None),
    };
    Some((found, site.join(top)))
}
