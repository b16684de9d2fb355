//! Modules that are part of a tree only once their parent declares them, as Rust's are.

use super::{folder_of, join, stem};
use crate::lang::rules::ModuleStyle;
use crate::resolve::evaluate::Evaluator;
use crate::resolve::offers::Offer;
use crate::resolve::reader::Reader;
use crate::resolve::value::{At, FileId, Found, Value};
use crate::syntax::model::references::{Expr, FILE_SCOPE, Origin, ScopeKind, Space};
use crate::util::hash::NameHash;
use crate::util::text::file_name;

const MAX_MODULE_DEPTH: usize = 64;

/// A scope offers the path of each file that it may declare.
fn declaring_shelf(is_path: bool) -> NameHash {
    NameHash::of(if is_path { "mod by path" } else { "mod by name" })
}

impl Reader<'_> {
    /// Where the body of a module that is declared here may be, the likeliest first.
    fn submodule_paths(&self, from: At, name: &str, is_path: bool) -> Vec<String> {
        let mut inline: Vec<&str> =
            self.outwards(from).filter_map(|at| self.scope(at).module_name.as_deref()).collect();
        inline.reverse();
        let (path, inline) = (self.path(from.file), inline.join("/"));
        let (index, extension) =
            (&self.language(from.file).modules.index, crate::lang::files::extension(path));
        let name = name.trim_start_matches("r#");
        let names = if is_path {
            vec![name.to_owned()]
        } else {
            vec![format!("{name}.{extension}"), format!("{name}/{index}.{extension}")]
        };
        // A crate's root and an index file have their modules beside them, and other files in a folder.
        let folders = [join(folder_of(path), stem(path)), folder_of(path).to_owned()];
        let folders = &folders[usize::from(is_path && inline.is_empty())..];
        folders
            .iter()
            .flat_map(|folder| names.iter().map(|name| join(&join(folder, &inline), name)))
            .collect()
    }

    /// The file of a module that is declared here without a body.
    pub fn submodule(&self, from: At, name: &str, is_path: bool) -> Option<FileId> {
        self.submodule_paths(from, name, is_path)
            .iter()
            .find_map(|path| self.file(path).filter(|file| *file != from.file))
    }

    pub fn submodule_offers(&self, file: FileId, expressions: &[Expr]) -> Vec<Offer> {
        let mut offers = Vec::new();
        for expression in expressions {
            if let &Expr::Submodule { ref name, is_path, scope } = expression {
                let paths = self.submodule_paths(At { file, scope }, name, is_path);
                offers.extend(paths.iter().map(|path| Offer {
                    shelf: declaring_shelf(is_path),
                    name: NameHash::of(path),
                    scope,
                }));
            }
        }
        offers
    }

    fn declarer(&self, file: FileId) -> Option<At> {
        let path = self.path(file);
        let name = if stem(path) == self.language(file).modules.index {
            file_name(folder_of(path))
        } else {
            stem(path)
        };
        let by_name = self
            .offered(declaring_shelf(false), self.key(file))
            .find(|&at| self.submodule(at, name, false) == Some(file));
        by_name.or_else(|| self.offered(declaring_shelf(true), self.key(file)).find(|at| at.file != file))
    }

    /// The modules around a scope, innermost first.
    pub fn modules_around(&self, from: At) -> impl Iterator<Item = At> {
        // Each step is taken only when it is asked for, as it may load a file.
        let mut last: Option<At> = None;
        let outwards = std::iter::from_fn(move || {
            last = Some(last.map_or(Some(from), |at| self.parent(at).or_else(|| self.declarer(at.file)))?);
            last
        });
        outwards.take(MAX_MODULE_DEPTH).filter(|at| self.scope(*at).kind == ScopeKind::Module)
    }

    pub(super) fn relative_module(&self, from: At, word: &str) -> Option<At> {
        let modules = &self.language(from.file).modules;
        match Some(word) {
            word if word == modules.top.as_deref() => self.modules_around(from).last(),
            word if word == modules.parent.as_deref() => self.modules_around(from).nth(1),
            _ => self.modules_around(from).next(),
        }
    }
}

impl Evaluator<'_> {
    /// The crate that a name means throughout another: a dependency, or what `extern crate` renames at the root.
    pub fn package(&mut self, from: At, name: NameHash) -> Found {
        let world = &self.world;
        if world.language(from.file).modules.style != ModuleStyle::Declared || world.is_library(from.file) {
            return Found::missing();
        }
        let own = world.manifests().project_of(world.dialect(from.file), world.path(from.file));
        if let Some(root) = world.manifests().cargo.root_of(own, name).and_then(|path| world.file(&path)) {
            return Value::Module(At::top(root)).into();
        }
        let Some(top) = world.modules_around(from).last() else { return Found::missing() };
        let renamed = world
            .bindings(top, name)
            .iter()
            .find(|it| it.origin == Origin::Import && it.space == Space::Type);
        match renamed.map(|binding| self.value(top.file, binding.value)) {
            Some(Value::Module(root))
                if root.scope == FILE_SCOPE && self.world.declarer(root.file).is_none() =>
            {
                Value::Module(root).into()
            }
            _ => Found::missing(),
        }
    }
}
