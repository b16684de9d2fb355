//! What a context has seen, and the sightings that add to it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::marks;
use crate::model::Hunk;
use crate::store::context::{Fact, Facts, Mark, Memory, Sighting};
use crate::util::hash::{IdHash, PathHash};
use crate::util::text;

/// A file is known again, under another name, by half of so many of its longest lines.
const DISTINCTIVE_LINES: usize = 12;

pub struct Seen {
    sightings: Vec<Sighting>,
    facts: Facts,
}

impl Seen {
    /// `dropped` has the ids of the calls that are no longer in the context.
    pub fn of(memory: &Memory, dropped: &FxHashSet<String>) -> Self {
        let dropped: FxHashSet<IdHash> = dropped.iter().map(|id| IdHash::of(id)).collect();
        let mut sightings = memory.sightings();
        sightings.retain(|sighting| sighting.call.is_none_or(|call| !dropped.contains(&call)));
        Self { sightings, facts: memory.facts() }
    }

    /// The marks of the lines that may be this file's.
    pub(super) fn marks(&self, file: &Path) -> FxHashSet<Mark> {
        let own = path_hash(file);
        let sightings = self.sightings.iter().filter(|it| it.file.is_none_or(|seen_in| seen_in == own));
        sightings.flat_map(|sighting| sighting.marks.iter().copied()).collect()
    }

    /// A context that was at work while nothing was hidden anywhere has inherited no skeleton, and press did not
    /// follow what it read. So only a skeleton of its own counts against it.
    pub(super) fn is_untracked(&self, file: &Path) -> bool {
        self.facts.has(Fact::Untracked) && !self.facts.has(Fact::GivenSkeleton(file))
    }

    /// Whether it has had all of a file, and no skeleton of it since. Then nothing is hidden from it, however the
    /// file has changed.
    pub(super) fn had_whole(&self, file: &Path) -> bool {
        let own = self.sightings.iter().filter(|it| it.file == Some(path_hash(file)));
        let mut marks = own.filter_map(|sighting| sighting.marks.last());
        marks.rfind(|mark| [whole_mark(), hiding_mark()].contains(mark)) == Some(&whole_mark())
    }

    /// The sighting to add, if the context has now seen every line of a file. `text` is the file at present.
    pub fn completes(&self, file: &Path, text: &str) -> Option<Sighting> {
        let is_complete =
            || marks::which_are_seen(&marks::of_file(text), &self.marks(file)).iter().all(|is_seen| *is_seen);
        (!text.is_empty() && !self.had_whole(file) && is_complete()).then(|| whole(file))
    }

    /// The numbers of a file's lines that it has not seen, if a query has folded the file. After a move, only the
    /// text tells that it had a skeleton of the file or a folded answer.
    pub(super) fn unseen_of_folded(&self, file: &Path, text: &str) -> Vec<usize> {
        let known: FxHashSet<&str> =
            text.lines().map(str::trim).filter(|it| self.facts.has(Fact::GivenPartOf(it))).collect();
        let is_moved = known.len() * 2 >= DISTINCTIVE_LINES && !self.facts.has(Fact::GivenSkeleton(file));
        if !(is_moved || self.facts.has(Fact::GivenFoldedAnswer(file))) || self.had_whole(file) {
            return Vec::new();
        }
        let lines = marks::of_file(text);
        let is_seen = marks::which_are_seen(&lines, &self.marks(file));
        lines
            .iter()
            .zip(is_seen)
            .filter(|(_, is_seen)| !is_seen)
            .filter_map(|(line, _)| line.number)
            .collect()
    }

    pub(super) fn was_denied(&self, fingerprint: Mark) -> bool {
        self.sightings.iter().any(|sighting| sighting.marks == [fingerprint])
    }
}

