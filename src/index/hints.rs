//! The callers and callees that a skeleton names, made ready so that the hook need not load the graph.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::lang::files::is_test;
use crate::resolve::{Database, DefId, FileId, ResolvedMention};
use crate::syntax::model::mentions::{Mention, Role};
use crate::syntax::model::outline::{DefinitionKey, Outline};
use crate::syntax::model::references::Label;
use crate::util::hash::{ContentHash, NameHash, PathHash};

const NAMES_IN_HINT: usize = 3;

/// What a skeleton says beside one folded function.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hint {
    pub definition: u32,
    pub callees: Neighbours,
    pub callers: Neighbours,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Neighbours {
    /// The names of the first few.
    pub names: Vec<String>,
    /// The file of each of those.
    paths: Vec<String>,
    pub count: usize,
}

impl Hint {
    /// Leaves only the names that are defined in files which pass a test. The others are still counted.
    pub fn keep_to(hints: &mut [Self], may_name: impl Fn(&str) -> bool) {
        let mut verdicts: FxHashMap<String, bool> = FxHashMap::default();
        for neighbours in hints.iter_mut().flat_map(|hint| [&mut hint.callees, &mut hint.callers]) {
            let names = std::mem::take(&mut neighbours.names);
            let paths = std::mem::take(&mut neighbours.paths);
            for (name, path) in names.into_iter().zip(paths) {
                if *verdicts.entry(path).or_insert_with_key(|path| may_name(path)) {
                    neighbours.names.push(name);
                }
            }
        }
    }
}

impl Neighbours {
    fn add(&mut self, db: &Database<'_>, neighbour: &Neighbour) {
        if self.count < NAMES_IN_HINT
            && let Some(file) = db.file_with(neighbour.file)
        {
            self.names.push(neighbour.name.to_string());
            self.paths.push(db.source(file).path.to_owned());
        }
        self.count += 1;
    }
}

/// All the callers and callees of one file's definitions. They are stored, so that an edit to another file has to
/// replace only the callers that it gave.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct FileNeighbours {
    callees: Vec<Neighbour>,
    callers: Vec<Neighbour>,
    /// For each file that this one calls into, a hash of the callers that it gives that file.
    outgoing: Vec<(PathHash, ContentHash)>,
}

impl FileNeighbours {
    /// In order of definition. `file` is the one whose neighbours these are.
    pub fn hints(&self, db: &Database<'_>, file: FileId) -> Vec<Hint> {
        let mut by_key: FxHashMap<DefinitionKey, (Neighbours, Neighbours)> = FxHashMap::default();
        for callee in &self.callees {
            by_key.entry(callee.of).or_default().0.add(db, callee);
        }
        for caller in &self.callers {
            by_key.entry(caller.of).or_default().1.add(db, caller);
        }
        let hint = |(definition, label): (u32, &Label)| {
            let (callees, callers) = by_key.remove(&label.key)?;
            Some(Hint { definition, callees, callers })
        };
        (0..).zip(&db.references(file).labels).filter_map(hint).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Neighbour {
    /// The definition that has this neighbour.
    of: DefinitionKey,
    /// The neighbour's own file.
    file: PathHash,
    name: Box<str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    caller: DefId,
    callee: DefId,
    /// Both have the same owner, so a hint leaves the owner's name out.
    are_siblings: bool,
}

/// The calls that one file makes, in order, each once.
pub(super) struct Calls(Vec<Call>);

/// The changes to the hints, after some files were resolved.
pub(super) struct HintUpdate<'a> {
    db: &'a Database<'a>,
    /// The calls of each file that was resolved.
    made: &'a BTreeMap<FileId, Calls>,
    /// The same calls, by the callee's file.
    received: FxHashMap<FileId, Vec<&'a Call>>,
    /// Whether each file that was resolved is a test.
    are_tests: FxHashMap<FileId, bool>,
    /// The files whose hints may have changed.
    pub affected: BTreeSet<FileId>,
}

impl Calls {
    /// A skeleton hides nested functions, so their calls count as those of the function around them.
    pub fn of(
        db: &Database<'_>,
        file: FileId,
        outline: &Outline,
        mentions: &[Mention],
        resolved: &[ResolvedMention],
    ) -> Self {
        let owner = |it: DefId| outline.definition(it.definition).owner();
        let mut calls = Vec::new();
        let mut known = FxHashSet::default();
        for (mention, resolved) in mentions.iter().zip(resolved) {
            if resolved.role == Role::Call
                && let Some(callee) = resolved.called
                && let Some(innermost) = outline.definition_at(mention.byte)
            {
                let caller = DefId { file, definition: outline.outer(innermost) };
                let is_local = db.label(callee).local;
                let are_siblings = callee.file == file && owner(caller) == owner(callee);
                let call = Call { caller, callee, are_siblings };
                if caller != callee && !is_local && known.insert(call) {
                    calls.push(call);
                }
            }
        }
        Self(calls)
    }
}

impl<'a> HintUpdate<'a> {
    /// `gone` are the paths that are no longer indexed, and `stored` gives a path's neighbours before this update.
    pub fn of(
        db: &'a Database<'a>,
        made: &'a BTreeMap<FileId, Calls>,
        gone: &[&str],
        stored: &dyn Fn(&str) -> FileNeighbours,
    ) -> Self {
        let are_tests = made.keys().map(|&file| (file, is_test(db.source(file).path))).collect();
        let mut update = Self {
            db,
            made,
            received: FxHashMap::default(),
            are_tests,
            affected: made.keys().copied().collect(),
        };
        for call in made.values().flat_map(|calls| &calls.0) {
            update.received.entry(call.callee.file).or_default().push(call);
        }
        if made.len() == db.files().len() {
            return update;
        }
        for (&file, calls) in made {
            let before = stored(db.source(file).path).outgoing;
            update.add_affected(before, update.outgoing(calls));
        }
        for path in gone {
            update.add_affected(stored(path).outgoing, Vec::new());
        }
        update
    }

