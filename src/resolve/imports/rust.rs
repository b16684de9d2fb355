//! Rust's modules and crates. A file is part of a crate only once its parent declares it with `mod`.

use crate::lang::files::extension;
use crate::lang::rules::ModuleStyle;
use crate::resolve::def_map::Entry;
use crate::resolve::eval::Evaluator;
use crate::resolve::paths::{folder_of, join, stem};
use crate::resolve::tracked_db::TrackedDb;
use crate::resolve::value::{ContainerId, FileId, Resolution, ScopeRef, Value};
use crate::syntax::model::references::{Expr, FILE_SCOPE, Origin, ScopeKind, Space};
use crate::util::hash::{NameHash, PathHash};
use crate::util::text::file_name;

const MAX_MODULE_DEPTH: usize = 64;
/// The names under which a scope is listed as one that may declare a file: by `mod a;`, or with `#[path = "…"]`.
const BY_NAME: &str = "<mod by name>";
const BY_PATH: &str = "<mod by path>";

/// Holds the scopes that may declare the file at a path, so that the file can find its parent.
fn declarers_of(path: PathHash) -> ContainerId {
    ContainerId::of("declarers").with(path)
}

impl TrackedDb<'_> {
    /// The module that `crate`, `super` or `self` means at the start of a path.
    pub(super) fn rust_path_start(&self, from: ScopeRef, word: &str) -> Option<Value> {
        let modules = &self.language(from.file).modules;
        let mut around = self.modules_around(from);
        let module = if modules.top.as_deref() == Some(word) {
            around.last()
        } else if modules.parent.as_deref() == Some(word) {
            around.nth(1)
        } else {
            around.next()
        };
        module.map(Value::Module)
    }

    /// The file of a module that is declared in `from` without a body. With `is_path`, `name` is its `#[path]`.
    pub fn submodule(&self, from: ScopeRef, name: &str, is_path: bool) -> Option<FileId> {
        let paths = self.submodule_paths(from, name, is_path);
        paths.iter().filter_map(|path| self.file(path)).find(|file| *file != from.file)
    }

    /// Where that file may be, the likeliest first.
    fn submodule_paths(&self, from: ScopeRef, name: &str, is_path: bool) -> Vec<String> {
        let path = self.path(from.file);
        let name = name.trim_start_matches("r#");
        let names = if is_path {
            vec![name.to_owned()]
        } else {
            let index = &self.language(from.file).modules.index;
            let extension = extension(path);
            vec![format!("{name}.{extension}"), format!("{name}/{index}.{extension}")]
        };
        // `mod a { mod b; }` has `b` in the folder `a`.
        let mut inline_modules: Vec<&str> =
            self.outwards(from).filter_map(|at| self.scope(at).module_name.as_deref()).collect();
        inline_modules.reverse();
        let inline_folder = inline_modules.join("/");
        // `cart.rs` has its modules in `cart/`. A crate's root and a `mod.rs` have theirs beside them, and so does
        // any file for a `#[path]` at its top level.
        let mut folders = Vec::new();
        if !(is_path && inline_folder.is_empty()) {
            folders.push(join(folder_of(path), stem(path)));
        }
        folders.push(folder_of(path).to_owned());
        let mut paths = Vec::new();
        for folder in folders {
            let folder = join(&folder, &inline_folder);
            paths.extend(names.iter().map(|name| join(&folder, name)));
        }
        paths
    }

    /// An entry for each path at which a module that this file declares may be.
    pub fn submodule_entries(&self, file: FileId, expressions: &[Expr]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for expression in expressions {
            let &Expr::Submodule { ref name, is_path, scope } = expression else { continue };
            let way = NameHash::of(if is_path { BY_PATH } else { BY_NAME });
            for path in self.submodule_paths(ScopeRef { file, scope }, name, is_path) {
                entries.push(Entry { container: declarers_of(PathHash::of(&path)), name: way, scope });
            }
        }
        entries
    }

    /// The scope whose `mod` makes this file a module. A crate's root has none.
    fn declarer(&self, file: FileId) -> Option<ScopeRef> {
        let path = self.path(file);
        let is_index = stem(path) == self.language(file).modules.index;
        let name = if is_index { file_name(folder_of(path)) } else { stem(path) };
        let declarers = |way| self.scopes_with(declarers_of(self.path_hash(file)), NameHash::of(way));
        let by_name = declarers(BY_NAME).find(|&at| self.submodule(at, name, false) == Some(file));
        by_name.or_else(|| declarers(BY_PATH).find(|at| at.file != file))
    }

    /// The modules around a scope, innermost first, up to the crate's root.
    pub fn modules_around(&self, from: ScopeRef) -> impl Iterator<Item = ScopeRef> {
        // `successors` would take each step ahead of need, and a step may load a file.
        let mut last: Option<ScopeRef> = None;
        let outwards = std::iter::from_fn(move || {
            let next = match last {
                None => from,
                Some(inner) => self.parent(inner).or_else(|| self.declarer(inner.file))?,
            };
            last = Some(next);
            last
        });
        outwards.take(MAX_MODULE_DEPTH).filter(|at| self.scope(*at).kind == ScopeKind::Module)
    }
}

impl Evaluator<'_> {
    /// The crate that a name means throughout another: a dependency, or what `extern crate` renames at the root.
    pub fn extern_crate(&mut self, from: ScopeRef, name: NameHash) -> Resolution {
        let db = &self.db;
        if db.language(from.file).modules.style != ModuleStyle::Rust || db.is_library(from.file) {
            return Resolution::missing();
        }
        if let Some(path) = db.manifests().cargo.root_of(db.project_of(from.file), name)
            && let Some(root) = db.file(&path)
        {
            return Value::Module(ScopeRef::top(root)).into();
        }
        let Some(top) = db.modules_around(from).last() else { return Resolution::missing() };
        let mut bindings = db.bindings(top, name).iter();
        if let Some(import) = bindings.find(|it| it.origin == Origin::Import && it.space == Space::Type)
            && let Value::Module(root) = self.value(top.file, import.value)
            && root.scope == FILE_SCOPE
            && self.db.declarer(root.file).is_none()
        {
            return Value::Module(root).into();
        }
        Resolution::missing()
    }
}
