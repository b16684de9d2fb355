use std::ops::Range;

/// Where a definition's parts are.
pub struct Span {
    pub bytes: Range<usize>,
    pub name_byte: usize,
    pub body_byte: usize,
}
