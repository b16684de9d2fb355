//! Parses a file, repairing what its grammar rejects and descending into embedded code, and
//! runs the language's query over all of it.

use std::cell::OnceCell;
use std::ops::{ControlFlow, Range};
use std::time::Instant;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use tree_sitter::{
    Node, ParseOptions, ParseState, Parser, Point, Query, QueryCapture, QueryCursor, StreamingIterator, Tree,
};

use super::language::{Depth, Dialect, Language};
use super::limits::Unparsed;

/// Macros inside macros.
const MAX_EMBEDDING: usize = 6;
const MAX_MATCH_DEPTH: u32 = 400;

pub struct Parsed<'a> {
    pub language: &'static Language,
    pub text: &'a str,
    pub root: Node<'a>,
    pub matches: Vec<Match<'a>>,
    /// The root of the code that a node holds as text or tokens, by that node's id.
    pub embedded: FxHashMap<usize, Node<'a>>,
}

pub struct Match<'a> {
    query: &'static Query,
    pub pattern: usize,
    captures: Vec<QueryCapture<'a>>,
}

impl<'a> Match<'a> {
    pub fn captures(&self) -> impl Iterator<Item = (&'static str, Node<'a>)> {
        self.captures.iter().map(|capture| (self.query.capture_names()[capture.index as usize], capture.node))
    }

    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.captures().find(|(capture, _)| *capture == name).map(|(_, node)| node)
    }

    /// The value of a `#set!`, empty for a bare flag.
    pub fn setting(&self, key: &str) -> Option<&'static str> {
        let setting =
            self.query.property_settings(self.pattern).iter().find(|setting| &*setting.key == key)?;
        Some(setting.value.as_deref().unwrap_or_default())
    }
}

impl<'a> Parsed<'a> {
    pub fn source(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// Every node captured under a name, in file order.
    pub fn nodes(&self, name: &str) -> Vec<Node<'a>> {
        let mut nodes: Vec<_> = self.matches.iter().filter_map(|found| found.get(name)).collect();
        nodes.sort_by_key(|node| (node.start_byte(), std::cmp::Reverse(node.end_byte())));
        nodes.dedup();
        nodes
    }
}

