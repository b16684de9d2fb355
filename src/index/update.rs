//! Brings one index up to date. Only changed files are parsed, but every name is resolved again,
//! so the result is that of a cold build.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use tantivy::IndexWriter;
use tantivy::indexer::{LogMergePolicy, NoMergePolicy, UserOperation};

use super::build::{Opened, Report};
use super::hints;
use super::links::Links;
use super::manifest::{Manifest, Seen};
use super::resolve::{self, Resolved, Unit};
use super::schema::{self, MENTIONS, Record};
use super::snapshot::Snapshot;
use super::walk::{self, Found, Listing};
use crate::store::Project;
use crate::store::redact::mask;
use crate::syntax::language::Dialect;
use crate::syntax::{self, MAX_SOURCE_BYTES};
use crate::text::{self, Word};

const WRITER_MEMORY_BYTES: usize = 40 << 20;
pub const PARSE_TIME: Duration = Duration::from_secs(20);

pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// How the files differ from what a manifest says.
pub struct Changes<'a> {
    /// Sorted by path.
    changed: Vec<&'a Found>,
    removed: Vec<&'a String>,
    /// The old manifest, with the files and stamps of now.
    pub carried: Manifest,
}

impl<'a> Changes<'a> {
    pub fn of(project: &Project, listing: &'a Listing, old: &'a Manifest) -> Self {
        let has_changed = |file: &&Found| {
            old.files.get(&file.path).is_none_or(|seen| {
                (file.stamp.is_none() || seen.stamp != file.stamp)
                    && read(project, &file.path).ok().map(|text| Word::of(&text)) != seen.text
            })
        };
        let carry = |file: &Found| {
            let seen = old.files.get(&file.path).cloned().unwrap_or_default();
            (file.path.clone(), Seen { stamp: file.stamp, ..seen })
        };
        let carried =
            Manifest { commit: old.commit.clone(), files: listing.found.iter().map(carry).collect() };
        Self {
            changed: listing.found.par_iter().filter(has_changed).collect(),
            removed: old.files.keys().filter(|path| !carried.files.contains_key(*path)).collect(),
            carried,
        }
    }

    pub fn count(&self) -> usize {
        self.changed.len() + self.removed.len()
    }
}

fn read(project: &Project, path: &str) -> std::io::Result<String> {
    text::read(&project.root.join(path), MAX_SOURCE_BYTES)
}

/// `folder` is where the manifest goes, and `None` for an index in memory.
pub fn update(
    project: &Project,
    opened: Opened,
    listing: &Listing,
    folder: Option<&Path>,
    progress: Progress<'_>,
) -> Result<(Opened, Report)> {
    let Opened { index, mut snapshot, manifest: old } = opened;
    let changes = Changes::of(project, listing, &old);
    let mut report = Report {
        removed: changes.removed.iter().filter(|path| old.files[**path].symbols.is_some()).count(),
        warnings: listing.warnings.clone(),
        ..Report::default()
    };
    let mut new = changes.carried.clone();
    if changes.count() > 0 || snapshot.is_none() {
        let mut writer = index.writer_with_num_threads(1, WRITER_MEMORY_BYTES)?;
        writer.set_merge_policy(if folder.is_some() {
            Box::new(merge_policy())
        } else {
            Box::new(NoMergePolicy)
        });
        let outdated = changes.changed.iter().map(|file| &file.path).chain(changes.removed.iter().copied());
        for path in outdated.filter(|path| old.files.contains_key(*path)) {
            for record in Record::ALL {
                writer.delete_term(record.term(path));
            }
        }
        let (added, units) = rayon::join(
            || add_all(project, &changes.changed, &writer, progress),
            || snapshot.as_ref().map_or(Ok(Vec::new()), |snapshot| load_unchanged(snapshot, &changes)),
        );
        let mut units = units?;
        for (file, Added { seen, unit, warning }) in changes.changed.iter().zip(added?) {
            new.files.insert(file.path.clone(), seen);
            report.parsed += usize::from(unit.is_some());
            units.extend(unit);
            report.warnings.extend(warning);
        }
        link(project, units, &mut new, &writer)?;

        new.commit = format!("{} {}", schema::version(), jiff::Timestamp::now().as_nanosecond());
        folder.map_or(Ok(()), |folder| new.save(folder))?;
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&new.commit);
        commit.commit()?;
        writer.wait_merging_threads()?;
        folder.map_or(Ok(()), |folder| new.supersede(folder))?;
        snapshot = Some(Snapshot::of(&index)?.pinned()?);
    } else if let Some(folder) = folder.filter(|_| new != old) {
        new.save(folder)?;
    }
    report.symbols = new.files.values().filter_map(|seen| seen.symbols).sum();
    report.calls = new.files.values().map(|seen| seen.calls).sum();
    Ok((Opened { index, snapshot, manifest: new }, report))
}

/// The hook pays for each segment that it opens, so there are few.
fn merge_policy() -> LogMergePolicy {
    let mut policy = LogMergePolicy::default();
    policy.set_min_num_segments(3);
    policy.set_min_layer_size(2_000);
    policy.set_del_docs_ratio_before_merge(0.3);
    policy
}

