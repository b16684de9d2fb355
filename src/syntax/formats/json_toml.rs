//! The keys of JSON and TOML, whose grammars give their nodes the same names. An item of a list goes by its number.

use std::sync::LazyLock;
use std::time::Instant;

use regex::bytes::Regex;
use tree_sitter::{Language, Node, Parser};

use super::parts::{Found, Part, without_plain_items};
use crate::syntax::parse::limits::Unparsed;
use crate::syntax::parse::parse_until;
use crate::syntax::parse::raw::{children, unparsed_lines};
use crate::util::lazy_regex;

/// The nodes whose first child is a key.
const KEYED: [&str; 3] = ["pair", "table", "table_array_element"];

pub fn keys(language: Language, text: &str, deadline: Instant) -> Result<Found, Unparsed> {
    let mut parser = Parser::new();
    parser.set_language(&language).expect("a linked grammar has a supported version");
    let mut tree = parse_until(&mut parser, text.as_bytes(), b"", deadline)?;
    if tree.root_node().has_error() {
        tree = parse_until(&mut parser, &without_last_commas(text), b"", deadline)?;
    }
    let mut parts = Vec::new();
    let mut is_item = Vec::new();
    // Each node comes with its position, if it is in a list.
    let mut pending: Vec<(Node<'_>, Option<usize>)> = vec![(tree.root_node(), None)];
    while let Some((node, position)) = pending.pop() {
        let inner = children(node);
        let key = inner.first().copied().filter(|_| KEYED.contains(&node.kind()));
        if let Some(name) = key.map(|key| name_of(key, text)).or(position.map(|it| it.to_string())) {
            parts.push(Part::key(name, node.byte_range()));
            is_item.push(key.is_none());
        }
        let is_list = node.kind() == "array";
        let inner = inner.into_iter().enumerate().rev();
        pending.extend(inner.map(|(position, child)| (child, is_list.then_some(position))));
    }
    Ok(Found { parts: without_plain_items(parts, &is_item), unparsed: unparsed_lines(tree.root_node()) })
}

/// Without quotes, and with only a dot between the parts of a dotted key.
fn name_of(key: Node<'_>, text: &str) -> String {
    let written = text.get(key.byte_range()).unwrap_or_default();
    if key.kind() == "dotted_key" {
        return written
            .split('.')
            .map(|part| part.trim().trim_matches(['"', '\'']))
            .collect::<Vec<_>>()
            .join(".");
    }
    written.trim_matches(['"', '\'']).to_owned()
}

/// A tsconfig may have a comma before a closing bracket, which JSON's grammar rejects.
fn without_last_commas(text: &str) -> Vec<u8> {
    static COMMA: LazyLock<Regex> =
        LazyLock::new(|| lazy_regex::built_in(r"(?s),(?:\s|//[^\n]*\n|/\*.*?\*/)*[}\]]"));
    let mut source = text.as_bytes().to_vec();
    for found in COMMA.find_iter(text.as_bytes()) {
        source[found.start()] = b' ';
    }
    source
}
