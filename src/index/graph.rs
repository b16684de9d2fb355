//! The whole call graph in memory, for the commands that query it.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::snapshot::IndexedFile;
use crate::files::is_test;
use crate::syntax::outline::{Definition, Outline};

const DAMPING: f64 = 0.85;
const RANK_ROUNDS: usize = 30;
/// A call from another file says more about what matters than one from next door, or from a test.
const SAME_FILE_WEIGHT: f64 = 0.3;
const TEST_WEIGHT: f64 = 0.1;

/// A definition, or with no `index` the code at the top of a file.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub path: &'a str,
    pub outline: &'a Outline,
    pub index: Option<u32>,
}

/// An edge holds the lines of the calls, in its caller's file.
pub struct CallGraph<'a>(DiGraph<Symbol<'a>, Vec<u32>>);

impl<'a> Symbol<'a> {
    pub fn definition(&self) -> Option<&'a Definition> {
        self.index.map(|index| self.outline.definition(index))
    }

    pub fn name(&self) -> String {
        self.index.map_or("(top level)".into(), |index| self.outline.qualified_name(index))
    }

    pub fn is_test(&self) -> bool {
        let mut parents = std::iter::successors(self.definition(), |it| {
            it.parent.map(|parent| self.outline.definition(parent))
        })
        .skip(1);
        is_test(self.path) || parents.any(|parent| is_test(&parent.name))
    }
}

impl<'a> CallGraph<'a> {
    pub fn of(files: &'a [IndexedFile]) -> Self {
        let mut graph = DiGraph::<Symbol<'a>, Vec<u32>>::new();
        let mut nodes = FxHashMap::default();
        for IndexedFile { path, outline, .. } in files {
            for index in [None].into_iter().chain(outline.symbols().map(|(index, _)| Some(index))) {
                nodes.insert((path.as_str(), index), graph.add_node(Symbol { path, outline, index }));
            }
        }
        for file in files {
            for edge in &file.edges {
                let caller = nodes
                    .get(&(file.path.as_str(), edge.caller))
                    .unwrap_or(&nodes[&(file.path.as_str(), None)]);
                let Some(&callee) = nodes.get(&(edge.callee_path.as_str(), Some(edge.callee))) else {
                    continue;
                };
                let calls = graph
                    .find_edge(*caller, callee)
                    .unwrap_or_else(|| graph.add_edge(*caller, callee, Vec::new()));
                if graph[calls].last() != Some(&edge.line) {
                    graph[calls].push(edge.line);
                }
            }
        }
        Self(graph)
    }

    pub fn symbol(&self, node: NodeIndex) -> Symbol<'a> {
        self.0[node]
    }

    /// `name`, `Type.name` or `path:name`, where the path may be a tail and the name a line number.
    pub fn named(&self, wanted: &str) -> Vec<NodeIndex> {
        let wanted = wanted.replace("::", ".");
        let (path, name) = wanted.rsplit_once(':').unwrap_or(("", &wanted));
        let path = path.strip_prefix("./").unwrap_or(path);
        let line: Option<u32> = name.split('-').next().and_then(|start| start.parse().ok());
        let matches = |symbol: &Symbol<'_>| {
            let in_path = path.is_empty()
                || symbol.path.strip_suffix(path).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
            in_path
                && symbol.index.is_some_and(|index| {
                    line.map_or_else(
                        || symbol.outline.is_named(index, name),
                        |line| symbol.outline.enclosing(line) == Some(index),
                    )
                })
        };
        let found: Vec<_> = self.0.node_indices().filter(|&node| matches(&self.0[node])).collect();
        if found.is_empty() && path.is_empty() {
            return self.in_module(name);
        }
        // Otherwise a function could not be told from a method of its name in the same file.
        let exact: Vec<_> = found
            .iter()
            .copied()
            .filter(|&node| self.0[node].path == path && self.0[node].name() == name)
            .collect();
        if exact.is_empty() { found } else { exact }
    }

    /// `json.loads`, as code spells it: the first part is a folder or file on the symbol's path.
    fn in_module(&self, wanted: &str) -> Vec<NodeIndex> {
        let Some((module, rest)) = wanted.split_once('.') else { return Vec::new() };
        let mut found = self.named(rest);
        found
            .retain(|&node| self.0[node].path.split(['/', '.']).any(|part| part.replace('-', "_") == module));
        found
    }

    /// Callers by path, callees in the order of their calls. Each comes with the lines of the calls.
    pub fn neighbours(&self, node: NodeIndex, direction: Direction) -> Vec<(NodeIndex, &[u32])> {
        let other = |source, target| if direction == Direction::Incoming { source } else { target };
        let mut found: Vec<_> = self
            .0
            .edges_directed(node, direction)
            .map(|edge| (other(edge.source(), edge.target()), edge.weight().as_slice()))
            .collect();
        found.sort_by_key(|&(other, lines)| {
            (lines.first().filter(|_| direction == Direction::Outgoing), other)
        });
        found
    }

    /// Definitions by PageRank, tests last. petgraph's own PageRank is quadratic in the nodes.
    pub fn by_centrality(&self) -> Vec<(Symbol<'a>, f64)> {
        let graph = &self.0;
        let tests: Vec<bool> = graph.node_weights().map(Symbol::is_test).collect();
        let mut ranks = vec![1.0; graph.node_count()];
        for _ in 0..RANK_ROUNDS {
            let mut next = vec![1.0 - DAMPING; ranks.len()];
            for caller in graph.node_indices() {
                let share = DAMPING * ranks[caller.index()] / graph.neighbors(caller).count().max(1) as f64;
                for callee in graph.neighbors(caller).filter(|callee| *callee != caller) {
                    next[callee.index()] += share
                        * match () {
                            () if tests[caller.index()] => TEST_WEIGHT,
                            () if graph[caller].path == graph[callee].path => SAME_FILE_WEIGHT,
                            () => 1.0,
                        };
                }
            }
            ranks = next;
        }
        let mut nodes: Vec<_> = graph
            .node_indices()
            .filter(|&node| graph[node].definition().is_some_and(|it| !it.local))
            .collect();
        nodes.sort_by(|a, b| {
            tests[a.index()].cmp(&tests[b.index()]).then(ranks[b.index()].total_cmp(&ranks[a.index()]))
        });
        nodes.into_iter().map(|node| (graph[node], ranks[node.index()])).collect()
    }
}
