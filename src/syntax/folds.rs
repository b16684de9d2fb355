//! Which lines a skeleton may hide. A line is shown unless a query recognised it.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::model::outline::{Definition, Fold, Folded, Kind};
use super::nesting::Nesting;
use super::nodes::{rows, unparsed_regions};
use super::parse::Parsed;
use super::span::Span;

/// A marker would cost as much as this many lines.
const SHORT_BODY_LINES: usize = 3;
/// A shorter function hides little, whatever is in it.
const MIN_FACTORY_LINES: usize = 60;

struct Rows(Vec<Option<Folded>>);

impl Rows {
    fn set(&mut self, rows: Range<usize>, content: Option<Folded>) {
        let end = rows.end.min(self.0.len());
        self.0[rows.start.min(end)..end].fill(content);
    }
}

/// For each definition, whether it is a function that is mostly other functions, and is opened as a class is.
fn factories(definitions: &[Definition]) -> Vec<bool> {
    let mut inner = vec![(0, 0); definitions.len()];
    for it in definitions.iter().filter(|it| it.kind.is_function() || it.kind.is_type()) {
        if let Some((count, lines)) = it.parent.map(|parent| &mut inner[parent as usize]) {
            (*count, *lines) = (*count + 1, *lines + it.lines().count());
        }
    }
    let is_factory = |(it, (count, lines)): (&Definition, (usize, usize))| {
        let own = it.lines().count();
        it.kind.is_function() && own >= MIN_FACTORY_LINES && count > 1 && lines * 2 > own
    };
    definitions.iter().zip(inner).map(is_factory).collect()
}

/// For each definition, whether it is inside a function that is folded.
fn buried(definitions: &[Definition], factories: &[bool]) -> Vec<bool> {
    let mut buried: Vec<bool> = Vec::with_capacity(definitions.len());
    for it in definitions {
        let buries = |at: usize| buried[at] || (definitions[at].kind.is_function() && !factories[at]);
        buried.push(it.parent.is_some_and(|parent| buries(parent as usize)));
    }
    buried
}

/// The folds, and the lines that must stay beside the names of definitions.
pub fn find(
    parsed: &Parsed<'_>,
    lines: &[&str],
    definitions: &[Definition],
    spans: &[Span],
) -> (Vec<Fold>, Vec<RangeInclusive<u32>>) {
    let factories = factories(definitions);
    let buried = buried(definitions, &factories);
    let mut hidden = Rows(vec![None; lines.len()]);
    let outer = || (0..).zip(definitions.iter().zip(spans)).filter(|(index, _)| !buried[*index as usize]);
    let is_closed = |index: u32| definitions[index as usize].kind.is_function() && !factories[index as usize];
    let functions: Vec<_> =
        outer().filter(|(index, _)| is_closed(*index)).map(|(_, (_, span))| &span.bytes).collect();
    let outside_functions = |capture: &str| {
        parsed.nodes(capture).into_iter().filter(|node| {
            let before = functions.partition_point(|bytes| bytes.start < node.start_byte());
            before == 0 || functions[before - 1].end <= node.start_byte()
        })
    };
    let is_long = |body: &Range<usize>| {
        let closer =
            lines.get(body.end.wrapping_sub(1)).is_some_and(|last| !last.contains(char::is_alphanumeric));
        body.len() > SHORT_BODY_LINES + usize::from(closer)
    };

    for tail in outside_functions("value").map(|node| rows(node).start + 1..rows(node).end).filter(is_long) {
        hidden.set(tail, Some(Folded::Value));
    }
    for (index, (definition, _)) in outer() {
        let body = definition.body_line as usize - 1..definition.end_line as usize;
        let has_code =
            is_closed(index) || matches!(definition.kind, Kind::Variable | Kind::Constant | Kind::Macro);
        // A type keeps its members even inside a macro call or statement that is folded.
        hidden.set(definition.start_line as usize - 1..body.end, None);
        if has_code && is_long(&body) {
            hidden.set(body, Some(Folded::Body(index)));
        }
    }
    for node in outside_functions("comment") {
        hidden.set(whole_rows(lines, node), Some(Folded::Comment));
    }
    for node in outside_functions("docstring") {
        hidden.set(whole_rows(lines, node), Some(Folded::Comment));
    }
    // An attribute left behind would seem to belong to the next definition.
    let decorations: FxHashMap<usize, usize> =
        parsed.nodes("decoration").into_iter().map(|node| (rows(node).end, rows(node).start)).collect();
    for import in outside_functions("import").map(|node| whole_rows(lines, node)) {
        let first = std::iter::successors(Some(import.start), |row| decorations.get(row).copied()).last();
        hidden.set(
            first.filter(|_| !import.is_empty()).unwrap_or(import.start)..import.end,
            Some(Folded::Imports),
        );
    }

    for line in outer().flat_map(|(_, (it, _))| [Some(it.line), it.doc_line]).flatten() {
        hidden.set(line as usize - 1..line as usize, None);
    }
    let landmarks = outside_functions("landmark").map(|node| node.start_position().row);
    // A macro may move an item out of the function that it is written in.
    let macros = Nesting::of(parsed.nodes("embedded.inner"));
    let in_macros = definitions.iter().zip(spans).filter(|(_, span)| macros.around(span.name_byte).is_some());
    let single = landmarks.chain(in_macros.map(|(it, _)| it.line as usize - 1)).map(|row| row..row + 1);
    // A macro with a syntax of its own, such as `bitflags!`, may define more than could be parsed.
    let holds_items = |agent: &Node<'_>| {
        let first = spans.partition_point(|span| span.bytes.start < agent.start_byte());
        spans.get(first).is_some_and(|span| span.bytes.start < agent.end_byte())
    };
    let embedded = outside_functions("embedded.inner")
        .filter(holds_items)
        .filter_map(|agent| parsed.embedded.get(&agent.id()).copied());
    let mut pinned = Vec::new();
    for rows in single.chain(embedded.chain([parsed.root]).flat_map(unparsed_regions)) {
        pinned.push(rows.start as u32 + 1..=rows.end as u32);
        hidden.set(rows, None);
    }

    let mut folds = Vec::new();
    let mut line = 1;
    for run in hidden.0.chunk_by(PartialEq::eq) {
        folds.extend(run[0].map(|content| Fold { lines: line..=line + run.len() as u32 - 1, content }));
        line += run.len() as u32;
    }
    (folds, pinned)
}

/// The rows that a node shares with nothing else.
pub fn whole_rows(lines: &[&str], node: Node<'_>) -> Range<usize> {
    let (start, end) = (node.start_position(), node.end_position());
    let is_blank = |part: Option<&str>| part.is_none_or(|part| part.trim().is_empty());
    let alone_before = is_blank(lines.get(start.row).and_then(|line| line.get(..start.column)));
    let alone_after = end.column == 0 || is_blank(lines.get(end.row).and_then(|line| line.get(end.column..)));
    let first = start.row + usize::from(!alone_before);
    first..(rows(node).end - usize::from(!alone_after)).max(first)
}
