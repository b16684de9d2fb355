//! Brings one index up to date, and parses only the files that changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use tantivy::IndexWriter;
use tantivy::indexer::{LogMergePolicy, NoMergePolicy, UserOperation};

use super::build::{Opened, Report};
use super::manifest::{Manifest, Seen};
use super::relink::{Linker, Parsed};
use super::schema::{self, Record};
use super::snapshot::Snapshot;
use super::walk::{Found, Listing};
use crate::lang::dialect::Dialect;
use crate::store::ProjectStore;
use crate::store::redact::mask;
use crate::syntax::{self, Facts, MAX_SOURCE_BYTES};
use crate::util::hash::ContentHash;
use crate::util::text;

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
    pub fn of(project: &ProjectStore, listing: &'a Listing, old: &'a Manifest) -> Self {
        let has_changed = |file: &&Found| {
            old.files.get(&file.path).is_none_or(|seen| {
                (file.stamp.is_none() || seen.stamp != file.stamp)
                    && read(project, &file.path).ok().map(|text| ContentHash::of(&text)) != seen.text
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

fn read(project: &ProjectStore, path: &str) -> std::io::Result<String> {
    text::read(&project.root.join(path), MAX_SOURCE_BYTES)
}

/// `folder` is where the manifest goes, and `None` for an index in memory.
pub fn update(
    project: &ProjectStore,
    opened: Opened,
    listing: &Listing,
    folder: Option<&Path>,
    progress: Progress<'_>,
) -> Result<(Opened, Report)> {
    let Opened { index, mut snapshot, manifest: old } = opened;
    let changes = Changes::of(project, listing, &old);
    let mut report = Report {
        removed: changes.removed.iter().filter(|path| old.files[**path].dialect.is_some()).count(),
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
        let changed = changes.changed.iter().map(|file| &file.path).chain(changes.removed.iter().copied());
        let changed: Vec<&str> = changed.map(String::as_str).collect();
        for path in changed.iter().filter(|path| old.files.contains_key(**path)) {
            for record in Record::ALL {
                writer.delete_term(record.term(path));
            }
        }
        let mut all_parsed = BTreeMap::new();
        for (file, Added { seen, parsed, warning }) in
            changes.changed.iter().zip(add_all(project, &changes.changed, &writer, progress)?)
        {
            new.files.insert(file.path.clone(), seen);
            all_parsed.extend(parsed.map(|parsed| (file.path.as_str(), parsed)));
            report.warnings.extend(warning);
        }
        report.parsed = all_parsed.len();
        Linker { project, old: &old, snapshot: snapshot.as_ref(), writer: &writer, changed }
            .link(&mut new, all_parsed)?;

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
    report.symbols = new.files.values().map(|seen| seen.symbols).sum();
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
    parsed: Option<Parsed>,
    warning: Option<String>,
}

fn add_all(
    project: &ProjectStore,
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

fn add(project: &ProjectStore, file: &Found, writer: &IndexWriter) -> Result<Added> {
    let path = &file.path;
    let text = read(project, path);
    let seen = Seen { stamp: file.stamp, text: text.as_deref().ok().map(ContentHash::of), ..Seen::default() };
    let mut added = Added { seen, parsed: None, warning: None };
    let Some(dialect) = Dialect::of(path, text.as_deref().unwrap_or_default()) else { return Ok(added) };
    let left_out = |mut added: Added, why: &dyn std::fmt::Display| {
        (added.seen.is_left_out, added.warning) = (true, Some(format!("left out {path}: {why}")));
        Ok(added)
    };
    let text = match text {
        Ok(text) => text,
        Err(why) => return left_out(added, &why),
    };
    let masked = mask(&text);
    let Facts { outline, references, mentions } =
        match syntax::facts(dialect, &masked, Instant::now() + PARSE_TIME) {
            Ok(facts) => facts,
            Err(why) => return left_out(added, &why),
        };
    if text.contains('\u{fffd}') && fs::read_to_string(project.root.join(path)).is_err() {
        added.warning = Some(format!("{path} is not UTF-8: indexed with its other bytes replaced"));
    }
    let packed = |mut bytes: Vec<u8>| {
        bytes.shrink_to_fit();
        bytes
    };
    let [outline_bytes, mentions] =
        [postcard::to_stdvec(&(ContentHash::of(&text), &outline))?, postcard::to_stdvec(&mentions)?]
            .map(packed);
    let records = [
        Record::Outline.holding(path, outline_bytes.clone()),
        Record::Mentions.holding(path, mentions.clone()),
        Record::References.document(path, &references)?,
    ];
    let documents: Vec<_> = records.into_iter().chain(schema::passages(path, &masked, &outline)?).collect();
    writer.run(documents.into_iter().map(UserOperation::Add))?;
    (added.seen.dialect, added.seen.symbols) = (Some(dialect), outline.symbols().count());
    added.parsed = Some(Parsed { references: Some(references), outline: outline_bytes, mentions });
    Ok(added)
}
