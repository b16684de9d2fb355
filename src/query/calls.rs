//! `press callers` and `press callees`: the graph of resolved calls around one symbol.

use std::collections::VecDeque;
use std::slice;

use anyhow::Result;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::conventions;
use super::coverage::Unsearched;
use super::lookup::Selector;
use super::note::Note;
use super::symbol::{OverloadSet, Symbol};
use super::usage::Use;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::{Kind, Region};
use crate::util::groups::grouped;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Callers,
    Callees,
}

pub enum Outcome {
    Found(CallGraph),
    /// The name does not mean exactly one symbol. The notes say why.
    NoOneSymbol(Vec<Note>),
}

pub struct CallGraph {
    /// Edges lead away from the root, so in a graph of callers they run against the calls.
    pub graph: DiGraph<Symbol, Calls>,
    pub root: NodeIndex,
    pub direction: Direction,
    pub notes: Vec<Note>,
}

/// All the calls between two symbols.
pub struct Calls {
    /// In the caller's file.
    pub lines: Vec<u32>,
    /// Another edge reached the same symbol first, and the tree goes on from there.
    pub is_repeat: bool,
}

/// One line of the graph, drawn as a tree.
pub struct Branch<'a> {
    pub parent: &'a Symbol,
    pub symbol: &'a Symbol,
    pub calls: &'a Calls,
    /// The root's own neighbours are at 1.
    pub depth: usize,
}

impl CallGraph {
    /// Every edge, depth first.
    pub fn tree(&self) -> Vec<Branch<'_>> {
        // petgraph lists a node's edges from the latest to the earliest, which is the order that a stack needs.
        let mut pending: Vec<_> = self.graph.edges(self.root).map(|edge| (edge, 1)).collect();
        let mut branches = Vec::new();
        while let Some((edge, depth)) = pending.pop() {
            let calls = edge.weight();
            if !calls.is_repeat {
                pending.extend(self.graph.edges(edge.target()).map(|next| (next, depth + 1)));
            }
            branches.push(Branch {
                parent: &self.graph[edge.source()],
                symbol: &self.graph[edge.target()],
                calls,
                depth,
            });
        }
        branches
    }
}

/// A caller or a callee.
pub(super) struct Neighbour {
    pub symbol: Symbol,
    pub call_lines: Vec<u32>,
}

pub fn calls(code: &Code, wanted: &str, direction: Direction, max_depth: u16) -> Result<Outcome> {
    let overloads = &match one_symbol(code, wanted)? {
        Ok(overloads) => overloads,
        Err(notes) => return Ok(Outcome::NoOneSymbol(notes)),
    };
    let root = most_connected(code, overloads)?;
    let mut graph = expand(code, root, overloads, direction, max_depth)?;
    let has_calls = graph.graph.edge_count() > 0;
    graph.notes = match direction {
        Direction::Callers => notes_on_callers(code, wanted, root, overloads, has_calls)?,
        Direction::Callees => notes_on_callees(root, has_calls),
    };
    graph.notes.extend(Note::of_unlinked([root]));
    graph.notes.extend(Note::of_irregular(graph.graph.node_weights().map(|it| &*it.file)));
    graph.notes.extend(code.lookup_notes(false));
    Ok(Outcome::Found(graph))
}

/// The notes say why a name does not mean exactly one symbol.
pub(super) fn one_symbol(code: &Code, wanted: &str) -> Result<Result<OverloadSet, Vec<Note>>> {
    let selector = Selector::parse(wanted);
    let mut found = code.lookup(&selector)?;
    if found.len() > 1 {
        let candidates = found.iter().map(|it| it.first().clone()).collect();
        return Ok(Err(vec![Note::AmbiguousSymbol { wanted: wanted.into(), candidates }]));
    }
    match found.pop() {
        Some(only) => Ok(Ok(only)),
        None => Ok(Err([vec![code.explain_miss(&selector)?], code.lookup_notes(true)].concat())),
    }
}

/// The overload that stands for them all: the one with the most callers, and then the most callees.
fn most_connected<'a>(code: &Code, overloads: &'a OverloadSet) -> Result<&'a Symbol> {
    let mut best = overloads.first();
    if overloads.0.len() == 1 {
        return Ok(best);
    }
    let mut best_degree = (0, 0);
    for symbol in &overloads.0 {
        let alone = slice::from_ref(symbol);
        let degree = (callers(code, alone)?.len(), callees(code, alone)?.len());
        if degree >= best_degree {
            best = symbol;
            best_degree = degree;
        }
    }
    Ok(best)
}

