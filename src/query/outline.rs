//! The outline of a text that the index does not hold, such as a file's old version or a saved result.

use std::time::Instant;

use crate::index::PARSE_TIME;
use crate::lang::file_type::FileType;
use crate::store::redact::mask;
use crate::syntax::model::outline::Outline;
use crate::syntax::{self, Unparsed};

/// Parses the text as the index would, with its secrets masked, so that the two outlines can be compared.
pub fn parse(file_type: FileType, path: &str, text: &str) -> Result<Outline, Unparsed> {
    syntax::outline(file_type, path, &mask(text), Instant::now() + PARSE_TIME)
}
