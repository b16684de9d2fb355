//! Stops a change that would land on lines that press hid, once.

mod excerpt;
mod marks;
pub mod record;
pub mod seen;

use std::path::PathBuf;

use crate::model::{Hunk, Profile};
use crate::store::context::Sighting;
use crate::syntax::outline::Outline;
use crate::text::{Word, abbreviate, counted};
use record::Record;
use seen::Seen;

/// A hunk of a change, in a file in which press hid lines.
pub struct Target<'a> {
    pub hunk: &'a Hunk,
    pub file: PathBuf,
    /// The file as it is now.
    pub text: String,
    pub record: Record,
}

pub struct Guard<'a> {
    pub host: &'a Profile,
    pub seen: &'a Seen,
    /// The tool that makes the change.
    pub tool: &'a str,
}

pub struct Verdict {
    pub objection: Option<Objection>,
    /// What the context knows afterwards: that it was denied, or the lines that it is writing.
    pub sightings: Vec<Sighting>,
}

/// Why a change is denied.
pub struct Objection {
    warning: String,
    /// The hidden lines that it touches.
    source: String,
}

impl Objection {
    /// `is_noted` says whether the denial is on record, without which a retry cannot pass.
    pub fn reason(self, is_noted: bool) -> String {
        let retry = match (is_noted, self.source.is_empty()) {
            (true, true) => " The same call sent again will pass.",
            (true, false) => "",
            (false, _) => {
                " But press cannot write its store, so this will be denied until it can. Tell the user: the disk may be full, and `press doctor` has the cause."
            }
        };
        format!("{}{retry}{}", self.warning, self.source)
    }
}

impl Guard<'_> {
    pub fn judge(&self, targets: &[Target<'_>], outline: impl Fn(&Target<'_>) -> Option<Outline>) -> Verdict {
        let unseen: Vec<_> =
            targets.iter().map(|it| it.record.unseen(self.seen, &it.file, &it.text)).collect();
        let fingerprint = self.fingerprint(targets);
        let is_retry = self.seen.was_denied(fingerprint);
        let judged = || targets.iter().zip(&unseen);
        let objections = judged().filter(|_| !is_retry).filter_map(|(target, unseen)| {
            let Objection { warning, source } = self.objection(target, unseen, &outline)?;
            let file =
                if targets.len() > 1 { format!("in {}, ", target.file.display()) } else { String::new() };
            Some(Objection { warning: format!("press: {file}{warning}"), source })
        });
        let objection = objections.reduce(|first, next| Objection {
            warning: format!("{}{}\n{}", first.warning, first.source, next.warning),
            source: next.source,
        });
        let sightings = match objection {
            Some(_) => vec![seen::denial(fingerprint)],
            None => judged()
                .filter_map(|(it, unseen)| seen::edited(&it.file, &it.text, it.hunk, unseen))
                .collect(),
        };
        Verdict { objection, sightings }
    }

    fn fingerprint(&self, targets: &[Target<'_>]) -> Word {
        let parts = targets.iter().flat_map(|Target { hunk, file, .. }| {
            [&file.to_string_lossy(), hunk.old.as_deref().unwrap_or_default(), &hunk.new].map(Word::of)
        });
        parts.fold(Word::of(self.tool), Word::with)
    }

    /// `unseen` has the numbers of the hidden lines that the context has not seen.
    fn objection(
        &self,
        target: &Target<'_>,
        unseen: &[usize],
        outline: impl Fn(&Target<'_>) -> Option<Outline>,
    ) -> Option<Objection> {
        let (Target { hunk, text, record, .. }, tool) = (target, self.tool);
        let Profile { read, in_ranges, .. } = self.host;
        let warn = |warning: String| Some(Objection { warning, source: String::new() });
        if let Some(marker) = record.marker_in(&hunk.new, text) {
            return warn(format!(
                "\"{}\" is a marker from this file's skeleton, not source. It stands for hidden lines: {read} the file again to get them.",
                abbreviate(marker, 80)
            ));
        }
        let Some(old) = &hunk.old else {
            return warn(format!(
                "this {tool} would overwrite {} that a skeleton hid and you have not seen (the first is line {}). {read} the file again first, {in_ranges} if it takes several pages.",
                counted(unseen.len(), "line"),
                unseen.first()?
            ));
        };
        let touched = touched(text, old, unseen, self.host);
        (!touched.is_empty()).then(|| Objection {
            warning: format!(
                "this {tool} touches lines that a skeleton hid. Here is their source; check the {tool} against it and send it again."
            ),
            source: format!("\n{}", excerpt::around(&touched, text, outline(target), self.host)),
        })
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Store;
    use crate::view::Fold;

    #[test]
    fn a_change_of_several_files_is_denied_for_each_that_it_lands_in() {
        let folder = tempfile::tempdir().unwrap();
        let (store, text) = (Store::scratch(folder.path().into()), "shown\nhidden\n");
        let hunks = [("a", "hidden"), ("b", "shown"), ("c", "hidden")].map(|(path, old)| Hunk {
            path: path.into(),
            old: Some(old.into()),
            new: String::new(),
            file_then: None,
        });
        let targets = hunks.each_ref().map(|hunk| {
            record::record_hidden(&store, &hunk.path, text, &[Fold { rows: 1..2, marker: None }]).unwrap();
            let record = Record::of(&store, &hunk.path).unwrap();
            Target { hunk, file: hunk.path.clone(), text: text.into(), record }
        });
        let seen = Seen::of(&store.memory(&Default::default()), &Default::default());
        let guard = Guard { host: crate::host::DEFAULT.profile(), seen: &seen, tool: "patch" };

        let reason = guard.judge(&targets, |_| None).objection.unwrap().reason(true);
        let starts: Vec<_> = reason.lines().filter_map(|line| line.split(',').next()).collect();
        assert_eq!(starts, ["press: in a", "1\tshown", "2\thidden", "press: in c", "1\tshown", "2\thidden"]);
    }
}
