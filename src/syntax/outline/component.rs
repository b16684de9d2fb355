//! A Vue or Svelte file as one definition, which is named after the file.

use super::span::Span;
use crate::syntax::model::outline::{Definition, Kind};
use crate::util::text::{capitalised, identifiers};

/// `PriceTag` for `price-tag`.
pub fn name_of_tag(tag: &str) -> String {
    identifiers(tag).flat_map(|word| word.split('_')).map(capitalised).collect()
}

pub(super) fn of(path: &str, text: &str, line_count: usize) -> (Definition, Span) {
    let mut parts = path.rsplit('/').map(|part| part.split('.').next().unwrap_or(part));
    let stem = parts.next().unwrap_or_default();
    let name = name_of_tag(if stem == "index" { parts.next().unwrap_or(stem) } else { stem });
    let definition = Definition {
        kind: Kind::Component,
        signature: format!("<{name}>"),
        name,
        parent: None,
        qualifier: None,
        local: false,
        doc: String::new(),
        line: 1,
        start_line: 1,
        end_line: line_count as u32,
        comment_line: 1,
        doc_line: None,
        body_line: 2,
        code_line: 2,
        bytes: 0..text.len() as u32,
        marked_test: false,
        is_declaration: false,
        is_constructor: false,
        is_implicit: false,
    };
    // Its name is written nowhere in it.
    (definition, Span { bytes: 0..text.len(), name_byte: text.len(), body_byte: 0 })
}