pub fn with_matches<T>(
    dialect: Dialect,
    depth: Depth,
    text: &str,
    deadline: Instant,
    extract: impl FnOnce(&Parsed<'_>) -> T,
) -> Result<T, Unparsed> {
    let mut reader = Reader { parser: Parser::new(), deadline };
    reader.parser.set_language(&dialect.tree_sitter()).expect("a linked grammar has a supported version");
    let (tree, source) = std::thread::scope(|scope| {
        // Compiling takes as long as parsing a large file. If no thread starts, it is done afterwards.
        if !dialect.has_query(depth) {
            let _ = std::thread::Builder::new().spawn_scoped(scope, || dialect.query(depth));
        }
        reader.parse_repaired(dialect.language, text)
    })?;
    let levels: [OnceCell<Vec<(usize, Tree)>>; MAX_EMBEDDING] = Default::default();
    let mut parsed = Parsed {
        language: dialect.language,
        text,
        root: tree.root_node(),
        matches: run(dialect.query(depth), tree.root_node(), &source),
        embedded: FxHashMap::default(),
    };
    let mut searched = 0;
    for level in &levels {
        let trees = reader.parse_embedded(&parsed.matches[searched..], &source)?;
        searched = parsed.matches.len();
        for (host, tree) in level.get_or_init(|| trees) {
            parsed.embedded.insert(*host, tree.root_node());
            parsed.matches.extend(run(dialect.query(depth), tree.root_node(), &source));
        }
    }
    Ok(extract(&parsed))
}

fn run<'a>(query: &'static Query, root: Node<'a>, source: &[u8]) -> Vec<Match<'a>> {
    let mut cursor = QueryCursor::new();
    cursor.set_max_start_depth(Some(MAX_MATCH_DEPTH));
    let mut matches = Vec::new();
    cursor.matches(query, root, source).for_each(|found| {
        matches.push(Match { query, pattern: found.pattern_index, captures: found.captures().to_vec() });
    });
    matches
}

struct Reader {
    parser: Parser,
    deadline: Instant,
}

impl Reader {
    /// Parses `source`, followed by `ending`.
    fn parse(&mut self, source: &[u8], ending: &[u8]) -> Result<Tree, Unparsed> {
        let deadline = self.deadline;
        let mut watch = |_: &ParseState| {
            if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let mut read = |at: usize, _: Point| match at.checked_sub(source.len()) {
            None => &source[at..],
            Some(past) => ending.get(past..).unwrap_or_default(),
        };
        let options = ParseOptions::new().progress_callback(&mut watch);
        self.parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unparsed::TooSlow)
    }

    /// Repairs keep every byte's position, so the tree also describes the original text.
    fn parse_repaired(&mut self, language: &Language, text: &str) -> Result<(Tree, Vec<u8>), Unparsed> {
        let mut source = text.as_bytes().to_vec();
        let mut tree = self.parse(&source, b"")?;
        // Twice over, as one repair may help only once another has been made.
        for repair in language.repairs.iter().chain(&language.repairs) {
            if !tree.root_node().has_error() {
                break;
            }
            let mut repaired = source.clone();
            for span in repair.pattern().captures_iter(&source).filter_map(|found| found.get(1)) {
                let filling = repair.with.bytes().chain(std::iter::repeat(b' '));
                for (byte, filler) in repaired[span.range()].iter_mut().zip(filling) {
                    *byte = if *byte == b'\n' { b'\n' } else { filler };
                }
            }
            if repaired != source {
                let candidate = self.parse(&repaired, b"")?;
                if damage(&candidate) <= damage(&tree) {
                    (tree, source) = (candidate, repaired);
                }
            }
        }
        Ok((tree, source))
    }

    /// `@embedded` is parsed as it stands, and `@embedded.inner` without its brackets.
    fn parse_embedded(
        &mut self,
        matches: &[Match<'_>],
        source: &[u8],
    ) -> Result<Vec<(usize, Tree)>, Unparsed> {
        let mut hosts: Vec<(Node<'_>, usize)> = Vec::new();
        for found in matches {
            hosts.extend(found.get("embedded.inner").map(|node| (node, 1)));
            hosts.extend(found.get("embedded").map(|node| (node, 0)));
        }
        hosts.sort_by_key(|(node, brackets)| (node.start_byte(), std::cmp::Reverse(*brackets)));
        hosts.dedup_by_key(|(node, _)| node.start_byte());
        let mut trees = Vec::new();
        for (node, brackets) in
            hosts.into_iter().filter(|(node, brackets)| node.byte_range().len() > 2 * brackets)
        {
            let mut range = node.range();
            range.start_byte += brackets;
            range.start_point.column += brackets;
            let end = (range.end_byte - brackets).min(source.len());
            // The added semicolon makes a statement of an expression.
            range.end_byte = end + 1;
            if self.parser.set_included_ranges(&[range]).is_ok() {
                trees.push((node.id(), self.parse(&source[..end], b";")?));
            }
        }
        Ok(trees)
    }
}

fn damage(tree: &Tree) -> usize {
    unparsed_regions(tree.root_node()).iter().map(|rows| rows.len()).sum()
}

/// The rows that the grammar could not make sense of.
pub fn unparsed_regions(root: Node<'_>) -> Vec<Range<usize>> {
    let (mut regions, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if node.is_error() || node.is_missing() {
            regions.push(rows(node));
        } else if node.has_error() {
            pending.extend(node.children(&mut node.walk()));
        }
    }
    regions
}

/// The enum variant that a capture's name or a `#set!` spells.
pub fn parse_word<T: DeserializeOwned>(word: &str) -> T {
    T::deserialize(StrDeserializer::<Error>::new(word)).expect("a built-in query uses a known word")
}

/// The rows that hold a node's text, counted from 0.
pub fn rows(node: Node<'_>) -> Range<usize> {
    let (start, end) = (node.start_position(), node.end_position());
    start.row..end.row + usize::from(end.column > 0 || end.row == start.row)
}

/// Named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The child in a field, or with no field named, the first.
pub fn child<'a>(node: Node<'a>, field: Option<&str>) -> Option<Node<'a>> {
    match field {
        Some(field) => node.child_by_field_name(field),
        None => node.named_children(&mut node.walk()).find(|child| !child.is_extra()),
    }
}
