//! A text to its syntax tree, with repairs for what the grammar rejects.
//!
//! A repair keeps every byte's position, so the tree also describes the original text.

use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;
use std::time::Instant;

use regex::bytes::Regex;
use tree_sitter::{ParseOptions, ParseState, Parser, Point, Tree};

use super::directives::interruptions;
use super::limits::Unparsed;
use super::nodes::unparsed_regions;
use crate::lang::dialect::Dialect;
use crate::lang::language::{Language, Occasion, Repair};
use crate::lang::pattern::regex;
use crate::util::text::line_starts;

/// A longer run of comments is read as one.
const MAX_COMMENT_LINES: usize = 50;
/// An error is often noticed a little after its cause.
const NEAR_ROWS: usize = 2;

pub struct Reader {
    parser: Parser,
    dialect: Dialect,
    deadline: Instant,
}

impl Reader {
    pub fn new(dialect: Dialect, deadline: Instant) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&dialect.tree_sitter()).expect("a linked grammar has a supported version");
        Self { parser, dialect, deadline }
    }

    /// Also gives the repaired text.
    pub fn parse_file(&mut self, text: &str) -> Result<(Tree, Vec<u8>), Unparsed> {
        let language = self.dialect.language();
        let mut source = if self.dialect.is_in_scripts() { scripts(text.as_bytes()) } else { text.into() };
        let (first, later): (Vec<&Repair>, Vec<&Repair>) =
            language.repairs.iter().partition(|it| it.when == Occasion::Always);
        for repair in first {
            source = repaired(&source, repair, |_| true);
        }
        if language.conditions.first_branch_only {
            source = uninterrupted(source, text, language);
        }
        let comments = language.line_comment.as_ref().map(|it| long_comments(text, it)).unwrap_or_default();
        let tree = self.parse(&source, &ranges(text, &source, &comments), b"")?;
        let mut best = (tree, source);
        if !best.0.root_node().has_error() {
            return Ok(best);
        }
        let mut attempt = |best: &mut (Tree, Vec<u8>), changed: Vec<u8>| {
            if changed != best.1 {
                let tree = self.parse(&changed, &ranges(text, &changed, &comments), b"")?;
                if damage(&tree) <= damage(&best.0) {
                    *best = (tree, changed);
                }
            }
            Ok(())
        };
        // Twice over, as one repair may help only once another has been made.
        for _ in 0..2 {
            let straight = uninterrupted(best.1.clone(), text, language);
            attempt(&mut best, straight)?;
            for repair in &later {
                if !best.0.root_node().has_error() {
                    return Ok(best);
                }
                let errors = near_errors(&best.0, text);
                let is_near = |bytes: Range<usize>| {
                    errors.iter().any(|it| it.start < bytes.end && bytes.start < it.end)
                };
                let changed =
                    repaired(&best.1, repair, |bytes| repair.when == Occasion::Error || is_near(bytes));
                attempt(&mut best, changed)?;
            }
        }
        Ok(best)
    }

    /// A part of a file, as code of its own. An added semicolon makes a statement of an expression.
    pub fn parse_part(&mut self, source: &[u8], range: tree_sitter::Range) -> Result<Tree, Unparsed> {
        self.parse(
            &source[..range.end_byte],
            &[tree_sitter::Range { end_byte: range.end_byte + 1, ..range }],
            b";",
        )
    }

    /// Parses these ranges, or with none all, of `source` followed by `ending`.
    fn parse(
        &mut self,
        source: &[u8],
        ranges: &[tree_sitter::Range],
        ending: &[u8],
    ) -> Result<Tree, Unparsed> {
        self.parser.set_included_ranges(ranges).expect("the ranges are in order");
        let deadline = self.deadline;
        let mut watch = |_: &ParseState| {
            if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let mut read = |at: usize, _: Point| match at.checked_sub(source.len()) {
            None => &source[at..],
            Some(past) => ending.get(past..).unwrap_or_default(),
        };
        let options = ParseOptions::new().progress_callback(&mut watch);
        self.parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unparsed::TooSlow)
    }
}