    /// Adds the files that get other callers from one file than they did before.
    fn add_affected(&mut self, before: Vec<(PathHash, ContentHash)>, after: Vec<(PathHash, ContentHash)>) {
        for (path, _) in BTreeSet::from_iter(before).symmetric_difference(&BTreeSet::from_iter(after)) {
            if let Some(file) = self.db.file_with(*path) {
                self.affected.insert(file);
            }
        }
    }

    /// How a hint names one end of a call.
    fn name(&self, call: &Call, end: DefId) -> &'a str {
        let label = self.db.label(end);
        if call.are_siblings { label.own_name() } else { &label.name }
    }

    fn outgoing(&self, calls: &Calls) -> Vec<(PathHash, ContentHash)> {
        let mut outgoing = BTreeMap::new();
        for call in &calls.0 {
            let digest = outgoing
                .entry(self.db.source(call.callee.file).path_hash)
                .or_insert_with(|| ContentHash::of(""));
            *digest =
                digest.with(self.db.label(call.callee).key).with(NameHash::of(self.name(call, call.caller)));
        }
        outgoing.into_iter().collect()
    }

    /// Brings a file's stored neighbours up to date.
    pub fn neighbours(&self, file: FileId, mut all: FileNeighbours) -> FileNeighbours {
        let neighbour = |call: &Call, of: DefId, other: DefId| Neighbour {
            of: self.db.label(of).key,
            file: self.db.source(other.file).path_hash,
            name: self.name(call, other).into(),
        };
        if let Some(calls) = self.made.get(&file) {
            all.callees = calls.0.iter().map(|call| neighbour(call, call.caller, call.callee)).collect();
            all.outgoing = self.outgoing(calls);
        }
        // The callers from files that are gone or were resolved again give way to the new ones.
        all.callers
            .retain(|it| self.db.file_with(it.file).is_some_and(|caller| !self.made.contains_key(&caller)));
        let received = self.received.get(&file).into_iter().flatten();
        all.callers.extend(received.map(|call| neighbour(call, call.callee, call.caller)));
        // They are in order of path, with tests last.
        let mut others_are_tests = FxHashMap::default();
        let mut is_in_test = |file: FileId| match self.are_tests.get(&file) {
            Some(&known) => known,
            None => *others_are_tests.entry(file).or_insert_with(|| is_test(self.db.source(file).path)),
        };
        all.callers.sort_by_cached_key(|it| {
            let caller = self.db.file_with(it.file);
            (caller.is_some_and(&mut is_in_test), caller)
        });
        all
    }
}
