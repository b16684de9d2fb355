//! The searchable passages of a document or a settings file.

use std::collections::BTreeMap;

use tantivy::TantivyDocument;

use super::schema::{KEY, Record, SECTION_KEY, TEXT, TITLE};
use super::words;
use crate::syntax::model::outline::{Kind, Outline, Region};

/// A key that lies deeper is searched as part of the one around it.
const MAX_KEY_DEPTH: usize = 2;

/// One for each section, one for each outer key that has several lines, and one for the rest of the file.
pub fn passages(path: &str, text: &str, outline: &Outline) -> anyhow::Result<Vec<TantivyDocument>> {
    let has_passage = |&index: &u32| {
        let definition = outline.definition(index);
        let is_outer = outline.outwards(index).nth(MAX_KEY_DEPTH).is_none();
        definition.kind == Kind::Section || (is_outer && definition.start_line < definition.end_line)
    };
    let mut bodies: BTreeMap<Region, String> = BTreeMap::new();
    for (region, bytes) in outline.regions(text) {
        let owner = match region {
            Region::Definition(index) => outline.outwards(index).find(has_passage),
            Region::Block(_) | Region::TopLevel => None,
        };
        words::append(
            bodies.entry(owner.map_or(Region::TopLevel, Region::Definition)).or_default(),
            &text[bytes],
        );
    }
    let mut documents = Vec::new();
    for (region, body) in bodies.into_iter().filter(|(_, body)| !body.is_empty()) {
        let mut document = Record::Passages.document(path, &(path, region))?;
        if let Region::Definition(index) = region {
            document.add_text(TITLE, words::of(&outline.qualified_name(index)));
        }
        document.add_text(KEY, SECTION_KEY);
        document.add_text(TEXT, body);
        documents.push(document);
    }
    Ok(documents)
}
