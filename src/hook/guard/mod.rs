//! Stops a change that would land on lines that press hid. An edit is stopped once, since its denial carries those lines.
//! A change of the whole file is stopped until they have been seen.

mod excerpt;
mod markers;
mod marks;
pub mod record;
pub mod seen;

use std::path::PathBuf;

use crate::lang::file_type::FileType;
use crate::model::{Hunk, Profile};
use crate::shorten::marker;
use crate::store::context::{Mark, Sighting};
use crate::syntax::model::outline::Outline;
use crate::util::text::{self, abbreviate, counted};
use record::Record;
use seen::Seen;

const RANGES_NAMED: usize = 6;
/// Unseen lines that are closer than this are named as one range.
const RANGE_GAP: usize = 20;

/// A hunk of a change, in a file of which press may have hidden lines.
pub struct Target<'a> {
    pub hunk: &'a Hunk,
    pub file: PathBuf,
    /// The file as it is now.
    pub text: String,
    /// Whether a denial may quote it.
    pub may_quote: bool,
    /// Whether a query has shown it to this context with lines folded.
    pub was_folded: bool,
    /// `None` unless a skeleton has hidden some of it.
    pub record: Option<Record>,
}

pub struct Guard<'a> {
    pub agent: &'a Profile,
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
    /// Whether the same call passes when it is sent again.
    may_retry: bool,
}

impl Objection {
    /// The denial's text. `is_noted` says whether the denial is on record. If it is not, neither will be what the
    /// context sees next.
    pub fn reason(self, is_noted: bool) -> String {
        let retry = if !is_noted {
            " But press cannot write its store, so this will be denied until it can. Tell the user: the disk may be full, and `press doctor` has the cause."
        } else if self.may_retry && self.source.is_empty() {
            " The same call sent again will pass."
        } else {
            ""
        };
        format!("{}{retry}{}", self.warning, self.source)
    }

    /// One objection for two files of the same change.
    fn followed_by(self, next: Self) -> Self {
        Self {
            warning: format!("{}{}\n{}", self.warning, self.source, next.warning),
            source: next.source,
            may_retry: self.may_retry && next.may_retry,
        }
    }
}

impl Guard<'_> {
    pub fn judge(&self, targets: &[Target<'_>], outline: impl Fn(&Target<'_>) -> Option<Outline>) -> Verdict {
        let unseen: Vec<_> = targets.iter().map(|target| self.unseen(target)).collect();
        let fingerprint = self.fingerprint(targets);
        let is_retry = self.seen.was_denied(fingerprint);
        let mut objections = Vec::new();
        for (target, unseen) in targets.iter().zip(&unseen) {
            let Some(objection) = self.objection(target, unseen, &outline) else { continue };
            if objection.may_retry && is_retry {
                continue;
            }
            let file =
                if targets.len() > 1 { format!("in {}, ", target.file.display()) } else { String::new() };
            objections
                .push(Objection { warning: format!("press: {file}{}", objection.warning), ..objection });
        }
        if let Some(objection) = objections.into_iter().reduce(Objection::followed_by) {
            return Verdict { objection: Some(objection), sightings: vec![seen::denial(fingerprint)] };
        }
        let guarded = targets.iter().zip(&unseen).filter(|(target, _)| target.record.is_some());
        let sightings = guarded.filter_map(|(it, unseen)| seen::edited(&it.file, &it.text, it.hunk, unseen));
        Verdict { objection: None, sightings: sightings.collect() }
    }

    /// The numbers of the lines that a hunk may not land on.
    fn unseen(&self, Target { hunk, file, text, record, .. }: &Target<'_>) -> Vec<usize> {
        if hunk.old.is_some() {
            return record.as_ref().map(|it| it.unseen(self.seen, file, text)).unwrap_or_default();
        }
        let mut unseen = self.seen.unseen_of_folded(file, text);
        unseen.extend(record.iter().flat_map(|it| it.unseen_or_rewritten(self.seen, file, text)));
        unseen.sort_unstable();
        unseen.dedup();
        unseen
    }

    /// Tells a change that is sent again from a new one.
    fn fingerprint(&self, targets: &[Target<'_>]) -> Mark {
        let parts = targets.iter().flat_map(|Target { hunk, file, .. }| {
            [&file.to_string_lossy(), hunk.old.as_deref().unwrap_or_default(), &hunk.new].map(Mark::of)
        });
        parts.fold(Mark::of(self.tool), Mark::with)
    }

    /// `unseen` has the numbers of the hidden lines that the context has not seen.
    fn objection(
        &self,
        target: &Target<'_>,
        unseen: &[usize],
        outline: impl Fn(&Target<'_>) -> Option<Outline>,
    ) -> Option<Objection> {
        let Target { hunk, text, .. } = target;
        let tool = self.tool;
        let Profile { read, in_ranges, .. } = self.agent;
        let warn =
            |warning: String, may_retry: bool| Some(Objection { warning, source: String::new(), may_retry });
        if let Some(marker) = marker_in(target) {
            let warning = format!(
                "\"{}\" is a marker from this file's skeleton, not source. It stands for hidden lines: {read} the file again to get them, or change only a part of it.",
                abbreviate(marker, 80)
            );
            return warn(warning, hunk.old.is_some());
        }
        let landed = match &hunk.old {
            Some(old) => touched(text, old, unseen, self.agent),
            None => unseen.to_vec(),
        };
        if landed.is_empty() {
            return None;
        }
        if hunk.old.is_none() || !target.may_quote {
            let warning = format!(
                "this {tool} would overwrite {} that a skeleton hid and you have not seen (in {}). It is denied until you have. {read} the file again first, {in_ranges} if it takes several pages.",
                counted(landed.len(), "line"),
                ranges(&landed)
            );
            return warn(warning, false);
        }
        Some(Objection {
            warning: format!(
                "this {tool} touches lines that a skeleton hid. Here is their source; check the {tool} against it and send it again."
            ),
            source: format!("\n{}", excerpt::around(&landed, text, outline(target), self.agent)),
            may_retry: true,
        })
    }
}

/// A marker that a hunk would put in its file. A skeleton may have come from anywhere, so this needs no record.
fn marker_in<'a>(Target { hunk, file, text, record, was_folded, .. }: &Target<'a>) -> Option<&'a str> {
    if hunk.old.is_none() && markers::loses_nothing(&hunk.new, text) {
        return None;
    }
    let is_source = match FileType::of(&file.to_string_lossy(), text) {
        // A document may quote a skeleton.
        Some(FileType::Format(format)) if format.is_document() => *was_folded,
        Some(_) => true,
        None => *was_folded,
    };
    let line_count = text.lines().count();
    markers::find(&hunk.new, text, |line| {
        let is_recorded = record.as_ref().is_some_and(|it| marker::is_header(line) || it.has_marker(line));
        is_recorded || (is_source && marker::is_marker_of(line, line_count))
    })
}

