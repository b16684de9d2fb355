//! Which folder a Go import path means, by each `go.mod`.

use anyhow::{Result, ensure};

use crate::resolve::paths::{folder_of, join};

#[derive(Default)]
pub struct Modules(Vec<Module>);

struct Module {
    /// What the import paths of its packages start with: `example.com/shop`.
    path: String,
    folder: String,
}

impl Modules {
    pub fn add(&mut self, path: &str, text: &str) -> Result<()> {
        let lines = || text.lines().map(str::trim);
        match lines().find_map(|line| line.strip_prefix("module")?.split_whitespace().next()) {
            Some(name) => self
                .0
                .push(Module { path: name.trim_matches('"').to_owned(), folder: folder_of(path).to_owned() }),
            // An empty `go.mod` is the usual way to keep a folder out of the module around it.
            None => ensure!(
                lines().all(|line| line.is_empty() || line.starts_with("//")),
                "it has no `module` line"
            ),
        }
        Ok(())
    }

    /// The module with the longest path decides. Of two with one path, the one in `own_folder` does.
    pub fn folder_of(&self, import_path: &str, own_folder: Option<&str>) -> Option<String> {
        let mut matching = Vec::new();
        for module in &self.0 {
            if let Some(rest) = import_path.strip_prefix(&module.path)
                && (rest.is_empty() || rest.starts_with('/'))
            {
                matching.push((module.folder.as_str(), rest));
            }
        }
        let (folder, rest) =
            matching.into_iter().min_by_key(|(folder, rest)| (rest.len(), own_folder != Some(folder)))?;
        Some(join(folder, rest))
    }
}
