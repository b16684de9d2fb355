//! The lines that press hid in a file, and those that a context has seen since.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::marks;
use crate::model::Delivery;
use crate::store::context::{Memory, Sighting};
use crate::store::{self, Store, WEEK};
use crate::text::{Word, file_name, is_word_part};
use crate::view::View;

/// What one skeleton hid.
#[derive(Serialize, Deserialize)]
struct Layer {
    second: i64,
    hidden: Vec<Word>,
    /// The marks of shown lines whose text is also on a hidden line.
    shown: Vec<Word>,
    /// The `… A-B` of each marker.
    markers: Vec<Word>,
}

pub struct Record(Vec<Layer>);

pub fn record_hidden(store: &Store, file: &Path, text: &str, view: &View<'_>) -> io::Result<()> {
    let lines = marks::of_file(text);
    let mut is_folded = vec![false; text.len() + 2];
    view.folds().for_each(|(rows, _)| is_folded[rows.start + 1..=rows.end].fill(true));
    let is_hidden = |index: &usize| lines[*index].number.is_some_and(|number| is_folded[number]);
    let hidden: FxHashSet<Word> = (0..lines.len()).filter(is_hidden).map(|index| lines[index].text).collect();
    let twins = (0..lines.len()).filter(|index| !is_hidden(index) && hidden.contains(&lines[*index].text));
    let layer = Layer {
        second: Timestamp::now().as_second(),
        shown: twins.flat_map(|index| marks::of_place(&lines, index)).collect(),
        hidden: hidden.into_iter().collect(),
        markers: view.folds().filter_map(|(_, marker)| marker_word(marker?)).collect(),
    };
    store::append_record(&store.guard_record(file), &layer)
}

/// The same for `… 12-40 → f` and for `# … 12-40`.
fn marker_word(line: &str) -> Option<Word> {
    line.split_once("… ")?
        .1
        .split(|letter: char| !letter.is_ascii_digit() && letter != '-')
        .next()
        .map(Word::of)
}

impl Record {
    /// `None` for a file in which press hid nothing in the last week.
    pub fn of(store: &Store, file: &Path) -> Option<Self> {
        let path = store.guard_record(file);
        let oldest = Timestamp::now().as_second() - WEEK.as_secs() as i64;
        let layers: Vec<Layer> =
            store::records::<Layer>(&path).into_iter().filter(|layer| layer.second >= oldest).collect();
        (!layers.is_empty() && !store::is_older(&path, WEEK)).then_some(Self(layers))
    }

    /// The numbers, in `text`, of the lines that were hidden and that this context has not seen.
    pub fn unseen(&self, memory: &Memory, file: &Path, text: &str) -> Vec<usize> {
        let names = [path_word(file), Word::of(file_name(&file.to_string_lossy()))];
        let sightings =
            memory.sightings().into_iter().filter(|it| it.files.iter().any(|name| names.contains(name)));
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

pub fn note_written(memory: &Memory, file: &Path, text: &str) -> io::Result<()> {
    memory.note_sighting(&Sighting { files: vec![path_word(file)], marks: marks::of_own_text(text) })
}

/// Lines count for the file that the tool was given, or else for each file named in the call or its result.
pub fn note_delivered(memory: &Memory, file: Option<&Path>, delivery: &Delivery) -> io::Result<()> {
    let mut files: Vec<Word> = match file {
        Some(file) => vec![path_word(file)],
        None => [&delivery.input, &delivery.text]
            .into_iter()
            .flat_map(|text| file_names(text))
            .map(Word::of)
            .collect(),
    };
    files.sort_unstable();
    files.dedup();
    if files.is_empty() {
        return Ok(());
    }
    memory.note_sighting(&Sighting { files, marks: marks::of_result(&delivery.text) })
}

/// Each stretch from a slash, quote or space to the end of an extension.
fn file_names(text: &str) -> impl Iterator<Item = &str> {
    const MAX_NAME_BYTES: usize = 100;
    let parts = text.split(['/', '\\', '\n', '"', '\'', ':', '=', ';']).filter(|part| part.contains('.'));
    let words = parts
        .flat_map(|part| part.split(' ').chain([part]))
        .map(|word| &word[..word.floor_char_boundary(MAX_NAME_BYTES)]);
    words.flat_map(|word| {
        word.match_indices('.').map(move |(dot, _)| {
            &word[..word[dot + 1..].find(|it| !is_word_part(it)).map_or(word.len(), |end| dot + 1 + end)]
        })
    })
}
