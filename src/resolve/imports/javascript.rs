//! The imports of JavaScript and TypeScript. A specifier is a path, or a name that a manifest maps to one.

use crate::lang::rules::ModuleStyle;
use crate::resolve::eval::Evaluator;
use crate::resolve::manifests::Manifests;
use crate::resolve::paths::{folder_of, join};
use crate::resolve::tracked_db::TrackedDb;
use crate::resolve::value::{FileId, Resolution, ScopeRef, Value};
use crate::syntax::model::references::Space;
use crate::util::hash::NameHash;

/// The name that `queries/typescript/references.scm` binds for `module.exports = …`.
const MODULE_EXPORTS: &str = "=";
/// The name that it binds for `export default`, and asks for in `import a from "a"`.
const DEFAULT_EXPORT: &str = "default";

const SOURCE_EXTENSIONS: [(&str, &str); 5] =
    [(".js", ".ts"), (".js", ".tsx"), (".jsx", ".tsx"), (".mjs", ".mts"), (".cjs", ".cts")];

impl TrackedDb<'_> {
    pub(super) fn javascript_import(&self, importer: FileId, specifier: &str) -> Option<Value> {
        let folder = folder_of(self.path(importer));
        let first_of = |paths: Vec<String>| paths.iter().find_map(|path| self.file_for(importer, path));
        let Manifests { tsconfig, aliases, npm, .. } = self.manifests();
        let file = if specifier.starts_with('.') {
            self.file_for(importer, &join(folder, specifier))?
        } else {
            let configs = tsconfig.in_force(npm, self.path(importer)).into_iter();
            let mut files: Vec<FileId> =
                configs.filter_map(|config| first_of(tsconfig.paths(npm, config, specifier))).collect();
            files.dedup();
            match files[..] {
                [] => first_of([aliases.paths(folder, specifier), npm.paths(folder, specifier)].concat())?,
                [only] => only,
                _ => return Some(Value::Unknown),
            }
        };
        Some(Value::Module(ScopeRef::top(file)))
    }

    /// The file that a path means. `a` may be `a.ts`, `a/index.ts`, `a.d.ts` or `a/index.d.ts`.
    fn file_for(&self, importer: FileId, path: &str) -> Option<FileId> {
        // TypeScript takes `a.ts` for `a.js`, even where the compiled file lies beside it.
        let source = SOURCE_EXTENSIONS.iter().find_map(|(compiled, source)| {
            self.file(&format!(
                "{}{source}",
                path.strip_suffix(compiled).filter(|_| self.is_typescript(importer))?
            ))
        });
        if let Some(file) = source.or_else(|| self.file(path)) {
            return Some(file);
        }
        let extensions: Vec<&String> = self.dialect(importer).import_extensions().collect();
        // A specifier such as `./a.js` names the compiled file, whose source has another extension.
        let bare = match path.rsplit_once('.') {
            Some((bare, end)) if extensions.iter().any(|known| *known == end) => {
                bare.strip_suffix(".d").unwrap_or(bare)
            }
            _ => path,
        };
        let index = join(path, &self.language(importer).modules.index);
        for stem in [bare, &index, &format!("{bare}.d"), &format!("{index}.d")] {
            for extension in &extensions {
                if let Some(file) = self.file(&format!("{stem}.{extension}")) {
                    return Some(file);
                }
            }
        }
        // Bundlers are often set to find a component without its extension.
        [".vue", "/index.vue"].iter().find_map(|end| self.file(&format!("{path}{end}")))
    }

    fn is_typescript(&self, file: FileId) -> bool {
        let path = self.path(file);
        self.dialect(file).is_in_scripts()
            || SOURCE_EXTENSIONS.iter().any(|(_, source)| path.ends_with(source))
    }

    /// Whether a module has `module.exports = …`.
    pub fn assigns_module_exports(&self, module: ScopeRef) -> bool {
        self.language(module.file).modules.style == ModuleStyle::JavaScript
            && !self.bindings(module, NameHash::of(MODULE_EXPORTS)).is_empty()
    }
}

impl Evaluator<'_> {
    /// What a CommonJS module assigns to `module.exports`. It is missing in any other module.
    pub fn module_exports(&mut self, module: ScopeRef, space: Space) -> Resolution {
        if !self.db.assigns_module_exports(module) {
            return Resolution::missing();
        }
        self.search_module(module, NameHash::of(MODULE_EXPORTS), space)
    }

    /// The default import of a CommonJS module is its `module.exports`. Any other name is missing.
    pub fn commonjs_default(&mut self, module: ScopeRef, name: NameHash, space: Space) -> Resolution {
        if name == NameHash::of(DEFAULT_EXPORT) {
            self.module_exports(module, space)
        } else {
            Resolution::missing()
        }
    }
}
