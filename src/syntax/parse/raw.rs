//! Small facts about a tree of tree-sitter's own, as it is before it is flattened: mostly, where it is at fault.

use std::ops::{Range, RangeInclusive};

use tree_sitter::{Node, Point};

use crate::lang::language::Language;

/// The rows that the grammar could not make sense of.
pub fn unparsed_regions(root: Node<'_>) -> Vec<Range<usize>> {
    let mut regions = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            regions.push(rows(node));
        } else if node.has_error() {
            pending.extend(node.children(&mut node.walk()));
        }
    }
    regions
}

/// Those of a file's outermost nodes that are a closing word, which the grammar took for a name.
pub fn stray_closers<'a>(
    nodes: &[Node<'a>],
    source: &[u8],
    language: &Language,
) -> impl Iterator<Item = Node<'a>> {
    let closer = language.mending.closing_word.as_deref().map(str::as_bytes);
    let is_stray =
        move |node: &Node<'_>| node.is_named() && closer.is_some() && source.get(node.byte_range()) == closer;
    nodes.iter().copied().filter(is_stray)
}

pub fn is_faulty(root: Node<'_>, source: &[u8], language: &Language) -> bool {
    root.has_error()
        || (language.mending.closing_word.is_some()
            && stray_closers(&children(root), source, language).next().is_some())
}

/// The unparsed regions as line numbers, in order.
pub fn unparsed_lines(root: Node<'_>) -> Vec<RangeInclusive<u32>> {
    let mut regions = unparsed_regions(root);
    regions.sort_by_key(|rows| rows.start);
    regions.into_iter().map(|rows| rows.start as u32 + 1..=rows.end as u32).collect()
}

/// The rows that hold a node's text, counted from 0.
pub fn rows(node: Node<'_>) -> Range<usize> {
    rows_between(node.start_position(), node.end_position())
}

pub fn rows_between(start: Point, end: Point) -> Range<usize> {
    // A node that ends with a line break has no text on the row after that.
    let ends_with_line_break = end.column == 0 && end.row > start.row;
    start.row..if ends_with_line_break { end.row } else { end.row + 1 }
}

/// Named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}
