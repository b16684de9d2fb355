//! Stops a change that would land on lines that press hid, once.

mod excerpt;
mod marks;
pub mod record;

use std::path::PathBuf;

use crate::model::{Hunk, Profile};
use crate::store::context::{Fact, Memory};
use crate::syntax::outline::Outline;
use crate::text::{Word, abbreviate, counted};
use record::Record;

/// A hunk of a change, in a file in which press hid lines.
pub struct Target<'a> {
    pub hunk: &'a Hunk,
    pub file: PathBuf,
    /// The file as it is now.
    pub text: String,
    record: Record,
    /// The numbers of the hidden lines that this context has not seen.
    unseen: Vec<usize>,
}

pub struct Guard<'a> {
    pub host: &'a Profile,
    pub memory: &'a Memory,
    /// The tool that makes the change.
    pub tool: &'a str,
}

impl<'a> Target<'a> {
    pub fn new(hunk: &'a Hunk, file: PathBuf, text: String, record: Record, memory: &Memory) -> Self {
        let unseen = record.unseen(memory, &file, &text);
        Self { hunk, file, text, record, unseen }
    }
}

impl Guard<'_> {
    /// The reason to deny a change, which has then been recorded.
    pub fn denial(
        &self,
        targets: &[Target<'_>],
        outline: impl Fn(&Target<'_>) -> Option<Outline>,
    ) -> Option<String> {
        let fingerprint = self.fingerprint(targets);
        let is_retry = self.memory.facts().has(Fact::Denied(fingerprint));
        let objections = targets.iter().filter(|_| !is_retry).filter_map(|it| self.objection(it, &outline));
        let reasons: Vec<String> = objections.collect();
        if reasons.is_empty() {
            for Target { hunk, file, text, unseen, .. } in targets {
                if let Some(old) = &hunk.old {
                    let _ = record::note_edit(self.memory, file, text, (old, &hunk.new), unseen);
                }
            }
            return None;
        }
        self.memory.note([Fact::Denied(fingerprint)]).ok()?;
        Some(reasons.join("\n"))
    }

    fn fingerprint(&self, targets: &[Target<'_>]) -> Word {
        let parts = targets.iter().flat_map(|Target { hunk, file, .. }| {
            [&file.to_string_lossy(), hunk.old.as_deref().unwrap_or_default(), &hunk.new].map(Word::of)
        });
        parts.fold(Word::of(self.tool), Word::with)
    }

    fn objection(
        &self,
        target: &Target<'_>,
        outline: impl Fn(&Target<'_>) -> Option<Outline>,
    ) -> Option<String> {
        let (Target { hunk, text, record, unseen, .. }, tool) = (target, self.tool);
        let (Profile { read, in_ranges, .. }, retry) = (self.host, "The same call sent again will pass.");
        if let Some(marker) = record.marker_in(&hunk.new, text) {
            return Some(format!(
                "press: \"{}\" is a marker from this file's skeleton, not source. It stands for hidden lines: {read} the file again to get them. {retry}",
                abbreviate(marker, 80)
            ));
        }
        let Some(old) = &hunk.old else {
            return Some(format!(
                "press: this {tool} would overwrite {} that a skeleton hid and you have not seen (the first is line {}). {read} the file again first, {in_ranges} if it takes several pages. {retry}",
                counted(unseen.len(), "line"),
                unseen.first()?
            ));
        };
        let touched = touched(text, old, unseen, self.host);
        if touched.is_empty() {
            return None;
        }
        Some(format!(
            "press: this {tool} touches lines that a skeleton hid. Here is their source; check the {tool} against it and send it again.\n{}",
            excerpt::around(&touched, text, outline(target), self.host)
        ))
    }
}

/// The unseen lines that any match overlaps. The host refuses a second match unless all are replaced.
fn touched(text: &str, old: &str, unseen: &[usize], host: &Profile) -> Vec<usize> {
    let loosely =
        |letter: char| host.loose_letters.iter().find(|it| it.0 == letter).map_or(letter, |it| it.1);
    let loose = |text: &str| text.chars().map(loosely).collect::<String>();
    let old = old.replace("\r\n", "\n");
    let (text, old) = if text.contains(&old) { (text.to_owned(), old) } else { (loose(text), loose(&old)) };
    let (mut touched, mut number, mut counted_to) = (Vec::new(), 1, 0);
    // A line end at either edge takes nothing from the line beyond it.
    let (lead, span) =
        (old.len() - old.trim_start_matches('\n').len(), old.trim_matches('\n').matches('\n').count());
    for (at, _) in text.match_indices(&old).filter(|_| !old.is_empty()) {
        number += text[counted_to..at + lead].matches('\n').count();
        counted_to = at + lead;
        let first = unseen.partition_point(|line| *line < number);
        touched.extend(unseen[first..].iter().take_while(|line| **line <= number + span));
    }
    touched.dedup();
    touched
}
