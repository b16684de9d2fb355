//! The blocks that a text's indentation shows. They hold where its syntax is broken.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;
use tree_sitter::{Node, Point};

use super::raw::rows;
use crate::lang::language::Language;
use crate::util::data::data_file;
use crate::util::lazy_regex::LazyRegex;
use crate::util::text::indentation;

/// Deeper lines count as part of the line above them.
const MAX_DEPTH: usize = 64;
/// The end of a heredoc is looked for so far.
const MAX_HEREDOC_ROWS: usize = 500;

pub static RULES: LazyLock<Rules> = LazyLock::new(|| data_file!("layout"));

/// The patterns are for a line without its indentation.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// A line that goes on with the block above it, though it is not indented: `}` or `else`.
    continues: LazyRegex,
    /// A line whose indentation says nothing.
    ignored: LazyRegex,
    /// A line that belongs to the block below it, as an annotation does.
    pub leads: LazyRegex,
    /// The opening of a block whose contents are often not indented.
    flat: LazyRegex,
    /// The opening of a heredoc. Its group is the word that ends it.
    heredoc: LazyRegex,
    /// Parts of the kinds of node whose lines may have any indentation.
    verbatim: Vec<String>,
    /// What a block may lack at its end.
    pub closers: Vec<String>,
    /// What may end the first line of a block.
    pub openers: Vec<String>,
}

/// A line, with those that are indented under it and those that close it.
pub struct Block {
    pub rows: Range<usize>,
    pub children: Vec<Block>,
    indentation: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    /// With its indentation.
    Code(usize),
    /// The rest of a string that began above.
    Continued,
    Ignored,
}

impl Block {
    /// The rows that are in none of its children.
    pub fn own_rows(&self) -> Vec<usize> {
        let mut own = Vec::new();
        let mut next = self.rows.start;
        for child in &self.children {
            own.extend(next..child.rows.start);
            next = child.rows.end;
        }
        own.extend(next..self.rows.end);
        own
    }
}

/// What each line is. A quote that is never closed turns the code after it into strings, so the tree's strings may
/// be doubted. The lines come with their repairs, which may have blanked a line's first word, and as they are `written`.
pub fn classify(
    lines: &[&str],
    written: &[&str],
    root: Node<'_>,
    language: &Language,
    trusts_strings: bool,
) -> Vec<Row> {
    let mut classes = Vec::with_capacity(lines.len());
    let mut is_in_directive = false;
    for (line, written) in lines.iter().zip(written) {
        let code = line.trim_start();
        is_in_directive |= language.conditions.directives && code.starts_with('#');
        let is_ignored = is_in_directive || code.is_empty() || RULES.ignored.matches(code);
        classes.push(if is_ignored { Row::Ignored } else { Row::Code(width_of_indentation(written)) });
        is_in_directive &= code.trim_end().ends_with('\\');
    }
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let rows = rows(node).start..rows(node).end.min(lines.len());
        let is_comment = node.kind().contains("comment");
        if rows.len() < 2 {
            continue;
        } else if is_comment
            && matches!(classes[rows.start], Row::Code(_))
            && indentation(written[rows.start]) == node.start_position().column
        {
            classes[rows].fill(Row::Ignored);
        } else if is_comment || (trusts_strings && is_verbatim(node)) {
            let class = if classes[rows.start] == Row::Ignored { Row::Ignored } else { Row::Continued };
            classes[rows.start + 1..rows.end].fill(class);
        } else {
            pending.extend(node.named_children(&mut node.walk()));
        }
    }
    continue_heredocs(lines, &mut classes);
    ignore_flat_blocks(lines, &mut classes);
    classes
}

fn is_verbatim(node: Node<'_>) -> bool {
    RULES.verbatim.iter().any(|it| node.kind().contains(it))
}

/// In columns. A file that mixes tabs with spaces is mostly written for tabs of four.
fn width_of_indentation(line: &str) -> usize {
    line[..indentation(line)].bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum()
}

