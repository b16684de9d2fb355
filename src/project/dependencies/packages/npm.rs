//! The packages in `node_modules`. pnpm's are links, and beside each real folder lie those that it needs.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::{Packages, Wanted};
use crate::resolve::manifests::json::{entries, from_json};
use crate::resolve::manifests::npm::mapped_entry;

/// Each extension of code, with that of its declarations.
const EXTENSIONS: [(&str, &str); 3] = [(".js", ".d.ts"), (".mjs", ".d.mts"), (".cjs", ".d.cts")];
/// Some packages ship their source as it is.
const SOURCE_EXTENSIONS: [&str; 5] = [".ts", ".tsx", ".jsx", ".vue", ".svelte"];
/// The conditions of `exports`, the best first. Those for development are not minified.
const CONDITIONS: [&str; 8] =
    ["types", "development", "import", "module", "node", "default", "require", "browser"];
const ENTRY_KEYS: [&str; 4] = ["types", "typings", "module", "main"];

impl Packages {
    /// The file that a specifier such as `@scope/name/part` means for code in a folder.
    pub fn npm_entry(&self, folder: &Path, specifier: &str, wanted: Wanted) -> Option<PathBuf> {
        if specifier.starts_with('#') {
            let package = folder.ancestors().find(|it| it.join("package.json").exists())?;
            let manifest = self.manifest(&package.join("package.json"), from_json);
            return best_file(package, targets(&manifest["imports"], specifier), wanted);
        }
        if specifier.split(['/', '\\']).any(|part| part.is_empty() || part == "..") {
            return None;
        }
        let slashes_in_name = usize::from(specifier.starts_with('@'));
        let (name, subpath) = specifier
            .split_at(specifier.match_indices('/').nth(slashes_in_name).map_or(specifier.len(), |it| it.0));
        let own = self.entry_of(folder, name, subpath, wanted);
        if wanted == Wanted::Code || own.as_deref().is_some_and(is_declarations) {
            return own;
        }
        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let built_in = || {
            self.entry_of(
                folder,
                "@types/node",
                &format!("/{}", specifier.trim_start_matches("node:")),
                wanted,
            )
        };
        self.entry_of(folder, &types, subpath, wanted).or(own).or_else(built_in)
    }

    fn entry_of(&self, folder: &Path, name: &str, subpath: &str, wanted: Wanted) -> Option<PathBuf> {
        let package =
            folder.ancestors().map(|it| it.join("node_modules").join(name)).find(|it| it.is_dir())?;
        let manifest = self.manifest(&package.join("package.json"), from_json);
        self.enter(name, manifest["version"].as_str(), &package);
        let exports = &manifest["exports"];
        let mut paths = targets(exports, &format!(".{subpath}"));
        if subpath.is_empty() && !entries(exports).any(|(key, _)| key.starts_with('.')) {
            paths.extend(by_condition(exports).into_iter().map(str::to_owned));
        }
        // A folder of the package may have a manifest of its own.
        let part = format!(".{subpath}");
        let inner = self.manifest(&package.join(&part).join("package.json"), from_json);
        paths.extend(ENTRY_KEYS.iter().filter_map(|key| Some(format!("{part}/{}", inner[key].as_str()?))));
        paths.push(if subpath.is_empty() { "index".into() } else { part });
        best_file(&package, paths, wanted)
    }
}

/// What a table such as `exports` gives for a specifier.
fn targets(table: &Json, specifier: &str) -> Vec<String> {
    let Some((star, entry)) = mapped_entry(table, specifier) else { return Vec::new() };
    by_condition(entry).into_iter().map(|target| target.replace('*', star)).collect()
}

fn by_condition(entry: &Json) -> Vec<&str> {
    match entry {
        Json::String(path) => vec![path],
        Json::Array(entries) => entries.iter().flat_map(by_condition).collect(),
        _ => CONDITIONS.iter().filter_map(|condition| entry.get(condition)).flat_map(by_condition).collect(),
    }
}

fn best_file(package: &Path, mut paths: Vec<String>, wanted: Wanted) -> Option<PathBuf> {
    // The code beside a package's declarations need not be its entry.
    paths.sort_by_key(|path| wanted == Wanted::Code && is_declarations(Path::new(path)));
    let files: Vec<PathBuf> = paths.iter().filter_map(|path| file_for(&package.join(path), wanted)).collect();
    files.iter().find(|file| is_declarations(file)).or(files.first()).cloned()
}

/// The file that a path means, which may lack its extension or be a folder.
pub fn file_for(path: &Path, wanted: Wanted) -> Option<PathBuf> {
    let written = path.to_string_lossy();
    let (code, declarations): (Vec<&str>, Vec<&str>) = EXTENSIONS.into_iter().unzip();
    let all = declarations.iter().chain(&code).chain(&SOURCE_EXTENSIONS);
    let own = all.clone().find(|it| written.ends_with(**it)).copied();
    let bare = &written[..written.len() - own.map_or(0, str::len)];
    let paired =
        EXTENSIONS.iter().find(|(code, declarations)| own == Some(code) || own == Some(declarations));
    let mut extensions: Vec<&str> = all.copied().collect();
    extensions.sort_by_key(|it| {
        (!declarations.contains(it), !paired.is_some_and(|pair| pair.0 == *it || pair.1 == *it))
    });
    extensions.retain(|it| wanted == Wanted::Declarations || !declarations.contains(it));
    let stems = [bare.to_owned(), format!("{written}/index")];
    stems
        .iter()
        .flat_map(|stem| extensions.iter().map(move |it| PathBuf::from(format!("{stem}{it}"))))
        .find(|it| it.is_file())
}

pub fn is_declarations(file: &Path) -> bool {
    EXTENSIONS.iter().any(|(_, declarations)| file.to_string_lossy().ends_with(declarations))
}

pub fn code_beside(declarations: &Path) -> Option<PathBuf> {
    file_for(declarations, Wanted::Code).filter(|_| is_declarations(declarations))
}

/// Whether a file's name says that it is the smaller of two builds, and the harder to read.
pub fn is_for_production(file: &Path) -> bool {
    file.file_name().is_some_and(|name| {
        name.to_string_lossy().split('.').any(|part| ["production", "prod", "min"].contains(&part))
    })
}
