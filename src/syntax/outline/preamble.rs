//! The comments and decorations that stand above a definition.

use std::ops::Range;

use super::folds;
use crate::lang::language::Language;
use crate::syntax::parse::{Node, Parsed};

/// What stands alone on a row above a definition.
#[derive(Clone, Copy, PartialEq)]
pub enum Preamble {
    Decoration,
    Comment,
    Doc,
}

/// For each row, what stands alone on it.
pub fn preambles(parsed: &Parsed<'_>, lines: &[&str]) -> Vec<Option<Preamble>> {
    let mut preambles = vec![None; lines.len() + 1];
    let mut mark = |node: Node<'_>, rows: Range<usize>, preamble: Preamble| {
        let is_doc =
            parsed.language.doc_comments.iter().any(|opening| parsed.source(node).starts_with(opening));
        if let Some(marked) = preambles.get_mut(rows) {
            marked.fill(Some(if is_doc { Preamble::Doc } else { preamble }));
        }
    };
    for node in parsed.nodes("comment") {
        mark(node, folds::whole_rows(lines, node), Preamble::Comment);
    }
    for node in parsed.nodes("decoration") {
        mark(node, decoration_rows(lines, node), Preamble::Decoration);
    }
    preambles
}

/// The rows of a decoration. Its last one counts if a comment follows it there, but not if what it decorates does.
fn decoration_rows(lines: &[&str], node: Node<'_>) -> Range<usize> {
    let end = node.end_position();
    let rest = lines.get(end.row).and_then(|line| line.get(end.column..)).unwrap_or_default();
    let is_followed_by_code = rest.trim_start().starts_with(char::is_alphabetic);
    node.start_position().row..if is_followed_by_code { end.row } else { end.row + 1 }
}

/// What stands above a definition's own first row.
pub struct Above {
    /// The row of the first decoration.
    pub start_row: usize,
    /// The row of the first comment or decoration.
    pub comment_row: usize,
    /// The first row of the doc comment that has words on it.
    pub doc_row: Option<usize>,
}

impl Above {
    pub fn nothing(row: usize) -> Self {
        Self { start_row: row, comment_row: row, doc_row: None }
    }
}

/// Reads the unbroken run of comments and decorations above a row.
pub fn read_upwards(
    language: &Language,
    preambles: &[Option<Preamble>],
    lines: &[&str],
    row: usize,
) -> Above {
    let mut found = Above::nothing(row);
    for above in (0..row).rev() {
        match preambles.get(above).copied().flatten() {
            Some(Preamble::Decoration) => found.start_row = above,
            Some(Preamble::Doc) if has_words(language, lines, above) => found.doc_row = Some(above),
            Some(_) => {}
            None => break,
        }
        found.comment_row = above;
    }
    found
}

pub fn has_words(language: &Language, lines: &[&str], row: usize) -> bool {
    lines.get(row).is_some_and(|line| doc_words(language, line).contains(char::is_alphanumeric))
}

/// A line of a doc comment or a docstring, without the marks that make it one.
pub fn doc_words<'l>(language: &Language, line: &'l str) -> &'l str {
    let mut line = line.trim();
    if let Some(rest) = language.doc_comments.iter().find_map(|opening| line.strip_prefix(opening)) {
        line = rest;
    }
    if let Some(rest) = line.strip_prefix(&language.string_prefixes[..])
        && rest.starts_with(['"', '\''])
    {
        line = rest;
    }
    // XML docs are not C#'s alone: C++ and JavaScript have them too.
    line.trim_start_matches(['/', '*', '#', '"', '\'', ' '])
        .trim_start_matches("<summary>")
        .trim_end_matches("</summary>")
        .trim_end_matches("*/")
        .trim_start()
        .trim_end_matches(['"', '\'', ' '])
}
