//! A tree for half-written code, in which every definition but the broken one has its right bounds.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::{InputEdit, Point};

use super::conflicts::{self, Conflict};
use super::layout::{self, Row};
use super::limits::Unparsed;
use super::mend::{self, BLANK, Mend, Mends};
use super::parser::{Repaired, RepairingParser, unparsed_rows};
use super::raw::{children, rows, stray_closers};
use super::taken::WholeTree;
use crate::util::text::{line_starts, lines};

/// A result that gives up no more rows than this is not worth a second try.
const FEW_ROWS: usize = 2;

pub fn parse(parser: &mut RepairingParser, text: &str) -> Result<Repaired, Unparsed> {
    let mut best = parser.parse_file(text)?;
    if parser.is_faulty(&best) || has_conflict_in_code(text, &best) {
        // If the deadline passes, the tree with its errors is still better than none.
        let _ = leave_out_conflicts(parser, text, &mut best).and_then(|text| mend(parser, &text, &mut best));
    }
    Ok(best)
}

/// A grammar may take a conflict's markers for operators, as Rust's does in a macro.
fn has_conflict_in_code(text: &str, parsed: &Repaired) -> bool {
    let is_in_code = |conflict: &Conflict| !layout::is_in_text(parsed.tree.root_node(), conflict.all.start);
    text.contains("\n<<<<<<<") && conflicts::find(&lines(text)).iter().any(is_in_code)
}

fn mend(parser: &mut RepairingParser, text: &str, best: &mut Repaired) -> Result<(), Unparsed> {
    if !parser.is_faulty(best) {
        return Ok(());
    }
    let line_starts = line_starts(text);
    let source = parser.with_every_repair(&best.source);
    let line = |(start, line): (&usize, &&str)| {
        String::from_utf8_lossy(&source[*start..start + line.len()]).into_owned()
    };
    let written = lines(text);
    let repaired_lines: Vec<String> = line_starts.iter().zip(&written).map(line).collect();
    let lines: Vec<&str> = repaired_lines.iter().map(String::as_str).collect();
    let language = parser.language();
    let root = best.tree.root_node();
    let mut layouts =
        [true, false].map(|trusts| layout::classify(&lines, &written, root, language, trusts)).to_vec();
    layouts.dedup();
    let whole = WholeTree { root, source: &source, lines: &lines, line_starts: &line_starts, language };

    // Each comes with the number of rows that it gives up.
    let mut chosen: Option<(Repaired, usize)> = None;
    'layouts: for classes in &mut layouts {
        for row in (1..lines.len()).filter(|&row| whole.is_joined_to_next(row - 1)) {
            if classes[row - 1] != Row::Ignored {
                classes[row] = Row::Continued;
            }
        }
        let mends = mend::find(&whole, classes, |text| parser.parses(text));
        if mends.by_row.is_empty() {
            continue;
        }
        let plainer = mends.without_closing();
        for mends in std::iter::once(mends).chain(plainer) {
            let mut mended = parse_mended(parser, text, &mends)?;
            mended.faults.extend_from_slice(&best.faults);
            let left = unparsed_rows(&mended.tree);
            let cost = left + mends.by_row.len();
            if left <= unparsed_rows(&best.tree) && chosen.as_ref().is_none_or(|(_, least)| cost < *least) {
                chosen = Some((mended, cost));
                if cost <= FEW_ROWS {
                    break 'layouts;
                }
            }
            if left == 0 {
                break;
            }
        }
    }
    if let Some((mended, _)) = chosen {
        *best = mended;
    }
    let strays: Vec<_> =
        stray_closers(&children(best.tree.root_node()), &best.source, language).map(rows).collect();
    best.faults.extend(strays);
    Ok(())
}

/// Returns the text that is left.
fn leave_out_conflicts(
    parser: &mut RepairingParser,
    text: &str,
    best: &mut Repaired,
) -> Result<String, Unparsed> {
    let conflicts = conflicts::find(&lines(text));
    let mut left = text.to_owned();
    for keeps_theirs in [true, false] {
        if conflicts.is_empty() || !(keeps_theirs || parser.is_faulty(best)) {
            break;
        }
        let rows = conflicts.iter().flat_map(|it| it.left_out(keeps_theirs));
        left = mended_text(text, &rows.map(|row| (row, BLANK)).collect()).0;
        let faults = conflicts.iter().map(|it| it.all.clone()).collect();
        *best = Repaired { faults, ..parser.parse_file(&left)? };
    }
    Ok(left)
}

/// Parses the text with its new endings, and then takes those out of the tree, so that it describes the original.
/// The repairs start afresh, as those near a large error are made at random.
fn parse_mended(parser: &mut RepairingParser, text: &str, mends: &Mends) -> Result<Repaired, Unparsed> {
    let (longer, removals) = mended_text(text, &mends.by_row);
    let Repaired { mut tree, mut source, .. } = parser.parse_file(&longer)?;
    for removal in &removals {
        tree.edit(removal);
        source.drain(removal.start_byte..removal.old_end_byte);
    }
    Ok(Repaired { tree, source, faults: mends.faults.clone() })
}

/// What is cut off becomes spaces. The edits, in order, take the new endings out again.
fn mended_text(text: &str, mends: &BTreeMap<usize, Mend>) -> (String, Vec<InputEdit>) {
    let starts = line_starts(text);
    let lines = lines(text);
    let mut mended = String::new();
    let mut removals = Vec::new();
    let mut copied = 0;
    for (&row, &Mend { kept_bytes, ending }) in mends {
        let end = starts[row] + lines[row].len();
        let cut = text.floor_char_boundary(end.min(starts[row] + kept_bytes));
        mended.extend([&text[copied..cut], ending, &" ".repeat(end - cut)]);
        copied = end;
        if !ending.is_empty() {
            removals.push(removal(cut..cut + ending.len(), Point::new(row, cut - starts[row]), ending));
        }
    }
    (mended + &text[copied..], removals)
}

fn removal(bytes: Range<usize>, start: Point, removed: &str) -> InputEdit {
    let end = match removed.strip_prefix('\n') {
        Some(next_line) => Point::new(start.row + 1, next_line.len()),
        None => Point::new(start.row, start.column + removed.len()),
    };
    InputEdit {
        start_byte: bytes.start,
        old_end_byte: bytes.end,
        new_end_byte: bytes.start,
        start_position: start,
        old_end_position: end,
        new_end_position: start,
    }
}
