//! What is stored of the call graph for each file, so that one file's part can be read alone.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::resolve::{Target, Unit};
use crate::files::is_test;

const NAMES_IN_HINT: usize = 3;

/// A resolved call site. Definitions are indexes into their file's outline.
#[derive(Debug, Serialize, Deserialize)]
pub struct Edge {
    pub line: u32,
    pub name: String,
    /// `None` at the top of the file.
    pub caller: Option<u32>,
    pub callee_path: String,
    pub callee: u32,
}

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

/// Each unit's edges, and its hints in order of definition. `targets` has an entry for each call site.
pub fn of<'a>(
    units: &'a [Unit],
    targets: &'a [Vec<Option<Target>>],
) -> impl Iterator<Item = (Vec<Edge>, Vec<Hint>)> + 'a {
    let calls = |file: usize| {
        units[file]
            .references
            .calls
            .iter()
            .zip(&targets[file])
            .filter_map(|(call, target)| Some((call, (*target)?)))
    };
    let mut neighbours: FxHashMap<Target, [Vec<Target>; 2]> = FxHashMap::default();
    let mut files: Vec<usize> = (0..units.len()).collect();
    files.sort_by_cached_key(|&file| is_test(&units[file].path));
    for file in files {
        for (call, callee) in calls(file) {
            let Some(caller) = call.caller.map(|definition| Target { file: file as u32, definition }) else {
                continue;
            };
            let is_local = units[callee.file as usize].outline.definition(callee.definition).local;
            let callees = &mut neighbours.entry(caller).or_default()[0];
            if caller != callee && !is_local && !callees.contains(&callee) {
                callees.push(callee);
                neighbours.entry(callee).or_default()[1].push(caller);
            }
        }
    }
    units.iter().enumerate().map(move |(file, unit)| {
        let edges = calls(file).map(|(call, target)| Edge {
            line: call.line,
            name: call.name.clone(),
            caller: call.caller,
            callee_path: units[target.file as usize].path.clone(),
            callee: target.definition,
        });
        let hint = |(definition, _)| {
            let from = Target { file: file as u32, definition };
            let [callees, callers] = neighbours.get(&from)?.each_ref().map(|all| Neighbours {
                names: all.iter().take(NAMES_IN_HINT).map(|&other| name_from(units, from, other)).collect(),
                count: all.len(),
            });
            Some(Hint { definition, callees, callers })
        };
        (edges.collect(), unit.outline.symbols().filter_map(hint).collect())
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
