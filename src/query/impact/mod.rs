//! `press impact`: what changed, what reaches it, and the tests to run.

mod by_text;
mod changes;
mod fingerprint;
mod frontier;
mod misfit;
mod reach;
mod requests;
mod runner;
mod selection;

use std::collections::BTreeSet;

use anyhow::Result;

use super::code::Code;
use super::conventions;
use super::coverage::Unsearched;
use super::likely_uses::LikelyUses;
use super::note::Note;
use super::symbol::Symbol;
use super::terms::TermFiles;
use crate::project::{Base, ChangedSource, File};
use crate::util::groups::grouped;
pub use changes::{Changed, Deleted};
use changes::{Changes, Placement};
pub use frontier::Reached;
pub use misfit::{Misfit, Reason};
pub use reach::Dangling;
use reach::Reach;
pub use runner::Command;
use selection::Tests;

/// The commands are for so many of the likeliest test files.
pub const MAX_FILES_RUN: usize = 20;
const MAX_NAMES_NOTED: usize = 4;

pub struct Impact {
    /// What the files were compared with.
    pub base: Base,
    pub misfits: Vec<Misfit>,
    pub changed: Vec<Changed>,
    pub deleted: Vec<Deleted>,
    pub dangling: Vec<Dangling>,
    /// The places in templates, settings and code without links that have the name of a changed definition.
    pub named: Vec<Dangling>,
    /// The code outside tests that reaches a change, nearest first.
    pub users: Vec<Reached>,
    /// The tests that reach a change, the likeliest file's first. The top of a file stands for all its tests.
    pub tests: Vec<Reached>,
    pub commands: Vec<Command>,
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
    let term_files = TermFiles::new(code);
    let misfits = misfit::misfits(&term_files, &changes)?;
    let mut reach = Reach::of(&term_files, &changes)?;
    let tests = Tests::of(&reach.reached, &changes);
    let test_files = grouped(&tests.listed, |it| it.symbol.path());
    let test_files: Vec<&File> =
        test_files.iter().take(MAX_FILES_RUN).map(|(_, all)| &*all[0].symbol.file).collect();
    let commands = runner::commands(code, &test_files)?;
    let mut unsearched = Unsearched::default();
    let deleted_names =
        changes.deleted.iter().filter(|it| it.placement != Placement::Impl).map(|it| it.own_name.as_str());
    reach.dangling.extend(in_other_files(code, deleted_names, &mut unsearched)?);
    // Nothing outside code can name what is new, or inside a function, or a test.
    let is_nameable =
        |it: &&Changed| !it.is_new && !it.symbol.is_local() && !it.symbol.is_test() && !it.symbol.is_impl();
    let nameable: Vec<&Symbol> = changes.changed.iter().filter(is_nameable).map(|it| &it.symbol).collect();
    let mut named = Vec::new();
    let mut likely = LikelyUses::default();
    for found in in_other_files(code, nameable.iter().filter_map(|it| it.own_name()), &mut unsearched)? {
        let is_namesake = |it: &&&Symbol| it.own_name().and_then(conventions::word_for) == Some(&found.name);
        let mut is_likely = false;
        for symbol in nameable.iter().filter(is_namesake) {
            is_likely = is_likely || likely.includes(code, &found.place, symbol)?;
        }
        if is_likely {
            named.push(found);
        }
    }
    reach.dangling.retain(|it| {
        !misfits.iter().any(|misfit| misfit.path == it.place.path() && misfit.line == it.place.line)
    });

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
    if matches!(files.base, Base::Range(_)) && !changes.changed.is_empty() {
        notes.push(Note::RangeAsOfNow);
    }
    for (name, all) in grouped(&reach.unfollowed, |it| &it.name).into_iter().take(MAX_NAMES_NOTED) {
        let places = all.iter().map(|it| (it.place.path().to_owned(), it.place.line)).collect();
        notes.push(Note::UnresolvedReach { name: name.clone(), places });
    }
    if !tests.remote.is_empty() {
        notes.push(Note::RemoteTests(tests.remote));
    }
    notes.extend(Note::of_unlinked(changes.changed.iter().map(|it| &it.symbol)));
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

    let is_user = |it: &&Reached| it.way.distance > 0 && !it.symbol.is_test() && !it.symbol.is_impl();
    Ok(Impact {
        base: files.base,
        misfits,
        changed: changes.changed,
        deleted: changes.deleted,
        dangling: reach.dangling,
        named,
        users: reach.reached.iter().filter(is_user).cloned().collect(),
        tests: tests.listed,
        commands,
        has_withheld: code.has_withheld(),
        notes,
    })
}

/// The uses that no longer fit, given some files' earlier texts.
pub fn misfits(code: &Code, sources: Vec<ChangedSource>) -> Result<Vec<Misfit>> {
    misfit::misfits(&TermFiles::new(code), &Changes::of(code, sources)?)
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
