//! The lines that press hid in a file, and those that a context has seen since.

use std::io;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::marks;
use crate::store::context::{Memory, Sighting};
use crate::store::{self, Store};
use crate::text::Word;
use crate::view::Fold;

/// What one skeleton hid.
#[derive(Serialize, Deserialize)]
struct Layer {
    hidden: Vec<Word>,
    /// The marks of the shown lines, as a hidden line's text may also be on one of those.
    shown: Vec<Word>,
    /// The `… A-B` of each marker.
    markers: Vec<Word>,
}

pub struct Record(Vec<Layer>);

pub fn record_hidden(store: &Store, file: &Path, text: &str, folds: &[Fold]) -> io::Result<()> {
    let lines = marks::of_file(text);
    let mut is_folded = vec![false; text.matches('\n').count() + 2];
    folds.iter().for_each(|Fold { rows, .. }| is_folded[rows.start + 1..=rows.end].fill(true));
    let is_hidden = |line: &marks::Line| line.number.is_some_and(|number| is_folded[number]);
    let hidden: FxHashSet<Word> = lines.iter().filter(|line| is_hidden(line)).map(|line| line.text).collect();
    let layer = Layer {
        shown: marks::of_some(&lines, |line| !is_hidden(line)),
        hidden: hidden.into_iter().collect(),
        markers: folds.iter().filter_map(|fold| marker_word(fold.marker.as_ref()?)).collect(),
    };
    store::append_record(&store.guard_record(file, 0), &layer)
}

/// The same for `… 12-40 → f`, `# … 12-40` and `// ... 12-40`.
fn marker_word(line: &str) -> Option<Word> {
    let start = line.trim_start_matches([' ', '\t', '#', '/', '*']);
    let range = start.strip_prefix("… ").or(start.strip_prefix("... "))?;
    range.split(|letter: char| !letter.is_ascii_digit() && letter != '-').next().map(Word::of)
}

impl Record {
    /// `None` for a file in which press hid nothing in the last week.
    pub fn of(store: &Store, file: &Path) -> Option<Self> {
        let layers: Vec<Layer> =
            store.guard_records(file).iter().flat_map(|day| store::records(day)).collect();
        (!layers.is_empty()).then_some(Self(layers))
    }

    /// The numbers, in `text`, of the lines that were hidden and that this context has not seen.
    pub fn unseen(&self, memory: &Memory, file: &Path, text: &str) -> Vec<usize> {
        let own = path_word(file);
        let sightings =
            memory.sightings().into_iter().filter(|it| it.file.is_none_or(|seen_in| seen_in == own));
        let lines = marks::of_file(text);
        let seen = marks::vouched(&lines, &sightings.flat_map(|sighting| sighting.marks).collect());
        let mut is_hidden = vec![false; lines.len()];
        for layer in &self.0 {
            let hidden: FxHashSet<&Word> = layer.hidden.iter().collect();
            let shown = marks::vouched(&lines, &layer.shown.iter().copied().collect());
            (0..lines.len())
                .for_each(|index| is_hidden[index] |= hidden.contains(&lines[index].text) && !shown[index]);
        }
        (0..lines.len())
            .filter(|&index| is_hidden[index] && !seen[index])
            .filter_map(|index| lines[index].number)
            .collect()
    }

    /// A line of `new` that is one of the skeleton's markers, and is not in the file already.
    pub fn marker_in<'a>(&self, new: &'a str, current: &str) -> Option<&'a str> {
        let is_marker = |line: &&str| {
            let is_header = line.contains("[press: ") && line.contains("lines are hidden");
            is_header
                || marker_word(line)
                    .is_some_and(|word| self.0.iter().any(|layer| layer.markers.contains(&word)))
        };
        new.lines()
            .map(str::trim)
            .filter(is_marker)
            .find(|marker| !current.lines().any(|line| line.trim() == *marker))
    }
}

fn path_word(file: &Path) -> Word {
    Word::of(&file.to_string_lossy())
}

/// The model knows the lines that it wrote. `text` is the file with `new` in it.
pub fn note_written(memory: &Memory, file: &Path, text: &str, new: &str) -> io::Result<()> {
    let mut places = text.match_indices(new).map(|(at, _)| at);
    let marks = match (places.next(), places.next()) {
        (Some(at), None) => {
            let first = text[..at].matches('\n').count() + 1;
            let written = first..first + new.lines().count();
            marks::of_some(&marks::of_file(text), |line| line.number.is_some_and(|it| written.contains(&it)))
        }
        _ => marks::of_result(new),
    };
    memory.note_sighting(&Sighting { file: Some(path_word(file)), marks })
}

/// An Edit gives lines new neighbours. This marks the written lines, and the known ones beside them, as they
/// will stand afterwards.
pub fn note_edit(
    memory: &Memory,
    file: &Path,
    text: &str,
    (old, new): (&str, &str),
    unseen: &[usize],
) -> io::Result<()> {
    if old.is_empty() {
        return Ok(());
    }
    let numbers: Vec<usize> = marks::of_file(text).iter().filter_map(|line| line.number).collect();
    let [removed, added] = [old, new].map(|part| part.matches('\n').count());
    let (mut known, mut first, mut counted_to) = (FxHashSet::<usize>::default(), 1, 0);
    for (earlier, (at, _)) in text.match_indices(old).enumerate() {
        first += text[std::mem::replace(&mut counted_to, at)..at].matches('\n').count();
        let moved = |number: usize, edits: usize| (number + edits * added).saturating_sub(edits * removed);
        // A line end at either edge takes nothing from the line beyond it.
        let [lead, trail] = [old.starts_with('\n'), old.ends_with('\n')].map(usize::from);
        let start = moved(first, earlier);
        known.extend(start + lead..start + added + 1 - trail);
        let above = numbers[..numbers.partition_point(|number| *number < first + lead)].last();
        let below = numbers.get(numbers.partition_point(|number| *number + trail <= first + removed));
        let is_seen = |number: &&usize| unseen.binary_search(number).is_err();
        known.extend(above.filter(is_seen).map(|&number| moved(number, earlier)));
        known.extend(below.filter(is_seen).map(|&number| moved(number, earlier + 1)));
    }
    let lines = marks::of_file(&text.replace(old, new));
    let marks = marks::of_some(&lines, |line| line.number.is_some_and(|number| known.contains(&number)));
    memory.note_sighting(&Sighting { file: Some(path_word(file)), marks })
}

/// `file` is the one that the tool was given. Lines in any other result count for every file.
pub fn note_delivered(memory: &Memory, file: Option<&Path>, text: &str) -> io::Result<()> {
    memory.note_sighting(&Sighting { file: file.map(path_word), marks: marks::of_result(text) })
}
