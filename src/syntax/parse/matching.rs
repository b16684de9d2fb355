//! Finds each way in which the patterns of a language's query fit a syntax tree.

use std::ops::Range;

use super::flat_tree::{FlatTree, Node};
use crate::lang::tree_query::{NodeKind, NodeShape, Pattern, Shape, Step, TreeQuery};

/// One match of one pattern.
pub struct Match<'a> {
    /// The pattern's place in its query.
    pub pattern: usize,
    settings: &'static [(&'static str, String)],
    captures: Vec<(&'static str, Node<'a>)>,
}

impl<'a> Match<'a> {
    pub fn captures(&self) -> impl Iterator<Item = (&'static str, Node<'a>)> {
        self.captures.iter().copied()
    }

    /// The first node that is captured under a name.
    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.captures.iter().find(|(capture, _)| *capture == name).map(|(_, node)| *node)
    }

    /// Whether the match's pattern has `(#set! key)`.
    pub fn is_set(&self, key: &str) -> bool {
        self.setting(key).is_some()
    }

    /// The value of a `(#set! key "value")`. It is empty for a bare flag.
    pub fn setting(&self, key: &str) -> Option<&'static str> {
        self.settings.iter().find(|(known, _)| *known == key).map(|(_, value)| value.as_str())
    }
}

/// In the order of the nodes that they start at, and then of their patterns.
pub fn matches<'a>(query: &'static TreeQuery, tree: &'a FlatTree, source: &[u8]) -> Vec<Match<'a>> {
    let mut matcher =
        Matcher { tree, source, pattern: &query.patterns[0], captures: Vec::new(), found: Vec::new() };
    for (at, node) in tree.nodes().iter().enumerate() {
        for &index in query.starting_at(node.kind) {
            let pattern = &query.patterns[index];
            matcher.pattern = pattern;
            matcher.step(&pattern.root, at, &|matcher| {
                let captures = matcher.captures.clone();
                matcher.found.push(Match { pattern: index, settings: &pattern.settings, captures });
            });
        }
    }
    matcher.found
}

/// It backtracks. Each method calls `then`, the rest of the pattern, once for each way in which its own part fits.
struct Matcher<'t, 'a> {
    tree: &'a FlatTree,
    source: &'t [u8],
    pattern: &'static Pattern,
    /// Those of the steps that have fitted so far.
    captures: Vec<(&'static str, Node<'a>)>,
    found: Vec<Match<'a>>,
}

impl Matcher<'_, '_> {
    fn step(&mut self, step: &Step, at: usize, then: &dyn Fn(&mut Self)) {
        let node = self.tree.node(at);
        if !may_fit(step, self.tree, at) || !self.predicates_hold(step, node) {
            return;
        }
        let earlier = self.captures.len();
        self.captures.extend(step.captures.iter().map(|&name| (name, node)));
        match &step.shape {
            Shape::Node(shape) => self.children(shape, &shape.children, self.tree.inside(at), then),
            Shape::OneOf(options) => options.iter().for_each(|option| self.step(option, at, then)),
        }
        self.captures.truncate(earlier);
    }

    /// Fits the last steps of a shape to the last children of its node, which start in `left`.
    fn children(&mut self, shape: &NodeShape, steps: &[Step], left: Range<usize>, then: &dyn Fn(&mut Self)) {
        let tree = self.tree;
        let nodes = tree.nodes();
        let Some((step, later_steps)) = steps.split_first() else {
            if !shape.is_end_anchored || !tree.siblings(left).any(|at| nodes[at].is_named) {
                then(self);
            }
            return;
        };
        // Without captures, a second node that fits could only give the same matches again.
        let is_one_enough = !step.has_captures && !later_steps.first().is_some_and(|next| next.is_anchored);
        let earlier = self.found.len();
        for at in tree.siblings(left.clone()) {
            let after = nodes[at].end as usize;
            self.step(step, at, &|this| this.children(shape, later_steps, after..left.end, then));
            if (step.is_anchored && nodes[at].is_named) || (is_one_enough && self.found.len() > earlier) {
                break;
            }
        }
        if step.is_optional && self.found.len() == earlier {
            self.children(shape, later_steps, left, then);
        }
    }

    fn predicates_hold(&self, step: &Step, node: Node<'_>) -> bool {
        let mut own = self.pattern.predicates.iter().filter(|it| step.captures.contains(&it.capture));
        own.all(|it| it.holds_for(self.source.get(node.byte_range()).unwrap_or_default()))
    }
}

/// Whether a node fits a step, going by all but its text and the steps inside.
fn may_fit(step: &Step, tree: &FlatTree, at: usize) -> bool {
    let flat = &tree.nodes()[at];
    if step.field.is_some() && step.field != flat.field {
        return false;
    }
    let Shape::Node(shape) = &step.shape else { return true };
    let has_kind = match shape.kind {
        NodeKind::Id(id) => id == flat.kind,
        NodeKind::AnyNamed => flat.is_named && !flat.is_error(),
        NodeKind::Any => !flat.is_error(),
    };
    let has_field =
        |&field: &u16| tree.siblings(tree.inside(at)).any(|it| tree.nodes()[it].field == Some(field));
    has_kind && !shape.absent_fields.iter().any(has_field)
}
