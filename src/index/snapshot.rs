//! Reads the index as of its last commit. Takes no lock and writes nothing, so it never waits for a build.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context as _, Result};
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use tantivy::postings::{Postings, SegmentPostings};
use tantivy::schema::IndexRecordOption;
use tantivy::store::StoreReader;
use tantivy::{DocId, DocSet, Index, Segment, SegmentReader, TERMINATED, Term};

use super::directory::{Checked, Damage};
use super::hints::Hint;
use super::links::{Key, Links};
use super::schema::{self, LOOKUPS, LookupsRecord, MENTIONS, Record};
use crate::resolve::LookupKey;
use crate::store::ProjectStore;
use crate::syntax::model::mentions::Mentions;
use crate::syntax::model::outline::Outline;
use crate::syntax::model::references::References;
use crate::util::hash::{ContentHash, PathHash};

const CACHED_BLOCKS: usize = 4;

/// The error for an index that lacks a record, or holds one that cannot be read. Only this one has it rebuilt.
#[derive(Debug)]
pub(super) struct Damaged;

impl std::fmt::Display for Damaged {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("the index is damaged. Run `press build --force`")
    }
}

pub(super) fn tantivy_folder(project: &ProjectStore) -> PathBuf {
    project.index_folder().join("tantivy")
}

pub struct Snapshot {
    pub(super) commit: String,
    damage: Damage,
    /// Largest first. Each is opened when it is first needed, as the hook usually finds its record in the first.
    segments: Vec<(Segment, OnceLock<Option<OpenSegment>>)>,
}

pub(super) struct OpenSegment {
    pub reader: SegmentReader,
    store: StoreReader,
}

/// Where a document is in a snapshot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    pub(super) segment: usize,
    pub(super) document: DocId,
}

impl OpenSegment {
    /// The documents with this term that have not been deleted, each with how often it has it.
    pub fn postings(&self, term: &Term) -> impl Iterator<Item = (DocId, u32)> + use<'_> {
        let index = self.reader.inverted_index(term.field()).ok();
        let postings =
            index.and_then(|index| index.read_postings(term, IndexRecordOption::WithFreqs).ok()?);
        let mut postings = postings.unwrap_or_else(SegmentPostings::empty);
        let next = move || {
            if postings.doc() == TERMINATED {
                return None;
            }
            let found = (postings.doc(), postings.term_freq());
            postings.advance();
            Some(found)
        };
        std::iter::from_fn(next).filter(|&(document, _)| !self.reader.is_deleted(document))
    }

    pub fn data<T: DeserializeOwned>(&self, document: DocId) -> Option<T> {
        postcard::from_bytes(schema::data(&self.store.get(document).ok()?)?).ok()
    }
}

impl Snapshot {
    pub fn open(project: &ProjectStore) -> Result<Self> {
        let directory = Checked::on_disk(tantivy_folder(project))?;
        Self::of(&Index::open(directory.clone())?, &directory.damage)
    }

    /// Fails if any part that has been read was damaged. A lookup takes such a part for empty, so ask this before
    /// relying on what was not found.
    pub fn ensure_sound(&self) -> Result<()> {
        anyhow::ensure!(!self.damage.is_found(), Damaged);
        Ok(())
    }

    pub(super) fn of(index: &Index, damage: &Damage) -> Result<Self> {
        let current = index.load_metas()?;
        let commit = current
            .payload
            .filter(|it| it.starts_with(schema::VERSION))
            .context("the index is from another version")?;
        let mut metas = current.segments;
        metas.sort_by_key(|meta| std::cmp::Reverse(meta.num_docs()));
        let segments = metas.into_iter().map(|meta| (index.segment(meta), OnceLock::new())).collect();
        Ok(Self { commit, damage: damage.clone(), segments })
    }

    /// Opens every segment now, so that a later build cannot take one away.
    pub(super) fn pinned(self) -> Result<Self> {
        anyhow::ensure!(self.open_segments().count() == self.segments.len(), Damaged);
        Ok(self)
    }

