//! `press callers` and `press callees`.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use anyhow::{Result, bail};
use petgraph::Direction;
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

use super::workspace::Workspace;
use super::{Output, warn, write_json};
use crate::index::graph::{CallGraph, Symbol};
use crate::syntax::language::Dialect;

#[derive(clap::Args)]
pub struct Calls {
    /// name, Type.name, path:name or path:line
    symbol: String,
    /// How many calls away to go
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    depth: u16,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Print JSON Lines, a row for each line of the tree below its root
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Dot,
}

/// A line of the tree.
struct Branch<'a> {
    from: NodeIndex,
    node: NodeIndex,
    depth: u16,
    lines: &'a [u32],
    /// It is expanded at another place in the tree.
    repeated: bool,
}

impl Calls {
    pub fn run(self, direction: Direction, out: &mut Output) -> Result<()> {
        let files = Workspace::here()?.index()?.files()?;
        let graph = CallGraph::of(&files);
        let root = self.root(&graph)?;
        let tree = tree(&graph, root, direction, self.depth);
        if self.format == Format::Dot {
            return dot(&graph, root, &tree, direction, out);
        }
        if !self.json {
            writeln!(out, "{} {}", graph.symbol(root).place(), graph.symbol(root).name())?;
        }
        match constructed_class(graph.symbol(root)).filter(|_| direction == Direction::Incoming) {
            Some(class) => {
                warn(format_args!("calls that construct the class are under `press callers {class}`"))
            }
            None if tree.is_empty() => warn(
                "no resolved calls. Macro calls, and calls on a value of unknown type, are not in the graph, so also search for the name",
            ),
            None => {}
        }
        for Branch { from, node, depth, lines, repeated } in tree {
            let symbol = graph.symbol(node);
            if self.json {
                let mut row = symbol.json();
                (row["depth"], row["call_lines"], row["repeated"]) =
                    (depth.into(), lines.into(), repeated.into());
                row["via"] = graph.symbol(from).name().into();
                write_json(out, &row)?;
            } else {
                let (indent, lines) = (
                    "  ".repeat(depth.into()),
                    lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
                );
                writeln!(
                    out,
                    "{indent}{} {} (at {lines}){}",
                    symbol.place(),
                    symbol.name(),
                    if repeated { " (repeat)" } else { "" }
                )?;
            }
        }
        Ok(())
    }

    fn root(&self, graph: &CallGraph<'_>) -> Result<NodeIndex> {
        let mut found = graph.named(&self.symbol);
        // Overloads are one symbol. Calls reach whichever of them has the edges.
        let identity = |node: &NodeIndex| {
            graph.symbol(*node).definition().map(|it| (graph.symbol(*node).path, it.parent, &it.name))
        };
        let degree = |node: NodeIndex| {
            [Direction::Incoming, Direction::Outgoing].map(|way| graph.neighbours(node, way).len())
        };
        if found.iter().all(|node| identity(node) == identity(&found[0])) {
            found = found.iter().copied().max_by_key(|&node| degree(node)).into_iter().collect();
        }
        match found[..] {
            [] => bail!("no symbol is named {0}. Try `press find {0}`", self.symbol),
            [only] => Ok(only),
            _ => {
                let candidates = found.iter().map(|&node| graph.symbol(node)).filter_map(|it| {
                    Some(format!("\n  {} {}  {}", it.place(), it.name(), it.definition()?.signature))
                });
                bail!(
                    "{} is ambiguous. Give one of these as path:name or path:line:{}",
                    self.symbol,
                    candidates.collect::<String>()
                )
            }
        }
    }
}

/// `path:Class`, if the symbol is a constructor.
fn constructed_class(symbol: Symbol<'_>) -> Option<String> {
    let constructor = Dialect::of(symbol.path)?.language.names.constructor.as_ref()?;
    let class = symbol.definition().filter(|it| it.name == *constructor)?.parent?;
    Some(format!("{}:{}", symbol.path, symbol.outline.qualified_name(class)))
}

/// Each symbol is expanded once, where it is nearest the root.
fn tree<'a>(graph: &'a CallGraph<'_>, root: NodeIndex, direction: Direction, most: u16) -> Vec<Branch<'a>> {
    let mut reached_from = FxHashMap::from_iter([(root, None)]);
    let mut queue = VecDeque::from([(root, 0)]);
    while let Some((node, depth)) = queue.pop_front().filter(|(_, depth)| *depth < most) {
        for (next, _) in graph.neighbours(node, direction) {
            if let Entry::Vacant(first) = reached_from.entry(next) {
                first.insert(Some(node));
                queue.push_back((next, depth + 1));
            }
        }
    }
    let below = |from: NodeIndex, depth: u16| {
        let reached_from = &reached_from;
        let branch = move |(node, lines)| Branch {
            from,
            node,
            depth: depth + 1,
            lines,
            repeated: reached_from[&node] != Some(from),
        };
        graph.neighbours(from, direction).into_iter().rev().map(branch)
    };
    let (mut tree, mut pending) = (Vec::new(), below(root, 0).collect::<Vec<_>>());
    while let Some(branch) = pending.pop() {
        if !branch.repeated && branch.depth < most {
            pending.extend(below(branch.node, branch.depth));
        }
        tree.push(branch);
    }
    tree
}

fn dot(
    graph: &CallGraph<'_>,
    root: NodeIndex,
    tree: &[Branch<'_>],
    direction: Direction,
    out: &mut Output,
) -> Result<()> {
    let escaped = |text: String| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    writeln!(out, "digraph calls {{")?;
    for node in
        std::iter::once(root).chain(tree.iter().filter(|branch| !branch.repeated).map(|branch| branch.node))
    {
        let symbol = graph.symbol(node);
        writeln!(
            out,
            "  n{} [label=\"{}\\n{}\"];",
            node.index(),
            escaped(symbol.name()),
            escaped(symbol.place())
        )?;
    }
    for Branch { from, node, .. } in tree {
        let (caller, callee) = if direction == Direction::Incoming { (node, from) } else { (from, node) };
        writeln!(out, "  n{} -> n{};", caller.index(), callee.index())?;
    }
    Ok(writeln!(out, "}}")?)
}
