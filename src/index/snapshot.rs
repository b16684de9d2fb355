//! Reads the index as of its last commit. Takes no lock and writes nothing, so it never waits for a build.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::{Context as _, Result};
use serde::de::DeserializeOwned;
use tantivy::postings::{Postings, SegmentPostings};
use tantivy::schema::IndexRecordOption;
use tantivy::store::StoreReader;
use tantivy::{DocId, DocSet, Index, Segment, SegmentReader, TERMINATED, Term};

use super::hints::Hint;
use super::links::{Key, Links};
use super::schema::{self, MENTIONS, QUESTIONS, Record};
use crate::store::ProjectStore;
use crate::syntax::model::outline::Outline;
use crate::util::hash::{ContentHash, NameHash};

const CACHED_BLOCKS: usize = 4;
pub(super) const DAMAGED: &str = "the index is damaged. Run `press build --force`";

pub struct Snapshot {
    pub(super) commit: String,
    /// Largest first, and each opened when first needed.
    segments: Vec<(Segment, OnceLock<Option<Part>>)>,
}

pub(super) struct Part {
    pub reader: SegmentReader,
    store: StoreReader,
}

/// Where a document is in a snapshot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub(super) part: usize,
    pub(super) document: DocId,
}

impl Part {
    /// The documents with this term that have not been deleted, each with how often it has it.
    pub fn holding(&self, term: &Term) -> impl Iterator<Item = (DocId, u32)> + use<'_> {
        let index = self.reader.inverted_index(term.field()).ok();
        let postings =
            index.and_then(|index| index.read_postings(term, IndexRecordOption::WithFreqs).ok()?);
        let mut postings = postings.unwrap_or_else(SegmentPostings::empty);
        let next = move || {
            let found = (postings.doc() != TERMINATED).then(|| (postings.doc(), postings.term_freq()))?;
            postings.advance();
            Some(found)
        };
        std::iter::from_fn(next).filter(|&(document, _)| !self.reader.is_deleted(document))
    }

    pub fn data<T: DeserializeOwned>(&self, document: DocId) -> Option<T> {
        schema::data(&self.store.get_document_bytes(document).ok()?)
    }
}

impl Snapshot {
    pub fn open(project: &ProjectStore) -> Result<Self> {
        Self::of(&Index::open_in_dir(project.index_folder().join("tantivy"))?)
    }

    pub(super) fn of(index: &Index) -> Result<Self> {
        let current = index.load_metas()?;
        let commit = current.payload.filter(|it| it.starts_with(&schema::version()));
        let mut metas = current.segments;
        metas.sort_by_key(|meta| std::cmp::Reverse(meta.num_docs()));
        Ok(Self {
            commit: commit.context("the index is from another version")?,
            segments: metas.into_iter().map(|meta| (index.segment(meta), OnceLock::new())).collect(),
        })
    }

    /// Opens every segment now, so that a later build cannot take one away.
    pub(super) fn pinned(self) -> Result<Self> {
        anyhow::ensure!(self.parts().count() == self.segments.len(), DAMAGED);
        Ok(self)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> {
        let open = |segment: &Segment| {
            let reader = SegmentReader::open(segment).ok()?;
            Some(Part { store: reader.get_store_reader(CACHED_BLOCKS).ok()?, reader })
        };
        self.segments.iter().filter_map(move |(segment, part)| part.get_or_init(|| open(segment)).as_ref())
    }

    pub(super) fn record<T: DeserializeOwned>(&self, record: Record, path: &str) -> Option<T> {
        let term = record.term(path);
        self.parts().find_map(|part| part.data(part.holding(&term).next()?.0))
    }

    pub(super) fn holding(&self, term: &Term) -> Vec<Address> {
        let in_part = |(index, part): (usize, &Part)| -> Vec<Address> {
            part.holding(term).map(|(document, _)| Address { part: index, document }).collect()
        };
        self.parts().enumerate().flat_map(in_part).collect()
    }

    pub(super) fn data<T: DeserializeOwned>(&self, address: Address) -> Result<T> {
        self.parts().nth(address.part).and_then(|part| part.data(address.document)).context(DAMAGED)
    }

    /// The keys of the files whose resolving asked any of these questions.
    pub(super) fn askers(&self, questions: &[NameHash]) -> Vec<NameHash> {
        let term = |question: &NameHash| Term::from_field_u64(QUESTIONS, schema::shortened(*question));
        let addresses: BTreeSet<Address> = questions.iter().flat_map(|it| self.holding(&term(it))).collect();
        addresses
            .into_iter()
            .filter_map(|address| Some(self.data::<(NameHash, NameHash)>(address).ok()?.0))
            .collect()
    }

    /// With the hash of the text that it describes.
    pub fn outline(&self, path: &str) -> Result<(ContentHash, Outline)> {
        self.record(Record::Outline, path).context(DAMAGED)
    }

    /// Only if the indexed text has this hash.
    pub fn outline_of(&self, path: &str, text: ContentHash) -> Option<Outline> {
        self.outline(path).ok().filter(|(hash, _)| *hash == text).map(|(_, outline)| outline)
    }

    pub fn hints(&self, path: &str) -> Option<Vec<Hint>> {
        self.record(Record::Hints, path)
    }

    pub fn links_of(&self, path: &str) -> Result<Address> {
        self.holding(&Record::Links.term(path)).pop().context(DAMAGED)
    }

    /// The links of the files that mention this.
    pub fn links_with(&self, key: Key<'_>) -> Vec<Address> {
        self.holding(&Term::from_field_u64(MENTIONS, key.number()))
    }

    pub fn links(&self, address: Address) -> Result<Links> {
        self.data(address)
    }
}
