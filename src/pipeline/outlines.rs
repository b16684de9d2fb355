//! Facts about source files: from the index when it has this very text, else from a parse.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Instant;

use crate::index::Snapshot;
use crate::index::hints::Hint;
use crate::model::Refusal;
use crate::store::Project;
use crate::syntax;
use crate::syntax::dialect::Dialect;
use crate::syntax::outline::Outline;
use crate::text::Word;

pub struct Outlines {
    project: Project,
    pub deadline: Instant,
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

    pub fn without_hints(&self, file: &Path, text: &str) -> Option<Outline> {
        self.indexed(file, text, false).or_else(|| self.parsed(file, text).ok()).map(|facts| facts.outline)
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
        let dialect = Dialect::of(&file.to_string_lossy(), text).ok_or(Refusal::NotCode)?;
        let outline = syntax::outline(dialect, text, self.deadline).map_err(|_| Refusal::Unparsed)?;
        Ok(SourceFacts { outline, hints: Vec::new() })
    }
}
