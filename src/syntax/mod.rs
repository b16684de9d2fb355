//! One file's text to its definitions, imports and mentions of names.
//!
//! Nothing here does I/O or knows of a second file. What differs between languages is in `grammars/code/` and
//! `queries/`.
//!
//! - `parse/` makes the syntax tree, and runs the language's query over it.
//! - `outline/` turns the captures of `definitions.scm` into the file's definitions and folds.
//! - `lower/` turns those of `references.scm` into scopes, bindings and expressions, for the resolver.
//! - `terms` gives the calls and literals that routes and arguments are read from, and `sites` finds a framework's.
//! - `formats/` makes the outlines of documents, settings and SQL.
//! - `model/` has the plain data that those give.

mod formats;
mod lower;
pub mod model;
mod outline;
mod parse;
pub mod sites;
mod terms;
#[cfg(test)]
mod tests;

use std::time::Instant;

use crate::lang::dialect::{Depth, Dialect};
use crate::lang::file_type::FileType;
/// The name by which `properties` calls it.
#[cfg(any(test, fuzzing))]
pub use extract as facts;
use model::mentions::Mentions;
use model::outline::Outline;
use model::references::References;
use model::terms::Terms;
pub use parse::limits::{MAX_SOURCE_BYTES, Unparsed};
pub use parse::nodes::children;
pub use parse::{Node, tree};

/// Everything that the index keeps of a file.
pub struct Extracted {
    pub outline: Outline,
    pub references: References,
    pub mentions: Mentions,
}

/// A file's outline alone, which is all that a skeleton needs. Only the definitions query is compiled and run.
pub fn outline(file_type: FileType, path: &str, text: &str, deadline: Instant) -> Result<Outline, Unparsed> {
    match file_type {
        FileType::Code(dialect) => parse::with_matches(dialect, Depth::Outline, text, deadline, |parsed| {
            outline::build(parsed, path).outline
        }),
        FileType::Format(format) => formats::outline(format, text, deadline),
    }
}

/// `path` only gives a component its name, and tells where a framework keeps its routes.
pub fn extract(dialect: Dialect, path: &str, text: &str, deadline: Instant) -> Result<Extracted, Unparsed> {
    parse::with_matches(dialect, Depth::References, text, deadline, |parsed| {
        let outline::Built { outline, spans } = outline::build(parsed, path);
        let (references, mentions) = lower::lower_file(parsed, &outline, &spans);
        Extracted { outline, references, mentions }
    })
}

/// `None` for a language that has no table of terms, and for a text that cannot be parsed.
pub fn terms(dialect: Dialect, text: &str, deadline: Instant) -> Option<Terms> {
    let syntax = crate::lang::terms::named(dialect.language_name())?;
    Some(terms::build(syntax, tree(dialect, text, deadline).ok()?.root(), text))
}
