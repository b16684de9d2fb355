//! What `tree` prints, with indentation in place of its drawn lines.

use std::ops::Range;

use crate::shorten::{Kind, Piece, View, looks_like_marker};

const BRANCHES: [&str; 4] = ["├── ", "└── ", "|-- ", "`-- "];
/// What stands before a branch for each folder above it. Some versions pad with no-break spaces.
const TRUNKS: [&str; 4] = ["│   ", "│\u{a0}\u{a0} ", "|   ", "    "];
const INDENT: &str = "  ";

/// A row's depth, from 1, and its name.
fn entry(mut line: &str) -> Option<(usize, &str)> {
    let mut depth = 1;
    while let Some(rest) = TRUNKS.iter().find_map(|trunk| line.strip_prefix(trunk)) {
        line = rest;
        depth += 1;
    }
    let name = BRANCHES.iter().find_map(|branch| line.strip_prefix(branch))?;
    (!name.starts_with(' ') && !looks_like_marker(name)).then_some((depth, name))
}

pub fn is_row(line: &str) -> bool {
    entry(line).is_some()
}

pub fn view<'a>(lines: &'a [&'a str], parts: impl Iterator<Item = Range<usize>>) -> View<'a> {
    let encoded = |rows: Range<usize>| {
        let entries = lines[rows.clone()].iter().filter_map(|line| entry(line));
        let indented: Vec<_> = entries.map(|(depth, name)| INDENT.repeat(depth) + name).collect();
        Piece::Encoded(rows, indented.join("\n"), &restores)
    };
    View::with(Kind::Listing, lines, parts.map(encoded))
}

fn restores(encoded: &str, original: &[&str]) -> bool {
    let decoded = encoded.split('\n').map(|line| {
        let name = line.trim_start_matches(' ');
        Some(((line.len() - name.len()) / INDENT.len(), name))
    });
    decoded.eq(original.iter().map(|line| entry(line)))
}
