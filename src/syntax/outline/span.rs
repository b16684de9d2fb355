//! The positions of a definition that extraction needs, and that the outline does not keep.

use std::ops::Range;

pub struct Span {
    /// The bytes of its node, without any decorations above that.
    pub bytes: Range<usize>,
    /// Where its name starts.
    pub name_byte: usize,
    /// Where its signature ends.
    pub body_byte: usize,
}
