//! The callers and callees that a skeleton names, made ready so that the hook need not load the graph.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::resolve::{Resolved, Target, Unit};
use crate::files::is_test;
use crate::syntax::references::Role;

const NAMES_IN_HINT: usize = 3;

#[derive(Debug, Serialize, Deserialize)]
pub struct Hint {
    pub definition: u32,
    pub callees: Neighbours,
    pub callers: Neighbours,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Neighbours {
    /// The first few.
    pub names: Vec<String>,
    pub count: usize,
}

/// A definition of one file, and what it calls.
pub(super) type Call = (u32, Target);

/// A skeleton hides nested functions, so their calls count as those of the function around them.
pub(super) fn calls(unit: &Unit, resolved: &[Resolved]) -> Vec<Call> {
    let called =
        unit.references.mentions.iter().zip(resolved).filter(|(mention, _)| mention.role == Role::Call);
    let call =
        |byte: u32, callee: Target| Some((unit.outline.outer(unit.outline.definition_at(byte)?), callee));
    called.filter_map(|(mention, resolved)| call(mention.byte, resolved.called?)).collect()
}

/// Each unit's hints, in order of definition. `calls` has an entry for each unit.
pub(super) fn of<'a>(units: &'a [Unit], calls: &[Vec<Call>]) -> impl Iterator<Item = Vec<Hint>> + use<'a> {
    let mut neighbours: FxHashMap<Target, [Vec<Target>; 2]> = FxHashMap::default();
    let mut files: Vec<usize> = (0..units.len()).collect();
    files.sort_by_cached_key(|&file| is_test(&units[file].path));
    for file in files {
        for &(definition, callee) in &calls[file] {
            let caller = Target { file: file as u32, definition };
            let is_local = units[callee.file as usize].outline.definition(callee.definition).local;
            let callees = &mut neighbours.entry(caller).or_default()[0];
            if caller != callee && !is_local && !callees.contains(&callee) {
                callees.push(callee);
                neighbours.entry(callee).or_default()[1].push(caller);
            }
        }
    }
    units.iter().enumerate().map(move |(file, unit)| {
        let hint = |(definition, _)| {
            let from = Target { file: file as u32, definition };
            let [callees, callers] = neighbours.get(&from)?.each_ref().map(|all| Neighbours {
                names: all.iter().take(NAMES_IN_HINT).map(|&other| name_from(units, from, other)).collect(),
                count: all.len(),
            });
            Some(Hint { definition, callees, callers })
        };
        unit.outline.symbols().filter_map(hint).collect()
    })
}

/// A sibling needs no qualifier.
fn name_from(units: &[Unit], from: Target, other: Target) -> String {
    let outline = &units[other.file as usize].outline;
    let definition = outline.definition(other.definition);
    let is_sibling =
        from.file == other.file && outline.definition(from.definition).parent == definition.parent;
    match definition.parent.filter(|_| !is_sibling) {
        Some(parent) => format!("{}.{}", outline.definition(parent).name, definition.name),
        None => definition.name.clone(),
    }
}
