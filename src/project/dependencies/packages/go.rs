//! The modules that `go.mod` requires, in Go's module cache or in `vendor`.

use std::path::{Path, PathBuf};

use super::{Packages, read, tool_home};
use crate::store::entries;
use crate::util::decode::Decoded;

/// A line of `require`, with what a `replace` puts in its place.
struct Requirement<'a> {
    path: &'a str,
    /// A module's path, or a folder.
    source: &'a str,
    version: Option<&'a str>,
}

impl Packages {
    /// The folder that an import path means. The last name of a module's path is enough for the module itself.
    pub fn go_folder(&self, folder: &Path, import_path: &str) -> Option<PathBuf> {
        let manifest = self.deciding_file(folder, "go.mod")?;
        let project = manifest.parent()?;
        let text = read(&manifest)?;
        let requirements = requirements(&text);
        let rest_after = |it: &Requirement<'_>| match import_path.strip_prefix(it.path) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => Some(rest.trim_start_matches('/')),
            _ => (last_name(it.path) == import_path).then_some(""),
        };
        let (required, rest) = requirements
            .iter()
            .filter_map(|it| Some((it, rest_after(it)?)))
            .min_by_key(|(_, rest)| rest.len())?;
        let vendored = project.join("vendor").join(required.path);
        let module = match required.version {
            _ if vendored.is_dir() => vendored,
            Some(version) => module_cache()?.join(escaped(&format!("{}@{version}", required.source))),
            None => project.join(required.source),
        };
        self.enter(required.path, required.version, &module);
        Some(module.join(rest)).filter(|it| it.is_dir() && !rest.contains(".."))
    }
}

fn module_cache() -> Option<PathBuf> {
    let named = std::env::var_os("GOMODCACHE").map(PathBuf::from).filter(|it| it.is_absolute());
    named.or_else(|| Some(tool_home("GOPATH", "go")?.join("pkg/mod")))
}

/// The cache writes a capital as `!` and the small letter, for file systems that ignore case.
fn escaped(path: &str) -> String {
    path.chars()
        .flat_map(|it| it.is_ascii_uppercase().then_some('!').into_iter().chain([it.to_ascii_lowercase()]))
        .collect()
}

/// `chi` of `github.com/go-chi/chi/v5`, and `yaml` of `gopkg.in/yaml.v3`.
fn last_name(path: &str) -> &str {
    let is_version = |part: &&str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    path.rsplit(['/', '.']).find(|part| !is_version(part)).unwrap_or(path).trim_start_matches("go-")
}

fn requirements(manifest: &str) -> Vec<Requirement<'_>> {
    let mut required = Vec::new();
    let mut replacements = Vec::new();
    let mut block = None;
    for line in manifest.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> =
            block.into_iter().chain(code.split_whitespace().map(|it| it.trim_matches('"'))).collect();
        match words[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["require", path, version] => {
                required.push(Requirement { path, source: path, version: Some(version) })
            }
            ["replace", path, "=>", ref new @ ..] => replacements.push((path, None, new.to_vec())),
            ["replace", path, version, "=>", ref new @ ..] => {
                replacements.push((path, Some(version), new.to_vec()))
            }
            _ => {}
        }
    }
    for it in &mut required {
        let replacement = replacements
            .iter()
            .find(|(path, only, _)| *path == it.path && only.is_none_or(|only| Some(only) == it.version));
        if let Some((_, _, new)) = replacement
            && let Some(source) = new.first()
        {
            it.source = source;
            it.version = new.get(1).copied();
        }
    }
    required
}

/// A package's files, without its tests.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = entries(folder);
    files.retain(|file| file.to_str().is_some_and(|it| it.ends_with(".go") && !it.ends_with("_test.go")));
    files
}

/// Whether the package in a folder calls itself this. It need not be the folder's name.
pub fn is_package_named(folder: &Path, name: &str, read: impl Fn(&Path) -> Option<Decoded>) -> bool {
    let own_name = |file: &PathBuf| {
        let text = read(file)?.text;
        let own = text.lines().find_map(|line| line.strip_prefix("package ")?.split_whitespace().next())?;
        // The folder may also hold a program that generates its code.
        (own != "main").then(|| own.to_owned())
    };
    files_in(folder).iter().find_map(own_name).is_some_and(|own| own == name)
}
