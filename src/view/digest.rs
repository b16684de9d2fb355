//! For output that must be cut anyway: its diagnostics, its ending, and what the user asked about.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::log::{Line, is_alarming};
use super::{Kind, Piece, View, looks_like_marker, range_marker, terminal};
use crate::text::{self, Word};

const ENDING_LINES: usize = 12;
const OPENING_LINES: usize = 30;
const CONTEXT_BEFORE: usize = 2;
const CONTEXT_AFTER: usize = 4;
const MAX_RELEVANT_LINES: usize = 200;
/// A word that is on more than one line in this many tells the lines apart too little.
const COMMON_WORD_SHARE: usize = 8;

/// The rows chosen so far, and the bytes that are left.
struct Choice<'a> {
    lines: &'a [&'a str],
    rows: BTreeSet<usize>,
    left: usize,
    marker_bytes: usize,
}

impl Choice<'_> {
    /// Takes rows in the order given, except any that would leave fewer than `reserve` bytes.
    fn take(&mut self, rows: impl IntoIterator<Item = usize>, reserve: usize) {
        for row in rows {
            let line = terminal::plain(self.lines[row]);
            if self.rows.contains(&row) || line.split('\r').any(looks_like_marker) {
                continue;
            }
            let joins_above = row == 0 || self.rows.contains(&(row - 1));
            let joins_below = row + 1 == self.lines.len() || self.rows.contains(&(row + 1));
            // A row splits a gap in two, shortens it, or closes it.
            let available =
                self.left + self.marker_bytes * (usize::from(joins_above) + usize::from(joins_below));
            if let Some(left) =
                available.checked_sub(line.len() + 1 + self.marker_bytes).filter(|left| *left >= reserve)
            {
                self.left = left;
                self.rows.insert(row);
            }
        }
    }
}

/// `classes` says what each line is, and `prompt` holds the user's words. The view's body fits `bytes`.
pub fn view<'a>(lines: &'a [&'a str], classes: &[Line<'_>], prompt: &[Word], bytes: usize) -> View<'a> {
    let count = lines.len();
    let marker_bytes = range_marker(&(count..count + 1)).len() + 1;
    let mut choice =
        Choice { lines, rows: BTreeSet::new(), left: bytes.saturating_sub(marker_bytes), marker_bytes };
    let is_signal = |row: &usize| !matches!(classes[*row], Line::Noise { .. });
    let has_text = |row: &usize| is_signal(row) && !lines[*row].trim().is_empty();
    let diagnostics: Vec<usize> =
        (0..count).filter(|row| is_signal(row) && is_diagnostic(&terminal::plain(lines[*row]))).collect();
    let relevant = relevant(lines, prompt);
    let around = |rows: &[usize], before: usize, after: usize| -> Vec<usize> {
        let near =
            |&row: &usize| (row..(row + after + 1).min(count)).chain((row.saturating_sub(before)..row).rev());
        rows.iter().take(bytes).flat_map(near).filter(is_signal).collect()
    };
    let ending = || (0..count).rev().filter(is_signal);
    let for_prompt =
        relevant.iter().take(3).map(|&row| lines[row].len() + marker_bytes + 1).sum::<usize>().min(bytes / 5);

    choice.take((0..count).rev().find(|row| !lines[*row].trim().is_empty()), 0);
    choice.take(ending().take(3), bytes / 2);
    choice.take(distinct_first(lines, &diagnostics), for_prompt + bytes / 8);
    choice.take(around(&diagnostics, 0, 1), for_prompt + bytes / 8);
    choice.take(ending().take(ENDING_LINES), for_prompt);
    choice.take(relevant.iter().copied().take(3), 0);
    choice.take(around(&diagnostics, CONTEXT_BEFORE, CONTEXT_AFTER), 0);
    choice.take((0..count).filter(|&row| classes[row] == Line::Failure).take(bytes), 0);
    choice.take(around(&relevant, 1, 1), 0);
    if classes.iter().any(|class| matches!(class, Line::Noise { .. })) {
        // In a known tool's log, whatever is not noise is worth the space.
        choice.take(ending().filter(has_text).take(bytes), 0);
    }
    choice.take((0..count).filter(has_text).take(OPENING_LINES), 0);

    let mut view = View::new(Kind::Digest, lines);
    let mut next = 0;
    for row in choice.rows.into_iter().chain([count]) {
        let gap: Range<usize> = next..row;
        if !gap.is_empty() {
            view.push(Piece::Folded(gap.clone(), Some(range_marker(&gap))));
        }
        next = (row + 1).min(count);
        view.push(Piece::Kept(row..next));
    }
    view
}

fn is_diagnostic(line: &str) -> bool {
    let names_exception =
        |word: &str| ["Error", "Exception", "Warning"].iter().any(|end| word.ends_with(end));
    is_alarming(line) || line.starts_with("E  ") || text::identifiers(line).any(names_exception)
}

/// One row for each wording, errors before warnings, and then the repeats.
fn distinct_first(lines: &[&str], rows: &[usize]) -> Vec<usize> {
    let mut seen = FxHashSet::default();
    let mut rank = |row: usize| {
        let wording: String =
            lines[row].chars().filter(char::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect();
        let is_mild =
            !["error", "fail", "fatal", "panic", "exception"].iter().any(|word| wording.contains(word));
        (!seen.insert(Word::of(&wording)), is_mild, row)
    };
    let mut ranked: Vec<_> = rows.iter().map(|&row| rank(row)).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., row)| row).collect()
}

/// Rows by the summed rarity of the prompt's words on them, best first.
fn relevant(lines: &[&str], prompt: &[Word]) -> Vec<usize> {
    let wanted: FxHashSet<Word> = prompt.iter().copied().collect();
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut rows_with: FxHashMap<Word, Vec<usize>> = FxHashMap::default();
    for (row, line) in lines.iter().enumerate() {
        for word in text::terms(line)
            .iter()
            .filter(|term| term.len() > 2)
            .map(|term| Word::of(term))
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
        rows.iter().for_each(|&row| *scores.entry(row).or_default() += (lines.len() / rows.len()).ilog2());
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_by_key(|&(row, score)| (std::cmp::Reverse(score), row));
    ranked.into_iter().take(MAX_RELEVANT_LINES).map(|(row, _)| row).collect()
}
