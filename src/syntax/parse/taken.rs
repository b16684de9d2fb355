//! How the tree of a whole file took each block of its layout.

use std::ops::Range;

use tree_sitter::Node;

use super::layout::Block;
use super::raw::{rows, stray_closers};
use crate::lang::language::Language;
use crate::util::text::indentation;

#[derive(Clone, Copy, PartialEq)]
pub enum Taken {
    WithoutError,
    /// It has no error, but is not one node either.
    Unusual,
    /// It is likely valid code that the grammar lacks, and the parser's own guess is the best that can be had.
    Harmless,
    /// It is one node, with an error somewhere inside.
    Bounded,
    InPieces,
    /// It runs on into what follows.
    Overrun,
    /// It is inside an error.
    Swallowed,
}

/// A tree that has an error, with the text that was parsed.
pub struct WholeTree<'a> {
    pub root: Node<'a>,
    pub source: &'a [u8],
    pub lines: &'a [&'a str],
    pub line_starts: &'a [usize],
    pub language: &'static Language,
}

impl WholeTree<'_> {
    /// Whether a repair has taken out the line break after a row.
    pub fn is_joined_to_next(&self, row: usize) -> bool {
        self.source.get(self.line_starts[row] + self.lines[row].len()).is_some_and(|byte| *byte != b'\n')
    }

    pub fn taken(&self, block: &Block) -> Taken {
        let last = block.rows.end - 1;
        let start = self.line_starts[block.rows.start] + indentation(self.lines[block.rows.start]);
        let end = self.line_starts[last] + self.lines[last].trim_end().len();
        let mut around = self.root;
        let parts = loop {
            if around.is_error() {
                return Taken::Swallowed;
            }
            match overlapping(around, start..end)[..] {
                [only] if rows(only).start < block.rows.start && only.child_count() > 0 => around = only,
                ref parts => break parts.to_vec(),
            }
        };
        let mending = &self.language.mending;
        let is_trusted = |node: Node<'_>| {
            rows(node).end == block.rows.end && mending.trusted.iter().any(|it| it == node.kind())
        };
        let has_error = parts.iter().any(Node::has_error)
            || stray_closers(&parts, self.source, self.language).next().is_some();
        match parts[..] {
            _ if is_trusted(around) => Taken::Harmless,
            _ if !has_error && block.children.is_empty() => Taken::WithoutError,
            [only] if !has_error && rows(only).end <= block.rows.end => Taken::WithoutError,
            _ if !has_error => Taken::Unusual,
            [.., last] if rows(last).end > block.rows.end => Taken::Overrun,
            _ if block.rows.len() == 1 && mending.often_rejects() => Taken::Harmless,
            [only] if is_trusted(only) => Taken::Harmless,
            [only] if only.is_error() => Taken::Swallowed,
            [_] => Taken::Bounded,
            _ => Taken::InPieces,
        }
    }
}

/// The children of a node that have some of these bytes, without comments.
fn overlapping(node: Node<'_>, bytes: Range<usize>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let mut children = Vec::new();
    let mut has_more = cursor.goto_first_child_for_byte(bytes.start).is_some();
    while has_more && cursor.node().start_byte() < bytes.end {
        let child = cursor.node();
        if child.end_byte() > bytes.start && (child.is_error() || !child.is_extra()) {
            children.push(child);
        }
        has_more = cursor.goto_next_sibling();
    }
    children
}
