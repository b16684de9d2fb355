//! `press callees A --to B`: the shortest ways in which one definition comes to call another.

use anyhow::Result;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::calls::{CallGraph, Calls, Direction, Neighbour, Outcome, callees, one_symbol};
use super::code::Code;
use super::note::Note;
use super::symbol::Symbol;
use super::usage::Use;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Kind;

/// For each symbol that has been reached, those one step nearer to the start that lead to it, with their lines.
type Sources = FxHashMap<Symbol, Vec<(Symbol, Vec<u32>)>>;

/// The graph has only what lies on a shortest path.
pub fn call_paths(code: &Code, from: &str, to: &str, max_depth: u16) -> Result<Outcome> {
    let (starts, ends) = match (one_symbol(code, from)?, one_symbol(code, to)?) {
        (Ok(starts), Ok(ends)) => (starts, ends),
        (Err(notes), _) | (_, Err(notes)) => return Ok(Outcome::NoOneSymbol(notes)),
    };
    let root = starts.first().clone();
    let mut sources = Sources::default();
    let mut level = vec![root.clone()];
    let mut arrived = Vec::new();
    for _ in 0..max_depth {
        let mut next = Vec::new();
        let mut new = Sources::default();
        for symbol in &level {
            for Neighbour { symbol: callee, call_lines } in
                steps(code, if *symbol == root { &starts.0 } else { std::slice::from_ref(symbol) })?
            {
                if sources.contains_key(&callee) || (starts.contains(&callee) && !ends.contains(&callee)) {
                    continue;
                }
                if !new.contains_key(&callee) {
                    next.push(callee.clone());
                }
                new.entry(callee).or_default().push((symbol.clone(), call_lines));
            }
        }
        sources.extend(new);
        arrived.extend(next.iter().filter(|it| ends.contains(it)).cloned());
        if !arrived.is_empty() || next.is_empty() {
            break;
        }
        level = next;
    }
    let mut graph = graph_of(&root, arrived, &sources);
    if graph.graph.edge_count() == 0 {
        graph.notes.push(Note::NoCallPath { from: from.into(), to: to.into() });
    }
    graph.notes.extend(Note::of_unlinked([&root, ends.first()]));
    graph.notes.extend(code.lookup_notes(false));
    Ok(Outcome::Found(graph))
}

/// What running some definitions may run next. With no line it is no call: an override that takes its place, a class's
/// constructor, or a function inside it.
fn steps(code: &Code, symbols: &[Symbol]) -> Result<Vec<Neighbour>> {
    let mut all = callees(code, symbols)?;
    let mut others: Vec<Symbol> = Vec::new();
    for symbol in symbols {
        others.extend(
            symbol
                .children()
                .into_iter()
                .filter(|it| it.is_constructor() || (it.is_local() && it.is_kind(Kind::is_function))),
        );
    }
    if symbols.iter().any(Symbol::is_member) {
        others
            .extend(code.direct_uses(symbols)?.iter().filter(|it| it.role == Role::Override).map(Use::user));
    }
    others.retain(|other| all.iter().all(|it| it.symbol != *other));
    all.extend(others.into_iter().map(|symbol| Neighbour { symbol, call_lines: Vec::new() }));
    Ok(all)
}

fn graph_of(root: &Symbol, mut pending: Vec<Symbol>, sources: &Sources) -> CallGraph {
    let mut graph = DiGraph::new();
    let root_node = graph.add_node(root.clone());
    let mut nodes: FxHashMap<Symbol, NodeIndex> = FxHashMap::from_iter([(root.clone(), root_node)]);
    for end in &pending {
        nodes.entry(end.clone()).or_insert_with(|| graph.add_node(end.clone()));
    }
    while let Some(symbol) = pending.pop() {
        for (position, (caller, lines)) in sources[&symbol].iter().enumerate() {
            let caller_node = *nodes.entry(caller.clone()).or_insert_with(|| {
                pending.push(caller.clone());
                graph.add_node(caller.clone())
            });
            // The tree goes on from the first edge that leads to a symbol, and never again from the root.
            let is_repeat = position > 0 || symbol == *root;
            graph.add_edge(caller_node, nodes[&symbol], Calls { lines: lines.clone(), is_repeat });
        }
    }
    CallGraph { graph, root: root_node, direction: Direction::Callees, notes: Vec::new() }
}
