//! Resolves the files that changed, and those that looked something up in them which now differs.
//! The result is that of a cold build.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tantivy::{IndexWriter, TantivyDocument};

use super::file_table::{Digests, FileState, FileTable};
use super::hints::{Calls, HintUpdate};
use super::ingest::{FreshFile, Records};
use super::journal::Journal;
use super::links::Links;
use super::parsed::Parsed;
use super::progress::{Counter, Phase, Progress};
use super::schema::{LOOKUPS, LookupsRecord, MENTIONS, Record};
use super::snapshot::{Damaged, Snapshot};
use crate::resolve::{self, Database, Entry, FileId, LookupKey, Manifests, SourceFile, Stage};
use crate::syntax::model::mentions::Mentions;
use crate::syntax::model::outline::Outline;
use crate::syntax::model::references::References;
use crate::util::hash::{ContentHash, PathHash};
use crate::util::trace::trace;

pub struct Linker<'a> {
    pub old: &'a FileTable,
    /// The index before this update. `None` before the first commit.
    pub snapshot: Option<&'a Snapshot>,
    pub writer: &'a IndexWriter,
    /// Every file that was changed, added or removed.
    pub changed: &'a [&'a str],
    /// Any import may mean another file than before.
    pub imports_differ: bool,
    pub languages_with_new_manifests: BTreeSet<&'static str>,
    pub journal: Option<&'a Journal>,
    pub progress: Progress<'a>,
}

/// What is left to do with a file once its links are written.
struct Linked {
    digests: Digests,
    call_count: usize,
    calls: Calls,
}

