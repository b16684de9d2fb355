//! The callers and callees that a skeleton names, made ready so that the hook need not load the graph.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::lang::files::is_test;
use crate::resolve::{FileId, Resolved, Target, World};
use crate::syntax::model::outline::Outline;
use crate::syntax::model::references::{Mention, Role};
use crate::util::hash::NameHash;

const NAMES_IN_HINT: usize = 3;

#[derive(Debug, Serialize, Deserialize)]
pub struct Hint {
    pub definition: u32,
    pub callees: Neighbours,
    pub callers: Neighbours,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Neighbours {
    /// The first few.
    pub names: Vec<String>,
    /// The file of each.
    paths: Vec<String>,
    pub count: usize,
}

impl Hint {
    /// Leaves only the names that are defined in files which pass a test. The others are still counted.
    pub fn keep_to(hints: &mut [Self], may_name: impl Fn(&str) -> bool) {
        let mut verdicts: FxHashMap<String, bool> = FxHashMap::default();
        for neighbours in hints.iter_mut().flat_map(|hint| [&mut hint.callees, &mut hint.callers]) {
            let names = std::mem::take(&mut neighbours.names);
            for (name, path) in names.into_iter().zip(std::mem::take(&mut neighbours.paths)) {
                if *verdicts.entry(path).or_insert_with_key(|path| may_name(path)) {
                    neighbours.names.push(name);
                }
            }
        }
    }
}

/// All the neighbours of one file's definitions. They are stored, so that an edit changes only its own part of them.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Adjacent {
    callees: Vec<Neighbour>,
    callers: Vec<Neighbour>,
    /// For each file that this one calls into, a hash of the callers that it gave it.
    given: Vec<(NameHash, NameHash)>,
}

#[derive(Serialize, Deserialize)]
struct Neighbour {
    /// The definition that has this neighbour.
    of: u32,
    /// The key of the neighbour's file.
    file: NameHash,
    name: Box<str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    caller: Target,
    callee: Target,
    /// Then neither needs its owner's name.
    are_siblings: bool,
}

/// Those that one file makes, in order, each once.
pub(super) struct Calls(Vec<Call>);

/// The changes to the hints, after some files were resolved.
pub(super) struct Update<'a> {
    world: &'a World<'a>,
    made: &'a BTreeMap<FileId, Calls>,
    received: FxHashMap<FileId, Vec<&'a Call>>,
    /// The files whose hints may have changed.
    pub affected: BTreeSet<FileId>,
}

impl Calls {
    /// A skeleton hides nested functions, so their calls count as those of the function around them.
    pub fn of(
        world: &World<'_>,
        file: FileId,
        outline: &Outline,
        mentions: &[Mention],
        resolved: &[Resolved],
    ) -> Self {
        let call = |(mention, resolved): (&Mention, &Resolved)| {
            let callee = resolved.called.filter(|_| resolved.role == Role::Call)?;
            let caller = Target { file, definition: outline.outer(outline.definition_at(mention.byte)?) };
            let owner = |it: Target| outline.definition(it.definition).owner();
            let is_local = world.references(callee.file).labels[callee.definition as usize].local;
            let are_siblings = callee.file == file && owner(caller) == owner(callee);
            (caller != callee && !is_local).then_some(Call { caller, callee, are_siblings })
        };
        let mut known = FxHashSet::default();
        Self(mentions.iter().zip(resolved).filter_map(call).filter(|call| known.insert(*call)).collect())
    }
}

impl<'a> Update<'a> {
    /// `made` has the calls of each file that was resolved, and `gone` the paths that are no longer indexed.
    pub fn of(
        world: &'a World<'a>,
        made: &'a BTreeMap<FileId, Calls>,
        gone: &[&str],
        stored: &dyn Fn(&str) -> Option<Adjacent>,
    ) -> Self {
        let mut update =
            Self { world, made, received: FxHashMap::default(), affected: made.keys().copied().collect() };
        for call in made.values().flat_map(|calls| &calls.0) {
            update.received.entry(call.callee.file).or_default().push(call);
        }
        if made.len() < world.files().len() {
            let resolved = made.iter().map(|(&file, calls)| (world.source(file).path, update.given(calls)));
            let mut keys = Vec::new();
            for (path, now) in resolved.chain(gone.iter().map(|&path| (path, Vec::new()))) {
                let before = BTreeSet::from_iter(stored(path).unwrap_or_default().given);
                keys.extend(before.symmetric_difference(&BTreeSet::from_iter(now)).map(|(file, _)| *file));
            }
            update.affected.extend(keys.into_iter().filter_map(|key| world.file_with(key)));
        }
        update
    }

    fn name(&self, call: &Call, end: Target) -> &'a str {
        let label = &self.world.references(end.file).labels[end.definition as usize];
        if call.are_siblings { label.own_name() } else { &label.name }
    }

    fn given(&self, calls: &Calls) -> Vec<(NameHash, NameHash)> {
        let mut given = BTreeMap::new();
        for call in &calls.0 {
            let key = self.world.source(call.callee.file).key;
            let hash = given.entry(key).or_insert(key);
            *hash = hash.with(call.callee.definition).with(NameHash::of(self.name(call, call.caller)));
        }
        given.into_iter().collect()
    }

    /// A file's neighbours as they are now, and its hints in order of definition.
    pub fn of_file(&self, file: FileId, mut all: Adjacent) -> (Adjacent, Vec<Hint>) {
        let neighbour = |call: &Call, of: Target, other: Target| Neighbour {
            of: of.definition,
            file: self.world.source(other.file).key,
            name: self.name(call, other).into(),
        };
        if let Some(calls) = self.made.get(&file) {
            all.callees = calls.0.iter().map(|call| neighbour(call, call.caller, call.callee)).collect();
            all.given = self.given(calls);
        }
        all.callers.retain(|it| {
            self.world.file_with(it.file).is_some_and(|caller| !self.made.contains_key(&caller))
        });
        let received = self.received.get(&file).into_iter().flatten();
        all.callers.extend(received.map(|call| neighbour(call, call.callee, call.caller)));
        let mut tests = FxHashMap::default();
        all.callers.sort_by_cached_key(|it| {
            let caller = self.world.file_with(it.file);
            (
                *tests
                    .entry(caller)
                    .or_insert_with(|| caller.is_some_and(|it| is_test(self.world.source(it).path))),
                caller,
            )
        });
        let mut hints: BTreeMap<u32, [Neighbours; 2]> = BTreeMap::new();
        for (side, neighbour) in
            all.callees.iter().map(|it| (0, it)).chain(all.callers.iter().map(|it| (1, it)))
        {
            let list = &mut hints.entry(neighbour.of).or_default()[side];
            if list.count < NAMES_IN_HINT
                && let Some(file) = self.world.file_with(neighbour.file)
            {
                list.names.push(neighbour.name.to_string());
                list.paths.push(self.world.source(file).path.to_owned());
            }
            list.count += 1;
        }
        (
            all,
            hints
                .into_iter()
                .map(|(definition, [callees, callers])| Hint { definition, callees, callers })
                .collect(),
        )
    }
}
