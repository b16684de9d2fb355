//! `press map`: the definitions that a newcomer would read first.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::conventions;
use super::coverage::Coverage;
use super::symbol::Symbol;
use crate::index::links::Target;
use crate::lang::files;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Region;

const DAMPING: f64 = 0.85;
const PAGE_RANK_ROUNDS: usize = 30;
/// A use from another file says more about what matters than one from the same file, or from a test.
const SAME_FILE_WEIGHT: f64 = 0.3;
const TEST_WEIGHT: f64 = 0.1;
/// Past this length, a longer definition is no more worth reading.
const MAX_LINES: usize = 400;
/// For private definitions, and those in examples and benchmarks.
const MINOR_WEIGHT: f64 = 0.5;

pub struct Map {
    /// The best first. SQL comes after code, and tests come last.
    pub ranked: Vec<Ranked>,
    pub coverage: Coverage,
}

pub struct Ranked {
    pub symbol: Symbol,
    pub rank: f64,
}

/// Has a node for the top of each file and for each definition outside a function. An edge leads from a user to
/// what it uses, and its weight is how much that use counts.
type UseGraph = DiGraph<Symbol, f64>;

/// `inside` keeps to one file or folder. The ranks still come from the whole project.
pub fn map(code: &Code, inside: Option<&str>) -> Result<Map> {
    let scope = code.scope(inside)?;
    let paths = code.index.paths(|path| Path::new(path).starts_with(&scope));
    let graph = use_graph(code)?;
    let out_degrees: Vec<usize> = graph.node_indices().map(|node| graph.edges(node).count()).collect();
    let centrality = page_rank(&graph, &out_degrees);

    let mut ranked = Vec::new();
    for (node, symbol) in graph.node_weights().enumerate() {
        if symbol.definition().is_some() && paths.binary_search(&symbol.path()).is_ok() {
            ranked.push(Ranked {
                symbol: symbol.clone(),
                rank: rank(symbol, centrality[node], out_degrees[node]),
            });
        }
    }
    let tier = |it: &Ranked| (it.symbol.is_test(), it.symbol.is_beside_code());
    ranked.sort_by(|a, b| tier(a).cmp(&tier(b)).then(b.rank.total_cmp(&a.rank)));
    Ok(Map { ranked, coverage: code.coverage() })
}

fn use_graph(code: &Code) -> Result<UseGraph> {
    let files = code.files()?;
    let mut graph = UseGraph::new();
    let mut tops = Vec::new();
    let mut by_target: FxHashMap<Target<'_>, NodeIndex> = FxHashMap::default();
    for file in &files {
        let outside_functions = file.outline.symbols().filter(|(_, definition)| !definition.local);
        tops.push(graph.add_node(Symbol { file: file.clone(), region: Region::TopLevel }));
        for (index, _) in outside_functions {
            by_target.insert((&file.path, file.key_of(index)), graph.add_node(Symbol::defined(file, index)));
        }
    }
    let is_test: Vec<bool> = graph.node_weights().map(Symbol::is_test).collect();
    for (file, top) in files.iter().zip(tops) {
        let links = code.links(file)?;
        let mut edges = Vec::new();
        for link in &links.links {
            if !matches!(link.role, Role::Definition | Role::Import)
                && let Some(target) = links.target(link)
                && let Some(&used) = by_target.get(&target)
            {
                let outer = file.outline.definition_at(link.byte).map(|index| file.outline.outer(index));
                let user =
                    *outer.and_then(|index| by_target.get(&(&file.path, file.key_of(index)))).unwrap_or(&top);
                if user != used {
                    edges.push((user, used));
                }
            }
        }
        edges.sort_unstable();
        edges.dedup();
        for (user, used) in edges {
            let weight = if is_test[user.index()] {
                TEST_WEIGHT
            } else if Rc::ptr_eq(file, &graph[used].file) {
                SAME_FILE_WEIGHT
            } else {
                1.0
            };
            graph.add_edge(user, used, weight);
        }
    }
    Ok(graph)
}

/// By node index. petgraph's own `page_rank` ignores weights, and each of its rounds compares every pair of nodes.
/// On django's 13,000 definitions it takes ten seconds, where the whole of `press map` takes a fraction of one.
fn page_rank(graph: &UseGraph, out_degrees: &[usize]) -> Vec<f64> {
    let mut ranks = vec![1.0; graph.node_count()];
    for _ in 0..PAGE_RANK_ROUNDS {
        let mut next = vec![1.0 - DAMPING; graph.node_count()];
        for edge in graph.edge_references() {
            let user = edge.source().index();
            let share = DAMPING * ranks[user] / out_degrees[user] as f64;
            next[edge.target().index()] += share * edge.weight();
        }
        ranks = next;
    }
    ranks
}

/// Centrality alone would put a helper such as `isString` first. What is worth reading is also long, and uses
/// many other definitions.
fn rank(symbol: &Symbol, centrality: f64, definitions_used: usize) -> f64 {
    let is_minor =
        symbol.own_name().is_some_and(conventions::looks_private) || files::is_peripheral(symbol.path());
    let weight = if is_minor { MINOR_WEIGHT } else { 1.0 };
    let by_centrality = centrality.powf(0.8).ln_1p();
    let by_length = (symbol.line_count().min(MAX_LINES) as f64).ln_1p().powf(1.5);
    let by_uses = (4.0 + definitions_used as f64).ln().sqrt();
    weight * by_centrality * by_length * by_uses
}
