//! A regular expression of a log rule.

use std::cell::OnceCell;
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

/// Compiled on the first line that could match it, since compiling costs more than a whole log's matching.
#[derive(Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    source: String,
    /// The bytes of `source` that every match starts with.
    start: Range<usize>,
    compiled: OnceCell<Result<Regex, regex::Error>>,
}

impl Pattern {
    pub fn compiled(&self) -> &Result<Regex, regex::Error> {
        self.compiled.get_or_init(|| RegexBuilder::new(&self.source).unicode(false).build())
    }

    pub fn matches(&self, line: &str) -> bool {
        line.starts_with(&self.source[self.start.clone()])
            && self.compiled().as_ref().is_ok_and(|pattern| pattern.is_match(line.as_bytes()))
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
        let found = self.compiled().as_ref().ok()?.captures(line.as_bytes())?;
        let place =
            |name| found.name(name).map(|it| [it.start(), it.end()].map(|at| line.floor_char_boundary(at)));
        Some(names.map(|name| place(name).map(|[start, end]| start..end)))
    }

    pub fn has_group(&self, name: &str) -> bool {
        self.compiled().as_ref().is_ok_and(|pattern| pattern.capture_names().any(|it| it == Some(name)))
    }
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self { start: plain_start(&source), source, compiled: OnceCell::new() }
    }
}

/// The letters and spaces after a pattern's `^`.
fn plain_start(source: &str) -> Range<usize> {
    let Some(rest) = source.strip_prefix('^').filter(|_| !has_outer_alternative(source)) else { return 0..0 };
    let length = rest.bytes().take_while(|byte| byte.is_ascii_alphabetic() || *byte == b' ').count();
    let is_last_optional = rest[length..].starts_with(['?', '*', '{']);
    1..1 + length.saturating_sub(usize::from(is_last_optional))
}

/// Whether there may be a `|` outside every group, whose other side starts otherwise.
fn has_outer_alternative(source: &str) -> bool {
    let (mut letters, mut depth, mut in_class) = (source.chars(), 0, false);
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
        let pattern = Pattern::from(r"^Using (?:cached|\w+) x".to_owned());
        assert!(!pattern.matches("Collecting x") && pattern.compiled.get().is_none());
        for (source, line) in [
            ("^ab|c", "c"),
            ("^ab?c", "ac"),
            ("^a(b)|c", "c"),
            (r"^a\(|c", "c"),
            ("^a[(]|c", "c"),
            ("b", "ab"),
        ] {
            assert!(Pattern::from(source.to_owned()).matches(line), "{source}");
        }
    }
}
