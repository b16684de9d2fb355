//! `press callers` and `press callees`: a tree of resolved calls.

use std::collections::VecDeque;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::grouped;
use super::symbol::Symbol;
use super::usage::Use;
use crate::syntax::model::outline::{Kind, Region};
use crate::syntax::model::references::Role;
use crate::util::text::counted;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Callers,
    Callees,
}

pub struct Tree {
    pub root: Symbol,
    /// Depth first.
    pub branches: Vec<Branch>,
    pub notes: Vec<String>,
}

/// A line of the tree.
pub struct Branch {
    pub from: Symbol,
    pub symbol: Symbol,
    pub depth: u16,
    /// Of the calls, in the caller's file.
    pub lines: Vec<u32>,
    /// It is expanded at another place in the tree.
    pub repeated: bool,
}

/// A call outside every function is the file's own.
fn caller(call: &Use) -> Symbol {
    let user = call.user();
    if user.is_kind(|kind| kind != Kind::Impl) { user } else { Symbol { region: Region::TopLevel, ..user } }
}

/// Callers by path, callees in the order of their calls. Each comes with the lines of the calls.
fn neighbours(code: &Code, twins: &[Symbol], direction: Direction) -> Result<Vec<(Symbol, Vec<u32>)>> {
    let mut calls: Vec<(Symbol, u32)> = Vec::new();
    if direction == Direction::Callers {
        let uses = code.uses_of(twins)?;
        calls
            .extend(uses.iter().filter(|(it, _)| it.role == Role::Call).map(|(it, _)| (caller(it), it.line)));
        calls.sort_by(|(a, _), (b, _)| a.key().cmp(&b.key()));
    } else {
        let links = code.links(&twins[0].file)?;
        for link in
            twins.iter().flat_map(|twin| twin.own_links(&links)).filter(|link| link.role == Role::Call)
        {
            if let Some(target) = links.target(link) {
                calls.extend(code.definition(target)?.map(|callee| (callee, link.line)));
            }
        }
    }
    let with_lines = |(other, calls): (Symbol, Vec<(Symbol, u32)>)| {
        let mut lines: Vec<u32> = calls.into_iter().map(|(_, line)| line).collect();
        lines.dedup();
        (other, lines)
    };
    Ok(grouped(calls, |(other, _)| other.clone()).into_iter().map(with_lines).collect())
}

/// Each symbol is expanded once, where it is nearest the root. The root stands for all its `overloads`.
fn branches(
    code: &Code,
    root: &Symbol,
    overloads: &[Symbol],
    direction: Direction,
    most: u16,
) -> Result<Vec<Branch>> {
    let mut reached = FxHashSet::from_iter([root.clone()]);
    let mut below: FxHashMap<Symbol, Vec<Branch>> = FxHashMap::default();
    let mut queue = VecDeque::from([(root.clone(), 0)]);
    while let Some((from, depth)) = queue.pop_front().filter(|(_, depth)| *depth < most) {
        for (symbol, lines) in
            neighbours(code, if depth == 0 { overloads } else { std::slice::from_ref(&from) }, direction)?
        {
            let repeated = !reached.insert(symbol.clone());
            if !repeated {
                queue.push_back((symbol.clone(), depth + 1));
            }
            let branch = Branch { from: from.clone(), symbol, depth: depth + 1, lines, repeated };
            below.entry(from.clone()).or_default().push(branch);
        }
    }
    let mut take = |from: &Symbol| below.remove(from).into_iter().flatten().rev();
    let (mut tree, mut pending) = (Vec::new(), take(root).collect::<Vec<_>>());
    while let Some(branch) = pending.pop() {
        if !branch.repeated {
            pending.extend(take(&branch.symbol));
        }
        tree.push(branch);
    }
    Ok(tree)
}

pub fn tree(code: &Code, wanted: &str, direction: Direction, depth: u16) -> Result<Tree> {
    let named = code.only(wanted)?;
    // Overloads are one symbol. It is shown as the one with the most edges.
    let mut by_degree = Vec::new();
    for twin in named.0.iter().filter(|_| named.0.len() > 1) {
        let [callers, callees] = [Direction::Callers, Direction::Callees]
            .map(|way| neighbours(code, std::slice::from_ref(twin), way));
        by_degree.push(((callers?.len(), callees?.len()), twin));
    }
    let root = by_degree
        .into_iter()
        .max_by_key(|(degree, _)| *degree)
        .map_or(named.first(), |(_, twin)| twin)
        .clone();
    let branches = branches(code, &root, &named.0, direction, depth)?;

    let mut notes = Vec::new();
    if direction == Direction::Callers {
        if let Some(class) = code.constructed(&root)? {
            notes.push(format!(
                "calls that construct the class are under `press callers {}:{}`",
                class.path(),
                class.name()
            ));
        }
        let usage = code.usage(&named)?;
        let indirect: usize = usage.indirect.iter().map(|(_, uses)| uses.len()).sum();
        let others = usage.direct.iter().filter(|it| it.role != Role::Call).count() + indirect;
        let rest = format!(
            "{} and {}",
            counted(others, "other use"),
            counted(usage.unresolved.len(), "unresolved place")
        );
        if branches.is_empty() {
            notes.push(format!("no resolved calls, {rest}. `press uses {wanted}` lists them"));
        } else if others + usage.unresolved.len() > 0 {
            notes.push(format!("also {rest}. `press uses {wanted}` lists them"));
        }
    } else {
        if branches.is_empty() {
            notes.push(
                "no resolved calls. Macro calls, and calls on a value of unknown type, are not in the graph"
                    .into(),
            );
        }
        let nested = root.children().iter().filter(|it| it.is_kind(Kind::is_function)).count();
        if nested > 0 && root.is_kind(|kind| !kind.is_type()) {
            notes.push(format!(
                "the calls of its {} are under their own names",
                counted(nested, "nested function")
            ));
        }
    }
    notes.extend(code.withheld_note());
    Ok(Tree { root, branches, notes })
}
