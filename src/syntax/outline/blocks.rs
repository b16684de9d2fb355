//! The functions that have a title in place of a name, as a test or a route does: `it("adds", () => …)`.

use super::{MAX_DOC_BYTES, one_line};
use crate::syntax::model::outline::Block;
use crate::syntax::parse::nesting::Nesting;
use crate::syntax::parse::nodes::{child, rows};
use crate::syntax::parse::{Node, Parsed};
use crate::util::text::{abbreviate, is_word_part};

const MAX_CALLEE_BYTES: usize = 40;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A `@titled` call holds its `@title`. With no such capture it is a list of arguments, and the first is the title.
pub fn find(parsed: &Parsed<'_>) -> Vec<Block> {
    let mut titled: Vec<_> =
        parsed.matches_with("titled").filter_map(|it| Some((it.get("titled")?, it.get("title")))).collect();
    titled.sort_by_key(|(node, _)| (node.start_byte(), std::cmp::Reverse(node.end_byte())));
    titled.dedup_by_key(|(node, _)| node.id());
    let mut nesting = Nesting::default();
    let mut blocks = Vec::new();
    for (node, title) in titled {
        let callee = callee_before(parsed.text, title.unwrap_or(node));
        let title = title.or(child(node, None)).map_or("", |title| parsed.source(title));
        let unquoted = title.strip_prefix(QUOTES).and_then(|rest| rest.strip_suffix(QUOTES));
        blocks.push(Block {
            callee: abbreviate(callee, MAX_CALLEE_BYTES),
            title: one_line(unquoted.unwrap_or(title), MAX_DOC_BYTES),
            parent: nesting.push(node.byte_range()).map(|parent| parent as u32),
            lines: rows(node).start as u32 + 1..=rows(node).end as u32,
            bytes: node.start_byte() as u32..node.end_byte() as u32,
        });
    }
    blocks
}

/// The dotted name that stands before a call's arguments: the `it.only` of `it.only("adds", …)`.
fn callee_before<'t>(text: &'t str, arguments: Node<'_>) -> &'t str {
    let before = text[..text.floor_char_boundary(arguments.start_byte())].trim_end_matches([' ', '(']);
    before.rsplit(|letter| !is_word_part(letter) && letter != '.').next().unwrap_or_default()
}