    /// Opens each segment as it is reached. One that cannot be opened is passed over.
    pub(super) fn open_segments(&self) -> impl Iterator<Item = &OpenSegment> {
        let open = |segment: &Segment| {
            let reader = SegmentReader::open(segment).ok()?;
            Some(OpenSegment { store: reader.get_store_reader(CACHED_BLOCKS).ok()?, reader })
        };
        self.segments
            .iter()
            .filter_map(move |(segment, opened)| opened.get_or_init(|| open(segment)).as_ref())
    }

    /// Gives a record's stored data to `read`.
    fn read_record<T>(&self, record: Record, path: &str, read: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        let term = record.term(path);
        self.open_segments().find_map(|segment| {
            let (document, _) = segment.postings(&term).next()?;
            read(schema::data(&segment.store.get(document).ok()?)?)
        })
    }

    pub(super) fn record<T: DeserializeOwned>(&self, record: Record, path: &str) -> Option<T> {
        self.read_record(record, path, |bytes| postcard::from_bytes(bytes).ok())
    }

    pub(super) fn record_bytes(&self, record: Record, path: &str) -> Option<Vec<u8>> {
        self.read_record(record, path, |bytes| Some(bytes.to_vec()))
    }

    pub(super) fn documents_with(&self, term: &Term) -> Vec<Address> {
        let mut addresses = Vec::new();
        for (index, segment) in self.open_segments().enumerate() {
            addresses
                .extend(segment.postings(term).map(|(document, _)| Address { segment: index, document }));
        }
        addresses
    }

    pub(super) fn data<T: DeserializeOwned>(&self, address: Address) -> Result<T> {
        self.open_segments()
            .nth(address.segment)
            .and_then(|segment| segment.data(address.document))
            .context(Damaged)
    }

    /// The files whose resolving made any of these lookups.
    pub(super) fn dependents(&self, lookups: &[LookupKey]) -> Result<Vec<PathHash>> {
        let subjects: BTreeSet<u32> = lookups.iter().map(|key| key.subject()).collect();
        let details: FxHashSet<u32> = lookups.iter().map(|key| key.detail()).collect();
        let with_subject = |subject: u32| self.documents_with(&Term::from_field_u64(LOOKUPS, subject.into()));
        let mut files = Vec::new();
        for address in subjects.into_iter().flat_map(with_subject).collect::<BTreeSet<_>>() {
            let record: LookupsRecord = self.data(address)?;
            if record.details.iter().any(|detail| details.contains(detail)) {
                files.push(record.file);
            }
        }
        Ok(files)
    }

    /// A file's outline, after the hash of the text that it describes.
    pub fn outline(&self, path: &str) -> Result<(ContentHash, Outline)> {
        self.record(Record::Outline, path).context(Damaged)
    }

    /// A file's outline, if the text that was indexed has this hash.
    pub fn outline_of(&self, path: &str, text: ContentHash) -> Option<Outline> {
        let (indexed_text, outline) = self.outline(path).ok()?;
        (indexed_text == text).then_some(outline)
    }

    /// What a file of code binds, and the names in it.
    pub fn names(&self, path: &str) -> Result<(References, Mentions)> {
        self.record(Record::References, path).zip(self.record(Record::Mentions, path)).context(Damaged)
    }

    pub fn hints(&self, path: &str) -> Option<Vec<Hint>> {
        self.record(Record::Hints, path)
    }

    /// Where a file's links are.
    pub fn links_of(&self, path: &str) -> Result<Address> {
        self.documents_with(&Record::Links.term(path)).pop().context(Damaged)
    }

    /// Where the links are of the files that have this key.
    pub fn links_with(&self, key: Key<'_>) -> Vec<Address> {
        self.documents_with(&Term::from_field_u64(MENTIONS, key.number()))
    }

    pub fn links(&self, address: Address) -> Result<Links> {
        self.data(address)
    }
}
