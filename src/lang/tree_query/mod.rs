//! The files in `queries/`, as plain patterns for `syntax/parse/matching.rs`.
//!
//! They are in tree-sitter's query language, but press reads and matches them itself. tree-sitter takes up to 150 ms
//! to compile one language's, which each query after an edit would pay. A test holds the two to the same matches.

mod reader;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::util::lazy_regex::LazyRegex;

pub struct TreeQuery {
    pub patterns: Vec<Pattern>,
    /// For each kind of node, by its id, the patterns that may start at one.
    by_kind: Vec<Vec<usize>>,
    /// For each name of a capture, whether each pattern has it.
    by_capture: FxHashMap<&'static str, Vec<bool>>,
}

pub struct Pattern {
    pub root: Step,
    pub predicates: Vec<Predicate>,
    /// Each `(#set! key "value")`. The value of a bare flag is empty.
    pub settings: Vec<(&'static str, String)>,
}

/// What one node must be like.
pub struct Step {
    pub shape: Shape,
    /// The field of its parent that it must be in.
    pub field: Option<u16>,
    pub captures: Vec<&'static str>,
    /// It has a `.` before it, so no named node may be passed over on the way to it.
    pub is_anchored: bool,
    pub is_optional: bool,
    /// It has captures, or a step inside it does.
    pub has_captures: bool,
}

pub enum Shape {
    Node(NodeShape),
    OneOf(Vec<Step>),
}

pub struct NodeShape {
    pub kind: NodeKind,
    pub children: Vec<Step>,
    pub absent_fields: Vec<u16>,
    /// Its children end in a `.`, so no named node may follow them.
    pub is_end_anchored: bool,
}

#[derive(Clone, Copy)]
pub enum NodeKind {
    /// `_`
    Any,
    /// `(_)`
    AnyNamed,
    Id(u16),
}

/// A condition on the text of a capture.
pub struct Predicate {
    pub capture: &'static str,
    is_negated: bool,
    test: Test,
}

enum Test {
    OneOf(Vec<String>),
    Matches(LazyRegex),
}

impl TreeQuery {
    pub fn read(grammar: &tree_sitter::Language, sources: &[&'static str]) -> Result<Self> {
        let mut patterns = Vec::new();
        for source in sources {
            patterns.extend(reader::patterns(grammar, source)?);
        }
        let mut by_kind = vec![Vec::new(); grammar.node_kind_count()];
        let mut by_capture: FxHashMap<&str, Vec<bool>> = FxHashMap::default();
        for (index, pattern) in patterns.iter().enumerate() {
            for name in pattern.root.all_captures() {
                by_capture.entry(name).or_insert_with(|| vec![false; patterns.len()])[index] = true;
            }
            for kind in pattern.root.kinds() {
                let lists = match kind {
                    NodeKind::Id(id) => &mut by_kind[usize::from(id)..=usize::from(id)],
                    NodeKind::Any | NodeKind::AnyNamed => &mut by_kind[..],
                };
                for list in lists.iter_mut().filter(|list| list.last() != Some(&index)) {
                    list.push(index);
                }
            }
        }
        Ok(Self { patterns, by_kind, by_capture })
    }

    /// Whether each pattern has a capture of this name. It is empty if none has.
    pub fn patterns_with(&self, capture: &str) -> &[bool] {
        self.by_capture.get(capture).map_or(&[], Vec::as_slice)
    }

    /// The indexes of the patterns that may start at a node of this kind. None starts at an error.
    pub fn starting_at(&self, kind: u16) -> &[usize] {
        self.by_kind.get(usize::from(kind)).map_or(&[], Vec::as_slice)
    }
}

impl Step {
    fn all_captures(&self) -> Vec<&'static str> {
        let (Shape::Node(NodeShape { children: inner, .. }) | Shape::OneOf(inner)) = &self.shape;
        self.captures.iter().copied().chain(inner.iter().flat_map(Self::all_captures)).collect()
    }

    fn kinds(&self) -> Vec<NodeKind> {
        match &self.shape {
            Shape::Node(node) => vec![node.kind],
            Shape::OneOf(options) => options.iter().flat_map(Self::kinds).collect(),
        }
    }
}

impl Predicate {
    pub fn holds_for(&self, text: &[u8]) -> bool {
        let passes = match &self.test {
            Test::OneOf(words) => words.iter().any(|word| word.as_bytes() == text),
            Test::Matches(pattern) => pattern.compiled().expect("built-in pattern").is_match(text),
        };
        passes != self.is_negated
    }
}
