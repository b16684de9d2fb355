//! Modules named by a path, or by a name that a manifest maps to one, as JavaScript's are.

use super::{folder_of, join};
use crate::resolve::reader::Reader;
use crate::resolve::value::FileId;

impl Reader<'_> {
    pub(super) fn by_path(&self, importer: FileId, specifier: &str) -> Option<FileId> {
        let (folder, manifests) = (folder_of(self.path(importer)), self.manifests());
        let paths = match specifier.starts_with('.') {
            true => vec![join(folder, specifier)],
            false => [
                manifests.tsconfig.paths(&manifests.npm, folder, specifier),
                manifests.npm.paths(folder, specifier),
            ]
            .concat(),
        };
        let extensions: Vec<&String> = self.dialect(importer).import_extensions().collect();
        paths.iter().find_map(|path| {
            // A specifier names the compiled file, whose source has another extension.
            let compiled =
                path.rsplit_once('.').filter(|(_, end)| extensions.iter().any(|known| known == end));
            let bare = compiled.map_or(path.as_str(), |(bare, _)| bare.strip_suffix(".d").unwrap_or(bare));
            let index = join(path, &self.language(importer).modules.index);
            let stems = [bare.to_owned(), index.clone(), format!("{bare}.d"), format!("{index}.d")];
            let candidates =
                stems.iter().flat_map(|stem| extensions.iter().map(move |end| format!("{stem}.{end}")));
            std::iter::once(path.clone()).chain(candidates).find_map(|path| self.file(&path))
        })
    }
}
