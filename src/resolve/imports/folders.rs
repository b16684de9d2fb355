//! Modules that are folders, imported by their path from the folder that has a `go.mod`.

use super::{folder_of, folder_shelf, join};
use crate::resolve::reader::Reader;
use crate::resolve::value::FileId;
use crate::util::hash::NameHash;

/// Each module's path, with its folder.
#[derive(Default)]
pub struct GoModules(Vec<(String, String)>);

impl GoModules {
    pub fn add(&mut self, path: &str, text: &str) {
        let name =
            text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next());
        self.0.extend(name.map(|name| (name.trim_matches('"').to_owned(), folder_of(path).to_owned())));
    }
}

impl Reader<'_> {
    /// The module with the longest path decides. Of two with one path, the importer's own.
    pub(super) fn by_import_path(&self, importer: FileId, specifier: &str) -> Option<NameHash> {
        let own = self.manifests().project_of(self.dialect(importer), self.path(importer));
        let inside = |module: &str| {
            specifier.strip_prefix(module).filter(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let modules =
            self.manifests().go.0.iter().filter_map(|(module, folder)| Some((inside(module)?, folder)));
        let (rest, folder) =
            modules.min_by_key(|(rest, folder)| (rest.len(), own != Some(folder.as_str())))?;
        Some(folder_shelf(&self.language(importer).modules.family, &join(folder, rest)))
    }
}
