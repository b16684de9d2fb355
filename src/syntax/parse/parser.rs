//! A text to its syntax tree, with repairs for valid code that the grammar rejects.
//!
//! A repair overwrites the offending tokens and keeps every byte's position, so the tree also describes the original.

use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;
use std::time::Instant;

use regex::bytes::Regex;
use tree_sitter::{ParseOptions, ParseState, Parser, Point, Tree};

use super::continuation;
use super::limits::Unparsed;
use super::preprocessor::interruptions;
use super::raw::{is_faulty, unparsed_regions};
use crate::lang::dialect::Dialect;
use crate::lang::language::{Language, Occasion, Repair};
use crate::util::lazy_regex;
use crate::util::text::{line_starts, lines};

/// A longer run of comments is read as one.
const MAX_COMMENT_LINES: usize = 50;
/// An error is often noticed a little after its cause.
const NEAR_ROWS: usize = 2;

pub struct RepairingParser {
    parser: Parser,
    dialect: Dialect,
    deadline: Instant,
}

pub struct Repaired {
    pub tree: Tree,
    /// The text that was parsed, with its repairs.
    pub source: Vec<u8>,
    /// The rows that were mended or left out, as they are not valid code. The tree has no error for those.
    pub faults: Vec<Range<usize>>,
}

impl RepairingParser {
    pub fn new(dialect: Dialect, deadline: Instant) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&dialect.tree_sitter()).expect("a linked grammar has a supported version");
        Self { parser, dialect, deadline }
    }

    pub(super) fn language(&self) -> &'static Language {
        self.dialect.language()
    }

    pub(super) fn is_faulty(&self, parsed: &Repaired) -> bool {
        is_faulty(parsed.tree.root_node(), &parsed.source, self.language())
    }

    pub fn parse_file(&mut self, text: &str) -> Result<Repaired, Unparsed> {
        let language = self.language();
        let mut source = if self.dialect.is_in_scripts() { scripts(text.as_bytes()) } else { text.into() };
        let (always, on_error): (Vec<&Repair>, Vec<&Repair>) =
            language.repairs.iter().partition(|it| it.when == Occasion::Always);
        for repair in always {
            source = repaired(&source, repair, |_| true);
        }
        if language.conditions.first_branch_only {
            source = without_interruptions(source, text, language);
        }
        let mut best = Repaired { tree: self.parse_as(text, &source)?, source, faults: Vec::new() };
        if !best.tree.root_node().has_error() {
            return Ok(best);
        }
        // A repair is kept only if it leaves no more lines unparsed than before.
        let mut attempt = |best: &mut Repaired, source: Vec<u8>| {
            if source != best.source {
                let tree = self.parse_as(text, &source)?;
                if unparsed_rows(&tree) <= unparsed_rows(&best.tree) {
                    *best = Repaired { tree, source, faults: Vec::new() };
                }
            }
            Ok(())
        };
        if let Some(prose) = &language.mending.prose {
            let source = continuation::joined(&best.source, prose);
            attempt(&mut best, source)?;
        }
        // All are tried twice, as one repair may help only once another has been made.
        for _ in 0..2 {
            let source = without_interruptions(best.source.clone(), text, language);
            attempt(&mut best, source)?;
            for repair in &on_error {
                if !best.tree.root_node().has_error() {
                    return Ok(best);
                }
                let errors = near_errors(&best.tree, text);
                let is_near = |bytes: Range<usize>| {
                    errors.iter().any(|it| it.start < bytes.end && bytes.start < it.end)
                };
                let source =
                    repaired(&best.source, repair, |bytes| repair.when == Occasion::Error || is_near(bytes));
                attempt(&mut best, source)?;
            }
        }
        Ok(best)
    }

    /// With the repairs for a whole file, even those that a larger error kept from helping.
    pub(super) fn with_every_repair(&self, source: &[u8]) -> Vec<u8> {
        let repairs = self.language().repairs.iter().filter(|it| it.when == Occasion::Error);
        repairs.fold(source.to_vec(), |source, repair| repaired(&source, repair, |_| true))
    }

    /// Parses `source`, which is `text` with repairs.
    fn parse_as(&mut self, text: &str, source: &[u8]) -> Result<Tree, Unparsed> {
        let comments = match &self.language().line_comment {
            Some(opening) => long_comments(text, opening),
            None => Vec::new(),
        };
        self.parse(source, &included_ranges(text, source, &comments), b"")
    }

    /// Whether a text has no error. It stops at the first, as the parser's own recovery is slow.
    pub(super) fn parses(&mut self, text: &[u8]) -> bool {
        self.parser.set_included_ranges(&[]).expect("no ranges are in order");
        let deadline = self.deadline;
        let mut watch = |state: &ParseState| {
            let is_over = state.has_error() || Instant::now() >= deadline;
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut read = |at: usize, _: Point| text.get(at..).unwrap_or_default();
        let options = ParseOptions::new().progress_callback(&mut watch);
        let tree = self.parser.parse_with_options(&mut read, None, Some(options));
        self.parser.reset();
        tree.is_some_and(|tree| !is_faulty(tree.root_node(), text, self.language()))
    }

    /// A part of a file, as code of its own. An added semicolon makes a statement of an expression.
    pub fn parse_part(&mut self, source: &[u8], range: tree_sitter::Range) -> Result<Tree, Unparsed> {
        self.parse(
            &source[..range.end_byte],
            &[tree_sitter::Range { end_byte: range.end_byte + 1, ..range }],
            b";",
        )
    }

    /// Parses `source` followed by `ending`, or only these ranges of that if there are any.
    fn parse(
        &mut self,
        source: &[u8],
        ranges: &[tree_sitter::Range],
        ending: &[u8],
    ) -> Result<Tree, Unparsed> {
        // A parse that missed its deadline would be taken up again.
        self.parser.reset();
        self.parser.set_included_ranges(ranges).expect("the ranges are in order");
        parse_until(&mut self.parser, source, ending, self.deadline)
    }
}

