use std::ops::Range;

/// Where a definition's parts are. Rows count from 0.
pub struct Span {
    pub bytes: Range<usize>,
    pub name_byte: usize,
    pub body_byte: usize,
    /// The first row of the doc that has words on it.
    pub doc_row: Option<usize>,
}
