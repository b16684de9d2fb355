//! `press callers` and `press callees`.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Output, write_json, write_notes};
use crate::query::Symbol;
use crate::query::calls::{self, Branch, Direction, Tree};
use crate::workspace::Workspace;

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

impl Calls {
    pub fn run(self, direction: Direction, out: &mut Output) -> Result<()> {
        let tree = Workspace::here()?.ask(|code| calls::tree(code, &self.symbol, direction, self.depth))?;
        match self.format {
            Format::Dot => dot(&tree, direction, out)?,
            Format::Text if self.json => rows(&tree, out)?,
            Format::Text => text(&tree, out)?,
        }
        write_notes(out, &tree.notes)
    }
}

fn text(tree: &Tree, out: &mut Output) -> Result<()> {
    writeln!(out, "{} {}", tree.root.place(), tree.root.name())?;
    for Branch { symbol, depth, lines, repeated, .. } in &tree.branches {
        let indent = "  ".repeat(usize::from(*depth));
        let lines = lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        let repeat = if *repeated { " (repeat)" } else { "" };
        writeln!(out, "{indent}{} {} (at {lines}){repeat}", symbol.place(), symbol.name())?;
    }
    Ok(())
}

fn rows(tree: &Tree, out: &mut Output) -> Result<()> {
    for Branch { from, symbol, depth, lines, repeated } in &tree.branches {
        let mut row = symbol.json();
        (row["depth"], row["call_lines"]) = ((*depth).into(), lines.as_slice().into());
        (row["repeated"], row["via"]) = ((*repeated).into(), from.name().into());
        write_json(out, &row)?;
    }
    Ok(())
}

fn dot(tree: &Tree, direction: Direction, out: &mut Output) -> Result<()> {
    let escaped = |text: String| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let first_met = tree.branches.iter().filter(|branch| !branch.repeated).map(|branch| &branch.symbol);
    let nodes: Vec<(&Symbol, usize)> = std::iter::once(&tree.root).chain(first_met).zip(1..).collect();
    writeln!(out, "digraph calls {{")?;
    for (symbol, number) in &nodes {
        writeln!(out, "  n{number} [label=\"{}\\n{}\"];", escaped(symbol.name()), escaped(symbol.place()))?;
    }
    let numbers: FxHashMap<_, usize> = nodes.iter().map(|(symbol, number)| (symbol.key(), *number)).collect();
    for Branch { from, symbol, .. } in &tree.branches {
        let (caller, callee) = if direction == Direction::Callers { (symbol, from) } else { (from, symbol) };
        writeln!(out, "  n{} -> n{};", numbers[&caller.key()], numbers[&callee.key()])?;
    }
    Ok(writeln!(out, "}}")?)
}
