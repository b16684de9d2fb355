//! The captures of `definitions.scm`, as an outline.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::candidates::{Candidate, candidates, is_local_function};
use super::folds;
use super::model::outline::{Block, Definition, Import, Kind, Outline};
use super::nesting::Nesting;
use super::nodes::{child, rows};
use super::parse::Parsed;
use super::preamble::{Above, Preamble, doc_words, has_words, preambles, read_upwards};
use super::span::Span;
use crate::util::text::{self, abbreviate, fits_any};

const MAX_SIGNATURE_BYTES: usize = 240;
const MAX_DOC_BYTES: usize = 160;
const MAX_CALLEE_BYTES: usize = 40;

struct Builder<'a> {
    parsed: &'a Parsed<'a>,
    lines: Vec<&'a str>,
    line_starts: Vec<usize>,
    preambles: Vec<Option<Preamble>>,
    /// Both by their first byte.
    docstrings: FxHashMap<usize, Node<'a>>,
    annotations: FxHashMap<usize, Node<'a>>,
    code: Nesting,
    definitions: Vec<Definition>,
    spans: Vec<Span>,
    /// The definitions around the next one.
    open: Vec<usize>,
}

pub fn outline<'a>(parsed: &'a Parsed<'a>) -> (Outline, Vec<Span>) {
    let lines = text::lines(parsed.text);
    let by_start =
        |capture| parsed.nodes(capture).into_iter().map(|node| (node.start_byte(), node)).collect();
    let mut builder = Builder {
        parsed,
        line_starts: text::line_starts(parsed.text),
        preambles: preambles(parsed, &lines),
        lines,
        docstrings: by_start("docstring"),
        annotations: by_start("annotation"),
        code: Nesting::of(parsed.nodes("code")),
        definitions: Vec::new(),
        spans: Vec::new(),
        open: Vec::new(),
    };
    for candidate in candidates(parsed) {
        builder.close_before(candidate.node);
        if let Some(kind) = builder.kind_of(&candidate) {
            builder.add(kind, &candidate);
        }
    }
    let Builder { lines, definitions, spans, .. } = builder;
    let import = |node: Node<'_>| Import {
        line: node.start_position().row as u32 + 1,
        module: one_line(
            parsed
                .source(node)
                .split('{')
                .next()
                .unwrap_or_default()
                .trim_end_matches([':', '*'])
                .trim_matches(['"', '<', '>']),
            60,
        ),
    };
    let imports = parsed.nodes("imported").into_iter().map(import).collect();
    let namespaces =
        parsed.nodes("namespace").into_iter().flat_map(|it| text::identifiers(parsed.source(it)));
    let namespaces = namespaces.map(str::to_owned).collect();
    let (folds, pinned) = folds::find(parsed, &lines, &definitions, &spans);
    (Outline { definitions, blocks: blocks(parsed), imports, folds, pinned, namespaces }, spans)
}

impl<'a> Builder<'a> {
    /// Names that one statement declares are not inside each other.
    fn close_before(&mut self, node: Node<'_>) {
        let is_past = |span: &Span| span.bytes.end < node.end_byte() || span.bytes == node.byte_range();
        while self.open.pop_if(|outer| is_past(&self.spans[*outer])).is_some() {}
    }

    fn parent(&self) -> Option<&Definition> {
        self.open.last().map(|&outer| &self.definitions[outer])
    }

    /// `None` for what is no symbol.
    fn kind_of(&self, candidate: &Candidate<'a>) -> Option<Kind> {
        let outer = self.parent().map(|parent| parent.kind);
        let block = self.code.around(candidate.node.start_byte()).map(|block| self.code.bytes(block));
        // A variable is a symbol only at the top of a file or of a module inside it.
        let module_body =
            self.open.last().filter(|_| outer == Some(Kind::Module)).map(|&it| self.spans[it].body_byte);
        let is_in_code = block.as_ref().map(|block| block.start) != module_body;
        if outer == Some(Kind::Macro) || (candidate.is_declaration && is_in_code) {
            return None;
        }
        let mut kind = candidate.kind;
        // An old C function declares its parameters between its name and its body.
        if kind == Kind::Variable && !is_in_code && outer.is_some_and(Kind::is_function) {
            return None;
        }
        if kind == Kind::Variable && is_in_code {
            let is_function = is_local_function(self.parsed, candidate.name, candidate.function?, block?.end);
            kind = is_function.then_some(Kind::Function)?;
        }
        let is_member =
            outer.is_some_and(|it| it.is_type() || it == Kind::Impl) || !candidate.qualifiers.is_empty();
        Some(if kind == Kind::Function && is_member { Kind::Method } else { kind })
    }

