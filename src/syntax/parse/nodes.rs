//! Small facts about the nodes of a syntax tree.

use std::ops::Range;

use super::flat_tree::Node;
use super::raw::rows_between;

/// The rows that hold a node's text, counted from 0.
pub fn rows(node: Node<'_>) -> Range<usize> {
    rows_between(node.start_position(), node.end_position())
}

/// Named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children().filter(is_part).collect()
}

fn is_part(child: &Node<'_>) -> bool {
    child.is_named() && !child.is_extra()
}

/// As [`part`], but with no name it gives the first named child.
pub fn child<'a>(node: Node<'a>, named: Option<&str>) -> Option<Node<'a>> {
    part(node, named.unwrap_or("0"))
}

/// A child, as a language's file names it: by its field, by its position among the named children such as `0` or
/// `-1`, by its kind such as `:arguments`, or as `$` for the last token.
pub fn part<'a>(node: Node<'a>, named: &str) -> Option<Node<'a>> {
    if named.starts_with(char::is_alphabetic) {
        return node.child_by_field_name(named);
    }
    if named == "$" {
        return node.children().filter(|child| !child.is_extra()).last();
    }
    let mut all = node.children().filter(is_part);
    match named.parse() {
        Ok(position) => all.nth(position),
        Err(_) if named == "-1" => all.last(),
        Err(_) => all.find(|child| child.kind() == &named[1..]),
    }
}
