//! Builds a project's index in this process, and reads its call graph.
//!
//! No other test of the resolver or the index names an item of the library.

use press::index::{Current, build};
use press::store::Store;

use crate::sandbox::Sandbox;

/// A call, and the definition that it reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub path: String,
    pub line: u32,
    /// The definition around the call. `None` at the top of a file.
    pub caller: Option<String>,
    pub target_path: String,
    pub target_line: u32,
    /// A qualified name. Where a file has several definitions of it, `f#2` is the second.
    pub target: String,
}

#[derive(Debug, PartialEq)]
pub struct Graph {
    /// The paths of the files that were parsed.
    pub files: Vec<String>,
    pub edges: Vec<Edge>,
    /// What a skeleton would say of each file's callers and callees. It is stored apart from the edges.
    hints: Vec<String>,
}

impl Graph {
    /// The first call builds the sandbox's index, and each later one updates it.
    pub fn of(sandbox: &Sandbox) -> Self {
        let store = Store::scratch(sandbox.store.clone());
        let (_, index) = build(&store, &store.project(sandbox.project.clone()), false, &|_| {}).unwrap();
        let edges = index.code.iter().flat_map(|path| edges_from(&index, path)).collect();
        let hints = index.code.iter().map(|path| format!("{:?}", index.snapshot.hints(path))).collect();
        Self { files: index.code, edges, hints }
    }
}

fn edges_from(Current { snapshot, .. }: &Current, path: &str) -> Vec<Edge> {
    let (_, outline) = snapshot.outline(path).unwrap();
    let links = snapshot.links(snapshot.links_of(path).unwrap()).unwrap();
    let mut edges = Vec::new();
    for (call, (target_path, key)) in links.calls() {
        let (_, target_outline) = snapshot.outline(target_path).unwrap();
        let target_index = target_outline.keys().iter().position(|it| *it == key).unwrap() as u32;
        let mut target = target_outline.qualified_name(target_index);
        let namesakes: Vec<u32> = target_outline
            .symbols()
            .map(|(index, _)| index)
            .filter(|&index| target_outline.qualified_name(index) == target)
            .collect();
        if namesakes.len() > 1 {
            let position = namesakes.iter().position(|&index| index == target_index).unwrap();
            target = format!("{target}#{}", position + 1);
        }
        edges.push(Edge {
            path: path.to_owned(),
            line: call.line,
            caller: outline.definition_at(call.byte).map(|index| outline.qualified_name(index)),
            target_path: target_path.to_owned(),
            target_line: target_outline.definition(target_index).line,
            target,
        });
    }
    edges
}
