//! An excerpt's lines, verbatim, with a marker for each gap.

use serde_json::Value;

use super::budget::Budget;
use super::symbol;
use crate::query::{Excerpt, Marker, Symbol};
use crate::shorten::marker;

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

/// Hides as much of an excerpt's end as it takes to fit a budget of bytes.
pub fn cut_to_fit(excerpt: &mut Excerpt, budget: Budget, line_numbers: bool) {
    // The new marker's numbers may be longer than those of the whole range.
    let mut budget = budget.without(marker::lines_marker(&excerpt.lines).len() * 2);
    let printed = printed_lines(excerpt, line_numbers);
    let kept = budget.take(&printed, |line| line.text.len()).len();
    if let Some(first_cut) = printed.get(kept) {
        excerpt.hide_from(first_cut.number);
    }
}
