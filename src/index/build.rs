//! Brings the index up to date. Only changed files are parsed, but every call is resolved again,
//! so the result is that of a cold build.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;
use tantivy::indexer::LogMergePolicy;
use tantivy::{Index, IndexWriter};

use super::links;
use super::manifest::{Manifest, Seen};
use super::resolve::{self, Unit};
use super::schema::{self, Record};
use super::snapshot::Snapshot;
use super::walk::{self, Found};
use crate::store::redact::mask;
use crate::store::{self, Project, Store};
use crate::syntax::language::Dialect;
use crate::syntax::{self, MAX_SOURCE_BYTES};
use crate::text::{self, Word};

const WRITER_MEMORY_BYTES: usize = 24 << 20;
const PARSE_TIME: Duration = Duration::from_secs(20);
const STACK_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Report {
    pub files: usize,
    pub parsed: usize,
    pub removed: usize,
    pub symbols: usize,
    pub calls: usize,
    pub warnings: Vec<String>,
}

pub fn build(
    store: &Store,
    project: &Project,
    force: bool,
    progress: &ProgressBar,
) -> Result<(Report, Snapshot)> {
    walk::check_root(&project.root)?;
    store.create()?;
    let folder = project.index_folder();
    let attempt = || -> Result<_> {
        let _lock = store::locked(&project.folder.join("build.lock"))?;
        project.create()?;
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
        let update = |(index, manifest)| pool.install(|| update(project, &index, &manifest, progress));
        // A damaged index can make tantivy panic.
        let incremental = || catch_unwind(AssertUnwindSafe(|| update(open(&folder)?).ok())).ok()?;
        let report = match (!force).then(incremental).flatten() {
            Some(report) => report,
            None => update((create(&folder)?, Manifest::default()))?,
        };
        Ok((report, Snapshot::open(project)?.pinned()?))
    };
    attempt().with_context(|| format!("cannot write the index in {}", folder.display()))
}

/// How many files a build would add, parse again or remove. `None` without a sound index.
pub fn stale_files(project: &Project) -> Option<usize> {
    let (_, manifest) = catch_unwind(|| open(&project.index_folder())).ok()??;
    let (found, _) = walk::walk(project);
    let kept = found.iter().filter(|file| manifest.files.contains_key(&file.path)).count();
    Some(
        manifest.files.len() - kept
            + found.iter().filter(|file| has_changed(project, file, &manifest)).count(),
    )
}

fn open(folder: &Path) -> Option<(Index, Manifest)> {
    let (index, manifest) = (Index::open_in_dir(folder.join("tantivy")).ok()?, Manifest::load(folder)?);
    let is_current = manifest.commit.starts_with(&schema::version())
        && index.load_metas().ok()?.payload? == manifest.commit;
    (is_current && index.schema() == schema::schema() && index.validate_checksum().ok()?.is_empty())
        .then_some((index, manifest))
}

fn create(folder: &Path) -> Result<Index> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    store::create_folder(&folder.join("tantivy"))?;
    Ok(Index::create_in_dir(folder.join("tantivy"), schema::schema())?)
}

fn read(project: &Project, path: &str) -> std::io::Result<String> {
    text::read(&project.root.join(path), MAX_SOURCE_BYTES)
}

fn has_changed(project: &Project, file: &Found, manifest: &Manifest) -> bool {
    manifest.files.get(&file.path).is_none_or(|seen| {
        (file.stamp.is_none() || seen.stamp != file.stamp)
            && read(project, &file.path).ok().map(|text| Word::of(&text)) != seen.text
    })
}

