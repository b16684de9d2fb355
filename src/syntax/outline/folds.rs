//! Which lines a skeleton may hide. A line is shown unless a query recognised it.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::span::Span;
use crate::syntax::model::outline::{Definition, Fold, Folded, Kind};
use crate::syntax::parse::nesting::Nesting;
use crate::syntax::parse::nodes::rows;
use crate::syntax::parse::{Node, Parsed};

/// A body of this many lines is not folded, as the marker would cost as much.
const SHORT_BODY_LINES: usize = 3;
/// A shorter function is never taken for a factory, as folding it hides little.
const MIN_FACTORY_LINES: usize = 60;

pub struct Folding {
    pub folds: Vec<Fold>,
    /// The lines that must stay, beside those with the names of definitions.
    pub pinned: Vec<RangeInclusive<u32>>,
}

/// Each step overrides those before it, so the lines that must be shown come last.
pub fn find(
    parsed: &Parsed<'_>,
    lines: &[&str],
    definitions: &[Definition],
    spans: &[Span],
    routes: &[RangeInclusive<u32>],
) -> Folding {
    let mut folder = Folder::new(parsed, lines, definitions, spans);
    folder.fold_values();
    folder.fold_bodies();
    folder.fold_comments();
    folder.fold_imports();
    folder.show_names();
    for lines in routes {
        folder.set(*lines.start() as usize - 1..*lines.end() as usize, None);
    }
    let mut pinned = Vec::new();
    for rows in folder.pinned_rows() {
        pinned.push(rows.start as u32 + 1..=rows.end as u32);
        folder.set(rows, None);
    }
    Folding { folds: folder.folds(), pinned }
}

/// For each definition, whether it is a function that folds as a whole. A factory does not: that is a long function
/// which is mostly other functions, and it is opened as a class is.
fn closed_functions(definitions: &[Definition]) -> Vec<bool> {
    let mut inner_counts = vec![0; definitions.len()];
    let mut inner_lines = vec![0; definitions.len()];
    for inner in definitions.iter().filter(|it| it.kind.is_function() || it.kind.is_type()) {
        if let Some(parent) = inner.parent {
            inner_counts[parent as usize] += 1;
            inner_lines[parent as usize] += inner.lines().count();
        }
    }
    let is_closed = |(index, definition): (usize, &Definition)| {
        let lines = definition.lines().count();
        let is_factory =
            lines >= MIN_FACTORY_LINES && inner_counts[index] > 1 && inner_lines[index] * 2 > lines;
        definition.kind.is_function() && !is_factory
    };
    definitions.iter().enumerate().map(is_closed).collect()
}

struct Folder<'a> {
    parsed: &'a Parsed<'a>,
    lines: &'a [&'a str],
    definitions: &'a [Definition],
    spans: &'a [Span],
    /// For each definition, whether it is a function that folds as a whole.
    is_closed: Vec<bool>,
    /// The indexes of the definitions that are inside no such function.
    outer: Vec<usize>,
    /// The bytes of the closed functions among those, in order.
    closed_bytes: Vec<Range<usize>>,
    /// For each row, what it is folded as.
    hidden: Vec<Option<Folded>>,
}

