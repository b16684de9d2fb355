//! Brings one index up to date, in a single commit. Only the files that changed are parsed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use tantivy::indexer::{LogMergePolicy, NoMergePolicy};
use tantivy::{Index, IndexWriter};

use super::changes::Changes;
use super::file_table::FileTable;
use super::ingest::{Extractor, Ingested, Ingester};
use super::journal::Journal;
use super::omission::{Cause, Omission};
use super::parsed::{ParseKey, Parsed};
use super::progress::{Counter, Phase, Progress};
use super::relink::Linker;
use super::schema::{self, Record};
use super::shelf::Shelf;
use super::snapshot::{Damaged, Snapshot};
use super::storage::Opened;
use super::walk::{ListedFile, read};
use crate::lang::dialect::Dialect;
use crate::lang::file_type::Level;
use crate::resolve::{Manifests, Symlinks};
use crate::store::ProjectStore;
use crate::util::decode::Encoding;

const WRITER_MEMORY_BYTES: usize = 40 << 20;

pub struct Update<'a> {
    pub project: &'a ProjectStore,
    /// Where the file table is saved. `None` for an index in memory, whose update writes nothing at all.
    pub folder: Option<&'a Path>,
    pub progress: Progress<'a>,
    /// Without one, no file gets links.
    pub extractor: Option<Extractor>,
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
    fn add(&mut self, path: &str, Ingested { state, was_kept, .. }: &Ingested) {
        let has_definitions = state.level >= Level::Definitions;
        self.parsed += usize::from(has_definitions && !was_kept);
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
    /// `changes` are those since the commit that was opened.
    pub fn run(&self, mut opened: Opened, changes: &Changes<'_>) -> Result<Updated> {
        let was_code = |path: &&String| opened.table.files[*path].level >= Level::Definitions;
        let mut report = Report {
            removed: changes.removed.iter().filter(was_code).count(),
            warnings: changes.listing.omissions.iter().filter(|it| it.cause.is_fault()).cloned().collect(),
            ..Report::default()
        };
        if !changes.is_empty() || opened.snapshot.is_none() {
            let table = self.apply(&opened, changes, &mut report);
            // Whatever error came of it, the damage is the cause.
            ensure!(!opened.damage.is_found(), Damaged);
            opened.table = table?;
            opened.snapshot = Some(Snapshot::of(&opened.index, &opened.damage)?.pinned()?);
        } else if let Some(folder) = self.folder.filter(|_| changes.stamps_differ) {
            changes.carry(&mut opened.table);
            opened.table.save(folder)?;
        }
        for (path, state) in &opened.table.files {
            report.symbols += state.symbols;
            report.calls += state.calls;
            if let Some(why) = &state.manifest_error {
                report.warnings.push(Omission { path: path.clone(), cause: Cause::BadManifest(why.clone()) });
            }
        }
        Ok(Updated { opened, report })
    }

    /// Makes the commit, and returns its table.
    fn apply(&self, opened: &Opened, changes: &Changes<'_>, report: &mut Report) -> Result<FileTable> {
        let old = &opened.table;
        let mut new = old.clone();
        changes.carry(&mut new);
        let writer = self.writer(&opened.index)?;
        let changed = changes.paths();
        for path in changed.iter().filter(|path| old.files.contains_key(**path)) {
            for record in Record::ALL {
                writer.delete_term(record.term(path));
            }
        }
        let shelf = Shelf::of(self.project);
        let needs_journal = self.folder.is_some() && !changes.are_few();
        let journal = if needs_journal { Journal::open(self.project).ok() } else { None };
        let ingester = Ingester {
            project: self.project,
            writer: &writer,
            extractor: self.extractor,
            shelf: &shelf,
            journal: journal.as_ref(),
        };
        let all_ingested = self.ingest_all(&ingester, &changes.changed, old)?;
        let mut fresh_files = BTreeMap::new();
        for (file, ingested) in changes.changed.iter().zip(all_ingested) {
            report.add(&file.path, &ingested);
            new.files.insert(file.path.clone(), ingested.state);
            fresh_files.extend(ingested.fresh.map(|fresh| (file.path.as_str(), fresh)));
        }
        let manifests = self.read_manifests(&mut new);
        let linker = Linker {
            old,
            snapshot: opened.snapshot.as_ref(),
            writer: &writer,
            changed: &changed,
            imports_differ: changes.imports_differ,
            languages_with_new_manifests: languages_with_new_manifests(&changed, old, &new),
            journal: journal.as_ref(),
            progress: self.progress,
        };
        linker.link(&mut new, fresh_files, manifests)?;
        ensure!(!opened.damage.is_found(), Damaged);
        self.commit(writer, &mut new)?;
        if self.folder.is_some() {
            drop(journal);
            Journal::delete(self.project);
            restock(&shelf, &changed, opened, &new);
        }
        Ok(new)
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
        ingester: &Ingester<'_>,
        files: &[&ListedFile],
        old: &FileTable,
    ) -> Result<Vec<Ingested>> {
        let counter = Counter::new(self.progress, Phase::Parsing, files.len());
        let ingest_one = |file: &&ListedFile| {
            let ingested = ingester.ingest(file, old.files.get(&file.path))?;
            counter.count_one()?;
            Ok(ingested)
        };
        files.par_iter().with_max_len(4).map(ingest_one).collect()
    }

    /// Reads every manifest, and notes in the table what each means, or why it cannot be used.
    fn read_manifests(&self, table: &mut FileTable) -> Manifests {
        let mut manifests = Manifests::new(&table.root_package, Symlinks::new(table.symlinks.clone()));
        for (path, state) in &mut table.files {
            if Dialect::of_manifest(path).is_none() {
                continue;
            }
            let added = read(self.project, path).map_err(Into::into).and_then(|decoded| {
                state.manifest.get_or_insert_with(|| Manifests::meaning(path, &decoded.text));
                manifests.add(path, &decoded.text)
            });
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

/// A new version number or a comment in a manifest changes nothing for the resolver.
fn languages_with_new_manifests(
    changed: &[&str],
    old: &FileTable,
    new: &FileTable,
) -> BTreeSet<&'static str> {
    let meaning = |table: &FileTable, path: &str| table.files.get(path)?.manifest;
    let differing = changed.iter().filter(|path| meaning(old, path) != meaning(new, path));
    differing.filter_map(|path| Dialect::of_manifest(path)).map(Dialect::language_name).collect()
}

/// After a commit, the shelf needs the versions that the index has lost, and not those that it has gained.
fn restock(shelf: &Shelf, changed: &[&str], old: &Opened, new: &FileTable) {
    let key = |table: &FileTable, path: &str| Some(ParseKey::new(path, table.files.get(path)?.text?));
    changed.par_iter().for_each(|path| {
        if let Some(key) = key(new, path) {
            shelf.take_off(key);
        }
        if let Some(key) = key(&old.table, path)
            && let Some(parsed) = old.snapshot.as_ref().and_then(|it| Parsed::stored(it, path))
            && !old.damage.is_found()
        {
            shelf.put(key, &parsed);
        }
    });
    shelf.keep_to_cap();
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
        let changes = Changes::of(project, &listing, &opened.table);
        Update { project, folder: None, progress: &|_| Ok(()), extractor: Some(extractor) }
            .run(opened, &changes)
            .unwrap()
    }

    #[test]
    fn a_file_that_panics_the_extractor_costs_that_file_and_a_warning() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("bad.py", "def poison(): ...\n"), ("good.py", "def sound():\n    sound()\n")];
        let project = project_in(folder.path(), &files);

        let Updated { opened, report } =
            update(&project, Opened::empty_in_memory().unwrap(), panics_on_poison);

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
            let mut opened = Opened::empty_in_memory().unwrap();
            for _ in 0..misses {
                opened = update(&project, opened, misses_deadline).opened;
            }
            update(&project, opened, syntax::extract).report.symbols
        };
        assert_eq!([1, 2, 3].map(symbols_after), [1, 1, 0]);
    }
}
