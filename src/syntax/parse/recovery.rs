//! A tree for half-written code, in which every definition but the broken one has its right bounds.

use std::ops::Range;

use tree_sitter::{InputEdit, Point};

use super::layout::Row;
use super::limits::Unparsed;
use super::mend::{self, Mends};
use super::nodes::{children, rows, stray_closers};
use super::parser::{Repaired, RepairingParser, overwrite, unparsed_rows};
use super::taken::WholeTree;
use super::{conflicts, layout};
use crate::util::text::{line_starts, lines};

/// A result that gives up no more rows than this is not worth a second try.
const FEW_ROWS: usize = 2;

pub fn parse(parser: &mut RepairingParser, text: &str) -> Result<Repaired, Unparsed> {
    let mut best = parser.parse_file(text)?;
    if parser.is_faulty(&best) {
        // If the deadline passes, the tree with its errors is still better than none.
        let _ = recover(parser, text, &mut best);
    }
    Ok(best)
}

fn recover(parser: &mut RepairingParser, text: &str, best: &mut Repaired) -> Result<(), Unparsed> {
    leave_out_conflicts(parser, text, best)?;
    if !parser.is_faulty(best) {
        return Ok(());
    }
    let line_starts = line_starts(text);
    let line = |(start, line): (&usize, &&str)| {
        String::from_utf8_lossy(&best.source[*start..start + line.len()]).into_owned()
    };
    let repaired_lines: Vec<String> = line_starts.iter().zip(&lines(text)).map(line).collect();
    let lines: Vec<&str> = repaired_lines.iter().map(String::as_str).collect();
    let language = parser.language();
    let root = best.tree.root_node();
    let mut layouts = [true, false].map(|trusts| layout::classify(&lines, root, language, trusts)).to_vec();
    layouts.dedup();
    let whole = WholeTree { root, source: &best.source, lines: &lines, line_starts: &line_starts, language };

    // Each comes with the number of rows that it gives up.
    let mut chosen: Option<(Repaired, usize)> = None;
    for classes in &mut layouts {
        for row in (1..lines.len()).filter(|&row| whole.is_joined_to_next(row - 1)) {
            if classes[row - 1] != Row::Ignored {
                classes[row] = Row::Continued;
            }
        }
        let mends = mend::find(&whole, classes, |text| parser.parses(text));
        if mends.by_row.is_empty() {
            continue;
        }
        let mended = parse_mended(parser, text, best, &mends)?;
        let left = unparsed_rows(&mended.tree);
        let cost = left + mends.by_row.len();
        if left <= unparsed_rows(&best.tree) && chosen.as_ref().is_none_or(|(_, least)| cost < *least) {
            chosen = Some((mended, cost));
            if cost <= FEW_ROWS {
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

fn leave_out_conflicts(
    parser: &mut RepairingParser,
    text: &str,
    best: &mut Repaired,
) -> Result<(), Unparsed> {
    let lines = lines(text);
    let conflicts = conflicts::find(&lines);
    if conflicts.is_empty() {
        return Ok(());
    }
    let starts = line_starts(text);
    let unchanged = best.source.clone();
    for keeps_theirs in [true, false] {
        let mut source = unchanged.clone();
        for row in conflicts.iter().flat_map(|it| it.left_out(keeps_theirs)) {
            overwrite(&mut source[starts[row]..starts[row] + lines[row].len()], "");
        }
        let faults = conflicts.iter().map(|it| it.all.clone()).collect();
        *best = Repaired { tree: parser.parse_as(text, &source)?, source, faults };
        if !parser.is_faulty(best) {
            break;
        }
    }
    Ok(())
}

/// Parses the text with its new endings, and then takes those out of the tree, so that it describes the original.
fn parse_mended(
    parser: &mut RepairingParser,
    text: &str,
    unmended: &Repaired,
    mends: &Mends,
) -> Result<Repaired, Unparsed> {
    let starts = line_starts(text);
    let lines = lines(text);
    let mut source = unmended.source.clone();
    let mut longer_text = String::new();
    let mut longer_source = Vec::new();
    let mut removals = Vec::new();
    let mut copied = 0;
    for (&row, mend) in &mends.by_row {
        let end = starts[row] + lines[row].len();
        let cut = text.floor_char_boundary(end.min(starts[row] + mend.kept_bytes));
        overwrite(&mut source[cut..end], "");
        longer_text.extend([&text[copied..cut], mend.ending]);
        longer_source.extend([&source[copied..cut], mend.ending.as_bytes()].concat());
        copied = cut;
        if !mend.ending.is_empty() {
            removals.push(removal(
                cut..cut + mend.ending.len(),
                Point::new(row, cut - starts[row]),
                mend.ending,
            ));
        }
    }
    longer_text += &text[copied..];
    longer_source.extend(&source[copied..]);
    let mut tree = parser.parse_as(&longer_text, &longer_source)?;
    for removal in &removals {
        tree.edit(removal);
    }
    Ok(Repaired { tree, source, faults: [&unmended.faults[..], &mends.faults].concat() })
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
