//! The captures of `definitions.scm`, as an outline.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::candidates::{Candidate, candidates, is_local_function};
use super::folds;
use super::nesting::Nesting;
use super::outline::{Block, Definition, Import, Kind, Outline};
use super::parse::{Parsed, child, rows};
use super::span::Span;
use crate::text::{self, abbreviate};

const MAX_SIGNATURE_BYTES: usize = 240;
const MAX_DOC_BYTES: usize = 160;
const MAX_CALLEE_BYTES: usize = 40;

/// What stands alone on a row above a definition.
#[derive(Clone, Copy, PartialEq)]
enum Preamble {
    Decoration,
    Comment,
    Doc,
}

pub fn outline(parsed: &Parsed<'_>) -> (Outline, Vec<Span>) {
    let lines = text::lines(parsed.text);
    let line_starts = text::line_starts(parsed.text);
    let preambles = preambles(parsed, &lines);
    let docstrings: FxHashMap<usize, Node<'_>> =
        parsed.nodes("docstring").into_iter().map(|node| (node.start_byte(), node)).collect();
    let (mut definitions, mut spans) = (Vec::<Definition>::new(), Vec::<Span>::new());
    let mut open: Vec<usize> = Vec::new();
    let code = Nesting::of(parsed.nodes("code"));
    for Candidate { mut kind, node, name, own_name, body, open: opening, function } in candidates(parsed) {
        while open.pop_if(|outer| spans[*outer].bytes.end <= node.start_byte()).is_some() {}
        let parent = open.last().map(|&outer| &definitions[outer]);
        let is_member = parent.is_some_and(|it| matches!(it.kind, Kind::Class | Kind::Impl | Kind::Trait));
        // A variable is a symbol only at the top of a file or of a module inside it.
        let module_body = open
            .last()
            .filter(|&&outer| definitions[outer].kind == Kind::Module)
            .map(|&outer| spans[outer].body_byte);
        let block = code.around(node.start_byte()).map(|block| code.bytes(block));
        if kind == Kind::Variable && block.as_ref().map(|block| block.start) != module_body {
            if !function.zip(block).is_some_and(|(it, block)| is_local_function(parsed, name, it, block.end))
            {
                continue;
            }
            kind = Kind::Function;
        }
        let row = node.start_position().row;
        // What stands above a line belongs to the first definition on it.
        let is_first_on_line = spans.last().is_none_or(|before| before.bytes.start < line_starts[row]);
        let above =
            if is_first_on_line { read_upwards(&preambles, &lines, row) } else { Above::nothing(row) };
        let start_byte = if above.start_row < row { line_starts[above.start_row] } else { node.start_byte() };
        let heading = parsed.text.get(line_starts[above.start_row]..name.start_byte()).unwrap_or_default();
        let body_row = opening.or(body).map_or(rows(node).end, |open| open.start_position().row + 1);
        let docstring = body.and_then(|body| docstrings.get(&body.start_byte()));
        let doc_row =
            docstring.and_then(|node| rows(*node).find(|&row| has_words(&lines, row))).or(above.doc_row);
        let signature_end = body.map_or(node.end_byte(), |body| body.start_byte());
        let signature_end = opening.map_or(signature_end, |open| open.start_byte());
        let is_placeholder = parsed.language.placeholder_names.iter().any(|it| it == parsed.source(name));
        let written =
            parsed.source(own_name.filter(|_| is_placeholder).unwrap_or(name)).trim_matches(['"', '\'']);
        definitions.push(Definition {
            kind: if kind == Kind::Function && is_member { Kind::Method } else { kind },
            name: one_line(if kind == Kind::Impl { type_name(written) } else { written }, MAX_DOC_BYTES),
            parent: open.last().map(|&outer| outer as u32),
            local: parent.is_some_and(|parent| parent.local || parent.kind.is_function()),
            signature: signature(parsed.text.get(node.start_byte()..signature_end).unwrap_or_default()),
            doc: doc_row.map(|row| abbreviate(doc_words(lines[row]), MAX_DOC_BYTES)).unwrap_or_default(),
            line: name.start_position().row as u32 + 1,
            start_line: above.start_row as u32 + 1,
            end_line: rows(node).end as u32,
            comment_line: above.comment_row as u32 + 1,
            body_line: body_row as u32 + 1,
            bytes: start_byte as u32..node.end_byte() as u32,
            marked_test: is_first_on_line
                && parsed.language.test_marks.iter().any(|mark| heading.contains(mark)),
        });
        open.push(spans.len());
        spans.push(Span {
            bytes: node.byte_range(),
            name_byte: name.start_byte(),
            body_byte: signature_end,
            doc_row,
        });
    }
    let import = |node: Node<'_>| Import {
        line: node.start_position().row as u32 + 1,
        module: one_line(
            parsed.source(node).split('{').next().unwrap_or_default().trim_end_matches([':', '*']),
            60,
        ),
    };
    let imports = parsed.nodes("imported").into_iter().map(import).collect();
    let folds = folds::find(parsed, &lines, &definitions, &spans);
    (Outline { definitions, blocks: blocks(parsed), imports, folds }, spans)
}

