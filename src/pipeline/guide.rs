//! The note that tells an agent about the index, at the start of each context.

use super::Gate;
use crate::index;
use crate::model::Reply;
use crate::store::log::{Entry, Outcome};
use crate::tokens::estimate;

/// At most 120 tokens, as it is paid for on every turn.
const NOTE: &str = include_str!("../../grammars/guide.txt");

impl Gate {
    pub(super) fn guide(&self) -> Option<Reply> {
        if !self.limits.guide || !index::has_code(&self.project) {
            return None;
        }
        let note = NOTE.trim_end();
        // The queries need no store, so the note is given even where its cost cannot be recorded.
        if self.store.create().is_ok() {
            let (bytes_after, tokens_after) = (note.len(), estimate(note));
            self.log(Entry {
                tool: "guide".into(),
                outcome: Outcome::Guide,
                bytes_after,
                tokens_after,
                ..Entry::default()
            });
        }
        Some(Reply::Note(note.into()))
    }
}
