//! Turns the captures of `definitions.scm` into a file's outline.

mod blocks;
mod candidates;
pub mod component;
mod folds;
mod preamble;
mod routes;
pub mod span;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::model::outline::{Definition, Import, Kind, Outline};
use super::parse::nesting::Nesting;
use super::parse::nodes::rows;
use super::parse::{Node, Parsed};
use crate::lang::files;
use crate::util::text::{self, abbreviate, fits_any};
use candidates::{Candidate, Position, candidates, is_local_function};
use preamble::{Above, Preamble, doc_words, has_words, preambles, read_upwards};
use span::Span;

const MAX_SIGNATURE_BYTES: usize = 240;
const MAX_DOC_BYTES: usize = 160;

const MAX_MODULE_BYTES: usize = 60;

pub struct Built {
    pub outline: Outline,
    /// One for each of its definitions.
    pub spans: Vec<Span>,
}

struct OutlineBuilder<'a> {
    parsed: &'a Parsed<'a>,
    lines: Vec<&'a str>,
    line_starts: Vec<usize>,
    /// What each row is, if it may belong to a definition below it.
    preambles: Vec<Option<Preamble>>,
    /// These two are by their first byte.
    docstrings: FxHashMap<usize, Node<'a>>,
    annotations: FxHashMap<usize, Node<'a>>,
    /// What belongs to a line and stands below it, as a heredoc does. By the row that it starts on.
    trailing: FxHashMap<usize, Node<'a>>,
    /// The blocks whose variables are not symbols.
    code: Nesting,
    definitions: Vec<Definition>,
    spans: Vec<Span>,
    /// The indexes of the definitions around the next one, outermost first.
    open: Vec<usize>,
}

pub fn build<'a>(parsed: &'a Parsed<'a>, path: &str) -> Built {
    let lines = text::lines(parsed.text);
    let by_start =
        |capture| parsed.nodes(capture).into_iter().map(|node| (node.start_byte(), node)).collect();
    let mut builder = OutlineBuilder {
        parsed,
        line_starts: text::line_starts(parsed.text),
        preambles: preambles(parsed, &lines),
        lines,
        docstrings: by_start("docstring"),
        annotations: by_start("annotation"),
        trailing: parsed
            .nodes("trailing")
            .into_iter()
            .map(|node| (node.start_position().row, node))
            .collect(),
        code: Nesting::of(parsed.nodes("code")),
        definitions: Vec::new(),
        spans: Vec::new(),
        open: Vec::new(),
    };
    if parsed.dialect.is_in_scripts() && !builder.lines.is_empty() {
        let (definition, span) = component::of(path, parsed.text, builder.lines.len());
        builder.definitions.push(definition);
        builder.spans.push(span);
        builder.open.push(0);
    }
    for candidate in candidates(parsed) {
        builder.close_before(candidate.node);
        if let Some(kind) = builder.kind_of(&candidate) {
            builder.add(kind, &candidate);
        }
    }
    let OutlineBuilder { lines, definitions, spans, .. } = builder;
    let imports = parsed.nodes("imported").into_iter().map(|node| import(parsed, node)).collect();
    let mut namespaces = Vec::new();
    for node in parsed.nodes("namespace") {
        namespaces.extend(text::identifiers(parsed.source(node)).map(str::to_owned));
    }
    let routes::RouteLines { all: routes, mut shown } = routes::find(parsed, path);
    // The routes that tests set up are not what a reader looks for.
    shown.retain(|_| !files::is_test(path));
    let folds::Folding { folds, pinned } = folds::find(parsed, &lines, &definitions, &spans, &shown);
    let blocks = blocks::find(parsed);
    let unparsed =
        parsed.unparsed_rows().iter().map(|rows| rows.start as u32 + 1..=rows.end as u32).collect();
    let outline = Outline { definitions, blocks, imports, folds, pinned, unparsed, namespaces, routes };
    Built { outline, spans }
}

/// Keeps only the module's name: `std::io` of `std::io::{Read, Write}`, and `stdio.h` of `<stdio.h>`.
fn import(parsed: &Parsed<'_>, node: Node<'_>) -> Import {
    let before_list = parsed.source(node).split('{').next().unwrap_or_default();
    let module = before_list.trim_end_matches([':', '*']).trim_matches(['"', '\'', '<', '>']);
    Import { line: node.start_position().row as u32 + 1, module: one_line(module, MAX_MODULE_BYTES) }
}

impl<'a> OutlineBuilder<'a> {
    /// Closes the open definitions that a node is not inside. The names that one statement declares share a node,
    /// and are not inside each other.
    fn close_before(&mut self, node: Node<'_>) {
        // A macro's body is parsed with a semicolon after it, which on the last line lies past the text.
        let end = node.end_byte().min(self.parsed.text.len());
        while let Some(&outer) = self.open.last() {
            let bytes = &self.spans[outer].bytes;
            if bytes.end >= end && *bytes != node.byte_range() {
                break;
            }
            self.open.pop();
        }
    }