impl Linker<'_> {
    /// Rewrites the records that come out differently, and notes that in `new`.
    pub fn link(
        &self,
        new: &mut FileTable,
        mut fresh: BTreeMap<&str, FreshFile>,
        manifests: Manifests,
    ) -> Result<()> {
        // Both lists are indexed by `FileId`.
        let mut sources = Vec::new();
        let mut states = Vec::new();
        for (path, state) in &mut new.files {
            let Some(dialect) = state.dialect else { continue };
            let references = fresh.get_mut(path.as_str()).and_then(|it| it.references.take());
            sources.push(SourceFile::new(path, dialect, references));
            states.push(state);
        }
        let load = |path: &str| {
            // This unwinds to `unless_damaged`, and unlike a panic it prints nothing.
            self.stored(Record::References, path)
                .unwrap_or_else(|| std::panic::resume_unwind(Box::new(Damaged)))
        };
        let mut db = Database::new(sources, &load, manifests);

        let mut stale = self.first_stale(&db)?;
        for stage in Stage::ALL {
            let changed_lookups = self.finish_stage(&mut db, stage, &stale, &mut states);
            stale.extend(self.dependents(&db, changed_lookups)?);
        }
        trace(format_args!("resolving {} of {} files", stale.len(), states.len()));
        let counter = Counter::new(self.progress, Phase::Resolving, stale.len());
        let link = |&file: &FileId| {
            counter.count_one()?;
            self.link_file(&db, file, states[file as usize].digests, fresh.get(db.source(file).path))
        };
        let linked: Vec<Linked> = stale.par_iter().map(link).collect::<Result<_>>()?;
        drop(fresh);
        let mut calls = BTreeMap::new();
        for (&file, linked) in stale.iter().zip(linked) {
            states[file as usize].digests = linked.digests;
            states[file as usize].calls = linked.call_count;
            calls.insert(file, linked.calls);
        }
        self.rewrite_hints(&db, &calls, &mut states)
    }

    fn stored<T: DeserializeOwned>(&self, record: Record, path: &str) -> Option<T> {
        self.snapshot?.record(record, path)
    }

    /// The changed files, those that depend on a change in them, and those of a language whose manifests changed.
    fn first_stale(&self, db: &Database<'_>) -> Result<BTreeSet<FileId>> {
        if self.imports_differ {
            return Ok(db.files().collect());
        }
        let mut stale: BTreeSet<FileId> =
            self.changed.iter().filter_map(|path| db.file_with(PathHash::of(path))).collect();
        let languages = &self.languages_with_new_manifests;
        stale.extend(db.files().filter(|&file| languages.contains(db.source(file).dialect.language_name())));
        if stale.len() == db.files().len() {
            return Ok(stale);
        }
        let by_file: Vec<Vec<LookupKey>> =
            self.changed.par_iter().map(|path| self.changed_lookups(db, path)).collect::<Result<_>>()?;
        stale.extend(self.dependents(db, by_file.concat())?);
        Ok(stale)
    }

    /// The lookups that find something else in a file than they did before this update.
    fn changed_lookups(&self, db: &Database<'_>, path: &str) -> Result<Vec<LookupKey>> {
        let was_indexed = self.old.files.get(path).is_some_and(|state| state.dialect.is_some());
        let old: Option<References> =
            if was_indexed { Some(self.stored(Record::References, path).context(Damaged)?) } else { None };
        let new = db.file_with(PathHash::of(path)).map(|file| db.references(file));
        Ok(resolve::changed_lookups(path, old.as_ref(), new))
    }

    /// The files that made any of these lookups when they were last resolved.
    fn dependents(&self, db: &Database<'_>, mut lookups: Vec<LookupKey>) -> Result<Vec<FileId>> {
        let Some(snapshot) = self.snapshot else { return Ok(Vec::new()) };
        lookups.sort_unstable();
        lookups.dedup();
        Ok(snapshot.dependents(&lookups)?.into_iter().filter_map(|path| db.file_with(path)).collect())
    }

    /// Collects the stale files' entries for a stage, and makes its def map. Gives the lookups that this has changed.
    fn finish_stage(
        &self,
        db: &mut Database<'_>,
        stage: Stage,
        stale: &BTreeSet<FileId>,
        states: &mut [&mut FileState],
    ) -> Vec<LookupKey> {
        let collected: Vec<Vec<Entry>> =
            stale.par_iter().map(|&file| db.collect(stage, file).entries).collect();
        for (&file, entries) in stale.iter().zip(collected) {
            states[file as usize].entries[stage as usize] = entries;
        }
        db.add_def_map(states.iter().map(|it| &it.entries[stage as usize][..]));
        if stale.len() == states.len() {
            return Vec::new();
        }
        let mut paths: BTreeSet<&str> = stale.iter().map(|&file| db.source(file).path).collect();
        paths.extend(self.changed);
        let mut differing = Vec::new();
        for path in paths {
            let file = db.file_with(PathHash::of(path));
            let before = all_entries(stage, path, self.old.files.get(path));
            let after = all_entries(stage, path, file.map(|file| &*states[file as usize]));
            if before == after {
                continue;
            }
            let old: Option<References> = self.stored(Record::References, path);
            let before = stage.by_name(&before, old.as_ref());
            let after = stage.by_name(&after, file.map(|file| db.references(file)));
            let names = before.keys().chain(after.keys());
            differing.extend(names.filter(|name| before.get(name) != after.get(name)));
        }
        db.lookups_changed_by(&differing, |file| !stale.contains(&file))
    }

    /// Resolves one file, and writes its links and its lookups.
    fn link_file(
        &self,
        db: &Database<'_>,
        file: FileId,
        mut digests: Digests,
        fresh: Option<&FreshFile>,
    ) -> Result<Linked> {
        let source = db.source(file);
        let (outline, mentions) = self.outline_and_mentions(source.path, fresh)?;
        let resolved = db.resolve(file, &mentions.all);
        let calls = Calls::of(db, file, &outline, &mentions.all, &resolved.mentions);
        let links = Links::of(db, file, mentions, &resolved.mentions);
        self.rewrite(Record::Links, source.path, &mut digests.links, &links, |document| {
            for key in links.keys(&outline) {
                document.add_u64(MENTIONS, key);
            }
        })?;
        let details = resolved.lookups.iter().map(|key| key.detail()).collect();
        let record = LookupsRecord { file: source.path_hash, details };
        self.rewrite(Record::Lookups, source.path, &mut digests.lookups, &record, |document| {
            for keys in resolved.lookups.chunk_by(|a, b| a.subject() == b.subject()) {
                document.add_u64(LOOKUPS, keys[0].subject().into());
            }
        })?;
        Ok(Linked { digests, call_count: links.calls().count(), calls })
    }

    fn outline_and_mentions(&self, path: &str, fresh: Option<&FreshFile>) -> Result<(Outline, Mentions)> {
        let decoded = |parsed: &Parsed| {
            let (_, outline): (ContentHash, Outline) = postcard::from_bytes(&parsed.outline)?;
            Ok((outline, postcard::from_bytes(&parsed.mentions)?))
        };
        match fresh.map(|it| &it.records) {
            Some(Records::InMemory(parsed)) => decoded(parsed),
            Some(Records::InJournal(key)) => {
                let parsed = self.journal.and_then(|it| it.get(*key));
                decoded(&parsed.with_context(|| format!("what was parsed of {path} has gone"))?)
            }
            None => {
                let (_, outline) = self.snapshot.context(Damaged)?.outline(path)?;
                Ok((outline, self.stored(Record::Mentions, path).context(Damaged)?))
            }
        }
    }

    /// `calls` are those of each file that was resolved. They change the hints of the files that they go to as well.
    fn rewrite_hints(
        &self,
        db: &Database<'_>,
        calls: &BTreeMap<FileId, Calls>,
        states: &mut [&mut FileState],
    ) -> Result<()> {
        let mut gone = self.changed.to_vec();
        gone.retain(|path| db.file_with(PathHash::of(path)).is_none());
        let stored_neighbours = |path: &str| self.stored(Record::Neighbours, path).unwrap_or_default();
        let update = HintUpdate::of(db, calls, &gone, &stored_neighbours);
        let rewrite = |&file: &FileId| {
            let path = db.source(file).path;
            let mut digests = states[file as usize].digests;
            let neighbours = update.neighbours(file, stored_neighbours(path));
            self.rewrite(Record::Neighbours, path, &mut digests.neighbours, &neighbours, |_| {})?;
            self.rewrite(Record::Hints, path, &mut digests.hints, &neighbours.hints(db, file), |_| {})?;
            anyhow::Ok(digests)
        };
        let rewritten: Vec<Digests> = update.affected.par_iter().map(rewrite).collect::<Result<_>>()?;
        for (&file, digests) in update.affected.iter().zip(rewritten) {
            states[file as usize].digests = digests;
        }
        Ok(())
    }

    /// Writes a record, unless `digest` shows that it is stored as it is. `add_terms` adds those to find it by.
    fn rewrite(
        &self,
        record: Record,
        path: &str,
        digest: &mut Option<ContentHash>,
        data: &impl Serialize,
        add_terms: impl FnOnce(&mut TantivyDocument),
    ) -> Result<()> {
        let bytes = postcard::to_stdvec(data)?;
        let new_digest = Some(ContentHash::of_bytes(&bytes));
        if *digest == new_digest {
            return Ok(());
        }
        if digest.is_some() {
            self.writer.delete_term(record.term(path));
        }
        *digest = new_digest;
        let mut document = record.document_of_bytes(path, &bytes);
        add_terms(&mut document);
        self.writer.add_document(document)?;
        Ok(())
    }
}

/// A file's entries in one stage, with those that follow from its path. A file that is not there has no state.
fn all_entries(stage: Stage, path: &str, state: Option<&FileState>) -> BTreeSet<Entry> {
    let Some(state) = state else { return BTreeSet::new() };
    let mut entries: BTreeSet<Entry> = state.entries[stage as usize].iter().copied().collect();
    if stage == Stage::Written
        && let Some(dialect) = state.dialect
    {
        entries.extend(resolve::path_entries(path, dialect.language()));
    }
    entries
}
