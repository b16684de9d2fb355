//! One file's text to its definitions, imports and mentions of names.
//!
//! Nothing here does I/O or knows of a second file. What differs between languages is in
//! `grammars/code/` and `queries/`.

mod candidates;
mod definitions;
mod folds;
mod imports;
pub mod language;
mod lower;
mod mentions;
mod nesting;
pub mod outline;
mod parse;
mod patterns;
pub mod references;
mod scopes;

use std::time::Instant;

use language::{Depth, Dialect};
use outline::Outline;
use references::References;

pub const MAX_SOURCE_BYTES: usize = 2 << 20;
const MAX_LINE_BYTES: usize = 20_000;
const MINIFIED_MEAN_LINE_BYTES: usize = 500;
const MAX_BRACKET_DEPTH: i32 = 2_000;

/// Why a file was not parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unparsed {
    TooLarge,
    Binary,
    Minified,
    TooDeep,
    TooSlow,
}

impl std::fmt::Display for Unparsed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::TooLarge => write!(formatter, "over {} MB", MAX_SOURCE_BYTES >> 20),
            Self::Binary => write!(formatter, "not text"),
            Self::Minified => write!(formatter, "minified"),
            Self::TooDeep => write!(formatter, "nested over {MAX_BRACKET_DEPTH} deep"),
            Self::TooSlow => write!(formatter, "too slow to parse"),
        }
    }
}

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

fn check(text: &str) -> Result<(), Unparsed> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err(Unparsed::TooLarge);
    }
    if text.bytes().take(1024).any(|byte| byte == 0) {
        return Err(Unparsed::Binary);
    }
    let mut depth = 0;
    for byte in text.bytes() {
        depth = (depth + i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte))).max(0);
        if depth > MAX_BRACKET_DEPTH {
            return Err(Unparsed::TooDeep);
        }
    }
    // One long string literal in an ordinary file is not minification.
    if text.len() > MAX_LINE_BYTES && text.len() / text.lines().count() > MINIFIED_MEAN_LINE_BYTES {
        return Err(Unparsed::Minified);
    }
    Ok(())
}
