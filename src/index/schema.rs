//! The index's documents: a few records for each file, and one searchable document for each symbol.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tantivy::schema::{Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value};
use tantivy::{TantivyDocument, Term, doc};

use crate::syntax::outline::Outline;
use crate::text::terms;

/// Raise this with any change to what is extracted or stored.
const FORMAT: u32 = 1;

/// In the order that [`schema`] adds them.
pub const KEY: Field = Field::from_field_id(0);
pub const DATA: Field = Field::from_field_id(1);
pub const EXACT: Field = Field::from_field_id(2);
pub const NAME: Field = Field::from_field_id(3);
pub const ABOUT: Field = Field::from_field_id(4);

/// Kept apart, so that the hook reads only the ones it needs.
#[derive(Clone, Copy)]
pub enum Record {
    Outline,
    References,
    Edges,
    Hints,
    Symbols,
}

pub fn schema() -> Schema {
    let indexed = |indexing: TextFieldIndexing| TextOptions::default().set_indexing_options(indexing);
    let whole = indexed(TextFieldIndexing::default().set_tokenizer("raw").set_fieldnorms(false));
    let words = indexed(
        TextFieldIndexing::default()
            .set_tokenizer("whitespace")
            .set_index_option(IndexRecordOption::WithFreqs),
    );
    let mut schema = Schema::builder();
    schema.add_text_field("key", whole.clone());
    schema.add_bytes_field("data", STORED);
    schema.add_text_field("exact", whole);
    schema.add_text_field("name", words.clone());
    schema.add_text_field("about", words);
    schema.build()
}

/// An index made under any other is rebuilt.
pub fn version() -> String {
    format!("{FORMAT}-{}-{:x}", env!("CARGO_PKG_VERSION"), crate::syntax::language::fingerprint())
}

impl Record {
    fn key(self, path: &str) -> String {
        format!("{}{path}", self as u8)
    }

    pub fn term(self, path: &str) -> Term {
        Term::from_field_text(KEY, &self.key(path))
    }

    pub fn document(self, path: &str, data: &impl Serialize) -> anyhow::Result<TantivyDocument> {
        let mut bytes = postcard::to_stdvec(data)?;
        bytes.extend(checksum(&bytes));
        Ok(doc!(KEY => self.key(path), DATA => bytes))
    }
}

/// The hook has no time to check whole files, so each record carries its own.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes()
}

pub fn data<T: DeserializeOwned>(document: &TantivyDocument) -> Option<T> {
    let (bytes, stored) = document.get_first(DATA)?.as_bytes()?.split_last_chunk()?;
    postcard::from_bytes(Some(bytes).filter(|bytes| checksum(bytes) == *stored)?).ok()
}

pub fn symbol(path: &str, outline: &Outline, index: u32) -> anyhow::Result<TantivyDocument> {
    let definition = outline.definition(index);
    let parent = definition.parent.map_or("", |parent| &outline.definition(parent).name);
    let mut document = Record::Symbols.document(path, &(path, index))?;
    document.add_text(EXACT, definition.name.to_lowercase());
    document.add_text(NAME, terms(&definition.name).join(" "));
    document.add_text(ABOUT, terms(&[parent, &definition.signature, &definition.doc].join(" ")).join(" "));
    Ok(document)
}
