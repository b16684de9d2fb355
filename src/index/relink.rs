//! Resolves the files that changed, and those that asked them something which now has another answer.
//! The result is that of a cold build.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use tantivy::IndexWriter;

use super::hints::{self, Calls};
use super::links::Links;
use super::manifest::{Digests, Manifest, Seen};
use super::schema::{MENTIONS, QUESTIONS, Record, shortened};
use super::snapshot::{DAMAGED, Snapshot};
use crate::lang::dialect::Dialect;
use crate::resolve::{self, FileId, Manifests, Offer, SourceFile, Stage, World};
use crate::store::ProjectStore;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::syntax::model::outline::Outline;
use crate::syntax::model::references::{Mentions, References};
use crate::util::hash::{ContentHash, NameHash};
use crate::util::text;
use crate::util::trace::trace;

/// What a new parse gave. The two that only the file itself needs stay packed, as a cold build holds every file's.
pub struct Parsed {
    pub references: Option<References>,
    pub outline: Vec<u8>,
    pub mentions: Vec<u8>,
}

pub struct Linker<'a> {
    pub project: &'a ProjectStore,
    pub old: &'a Manifest,
    /// `None` before the first commit.
    pub snapshot: Option<&'a Snapshot>,
    pub writer: &'a IndexWriter,
    /// Every file or manifest that was changed, added or removed.
    pub changed: Vec<&'a str>,
}