    fn add(&mut self, kind: Kind, candidate: &Candidate<'a>) {
        let (parsed, &Candidate { node, name, body, .. }) = (self.parsed, candidate);
        let (language, row) = (parsed.language, node.start_position().row);
        // What stands above a line belongs to the first definition on it.
        let is_first_on_line =
            self.spans.last().is_none_or(|before| before.bytes.start < self.line_starts[row]);
        let above = if is_first_on_line {
            read_upwards(&self.preambles, &self.lines, row)
        } else {
            Above::nothing(row)
        };
        let start_byte =
            if above.start_row < row { self.line_starts[above.start_row] } else { node.start_byte() };
        let heading =
            parsed.text.get(self.line_starts[above.start_row]..name.start_byte()).unwrap_or_default();
        let body_start = body.map(|body| (body.start_byte(), body.start_position().row));
        let (signature_end, signature_row) =
            candidate.signature_end.or(body_start).unwrap_or((node.end_byte(), rows(node).end - 1));
        let docstring = body.and_then(|body| self.docstrings.get(&body.start_byte()));
        let doc_row =
            docstring.and_then(|it| rows(*it).find(|&row| has_words(&self.lines, row))).or(above.doc_row);
        let (own_name, qualifier) = (self.name_of(kind, candidate), self.qualifier_of(candidate));
        let owner_name = qualifier
            .as_ref()
            .and_then(|it| it.rsplit('.').next())
            .or(self.parent().map(|it| it.name.as_str()));
        let is_constructor = kind == Kind::Method
            && (language.names.constructor.as_ref() == Some(&own_name)
                || (language.names.constructor_named_as_type && owner_name == Some(&own_name)));
        self.definitions.push(Definition {
            kind,
            is_constructor,
            is_implicit: (kind == Kind::Method || !own_name.chars().all(text::is_word_part))
                && !is_constructor
                && fits_any(&language.names.implicit, &own_name),
            is_declaration: candidate.is_declaration,
            name: own_name,
            qualifier,
            parent: self.open.last().map(|&outer| outer as u32),
            local: self.parent().is_some_and(|parent| parent.local || parent.kind.is_function()),
            signature: self.signature(node.start_byte(), signature_end),
            doc: doc_row.map(|row| abbreviate(doc_words(self.lines[row]), MAX_DOC_BYTES)).unwrap_or_default(),
            line: name.start_position().row as u32 + 1,
            start_line: above.start_row as u32 + 1,
            end_line: rows(node).end as u32,
            comment_line: above.comment_row as u32 + 1,
            doc_line: doc_row.map(|row| row as u32 + 1),
            body_line: signature_row as u32 + 2,
            bytes: start_byte as u32..node.end_byte() as u32,
            marked_test: is_first_on_line && language.test_marks.iter().any(|mark| heading.contains(mark)),
        });
        if candidate.may_hold_others {
            self.open.push(self.spans.len());
        }
        self.spans.push(Span {
            bytes: node.byte_range(),
            name_byte: name.start_byte(),
            body_byte: signature_end,
        });
    }

    fn name_of(&self, kind: Kind, candidate: &Candidate<'a>) -> String {
        let parsed = self.parsed;
        let is_placeholder =
            parsed.language.placeholder_names.iter().any(|it| it == parsed.source(candidate.name));
        let name = candidate.own_name.filter(|_| is_placeholder).unwrap_or(candidate.name);
        // A conversion's node holds its parameters.
        let end = name.child_by_field_name("declarator").map_or(name.end_byte(), |it| it.start_byte());
        let written =
            parsed.text.get(name.start_byte()..end).unwrap_or_default().trim_matches(['"', '\'', '`']);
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

    fn signature(&self, mut start: usize, end: usize) -> String {
        let from = |start: usize| self.parsed.text.get(start..end).unwrap_or_default();
        let has_directives = self.parsed.language.conditions.directives;
        let is_directive = |line: &str| has_directives && line.trim_start().starts_with('#');
        while let Some(annotation) = self.annotations.get(&start).filter(|it| it.end_byte() < end) {
            let lines = from(annotation.end_byte()).split_inclusive('\n');
            let blank: usize =
                lines.take_while(|it| it.trim().is_empty() || is_directive(it)).map(str::len).sum();
            start = end - from(annotation.end_byte() + blank).trim_start().len();
        }
        // A macro's own signature is a directive.
        let lines = from(start).lines().enumerate().filter(|(row, line)| *row == 0 || !is_directive(line));
        let code: Vec<&str> = lines.map(|(_, line)| line).take(MAX_SIGNATURE_BYTES).collect();
        let joined = one_line(&code.join(" "), MAX_SIGNATURE_BYTES)
            .replace("( ", "(")
            .replace(", )", ")")
            .replace(" )", ")");
        joined.trim_end_matches([' ', '=', ';', ',']).to_owned()
    }
}

/// A `@titled` call holds its `@title`. Without that it is the list of arguments, and the first is the title.
fn blocks(parsed: &Parsed<'_>) -> Vec<Block> {
    let mut all: Vec<_> =
        parsed.matches.iter().filter_map(|it| Some((it.get("titled")?, it.get("title")))).collect();
    all.sort_by_key(|(node, _)| (node.start_byte(), std::cmp::Reverse(node.end_byte())));
    all.dedup_by_key(|(node, _)| node.id());
    let mut nesting = Nesting::default();
    let block = |(node, title): (Node<'_>, Option<Node<'_>>)| {
        let before = &parsed.text[..parsed.text.floor_char_boundary(title.unwrap_or(node).start_byte())];
        let callee = before
            .trim_end_matches([' ', '('])
            .rsplit(|letter| !text::is_word_part(letter) && letter != '.')
            .next();
        let title = title.or(child(node, None)).map_or("", |title| parsed.source(title));
        let unquoted =
            title.strip_prefix(['"', '\'', '`']).and_then(|rest| rest.strip_suffix(['"', '\'', '`']));
        Block {
            callee: abbreviate(callee.unwrap_or_default(), MAX_CALLEE_BYTES),
            title: one_line(unquoted.unwrap_or(title), MAX_DOC_BYTES),
            parent: nesting.push(node.byte_range()).map(|parent| parent as u32),
            lines: rows(node).start as u32 + 1..=rows(node).end as u32,
            bytes: node.start_byte() as u32..node.end_byte() as u32,
        }
    };
    all.into_iter().map(block).collect()
}

/// `&'a mut io::Reader<T>` is `Reader`.
fn type_name(source: &str) -> &str {
    let before_arguments = source.split('<').next().unwrap_or(source);
    text::identifiers(before_arguments).last().unwrap_or(source)
}

fn one_line(source: &str, bytes: usize) -> String {
    abbreviate(&source.split_whitespace().take(bytes).collect::<Vec<_>>().join(" "), bytes)
}
