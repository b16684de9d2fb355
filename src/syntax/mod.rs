//! One file's text to its definitions, imports and mentions of names.
//!
//! Nothing here does I/O or knows of a second file. What differs between languages is in
//! `grammars/code/` and `queries/`.

mod candidates;
mod definitions;
mod folds;
mod imports;
pub mod language;
mod limits;
mod lower;
mod mentions;
mod nesting;
pub mod outline;
mod parse;
mod patterns;
pub mod references;
mod scopes;
mod span;

use std::time::Instant;

use language::{Depth, Dialect};
use limits::check;
pub use limits::{MAX_SOURCE_BYTES, Unparsed};
use outline::Outline;
use references::References;

/// What a skeleton or a label needs. Compiles and runs only the definitions query.
pub fn outline(dialect: Dialect, text: &str, deadline: Instant) -> Result<Outline, Unparsed> {
    check(text)?;
    parse::with_matches(dialect, Depth::Outline, text, deadline, |parsed| definitions::outline(parsed).0)
}

/// Everything that the index keeps for a file.
pub fn facts(dialect: Dialect, text: &str, deadline: Instant) -> Result<(Outline, References), Unparsed> {
    check(text)?;
    parse::with_matches(dialect, Depth::References, text, deadline, |parsed| {
        let (outline, spans) = definitions::outline(parsed);
        let references = scopes::references(parsed, dialect, &outline, &spans);
        (outline, references)
    })
}