impl Linker<'_> {
    /// Rewrites the records that come out differently, and notes that in `new`.
    pub fn link(&self, new: &mut Manifest, mut parsed: BTreeMap<&str, Parsed>) -> Result<()> {
        let manifests = self.manifests(new);
        let (paths, mut seen): (Vec<&str>, Vec<&mut Seen>) = new
            .files
            .iter_mut()
            .filter(|(_, it)| it.dialect.is_some())
            .map(|(path, it)| (path.as_str(), it))
            .unzip();
        let mut fresh = |path: &str| parsed.get_mut(path).and_then(|it| it.references.take());
        let sources = paths
            .iter()
            .zip(&seen)
            .filter_map(|(path, it)| Some(SourceFile::new(path, it.dialect?, fresh(path))))
            .collect();
        let load = |path: &str| {
            self.stored(Record::References, path).expect("a checked index has each file's records")
        };
        let mut world = World::new(sources, &load, manifests);

        let mut stale = self.first_stale(&world)?;
        for stage in Stage::ALL {
            let keys = self.finish_stage(&mut world, stage, &stale, &mut seen);
            stale.extend(self.askers(&world, keys));
        }
        trace(format_args!("resolving {} of {} files", stale.len(), paths.len()));
        let resolve = |&file: &FileId| {
            self.resolve(&world, file, seen[file as usize].digests, parsed.get(paths[file as usize]))
        };
        let resolved: Vec<(Digests, usize, Calls)> = stale.par_iter().map(resolve).collect::<Result<_>>()?;
        drop(parsed);
        let mut calls = BTreeMap::new();
        for (&file, (digests, count, made)) in stale.iter().zip(resolved) {
            (seen[file as usize].digests, seen[file as usize].calls) = (digests, count);
            calls.insert(file, made);
        }
        let gone: Vec<&str> =
            self.changed.iter().copied().filter(|it| world.file_with(NameHash::of(it)).is_none()).collect();
        let update = hints::Update::of(&world, &calls, &gone, &|path| self.stored(Record::Neighbours, path));
        let rewrite = |&file: &FileId| {
            let (path, mut digests) = (paths[file as usize], seen[file as usize].digests);
            let (neighbours, hints) =
                update.of_file(file, self.stored(Record::Neighbours, path).unwrap_or_default());
            self.rewrite(Record::Neighbours, path, &mut digests.neighbours, &neighbours, |_| {})?;
            self.rewrite(Record::Hints, path, &mut digests.hints, &hints, |_| {})?;
            anyhow::Ok((file, digests))
        };
        for (file, digests) in update.affected.par_iter().map(rewrite).collect::<Result<Vec<_>>>()? {
            seen[file as usize].digests = digests;
        }
        Ok(())
    }

    fn stored<T: serde::de::DeserializeOwned>(&self, record: Record, path: &str) -> Option<T> {
        self.snapshot?.record(record, path)
    }

    fn old_dialect(&self, path: &str) -> Option<Dialect> {
        self.old.files.get(path)?.dialect
    }

    fn manifests(&self, listed: &Manifest) -> Manifests {
        let paths = listed.files.keys().filter(|path| Dialect::of_manifest(path).is_some());
        let read = |path: &String| text::read(&self.project.root.join(path), MAX_SOURCE_BYTES).ok();
        let files: Vec<(&str, String)> =
            paths.filter_map(|path| Some((path.as_str(), read(path)?))).collect();
        Manifests::of(&files, &self.project.root.file_name().unwrap_or_default().to_string_lossy())
    }

    /// The changed files, those that asked them something, and those of a language whose manifests changed.
    fn first_stale(&self, world: &World<'_>) -> Result<BTreeSet<FileId>> {
        let now = |path: &str| world.file_with(NameHash::of(path));
        let mut stale: BTreeSet<FileId> = self.changed.iter().filter_map(|path| now(path)).collect();
        let languages: BTreeSet<&str> =
            self.changed.iter().filter_map(|it| Some(Dialect::of_manifest(it)?.language_name())).collect();
        stale.extend(
            world.files().filter(|&file| languages.contains(world.source(file).dialect.language_name())),
        );
        if stale.len() == world.files().len() {
            return Ok(stale);
        }
        let changed_answers = |&path: &&str| {
            let old = self
                .old_dialect(path)
                .map(|_| self.stored::<References>(Record::References, path).context(DAMAGED));
            Ok(resolve::changed_answers(
                path,
                old.transpose()?.as_ref(),
                now(path).map(|file| world.references(file)),
            ))
        };
        let keys: Vec<Vec<NameHash>> = self.changed.par_iter().map(changed_answers).collect::<Result<_>>()?;
        stale.extend(self.askers(world, keys.concat()));
        Ok(stale)
    }

    fn askers(&self, world: &World<'_>, mut questions: Vec<NameHash>) -> Vec<FileId> {
        questions.sort_unstable();
        questions.dedup();
        let askers = self.snapshot.map(|snapshot| snapshot.askers(&questions)).unwrap_or_default();
        askers.into_iter().filter_map(|key| world.file_with(key)).collect()
    }

    /// Makes the stage's table, and gives the questions that it answers differently than before.
    fn finish_stage(
        &self,
        world: &mut World<'_>,
        stage: Stage,
        stale: &BTreeSet<FileId>,
        seen: &mut [&mut Seen],
    ) -> Vec<NameHash> {
        let fresh: Vec<Vec<Offer>> = stale.par_iter().map(|&file| world.offers(stage, file)).collect();
        for (&file, offers) in stale.iter().zip(fresh) {
            seen[file as usize].offers[stage as usize] = offers;
        }
        world.add_table(seen.iter().map(|it| &it.offers[stage as usize][..]));
        if stale.len() == seen.len() {
            return Vec::new();
        }
        let all_offers = |path: &str, seen: Option<&Seen>| -> BTreeSet<Offer> {
            let dialect = seen.and_then(|it| it.dialect).filter(|_| stage == Stage::Written);
            let by_path = dialect.into_iter().flat_map(|it| resolve::path_offers(path, it.language()));
            by_path.chain(seen.into_iter().flat_map(|it| it.offers[stage as usize].iter().copied())).collect()
        };
        let mut differing = Vec::new();
        for path in BTreeSet::from_iter(
            stale.iter().map(|&file| world.source(file).path).chain(self.changed.iter().copied()),
        ) {
            let now = world.file_with(NameHash::of(path)).map(|file| &*seen[file as usize]);
            differing.extend(
                all_offers(path, self.old.files.get(path)).symmetric_difference(&all_offers(path, now)),
            );
        }
        world.changed_by(&differing, |file| !stale.contains(&file))
    }

    /// Gives the digests of the file's records, its number of calls, and what its hints need.
    fn resolve(
        &self,
        world: &World<'_>,
        file: FileId,
        mut digests: Digests,
        parsed: Option<&Parsed>,
    ) -> Result<(Digests, usize, Calls)> {
        let source = world.source(file);
        let ((_, outline), mentions): ((ContentHash, Outline), Mentions) = match parsed {
            Some(parsed) => (postcard::from_bytes(&parsed.outline)?, postcard::from_bytes(&parsed.mentions)?),
            None => self
                .stored(Record::Outline, source.path)
                .zip(self.stored(Record::Mentions, source.path))
                .context(DAMAGED)?,
        };
        let (resolved, questions) = world.resolve(file, &mentions.all);
        let calls = Calls::of(world, file, &outline, &mentions.all, &resolved);
        let links = Links::of(world, file, mentions, &resolved);
        self.rewrite(Record::Links, source.path, &mut digests.links, &links, |document| {
            links.keys(&outline).into_iter().for_each(|key| document.add_u64(MENTIONS, key));
        })?;
        let asked = (source.key, questions.iter().fold(source.key, |all, it| all.with(*it)));
        self.rewrite(Record::Questions, source.path, &mut digests.questions, &asked, |document| {
            questions.iter().for_each(|key| document.add_u64(QUESTIONS, shortened(*key)));
        })?;
        Ok((digests, links.calls().count(), calls))
    }

    /// Unless `digest` says that the record is stored as it is. `index` adds the terms to find it by.
    fn rewrite(
        &self,
        record: Record,
        path: &str,
        digest: &mut Option<ContentHash>,
        data: &impl serde::Serialize,
        index: impl FnOnce(&mut tantivy::TantivyDocument),
    ) -> Result<()> {
        let bytes = postcard::to_stdvec(data)?;
        let before = digest.replace(ContentHash::of_bytes(&bytes));
        if before != *digest {
            if before.is_some() {
                self.writer.delete_term(record.term(path));
            }
            let mut document = record.holding(path, bytes);
            index(&mut document);
            self.writer.add_document(document)?;
        }
        Ok(())
    }
}
