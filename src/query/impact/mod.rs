//! `press impact`: what changed, what reaches it, and the tests to run.

mod changes;
mod fingerprint;
mod reach;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::conventions;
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
    let changes = Changes::of(code, files.sources)?;
    let reach = Reach::of(code, &changes)?;

    let mut notes = Vec::new();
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
    if files.unindexed > 0 {
        notes.push(Note::UnindexedChanges { files: files.unindexed });
    }
    notes.extend(code.coverage().notes(false));

    let is_user = |it: &&Reached| it.distance > 0 && !it.symbol.is_test() && !it.symbol.is_impl();
    Ok(Impact {
        base: files.base,
        changed: changes.changed,
        deleted: changes.deleted,
        dangling: reach.dangling,
        users: reach.reached.iter().filter(is_user).cloned().collect(),
        tests: reach.reached.iter().filter(|it| can_be_run(&it.symbol)).cloned().collect(),
        possible_tests: reach.possible_tests,
        has_withheld: code.has_withheld(),
        notes,
    })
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
