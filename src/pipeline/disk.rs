//! What is on disk for the paths that a search printed.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outlines::Outlines;
use crate::store::canonical;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::outline::Outline;
use crate::text;
use crate::view::hits::parse::possible_paths;
use crate::view::hits::{Group, Search};

pub struct Disk<'a> {
    outlines: Outlines,
    /// Where relative paths may start.
    folders: Vec<PathBuf>,
    /// For each start of a line that was tried as a path, the size of that file.
    sizes: FxHashMap<&'a str, Option<u64>>,
    opened: RefCell<FxHashMap<PathBuf, Option<Rc<Opened>>>>,
}

struct Opened {
    text: String,
    line_starts: Vec<usize>,
    outline: OnceCell<Option<Rc<Outline>>>,
}

impl Opened {
    /// The host trims the end of the output, and a search prints a CR or BOM that a Read would not.
    fn has(&self, number: usize, printed: &str) -> bool {
        let start = number.checked_sub(1).and_then(|row| self.line_starts.get(row));
        let line = start.and_then(|&start| self.text[start..].split('\n').next());
        line.is_some_and(|line| line.trim_end() == printed.trim_start_matches('\u{feff}').trim_end())
    }
}

impl<'a> Disk<'a> {
    pub fn new(outlines: Outlines, folders: &[PathBuf], lines: &[&'a str]) -> Self {
        let mut folders = folders.to_vec();
        folders.sort();
        folders.dedup();
        let size = |path: &str| {
            let mut found = folders.iter().filter_map(|folder| folder.join(path).metadata().ok());
            found.find(|it| it.is_file()).map(|it| it.len())
        };
        let mut sizes = FxHashMap::default();
        for line in lines {
            for path in possible_paths(line) {
                if sizes.entry(path).or_insert_with(|| size(path)).is_some() {
                    break;
                }
            }
        }
        Self { outlines, folders, sizes, opened: RefCell::default() }
    }

    pub fn files(&self) -> FxHashSet<&'a str> {
        self.sizes.iter().filter(|(_, size)| size.is_some()).map(|(path, _)| *path).collect()
    }

    /// Largest files first, since there a ranged read saves the most. `spare` is the most bytes to add.
    pub fn label(&self, search: &mut Search<'_>, spare: usize) {
        let sized =
            |(index, group): (usize, &Group<'_>)| Some((Reverse((*self.sizes.get(group.path)?)?), index));
        let mut order: Vec<_> = search.groups.iter().enumerate().filter_map(sized).collect();
        order.sort();
        let mut allowance = search.label_allowance(spare);
        for (_, index) in order {
            let Some(outline) = self.outline(search, &search.groups[index]) else { continue };
            let Some(left) = search.add_labels(index, &outline, allowance) else { return };
            allowance = left;
        }
    }

    /// The rows whose hit is on the line that names a definition.
    pub fn definitions(&self, search: &Search<'_>) -> Vec<usize> {
        let in_group = |group| Some(search.definitions(group, &*self.outline(search, group)?));
        search.groups.iter().filter_map(in_group).flatten().collect()
    }

    /// Only if the file has each of the group's lines at its number.
    fn outline<'s>(&self, search: &Search<'s>, group: &Group<'s>) -> Option<Rc<Outline>> {
        let lines = search.numbered(group);
        if lines.is_empty() || Instant::now() > self.outlines.deadline {
            return None;
        }
        let mut files: Vec<PathBuf> =
            self.folders.iter().map(|folder| canonical(&folder.join(group.path))).collect();
        files.sort();
        files.dedup();
        let opened = files.iter().filter_map(|file| Some((file, self.open(file)?)));
        let matching: Vec<_> = opened
            .filter(|(_, opened)| lines.iter().all(|(number, line)| opened.has(*number, line)))
            .collect();
        let [(file, opened)] = &matching[..] else { return None };
        opened.outline.get_or_init(|| self.outlines.without_hints(file, &opened.text).map(Rc::new)).clone()
    }

    fn open(&self, file: &Path) -> Option<Rc<Opened>> {
        let read = || {
            let text = text::read(file, MAX_SOURCE_BYTES).ok()?;
            let line_starts = text::line_starts(&text);
            Some(Rc::new(Opened { text, line_starts, outline: OnceCell::new() }))
        };
        self.opened.borrow_mut().entry(file.to_owned()).or_insert_with(read).clone()
    }
}