fn update(project: &Project, index: &Index, old: &Manifest, progress: &ProgressBar) -> Result<Report> {
    let (found, warnings) = walk::walk(project);
    let changed: Vec<&Found> = found.par_iter().filter(|file| has_changed(project, file, old)).collect();
    let carried = |file: &Found| {
        (
            file.path.clone(),
            Seen { stamp: file.stamp, ..old.files.get(&file.path).cloned().unwrap_or_default() },
        )
    };
    let mut new = Manifest { commit: old.commit.clone(), files: found.iter().map(carried).collect() };
    let removed: Vec<&String> = old.files.keys().filter(|path| !new.files.contains_key(*path)).collect();
    let mut report = Report {
        removed: removed.iter().filter(|path| old.files[**path].symbols.is_some()).count(),
        warnings,
        ..Report::default()
    };

    if !changed.is_empty() || !removed.is_empty() || old.commit.is_empty() {
        let mut writer = index.writer_with_num_threads(1, WRITER_MEMORY_BYTES)?;
        writer.set_merge_policy(Box::new(merge_policy()));
        for path in
            changed.iter().map(|file| &file.path).chain(removed).filter(|path| old.files.contains_key(*path))
        {
            for record in [Record::Outline, Record::References, Record::Edges, Record::Hints, Record::Symbols]
            {
                writer.delete_term(record.term(path));
            }
        }
        progress.set_length(changed.len() as u64);
        let added = changed
            .par_iter()
            .with_max_len(4)
            .map(|file| add(project, file, &writer).inspect(|_| progress.inc(1)));
        let (added, units) =
            rayon::join(|| added.collect::<Result<Vec<_>>>(), || load_unchanged(project, &new, &changed));
        let mut units = units?;
        for (file, Added { seen, unit, warning }) in changed.iter().zip(added?) {
            new.files.insert(file.path.clone(), seen);
            report.parsed += usize::from(unit.is_some());
            units.extend(unit);
            report.warnings.extend(warning);
        }
        link(project, units, &mut new, &writer)?;

        new.commit = format!("{} {}", schema::version(), jiff::Timestamp::now().as_nanosecond());
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&new.commit);
        commit.commit()?;
        writer.wait_merging_threads()?;
    }
    if new != *old {
        new.save(&project.index_folder())?;
    }
    for seen in new.files.values() {
        report.files += usize::from(seen.symbols.is_some());
        report.symbols += seen.symbols.unwrap_or(0);
        report.calls += seen.calls;
    }
    Ok(report)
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

fn add(project: &Project, file: &Found, writer: &IndexWriter) -> Result<Added> {
    let path = &file.path;
    let text = read(project, path);
    let hash = text.as_deref().ok().map(Word::of);
    let mut added =
        Added { seen: Seen { stamp: file.stamp, text: hash, ..Seen::default() }, unit: None, warning: None };
    let Some(dialect) = Dialect::of(path) else { return Ok(added) };
    let parse = |text: &str| {
        syntax::facts(dialect, &mask(text), Instant::now() + PARSE_TIME).map_err(|why| why.to_string())
    };
    match text.as_deref().map_err(ToString::to_string).and_then(parse) {
        Err(why) => added.warning = Some(format!("left out {path}: {why}")),
        Ok((outline, references)) => {
            if text.is_ok_and(|text| text.contains('\u{fffd}'))
                && fs::read_to_string(project.root.join(path)).is_err()
            {
                added.warning = Some(format!("{path} is not UTF-8: indexed with its other bytes replaced"));
            }
            writer.add_document(
                Record::Outline
                    .document(path, &(hash.context("a text that was read has a hash")?, &outline))?,
            )?;
            writer.add_document(Record::References.document(path, &references)?)?;
            for (index, _) in outline.symbols() {
                writer.add_document(schema::symbol(path, &outline, index)?)?;
            }
            added.seen.symbols = Some(outline.symbols().count());
            added.unit = Some(Unit { path: path.clone(), language: dialect.language, outline, references });
        }
    }
    Ok(added)
}

/// The facts of the indexed files that have not changed. `changed` is sorted by path.
fn load_unchanged(project: &Project, manifest: &Manifest, changed: &[&Found]) -> Result<Vec<Unit>> {
    let is_stored = |(path, seen): &(&String, &Seen)| {
        seen.symbols.is_some() && changed.binary_search_by(|file| file.path.cmp(path)).is_err()
    };
    let stored: Vec<&String> = manifest.files.iter().filter(is_stored).map(|(path, _)| path).collect();
    if stored.is_empty() {
        return Ok(Vec::new());
    }
    let snapshot = Snapshot::open(project)?;
    let load = |path: &String| {
        let (language, references) =
            (Dialect::of(path)?.language, snapshot.record(Record::References, path)?);
        Some(Unit { path: path.clone(), language, outline: snapshot.outline(path).ok()?, references })
    };
    stored.into_par_iter().map(load).collect::<Option<_>>().context("a file's records are missing")
}

/// Resolves the calls of the whole project.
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
    let targets = resolve::targets(&units, &manifests, &root_name);

    for (unit, (edges, hints)) in units.iter().zip(links::of(&units, &targets)) {
        let seen = manifest.files.get_mut(&unit.path).context("a parsed file is in the manifest")?;
        let digest = Some(Word::of_bytes(&postcard::to_stdvec(&(&edges, &hints))?));
        seen.calls = edges.len();
        let before = std::mem::replace(&mut seen.links, digest);
        if before == digest {
            continue;
        }
        if before.is_some() {
            writer.delete_term(Record::Edges.term(&unit.path));
            writer.delete_term(Record::Hints.term(&unit.path));
        }
        writer.add_document(Record::Edges.document(&unit.path, &edges)?)?;
        writer.add_document(Record::Hints.document(&unit.path, &hints)?)?;
    }
    Ok(())
}
