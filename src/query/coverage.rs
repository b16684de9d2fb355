//! What a search of the project could not look at: files that are withheld, left out or not indexed.

use std::collections::{BTreeMap, BTreeSet};

use super::code::Code;
use super::note::Note;
use crate::index::{Cause, Omission};
use crate::project::{Barrier, TextSearch};

/// An answer that has results mentions other languages only if they have over one file for so many indexed ones.
const INDEXED_FILES_PER_OTHER: usize = 10;

/// For a search of the index. It is taken at the end of a query, because results are counted as they are withheld.
pub struct Coverage {
    stopgap: Option<Note>,
    withheld: Option<Note>,
    unindexed: Option<Note>,
    is_much_unindexed: bool,
}

impl Coverage {
    /// The notes that are worth their tokens. An empty answer always says what was not searched.
    pub fn notes(&self, is_answer_empty: bool) -> Vec<Note> {
        let mut notes: Vec<Note> = self.stopgap.iter().chain(&self.withheld).cloned().collect();
        if let Some(unindexed) = &self.unindexed
            && (is_answer_empty || self.is_much_unindexed)
        {
            notes.push(unindexed.clone());
        }
        notes
    }
}

/// The files that some searches of the text could not read.
#[derive(Default)]
pub struct Unsearched {
    unreadable: BTreeSet<Omission>,
    withheld: BTreeMap<Barrier, usize>,
}

impl Unsearched {
    pub fn add(&mut self, search: &TextSearch) {
        self.unreadable.extend(search.unreadable.iter().cloned());
        // The searches of one query pass over the same files.
        for (barrier, &count) in &search.withheld {
            let most = self.withheld.entry(barrier.clone()).or_default();
            *most = count.max(*most);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.unreadable.is_empty() && self.withheld.is_empty()
    }

    pub fn notes(self) -> Vec<Note> {
        let mut notes = Vec::new();
        if !self.unreadable.is_empty() {
            notes.push(Note::UnreadableFiles(self.unreadable.into_iter().collect()));
        }
        if !self.withheld.is_empty() {
            notes.push(Note::FilesWithheld(self.withheld));
        }
        notes
    }
}

impl Code {
    pub(super) fn coverage(&self) -> Coverage {
        let languages = self.index.other_languages();
        let unparsed = self.index.unparsed();
        Coverage {
            stopgap: self.index.stopgap().map(Note::Stopgap),
            withheld: self.withheld_note(),
            is_much_unindexed: languages.len() * INDEXED_FILES_PER_OTHER > self.index.file_count(),
            unindexed: (!languages.is_empty() || !unparsed.is_empty())
                .then_some(Note::Unindexed { languages, unparsed }),
        }
    }

    /// The last notes of an answer about given names. Unindexed code matters only if a name was not found.
    pub(super) fn lookup_notes(&self, has_miss: bool) -> Vec<Note> {
        if has_miss {
            return self.coverage().notes(true);
        }
        self.index.stopgap().map(Note::Stopgap).into_iter().chain(self.withheld_note()).collect()
    }

    /// What a search of every file lacks from the start.
    pub(super) fn unsearched(&self, is_wanted: impl Fn(&str) -> bool) -> Unsearched {
        let unreadable =
            self.index.unlisted(Cause::hides_own_text).into_iter().filter(|it| is_wanted(&it.path));
        Unsearched { unreadable: unreadable.collect(), withheld: BTreeMap::new() }
    }

    /// Names what is not the project's for such a cause, and so is never searched.
    pub(super) fn not_searched(&self, is_wanted: impl Fn(&Cause) -> bool) -> Option<Note> {
        let omissions = self.index.unlisted(|cause| is_wanted(cause) && !cause.hides_own_text());
        (!omissions.is_empty()).then_some(Note::NotSearched(omissions))
    }

    /// Whether any result has been withheld so far.
    pub(super) fn has_withheld(&self) -> bool {
        !self.index.withheld().is_empty()
    }

    fn withheld_note(&self) -> Option<Note> {
        let counts = self.index.withheld();
        if counts.is_empty() { None } else { Some(Note::Withheld(counts)) }
    }
}