/// What to note of a file that the context has had only a part of.
pub fn distinctive_lines(text: &str) -> impl Iterator<Item = Fact<'_>> {
    let mut longest = BTreeSet::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let key = (Reverse(line.len()), line);
        if longest.len() < DISTINCTIVE_LINES {
            longest.insert(key);
        } else if longest.last().is_some_and(|last| key < *last) && longest.insert(key) {
            longest.pop_last();
        }
    }
    longest.into_iter().map(|(_, line)| Fact::GivenPartOf(line))
}

/// The context has had every line of the file.
fn whole_mark() -> Mark {
    Mark::of("the whole file")
}

/// It has had a view of the file that hides lines.
fn hiding_mark() -> Mark {
    Mark::of("a skeleton")
}

fn in_file(file: &Path, marks: Vec<Mark>) -> Sighting {
    Sighting { file: Some(path_hash(file)), marks, call: None }
}

fn path_hash(file: &Path) -> PathHash {
    PathHash::of(&file.to_string_lossy())
}

/// The model knows the lines that it wrote. `text` is the file with `new` in it.
pub fn written(file: &Path, text: &str, new: &str) -> Sighting {
    let mut places = text.match_indices(new).map(|(at, _)| at);
    let marks = match (places.next(), places.next()) {
        (Some(at), None) => {
            let first = text[..at].matches('\n').count() + 1;
            let written = first..first + new.lines().count();
            marks::of_some(&marks::of_file(text), |line| line.number.is_some_and(|it| written.contains(&it)))
        }
        _ => marks::of_result(new),
    };
    in_file(file, marks)
}

/// An Edit gives lines new neighbours. This marks the written lines, and the known ones beside them, as they
/// will stand afterwards.
pub fn edited(file: &Path, text: &str, hunk: &Hunk, unseen: &[usize]) -> Option<Sighting> {
    let old = hunk.old.as_deref().filter(|old| !old.is_empty())?;
    let new = hunk.new.as_str();
    let numbers: Vec<usize> = marks::of_file(text).iter().filter_map(|line| line.number).collect();
    let [removed, added] = [old, new].map(|part| part.matches('\n').count());
    let starts = text::line_starts(text);
    let mut known: FxHashSet<usize> = FxHashSet::default();
    for (earlier, (at, _)) in text.match_indices(old).enumerate() {
        let first = starts.partition_point(|start| *start <= at);
        // The number that a line will have after so many replacements above it.
        let moved = |number: usize, edits: usize| (number + edits * added).saturating_sub(edits * removed);
        // A line end at either edge takes nothing from the line beyond it.
        let [lead, trail] = [old.starts_with('\n'), old.ends_with('\n')].map(usize::from);
        let start = moved(first, earlier);
        known.extend(start + lead..start + added + 1 - trail);
        let above = numbers[..numbers.partition_point(|number| *number < first + lead)].last();
        let below = numbers.get(numbers.partition_point(|number| *number + trail <= first + removed));
        let is_seen = |number: &&usize| unseen.binary_search(number).is_err();
        if let Some(&number) = above.filter(is_seen) {
            known.insert(moved(number, earlier));
        }
        if let Some(&number) = below.filter(is_seen) {
            known.insert(moved(number, earlier + 1));
        }
    }
    let lines = marks::of_file(&text.replace(old, new));
    let marks = marks::of_some(&lines, |line| line.number.is_some_and(|number| known.contains(&number)));
    Some(in_file(file, marks))
}

/// `file` is the one that the tool was given. Lines in any other result count for every file.
pub fn delivered(file: Option<&Path>, text: &str, hides_lines: bool) -> Sighting {
    let mut marks = marks::of_result(text);
    if hides_lines {
        marks.push(hiding_mark());
    }
    Sighting { file: file.map(path_hash), marks, call: None }
}

/// The model has had, or has written, all of a file.
pub fn whole(file: &Path) -> Sighting {
    in_file(file, vec![whole_mark()])
}

/// The model has been told why this change is denied.
pub fn denial(fingerprint: Mark) -> Sighting {
    Sighting { file: None, marks: vec![fingerprint], call: None }
}
