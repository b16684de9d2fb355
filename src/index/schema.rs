//! The index's documents: a few records for each file, and a searchable passage for each of its regions.

use serde::{Deserialize, Serialize};
use tantivy::schema::{
    Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value as _,
};
use tantivy::{TantivyDocument, Term, doc};

use crate::util::hash::PathHash;

/// An index that was made under any other version is rebuilt. The build script hashes the source and the data of this very
/// binary, so no change to what is extracted, resolved or stored can leave a stale index.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "-", env!("SOURCE_HASH"));

// The fields, in the order that `schema` adds them.

/// A record's kind and path, by which it is found and replaced.
pub const KEY: Field = Field::from_field_id(0);
/// A record's serialised data. It is the only field that is stored.
pub const DATA: Field = Field::from_field_id(1);
/// On a file's links: each definition and unresolved name that it mentions.
pub const MENTIONS: Field = Field::from_field_id(2);
/// On a passage, as are the next five: its name without case or punctuation.
pub const BARE_NAME: Field = Field::from_field_id(3);
pub const NAME: Field = Field::from_field_id(4);
/// The names around it.
pub const OWNER: Field = Field::from_field_id(5);
pub const PATH: Field = Field::from_field_id(6);
/// Its signature and the first line of its doc.
pub const ABOUT: Field = Field::from_field_id(7);
/// Its text, less that of the regions inside it.
pub const BODY: Field = Field::from_field_id(8);
/// On a file's lookups: each file or name that they are about.
pub const LOOKUPS: Field = Field::from_field_id(9);

/// On a section of a document, or a key of a settings file, as is the next: its title. Sections have fields of their
/// own, so that their words do not change how rare a word is in code.
pub const TITLE: Field = Field::from_field_id(10);
pub const TEXT: Field = Field::from_field_id(11);

/// Every passage has one of these as a second key.
pub const SECTION_KEY: &str = "section";
pub const CODE_KEY: &str = "code";
pub const TEST_KEY: &str = "test";

/// The kinds of record that a file has. They are kept apart, so that the hook reads only the ones that it needs.
#[derive(Clone, Copy)]
pub enum Record {
    /// The hash of the file's text, and its outline.
    Outline,
    /// Its scopes and bindings, which the resolving of other files needs.
    References,
    /// Its mentions of names, kept so that it can be resolved again without a parse.
    Mentions,
    /// What each of those stands for.
    Links,
    /// What its resolving looked up in other files.
    Lookups,
    /// All the callers and callees of its definitions.
    Neighbours,
    /// The first few of those, for a skeleton.
    Hints,
    /// One for each of its regions, with the words to search it by.
    Passages,
}

/// The data of [`Record::Lookups`]. Only the lookups' subjects are terms of [`LOOKUPS`], as terms cost far more.
#[derive(Serialize, Deserialize)]
pub struct LookupsRecord {
    pub file: PathHash,
    /// That of each lookup.
    pub details: Vec<u32>,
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
    schema.add_u64_field("mentions", INDEXED);
    schema.add_text_field("bare_name", whole);
    for name in ["name", "owner", "path", "about", "body"] {
        schema.add_text_field(name, words.clone());
    }
    schema.add_u64_field("lookups", INDEXED);
    for name in ["title", "text"] {
        schema.add_text_field(name, words.clone());
    }
    schema.build()
}

/// A hash as a term of [`MENTIONS`]. Half of it makes a dictionary that is smaller, and quicker to
/// write. Where two hashes share a term, a file is only read without need.
pub fn shortened(hash: impl Into<u64>) -> u64 {
    hash.into() >> 32
}

impl Record {
    pub const ALL: [Self; 8] = [
        Self::Outline,
        Self::References,
        Self::Mentions,
        Self::Links,
        Self::Lookups,
        Self::Neighbours,
        Self::Hints,
        Self::Passages,
    ];

    fn key(self, path: &str) -> String {
        format!("{}{path}", self as u8)
    }

    pub fn term(self, path: &str) -> Term {
        Term::from_field_text(KEY, &self.key(path))
    }

    pub fn document(self, path: &str, data: &impl Serialize) -> anyhow::Result<TantivyDocument> {
        Ok(self.document_of_bytes(path, &postcard::to_stdvec(data)?))
    }

    /// For data that is serialised already.
    pub fn document_of_bytes(self, path: &str, bytes: &[u8]) -> TantivyDocument {
        doc!(KEY => self.key(path), DATA => bytes)
    }
}

pub fn data(document: &TantivyDocument) -> Option<&[u8]> {
    document.get_first(DATA)?.as_bytes()
}
