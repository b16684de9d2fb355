//! From the headings, keys or statements that a format's parser found, to definitions with lines and parents.

use std::ops::{Range, RangeInclusive};

use crate::syntax::model::outline::{Definition, Kind};
use crate::syntax::parse::limits::{MAX_BRACKET_DEPTH, Unparsed};
use crate::util::text::{self, abbreviate};

const MAX_NAME_BYTES: usize = 160;

#[derive(Default)]
pub struct Found {
    /// In file order. One that lies in another's bytes is its child.
    pub parts: Vec<Part>,
    pub unparsed: Vec<RangeInclusive<u32>>,
}

pub struct Part {
    pub kind: Kind,
    pub name: String,
    /// The schema of an SQL table.
    pub qualifier: Option<String>,
    /// It may run on over blank lines, and over the comments of what follows.
    pub bytes: Range<usize>,
    pub name_byte: usize,
}

impl Part {
    pub fn key(name: String, bytes: Range<usize>) -> Self {
        Self { kind: Kind::Key, name, qualifier: None, name_byte: bytes.start, bytes }
    }
}

pub struct Heading {
    /// A heading of a lower level ends the sections of all higher ones.
    pub level: usize,
    pub title: String,
    pub start: usize,
    pub title_byte: usize,
}

/// Each section runs to the next heading of its own level or a lower one.
pub fn sections(headings: Vec<Heading>, text: &str) -> Found {
    let mut parts: Vec<Part> = Vec::new();
    // The level and the index of each section that has not ended.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for Heading { level, title, start, title_byte } in headings {
        while let Some((_, ended)) = open.pop_if(|(outer, _)| *outer >= level) {
            parts[ended].bytes.end = start;
        }
        open.push((level, parts.len()));
        let bytes = start..text.len();
        parts.push(Part { kind: Kind::Section, name: title, qualifier: None, bytes, name_byte: title_byte });
    }
    Found { parts, unparsed: Vec::new() }
}

/// `comment` is what starts a comment in this format.
pub fn definitions(parts: Vec<Part>, text: &str, comment: Option<&str>) -> Result<Vec<Definition>, Unparsed> {
    let lines = text::lines(text);
    let line_starts = text::line_starts(text);
    let row_of = |byte: usize| line_starts.partition_point(|start| *start <= byte) - 1;
    let indentation = |row: usize| crate::util::text::indentation(lines[row]);
    let is_comment = |row: usize| comment.is_some_and(|opening| lines[row].trim_start().starts_with(opening));
    let mut definitions: Vec<Definition> = Vec::new();
    let mut open: Vec<u32> = Vec::new();
    for Part { kind, name, qualifier, bytes, name_byte } in parts {
        if name.trim().is_empty() || bytes.is_empty() || bytes.end > text.len() {
            continue;
        }
        while open.pop_if(|outer| definitions[*outer as usize].bytes.end as usize <= bytes.start).is_some() {}
        if open.len() > MAX_BRACKET_DEPTH {
            return Err(Unparsed::TooDeep);
        }
        let first = row_of(bytes.start);
        let name_row = row_of(name_byte);
        // A comment that is indented further is part of the value, as in a script that YAML holds.
        let is_of_next = |row: usize| is_comment(row) && indentation(row) <= indentation(first);
        let mut last = row_of(bytes.end - 1).max(name_row);
        while last > name_row && (lines[last].trim().is_empty() || is_of_next(last)) {
            last -= 1;
        }
        let mut end = bytes.end.min(line_starts[last] + lines[last].len());
        if let Some(&outer) = open.last() {
            let outer = &definitions[outer as usize];
            end = end.min(outer.bytes.end as usize);
            last = last.min(outer.end_line as usize - 1).max(name_row);
        }
        let is_first_on_line = definitions.last().is_none_or(|before| before.line as usize <= first);
        let comments = (0..first).rev().take_while(|&row| is_first_on_line && is_of_next(row)).count();
        definitions.push(Definition {
            kind,
            name: abbreviate(&name.split_whitespace().collect::<Vec<_>>().join(" "), MAX_NAME_BYTES),
            parent: open.last().copied(),
            qualifier,
            local: false,
            signature: abbreviate(lines[name_row].trim().trim_end_matches([' ', '(']), MAX_NAME_BYTES),
            doc: String::new(),
            line: name_row as u32 + 1,
            start_line: first as u32 + 1,
            end_line: last as u32 + 1,
            comment_line: (first - comments) as u32 + 1,
            doc_line: None,
            body_line: name_row as u32 + 2,
            code_line: name_row as u32 + 2,
            bytes: bytes.start as u32..end as u32,
            marked_test: false,
            is_declaration: false,
            is_constructor: false,
            is_implicit: false,
        });
        open.push(definitions.len() as u32 - 1);
    }
    Ok(definitions)
}

/// Drops the items of lists that hold no key, as there is nothing in them to ask for.
pub fn without_plain_items(parts: Vec<Part>, is_item: &[bool]) -> Vec<Part> {
    let mut kept: Vec<Part> = Vec::new();
    for (part, &is_item) in parts.into_iter().zip(is_item).rev() {
        if !is_item || kept.last().is_some_and(|next| next.bytes.start < part.bytes.end) {
            kept.push(part);
        }
    }
    kept.reverse();
    kept
}