    fn parent(&self) -> Option<&Definition> {
        self.open.last().map(|&outer| &self.definitions[outer])
    }

    /// A candidate's kind, given where it stands. `None` if it is no symbol there.
    fn kind_of(&self, candidate: &Candidate<'a>) -> Option<Kind> {
        let outer = self.parent().map(|parent| parent.kind);
        let block = self.code.bytes_around(candidate.node.start_byte());
        // The body of a module inside the file is a block too, but counts as a top level.
        let module_body = match self.open.last() {
            Some(&module) if outer == Some(Kind::Module) => Some(self.spans[module].body_byte),
            _ => None,
        };
        let is_in_code = block.as_ref().map(|block| block.start) != module_body;
        if outer == Some(Kind::Macro) || (candidate.is_declaration && is_in_code) {
            return None;
        }
        let mut kind = candidate.kind;
        if kind == Kind::Variable && is_in_code {
            // A local variable is a symbol only if it holds a function.
            if !is_local_function(self.parsed, candidate.name, candidate.function?, block?.end) {
                return None;
            }
            kind = Kind::Function;
        } else if kind == Kind::Variable && outer.is_some_and(Kind::is_function) {
            // An old C function declares its parameters between its name and its body.
            return None;
        }
        let is_member =
            outer.is_some_and(|it| it.is_type() || it == Kind::Impl) || !candidate.qualifiers.is_empty();
        Some(if kind == Kind::Function && is_member { Kind::Method } else { kind })
    }

    fn add(&mut self, kind: Kind, candidate: &Candidate<'a>) {
        let &Candidate { node, name: name_node, body, .. } = candidate;
        let language = self.parsed.language;
        let row = node.start_position().row;
        // What stands above a line belongs to the first definition on it.
        let is_first_on_line =
            self.spans.last().is_none_or(|before| before.bytes.start < self.line_starts[row]);
        let above = if is_first_on_line {
            read_upwards(language, &self.preambles, &self.lines, row)
        } else {
            Above::nothing(row)
        };
        let start_byte =
            if above.start_row < row { self.line_starts[above.start_row] } else { node.start_byte() };
        let before_name = self
            .parsed
            .text
            .get(self.line_starts[above.start_row]..name_node.start_byte())
            .unwrap_or_default();
        let signature_end = candidate.signature_end();
        let docstring = self.docstring_rows(body);
        let doc_row = docstring.clone().find(|&row| has_words(language, &self.lines, row)).or(above.doc_row);
        let doc = doc_row.map_or("", |row| doc_words(language, self.lines[row]));
        let mut name = self.name_of(kind, candidate);
        let mut qualifier = self.qualifier_of(candidate);
        if candidate.is_dotted
            && let Some((outer, own)) = name.rsplit_once('.')
        {
            qualifier = Some(outer.to_owned());
            name = own.to_owned();
        }
        let is_constructor = kind == Kind::Method && self.is_constructor(&name, qualifier.as_deref());
        let is_operator = !name.chars().all(text::is_word_part);
        let is_implicit = (kind == Kind::Method || is_operator)
            && !is_constructor
            && fits_any(&language.names.implicit, &name);
        let end = self
            .end_by_layout(node, signature_end.row)
            .unwrap_or_else(|| Position::end_of(self.last_node(node)));
        self.definitions.push(Definition {
            kind,
            is_constructor,
            is_implicit,
            is_declaration: candidate.is_declaration,
            name,
            qualifier,
            parent: self.open.last().map(|&outer| outer as u32),
            local: self.parent().is_some_and(|parent| parent.local || parent.kind.is_function()),
            signature: self.signature(node.start_byte(), signature_end.byte),
            doc: abbreviate(doc, MAX_DOC_BYTES),
            line: name_node.start_position().row as u32 + 1,
            start_line: above.start_row as u32 + 1,
            end_line: end.row as u32 + 1,
            comment_line: above.comment_row as u32 + 1,
            doc_line: doc_row.map(|row| row as u32 + 1),
            body_line: signature_end.row as u32 + 2,
            code_line: docstring.end.max(signature_end.row + 1) as u32 + 1,
            bytes: start_byte as u32..end.byte as u32,
            marked_test: is_first_on_line
                && language.test_marks.iter().any(|mark| before_name.contains(mark)),
        });
        if candidate.may_hold_others {
            self.open.push(self.spans.len());
        }
        self.spans.push(Span {
            bytes: node.start_byte()..node.end_byte().min(end.byte),
            name_byte: name_node.start_byte(),
            body_byte: signature_end.byte,
        });
    }

