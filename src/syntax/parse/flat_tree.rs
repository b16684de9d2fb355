//! A syntax tree as a list. tree-sitter's cursor is slow, so a tree is walked with it only once.

use tree_sitter::Node;

/// In file order, with each node before those inside it.
pub struct FlatTree<'a> {
    nodes: Vec<FlatNode<'a>>,
    depth: usize,
}

#[derive(Clone, Copy)]
pub struct FlatNode<'a> {
    pub node: Node<'a>,
    /// The index of the first node that is not inside it.
    pub end: u32,
    pub kind: u16,
    /// The field of its parent that it is in.
    pub field: Option<u16>,
    pub is_named: bool,
}

impl FlatNode<'_> {
    pub fn is_error(&self) -> bool {
        self.kind == u16::MAX
    }
}

impl<'a> FlatTree<'a> {
    pub fn of(root: Node<'a>) -> Self {
        let mut nodes: Vec<FlatNode<'a>> = Vec::with_capacity(root.descendant_count());
        let mut cursor = root.walk();
        // The nodes that the cursor is inside.
        let mut open = Vec::new();
        let mut depth = 0;
        loop {
            let node = cursor.node();
            let index = nodes.len();
            nodes.push(FlatNode {
                node,
                end: index as u32 + 1,
                kind: node.kind_id(),
                field: cursor.field_id().map(u16::from),
                is_named: node.is_named(),
            });
            if node.child_count() > 0 && cursor.goto_first_child() {
                open.push(index);
                depth = depth.max(open.len());
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return Self { nodes, depth } };
                nodes[parent].end = nodes.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    /// How many nodes the deepest one is inside.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn root(&self) -> Node<'a> {
        self.nodes[0].node
    }

    pub fn nodes(&self) -> &[FlatNode<'a>] {
        &self.nodes
    }
}
