//! The note at the end of a turn, about the uses that its edits have left behind.

use std::collections::BTreeSet;

use super::{Pipeline, Reply};
use crate::lang::dialect::Dialect;
use crate::model::Change;
use crate::project::{ChangedSource, Text};
use crate::query::{ask_if_at_hand, impact};
use crate::render::misfit_lines;
use crate::store::context::Original;
use crate::store::redact::redact;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::model::outline::{Definition, Outline};

const NOTE_BYTES: usize = 900;

impl Pipeline {
    /// Keeps a file's text from before a change, until the turn ends.
    pub(super) fn keep_original(&self, change: &Change) {
        let (Some(text), [hunk]) = (&change.original, &change.hunks[..]) else { return };
        let file = self.file(&hunk.path);
        let path = self.project.relative(&file);
        let has_links = Dialect::of(&path, text).is_some_and(Dialect::has_links);
        if has_links
            && text.len() <= MAX_SOURCE_BYTES
            && file.starts_with(self.project.root())
            && self.project.may_read(&file)
        {
            self.or_log_error("keep a file's old text", self.memory().note_original(path, &redact(text)));
        }
    }

    pub(super) fn misfits(&self) -> Option<Reply> {
        let originals = self.or_log_error("take the old texts", self.memory().take_originals())?;
        let mut seen = BTreeSet::new();
        let mut sources = Vec::new();
        // Of several changes to one file, the first has the text that the turn began with.
        for Original { path, text } in originals.into_iter().filter(|it| seen.insert(it.path.clone())) {
            let text = text.replace("\r\n", "\n");
            if self.has_lost_signature(&path, &text) {
                sources.push(ChangedSource {
                    path,
                    old_text: Some(Text::new(text)),
                    new_text: None,
                    is_filtered: false,
                });
            }
        }
        if sources.is_empty() {
            return None;
        }
        let misfits = ask_if_at_hand(&self.project, |code| impact::misfits(code, sources));
        let misfits = self.or_log_error("check the uses of what changed", misfits)??;
        if misfits.is_empty() {
            return None;
        }
        let text = format!(
            "[press: after this turn's edits, these uses no longer fit]\n{}",
            misfit_lines(&misfits, NOTE_BYTES)
        );
        Some(self.log_note("misfit", Reply::note(text)))
    }

    /// Most edits stay inside a body, and need no index.
    fn has_lost_signature(&self, path: &str, old_text: &str) -> bool {
        let file = self.project.root().join(path);
        let outlines = self.outlines();
        let signatures = |text: &str| -> Option<BTreeSet<(String, String)>> {
            let outline: Outline = outlines.without_hints(&file, text)?;
            // One that is cut short may differ further on.
            let heading = |it: &Definition| match it.signature.ends_with('…') {
                true => text.lines().take(it.body_line as usize - 1).skip(it.line as usize - 1).collect(),
                false => it.signature.clone(),
            };
            Some(outline.symbols().map(|(index, it)| (outline.qualified_name(index), heading(it))).collect())
        };
        let now = self.project.read(&file, MAX_SOURCE_BYTES).ok().and_then(|text| signatures(&redact(&text)));
        now.zip(signatures(old_text)).is_some_and(|(now, old)| !old.is_subset(&now))
    }
}
