//! For output that must be cut anyway: its diagnostics, its ending, and what the user asked about.

mod shape;

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::log::{Line, is_alarming};
use super::{Kind, Piece, View, looks_like_marker, range_marker, terminal};
use crate::util::hash::TermHash;
use crate::util::text;
use crate::util::tokens::Size;

const ENDING_LINES: usize = 12;
const OPENING_LINES: usize = 30;
/// A finding that is larger than this share of the room is taken line by line.
const FINDING_SHARE: usize = 4;
const SUMMARY_SHARE: usize = 4;
const CONTEXT_BEFORE: usize = 2;
const CONTEXT_AFTER: usize = 4;
const MAX_RELEVANT_LINES: usize = 200;
/// A word that is on more than one line in this many tells the lines apart too little.
const COMMON_WORD_SHARE: usize = 8;

/// The rows chosen so far, and the room that is left.
struct Choice<'a> {
    /// Without terminal codes.
    lines: &'a [&'a str],
    findings: Vec<Range<usize>>,
    rows: BTreeSet<usize>,
    left: Size,
    marker: Size,
}

impl Choice<'_> {
    /// Takes the finding of each row in turn, except any that would leave under `reserve` characters.
    fn take(&mut self, rows: impl IntoIterator<Item = usize>, reserve: usize) {
        for row in rows {
            self.take_one(row, reserve);
        }
    }

    /// Whether the row is now among those chosen.
    fn take_one(&mut self, row: usize, reserve: usize) -> bool {
        let rows = self.findings[row].clone();
        let lines = &self.lines[rows.clone()];
        if self.rows.contains(&row) || lines.iter().flat_map(|line| line.split('\r')).any(looks_like_marker) {
            return self.rows.contains(&row);
        }
        let joins_above = rows.start == 0 || self.rows.contains(&(rows.start - 1));
        let joins_below = rows.end == self.lines.len() || self.rows.contains(&rows.end);
        // A finding splits a gap in two, shortens it, or closes it.
        let mut available = self.left;
        for joins in [joins_above, joins_below] {
            if joins {
                available = available.plus(self.marker);
            }
        }
        let cost = lines.iter().map(|line| Size::of_line(line)).fold(self.marker, Size::plus);
        let Some(left) = available.minus(cost).filter(|left| left.length >= reserve) else { return false };
        self.left = left;
        self.rows.extend(rows);
        true
    }

    /// Takes rows for as long as they fit, so that no gap opens among them.
    fn take_run(&mut self, rows: impl Iterator<Item = usize>, reserve: usize) {
        for row in rows {
            if !self.take_one(row, reserve) {
                break;
            }
        }
    }
}

/// `classes` says what each line is, and `prompt` holds the user's words. The view's body fits `room`.
pub fn view<'a>(lines: &'a [&'a str], classes: &[Line<'_>], prompt: &[TermHash], room: Size) -> View<'a> {
    let plain: Vec<_> = lines.iter().map(|line| terminal::plain(line)).collect();
    let plain: Vec<&str> = plain.iter().map(AsRef::as_ref).collect();
    let mut view = View::new(Kind::Digest, lines);
    let mut next = 0;
    for row in choose(&plain, classes, prompt, room).into_iter().chain([lines.len()]) {
        let gap: Range<usize> = next..row;
        if !gap.is_empty() {
            view.push(Piece::Folded(gap.clone(), Some(range_marker(&gap))));
        }
        next = (row + 1).min(lines.len());
        if classes.get(row) == Some(&Line::Content) {
            view.push(Piece::Kept(row..next));
        } else {
            view.push_plain(row..next);
        }
    }
    view
}