/// Reads the graph from the index breadth first, so each symbol is expanded once, where it is nearest the root.
fn expand(
    code: &Code,
    root: &Symbol,
    overloads: &OverloadSet,
    direction: Direction,
    max_depth: u16,
) -> Result<CallGraph> {
    let mut graph = DiGraph::new();
    let root_node = graph.add_node(root.clone());
    let mut nodes = FxHashMap::from_iter([(root.clone(), root_node)]);
    let mut pending = VecDeque::from([(root_node, 0)]);
    while let Some((node, depth)) = pending.pop_front() {
        if depth == max_depth {
            break;
        }
        let symbols = if node == root_node { &overloads.0 } else { slice::from_ref(&graph[node]) };
        let neighbours = match direction {
            Direction::Callers => callers(code, symbols)?,
            Direction::Callees => callees(code, symbols)?,
        };
        for Neighbour { symbol, call_lines } in neighbours {
            let is_repeat = nodes.contains_key(&symbol);
            if !is_repeat {
                let added = graph.add_node(symbol.clone());
                nodes.insert(symbol.clone(), added);
                pending.push_back((added, depth + 1));
            }
            graph.add_edge(node, nodes[&symbol], Calls { lines: call_lines, is_repeat });
        }
    }
    Ok(CallGraph { graph, root: root_node, direction, notes: Vec::new() })
}

/// By path, and then in file order.
fn callers(code: &Code, overloads: &[Symbol]) -> Result<Vec<Neighbour>> {
    let uses = code.direct_uses(overloads)?;
    let mut calls: Vec<(Symbol, u32)> =
        uses.iter().filter(|it| it.role == Role::Call).map(|call| (caller(call), call.line)).collect();
    calls.sort_by(|(a, _), (b, _)| a.key().cmp(&b.key()));
    Ok(by_symbol(calls))
}

/// A call that is outside every function belongs to its file.
fn caller(call: &Use) -> Symbol {
    let user = call.user();
    if user.is_kind(|kind| kind != Kind::Impl) { user } else { Symbol { region: Region::TopLevel, ..user } }
}

/// In the order of their first calls.
pub(super) fn callees(code: &Code, overloads: &[Symbol]) -> Result<Vec<Neighbour>> {
    let mut calls = Vec::new();
    for symbol in overloads {
        let links = code.links(&symbol.file)?;
        for link in symbol.own_links(&links) {
            if link.role == Role::Call
                && let Some(target) = links.target(link)
                && let Some(callee) = code.definition(target)?
            {
                calls.push((callee, link.line));
            }
        }
    }
    Ok(by_symbol(calls))
}

/// Gathers calls, each given as the symbol at its other end and its line.
fn by_symbol(calls: Vec<(Symbol, u32)>) -> Vec<Neighbour> {
    let mut neighbours = Vec::new();
    for (symbol, calls) in grouped(calls, |(symbol, _)| symbol.clone()) {
        let mut call_lines: Vec<u32> = calls.into_iter().map(|(_, line)| line).collect();
        call_lines.dedup();
        neighbours.push(Neighbour { symbol, call_lines });
    }
    neighbours
}

fn notes_on_callers(
    code: &Code,
    wanted: &str,
    root: &Symbol,
    overloads: &OverloadSet,
    has_calls: bool,
) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    if let Some(class) = code.constructed_class(root)? {
        notes.push(Note::CallsUnderClass { class });
    }
    let usage = code.usage(overloads)?;
    let indirect: usize = usage.indirect.iter().map(|it| it.uses.len()).sum();
    let other_uses = usage.direct.iter().filter(|it| it.role != Role::Call).count() + indirect;
    let word = Vec::from_iter(root.own_name().and_then(conventions::word_for));
    let in_other_files = code.in_other_files(&word, &mut Unsearched::default())?;
    let unresolved = usage.unresolved.len() + in_other_files.iter().map(Vec::len).sum::<usize>();
    if !has_calls || other_uses + unresolved > 0 {
        notes.push(Note::UsesBesideCalls { wanted: wanted.into(), has_calls, other_uses, unresolved });
    }
    Ok(notes)
}

fn notes_on_callees(root: &Symbol, has_calls: bool) -> Vec<Note> {
    let mut notes = Vec::new();
    if !has_calls {
        notes.push(Note::NoCallees);
    }
    let count = root.children().iter().filter(|it| it.is_kind(Kind::is_function)).count();
    if count > 0 && root.is_kind(|kind| !kind.is_type()) {
        notes.push(Note::NestedFunctions { count });
    }
    notes
}
