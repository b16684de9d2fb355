//! Facts about source files: from the index when it has this very text, else from a parse.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Instant;

use super::Project;
use crate::index::Snapshot;
use crate::index::hints::Hint;
use crate::lang::file_type::FileType;
use crate::lang::files;
use crate::model::Refusal;
use crate::syntax::model::outline::Outline;
use crate::syntax::{self, Unparsed};
use crate::util::hash::ContentHash;

/// An outline tells nothing that its text does not. Hints tell of other files, so the rules apply to them.
pub struct Outlines<'p> {
    project: &'p Project,
    pub deadline: Instant,
    index: OnceCell<Option<Snapshot>>,
}

pub struct SourceFacts {
    pub outline: Outline,
    pub hints: Vec<Hint>,
}

pub enum NoOutline {
    NotCode,
    Unparsed(Unparsed),
}

impl From<NoOutline> for Refusal {
    fn from(why: NoOutline) -> Self {
        match why {
            NoOutline::NotCode => Self::NotCode,
            NoOutline::Unparsed(_) => Self::Unparsed,
        }
    }
}

impl Project {
    /// Takes the index as it is stored, and never waits for a build. No file is parsed after `deadline`.
    pub fn outlines(&self, deadline: Instant) -> Outlines<'_> {
        Outlines { project: self, deadline, index: OnceCell::new() }
    }
}

impl Outlines<'_> {
    /// `text` is one that the agent has been given.
    pub fn of(&self, file: &Path, text: &str) -> Result<SourceFacts, NoOutline> {
        let mut facts = match self.indexed(file, text, true) {
            Some(facts) => facts,
            None => self.parsed(file, text)?,
        };
        Hint::keep_to(&mut facts.hints, |path| self.project.may_read(&self.project.root().join(path)));
        Ok(facts)
    }

    /// For a text from the disk. `None` too if the agent may not read the file.
    pub fn without_hints(&self, file: &Path, text: &str) -> Option<Outline> {
        if !self.project.may_read(file) {
            return None;
        }
        self.indexed(file, text, false).or_else(|| self.parsed(file, text).ok()).map(|facts| facts.outline)
    }

    fn indexed(&self, file: &Path, text: &str, with_hints: bool) -> Option<SourceFacts> {
        // A damaged index can make tantivy panic.
        let lookup = std::panic::AssertUnwindSafe(|| {
            let index = self.index.get_or_init(|| Snapshot::open(&self.project.stored).ok()).as_ref()?;
            let path = self.project.relative(file);
            let outline = index.outline_of(&path, ContentHash::of(text))?;
            let hints = if with_hints { index.hints(&path).unwrap_or_default() } else { Vec::new() };
            Some(SourceFacts { outline, hints })
        });
        std::panic::catch_unwind(lookup).ok()?
    }

    fn parsed(&self, file: &Path, text: &str) -> Result<SourceFacts, NoOutline> {
        let path = file.to_string_lossy();
        let file_type = FileType::of(&path, text).ok_or(NoOutline::NotCode)?;
        // A lock file has thousands of keys, which nobody looks for.
        if file_type.dialect().is_none() && files::has_generated_name(&path) {
            return Err(NoOutline::NotCode);
        }
        let outline = syntax::outline(file_type, &self.project.relative(file), text, self.deadline)
            .map_err(NoOutline::Unparsed)?;
        Ok(SourceFacts { outline, hints: Vec::new() })
    }
}
