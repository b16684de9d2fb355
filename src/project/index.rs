//! The index of the files as they are, less all that the agent may not read. What it leaves out is counted.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::access::{Access, Barrier};
use super::file::{File, Keys, Text};
use crate::index::hints::Hint;
use crate::index::links::{Key, Link, Links, Target};
use crate::index::scoring::Weights;
use crate::index::search::Ranking;
use crate::index::{self, Address, Cause, Current, Omission, Stopgap};
use crate::lang::file_type::Level;
use crate::lang::files;
use crate::store::ProjectStore;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::model::outline::{DefinitionKey, Region};
use crate::util::decode;
use crate::util::hash::ContentHash;

/// The links of fewer files than this are read on one thread.
const FILES_WORTH_THREADS: usize = 16;

/// Paths are from the project's root.
pub struct Index {
    pub(super) stored: ProjectStore,
    pub(super) current: Current,
    pub(super) access: Rc<Access>,
    // These four keep what has been looked up, so that a query does each lookup once.
    barriers: RefCell<FxHashMap<String, Option<Barrier>>>,
    files: RefCell<FxHashMap<String, Rc<File>>>,
    texts: RefCell<FxHashMap<String, Rc<Text>>>,
    links: RefCell<FxHashMap<Address, Rc<Links>>>,
    /// Each result that has been withheld, by its path and its place there.
    withheld: RefCell<FxHashMap<(String, Place), Barrier>>,
    /// How often a result has been withheld. One that is asked for twice counts twice.
    refusals: Cell<usize>,
}

