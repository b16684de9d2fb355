//! The texts that are not worth parsing, or not safe to.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::flat_tree::FlatTree;
use super::matching::Match;

pub const MAX_SOURCE_BYTES: usize = 2 << 20;
const MAX_LINE_BYTES: usize = 20_000;
const MINIFIED_MEAN_LINE_BYTES: usize = 500;
pub const MAX_BRACKET_DEPTH: usize = 2_000;
/// Finding a node's parent takes a step for each level, and a name is sought in each scope around it.
const MAX_TREE_DEPTH: usize = 10_000;
const MAX_SCOPE_DEPTH: usize = 250;
/// Source has a few at most, in strings. A script with an archive after it has many, and would parse very slowly.
const MAX_NUL_BYTES: usize = 100;

/// Why a file was not parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unparsed {
    TooLarge,
    Binary,
    Minified,
    TooDeep,
    ChainTooLong,
    ScopesTooDeep,
    TooSlow,
}

impl std::fmt::Display for Unparsed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::TooLarge => write!(formatter, "over {} MB", MAX_SOURCE_BYTES >> 20),
            Self::Binary => write!(formatter, "not text"),
            Self::Minified => write!(formatter, "minified"),
            Self::TooDeep => write!(formatter, "nested over {MAX_BRACKET_DEPTH} deep"),
            Self::ChainTooLong => write!(formatter, "an expression or statement over {MAX_TREE_DEPTH} deep"),
            Self::ScopesTooDeep => write!(formatter, "definitions nested over {MAX_SCOPE_DEPTH} deep"),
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
    let mut nuls = memchr::memchr_iter(0, text.as_bytes());
    if nuls.next().is_some_and(|first| first < 1024) || nuls.count() >= MAX_NUL_BYTES {
        return Err(Unparsed::Binary);
    }
    Ok(())
}

pub fn check(text: &str) -> Result<(), Unparsed> {
    check_size(text)?;
    // A stray quote can make code look like a string, so brackets are too deep only if they are by both counts.
    let openers = text.bytes().filter(|byte| matches!(byte, b'(' | b'[' | b'{')).count();
    if openers > MAX_BRACKET_DEPTH && is_too_deep([text]) && is_too_deep(outside_strings(text)) {
        return Err(Unparsed::TooDeep);
    }
    // One long string literal in an ordinary file is not minification.
    if text.len() > MAX_LINE_BYTES && text.len() / text.lines().count() > MINIFIED_MEAN_LINE_BYTES {
        return Err(Unparsed::Minified);
    }
    Ok(())
}

pub fn check_depth(tree: &FlatTree) -> Result<(), Unparsed> {
    if tree.depth() > MAX_TREE_DEPTH { Err(Unparsed::ChainTooLong) } else { Ok(()) }
}

/// Definitions and functions can nest with no brackets, as Ruby's modules and chains of lambdas do.
pub fn check_nesting(matches: &[Match<'_>]) -> Result<(), Unparsed> {
    let mut around: Vec<Range<usize>> = Vec::new();
    let opens_scope = |name: &str| name.starts_with("definition.") || name.starts_with("scope.");
    for (_, node) in matches.iter().flat_map(Match::captures).filter(|(name, _)| opens_scope(name)) {
        let bytes = node.byte_range();
        // Several patterns may match one node.
        while around.pop_if(|outer| *outer == bytes || !outer.contains(&bytes.start)).is_some() {}
        around.push(bytes);
        if around.len() > MAX_SCOPE_DEPTH {
            return Err(Unparsed::ScopesTooDeep);
        }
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