/// For a failure that prints more of a file than fits: its start, which the agent would have sent, and its true end.
pub fn ends<'a>(lines: &'a [&'a str], room: Size) -> View<'a> {
    let count = lines.len();
    let mut left = room.minus(Size::of_line(&range_marker(&(count..count + 1)))).unwrap_or_default();
    let mut take = |line: &str, reserve: usize| match left.minus(Size::of_line(line)) {
        Some(rest) if rest.length >= reserve => {
            left = rest;
            !looks_like_marker(line)
        }
        _ => false,
    };
    let mut gap = 0..count;
    while !gap.is_empty() && take(lines[gap.start], room.length / 2) {
        gap.start += 1;
    }
    while !gap.is_empty() && take(lines[gap.end - 1], 0) {
        gap.end -= 1;
    }
    let fold = (!gap.is_empty()).then(|| Piece::Folded(gap.clone(), Some(range_marker(&gap))));
    View::with(Kind::Digest, lines, fold)
}

/// The rows to show. Each step below takes what still fits, so the steps are in order of importance.
fn choose(lines: &[&str], classes: &[Line<'_>], prompt: &[TermHash], room: Size) -> BTreeSet<usize> {
    let count = lines.len();
    let length = room.length;
    let is_signal = |row: &usize| !matches!(classes[*row], Line::Noise { .. });
    let has_text = |row: &usize| is_signal(row) && !lines[*row].trim().is_empty();
    let is_one_finding = |rows: &Range<usize>| {
        rows.clone().all(|row| is_signal(&row))
            && lines[rows.clone()].iter().map(|line| Size::of_line(line).length).sum::<usize>()
                <= length / FINDING_SHARE
    };
    let marker = Size::of_line(&range_marker(&(count..count + 1)));
    let mut choice = Choice {
        lines,
        findings: shape::findings(lines, is_one_finding),
        rows: BTreeSet::new(),
        left: room.minus(marker).unwrap_or_default(),
        marker,
    };
    let diagnostics: Vec<usize> =
        (0..count).filter(|row| is_signal(row) && is_diagnostic(lines[*row])).collect();
    let relevant = relevant(lines, prompt);
    let around = |rows: &[usize], before: usize, after: usize| -> Vec<usize> {
        let near =
            |&row: &usize| (row..(row + after + 1).min(count)).chain((row.saturating_sub(before)..row).rev());
        rows.iter().take(length).flat_map(near).filter(is_signal).collect()
    };
    let ending = || (0..count).rev().filter(is_signal);
    let for_prompt = relevant
        .iter()
        .take(3)
        .map(|&row| lines[row].len() + marker.length + 1)
        .sum::<usize>()
        .min(length / 5);

    choice.take((0..count).rev().find(|row| !lines[*row].trim().is_empty()), 0);
    choice.take((0..count).filter(|&row| classes[row] == Line::Content).take(length), 0);
    // A table in a failure's block is quoted source, such as a test's cases.
    let is_output = |row: &usize| is_signal(row) && classes[*row] != Line::Failure;
    choice.take(shape::table_headers(lines).into_iter().filter(is_output), length / 2);
    choice.take(ending().take(3), length / 2);
    // A test runner closes with a line for each failure.
    let summary = ending().filter(has_text).take_while(|row| is_diagnostic(lines[*row]));
    choice.take_run(summary, length - length / SUMMARY_SHARE);
    let diagnostics = without_those_named(lines, diagnostics, &choice.rows);
    choice.take(distinct_first(lines, &diagnostics), for_prompt + length / 8);
    choice.take(around(&diagnostics, 0, 1), for_prompt + length / 8);
    choice.take((0..count).find(has_text), for_prompt);
    choice.take(ending().take(ENDING_LINES), for_prompt);
    choice.take(relevant.iter().copied().take(3), 0);
    choice.take(around(&diagnostics, CONTEXT_BEFORE, CONTEXT_AFTER), 0);
    choice.take((0..count).filter(|&row| classes[row] == Line::Failure).take(length), 0);
    choice.take(around(&relevant, 1, 1), 0);
    if classes.iter().any(|class| matches!(class, Line::Noise { .. })) {
        // In a known tool's log, whatever is not noise is worth the space.
        choice.take(ending().filter(has_text).take(length), 0);
    }
    choice.take((0..count).filter(has_text).take(OPENING_LINES), 0);
    // The rest of the room goes to both ends.
    let half = choice.left.length / 2;
    choice.take_run((0..count).filter(is_signal), half);
    choice.take_run(ending(), 0);
    choice.take_run((0..count).filter(is_signal), 0);
    choice.rows
}

fn is_diagnostic(line: &str) -> bool {
    let names_exception =
        |word: &str| ["Error", "Exception", "Warning"].iter().any(|end| word.ends_with(end));
    is_alarming(line) || line.starts_with("E  ") || text::identifiers(line).any(names_exception)
}

/// Leaves out a line such as `tests/a.py::test_b FAILED`, where a chosen line has that test's id after its own verdict.
fn without_those_named(lines: &[&str], mut rows: Vec<usize>, chosen: &BTreeSet<usize>) -> Vec<usize> {
    let named: FxHashSet<&str> = chosen.iter().filter_map(|row| lines[*row].split(' ').nth(1)).collect();
    rows.retain(|row| {
        lines[*row].split(' ').next().is_none_or(|id| !id.contains("::") || !named.contains(id))
    });
    rows
}

/// One row for each wording, errors before warnings, and then the repeats.
fn distinct_first(lines: &[&str], rows: &[usize]) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let mut rank = |row: usize| {
        let wording: String =
            lines[row].chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect();
        let is_mild = !lines[row].starts_with("E  ")
            && !["error", "fail", "fatal", "panic", "exception"].iter().any(|word| wording.contains(word));
        let is_repeat = !seen.insert(wording);
        (is_repeat, is_mild, row)
    };
    let mut ranked: Vec<_> = rows.iter().map(|&row| rank(row)).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., row)| row).collect()
}

/// Rows by the summed rarity of the prompt's words on them, best first.
fn relevant(lines: &[&str], prompt: &[TermHash]) -> Vec<usize> {
    let wanted: FxHashSet<TermHash> = prompt.iter().copied().collect();
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut rows_with: FxHashMap<TermHash, Vec<usize>> = FxHashMap::default();
    for (row, line) in lines.iter().enumerate() {
        for word in text::terms(line)
            .iter()
            .filter(|term| term.len() > 2)
            .map(|term| TermHash::of(term))
            .filter(|it| wanted.contains(it))
        {
            let rows = rows_with.entry(word).or_default();
            if rows.last() != Some(&row) {
                rows.push(row);
            }
        }
    }
    let mut scores: FxHashMap<usize, u32> = FxHashMap::default();
    for rows in rows_with.values().filter(|rows| rows.len() <= lines.len().div_ceil(COMMON_WORD_SHARE)) {
        for &row in rows {
            *scores.entry(row).or_default() += (lines.len() / rows.len()).ilog2();
        }
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_by_key(|&(row, score)| (std::cmp::Reverse(score), row));
    ranked.into_iter().take(MAX_RELEVANT_LINES).map(|(row, _)| row).collect()
}
