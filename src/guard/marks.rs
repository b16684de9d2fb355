//! How a line is recognised later, without keeping its text.
//!
//! Line numbers drift, and the same text may stand on many lines. So seeing a line leaves several
//! marks, and any one of them vouches for a line of the file as it is now: its number, its
//! neighbour on either side, or having seen that text as often as the file has it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::{Word, leading_number};

const MAX_PATH_BYTES: usize = 300;

/// A line that is not blank.
#[derive(Clone, Copy)]
pub struct Line {
    pub number: Option<usize>,
    pub text: Word,
}

impl Line {
    fn new(number: Option<usize>, text: &str) -> Option<Self> {
        Some(text.trim()).filter(|text| !text.is_empty()).map(|text| Self { number, text: Word::of(text) })
    }
}

pub fn of_file(text: &str) -> Vec<Line> {
    (1..).zip(text.split('\n')).filter_map(|(number, line)| Line::new(Some(number), line)).collect()
}

/// The marks that tie a line to its place.
pub fn of_place(lines: &[Line], index: usize) -> impl Iterator<Item = Word> + use<> {
    let line = lines[index];
    let above = index.checked_sub(1).map(|above| line.text.with(lines[above].text).numbered(1));
    let below = lines.get(index + 1).map(|below| line.text.with(below.text).numbered(2));
    [line.number.map(|number| line.text.numbered(number as u64).numbered(3)), above, below]
        .into_iter()
        .flatten()
}

fn of_count(text: Word, count: usize) -> Word {
    text.numbered(count as u64).numbered(4)
}

fn of_run(lines: &[Line], marks: &mut Vec<Word>) {
    let mut counts: FxHashMap<Word, usize> = FxHashMap::default();
    for (index, line) in lines.iter().enumerate() {
        let count = counts.entry(line.text).and_modify(|count| *count += 1).or_insert(1);
        marks.extend(of_place(lines, index).chain([of_count(line.text, *count)]));
    }
}

/// For text that the model wrote itself.
pub fn of_own_text(text: &str) -> Vec<Word> {
    let mut marks = Vec::new();
    of_run(&text.split('\n').filter_map(|line| Line::new(None, line)).collect::<Vec<_>>(), &mut marks);
    marks
}

/// For a result, read in each way that tools print source: plain, numbered, as hits and as a diff.
pub fn of_result(text: &str) -> Vec<Word> {
    let readings: [fn(&str) -> Option<Line>; 4] = [
        |line| Line::new(None, line),
        numbered,
        |line| Line::new(None, line.strip_prefix(['+', ' ', ':', '-'])?),
        |line| Line::new(None, line.split_once(':').filter(|(path, _)| !path.contains(' '))?.1),
    ];
    let mut marks = Vec::new();
    for reading in readings {
        of_run(&text.split('\n').filter_map(reading).collect::<Vec<_>>(), &mut marks);
    }
    marks.sort_unstable();
    marks.dedup();
    marks
}

/// `12<TAB>text`, `12:text` or `12-text`, alone or after a path.
fn numbered(line: &str) -> Option<Line> {
    let after_path = || {
        let separators = line.match_indices([':', '-']).take_while(|(at, _)| *at < MAX_PATH_BYTES);
        separators
            .filter_map(|(at, separator)| {
                leading_number(&line[at + 1..])
                    .and_then(|(number, rest)| Some((number, rest.strip_prefix(separator)?)))
            })
            .next()
    };
    let alone = leading_number(line.trim_start())
        .and_then(|(number, rest)| Some((number, rest.strip_prefix(['\t', ':', '-', '→'])?)));
    let (number, text) = alone.or_else(after_path)?;
    Line::new(Some(number), text.split("</cell id=").next()?)
}

/// For each line of a file, whether these marks vouch for it.
pub fn vouched(lines: &[Line], marks: &FxHashSet<Word>) -> Vec<bool> {
    let mut counts: FxHashMap<Word, usize> = FxHashMap::default();
    lines.iter().for_each(|line| *counts.entry(line.text).or_default() += 1);
    let all_marks = |index: usize| {
        of_place(lines, index).chain([of_count(lines[index].text, counts[&lines[index].text])])
    };
    (0..lines.len()).map(|index| all_marks(index).any(|mark| marks.contains(&mark))).collect()
}
