//! Reads the index as of its last commit. Takes no lock and writes nothing, so it never waits for a build.

use std::sync::OnceLock;

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use tantivy::schema::IndexRecordOption;
use tantivy::store::StoreReader;
use tantivy::{DocId, DocSet, Index, Segment, SegmentReader, TERMINATED, Term};

use super::links::{Edge, Hint};
use super::schema::{self, KEY, Record};
use crate::store::Project;
use crate::syntax::outline::Outline;
use crate::text::Word;

const CACHED_BLOCKS: usize = 4;
const DAMAGED: &str = "the index is damaged. Run `press build --force`";

pub struct Snapshot {
    /// Largest first, and each opened when first needed.
    segments: Vec<(Segment, OnceLock<Option<Part>>)>,
}

pub(super) struct Part {
    pub reader: SegmentReader,
    store: StoreReader,
}

pub struct IndexedFile {
    pub path: String,
    pub outline: Outline,
    pub edges: Vec<Edge>,
}

impl Part {
    /// The documents with this term that have not been deleted.
    pub fn holding(&self, term: &Term) -> Option<impl Iterator<Item = DocId>> {
        let mut postings = self
            .reader
            .inverted_index(term.field())
            .ok()?
            .read_postings(term, IndexRecordOption::Basic)
            .ok()??;
        let documents = std::iter::successors(Some(postings.doc()), move |_| Some(postings.advance()));
        Some(
            documents
                .take_while(|&document| document != TERMINATED)
                .filter(|&document| !self.reader.is_deleted(document)),
        )
    }

    pub fn data<T: DeserializeOwned>(&self, document: DocId) -> Option<T> {
        schema::data(&self.store.get(document).ok()?)
    }
}

impl Snapshot {
    pub fn open(project: &Project) -> Result<Self> {
        let index = Index::open_in_dir(project.index_folder().join("tantivy"))?;
        let current = index.load_metas()?;
        anyhow::ensure!(
            current.payload.is_some_and(|it| it.starts_with(&schema::version())),
            "the index is from another version"
        );
        let mut metas = current.segments;
        metas.sort_by_key(|meta| std::cmp::Reverse(meta.num_docs()));
        Ok(Self { segments: metas.into_iter().map(|meta| (index.segment(meta), OnceLock::new())).collect() })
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
        self.parts().find_map(|part| part.data(part.holding(&term)?.next()?))
    }

    pub(super) fn outline(&self, path: &str) -> Result<Outline> {
        self.record::<(Word, Outline)>(Record::Outline, path).map(|(_, outline)| outline).context(DAMAGED)
    }

    /// Only if the indexed text has this hash.
    pub fn outline_of(&self, path: &str, text: Word) -> Option<Outline> {
        self.record::<(Word, Outline)>(Record::Outline, path)
            .filter(|(hash, _)| *hash == text)
            .map(|(_, outline)| outline)
    }

    pub fn hints(&self, path: &str) -> Option<Vec<Hint>> {
        self.record(Record::Hints, path)
    }

    /// Sorted by path.
    pub fn files(&self) -> Result<Vec<IndexedFile>> {
        let prefix = Record::Outline.term("");
        let prefix = prefix.serialized_value_bytes();
        let mut paths = Vec::new();
        for part in self.parts() {
            let keys = part.reader.inverted_index(KEY)?;
            let mut keys = keys.terms().range().ge(prefix).into_stream()?;
            while let Some(path) = keys.next().and_then(|(key, _)| key.strip_prefix(prefix)) {
                let path = str::from_utf8(path)?;
                if part.holding(&Record::Outline.term(path)).is_some_and(|mut alive| alive.next().is_some()) {
                    paths.push(path.to_owned());
                }
            }
        }
        paths.sort();
        let load = |path: String| {
            Ok(IndexedFile {
                outline: self.outline(&path)?,
                edges: self.record(Record::Edges, &path).context(DAMAGED)?,
                path,
            })
        };
        paths.into_par_iter().map(load).collect()
    }
}
