//! The answer of `press callers` and `press callees`: a tree, or a graph in Graphviz's dot language.

use petgraph::dot::{Config, Dot};
use serde_json::Value;

use super::audience::Style;
use super::lists::all_of;
use super::symbol::{name, place};
use super::{Answer, symbol};
use crate::query::Note;
use crate::query::calls::{Branch, CallGraph, Direction};

impl Answer for CallGraph {
    fn text(&self, _: Style) -> String {
        let root = &self.graph[self.root];
        let mut text = format!("{} {}\n", place(root), name(root));
        for Branch { parent, symbol, calls, depth } in self.tree() {
            let indent = "  ".repeat(depth);
            let repeat = if calls.is_repeat { " (repeat)" } else { "" };
            let how = match &calls.lines[..] {
                [] if symbol.parent().as_ref() == Some(parent) => "part of it".into(),
                [] => "overrides it".into(),
                lines => format!("at {}", all_of(lines)),
            };
            text += &format!("{indent}{} {} ({how}){repeat}\n", place(symbol), name(symbol));
        }
        text
    }

    fn rows(&self, _: Style) -> Vec<Value> {
        let mut rows = Vec::new();
        for branch in self.tree() {
            let mut row = symbol::fields(branch.symbol);
            row["depth"] = branch.depth.into();
            row["call_lines"] = branch.calls.lines.as_slice().into();
            row["repeated"] = branch.calls.is_repeat.into();
            row["via"] = name(branch.parent).into();
            rows.push(row);
        }
        rows
    }

    fn side_notes(&self) -> &[Note] {
        &self.notes
    }
}

/// Each arrow leads from a caller to its callee.
pub fn dot(calls: &CallGraph) -> String {
    let mut labelled =
        calls.graph.map(|_, symbol| format!("{}\n{}\n", name(symbol), place(symbol)), |_, _| "");
    if calls.direction == Direction::Callers {
        labelled.reverse();
    }
    let body = Dot::with_config(&labelled, &[Config::GraphContentOnly, Config::EdgeNoLabel]);
    format!("digraph calls {{\n{body}}}\n")
}
