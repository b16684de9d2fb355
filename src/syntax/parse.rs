//! Runs a language's query over a file, and over the code that is embedded in it.

use std::cell::OnceCell;
use std::time::Instant;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use tree_sitter::{Node, Query, QueryCapture, QueryCursor, StreamingIterator, Tree};

use super::limits::Unparsed;
use super::reader::Reader;
use crate::lang::dialect::{Depth, Dialect};
use crate::lang::language::Language;

/// Macros inside macros.
const MAX_EMBEDDING: usize = 6;
const MAX_MATCH_DEPTH: u32 = 1_000;

pub struct Parsed<'a> {
    pub dialect: Dialect,
    pub language: &'static Language,
    query: &'static Query,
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
        let Some(index) = self.query.capture_index_for_name(name) else { return Vec::new() };
        let mut nodes: Vec<_> = self
            .matches
            .iter()
            .filter_map(|found| Some(found.captures.iter().find(|it| it.index == index)?.node))
            .collect();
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
    let mut reader = Reader::new(dialect, deadline);
    let (tree, source) = std::thread::scope(|scope| {
        // Compiling takes as long as parsing a large file. If no thread starts, it is done afterwards.
        if !dialect.has_query(depth) {
            let _ = std::thread::Builder::new().spawn_scoped(scope, || dialect.query(depth));
        }
        reader.parse_file(text)
    })?;
    let levels: [OnceCell<Vec<(usize, Tree)>>; MAX_EMBEDDING] = Default::default();
    let query = dialect.query(depth);
    let mut parsed = Parsed {
        dialect,
        language: dialect.language(),
        query,
        text,
        root: tree.root_node(),
        matches: run(query, tree.root_node(), &source),
        embedded: FxHashMap::default(),
    };
    let mut searched = 0;
    for level in &levels {
        let trees = parse_embedded(&mut reader, &parsed.matches[searched..], &source)?;
        searched = parsed.matches.len();
        for (agent, tree) in level.get_or_init(|| trees) {
            parsed.embedded.insert(*agent, tree.root_node());
            parsed.matches.extend(run(query, tree.root_node(), &source));
        }
    }
    Ok(extract(&parsed))
}

/// `@embedded` is parsed as it stands, and `@embedded.inner` without its brackets.
fn parse_embedded(
    reader: &mut Reader,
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
    hosts.retain(|(node, brackets)| node.byte_range().len() > 2 * brackets);
    let parse = |(node, brackets): (Node<'_>, usize)| {
        let mut range = node.range();
        range.start_byte += brackets;
        range.start_point.column += brackets;
        range.end_byte = (range.end_byte - brackets).min(source.len());
        Ok((node.id(), reader.parse_part(source, range)?))
    };
    hosts.into_iter().map(parse).collect()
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

/// The enum variant that a capture's name or a `#set!` spells.
pub fn parse_word<T: DeserializeOwned>(word: &str) -> T {
    T::deserialize(StrDeserializer::<Error>::new(word)).expect("a built-in query uses a known word")
}
