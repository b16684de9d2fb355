//! A regular expression from a data file, which is compiled only when a text could match it.
//!
//! The hook is a new process for each call, and compiling a pattern costs more than matching a whole log.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct LazyRegex {
    source: String,
    /// The bytes of `source` that every match starts with.
    start: Range<usize>,
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

/// Its classes are ASCII, which compile much faster than Unicode's.
pub fn compile(source: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(source).unicode(false).build()
}

/// For a pattern that is written in press's own source.
pub fn built_in(source: &str) -> Regex {
    compile(source).expect("built-in pattern")
}

impl LazyRegex {
    pub fn compiled(&self) -> Result<&Regex, regex::Error> {
        self.compiled.get_or_init(|| compile(&self.source)).as_ref().map_err(Clone::clone)
    }

    pub fn matches(&self, line: &str) -> bool {
        line.starts_with(&self.source[self.start.clone()])
            && self.compiled().is_ok_and(|pattern| pattern.is_match(line.as_bytes()))
    }

    /// Where the `name` group is in a line that matches.
    pub fn name(&self, line: &str) -> Range<usize> {
        self.groups(line, ["name"]).and_then(|[name]| name).unwrap_or(0..0)
    }

    /// Where some named groups are in a line, if it matches.
    pub fn groups<const N: usize>(&self, line: &str, names: [&str; N]) -> Option<[Option<Range<usize>>; N]> {
        if !self.matches(line) {
            return None;
        }
        let found = self.compiled().ok()?.captures(line.as_bytes())?;
        let place =
            |name| found.name(name).map(|it| [it.start(), it.end()].map(|at| line.floor_char_boundary(at)));
        Some(names.map(|name| place(name).map(|[start, end]| start..end)))
    }

    pub fn has_group(&self, name: &str) -> bool {
        self.compiled().is_ok_and(|pattern| pattern.capture_names().any(|it| it == Some(name)))
    }
}

impl From<String> for LazyRegex {
    fn from(source: String) -> Self {
        Self { start: plain_start(&source), source, compiled: OnceLock::new() }
    }
}

/// The letters and spaces after a pattern's `^`.
fn plain_start(source: &str) -> Range<usize> {
    let Some(rest) = source.strip_prefix('^') else { return 0..0 };
    if has_outer_alternative(source) {
        return 0..0;
    }
    let length = rest.bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b' ').count();
    let is_last_optional = rest[length..].starts_with(['?', '*', '{']);
    1..1 + length.saturating_sub(usize::from(is_last_optional))
}

/// Whether there may be a `|` outside every group, whose other side starts otherwise.
fn has_outer_alternative(source: &str) -> bool {
    let mut letters = source.chars();
    let mut depth = 0;
    let mut in_class = false;
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '[' | ']' => in_class = letter == '[',
            // Brackets in a class are no group, and where a class ends is not always plain.
            '(' | ')' if in_class => return source.contains('|'),
            '(' => depth += 1,
            ')' => depth -= 1,
            '|' if depth <= 0 => return true,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_compiled_only_for_a_line_that_could_match() {
        let pattern = LazyRegex::from(r"^Using (?:cached|\w+) x".to_owned());
        assert!(!pattern.matches("Collecting x") && pattern.compiled.get().is_none());
        for (source, line) in [
            ("^ab|c", "c"),
            ("^ab?c", "ac"),
            ("^a(b)|c", "c"),
            (r"^a\(|c", "c"),
            ("^a[(]|c", "c"),
            ("b", "ab"),
        ] {
            assert!(LazyRegex::from(source.to_owned()).matches(line), "{source}");
        }
    }
}
