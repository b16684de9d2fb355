//! How a line is recognised later, without keeping its text.
//!
//! Line numbers drift, and the same text may stand on many lines. So a line has three shapes: its
//! text alone, with the line above, and with the line below. It counts as seen if it was seen at
//! its number, if one of its shapes was seen as often as the file has it, or if it was seen next
//! to a neighbour that counts.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::shorten::terminal;
use crate::store::context::Mark;
use crate::util::text::leading_number;

const MAX_PATH_BYTES: usize = 300;

// Each of these goes into one kind of mark, and keeps it apart from the others. They are stored, so none may change.
const WITH_ABOVE: u64 = 1;
const WITH_BELOW: u64 = 2;
const AT_NUMBER: u64 = 3;
const SEEN_TIMES: u64 = 4;

/// A line that is not blank.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Line {
    pub number: Option<usize>,
    pub text: Mark,
}

impl Line {
    fn new(number: Option<usize>, text: &str) -> Option<Self> {
        // A result's terminal codes may be colour or a part of the file, so they count on neither side.
        let text = terminal::plain(text);
        let text = text.trim();
        if text.is_empty() { None } else { Some(Self { number, text: Mark::of(text) }) }
    }

    fn at_its_number(self) -> Option<Mark> {
        Some(self.text.with(self.number? as u64).with(AT_NUMBER))
    }
}

fn with_above(lines: &[Line], index: usize) -> Option<Mark> {
    Some(lines[index].text.with(lines[index.checked_sub(1)?].text).with(WITH_ABOVE))
}

fn with_below(lines: &[Line], index: usize) -> Option<Mark> {
    Some(lines[index].text.with(lines.get(index + 1)?.text).with(WITH_BELOW))
}

fn shapes(lines: &[Line], index: usize) -> impl Iterator<Item = Mark> + use<> {
    [Some(lines[index].text), with_above(lines, index), with_below(lines, index)].into_iter().flatten()
}

fn seen_times(shape: Mark, count: usize) -> Mark {
    shape.with(count as u64).with(SEEN_TIMES)
}

pub fn of_file(text: &str) -> Vec<Line> {
    (1..).zip(text.split('\n')).filter_map(|(number, line)| Line::new(Some(number), line)).collect()
}

/// The marks left by seeing some of a run of lines.
pub fn of_some(lines: &[Line], is_seen: impl Fn(&Line) -> bool) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut counts: FxHashMap<Mark, usize> = FxHashMap::default();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| is_seen(line)) {
        if let Some(mark) = line.at_its_number() {
            marks.push(mark);
        }
        for shape in shapes(lines, index) {
            let count = counts.entry(shape).or_default();
            *count += 1;
            marks.push(seen_times(shape, *count));
        }
    }
    marks
}

/// The marks left by seeing a result. It is read in each of the ways that tools print source.
pub fn of_result(text: &str) -> Vec<Mark> {
    let lines: Vec<_> = text.split('\n').map(terminal::plain).collect();
    let readings: [fn(&str) -> Option<Line>; 5] = [
        |line| Line::new(None, line),
        numbered,
        // A diff, or hits under their path.
        |line| Line::new(None, line.strip_prefix(['+', ' ', ':', '-'])?),
        after_path,
        blamed,
    ];
    let read =
        |reading| of_some(&lines.iter().map(AsRef::as_ref).filter_map(reading).collect::<Vec<_>>(), |_| true);
    let mut marks: Vec<Mark> = readings.into_iter().flat_map(read).collect();
    marks.sort_unstable();
    marks.dedup();
    marks
}

/// `12<TAB>text`, `12:text` or `12-text`, alone or after a path.
fn numbered(line: &str) -> Option<Line> {
    let after_path = || {
        let mut separators = line.match_indices([':', '-']).take_while(|(at, _)| *at < MAX_PATH_BYTES);
        separators.find_map(|(at, separator)| {
            let (number, rest) = leading_number(&line[at + 1..])?;
            Some((number, rest.strip_prefix(separator)?))
        })
    };
    let alone = leading_number(line.trim_start())
        .and_then(|(number, rest)| Some((number, rest.strip_prefix(['\t', ':', '-', '→', ' '])?)));
    let (number, text) = alone.or_else(after_path)?;
    Line::new(Some(number), text)
}

/// `path:text`, or `path-text` for a line of context.
fn after_path(line: &str) -> Option<Line> {
    let extension = line.split(' ').next()?.trim_start_matches(['.', '/']).find('.')?;
    let rest = &line.trim_start_matches(['.', '/'])[extension..];
    Line::new(None, rest.split_once([':', '-'])?.1)
}

/// `3f9c2d1a (Author 2024-01-01 12:00:00 +0000 12) text`
fn blamed(line: &str) -> Option<Line> {
    let (origin, text) = line.split_once(") ")?;
    Line::new(Some(origin.rsplit_once(' ')?.1.parse().ok()?), text)
}

/// For each line of a file, whether these marks show that it was seen.
pub fn which_are_seen(lines: &[Line], marks: &FxHashSet<Mark>) -> Vec<bool> {
    let mut counts: FxHashMap<Mark, usize> = FxHashMap::default();
    for shape in (0..lines.len()).flat_map(|index| shapes(lines, index)) {
        *counts.entry(shape).or_default() += 1;
    }
    let is_placed = |index: usize| {
        let counted = shapes(lines, index).map(|shape| seen_times(shape, counts[&shape]));
        counted.chain(lines[index].at_its_number()).any(|mark| marks.contains(&mark))
    };
    let was_seen = |shape: Option<Mark>| shape.is_some_and(|shape| marks.contains(&seen_times(shape, 1)));
    let mut is_seen: Vec<bool> = (0..lines.len()).map(is_placed).collect();
    for index in 1..lines.len() {
        is_seen[index] |= is_seen[index - 1] && was_seen(with_above(lines, index));
    }
    for index in (1..lines.len()).rev() {
        is_seen[index - 1] |= is_seen[index] && was_seen(with_below(lines, index - 1));
    }
    is_seen
}
