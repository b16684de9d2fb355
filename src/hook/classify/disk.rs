//! What is on disk for the paths that a search or a diff printed.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::{Outlines, text_to_compare};
use crate::shorten::hits::parse::{Hit, possible_paths};
use crate::shorten::hits::{Group, Search};
use crate::store::canonical;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::model::outline::Outline;
use crate::util::text;

pub struct Disk<'a> {
    /// Where relative paths may start.
    folders: Vec<PathBuf>,
    /// For each start of a line that was tried as a path, the size of that file.
    sizes: FxHashMap<&'a str, Option<u64>>,
    /// The files that each path may be.
    opened: RefCell<FxHashMap<String, Rc<[Opened]>>>,
}

struct Opened {
    file: PathBuf,
    text: String,
    line_starts: Vec<usize>,
    outline: OnceCell<Option<Rc<Outline>>>,
}

/// The agent trims the end of the output, and a search prints a CR or BOM that a Read would not.
fn as_on_disk(printed: &str) -> &str {
    printed.trim_start_matches('\u{feff}').trim_end()
}

impl Opened {
    fn of(file: &Path) -> Option<Self> {
        let text = text_to_compare(file, MAX_SOURCE_BYTES).ok()?;
        Some(Self {
            file: file.into(),
            line_starts: text::line_starts(&text),
            text,
            outline: OnceCell::new(),
        })
    }

    fn line(&self, number: usize) -> Option<&str> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        self.text[start..].split('\n').next().map(str::trim_end)
    }
}

impl<'a> Disk<'a> {
    pub fn new(mut folders: Vec<PathBuf>) -> Self {
        folders.sort();
        folders.dedup();
        Self { folders, sizes: FxHashMap::default(), opened: RefCell::default() }
    }

    /// The starts of some lines that are the paths of files.
    pub fn files_in(&mut self, lines: &[&'a str]) -> FxHashSet<&'a str> {
        let size = |path: &str| {
            let mut found = self.folders.iter().filter_map(|folder| folder.join(path).metadata().ok());
            found.find(|it| it.is_file()).map(|it| it.len())
        };
        for line in lines {
            for path in possible_paths(line) {
                if self.sizes.entry(path).or_insert_with(|| size(path)).is_some() {
                    break;
                }
            }
        }
        self.sizes.iter().filter(|(_, size)| size.is_some()).map(|(path, _)| *path).collect()
    }

    /// Whether a hit's file has that line. With `is_cut_short`, the start of the line is enough.
    pub fn has(&self, hit: Hit<'_>, is_cut_short: bool) -> bool {
        let printed = as_on_disk(hit.text);
        let is_it =
            |line: &str| if is_cut_short { line.starts_with(printed) } else { line.trim_end() == printed };
        self.open(hit.path).iter().any(|opened| match hit.number {
            Some(number) => opened.line(number).is_some_and(is_it),
            None => opened.text.lines().any(is_it),
        })
    }

    /// Labels hits with their definitions, in at most `spare` bytes. The largest files come first, since there a
    /// ranged read saves the most.
    pub fn label(&self, search: &mut Search<'a>, outlines: &Outlines<'_>, spare: usize) {
        let sized =
            |(index, group): (usize, &Group<'_>)| Some((Reverse((*self.sizes.get(group.path)?)?), index));
        let mut order: Vec<_> = search.groups.iter().enumerate().filter_map(sized).collect();
        order.sort();
        let mut allowance = search.label_allowance(spare);
        for (_, index) in order {
            let group = &search.groups[index];
            let Some(outline) = self.outline(outlines, group.path, &search.numbered(group)) else { continue };
            let Some(left) = search.add_labels(index, &outline, allowance) else { return };
            allowance = left;
        }
    }

    /// The rows whose hit is on the line that names a definition.
    pub fn definitions(&self, search: &Search<'a>, outlines: &Outlines<'_>) -> Vec<usize> {
        let in_group = |group: &Group<'a>| {
            Some(search.definitions(group, &*self.outline(outlines, group.path, &search.numbered(group))?))
        };
        search.groups.iter().filter_map(in_group).flatten().collect()
    }

    /// The outline of the one file with this path that has each of these lines at its number.
    pub fn outline(
        &self,
        outlines: &Outlines<'_>,
        path: &str,
        lines: &[(usize, &str)],
    ) -> Option<Rc<Outline>> {
        if lines.is_empty() || Instant::now() > outlines.deadline {
            return None;
        }
        let files = self.open(path);
        let has_all =
            |it: &&Opened| lines.iter().all(|(number, line)| it.line(*number) == Some(as_on_disk(line)));
        let [opened] = files.iter().filter(has_all).collect::<Vec<_>>()[..] else { return None };
        opened.outline.get_or_init(|| outlines.without_hints(&opened.file, &opened.text).map(Rc::new)).clone()
    }

    fn open(&self, path: &str) -> Rc<[Opened]> {
        let read = || {
            let mut files: Vec<PathBuf> = self.folders.iter().map(|it| canonical(&it.join(path))).collect();
            files.sort();
            files.dedup();
            files.iter().filter_map(|file| Opened::of(file)).collect()
        };
        self.opened.borrow_mut().entry(path.into()).or_insert_with(read).clone()
    }
}