    /// After an error, a node may run on over the definitions below it. It ends at the brace under its first line.
    fn end_by_layout(&self, node: Node<'a>, body_row: usize) -> Option<Position> {
        if !node.has_error() {
            return None;
        }
        let first = self.lines.get(node.start_position().row)?;
        let indentation = &first[..text::indentation(first)];
        let rest_of = |row: usize| self.lines.get(row)?.strip_prefix(indentation).map(str::trim_end);
        // Where the body is not indented, any brace in it would pass for the last.
        let first_inside = (body_row + 1..rows(node).end).filter_map(rest_of).find(|it| !it.is_empty())?;
        let row = (body_row + 1..rows(node).end - 1).find(|&row| matches!(rest_of(row), Some("}" | "};")))?;
        let byte = self.line_starts[row] + indentation.len() + "}".len();
        (first_inside.starts_with([' ', '\t', '#'])).then_some(Position { byte, row })
    }

    /// The node itself, or the last of those that trail it.
    fn last_node(&self, mut node: Node<'a>) -> Node<'a> {
        while let Some(&next) = self.trailing.get(&node.end_position().row)
            && next.end_byte() > node.end_byte()
        {
            node = next;
        }
        node
    }

    /// Those of the docstring that a body starts with. They are empty if it has none.
    fn docstring_rows(&self, body: Option<Node<'a>>) -> Range<usize> {
        body.and_then(|body| self.docstrings.get(&body.start_byte())).map_or(0..0, |it| rows(*it))
    }

    /// Whether the next method is its type's constructor.
    fn is_constructor(&self, name: &str, qualifier: Option<&str>) -> bool {
        let names = &self.parsed.language.names;
        let owner = match qualifier {
            Some(qualifier) => qualifier.rsplit('.').next(),
            None => self.parent().map(|parent| parent.name.as_str()),
        };
        names.constructor.as_deref() == Some(name) || (names.constructor_named_as_type && owner == Some(name))
    }

    fn name_of(&self, kind: Kind, candidate: &Candidate<'a>) -> String {
        let parsed = self.parsed;
        // `module.exports = function save() {}` goes by `save`.
        let is_placeholder =
            parsed.language.placeholder_names.iter().any(|it| it == parsed.source(candidate.name));
        let name = match candidate.own_name {
            Some(own_name) if is_placeholder => own_name,
            _ => candidate.name,
        };
        // The node of a conversion such as `operator bool()` also holds its parameters.
        let end = name.child_by_field_name("declarator").map_or(name.end_byte(), |it| it.start_byte());
        let written =
            parsed.text.get(name.start_byte()..end).unwrap_or_default().trim_matches(['"', '\'', '`', ':']);
        one_line(if kind == Kind::Impl { type_name(written) } else { written }, MAX_DOC_BYTES)
    }

    /// `Table<K>::Row` is `Table.Row`.
    fn qualifier_of(&self, candidate: &Candidate<'a>) -> Option<String> {
        let without_arguments =
            |it: &Node<'a>| self.parsed.source(*it).split(['<', '[']).next().unwrap_or_default();
        let parts: Vec<&str> =
            candidate.qualifiers.iter().map(without_arguments).flat_map(text::identifiers).collect();
        (!parts.is_empty()).then(|| parts.join("."))
    }

    /// The text between two bytes on one line, without the annotations that it starts with and any `#if` lines.
    fn signature(&self, mut start: usize, end: usize) -> String {
        let from = |start: usize| self.parsed.text.get(start..end).unwrap_or_default();
        let has_directives = self.parsed.language.conditions.directives;
        let is_directive = |line: &str| has_directives && line.trim_start().starts_with('#');
        while let Some(annotation) = self.annotations.get(&start)
            && annotation.end_byte() < end
        {
            let lines = from(annotation.end_byte()).split_inclusive('\n');
            let skipped: usize =
                lines.take_while(|it| it.trim().is_empty() || is_directive(it)).map(str::len).sum();
            start = end - from(annotation.end_byte() + skipped).trim_start().len();
        }
        // The first line stays in any case, as a macro's own signature is a directive.
        let lines = from(start).lines().enumerate().filter(|(row, line)| *row == 0 || !is_directive(line));
        let code: Vec<&str> = lines.map(|(_, line)| line).take(MAX_SIGNATURE_BYTES).collect();
        let joined = one_line(&code.join(" "), MAX_SIGNATURE_BYTES);
        let tidied = joined.replace("( ", "(").replace(", )", ")").replace(" )", ")");
        tidied.trim_end_matches([' ', '=', ';', ',']).to_owned()
    }
}

/// `&'a mut io::Reader<T>` is `Reader`.
fn type_name(source: &str) -> &str {
    let before_arguments = source.split('<').next().unwrap_or(source);
    text::identifiers(before_arguments).last().unwrap_or(source)
}

/// The text with single spaces between its words, cut to this many bytes.
fn one_line(source: &str, bytes: usize) -> String {
    abbreviate(&source.split_whitespace().take(bytes).collect::<Vec<_>>().join(" "), bytes)
}
