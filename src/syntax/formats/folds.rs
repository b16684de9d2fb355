//! Which lines the skeleton of a document, a settings file or a schema may hide.

use std::ops::RangeInclusive;

use crate::lang::format::Format;
use crate::syntax::model::outline::{Definition, Fold, Folded};
use crate::util::text;

/// A skeleton goes as deep as it can with no more headings or keys than this.
const MAX_SHOWN: usize = 150;
/// Of the outermost, up to this many are shown however many that is.
const MAX_OUTERMOST: usize = 400;
/// A run of this many lines of settings costs no more than its marker.
const SHORT_RUN_LINES: usize = 2;

pub fn find(
    format: Format,
    text: &str,
    definitions: &[Definition],
    unparsed: &[RangeInclusive<u32>],
) -> Vec<Fold> {
    // With no part to show, folding would leave nothing.
    if definitions.is_empty() {
        return Vec::new();
    }
    let mut is_shown = vec![false; text::lines(text).len()];
    let names = shown(definitions, format == Format::Sql).into_iter().map(|it| it.line);
    for line in names.chain(unparsed.iter().cloned().flatten()) {
        if let Some(row) = is_shown.get_mut(line as usize - 1) {
            *row = true;
        }
    }
    let mut folds = Vec::new();
    let mut line = 1;
    for run in is_shown.chunk_by(PartialEq::eq) {
        let is_short = !format.is_document() && run.len() <= SHORT_RUN_LINES;
        if !run[0] && !is_short {
            // As in a comment, a line that warns whoever edits the file stays.
            folds.push(Fold { lines: line..=line + run.len() as u32 - 1, content: Folded::Comment });
        }
        line += run.len() as u32;
    }
    folds
}

fn shown(definitions: &[Definition], shows_all: bool) -> Vec<&Definition> {
    let mut by_depth: Vec<Vec<&Definition>> = Vec::new();
    let mut depths: Vec<usize> = Vec::with_capacity(definitions.len());
    for definition in definitions {
        let depth = definition.parent.map_or(0, |parent| depths[parent as usize] + 1);
        depths.push(depth);
        by_depth.resize_with(by_depth.len().max(depth + 1), Vec::new);
        by_depth[depth].push(definition);
    }
    let mut shown = Vec::new();
    for level in by_depth {
        if shows_all || shown.len() + level.len() <= MAX_SHOWN {
            shown.extend(level);
            continue;
        }
        // One title over a whole document says nothing yet, so the level below it counts as the outermost.
        if shown.len() <= 1 {
            shown.extend(level.into_iter().take(MAX_OUTERMOST));
        }
        break;
    }
    shown
}
