//! The keys of YAML. An item of a list goes by its number.
//!
//! tree-sitter's grammar is not used, as its scanner writes past its buffer on a deeply nested file.

use std::sync::LazyLock;

use regex::Regex;
use saphyr_parser::{Event, Parser};

use super::parts::{Found, Part, without_plain_items};
use crate::util::text::line_starts;

pub fn keys(text: &str) -> Found {
    let found = parse(text);
    if found.unparsed.is_empty() {
        return found;
    }
    let as_template = parse(&without_template_tags(text));
    if as_template.parts.len() >= found.parts.len() { as_template } else { found }
}

/// A mapping or a list that has not ended.
struct Collection {
    is_mapping: bool,
    /// How many nodes it has had. In a mapping, keys and values take turns.
    nodes: usize,
    /// The index of its latest part, which lasts until its next.
    latest: Option<usize>,
}

struct Collector<'a> {
    text: &'a str,
    parts: Vec<Part>,
    is_item: Vec<bool>,
    open: Vec<Collection>,
}

fn parse(text: &str) -> Found {
    // The parser counts characters.
    let bytes: Vec<u32> = text.char_indices().map(|(byte, _)| byte as u32).collect();
    let starts = line_starts(text);
    let byte_at = |line: usize, column: usize| {
        let start = starts.get(line.saturating_sub(1)).map_or(text.len(), |start| *start);
        let first = bytes.partition_point(|byte| (*byte as usize) < start);
        bytes.get(first + column).map_or(text.len(), |byte| *byte as usize)
    };
    let mut collector = Collector { text, parts: Vec::new(), is_item: Vec::new(), open: Vec::new() };
    let mut unparsed = Vec::new();
    for event in Parser::new_from_str(text) {
        match event {
            Ok((event, span)) => collector.add(&event, byte_at(span.start.line(), span.start.col())),
            Err(error) => {
                // The parser stops here, so nothing is known of the rest.
                let last = text.lines().count().max(1) as u32;
                unparsed.push((error.marker().line() as u32).clamp(1, last)..=last);
                break;
            }
        }
    }
    Found { parts: without_plain_items(collector.parts, &collector.is_item), unparsed }
}

impl Collector<'_> {
    fn add(&mut self, event: &Event<'_>, byte: usize) {
        match event {
            Event::Scalar(value, ..) => self.add_node(value, byte),
            Event::Alias(_) => self.add_node("", byte),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                self.add_node("", byte);
                let is_mapping = matches!(event, Event::MappingStart(..));
                self.open.push(Collection { is_mapping, nodes: 0, latest: None });
            }
            Event::MappingEnd | Event::SequenceEnd => {
                self.end_latest(byte);
                self.open.pop();
            }
            _ => {}
        }
    }

    fn add_node(&mut self, value: &str, byte: usize) {
        let Some(outer) = self.open.last_mut() else { return };
        let (is_mapping, position) = (outer.is_mapping, outer.nodes);
        outer.nodes += 1;
        if is_mapping && position % 2 == 1 {
            return;
        }
        self.end_latest(byte);
        let name = if is_mapping { value.to_owned() } else { position.to_string() };
        if let Some(outer) = self.open.last_mut() {
            outer.latest = Some(self.parts.len());
        }
        self.parts.push(Part::key(name, byte..self.text.len()));
        self.is_item.push(!is_mapping);
    }

    /// `next` is where the next node starts. The dash and the indentation before that are its own.
    fn end_latest(&mut self, next: usize) {
        let Some(latest) = self.open.last().and_then(|outer| outer.latest) else { return };
        let before = self.text[..next].trim_end_matches([' ', '-']);
        // The dash may also stand on a line of its own.
        let before = before
            .strip_suffix("-\n")
            .map(|it| it.trim_end_matches(' '))
            .filter(|it| it.ends_with('\n'))
            .unwrap_or(before);
        let end = if before.ends_with('\n') { before.len() } else { next };
        let bytes = &mut self.parts[latest].bytes;
        bytes.end = end.max(bytes.start);
    }
}

/// Overwrites the tags of Helm, Jinja and ERB at equal length: with spaces where a line has nothing else, and
/// otherwise with a word.
fn without_template_tags(text: &str) -> String {
    static TAGS: LazyLock<Regex> = LazyLock::new(|| {
        let tag = r"(?:\{\{(?s:.)*?\}\}|\{%.*?%\}|<%.*?%>)";
        Regex::new(&format!(r"(?m)(?P<before>^[ \t]*)?{tag}(?:[ \t]*{tag})*(?P<after>[ \t]*$)?"))
            .expect("a valid pattern")
    });
    let overwritten = |found: &regex::Captures<'_>| -> String {
        let before = found.name("before").map(|it| it.len());
        let is_alone = before.is_some() && found.name("after").is_some();
        let mut is_first_line = true;
        let mut filler = |(at, byte): (usize, u8)| match byte {
            b'\n' => {
                is_first_line = false;
                '\n'
            }
            _ if is_alone || !is_first_line || at < before.unwrap_or(0) => ' ',
            _ => 'x',
        };
        found[0].bytes().enumerate().map(&mut filler).collect()
    };
    TAGS.replace_all(text, overwritten).into_owned()
}