/// A tree with a large error in it may have none of its heredocs.
fn continue_heredocs(lines: &[&str], classes: &mut [Row]) {
    let opening = RULES.heredoc.compiled().expect("built-in pattern");
    for row in 0..lines.len() {
        if classes[row] == Row::Ignored || !lines[row].contains("<<") {
            continue;
        }
        let Some(found) = opening.captures(lines[row].as_bytes()) else { continue };
        let is_end = |at: &usize| lines[*at].trim().trim_end_matches([';', ',', ')']).as_bytes() == &found[1];
        if let Some(end) = (row + 1..lines.len()).take(MAX_HEREDOC_ROWS).find(is_end) {
            // An opening at the margin is as far out of the layout as its text.
            let first = if lines[row].starts_with("<<") { row } else { row + 1 };
            classes[first..=end].fill(Row::Continued);
        }
    }
}

/// Whether a row starts inside a string or a comment.
pub fn is_in_text(root: Node<'_>, row: usize) -> bool {
    let start = Point::new(row, 0);
    let mut outwards = std::iter::successors(root.descendant_for_point_range(start, start), Node::parent);
    outwards
        .any(|node| node.start_position().row < row && (node.kind().contains("comment") || is_verbatim(node)))
}

/// Takes out the two ends of each block whose contents are not indented.
fn ignore_flat_blocks(lines: &[&str], classes: &mut [Row]) {
    let code: Vec<usize> = (0..lines.len()).filter(|&row| matches!(classes[row], Row::Code(_))).collect();
    let at_margin: Vec<bool> = code.iter().map(|&row| classes[row] == Row::Code(0)).collect();
    let mut open = 0;
    for (index, &row) in code.iter().enumerate().filter(|(index, _)| at_margin[*index]) {
        if RULES.flat.matches(lines[row]) && at_margin.get(index + 1) == Some(&true) {
            open += 1;
        } else if open > 0
            && lines[row].starts_with('}')
            && at_margin[index - 1]
            && (classes[code[index - 1]] == Row::Ignored || !lines[code[index - 1]].trim_end().ends_with('{'))
        {
            open -= 1;
        } else {
            continue;
        }
        classes[row] = Row::Ignored;
    }
}

pub fn blocks(lines: &[&str], classes: &[Row]) -> Vec<Block> {
    Reader { lines, classes, row: 0 }.blocks(0, 0)
}

struct Reader<'a> {
    lines: &'a [&'a str],
    classes: &'a [Row],
    row: usize,
}

impl Reader<'_> {
    /// Moves to the next row of code, and returns its indentation.
    fn next_code(&mut self) -> Option<usize> {
        loop {
            match self.classes.get(self.row)? {
                Row::Code(indentation) => return Some(*indentation),
                Row::Continued | Row::Ignored => self.row += 1,
            }
        }
    }

    fn blocks(&mut self, least_indentation: usize, depth: usize) -> Vec<Block> {
        let mut blocks = Vec::new();
        while let Some(indentation) = self.next_code().filter(|it| *it >= least_indentation) {
            blocks.push(self.block(indentation, depth));
        }
        blocks
    }

    fn block(&mut self, indentation: usize, depth: usize) -> Block {
        let mut block = Block { rows: self.row..self.row, children: Vec::new(), indentation };
        loop {
            self.row += 1;
            while self.classes.get(self.row) == Some(&Row::Continued) {
                self.row += 1;
            }
            block.rows.end = self.row;
            let inner = if depth < MAX_DEPTH { self.blocks(indentation + 1, depth + 1) } else { Vec::new() };
            if let Some(last) = inner.last() {
                block.rows.end = last.rows.end;
                // Lines that are indented more than the body, and come before it, are the rest of the heading.
                let body = last.indentation;
                block.children.extend(inner.into_iter().skip_while(|it| it.indentation > body));
            }
            let goes_on = self.next_code() == Some(indentation)
                && RULES.continues.matches(self.lines[self.row].trim_start());
            if !goes_on {
                return block;
            }
        }
    }
}
