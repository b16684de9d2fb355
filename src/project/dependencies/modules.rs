//! A dependency's files, each parsed when it is first needed. The result is kept in the store, under its text's hash.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use crate::index::{PARSE_TIME, VERSION};
use crate::lang::dialect::Dialect;
use crate::lang::files;
use crate::project::access::Access;
use crate::store::redact::mask;
use crate::store::{self, ProjectStore};
use crate::syntax::model::mentions::Mentions;
use crate::syntax::model::outline::Outline;
use crate::syntax::model::references::References;
use crate::syntax::{self, MAX_SOURCE_BYTES};
use crate::util::decode::{self, Decoded};
use crate::util::hash::{ContentHash, NameHash};

/// A smaller file parses as quickly as its result is saved.
const MIN_KEPT_BYTES: usize = 4_000;
/// The names that `queries/` bind without their being written.
const UNWRITTEN_NAMES: [&str; 3] = ["default", "=", "<package>"];

pub struct Module {
    /// With its links resolved.
    pub path: PathBuf,
    pub dialect: Dialect,
    pub outline: Outline,
    pub references: References,
    /// Only the names are kept of a dependency's.
    pub mentions: Mentions,
    pub hash: ContentHash,
    /// It is the project's file, from which the search starts.
    pub is_own: bool,
}

impl Module {
    pub fn of_project(path: PathBuf, dialect: Dialect, references: References, mentions: Mentions) -> Self {
        let hash = ContentHash::of("");
        Self { path, dialect, outline: Outline::default(), references, mentions, hash, is_own: true }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The name that has a hash, if the file has it.
    pub fn spelling(&self, hash: NameHash) -> Option<&str> {
        let names = self.mentions.names.iter().map(|name| &**name);
        names.chain(UNWRITTEN_NAMES).find(|name| NameHash::of(name) == hash)
    }
}

pub struct Modules<'a> {
    stored: &'a ProjectStore,
    access: &'a Access,
    loaded: RefCell<FxHashMap<PathBuf, Option<Rc<Module>>>>,
    /// The first module that an import led to and that a rule covers.
    pub withheld: OnceCell<PathBuf>,
}

type Kept = (Outline, References, Vec<Box<str>>);

impl<'a> Modules<'a> {
    pub fn new(stored: &'a ProjectStore, access: &'a Access) -> Self {
        Self { stored, access, loaded: RefCell::default(), withheld: OnceCell::new() }
    }

    /// `None` for a file that cannot be read, and for one that a rule covers or that holds secrets. A file that the
    /// agent could ask for is read, to learn its lines.
    pub fn text(&self, file: &Path) -> Option<Decoded> {
        let real = dunce::canonicalize(file).ok()?;
        let is_barred = |path: &Path| {
            files::holds_secrets(&path.to_string_lossy())
                || self.access.barrier(path).is_some_and(|it| !it.yields_to_approval())
        };
        if is_barred(file) || is_barred(&real) { None } else { decode::read(&real, MAX_SOURCE_BYTES).ok() }
    }

    /// `None` too for a file that does not parse, as when it is minified.
    pub fn load(&self, file: &Path) -> Option<Rc<Module>> {
        let path = dunce::canonicalize(file).ok()?;
        if let Some(known) = self.loaded.borrow().get(&path) {
            return known.clone();
        }
        if self.access.barrier(&path).is_some_and(|it| !it.yields_to_approval()) {
            self.withheld.get_or_init(|| path.clone());
        }
        let module = self.text(file).and_then(|it| self.parse(path.clone(), &it.text)).map(Rc::new);
        self.loaded.borrow_mut().insert(path, module.clone());
        module
    }

    fn parse(&self, path: PathBuf, text: &str) -> Option<Module> {
        let dialect = Dialect::of(&path.to_string_lossy(), text)?;
        let hash = ContentHash::of(text);
        let key = hash.with(ContentHash::of(&format!("{VERSION} {dialect:?}")));
        let saved = self.stored.packages_folder().join(format!("{key:x}"));
        let (outline, references, names): Kept = match store::read_checked(&saved) {
            Some(kept) => kept,
            None => {
                let extracted =
                    syntax::extract(dialect, "", &mask(text), Instant::now() + PARSE_TIME).ok()?;
                let kept = (extracted.outline, extracted.references, extracted.mentions.names);
                // In a read-only sandbox, the next query only has to parse it again.
                if text.len() >= MIN_KEPT_BYTES && self.stored.index_folder().exists() {
                    let _ = store::replace_checked(&saved, &kept);
                }
                kept
            }
        };
        let mentions = Mentions { names, ..Mentions::default() };
        Some(Module { path, dialect, outline, references, mentions, hash, is_own: false })
    }
}
