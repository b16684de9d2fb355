//! The lines that press hid in a file.

use std::io;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::marks::{self, Line};
use super::seen::Seen;
use crate::shorten::{Fold, marker};
use crate::store::context::Mark;
use crate::store::{self, Store};

/// What one skeleton hid.
#[derive(Default, Serialize, Deserialize)]
struct HiddenLines {
    /// The texts of the hidden lines. Like `shown`, it is stored only by press 0.1.0, and else made from `lines`.
    hidden: Vec<Mark>,
    /// The marks of the shown lines, as a hidden line's text may also be on one of those.
    shown: Vec<Mark>,
    /// The `… A-B` of each marker.
    markers: Vec<Mark>,
    /// The file as it was then, and whether each line was hidden.
    #[serde(deserialize_with = "store::added_field")]
    lines: Vec<(Line, bool)>,
}

/// What each skeleton of one file hid, the oldest first.
pub struct Record(Vec<HiddenLines>);

pub fn record_hidden(store: &Store, file: &Path, text: &str, folds: &[Fold]) -> io::Result<()> {
    let mut is_folded = vec![false; text.matches('\n').count() + 2];
    for Fold { rows, .. } in folds {
        is_folded[rows.start + 1..=rows.end].fill(true);
    }
    let lines =
        marks::of_file(text).into_iter().map(|line| (line, line.number.is_some_and(|it| is_folded[it])));
    let markers = folds.iter().filter_map(|fold| marker::range_in(fold.marker.as_ref()?)).map(Mark::of);
    let hidden_lines =
        HiddenLines { lines: lines.collect(), markers: markers.collect(), ..HiddenLines::default() };
    store::append_record(&store.guard_record(file), &hidden_lines)
}

impl HiddenLines {
    fn file(&self) -> Vec<Line> {
        self.lines.iter().map(|(line, _)| *line).collect()
    }

    fn completed(mut self) -> Self {
        let hidden = || self.lines.iter().filter(|(_, is_hidden)| *is_hidden).map(|(line, _)| line);
        let numbers: FxHashSet<_> = hidden().map(|line| line.number).collect();
        self.hidden.extend(hidden().map(|line| line.text));
        self.shown.extend(marks::of_some(&self.file(), |line| !numbers.contains(&line.number)));
        self
    }

    /// Whether these marks cover all that it hid, in the file as it was then.
    fn is_seen(&self, marks: &FxHashSet<Mark>) -> bool {
        let mut lines = self.lines.iter().zip(marks::which_are_seen(&self.file(), marks));
        !self.lines.is_empty() && lines.all(|((_, is_hidden), is_seen)| is_seen || !is_hidden)
    }
}

impl Record {
    /// `None` for a file in which press hid nothing in the last week.
    pub fn of(store: &Store, file: &Path) -> Option<Self> {
        let skeletons: Vec<HiddenLines> = store
            .guard_records(file)
            .iter()
            .flat_map(|day| store::records(day))
            .map(HiddenLines::completed)
            .collect();
        (!skeletons.is_empty()).then_some(Self(skeletons))
    }

    /// The numbers, in `text`, of the lines that were hidden and that this context has not seen.
    pub fn unseen(&self, seen: &Seen, file: &Path, text: &str) -> Vec<usize> {
        self.unseen_among(seen, file, text, false)
    }

    /// The same, with the lines that something else has written since. A hidden line may have become one of those.
    pub fn unseen_or_rewritten(&self, seen: &Seen, file: &Path, text: &str) -> Vec<usize> {
        self.unseen_among(seen, file, text, true)
    }

    fn unseen_among(&self, seen: &Seen, file: &Path, text: &str, with_new: bool) -> Vec<usize> {
        if seen.had_whole(file) || seen.is_untracked(file) {
            return Vec::new();
        }
        let marks = seen.marks(file);
        let lines = marks::of_file(text);
        let seen = marks::which_are_seen(&lines, &marks);
        let mut is_hidden = vec![false; lines.len()];
        for hidden_lines in self.0.iter().filter(|hidden_lines| !hidden_lines.is_seen(&marks)) {
            let hidden: FxHashSet<&Mark> = hidden_lines.hidden.iter().collect();
            let shown = marks::which_are_seen(&lines, &hidden_lines.shown.iter().copied().collect());
            for (index, line) in lines.iter().enumerate() {
                is_hidden[index] |= (with_new || hidden.contains(&line.text)) && !shown[index];
            }
        }
        (0..lines.len())
            .filter(|&index| is_hidden[index] && !seen[index])
            .filter_map(|index| lines[index].number)
            .collect()
    }

    /// Whether this context has by now seen most of what the latest skeleton hid.
    pub fn is_read_back(&self, seen: &Seen, file: &Path, text: &str) -> bool {
        self.0
            .last()
            .is_some_and(|hidden_lines| self.unseen(seen, file, text).len() * 2 < hidden_lines.hidden.len())
    }

    /// Whether a line is one of the skeleton's markers.
    pub fn has_marker(&self, line: &str) -> bool {
        let Some(range) = marker::range_in(line) else { return false };
        self.0.iter().any(|skeleton| skeleton.markers.contains(&Mark::of(range)))
    }
}
