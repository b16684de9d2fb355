//! An excerpt's lines, verbatim, with a marker for each gap.

use serde_json::Value;

use super::budget::Budget;
use super::symbol;
use crate::query::{Excerpt, Gap, Marker, Symbol};
use crate::shorten::marker;

/// For so many lines on each side of the focus, one more of the start is kept, which says what they are in.
const START_TO_FOCUS: u32 = 8;

struct PrintedLine {
    /// For a marker, the number of the first line that it stands for.
    number: u32,
    /// With its line end.
    text: String,
}

fn printed_lines(excerpt: &Excerpt, line_numbers: bool) -> Vec<PrintedLine> {
    let mut printed = Vec::new();
    for number in excerpt.shown() {
        let line = excerpt.text.line(number);
        let text = if line_numbers { format!("{number}\t{line}\n") } else { format!("{line}\n") };
        printed.push(PrintedLine { number, text });
    }
    for gap in excerpt.gaps() {
        let marker = match &gap.marker {
            Marker::LineNumbers => marker::lines_marker(&gap.lines),
            Marker::OfSkeleton(marker) => marker.clone(),
            Marker::Nothing => continue,
        };
        printed.push(PrintedLine { number: *gap.lines.start(), text: marker + "\n" });
    }
    printed.sort_by_key(|line| line.number);
    printed
}

pub fn text(excerpt: &Excerpt, line_numbers: bool) -> String {
    printed_lines(excerpt, line_numbers).into_iter().map(|line| line.text).collect()
}

pub fn heading(symbol: &Symbol, excerpt: &Excerpt, title: &str) -> String {
    marker::heading(symbol.path(), &excerpt.lines, title)
}

/// The symbol's fields, and this much of its text.
pub fn row(symbol: &Symbol, excerpt: &Excerpt, line_numbers: bool) -> Value {
    let mut row = symbol::row(symbol, "source");
    row["first_line"] = (*excerpt.lines.start()).into();
    row["last_line"] = (*excerpt.lines.end()).into();
    row["text"] = text(excerpt, line_numbers).into();
    row["complete"] = (!excerpt.has_gaps()).into();
    row
}

/// Hides as much of an excerpt as it takes to fit a budget of bytes. What stays is the lines around each of `focus`,
/// or else its start.
pub fn cut_to_fit(excerpt: &mut Excerpt, focus: &[u32], budget: Budget, line_numbers: bool) {
    let mut printed = printed_lines(excerpt, line_numbers);
    if budget.fits(printed.iter().map(|line| line.text.len()).sum()) {
        return;
    }
    // A new marker's numbers may be longer than those of the whole range.
    let marker_bytes = marker::lines_marker(&excerpt.lines).len() * 2;
    let mut budget = budget.without(marker_bytes * (focus.len() + 1));
    let first = *excerpt.lines.start();
    let distance = |number: u32| {
        let to_focus = focus.iter().map(|line| line.abs_diff(number)).min();
        to_focus.unwrap_or(u32::MAX).min((number - first + 1).saturating_mul(START_TO_FOCUS))
    };
    printed.sort_by_key(|line| distance(line.number));
    let mut kept: Vec<u32> =
        budget.take(&printed, |line| line.text.len()).iter().map(|it| it.number).collect();
    kept.sort_unstable();
    printed.sort_by_key(|line| line.number);
    let is_kept = |line: &PrintedLine| kept.binary_search(&line.number).is_ok();
    let mut runs = printed.chunk_by(|a, b| is_kept(a) == is_kept(b)).peekable();
    while let Some(run) = runs.next() {
        if !is_kept(&run[0]) {
            let last = runs.peek().map_or(*excerpt.lines.end(), |next| next[0].number - 1);
            excerpt.add_gap(Gap { lines: run[0].number..=last, marker: Marker::LineNumbers });
        }
    }
}