/// Tells one withheld result from another in the same file.
#[derive(PartialEq, Eq, Hash)]
enum Place {
    Region(Region),
    Target(DefinitionKey),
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

impl Index {
    pub(super) fn new(stored: ProjectStore, current: Current, access: Rc<Access>) -> Self {
        Self {
            stored,
            current,
            access,
            barriers: RefCell::default(),
            files: RefCell::default(),
            texts: RefCell::default(),
            links: RefCell::default(),
            withheld: RefCell::default(),
            refusals: Cell::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.stored.root
    }

    /// Fails if any part of the index that has been read was damaged.
    pub fn ensure_sound(&self) -> Result<()> {
        self.current.snapshot.ensure_sound()
    }

    /// `None` if the whole project is indexed.
    pub fn stopgap(&self) -> Option<Stopgap> {
        self.current.stopgap
    }

    pub(super) fn barrier(&self, path: &str) -> Option<Barrier> {
        if let Some(known) = self.barriers.borrow().get(path) {
            return known.clone();
        }
        let barrier = self.access.barrier(&self.root().join(path));
        self.barriers.borrow_mut().insert(path.to_owned(), barrier.clone());
        barrier
    }

    pub(super) fn may_read(&self, path: &str) -> bool {
        self.barrier(path).is_none()
    }

    /// Whether a result may be shown. One that may not is counted.
    fn admits_at(&self, path: &str, place: Place) -> bool {
        let Some(barrier) = self.barrier(path) else { return true };
        self.withheld.borrow_mut().insert((path.to_owned(), place), barrier);
        self.refusals.update(|count| count + 1);
        false
    }

    /// The same, where the result is a whole file.
    pub(super) fn admits(&self, path: &str) -> bool {
        self.admits_at(path, Place::Region(Region::TopLevel))
    }

    /// Runs a lookup, and also returns how many results were withheld from it. With that count, an answer can tell
    /// "there are none" from "none may be shown".
    pub fn counting_withheld<T>(&self, lookup: impl FnOnce() -> Result<T>) -> Result<(T, usize)> {
        let before = self.refusals.get();
        let found = lookup()?;
        Ok((found, self.refusals.get() - before))
    }

    /// How many results have been withheld so far, for each reason.
    pub fn withheld(&self) -> BTreeMap<Barrier, usize> {
        let mut counts = BTreeMap::new();
        for barrier in self.withheld.borrow().values() {
            *counts.entry(barrier.clone()).or_default() += 1;
        }
        counts
    }

    /// Whether the index has a file's definitions.
    pub fn is_indexed(&self, path: &str) -> bool {
        self.current.level(path) >= Level::Definitions
    }

    /// Whether the names in a file are resolved.
    pub fn has_links(&self, path: &str) -> bool {
        self.current.level(path) == Level::Links
    }

    /// Whether a file has calls that may declare routes.
    pub fn has_routes(&self, path: &str) -> bool {
        self.current.has_routes(path)
    }

    /// Whether it is one of the project's files, at any level.
    pub fn is_listed(&self, path: &str) -> bool {
        self.current.all.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    pub fn has_files_in(&self, folder: &str) -> bool {
        self.current.all.iter().any(|path| Path::new(path).starts_with(folder))
    }

    /// How many files have their definitions in the index.
    pub fn file_count(&self) -> usize {
        self.current.code.len()
    }

    /// The source files that could not be parsed.
    pub fn unparsed(&self) -> Vec<Omission> {
        self.nameable(self.current.unparsed())
    }

    /// The files and folders that are not among the project's, for such a cause.
    pub fn unlisted(&self, is_wanted: impl Fn(&Cause) -> bool) -> Vec<Omission> {
        let mut omissions: Vec<Omission> =
            self.current.unlisted.iter().filter(|it| is_wanted(&it.cause)).cloned().collect();
        if is_wanted(&Cause::IgnoredRepository) {
            omissions.extend(index::ignored_repositories(self.root()));
        }
        self.nameable(omissions)
    }

    fn nameable(&self, mut omissions: Vec<Omission>) -> Vec<Omission> {
        omissions.retain(|it| self.may_read(&it.path));
        omissions
    }

    /// Why the index may lack some of a file's definitions.
    pub fn doubt(&self, file: &File) -> Option<Cause> {
        self.current.doubt(&file.path)
    }

    /// The language of each source file in which press finds no definitions.
    pub fn other_languages(&self) -> Vec<&'static str> {
        self.current.other_languages()
    }

    /// The paths of the indexed files that pass a test and may be read, sorted. Each of the others that passes is counted.
    pub fn paths(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        self.current
            .code
            .iter()
            .map(String::as_str)
            .filter(|path| is_wanted(path) && self.admits(path))
            .collect()
    }

    /// The same, among the files of every level.
    pub fn all_paths(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        self.current
            .all
            .iter()
            .map(String::as_str)
            .filter(|path| is_wanted(path) && self.admits(path))
            .collect()
    }

    /// Every indexed file that may be read, by path.
    pub fn files(&self) -> Result<Vec<Rc<File>>> {
        self.current.code.iter().filter_map(|path| self.file(path).transpose()).collect()
    }

    /// A file whose outline is in the index. `None` for one that may not be read.
    pub fn file(&self, path: &str) -> Result<Option<Rc<File>>> {
        if let Some(known) = self.known_file(path) {
            return Ok(Some(known));
        }
        if !self.may_read(path) {
            return Ok(None);
        }
        let (hash, outline) = self.current.snapshot.outline(path)?;
        let file = Rc::new(File {
            path: path.into(),
            keys: Keys::of(&outline),
            outline,
            level: self.current.level(path),
            form: self.current.form(path),
            is_test: files::is_test(path),
            package: None,
            hash,
        });
        self.files.borrow_mut().insert(path.into(), file.clone());
        Ok(Some(file))
    }

    pub(super) fn known_file(&self, path: &str) -> Option<Rc<File>> {
        self.files.borrow().get(path).cloned()
    }

    /// Keeps a file that the index has no outline of, with the text that it was made from. The rules must allow it.
    pub(super) fn remember(&self, file: File, text: String) -> Rc<File> {
        let file = Rc::new(file);
        self.texts.borrow_mut().insert(file.path.clone(), Rc::new(Text::new(text)));
        self.files.borrow_mut().insert(file.path.clone(), file.clone());
        file
    }

    /// As [`Self::file`], for a result in it, which is counted if it is withheld.
    pub fn file_with(&self, path: &str, region: Region) -> Result<Option<Rc<File>>> {
        if self.admits_at(path, Place::Region(region)) { self.file(path) } else { Ok(None) }
    }

    /// The same for the target of a link, with its index in the file's outline.
    pub fn target(&self, (path, key): Target<'_>) -> Result<Option<(Rc<File>, u32)>> {
        if !self.admits_at(path, Place::Target(key)) {
            return Ok(None);
        }
        Ok(self.file(path)?.and_then(|file| Some((file.clone(), file.index_of(key)?))))
    }

    /// Reads a file from the disk. It fails with [`FileChanged`] unless that is the very text that was indexed.
    pub fn text(&self, file: &File) -> Result<Rc<Text>> {
        if let Some(text) = self.texts.borrow().get(&file.path) {
            return Ok(text.clone());
        }
        let read = decode::read(&self.root().join(&file.path), MAX_SOURCE_BYTES);
        self.checked_text(file, read.map_err(|_| FileChanged(file.path.clone()))?.text)
    }

    /// As [`Self::text`], for a text that has been read already.
    pub(super) fn checked_text(&self, file: &File, text: String) -> Result<Rc<Text>> {
        if ContentHash::of(&text) != file.hash {
            return Err(FileChanged(file.path.clone()).into());
        }
        Ok(self
            .texts
            .borrow_mut()
            .entry(file.path.clone())
            .or_insert_with(|| Rc::new(Text::new(text)))
            .clone())
    }

    /// What a skeleton may say of the calls in a file's folded bodies.
    pub fn hints(&self, file: &File) -> Vec<Hint> {
        if file.level < Level::Links {
            return Vec::new();
        }
        let mut hints = self.current.snapshot.hints(&file.path).unwrap_or_default();
        Hint::keep_to(&mut hints, |path| self.may_read(path));
        hints
    }

    /// No rule is checked here, because an address tells nothing until [`Self::passage`] opens it.
    pub fn passages_named(&self, name: &str) -> Vec<Address> {
        self.current.snapshot.passages_named(name)
    }

    pub fn passages_nearly_named(&self, name: &str) -> Result<Vec<Address>> {
        self.current.snapshot.passages_nearly_named(name)
    }

    pub fn rank(&self, query: &str, weights: &Weights, typos: bool) -> Result<Ranking> {
        self.current.snapshot.rank(query, weights, typos)
    }

    /// The sections that best fit a description, with their scores. Those that are withheld are not even counted, as
    /// a count would tell which words a settings file has.
    pub fn best_sections(
        &self,
        query: &str,
        min_score: f32,
        count: usize,
    ) -> Result<Vec<(Rc<File>, Region, f32)>> {
        let mut best: Vec<(Rc<File>, Region, f32)> = Vec::new();
        for section in self.current.snapshot.rank_sections(query)? {
            // Ties come in the order in which they were indexed, so all of them are taken.
            let is_past_last =
                best.len() >= count && best.last().is_some_and(|(.., last)| section.score < *last);
            if section.score < min_score || is_past_last {
                break;
            }
            let (path, region) = self.current.snapshot.passage(section.address)?;
            best.extend(self.file(&path)?.map(|file| (file, region, section.score)));
        }
        Ok(best)
    }

    /// The file's outline is loaded only if its path and the region pass the test.
    pub fn passage_if(
        &self,
        address: Address,
        is_wanted: impl Fn(&str, Region) -> bool,
    ) -> Result<Option<(Rc<File>, Region)>> {
        let (path, region) = self.current.snapshot.passage(address)?;
        if !is_wanted(&path, region) {
            return Ok(None);
        }
        Ok(self.file_with(&path, region)?.map(|file| (file, region)))
    }

    pub fn passage(&self, address: Address) -> Result<Option<(Rc<File>, Region)>> {
        self.passage_if(address, |_, _| true)
    }

    /// The definition at an address, if it has this name and is in one of these files. `None` stands for any file.
    pub fn definition_named(
        &self,
        address: Address,
        name: &str,
        paths: Option<&[&str]>,
    ) -> Result<Option<(Rc<File>, u32)>> {
        let (path, region @ Region::Definition(index)) = self.current.snapshot.passage(address)? else {
            return Ok(None);
        };
        if paths.is_some_and(|paths| !paths.contains(&path.as_str())) {
            return Ok(None);
        }
        let is_named = match self.file(&path)? {
            Some(file) => file.outline.is_named(index, name),
            // A definition in a withheld file must be counted only if it has the name.
            None => {
                let (_, outline) = self.current.snapshot.outline(&path)?;
                outline.is_named(index, name)
            }
        };
        if !is_named {
            return Ok(None);
        }
        Ok(self.file_with(&path, region)?.map(|file| (file, index)))
    }

    /// A file below [`Level::Links`] has none.
    pub fn links(&self, file: &File) -> Result<Rc<Links>> {
        if file.level < Level::Links {
            return Ok(Rc::default());
        }
        self.links_at(self.current.snapshot.links_of(&file.path)?)
    }

    fn links_at(&self, address: Address) -> Result<Rc<Links>> {
        if let Some(known) = self.links.borrow().get(&address) {
            return Ok(known.clone());
        }
        let links = Rc::new(self.current.snapshot.links(address)?);
        self.links.borrow_mut().insert(address, links.clone());
        Ok(links)
    }

    /// The links that `pick` takes from each file which mentions one of these keys, by path.
    pub fn links_with<'a>(
        &self,
        keys: impl IntoIterator<Item = Key<'a>>,
        pick: impl Fn(&Links) -> Vec<Link>,
    ) -> Result<Vec<(Rc<File>, Link)>> {
        let snapshot = &self.current.snapshot;
        let mut addresses: Vec<Address> = keys.into_iter().flat_map(|key| snapshot.links_with(key)).collect();
        addresses.sort_unstable();
        addresses.dedup();
        let missing: Vec<Address> =
            addresses.iter().copied().filter(|it| !self.links.borrow().contains_key(it)).collect();
        if missing.len() >= FILES_WORTH_THREADS {
            let loaded =
                missing.par_iter().map(|&address| snapshot.links(address)).collect::<Result<Vec<_>>>()?;
            self.links.borrow_mut().extend(missing.into_iter().zip(loaded.into_iter().map(Rc::new)));
        }
        let mut by_file =
            addresses.into_iter().map(|address| self.links_at(address)).collect::<Result<Vec<_>>>()?;
        by_file.sort_by(|a, b| a.path.cmp(&b.path));
        let mut found = Vec::new();
        for links in by_file {
            for link in pick(&links) {
                if self.admits_at(&links.path, Place::Line(link.line))
                    && let Some(file) = self.file(&links.path)?
                {
                    found.push((file, link));
                }
            }
        }
        Ok(found)
    }
}
