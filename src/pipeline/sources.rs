//! Facts about source files: from the index when it has this very text, else from a parse.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use crate::index::Snapshot;
use crate::index::hints::Hint;
use crate::model::Refusal;
use crate::store::{Project, canonical};
use crate::syntax::language::Dialect;
use crate::syntax::outline::Outline;
use crate::syntax::{self, MAX_SOURCE_BYTES};
use crate::text::{self, Word};
use crate::view::hits::Sources;

pub struct Outlines {
    project: Project,
    deadline: Instant,
    index: OnceCell<Option<Snapshot>>,
}

pub struct SourceFacts {
    pub outline: Outline,
    pub hints: Vec<Hint>,
}

impl Outlines {
    pub fn new(project: Project, deadline: Instant) -> Self {
        Self { project, deadline, index: OnceCell::new() }
    }

    pub fn of(&self, file: &Path, text: &str) -> Result<SourceFacts, Refusal> {
        self.indexed(file, text, true).map_or_else(|| self.parsed(file, text), Ok)
    }

    fn indexed(&self, file: &Path, text: &str, with_hints: bool) -> Option<SourceFacts> {
        // A damaged index can make tantivy panic.
        let lookup = std::panic::AssertUnwindSafe(|| {
            let index = self.index.get_or_init(|| Snapshot::open(&self.project).ok()).as_ref()?;
            let path = self.project.relative(file);
            let outline = index.outline_of(&path, Word::of(text))?;
            Some(SourceFacts {
                outline,
                hints: with_hints.then(|| index.hints(&path)).flatten().unwrap_or_default(),
            })
        });
        std::panic::catch_unwind(lookup).ok()?
    }

    fn parsed(&self, file: &Path, text: &str) -> Result<SourceFacts, Refusal> {
        let dialect = Dialect::of(&file.to_string_lossy()).ok_or(Refusal::NotCode)?;
        let outline = syntax::outline(dialect, text, self.deadline).map_err(|_| Refusal::Unparsed)?;
        Ok(SourceFacts { outline, hints: Vec::new() })
    }
}

/// The files that a search's relative paths may mean.
pub struct Disk {
    outlines: Outlines,
    folders: Vec<PathBuf>,
    opened: RefCell<FxHashMap<PathBuf, Option<Rc<Opened>>>>,
}

struct Opened {
    text: String,
    line_starts: Vec<usize>,
    outline: OnceCell<Option<Rc<Outline>>>,
}

impl Disk {
    pub fn new(outlines: Outlines, mut folders: Vec<PathBuf>) -> Self {
        folders.sort();
        folders.dedup();
        Self { outlines, folders, opened: RefCell::default() }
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

impl Opened {
    /// The host trims the end of the output, and a search prints a CR or BOM that a Read would not.
    fn has(&self, number: usize, printed: &str) -> bool {
        let start = number.checked_sub(1).and_then(|row| self.line_starts.get(row));
        let line = start.and_then(|&start| self.text[start..].split('\n').next());
        line.is_some_and(|line| line.trim_end() == printed.trim_start_matches('\u{feff}').trim_end())
    }
}

impl Sources for Disk {
    fn size(&self, path: &str) -> Option<u64> {
        self.folders
            .iter()
            .find_map(|folder| folder.join(path).metadata().ok().filter(|found| found.is_file()))
            .map(|found| found.len())
    }

    fn outline(&self, path: &str, lines: &[(usize, &str)]) -> Option<Rc<Outline>> {
        if lines.is_empty() || Instant::now() > self.outlines.deadline {
            return None;
        }
        let mut files: Vec<PathBuf> =
            self.folders.iter().map(|folder| canonical(&folder.join(path))).collect();
        files.sort();
        files.dedup();
        let opened = files.iter().filter_map(|file| Some((file, self.open(file)?)));
        let matching: Vec<_> = opened
            .filter(|(_, opened)| lines.iter().all(|(number, line)| opened.has(*number, line)))
            .collect();
        let [(file, opened)] = &matching[..] else { return None };
        let find = || {
            self.outlines
                .indexed(file, &opened.text, false)
                .or_else(|| self.outlines.parsed(file, &opened.text).ok())
        };
        opened.outline.get_or_init(|| find().map(|facts| Rc::new(facts.outline))).clone()
    }
}