impl<'a> Folder<'a> {
    fn new(
        parsed: &'a Parsed<'a>,
        lines: &'a [&'a str],
        definitions: &'a [Definition],
        spans: &'a [Span],
    ) -> Self {
        let is_closed = closed_functions(definitions);
        let mut is_enclosed: Vec<bool> = Vec::with_capacity(definitions.len());
        for definition in definitions {
            is_enclosed
                .push(definition.parent.is_some_and(|it| is_enclosed[it as usize] || is_closed[it as usize]));
        }
        let outer: Vec<usize> = (0..definitions.len()).filter(|&index| !is_enclosed[index]).collect();
        let closed_bytes = outer
            .iter()
            .filter(|&&index| is_closed[index])
            .map(|&index| spans[index].bytes.clone())
            .collect();
        Self {
            parsed,
            lines,
            definitions,
            spans,
            is_closed,
            outer,
            closed_bytes,
            hidden: vec![None; lines.len()],
        }
    }

    fn set(&mut self, rows: Range<usize>, content: Option<Folded>) {
        let end = rows.end.min(self.hidden.len());
        self.hidden[rows.start.min(end)..end].fill(content);
    }

    /// The nodes with a capture, less those that a closed function's own fold covers.
    fn outside_functions(&self, capture: &str) -> Vec<Node<'a>> {
        let mut nodes = self.parsed.nodes(capture);
        nodes.retain(|node| {
            let before = self.closed_bytes.partition_point(|bytes| bytes.start < node.start_byte());
            before == 0 || self.closed_bytes[before - 1].end <= node.start_byte()
        });
        nodes
    }

    /// Whether rows are worth folding. A last line that only closes brackets does not count.
    fn is_long(&self, rows: &Range<usize>) -> bool {
        let last = rows.end.checked_sub(1).and_then(|row| self.lines.get(row));
        let only_closes = last.is_some_and(|last| !last.contains(char::is_alphanumeric));
        rows.len() > SHORT_BODY_LINES + usize::from(only_closes)
    }

    fn fold_values(&mut self) {
        for node in self.outside_functions("value") {
            let after_first = rows(node).start + 1..rows(node).end;
            if self.is_long(&after_first) {
                self.set(after_first, Some(Folded::Value));
            }
        }
    }

    fn fold_bodies(&mut self) {
        for index in self.outer.clone() {
            let definition = &self.definitions[index];
            if definition.kind == Kind::Component {
                continue;
            }
            let body = definition.body_line as usize - 1..definition.end_line as usize;
            let has_code = self.is_closed[index]
                || matches!(definition.kind, Kind::Variable | Kind::Constant | Kind::Macro);
            // A type keeps its members even inside a macro call or a statement that is folded.
            self.set(definition.start_line as usize - 1..body.end, None);
            if has_code && self.is_long(&body) {
                self.set(body, Some(Folded::Body(index as u32)));
            }
        }
    }

    fn fold_comments(&mut self) {
        for capture in ["comment", "docstring"] {
            for node in self.outside_functions(capture) {
                self.set(whole_rows(self.lines, node), Some(Folded::Comment));
            }
        }
    }

    /// An import's attributes fold with it. Left behind, one would seem to belong to the next definition.
    fn fold_imports(&mut self) {
        let decorations = self.parsed.nodes("decoration");
        let start_by_end: FxHashMap<usize, usize> =
            decorations.into_iter().map(|node| (rows(node).end, rows(node).start)).collect();
        for node in self.outside_functions("import") {
            let mut rows = whole_rows(self.lines, node);
            if rows.is_empty() {
                continue;
            }
            while let Some(&start) = start_by_end.get(&rows.start) {
                rows.start = start;
            }
            self.set(rows, Some(Folded::Imports));
        }
    }

    /// Shows each definition's name, and the first line of its doc.
    fn show_names(&mut self) {
        for index in self.outer.clone() {
            let definition = &self.definitions[index];
            for line in [Some(definition.line), definition.doc_line].into_iter().flatten() {
                self.set(line as usize - 1..line as usize, None);
            }
        }
    }

    fn pinned_rows(&self) -> Vec<Range<usize>> {
        let mut pinned = Vec::new();
        for landmark in self.outside_functions("landmark") {
            let row = landmark.start_position().row;
            pinned.push(row..row + 1);
        }
        // A macro may move an item out of the function that it is written in.
        let macros = Nesting::of(self.parsed.nodes("embedded.inner"));
        for (definition, span) in self.definitions.iter().zip(self.spans) {
            if macros.around(span.name_byte).is_some() {
                pinned.push(definition.line as usize - 1..definition.line as usize);
            }
        }
        // A macro with a syntax of its own, such as `bitflags!`, may define more than could be parsed.
        for arguments in self.outside_functions("embedded.inner") {
            if self.holds_definition(arguments)
                && let Some(code) = self.parsed.embedded.get(&arguments.id())
            {
                pinned.extend_from_slice(&code.unparsed);
            }
        }
        pinned.extend(self.parsed.unparsed_rows());
        pinned
    }

    fn holds_definition(&self, node: Node<'_>) -> bool {
        let first = self.spans.partition_point(|span| span.bytes.start < node.start_byte());
        self.spans.get(first).is_some_and(|span| span.bytes.start < node.end_byte())
    }

    /// One fold for each run of rows that are hidden alike.
    fn folds(&self) -> Vec<Fold> {
        let mut folds = Vec::new();
        let mut line = 1;
        for run in self.hidden.chunk_by(PartialEq::eq) {
            if let Some(content) = run[0] {
                folds.push(Fold { lines: line..=line + run.len() as u32 - 1, content });
            }
            line += run.len() as u32;
        }
        folds
    }
}

/// The rows that a node shares with nothing else.
pub fn whole_rows(lines: &[&str], node: Node<'_>) -> Range<usize> {
    let start = node.start_position();
    let end = node.end_position();
    let is_blank = |part: Option<&str>| part.is_none_or(|part| part.trim().is_empty());
    let mut whole = rows(node);
    if !is_blank(lines.get(start.row).and_then(|line| line.get(..start.column))) {
        whole.start += 1;
    }
    if end.column > 0 && !is_blank(lines.get(end.row).and_then(|line| line.get(end.column..))) {
        whole.end -= 1;
    }
    whole.start..whole.end.max(whole.start)
}
