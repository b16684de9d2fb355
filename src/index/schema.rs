//! The index's documents: a few records for each file, and a searchable passage for each of its regions.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tantivy::schema::{Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use tantivy::{TantivyDocument, Term, doc};

use super::words;
use crate::lang::files::is_test;
use crate::syntax::model::outline::{Kind, Outline, Region};
use crate::util::hash::NameHash;

/// Raise this with any change to what is extracted or stored.
const FORMAT: u32 = 7;

/// In the order that [`schema`] adds them.
pub const KEY: Field = Field::from_field_id(0);
pub const DATA: Field = Field::from_field_id(1);
/// On a file's links: each definition and unresolved name that it mentions.
pub const MENTIONS: Field = Field::from_field_id(2);
/// These six are a passage's.
pub const BARE_NAME: Field = Field::from_field_id(3);
pub const NAME: Field = Field::from_field_id(4);
/// The names around it.
pub const OWNER: Field = Field::from_field_id(5);
pub const PATH: Field = Field::from_field_id(6);
/// Its signature and the first line of its doc.
pub const ABOUT: Field = Field::from_field_id(7);
/// Its text, less that of the regions inside it.
pub const BODY: Field = Field::from_field_id(8);
/// On a file's questions: the key of each thing that its resolving asked of other files.
pub const QUESTIONS: Field = Field::from_field_id(9);

/// Every passage has one of these as a second key.
pub const CODE_KEY: &str = "code";
pub const TEST_KEY: &str = "test";

/// Kept apart, so that the hook reads only the ones it needs.
#[derive(Clone, Copy)]
pub enum Record {
    Outline,
    References,
    Mentions,
    Links,
    Questions,
    Neighbours,
    Hints,
    Passages,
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
    schema.add_u64_field("questions", INDEXED);
    schema.build()
}

/// A key as a term of [`MENTIONS`] or [`QUESTIONS`]. Half of the hash makes a dictionary that is smaller, and quicker to
/// write. Where two keys share a term, a file is only read or resolved without need.
pub fn shortened(key: NameHash) -> u64 {
    u64::from(key) >> 32
}

/// An index made under any other is rebuilt.
pub fn version() -> String {
    format!("{FORMAT}-{}-{}", env!("CARGO_PKG_VERSION"), env!("INDEX_DATA_HASH"))
}

impl Record {
    pub const ALL: [Self; 8] = [
        Self::Outline,
        Self::References,
        Self::Mentions,
        Self::Links,
        Self::Questions,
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
        Ok(self.holding(path, postcard::to_stdvec(data)?))
    }

    /// For data that is serialised already.
    pub fn holding(self, path: &str, mut bytes: Vec<u8>) -> TantivyDocument {
        let (length, checksum) = (bytes.len() as u32, checksum(&bytes));
        bytes.extend(length.to_le_bytes().into_iter().chain(checksum));
        doc!(KEY => self.key(path), DATA => bytes)
    }
}

/// The hook has no time to check whole files, so each record carries its own.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes()
}

/// From a stored document's raw bytes, which end with its one stored field. tantivy would copy that a byte at a time.
pub fn data<T: DeserializeOwned>(document: &[u8]) -> Option<T> {
    let (rest, stored) = document.split_last_chunk()?;
    let (rest, length) = rest.split_last_chunk()?;
    let bytes = &rest[rest.len().checked_sub(u32::from_le_bytes(*length) as usize)?..];
    postcard::from_bytes(Some(bytes).filter(|bytes| checksum(bytes) == *stored)?).ok()
}

pub fn passages(path: &str, text: &str, outline: &Outline) -> anyhow::Result<Vec<TantivyDocument>> {
    let mut bodies: BTreeMap<Region, String> =
        outline.symbols().map(|(index, _)| (Region::Definition(index), String::new())).collect();
    for (region, bytes) in outline.regions(text) {
        if !matches!(region, Region::Definition(index) if outline.definition(index).kind == Kind::Impl) {
            words::append(bodies.entry(region).or_default(), &text[bytes]);
        }
    }
    let (path_words, is_test_file) =
        (words::of(path.rsplit_once('.').map_or(path, |it| it.0)), is_test(path));
    let passage = |(region, body): (Region, String)| {
        let mut document = Record::Passages.document(path, &(path, region))?;
        let mut is_test = is_test_file;
        match region {
            Region::Definition(index) => {
                let definition = outline.definition(index);
                document.add_text(BARE_NAME, words::bare_name(&definition.name));
                document.add_text(NAME, words::of(&definition.name));
                document.add_text(ABOUT, words::of(&definition.signature) + &words::of(&definition.doc));
                document.add_text(
                    OWNER,
                    outline.names_outwards(index).skip(1).map(words::of).collect::<String>(),
                );
                is_test |= outline.is_in_tests(index);
            }
            Region::Block(index) => document.add_text(NAME, words::of(&outline.block(index).title)),
            Region::TopLevel => {}
        }
        document.add_text(KEY, if is_test { TEST_KEY } else { CODE_KEY });
        document.add_text(PATH, &path_words);
        document.add_text(BODY, body);
        Ok(document)
    };
    bodies.into_iter().map(passage).collect()
}
