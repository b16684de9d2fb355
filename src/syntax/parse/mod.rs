//! Parses a file, and runs its language's query over it and over the code that is embedded in it.

pub mod c_declarator;
mod conflicts;
mod continuation;
pub mod flat_tree;
pub mod formula;
mod layout;
pub mod limits;
pub(super) mod matching;
mod mend;
pub mod nesting;
pub mod nodes;
mod parser;
pub mod preprocessor;
mod quotes;
pub mod raw;
mod recovery;
mod taken;

use std::cell::OnceCell;
use std::ops::Range;
use std::time::Instant;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use crate::lang::dialect::{Depth, Dialect};
use crate::lang::language::Language;
use crate::lang::tree_query::TreeQuery;
use flat_tree::FlatTree;
pub use flat_tree::Node;
use limits::Unparsed;
pub use matching::Match;
pub use parser::parse_until;
use parser::{Repaired, RepairingParser};

/// How deep embedded code is followed, as with macros inside macros.
const MAX_EMBEDDING: usize = 6;

/// A file's syntax tree, with all the matches of its language's query.
pub struct Parsed<'a> {
    pub dialect: Dialect,
    pub language: &'static Language,
    pub text: &'a str,
    pub tree: &'a FlatTree,
    query: &'static TreeQuery,
    pub matches: Vec<Match<'a>>,
    /// The rows that were mended or left out before the parse.
    faults: Vec<Range<usize>>,
    /// The code that a node holds as text or tokens, by that node's id.
    pub embedded: FxHashMap<usize, &'a FlatTree>,
}

impl<'a> Parsed<'a> {
    pub fn source(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The rows that are not valid code, or that the grammar does not know. In order.
    pub fn unparsed_rows(&self) -> Vec<Range<usize>> {
        let mut all = [&self.tree.unparsed[..], &self.faults].concat();
        all.sort_by_key(|rows| rows.start);
        all
    }

    /// The matches that may have a capture of this name.
    pub fn matches_with(&self, name: &str) -> impl Iterator<Item = &Match<'a>> {
        let patterns = self.query.patterns_with(name);
        let matches = if patterns.is_empty() { &[] } else { &self.matches[..] };
        matches.iter().filter(|it| patterns[it.pattern])
    }

    /// Every node captured under a name, in file order.
    pub fn nodes(&self, name: &str) -> Vec<Node<'a>> {
        let mut nodes: Vec<_> = self.matches_with(name).filter_map(|found| found.get(name)).collect();
        nodes.sort_by_key(|node| (node.start_byte(), std::cmp::Reverse(node.end_byte())));
        nodes.dedup();
        nodes
    }
}

/// Parses a text, runs the query of this depth, and gives the result to `extract` while the trees live.
pub fn with_matches<T>(
    dialect: Dialect,
    depth: Depth,
    text: &str,
    deadline: Instant,
    extract: impl FnOnce(&Parsed<'_>) -> T,
) -> Result<T, Unparsed> {
    limits::check(text)?;
    let mut parser = RepairingParser::new(dialect, deadline);
    let Repaired { tree, source, faults } = recovery::parse(&mut parser, text)?;
    // The matches borrow from the trees of each level while those of the next are made, so each has its own cell.
    let levels: [OnceCell<Vec<EmbeddedTree>>; MAX_EMBEDDING] = Default::default();
    let query = dialect.query(depth);
    let tree = flattened(tree, dialect)?;
    let mut parsed = Parsed {
        dialect,
        language: dialect.language(),
        text,
        matches: matching::matches(query, &tree, &source),
        tree: &tree,
        query,
        faults,
        embedded: FxHashMap::default(),
    };
    let mut searched = 0;
    for level in &levels {
        let trees = parse_embedded(&mut parser, dialect, &parsed.matches[searched..], &source)?;
        searched = parsed.matches.len();
        for EmbeddedTree { holder_id, tree } in level.get_or_init(|| trees) {
            parsed.matches.extend(matching::matches(query, tree, &source));
            parsed.embedded.insert(*holder_id, tree);
        }
    }
    limits::check_nesting(&parsed.matches)?;
    Ok(extract(&parsed))
}

/// A text's syntax tree alone, with no query, and with its errors as they are.
pub fn tree(dialect: Dialect, text: &str, deadline: Instant) -> Result<FlatTree, Unparsed> {
    limits::check(text)?;
    flattened(RepairingParser::new(dialect, deadline).parse_file(text)?.tree, dialect)
}

fn flattened(tree: tree_sitter::Tree, dialect: Dialect) -> Result<FlatTree, Unparsed> {
    let flat = FlatTree::of(&tree, dialect.node_names());
    limits::check_depth(&flat)?;
    Ok(flat)
}

/// The code that a node holds as text or tokens: the arguments of a Rust macro, or a Python type in a string.
struct EmbeddedTree {
    holder_id: usize,
    tree: FlatTree,
}

/// `@embedded` is parsed as it stands, and `@embedded.inner` without its brackets.
fn parse_embedded(
    parser: &mut RepairingParser,
    dialect: Dialect,
    matches: &[Match<'_>],
    source: &[u8],
) -> Result<Vec<EmbeddedTree>, Unparsed> {
    // Each comes with the number of bytes to leave out at either end.
    let mut holders: Vec<(Node<'_>, usize)> = Vec::new();
    for found in matches {
        if let Some(node) = found.get("embedded.inner") {
            holders.push((node, 1));
        }
        if let Some(node) = found.get("embedded") {
            holders.push((node, 0));
        }
    }
    holders.sort_by_key(|(node, margin)| (node.start_byte(), std::cmp::Reverse(*margin)));
    holders.dedup_by_key(|(node, _)| node.start_byte());
    let mut trees = Vec::new();
    for (node, margin) in holders {
        if node.byte_range().len() <= 2 * margin {
            continue;
        }
        let mut range = tree_sitter::Range {
            start_byte: node.start_byte() + margin,
            end_byte: (node.end_byte() - margin).min(source.len()),
            start_point: node.start_position(),
            end_point: node.end_position(),
        };
        range.start_point.column += margin;
        let tree = flattened(parser.parse_part(source, range)?, dialect)?;
        trees.push(EmbeddedTree { holder_id: node.id(), tree });
    }
    Ok(trees)
}

/// The enum variant that a capture's name or a `#set!` spells.
pub fn variant_named<T: DeserializeOwned>(word: &str) -> T {
    T::deserialize(StrDeserializer::<Error>::new(word)).expect("a built-in query uses a known word")
}
