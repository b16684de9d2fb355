//! Finds the innermost scope or block around a position.

use std::ops::Range;

use tree_sitter::Node;

/// Ranges that nest, in file order, each with the index of the one around it.
#[derive(Default)]
pub struct Nesting(Vec<(Range<usize>, Option<usize>)>);

impl Nesting {
    pub fn of(nodes: Vec<Node<'_>>) -> Self {
        let mut nesting = Self::default();
        for node in nodes {
            nesting.push(node.byte_range());
        }
        nesting
    }

    /// Adds the next range, and returns the one around it.
    pub fn push(&mut self, bytes: Range<usize>) -> Option<usize> {
        let outer = self.around(bytes.start);
        self.0.push((bytes, outer));
        outer
    }

    /// The innermost range that holds a byte.
    pub fn around(&self, byte: usize) -> Option<usize> {
        let last = self.0.partition_point(|(bytes, _)| bytes.start <= byte).checked_sub(1);
        std::iter::successors(last, |&index| self.0[index].1).find(|&index| self.0[index].0.contains(&byte))
    }

    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.0[index].0.clone()
    }
}
