//! The comments and decorations that stand above a definition.

use std::ops::Range;

use tree_sitter::Node;

use super::folds;
use super::parse::Parsed;

/// What stands alone on a row above a definition.
#[derive(Clone, Copy, PartialEq)]
pub enum Preamble {
    Decoration,
    Comment,
    Doc,
}

pub fn preambles(parsed: &Parsed<'_>, lines: &[&str]) -> Vec<Option<Preamble>> {
    let mut preambles = vec![None; lines.len() + 1];
    for (capture, preamble) in [("comment", Preamble::Comment), ("decoration", Preamble::Decoration)] {
        for node in parsed.nodes(capture) {
            let is_doc =
                parsed.language.doc_comments.iter().any(|opening| parsed.source(node).starts_with(opening));
            let whole = if preamble == Preamble::Decoration {
                decoration_rows(lines, node)
            } else {
                folds::whole_rows(lines, node)
            };
            if let Some(marked) = preambles.get_mut(whole) {
                marked.fill(Some(if is_doc { Preamble::Doc } else { preamble }));
            }
        }
    }
    preambles
}

/// A decoration may be followed on its last row by a comment, but not by what it decorates.
fn decoration_rows(lines: &[&str], node: Node<'_>) -> Range<usize> {
    let end = node.end_position();
    let rest = lines.get(end.row).and_then(|line| line.get(end.column..)).unwrap_or_default();
    node.start_position().row..end.row + usize::from(!rest.trim_start().starts_with(char::is_alphabetic))
}

/// What stands above a definition's own first row.
pub struct Above {
    /// Of the first decoration.
    pub start_row: usize,
    /// Of the first comment or decoration.
    pub comment_row: usize,
    /// The first of the doc comment that has words on it.
    pub doc_row: Option<usize>,
}

impl Above {
    pub fn nothing(row: usize) -> Self {
        Self { start_row: row, comment_row: row, doc_row: None }
    }
}

pub fn read_upwards(preambles: &[Option<Preamble>], lines: &[&str], row: usize) -> Above {
    let mut found = Above::nothing(row);
    for above in (0..row).rev() {
        match preambles.get(above).copied().flatten() {
            Some(Preamble::Decoration) => found.start_row = above,
            Some(Preamble::Doc) if has_words(lines, above) => found.doc_row = Some(above),
            Some(_) => {}
            None => break,
        }
        found.comment_row = above;
    }
    found
}

pub fn has_words(lines: &[&str], row: usize) -> bool {
    lines.get(row).is_some_and(|line| doc_words(line).contains(char::is_alphanumeric))
}

pub fn doc_words(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_prefix(['r', 'u']).filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(line);
    line.trim_start_matches(['/', '*', '#', '"', '\'', ' '])
        .trim_start_matches("<summary>")
        .trim_end_matches("</summary>")
        .trim_end_matches("*/")
        .trim_start()
        .trim_end_matches(['"', '\'', ' '])
}