struct Added {
    seen: Seen,
    unit: Option<Unit>,
    warning: Option<String>,
}

fn add_all(
    project: &Project,
    files: &[&Found],
    writer: &IndexWriter,
    progress: Progress<'_>,
) -> Result<Vec<Added>> {
    let done = AtomicUsize::new(0);
    let add_one = |file: &&Found| {
        let added = add(project, file, writer);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
        added
    };
    files.par_iter().with_max_len(4).map(add_one).collect()
}

fn add(project: &Project, file: &Found, writer: &IndexWriter) -> Result<Added> {
    let path = &file.path;
    let text = read(project, path);
    let seen = Seen { stamp: file.stamp, text: text.as_deref().ok().map(Word::of), ..Seen::default() };
    let mut added = Added { seen, unit: None, warning: None };
    let Some(dialect) = Dialect::of(path) else { return Ok(added) };
    let left_out = |why: &dyn std::fmt::Display| Some(format!("left out {path}: {why}"));
    let text = match text {
        Ok(text) => text,
        Err(why) => return Ok(Added { warning: left_out(&why), ..added }),
    };
    let masked = mask(&text);
    let (outline, references) = match syntax::facts(dialect, &masked, Instant::now() + PARSE_TIME) {
        Ok(facts) => facts,
        Err(why) => return Ok(Added { warning: left_out(&why), ..added }),
    };
    if text.contains('\u{fffd}') && fs::read_to_string(project.root.join(path)).is_err() {
        added.warning = Some(format!("{path} is not UTF-8: indexed with its other bytes replaced"));
    }
    let records = [
        Record::Outline.document(path, &(Word::of(&text), &outline))?,
        Record::References.document(path, &references)?,
    ];
    let documents: Vec<_> = records.into_iter().chain(schema::passages(path, &masked, &outline)?).collect();
    writer.run(documents.into_iter().map(UserOperation::Add))?;
    added.seen.symbols = Some(outline.symbols().count());
    added.unit = Some(Unit { path: path.clone(), language: dialect.language, outline, references });
    Ok(added)
}

/// The facts of the indexed files that have not changed.
fn load_unchanged(snapshot: &Snapshot, changes: &Changes<'_>) -> Result<Vec<Unit>> {
    let is_stored = |(path, seen): &(&String, &Seen)| {
        seen.symbols.is_some() && changes.changed.binary_search_by(|file| file.path.cmp(path)).is_err()
    };
    let stored: Vec<&String> = changes.carried.files.iter().filter(is_stored).map(|(path, _)| path).collect();
    let load = |path: &String| {
        let (language, references) =
            (Dialect::of(path)?.language, snapshot.record(Record::References, path)?);
        Some(Unit { path: path.clone(), language, outline: snapshot.outline(path).ok()?.1, references })
    };
    stored.into_par_iter().map(load).collect::<Option<_>>().context("a file's records are missing")
}

/// Resolves the names of the whole project, and rewrites the links and hints that came out differently.
fn link(
    project: &Project,
    mut units: Vec<Unit>,
    manifest: &mut Manifest,
    writer: &IndexWriter,
) -> Result<()> {
    units.sort_by(|a, b| a.path.cmp(&b.path));
    let manifests = manifest.files.keys().filter(|path| walk::is_manifest(path));
    let manifests: Vec<_> =
        manifests.filter_map(|path| Some((path.clone(), read(project, path).ok()?))).collect();
    let root_name = project.root.file_name().unwrap_or_default().to_string_lossy();

    let rewrite =
        |record: Record, path: &str, before: Option<Word>, bytes: Vec<u8>, keys: &dyn Fn() -> Vec<u64>| {
            let digest = Some(Word::of_bytes(&bytes));
            if before != digest {
                if before.is_some() {
                    writer.delete_term(record.term(path));
                }
                let mut document = record.holding(path, bytes);
                keys().into_iter().for_each(|key| document.add_u64(MENTIONS, key));
                writer.add_document(document)?;
            }
            anyhow::Ok(digest)
        };
    let store_links = |file: usize, resolved: Vec<Resolved>| {
        let (unit, links) = (&units[file], Links::of(&units, file, &resolved));
        let before = manifest.files[&unit.path].links;
        let digest = rewrite(Record::Links, &unit.path, before, postcard::to_stdvec(&links)?, &|| {
            links.keys(&unit.outline)
        })?;
        anyhow::Ok(((digest, links.calls().count()), hints::calls(unit, &resolved)))
    };
    let linked = resolve::each_unit(&units, &manifests, &root_name, store_links);
    let (stored, calls): (Vec<_>, Vec<_>) = linked.into_iter().collect::<Result<_>>()?;

    for ((unit, stored), hints) in units.iter().zip(stored).zip(hints::of(&units, &calls)) {
        let seen = manifest.files.get_mut(&unit.path).context("a parsed file is in the manifest")?;
        (seen.links, seen.calls) = stored;
        seen.hints = rewrite(Record::Hints, &unit.path, seen.hints, postcard::to_stdvec(&hints)?, &Vec::new)?;
    }
    Ok(())
}
