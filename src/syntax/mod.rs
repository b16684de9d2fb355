//! One file's text to its definitions, imports and mentions of names.
//!
//! Nothing here does I/O or knows of a second file. What differs between languages is in
//! `grammars/code/` and `queries/`.

mod calls;
mod candidates;
mod captures;
mod conditions;
mod declarations;
mod declarator;
mod definitions;
mod destructure;
mod directives;
mod folds;
mod formula;
mod imports;
mod items;
mod limits;
mod lower;
mod lowering;
mod mentions;
pub mod model;
mod nesting;
mod nodes;
mod parse;
mod preamble;
mod qualified;
mod reader;
mod scopes;
mod span;
mod variables;

use std::time::Instant;

use crate::lang::dialect::{Depth, Dialect};
use limits::check;
pub use limits::{MAX_SOURCE_BYTES, Unparsed};
use model::outline::Outline;
use model::references::{Mentions, References};

/// Everything that the index keeps for a file.
pub struct Facts {
    pub outline: Outline,
    pub references: References,
    pub mentions: Mentions,
}

/// What a skeleton or a label needs. Compiles and runs only the definitions query.
pub fn outline(dialect: Dialect, text: &str, deadline: Instant) -> Result<Outline, Unparsed> {
    check(text)?;
    parse::with_matches(dialect, Depth::Outline, text, deadline, |parsed| definitions::outline(parsed).0)
}

pub fn facts(dialect: Dialect, text: &str, deadline: Instant) -> Result<Facts, Unparsed> {
    check(text)?;
    parse::with_matches(dialect, Depth::References, text, deadline, |parsed| {
        let (outline, spans) = definitions::outline(parsed);
        let mut lowering = captures::lowered(parsed, &outline, &spans);
        let mentions = mentions::collect(&mut lowering, dialect.mention_forms(), &spans);
        let references = lowering.finish();
        Facts { outline, references, mentions }
    })
}
