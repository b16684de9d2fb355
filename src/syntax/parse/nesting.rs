//! Finds the innermost scope or block around a position.

use std::ops::Range;

use super::flat_tree::Node;

/// Ranges of bytes that nest, in file order.
#[derive(Default)]
pub struct Nesting(Vec<Nested>);

struct Nested {
    bytes: Range<usize>,
    /// The index of the range around it.
    outer: Option<usize>,
}

impl Nesting {
    pub fn of(nodes: Vec<Node<'_>>) -> Self {
        let mut nesting = Self::default();
        for node in nodes {
            nesting.push(node.byte_range());
        }
        nesting
    }

    /// Adds the next range, and returns the index of the one around it.
    pub fn push(&mut self, bytes: Range<usize>) -> Option<usize> {
        let outer = self.around(bytes.start);
        self.0.push(Nested { bytes, outer });
        outer
    }

    /// The index of the innermost range that holds a byte.
    pub fn around(&self, byte: usize) -> Option<usize> {
        let mut index = self.0.partition_point(|it| it.bytes.start <= byte).checked_sub(1)?;
        while !self.0[index].bytes.contains(&byte) {
            index = self.0[index].outer?;
        }
        Some(index)
    }

    /// The innermost range that holds a byte.
    pub fn bytes_around(&self, byte: usize) -> Option<Range<usize>> {
        Some(self.bytes(self.around(byte)?))
    }

    pub fn bytes(&self, index: usize) -> Range<usize> {
        self.0[index].bytes.clone()
    }
}
