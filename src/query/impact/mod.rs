//! `press impact`: what changed, what reaches it, and the tests to run.

mod changes;
mod fingerprint;
mod reach;

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::conventions;
use super::coverage::Unsearched;
use super::note::Note;
use super::symbol::Symbol;
use crate::lang::files;
use crate::project::Base;
use crate::syntax::model::outline::Region;
use crate::util::text::file_name;
pub use changes::{Changed, Deleted};
use changes::{Changes, Placement};
use reach::Reach;
pub use reach::{Dangling, Reached};

pub struct Impact {
    /// What the files were compared with.
    pub base: Base,
    pub changed: Vec<Changed>,
    pub deleted: Vec<Deleted>,
    pub dangling: Vec<Dangling>,
    /// The places in templates, settings and code without links that have the name of a changed definition.
    pub named: Vec<Dangling>,
    /// The code outside tests that reaches a change, nearest first.
    pub users: Vec<Reached>,
    /// The tests that reach a change, nearest first. The top of a file stands for all its tests.
    pub tests: Vec<Reached>,
    /// Other tests, which hold a changed name where it could not be resolved.
    pub possible_tests: Vec<Symbol>,
    /// Results were withheld, so "no change" and "no test" hold only of what may be shown.
    pub has_withheld: bool,
    pub notes: Vec<Note>,
}

/// Without a revision, this is the impact of the changes that are not committed.
pub fn impact(code: &Code, revision: Option<&str>) -> Result<Impact> {
    let files = code.index.changed_since(revision)?;
    let filtered: Vec<String> = files
        .sources
        .iter()
        .filter(|it| it.is_filtered && it.old_text.is_some())
        .map(|it| it.path.clone())
        .collect();
    let changes = Changes::of(code, files.sources)?;
    let mut reach = Reach::of(code, &changes)?;
    let mut unsearched = Unsearched::default();
    let deleted_names =
        changes.deleted.iter().filter(|it| it.placement != Placement::Impl).map(|it| it.own_name.as_str());
    reach.dangling.extend(in_other_files(code, deleted_names, &mut unsearched)?);
    // Nothing outside code can name what is new, or inside a function, or a test.
    let is_nameable =
        |it: &&Changed| !it.is_new && !it.symbol.is_local() && !it.symbol.is_test() && !it.symbol.is_impl();
    let changed_names = changes.changed.iter().filter(is_nameable).filter_map(|it| it.symbol.own_name());
    let named = in_other_files(code, changed_names, &mut unsearched)?;

    let mut notes = Vec::new();
    for (paths, note) in [
        (files.conflicts, Note::Conflicts as fn(Vec<String>) -> Note),
        (files.submodules_without_base, Note::SubmodulesWithoutBase),
        (filtered, Note::Filtered),
    ] {
        if !paths.is_empty() {
            notes.push(note(paths));
        }
    }
    if !changes.unparsed.is_empty() {
        notes.push(Note::OldVersionUnparsed { base: files.base.clone(), files: changes.unparsed });
    }
    if !reach.unresolved.is_empty() {
        notes.push(Note::UnresolvedReach(nearest_first(reach.unresolved, &reach.reached)));
    }
    if changes.changed.iter().any(|it| it.symbol.region == Region::TopLevel && !it.symbol.is_test()) {
        notes.push(Note::TopLevelChange);
    }
    if changes.deleted.iter().any(|it| it.placement == Placement::Item) {
        notes.push(Note::DeletedAliases);
    }
    if !files.others.is_empty() {
        notes.push(Note::UnindexedChanges(files.others));
    }
    notes.extend(Note::of_irregular(changes.changed.iter().map(|it| &*it.symbol.file)));
    // A withheld file matters here only if it has a result, and those are counted.
    notes.extend(unsearched.notes().into_iter().filter(|it| !matches!(it, Note::FilesWithheld(_))));
    notes.extend(code.coverage().notes(false));

    let is_user = |it: &&Reached| it.distance > 0 && !it.symbol.is_test() && !it.symbol.is_impl();
    Ok(Impact {
        base: files.base,
        changed: changes.changed,
        deleted: changes.deleted,
        dangling: reach.dangling,
        named,
        users: reach.reached.iter().filter(is_user).cloned().collect(),
        tests: reach.reached.iter().filter(|it| can_be_run(&it.symbol)).cloned().collect(),
        possible_tests: reach.possible_tests,
        has_withheld: code.has_withheld(),
        notes,
    })
}

/// The places in templates, settings and code without links that have one of these names.
fn in_other_files<'a>(
    code: &Code,
    names: impl Iterator<Item = &'a str>,
    unsearched: &mut Unsearched,
) -> Result<Vec<Dangling>> {
    let words = Vec::from_iter(names.filter_map(conventions::word_for).collect::<BTreeSet<&str>>());
    let mut found = Vec::new();
    for (word, places) in words.iter().zip(code.in_other_files(&words, unsearched)?) {
        found.extend(places.into_iter().map(|place| Dangling { name: (*word).into(), place }));
    }
    found.sort_by(|a, b| (a.place.path(), a.place.line).cmp(&(b.place.path(), b.place.line)));
    Ok(found)
}

/// Orders names as their definitions were reached. The names of deleted ones come first.
fn nearest_first(counts: FxHashMap<String, usize>, reached: &[Reached]) -> Vec<(String, usize)> {
    let mut counts: Vec<(String, usize)> = counts.into_iter().collect();
    counts.sort_by_cached_key(|(name, _)| {
        let position = reached.iter().position(|it| it.symbol.own_name() == Some(name));
        (position, name.clone())
    });
    counts
}

/// Whether a symbol is a test, or the top of a file that holds tests and not only their helpers.
fn can_be_run(symbol: &Symbol) -> bool {
    if symbol.region != Region::TopLevel {
        return symbol.is_test_case();
    }
    if !symbol.is_test() {
        return false;
    }
    let outline = &symbol.file.outline;
    let is_named_as_test = files::is_test(file_name(symbol.path())) && !files::shares_fixtures(symbol.path());
    is_named_as_test
        || conventions::is_program(outline)
        || !outline.blocks.is_empty()
        || outline.symbols().any(|(index, _)| Symbol::defined(&symbol.file, index).is_test_case())
}