/// Parses `source` followed by `ending`.
pub fn parse_until(
    parser: &mut Parser,
    source: &[u8],
    ending: &[u8],
    deadline: Instant,
) -> Result<Tree, Unparsed> {
    let mut watch = |_: &ParseState| {
        if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut read = |at: usize, _: Point| match at.checked_sub(source.len()) {
        None => &source[at..],
        Some(past) => ending.get(past..).unwrap_or_default(),
    };
    let options = ParseOptions::new().progress_callback(&mut watch);
    parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unparsed::TooSlow)
}

/// Writes `with` over the bytes, padded with spaces. Line breaks stay.
fn overwrite(bytes: &mut [u8], with: &str) {
    for (byte, filler) in bytes.iter_mut().zip(with.bytes().chain(std::iter::repeat(b' '))) {
        if *byte != b'\n' {
            *byte = filler;
        }
    }
}

/// Blanks the `#if` lines that stand where the grammar cannot take them.
fn without_interruptions(mut source: Vec<u8>, text: &str, language: &Language) -> Vec<u8> {
    for bytes in interruptions(text, &language.conditions) {
        overwrite(&mut source[bytes], "");
    }
    source
}

/// Makes one repair, at each match of its pattern whose bytes are wanted.
fn repaired(source: &[u8], repair: &Repair, is_wanted: impl Fn(Range<usize>) -> bool) -> Vec<u8> {
    let mut repaired = source.to_vec();
    let pattern = repair.pattern.compiled().expect("built-in pattern");
    for found in pattern.captures_iter(source).filter(|it| is_wanted(it.get_match().range())) {
        if repair.unless.as_ref().is_some_and(|it| it.matches(&String::from_utf8_lossy(&found[0]))) {
            continue;
        }
        for (index, group) in found.iter().skip(1).enumerate() {
            let Some(group) = group else { continue };
            if repair.joins_lines {
                repaired[group.range()].fill(b' ');
            }
            overwrite(
                &mut repaired[group.range()],
                repair.with.get(index).or(repair.with.last()).map_or("", String::as_str),
            );
        }
    }
    repaired
}

/// A Vue or Svelte file with all but its `<script>` blocks blanked.
fn scripts(markup: &[u8]) -> Vec<u8> {
    static SCRIPT: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?s)<!--.*?-->|<script(?:\s(?:"[^"]*"|'[^']*'|[^>"'/]|/[^>])*)?>(.*?)</script\s*>"#;
        lazy_regex::built_in(pattern)
    });
    let mut code = markup.to_vec();
    overwrite(&mut code, "");
    for script in SCRIPT.captures_iter(markup).filter_map(|found| found.get(1)) {
        code[script.range()].copy_from_slice(script.as_bytes());
    }
    code
}

/// The middle of each long run of line comments. With that left out, the two ends join into one comment. Otherwise the
/// parser would look past the whole run at each of its lines.
fn long_comments(text: &str, opening: &str) -> Vec<Range<usize>> {
    // A line with triple quotes may end a string that the lines before it are in.
    let is_comment = |line: &str| {
        line.trim_start().starts_with(opening) && !line.contains("\"\"\"") && !line.contains("'''")
    };
    let starts = line_starts(text);
    let mut middles = Vec::new();
    let mut row = 0;
    for run in lines(text).chunk_by(|a, b| is_comment(a) && is_comment(b)) {
        if run.len() > MAX_COMMENT_LINES {
            middles.push(starts[row] + run[0].len()..starts[row + run.len() - 1]);
        }
        row += run.len();
    }
    middles
}

/// The parts of `source` to parse, which are all but `left_out`. An empty list means the whole of it.
///
/// A new part starts after each line break that a repair took out, so that the parser still counts the rows of `text`.
fn included_ranges(text: &str, source: &[u8], left_out: &[Range<usize>]) -> Vec<tree_sitter::Range> {
    let mut gaps = Vec::new();
    for line_break in memchr::memchr_iter(b'\n', text.as_bytes()) {
        if source[line_break] != b'\n' {
            gaps.push(line_break + 1..line_break + 1);
        }
    }
    gaps.extend_from_slice(left_out);
    if gaps.is_empty() {
        return Vec::new();
    }
    gaps.sort_by_key(|gap| gap.start);
    let starts = line_starts(text);
    let point = |byte: usize| {
        let row = starts.partition_point(|&start| start <= byte) - 1;
        Point { row, column: byte - starts[row] }
    };
    let range = |start_byte, end_byte| tree_sitter::Range {
        start_byte,
        end_byte,
        start_point: point(start_byte),
        end_point: point(end_byte),
    };
    let mut ranges = Vec::new();
    let mut start = 0;
    for gap in gaps {
        ranges.push(range(start, gap.start));
        start = gap.end;
    }
    ranges.push(range(start, text.len()));
    ranges
}

pub(super) fn unparsed_rows(tree: &Tree) -> usize {
    unparsed_regions(tree.root_node()).iter().map(|rows| rows.len()).sum()
}

/// The bytes of the lines in and next to each error.
fn near_errors(tree: &Tree, text: &str) -> Vec<Range<usize>> {
    let starts = line_starts(text);
    let byte = |row: usize| starts.get(row).copied().unwrap_or(text.len());
    let near = |rows: Range<usize>| byte(rows.start.saturating_sub(NEAR_ROWS))..byte(rows.end + NEAR_ROWS);
    unparsed_regions(tree.root_node()).into_iter().map(near).collect()
}