fn overwrite(bytes: &mut [u8], with: &str) {
    for (byte, filler) in bytes.iter_mut().zip(with.bytes().chain(std::iter::repeat(b' '))) {
        *byte = if *byte == b'\n' { b'\n' } else { filler };
    }
}

fn repaired(source: &[u8], repair: &Repair, is_wanted: impl Fn(Range<usize>) -> bool) -> Vec<u8> {
    let mut repaired = source.to_vec();
    for found in repair.pattern.regex().captures_iter(source).filter(|it| is_wanted(it.get_match().range())) {
        for group in found.iter().skip(1).flatten() {
            if repair.joins_lines {
                repaired[group.range()].fill(b' ');
            }
            overwrite(&mut repaired[group.range()], &repair.with);
        }
    }
    repaired
}

fn uninterrupted(mut source: Vec<u8>, text: &str, language: &Language) -> Vec<u8> {
    for bytes in interruptions(text, &language.conditions) {
        overwrite(&mut source[bytes], "");
    }
    source
}

/// Markup with all but its scripts blanked.
fn scripts(markup: &[u8]) -> Vec<u8> {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?s)<!--.*?-->|<script(?:\s(?:"[^"]*"|'[^']*'|[^>"'/]|/[^>])*)?>(.*?)</script\s*>"#;
        regex(pattern)
    });
    let mut code = markup.to_vec();
    overwrite(&mut code, "");
    for script in SCRIPT.captures_iter(markup).filter_map(|found| found.get(1)) {
        code[script.range()].copy_from_slice(script.as_bytes());
    }
    code
}

/// The middle of each long run of comments. Left out, it joins the ends into one comment. Otherwise the parser
/// looks past the whole run at each of its lines.
fn long_comments(text: &str, opening: &str) -> Vec<Range<usize>> {
    // One with these quotes may end a string that the others are in.
    let is_comment = |line: &str| {
        line.trim_start().starts_with(opening) && !line.contains("\"\"\"") && !line.contains("'''")
    };
    let (lines, starts) = (crate::util::text::lines(text), line_starts(text));
    let (mut middles, mut row) = (Vec::new(), 0);
    for run in lines.chunk_by(|a, b| is_comment(a) && is_comment(b)) {
        if run.len() > MAX_COMMENT_LINES {
            middles.push(starts[row] + run[0].len()..starts[row + run.len() - 1]);
        }
        row += run.len();
    }
    middles
}

/// The parts of `source` to parse, or none for all of it. One starts after each line break that a repair took out,
/// so that the parser still counts the rows of `text`.
fn ranges(text: &str, source: &[u8], left_out: &[Range<usize>]) -> Vec<tree_sitter::Range> {
    let joined = memchr::memchr_iter(b'\n', text.as_bytes()).filter(|&at| source[at] != b'\n');
    let mut gaps: Vec<Range<usize>> =
        joined.map(|at| at + 1..at + 1).chain(left_out.iter().cloned()).collect();
    if gaps.is_empty() {
        return Vec::new();
    }
    gaps.sort_by_key(|gap| gap.start);
    let starts = line_starts(text);
    let point = |byte: usize| {
        let row = starts.partition_point(|&start| start <= byte) - 1;
        Point { row, column: byte - starts[row] }
    };
    let range = |(start_byte, end_byte)| tree_sitter::Range {
        start_byte,
        end_byte,
        start_point: point(start_byte),
        end_point: point(end_byte),
    };
    let ends = gaps.iter().map(|gap| gap.start).chain([text.len()]);
    std::iter::once(0).chain(gaps.iter().map(|gap| gap.end)).zip(ends).map(range).collect()
}

fn damage(tree: &Tree) -> usize {
    unparsed_regions(tree.root_node()).iter().map(|rows| rows.len()).sum()
}

/// The bytes of the lines in and next to each error.
fn near_errors(tree: &Tree, text: &str) -> Vec<Range<usize>> {
    let starts = line_starts(text);
    let byte = |row: usize| starts.get(row).copied().unwrap_or(text.len());
    let near = |rows: Range<usize>| byte(rows.start.saturating_sub(NEAR_ROWS))..byte(rows.end + NEAR_ROWS);
    unparsed_regions(tree.root_node()).into_iter().map(near).collect()
}
