//! Builds a project's index in this process, and reads its call graph.
//!
//! No other test of the resolver or the index names an item of the library.

use std::fs;
use std::path::PathBuf;

use press::index::{Current, build};
use press::store::Store;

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

/// A temporary project with a store of its own.
pub struct Project {
    _folder: tempfile::TempDir,
    root: PathBuf,
    store: Store,
}

impl Project {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let root = top.join("project");
        fs::create_dir_all(root.join(".git")).unwrap();
        Self { _folder: folder, root, store: Store::scratch(top.join("store")) }
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    /// The first call builds the index, and each later one updates it.
    pub fn graph(&self) -> Graph {
        self.graph_in(&self.store)
    }

    /// From a build in an empty store. The project's own index stays as it is.
    pub fn cold_graph(&self) -> Graph {
        let folder = tempfile::tempdir().unwrap();
        self.graph_in(&Store::scratch(folder.path().to_owned()))
    }

    fn graph_in(&self, store: &Store) -> Graph {
        let (_, index) = build(store, &store.project(self.root.clone()), false, &|_, _| {}).unwrap();
        let edges = index.files.iter().flat_map(|path| edges_from(&index, path)).collect();
        let hints = index.files.iter().map(|path| format!("{:?}", index.snapshot.hints(path))).collect();
        Graph { files: index.files, edges, hints }
    }
}

fn edges_from(Current { snapshot, .. }: &Current, path: &str) -> Vec<Edge> {
    let (_, outline) = snapshot.outline(path).unwrap();
    let links = snapshot.links(snapshot.links_of(path).unwrap()).unwrap();
    let mut edges = Vec::new();
    for (call, (target_path, target_index)) in links.calls() {
        let (_, target_outline) = snapshot.outline(target_path).unwrap();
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
