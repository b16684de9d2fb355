//! The index's documents: a few records for each file, and a searchable passage for each of its regions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tantivy::schema::{
    Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value as _,
};
use tantivy::{TantivyDocument, Term, doc};

use super::words;
use crate::lang::files::is_test;
use crate::syntax::model::outline::{Kind, Outline, Region};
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

/// A searchable document for each region of a file: each symbol, each titled block, and the top level. That of SQL
/// is left out, as it is mostly rows of data.
pub fn passages(
    path: &str,
    text: &str,
    outline: &Outline,
    with_top_level: bool,
) -> anyhow::Result<Vec<TantivyDocument>> {
    let mut bodies: BTreeMap<Region, String> =
        outline.symbols().map(|(index, _)| (Region::Definition(index), String::new())).collect();
    for (region, bytes) in outline.regions(text) {
        let is_impl =
            matches!(region, Region::Definition(index) if outline.definition(index).kind == Kind::Impl);
        if !is_impl && (with_top_level || region != Region::TopLevel) {
            words::append(bodies.entry(region).or_default(), &text[bytes]);
        }
    }
    let path_words = words::of(path.rsplit_once('.').map_or(path, |(bare, _)| bare));
    let is_test_file = is_test(path);
    let mut documents = Vec::with_capacity(bodies.len());
    for (region, body) in bodies {
        let mut document = Record::Passages.document(path, &(path, region))?;
        let mut is_test = is_test_file;
        match region {
            Region::Definition(index) => {
                let definition = outline.definition(index);
                let owners: String = outline.names_outwards(index).skip(1).map(words::of).collect();
                document.add_text(BARE_NAME, words::bare_name(&definition.name));
                document.add_text(NAME, words::of(&definition.name));
                document.add_text(ABOUT, words::of(&definition.signature) + &words::of(&definition.doc));
                document.add_text(OWNER, owners);
                is_test = is_test || outline.is_in_tests(index);
            }
            Region::Block(index) => document.add_text(NAME, words::of(&outline.block(index).title)),
            Region::TopLevel => {}
        }
        document.add_text(KEY, if is_test { TEST_KEY } else { CODE_KEY });
        document.add_text(PATH, &path_words);
        document.add_text(BODY, body);
        documents.push(document);
    }
    Ok(documents)
}
