//! Brings one index up to date, in a single commit. Only the files that changed are parsed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use tantivy::indexer::{LogMergePolicy, NoMergePolicy};
use tantivy::{Index, IndexWriter};

use super::changes::Changes;
use super::file_table::FileTable;
use super::ingest::{Extractor, Ingested, ingest};
use super::relink::Linker;
use super::schema::{self, Record};
use super::snapshot::Snapshot;
use super::storage::Opened;
use super::walk::{ListedFile, Listing, read};
use crate::lang::dialect::Dialect;
use crate::resolve::Manifests;
use crate::store::ProjectStore;

const WRITER_MEMORY_BYTES: usize = 40 << 20;

/// Is told how many files have been parsed, and of how many.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub struct Update<'a> {
    pub project: &'a ProjectStore,
    pub listing: &'a Listing,
    /// Where the file table is saved. `None` for an index in memory.
    pub folder: Option<&'a Path>,
    pub progress: Progress<'a>,
    pub extractor: Extractor,
}

pub struct Updated {
    pub opened: Opened,
    pub report: Report,
}

#[derive(Default)]
pub struct Report {
    /// How many files this update parsed, and how many it took out.
    pub parsed: usize,
    pub removed: usize,
    /// How many symbols the whole index has now, and how many calls.
    pub symbols: usize,
    pub calls: usize,
    pub warnings: Vec<String>,
}

impl Update<'_> {
    pub fn run(&self, opened: Opened) -> Result<Updated> {
        let Opened { index, mut snapshot, table: old } = opened;
        let changes = Changes::of(self.project, self.listing, &old);
        let mut report = Report {
            removed: changes.removed.iter().filter(|path| old.files[**path].dialect.is_some()).count(),
            warnings: self.listing.warnings.clone(),
            ..Report::default()
        };
        let mut new = changes.carried.clone();
        if changes.count() > 0 || snapshot.is_none() {
            let writer = self.writer(&index)?;
            let changed = changes.paths();
            for path in changed.iter().filter(|path| old.files.contains_key(**path)) {
                for record in Record::ALL {
                    writer.delete_term(record.term(path));
                }
            }
            let mut fresh_files = BTreeMap::new();
            for (file, ingested) in changes.changed.iter().zip(self.ingest_all(&changes.changed, &writer)?) {
                new.files.insert(file.path.clone(), ingested.state);
                if let Some(fresh) = ingested.fresh {
                    fresh_files.insert(file.path.as_str(), fresh);
                }
                if let Some(warning) = ingested.warning {
                    report.warnings.push(warning);
                }
            }
            report.parsed = fresh_files.len();
            let manifests = self.read_manifests(&mut new);
            let linker = Linker { old: &old, snapshot: snapshot.as_ref(), writer: &writer, changed };
            linker.link(&mut new, fresh_files, manifests)?;
            self.commit(writer, &mut new)?;
            snapshot = Some(Snapshot::of(&index)?.pinned()?);
        } else if let Some(folder) = self.folder
            && new != old
        {
            // Only stamps have changed.
            new.save(folder)?;
        }
        for (path, state) in &new.files {
            report.symbols += state.symbols;
            report.calls += state.calls;
            if let Some(why) = &state.manifest_error {
                report
                    .warnings
                    .push(format!("cannot use {path}: {why}. Imports that rely on it are not resolved"));
            }
        }
        Ok(Updated { opened: Opened { index, snapshot, table: new }, report })
    }

    fn writer(&self, index: &Index) -> Result<IndexWriter> {
        let writer = index.writer_with_num_threads(1, WRITER_MEMORY_BYTES)?;
        if self.folder.is_some() {
            // The hook pays for each segment that it opens, so they are merged early.
            let mut policy = LogMergePolicy::default();
            policy.set_min_num_segments(3);
            policy.set_min_layer_size(2_000);
            policy.set_del_docs_ratio_before_merge(0.3);
            writer.set_merge_policy(Box::new(policy));
        } else {
            writer.set_merge_policy(Box::new(NoMergePolicy));
        }
        Ok(writer)
    }

    fn ingest_all(&self, files: &[&ListedFile], writer: &IndexWriter) -> Result<Vec<Ingested>> {
        let done = AtomicUsize::new(0);
        let ingest_one = |file: &&ListedFile| {
            let ingested = ingest(self.project, file, self.extractor, writer);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
            ingested
        };
        files.par_iter().with_max_len(4).map(ingest_one).collect()
    }

    /// Reads every manifest, and notes in the table each that cannot be used.
    fn read_manifests(&self, table: &mut FileTable) -> Manifests {
        let mut manifests =
            Manifests::new(&self.project.root.file_name().unwrap_or_default().to_string_lossy());
        for (path, state) in &mut table.files {
            if Dialect::of_manifest(path).is_none() {
                continue;
            }
            let added = match read(self.project, path) {
                Ok(text) => manifests.add(path, &text),
                Err(error) => Err(error.into()),
            };
            state.manifest_error = match added {
                // A `setup.py` that is left out has had its warning as a source file.
                Err(error) if !state.is_left_out => Some(error.to_string()),
                _ => None,
            };
        }
        manifests
    }

    /// The table is saved before the commit that it names, so a reader never finds a commit without its table.
    fn commit(&self, mut writer: IndexWriter, table: &mut FileTable) -> Result<()> {
        table.commit = format!("{} {}", schema::VERSION, jiff::Timestamp::now().as_nanosecond());
        if let Some(folder) = self.folder {
            table.save(folder)?;
        }
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&table.commit);
        commit.commit()?;
        writer.wait_merging_threads()?;
        if let Some(folder) = self.folder {
            table.remove_others(folder)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::Instant;

    use super::*;
    use crate::index::walk::walk;
    use crate::syntax::{self, Extracted, Unparsed};

    fn panics_on_poison(dialect: Dialect, text: &str, deadline: Instant) -> Result<Extracted, Unparsed> {
        assert!(!text.contains("poison"), "a bug in the extractor");
        syntax::extract(dialect, text, deadline)
    }

    #[test]
    fn a_file_that_panics_the_extractor_costs_that_file_and_a_warning() {
        let folder = tempfile::tempdir().unwrap();
        let project = ProjectStore { root: folder.path().to_owned(), folder: folder.path().join(".store") };
        fs::write(project.root.join("bad.py"), "def poison(): ...\n").unwrap();
        fs::write(project.root.join("good.py"), "def sound():\n    sound()\n").unwrap();
        let listing = walk(&project);
        let update = Update {
            project: &project,
            listing: &listing,
            folder: None,
            progress: &|_, _| {},
            extractor: panics_on_poison,
        };

        let Updated { opened, report } = update.run(Opened::empty_in_memory()).unwrap();

        assert_eq!(report.warnings, ["left out bad.py: press failed on it, which is a bug"]);
        assert_eq!((report.parsed, report.symbols, report.calls), (1, 1, 1));
        assert!(opened.table.files["bad.py"].is_left_out);
        let (_, outline) = opened.snapshot.unwrap().outline("good.py").unwrap();
        assert_eq!(outline.definitions[0].name, "sound");
    }
}
