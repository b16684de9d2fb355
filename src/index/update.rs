//! Brings one index up to date, in a single commit. Only the files that changed are parsed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;
use tantivy::indexer::{LogMergePolicy, NoMergePolicy};
use tantivy::{Index, IndexWriter};

use super::changes::Changes;
use super::file_table::{FileState, FileTable};
use super::ingest::{Extractor, Ingested, ingest};
use super::omission::{Cause, Omission};
use super::relink::Linker;
use super::schema::{self, Record};
use super::snapshot::Snapshot;
use super::storage::Opened;
use super::walk::{ListedFile, Listing, read};
use crate::lang::dialect::Dialect;
use crate::lang::file_type::Level;
use crate::resolve::{Manifests, Symlinks};
use crate::store::ProjectStore;
use crate::util::decode::Encoding;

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
    /// What could not be listed, each manifest that cannot be used, and what this update could not read or parse.
    pub warnings: Vec<Omission>,
}

impl Report {
    /// Counts a file that has just been read. Documents and settings cost no warning, as their lines are all there.
    fn add(&mut self, path: &str, state: &FileState) {
        let has_definitions = state.level >= Level::Definitions;
        self.parsed += usize::from(has_definitions);
        let cause = match &state.fault {
            Some(cause) if state.is_left_out => cause.clone(),
            _ if has_definitions && state.form.encoding == Encoding::Unknown => {
                Cause::Irregular(state.form.to_string())
            }
            _ => return,
        };
        self.warnings.push(Omission { path: path.to_owned(), cause });
    }
}

impl Update<'_> {
    pub fn run(&self, opened: Opened) -> Result<Updated> {
        let Opened { index, mut snapshot, table: old } = opened;
        let changes = Changes::of(self.project, self.listing, &old);
        let mut report = Report {
            removed: changes
                .removed
                .iter()
                .filter(|path| old.files[**path].level >= Level::Definitions)
                .count(),
            warnings: self.listing.omissions.iter().filter(|it| it.cause.is_fault()).cloned().collect(),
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
            let all_ingested = self.ingest_all(&changes.changed, &old, &writer)?;
            for (file, Ingested { state, fresh }) in changes.changed.iter().zip(all_ingested) {
                report.add(&file.path, &state);
                new.files.insert(file.path.clone(), state);
                if let Some(fresh) = fresh {
                    fresh_files.insert(file.path.as_str(), fresh);
                }
            }
            let manifests = self.read_manifests(&mut new);
            let links_differ = changes.links_differ;
            let linker =
                Linker { old: &old, snapshot: snapshot.as_ref(), writer: &writer, changed, links_differ };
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
                report.warnings.push(Omission { path: path.clone(), cause: Cause::BadManifest(why.clone()) });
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

    fn ingest_all(
        &self,
        files: &[&ListedFile],
        old: &FileTable,
        writer: &IndexWriter,
    ) -> Result<Vec<Ingested>> {
        let done = AtomicUsize::new(0);
        let ingest_one = |file: &&ListedFile| {
            let ingested = ingest(self.project, file, old.files.get(&file.path), self.extractor, writer);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, files.len());
            ingested
        };
        files.par_iter().with_max_len(4).map(ingest_one).collect()
    }

    /// Reads every manifest, and notes in the table each that cannot be used.
    fn read_manifests(&self, table: &mut FileTable) -> Manifests {
        let root_name = self.project.root.file_name().unwrap_or_default().to_string_lossy();
        let mut manifests = Manifests::new(&root_name, Symlinks::new(table.symlinks.clone()));
        for (path, state) in &mut table.files {
            if Dialect::of_manifest(path).is_none() {
                continue;
            }
            let added = match read(self.project, path) {
                Ok(decoded) => manifests.add(path, &decoded.text),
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
    use crate::store::Store;
    use crate::syntax::{self, Extracted, Unparsed};

    fn panics_on_poison(
        dialect: Dialect,
        path: &str,
        text: &str,
        deadline: Instant,
    ) -> Result<Extracted, Unparsed> {
        assert!(!text.contains("poison"), "a bug in the extractor");
        syntax::extract(dialect, path, text, deadline)
    }

    fn misses_deadline(_: Dialect, _: &str, _: &str, _: Instant) -> Result<Extracted, Unparsed> {
        Err(Unparsed::TooSlow)
    }

    fn project_in(folder: &Path, files: &[(&str, &str)]) -> ProjectStore {
        for (path, text) in files {
            fs::write(folder.join(path), text).unwrap();
        }
        Store::scratch(folder.join(".store")).project(folder.to_owned())
    }

    fn update(project: &ProjectStore, opened: Opened, extractor: Extractor) -> Updated {
        let listing = walk(project);
        Update { project, listing: &listing, folder: None, progress: &|_, _| {}, extractor }
            .run(opened)
            .unwrap()
    }

    #[test]
    fn a_file_that_panics_the_extractor_costs_that_file_and_a_warning() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("bad.py", "def poison(): ...\n"), ("good.py", "def sound():\n    sound()\n")];
        let project = project_in(folder.path(), &files);

        let Updated { opened, report } = update(&project, Opened::empty_in_memory(), panics_on_poison);

        let warnings: Vec<String> = report.warnings.iter().map(Omission::to_string).collect();
        assert_eq!(warnings, ["bad.py: not parsed: press failed on it, which is a bug"]);
        assert_eq!((report.parsed, report.symbols, report.calls), (1, 1, 1));
        assert!(opened.table.files["bad.py"].is_left_out);
        let (_, outline) = opened.snapshot.unwrap().outline("good.py").unwrap();
        assert_eq!(outline.definitions[0].name, "sound");
    }

    #[test]
    fn a_file_that_missed_the_deadline_is_tried_again_but_not_for_ever() {
        let folder = tempfile::tempdir().unwrap();
        let project = project_in(folder.path(), &[("a.py", "def late(): ...\n")]);
        let symbols_after = |misses: usize| {
            let mut opened = Opened::empty_in_memory();
            for _ in 0..misses {
                opened = update(&project, opened, misses_deadline).opened;
            }
            update(&project, opened, syntax::extract).report.symbols
        };
        assert_eq!([1, 2, 3].map(symbols_after), [1, 1, 0]);
    }
}
