//! A syntax tree as a list. Each step through tree-sitter's own tree is slow, so that is walked once, and dropped.

use std::ops::Range;

use tree_sitter::{Point, Tree};

use super::raw::unparsed_regions;
use crate::lang::grammar::NodeNames;

/// In file order, with each node before those inside it.
pub struct FlatTree {
    nodes: Vec<FlatNode>,
    names: &'static NodeNames,
    depth: usize,
    /// The rows that the grammar could not make sense of.
    pub unparsed: Vec<Range<usize>>,
}

pub struct FlatNode {
    /// The index of the first node that is not inside it.
    pub end: u32,
    /// The root has its own index.
    parent: u32,
    pub kind: u16,
    /// The field of its parent that it is in.
    pub field: Option<u16>,
    pub is_named: bool,
    is_extra: bool,
    is_missing: bool,
    has_error: bool,
    start: Position,
    finish: Position,
}

#[derive(Clone, Copy)]
struct Position {
    byte: u32,
    row: u32,
    column: u32,
}

/// A place in a [`FlatTree`]. Its methods mean what tree-sitter's of the same names do.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a FlatTree,
    index: usize,
}

impl Position {
    fn new(byte: usize, point: Point) -> Self {
        Self { byte: byte as u32, row: point.row as u32, column: point.column as u32 }
    }

    fn point(self) -> Point {
        Point::new(self.row as usize, self.column as usize)
    }
}

impl FlatNode {
    pub fn is_error(&self) -> bool {
        self.kind == u16::MAX
    }
}

impl FlatTree {
    pub fn of(tree: &Tree, names: &'static NodeNames) -> Self {
        let root = tree.root_node();
        let is_faulty = root.has_error();
        let mut nodes: Vec<FlatNode> = Vec::with_capacity(root.descendant_count());
        let mut cursor = root.walk();
        // The nodes that the cursor is inside, each with how many of its children are yet to come.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut depth = 0;
        loop {
            let node = cursor.node();
            let index = nodes.len();
            nodes.push(FlatNode {
                end: index as u32 + 1,
                parent: open.last().map_or(index, |(parent, _)| *parent) as u32,
                kind: node.kind_id(),
                field: cursor.field_id().map(u16::from),
                is_named: node.is_named(),
                is_extra: node.is_extra(),
                is_missing: is_faulty && node.is_missing(),
                has_error: is_faulty && node.has_error(),
                start: Position::new(node.start_byte(), node.start_position()),
                finish: Position::new(node.end_byte(), node.end_position()),
            });
            let children = node.child_count() as usize;
            if children > 0 && cursor.goto_first_child() {
                open.push((index, children - 1));
                depth = depth.max(open.len());
                continue;
            }
            loop {
                let Some((parent, to_come)) = open.last_mut() else {
                    return Self { nodes, names, depth, unparsed: unparsed_regions(root) };
                };
                if *to_come > 0 && cursor.goto_next_sibling() {
                    *to_come -= 1;
                    break;
                }
                nodes[*parent].end = nodes.len() as u32;
                open.pop();
                cursor.goto_parent();
            }
        }
    }

    /// How many nodes the deepest one is inside.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn node(&self, index: usize) -> Node<'_> {
        Node { tree: self, index }
    }

    pub fn nodes(&self) -> &[FlatNode] {
        &self.nodes
    }

    /// The indexes of all the nodes inside one.
    pub fn inside(&self, index: usize) -> Range<usize> {
        index + 1..self.nodes[index].end as usize
    }

    /// The indexes of the outermost nodes in a range.
    pub fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |at: &usize| Some(self.nodes.get(*at)?.end as usize);
        std::iter::successors(Some(range.start), next).take_while(move |at| *at < range.end)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<'a> Node<'a> {
    fn flat(&self) -> &'a FlatNode {
        &self.tree.nodes[self.index]
    }

    /// No other node has it, in any tree.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self.flat()).addr()
    }

    pub fn kind(&self) -> &'static str {
        self.tree.names.kind(self.kind_id())
    }

    pub fn kind_id(&self) -> u16 {
        self.flat().kind
    }

    pub fn is_named(&self) -> bool {
        self.flat().is_named
    }

    pub fn is_extra(&self) -> bool {
        self.flat().is_extra
    }

    pub fn is_missing(&self) -> bool {
        self.flat().is_missing
    }

    pub fn is_error(&self) -> bool {
        self.flat().is_error()
    }

    pub fn has_error(&self) -> bool {
        self.flat().has_error
    }

    pub fn start_byte(&self) -> usize {
        self.flat().start.byte as usize
    }

    pub fn end_byte(&self) -> usize {
        self.flat().finish.byte as usize
    }

    pub fn byte_range(&self) -> Range<usize> {
        self.start_byte()..self.end_byte()
    }

    pub fn start_position(&self) -> Point {
        self.flat().start.point()
    }

    pub fn end_position(&self) -> Point {
        self.flat().finish.point()
    }

    pub fn parent(&self) -> Option<Self> {
        (self.index > 0).then(|| self.tree.node(self.flat().parent as usize))
    }

    /// With its tokens and comments.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.outermost_in(self.tree.inside(self.index))
    }

    pub fn children_by_field_name(&self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |it| it.flat().field.is_some_and(|id| it.tree.names.field(id) == name))
    }

    pub fn child_by_field_name(&self, name: &str) -> Option<Self> {
        self.children_by_field_name(name).next()
    }

    pub fn next_named_sibling(&self) -> Option<Self> {
        let parent_end = self.parent()?.flat().end;
        self.outermost_in(self.flat().end as usize..parent_end as usize).find(Self::is_named)
    }

    pub fn prev_sibling(&self) -> Option<Self> {
        // The node before it in the list is its parent, or else the last one inside that sibling.
        let parent = self.parent()?;
        let outwards = std::iter::successors(Some(self.tree.node(self.index - 1)), Self::parent);
        outwards.take_while(|it| *it != parent).last()
    }

    fn outermost_in(&self, range: Range<usize>) -> impl Iterator<Item = Self> + use<'a> {
        let tree = self.tree;
        tree.siblings(range).map(|index| tree.node(index))
    }
}
