//! The captures of `definitions.scm`, as an outline.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::folds;
use super::nesting::Nesting;
use super::outline::{Definition, Import, Kind, Outline};
use super::parse::{Match, Parsed, children, parse_word, rows};
use crate::text::{self, abbreviate};

const MAX_SIGNATURE_BYTES: usize = 240;
const MAX_DOC_BYTES: usize = 160;

/// Where a definition's parts are. Rows count from 0.
pub struct Span {
    pub bytes: Range<usize>,
    pub name_byte: usize,
    body_byte: usize,
    /// The first row after the signature.
    pub body_row: usize,
    /// The first row of the doc that has words on it.
    pub doc_row: Option<usize>,
}

/// What stands alone on a row above a definition.
#[derive(Clone, Copy, PartialEq)]
enum Preamble {
    Decoration,
    Comment,
    Doc,
}

pub fn outline(parsed: &Parsed<'_>) -> (Outline, Vec<Span>) {
    let lines = text::lines(parsed.text);
    let preambles = preambles(parsed, &lines);
    let docstrings: FxHashMap<usize, Node<'_>> =
        parsed.nodes("docstring").into_iter().map(|node| (node.start_byte(), node)).collect();
    let (mut definitions, mut spans) = (Vec::<Definition>::new(), Vec::<Span>::new());
    let mut open: Vec<usize> = Vec::new();
    let code = Nesting::of(parsed.nodes("code"));
    for Candidate { kind, node, name, own_name, body, open: opening } in candidates(parsed) {
        while open.pop_if(|outer| spans[*outer].bytes.end <= node.start_byte()).is_some() {}
        let parent = open.last().map(|&outer| &definitions[outer]);
        let is_member = parent.is_some_and(|it| matches!(it.kind, Kind::Class | Kind::Impl | Kind::Trait));
        // A variable is a symbol only at the top of a file or of a module inside it.
        let module_body = open
            .last()
            .filter(|&&outer| definitions[outer].kind == Kind::Module)
            .map(|&outer| spans[outer].body_byte);
        if kind == Kind::Variable
            && code.around(node.start_byte()).map(|block| code.bytes(block).start) != module_body
        {
            continue;
        }
        let (start_row, comment_row) = read_upwards(&preambles, &lines, node.start_position().row);
        let docstring = body.and_then(|body| docstrings.get(&body.start_byte()));
        let doc_row =
            docstring.and_then(|node| rows(*node).find(|&row| has_words(&lines, row))).or(comment_row);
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
            start_line: start_row as u32 + 1,
            end_line: rows(node).end as u32,
        });
        let body_row = opening.or(body).map_or(rows(node).end, |open| open.start_position().row + 1);
        open.push(spans.len());
        spans.push(Span {
            bytes: node.byte_range(),
            name_byte: name.start_byte(),
            body_byte: signature_end,
            body_row,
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
    (Outline { definitions, imports, folds }, spans)
}

struct Candidate<'a> {
    kind: Kind,
    node: Node<'a>,
    name: Node<'a>,
    /// Of the function or class that is its value.
    own_name: Option<Node<'a>>,
    body: Option<Node<'a>>,
    /// The token that ends the signature, where the body does not start on its line.
    open: Option<Node<'a>>,
}

/// In file order, one for each name.
fn candidates<'a>(parsed: &'a Parsed<'a>) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<_> = parsed.matches.iter().filter_map(|found| candidate(parsed, found)).collect();
    let aliases = parsed.nodes("alias");
    candidates.retain(|it| aliases.binary_search_by_key(&it.name.start_byte(), Node::start_byte).is_err());
    candidates.sort_by_key(|it| (it.name.start_byte(), it.body.is_none()));
    candidates.dedup_by_key(|it| it.name.start_byte());
    candidates.sort_by_key(|it| it.node.start_byte());
    candidates
}

fn candidate<'a>(parsed: &Parsed<'a>, found: &Match<'a>) -> Option<Candidate<'a>> {
    let (kind, node) =
        found.captures().find_map(|(name, node)| Some((name.strip_prefix("definition.")?, node)))?;
    let (name, body) = match found.setting("by_fields") {
        Some(path) => {
            let mut fields = if path.is_empty() { "name" } else { path }.split('.');
            (
                fields.try_fold(node, |outer, field| outer.child_by_field_name(field)),
                node.child_by_field_name("body"),
            )
        }
        None => (found.get("name"), found.get("body")),
    };
    let name = name.filter(|name| !name.is_missing())?;
    let mut candidate =
        Candidate { kind: parse_word(kind), node, name, own_name: None, body, open: found.get("open") };
    if candidate.kind == Kind::Variable && candidate.body.is_none() {
        let value = node.child_by_field_name(found.setting("value").unwrap_or("value"));
        candidate.body = value;
        match value.and_then(|value| Some((value, parsed.language.values.get(value.kind())?))) {
            Some((value, &kind)) => {
                (candidate.kind, candidate.own_name) = (kind, value.child_by_field_name("name"));
                candidate.body = wrapped_body(parsed, value).or(value.child_by_field_name("body"));
            }
            None if found.setting("only_by_value").is_some() => return None,
            None => candidate.body = value.and_then(|value| wrapped_body(parsed, value)).or(value),
        }
    }
    Some(candidate)
}

/// The body of the function that makes up most of a value, so that its parameters are shown.
fn wrapped_body<'a>(parsed: &Parsed<'a>, mut value: Node<'a>) -> Option<Node<'a>> {
    while parsed.language.wrappers.iter().any(|kind| kind == value.kind()) {
        value = children(value).into_iter().max_by_key(|child| child.byte_range().len())?;
    }
    // A curried function has several lists of parameters.
    let body = |function: &Node<'a>| {
        parsed.language.values.get(function.kind()).filter(|kind| kind.is_function())?;
        function.child_by_field_name("body")
    };
    std::iter::successors(body(&value), body).last()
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

/// The row of the first decoration above `row`, and the first row of the doc comment.
fn read_upwards(preambles: &[Option<Preamble>], lines: &[&str], row: usize) -> (usize, Option<usize>) {
    let (mut start, mut doc) = (row, None);
    for above in (0..row).rev() {
        match preambles.get(above).copied().flatten() {
            Some(Preamble::Decoration) => start = above,
            Some(Preamble::Doc) if has_words(lines, above) => doc = Some(above),
            Some(_) => {}
            None => break,
        }
    }
    (start, doc)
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
