//! A project's code as one query sees it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbol::{File, Symbol, Text};
use super::{some_of, tally};
use crate::files;
use crate::index::links::{Key, Links};
use crate::index::{Address, Current};
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::outline::Region;
use crate::text::{self, Word, counted};

const LANGUAGES_NAMED: usize = 4;
const FILES_WORTH_THREADS: usize = 16;

/// Whether the user keeps the file at this path from the agent.
pub type IsDenied = Box<dyn Fn(&str) -> bool>;

pub struct Code {
    pub(super) root: PathBuf,
    /// The working directory.
    pub(super) folder: PathBuf,
    pub(super) index: Current,
    is_denied: IsDenied,
    files: RefCell<FxHashMap<String, Option<Rc<File>>>>,
    texts: RefCell<FxHashMap<String, Rc<Text>>>,
    links: RefCell<FxHashMap<Address, Rc<Links>>>,
    withheld: RefCell<FxHashSet<(String, Withheld)>>,
}

/// A result in a file that may not be read.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Withheld {
    Region(Region),
    Line(u32),
}

/// A file changed while the query ran. Asking again gives the answer.
#[derive(Debug)]
pub struct FileChanged(pub(super) String);

impl std::fmt::Display for FileChanged {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} keeps changing. Ask again when it has settled", self.0)
    }
}

impl std::error::Error for FileChanged {}

/// `41 files in languages that press does not index (40 Go, 1 C)`
pub fn unindexed_languages(paths: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let languages: Vec<&str> =
        paths.into_iter().filter_map(|path| files::other_language(path.as_ref())).collect();
    let listed = tally(languages.iter().copied()).map(|(language, count)| format!("{count} {language}"));
    let total = counted(languages.len(), "file");
    (!languages.is_empty()).then(|| {
        format!("{total} in languages that press does not index ({})", some_of(listed, LANGUAGES_NAMED))
    })
}

impl Code {
    /// `is_denied` says which paths, from the root, the user's rules withhold.
    pub fn new(root: PathBuf, folder: PathBuf, index: Current, is_denied: IsDenied) -> Self {
        Self {
            root,
            folder,
            index,
            is_denied,
            files: RefCell::default(),
            texts: RefCell::default(),
            links: RefCell::default(),
            withheld: RefCell::default(),
        }
    }

    pub(super) fn is_denied(&self, path: &str) -> bool {
        (self.is_denied)(path)
    }

    pub(super) fn is_indexed(&self, path: &str) -> bool {
        self.index.files.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    /// Counts a result that is left out for the user's rules.
    pub(super) fn withhold(&self, path: &str, what: Withheld) {
        self.withheld.borrow_mut().insert((path.to_owned(), what));
    }

    /// `None` for an indexed file that may not be read.
    pub(super) fn file(&self, path: &str) -> Result<Option<Rc<File>>> {
        if let Some(known) = self.files.borrow().get(path) {
            return Ok(known.clone());
        }
        let mut file = None;
        if !self.is_denied(path) {
            let (hash, outline) = self.index.snapshot.outline(path)?;
            let is_test = files::is_test(path);
            file = Some(Rc::new(File { path: path.into(), outline, is_test, hash }));
        }
        self.files.borrow_mut().insert(path.into(), file.clone());
        Ok(file)
    }

    /// Every file that may be read, by path.
    pub fn files(&self) -> Result<Vec<Rc<File>>> {
        self.index.files.iter().filter_map(|path| self.file(path).transpose()).collect()
    }

    /// `None` for one that is withheld, which is counted.
    pub(super) fn symbol(&self, path: &str, region: Region) -> Result<Option<Symbol>> {
        let file = self.file(path)?;
        if file.is_none() {
            self.withhold(path, Withheld::Region(region));
        }
        Ok(file.map(|file| Symbol { file, region }))
    }

    pub fn definition(&self, (path, index): (&str, u32)) -> Result<Option<Symbol>> {
        self.symbol(path, Region::Definition(index))
    }

    pub(super) fn passage(&self, address: Address) -> Result<Option<Symbol>> {
        let (path, region) = self.index.snapshot.passage(address)?;
        self.symbol(&path, region)
    }

    /// From the disk, and the very text that the file's outline and links describe.
    pub(super) fn text(&self, file: &File) -> Result<Rc<Text>> {
        if let Some(text) = self.texts.borrow().get(&file.path) {
            return Ok(text.clone());
        }
        let now = text::read(&self.root.join(&file.path), MAX_SOURCE_BYTES).ok();
        let text = now.filter(|text| Word::of(text) == file.hash).ok_or(FileChanged(file.path.clone()))?;
        Ok(self.texts.borrow_mut().entry(file.path.clone()).or_insert(Rc::new(Text::new(text))).clone())
    }

    fn links_at(&self, address: Address) -> Result<Rc<Links>> {
        if let Some(known) = self.links.borrow().get(&address) {
            return Ok(known.clone());
        }
        let links = Rc::new(self.index.snapshot.links(address)?);
        self.links.borrow_mut().insert(address, links.clone());
        Ok(links)
    }

    pub fn links(&self, file: &File) -> Result<Rc<Links>> {
        self.links_at(self.index.snapshot.links_of(&file.path)?)
    }

    /// The links of each file that mentions one of these, by path. Some may be of withheld files.
    pub(super) fn links_with<'a>(&self, keys: impl IntoIterator<Item = Key<'a>>) -> Result<Vec<Rc<Links>>> {
        let mut addresses: Vec<Address> =
            keys.into_iter().flat_map(|key| self.index.snapshot.links_with(key)).collect();
        addresses.sort_unstable();
        addresses.dedup();
        let missing: Vec<Address> =
            addresses.iter().copied().filter(|it| !self.links.borrow().contains_key(it)).collect();
        if missing.len() >= FILES_WORTH_THREADS {
            let snapshot = &self.index.snapshot;
            let loaded =
                missing.par_iter().map(|&address| snapshot.links(address)).collect::<Result<Vec<_>>>()?;
            self.links.borrow_mut().extend(missing.into_iter().zip(loaded.into_iter().map(Rc::new)));
        }
        let mut links =
            addresses.into_iter().map(|address| self.links_at(address)).collect::<Result<Vec<_>>>()?;
        links.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(links)
    }

    /// Says how many results the user's rules have withheld so far.
    pub fn withheld_note(&self) -> Option<String> {
        let count = self.withheld.borrow().len();
        (count > 0).then(|| format!("{} withheld by the user's Read rules", counted(count, "result")))
    }

    /// Says what code no search of the index can find.
    pub fn unindexed_note(&self) -> Option<String> {
        let left_out = self.index.left_out.len();
        let unparsed = (left_out > 0)
            .then(|| format!("{} too large, minified or unreadable", counted(left_out, "file")));
        let parts: Vec<String> =
            unindexed_languages(&self.index.others).into_iter().chain(unparsed).collect();
        (!parts.is_empty()).then(|| format!("not searched: {}. Use grep there", parts.join("; ")))
    }

    /// What a search of the whole project left out. One with results names unindexed code only if there is much.
    pub(super) fn coverage_notes(&self, is_empty: bool) -> impl Iterator<Item = String> {
        const ONE_IN: usize = 10;
        let others = self.index.others.iter().filter(|path| files::other_language(path).is_some());
        let is_worth_saying = is_empty || others.count() * ONE_IN > self.index.files.len();
        self.withheld_note().into_iter().chain(is_worth_saying.then(|| self.unindexed_note()).flatten())
    }
}