/// `4-60, 212, 300-410`. Past a few, the last runs to the end.
fn ranges(lines: &[usize]) -> String {
    let runs: Vec<&[usize]> = lines.chunk_by(|a, b| b - a <= RANGE_GAP).collect();
    let mut ranges: Vec<_> = runs.iter().take(RANGES_NAMED).map(|run| (run[0], run[run.len() - 1])).collect();
    if let Some(((_, end), last)) = ranges.last_mut().zip(lines.last()) {
        *end = *last;
    }
    let written = |(start, end): (usize, usize)| {
        if start == end { start.to_string() } else { format!("{start}-{end}") }
    };
    ranges.into_iter().map(written).collect::<Vec<_>>().join(", ")
}

/// The unseen lines that any match overlaps. The agent refuses a second match unless all are replaced.
fn touched(text: &str, old: &str, unseen: &[usize], agent: &Profile) -> Vec<usize> {
    let loosely =
        |letter: char| agent.loose_letters.iter().find(|it| it.0 == letter).map_or(letter, |it| it.1);
    let loose = |text: &str| text.chars().map(loosely).collect::<String>();
    let old = old.replace("\r\n", "\n");
    let (text, old) = if text.contains(&old) { (text.to_owned(), old) } else { (loose(text), loose(&old)) };
    if old.is_empty() {
        return Vec::new();
    }
    // A line end at either edge takes nothing from the line beyond it.
    let lead = old.len() - old.trim_start_matches('\n').len();
    let span = old.trim_matches('\n').matches('\n').count();
    let starts = text::line_starts(&text);
    let mut touched = Vec::new();
    for (at, _) in text.match_indices(&old) {
        let number = starts.partition_point(|start| *start <= at + lead);
        let first = unseen.partition_point(|line| *line < number);
        touched.extend(unseen[first..].iter().take_while(|line| **line <= number + span));
    }
    touched.dedup();
    touched
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shorten::Fold;
    use crate::store::Store;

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
            let record = Record::of(&store, &hunk.path);
            Target {
                hunk,
                file: hunk.path.clone(),
                text: text.into(),
                may_quote: true,
                was_folded: false,
                record,
            }
        });
        let seen = Seen::of(&store.memory(&Default::default()), &Default::default());
        let guard = Guard { agent: crate::agents::DEFAULT.profile(), seen: &seen, tool: "patch" };

        let reason = guard.judge(&targets, |_| None).objection.unwrap().reason(true);
        let starts: Vec<_> = reason.lines().filter_map(|line| line.split(',').next()).collect();
        assert_eq!(starts, ["press: in a", "1\tshown", "2\thidden", "press: in c", "1\tshown", "2\thidden"]);
    }
}
