//! What a search of the project could not look at: files that are withheld, and files that are not indexed.

use super::code::Code;
use super::note::Note;

/// An answer that has results mentions other languages only if they have over one file for so many indexed ones.
const INDEXED_FILES_PER_OTHER: usize = 10;

/// It is taken at the end of a query, because results are counted as they are withheld.
pub struct Coverage {
    withheld: Option<Note>,
    unindexed: Option<Note>,
    is_much_unindexed: bool,
}

impl Coverage {
    /// The notes that are worth their tokens. An empty answer always says what was not searched.
    pub fn notes(&self, is_answer_empty: bool) -> Vec<Note> {
        let mut notes = Vec::new();
        if let Some(withheld) = &self.withheld {
            notes.push(withheld.clone());
        }
        if let Some(unindexed) = &self.unindexed
            && (is_answer_empty || self.is_much_unindexed)
        {
            notes.push(unindexed.clone());
        }
        notes
    }
}

impl Code {
    pub(super) fn coverage(&self) -> Coverage {
        let other_files = self.index.other_languages().len();
        Coverage {
            withheld: self.withheld_note(),
            unindexed: self.unindexed_note(),
            is_much_unindexed: other_files * INDEXED_FILES_PER_OTHER > self.index.file_count(),
        }
    }

    /// The last notes of an answer about given names. Unindexed code matters only if a name was not found.
    pub(super) fn lookup_notes(&self, has_miss: bool) -> Vec<Note> {
        Coverage {
            withheld: self.withheld_note(),
            unindexed: self.unindexed_note(),
            is_much_unindexed: false,
        }
        .notes(has_miss)
    }

    /// Whether any result has been withheld so far.
    pub(super) fn has_withheld(&self) -> bool {
        !self.index.withheld().is_empty()
    }

    fn withheld_note(&self) -> Option<Note> {
        let counts = self.index.withheld();
        if counts.is_empty() { None } else { Some(Note::Withheld(counts)) }
    }

    fn unindexed_note(&self) -> Option<Note> {
        let languages = self.index.other_languages();
        let unparsed = self.index.left_out_count();
        if languages.is_empty() && unparsed == 0 {
            None
        } else {
            Some(Note::Unindexed { languages, unparsed })
        }
    }
}