fn blocks(parsed: &Parsed<'_>) -> Vec<Block> {
    let mut nesting = Nesting::default();
    let block = |arguments: Node<'_>| {
        let before = &parsed.text[..parsed.text.floor_char_boundary(arguments.start_byte())];
        let callee = before.rsplit(|letter| !text::is_word_part(letter) && letter != '.').next();
        let title = child(arguments, None).map_or("", |title| parsed.source(title));
        Block {
            callee: abbreviate(callee.unwrap_or_default(), MAX_CALLEE_BYTES),
            title: one_line(title.get(1..title.len().saturating_sub(1)).unwrap_or_default(), MAX_DOC_BYTES),
            parent: nesting.push(arguments.byte_range()).map(|parent| parent as u32),
            lines: rows(arguments).start as u32 + 1..=rows(arguments).end as u32,
            bytes: arguments.start_byte() as u32..arguments.end_byte() as u32,
        }
    };
    parsed.nodes("titled").into_iter().map(block).collect()
}

/// `&'a mut io::Reader<T>` is `Reader`.
fn type_name(source: &str) -> &str {
    let before_arguments = source.split('<').next().unwrap_or(source);
    text::identifiers(before_arguments).last().unwrap_or(source)
}

fn preambles(parsed: &Parsed<'_>, lines: &[&str]) -> Vec<Option<Preamble>> {
    let mut preambles = vec![None; lines.len() + 1];
    for (capture, preamble) in [("comment", Preamble::Comment), ("decoration", Preamble::Decoration)] {
        for node in parsed.nodes(capture) {
            let is_doc =
                parsed.language.doc_comments.iter().any(|opening| parsed.source(node).starts_with(opening));
            let whole = if preamble == Preamble::Decoration {
                decoration_rows(lines, node)
            } else {
                folds::whole_rows(lines, node)
            };
            if let Some(marked) = preambles.get_mut(whole) {
                marked.fill(Some(if is_doc { Preamble::Doc } else { preamble }));
            }
        }
    }
    preambles
}

/// A decoration may be followed on its last row by a comment, but not by what it decorates.
fn decoration_rows(lines: &[&str], node: Node<'_>) -> Range<usize> {
    let end = node.end_position();
    let rest = lines.get(end.row).and_then(|line| line.get(end.column..)).unwrap_or_default();
    node.start_position().row..end.row + usize::from(!rest.trim_start().starts_with(char::is_alphabetic))
}

/// What stands above a definition's own first row.
struct Above {
    /// Of the first decoration.
    start_row: usize,
    /// Of the first comment or decoration.
    comment_row: usize,
    /// The first of the doc comment that has words on it.
    doc_row: Option<usize>,
}

impl Above {
    fn nothing(row: usize) -> Self {
        Self { start_row: row, comment_row: row, doc_row: None }
    }
}

fn read_upwards(preambles: &[Option<Preamble>], lines: &[&str], row: usize) -> Above {
    let mut found = Above::nothing(row);
    for above in (0..row).rev() {
        match preambles.get(above).copied().flatten() {
            Some(Preamble::Decoration) => found.start_row = above,
            Some(Preamble::Doc) if has_words(lines, above) => found.doc_row = Some(above),
            Some(_) => {}
            None => break,
        }
        found.comment_row = above;
    }
    found
}

fn has_words(lines: &[&str], row: usize) -> bool {
    lines.get(row).is_some_and(|line| doc_words(line).contains(char::is_alphanumeric))
}

fn doc_words(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_prefix(['r', 'u']).filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(line);
    line.trim_start_matches(['/', '*', '"', '\'', ' '])
        .trim_end_matches("*/")
        .trim_end_matches(['"', '\'', ' '])
}

fn signature(source: &str) -> String {
    let joined =
        one_line(source, MAX_SIGNATURE_BYTES).replace("( ", "(").replace(", )", ")").replace(" )", ")");
    joined.trim_end_matches([' ', '=', ';', ',']).to_owned()
}

fn one_line(source: &str, bytes: usize) -> String {
    abbreviate(&source.split_whitespace().take(bytes).collect::<Vec<_>>().join(" "), bytes)
}
