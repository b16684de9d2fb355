//! The texts that are not worth parsing, or not safe to.

use std::sync::LazyLock;

use regex::Regex;

pub const MAX_SOURCE_BYTES: usize = 2 << 20;
const MAX_LINE_BYTES: usize = 20_000;
const MINIFIED_MEAN_LINE_BYTES: usize = 500;
pub const MAX_BRACKET_DEPTH: usize = 2_000;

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

impl std::error::Error for Unparsed {}

/// All that a text must pass whose parser does not recur, and whose lines may be of any length.
pub fn check_size(text: &str) -> Result<(), Unparsed> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err(Unparsed::TooLarge);
    }
    if text.bytes().take(1024).any(|byte| byte == 0) {
        return Err(Unparsed::Binary);
    }
    Ok(())
}

pub fn check(text: &str) -> Result<(), Unparsed> {
    check_size(text)?;
    // A stray quote can make code look like a string, so brackets are too deep only if they are by both counts.
    if is_too_deep([text]) && is_too_deep(outside_strings(text)) {
        return Err(Unparsed::TooDeep);
    }
    // One long string literal in an ordinary file is not minification.
    if text.len() > MAX_LINE_BYTES && text.len() / text.lines().count() > MINIFIED_MEAN_LINE_BYTES {
        return Err(Unparsed::Minified);
    }
    Ok(())
}

fn is_too_deep<'a>(pieces: impl IntoIterator<Item = &'a str>) -> bool {
    let mut depth: usize = 0;
    pieces.into_iter().flat_map(str::bytes).any(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_BRACKET_DEPTH
    })
}

fn outside_strings(text: &str) -> impl Iterator<Item = &str> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?s)'''.*?'''|""".*?"""|`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    STRING.split(text)
}
