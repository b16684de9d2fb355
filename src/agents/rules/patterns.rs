//! Patterns in the manner of `.gitignore`, as Claude Code and Gemini CLI match them.
//!
//! Both use one JavaScript library, which differs from git and from Rust's glob crates: it works on UTF-16 units,
//! ignores the case of any letter, and has no braces and no negated classes.

use std::ops::RangeInclusive;
use std::path::Path;

/// The lines of one file. The last line that matches a path decides.
#[derive(Default)]
pub struct Patterns(Vec<Pattern>);

struct Pattern {
    /// It starts with `!`, and uncovers what an earlier line covered.
    is_negated: bool,
    /// It ends with `/`.
    only_folders: bool,
    parts: Vec<Part>,
}

/// What stands between two slashes of a pattern.
enum Part {
    /// `**`
    AnyFolders,
    Name(Vec<Token>),
}

enum Token {
    /// A UTF-16 unit, in upper case.
    Unit(u16),
    /// `?`
    AnyUnit,
    /// `*`
    AnyText,
    /// `[a-z]`
    Class(Vec<RangeInclusive<u16>>),
}

/// The name of a file or folder in a path, as UTF-16 units in both cases.
struct Name {
    upper: Vec<u16>,
    lower: Vec<u16>,
}

/// How one element of a pattern compares with one item.
enum Comparison {
    /// The element is `*` or `**`, and matches any number of items.
    Wildcard,
    Matches(bool),
}

impl Patterns {
    /// A line that is not a valid pattern matches nothing, as in the agents.
    pub fn add(&mut self, line: &str) {
        if let Some(pattern) = Pattern::parse(line) {
            self.0.push(pattern);
        }
    }

    /// `path` is a file's, relative to the folder that the patterns start in.
    pub fn cover(&self, path: &Path) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let names: Vec<Name> = path.iter().map(|part| Name::new(&part.to_string_lossy())).collect();
        // Once a folder is covered, no line can uncover anything in it.
        for depth in 1..=names.len() {
            let is_folder = depth < names.len();
            let applies = |it: &&Pattern| (is_folder || !it.only_folders) && it.matches(&names[..depth]);
            if self.0.iter().rfind(applies).is_some_and(|pattern| !pattern.is_negated) {
                return true;
            }
        }
        false
    }
}

impl Pattern {
    fn parse(line: &str) -> Option<Self> {
        let trimmed = line.trim_end();
        // A backslash keeps the space after it.
        let line = if trimmed.ends_with('\\') { line.get(..=trimmed.len())? } else { trimmed };
        let is_negated = line.starts_with('!');
        let line = line.strip_prefix('!').unwrap_or(line);
        let only_folders = line.ends_with('/');
        let line = line.strip_suffix('/').unwrap_or(line);

        let mut parts = Vec::new();
        // A bare name matches at any depth.
        if !line.contains('/') {
            parts.push(Part::AnyFolders);
        }
        let names: Vec<&str> = line.split('/').filter(|name| !name.is_empty()).collect();
        for name in &names {
            parts.push(if *name == "**" { Part::AnyFolders } else { Part::Name(tokens(name)?) });
        }
        // `a/**` matches all that is in the folder, and `a/**/` matches the folder too.
        if *names.last()? == "**" && !only_folders {
            parts.push(Part::Name(vec![Token::AnyText]));
        }
        Some(Self { is_negated, only_folders, parts })
    }

    fn matches(&self, names: &[Name]) -> bool {
        matches_whole(&self.parts, names.len(), |part, index| match part {
            Part::AnyFolders => Comparison::Wildcard,
            Part::Name(tokens) => Comparison::Matches(names.get(index).is_some_and(|it| it.matches(tokens))),
        })
    }
}

impl Name {
    fn new(name: &str) -> Self {
        Self { upper: recased(name, char::to_uppercase), lower: recased(name, char::to_lowercase) }
    }

    fn matches(&self, tokens: &[Token]) -> bool {
        matches_whole(tokens, self.upper.len(), |token, index| {
            let mut cases = self.upper.get(index).into_iter().chain(self.lower.get(index));
            match token {
                Token::AnyText => Comparison::Wildcard,
                Token::AnyUnit => Comparison::Matches(index < self.upper.len()),
                Token::Unit(wanted) => Comparison::Matches(cases.any(|unit| unit == wanted)),
                Token::Class(ranges) => {
                    Comparison::Matches(cases.any(|unit| ranges.iter().any(|range| range.contains(unit))))
                }
            }
        })
    }
}

/// Whether a pattern matches exactly `count` items. `compare` is given an element and the index of an item.
///
/// After a mismatch only the latest wildcard is tried again, with one more item, so no pattern is slow.
fn matches_whole<T>(pattern: &[T], count: usize, compare: impl Fn(&T, usize) -> Comparison) -> bool {
    #[derive(Clone, Copy, Default)]
    struct Position {
        element: usize,
        item: usize,
    }
    let mut at = Position::default();
    let mut retry = None;
    while at.element < pattern.len() || at.item < count {
        let comparison = match pattern.get(at.element) {
            Some(element) => compare(element, at.item),
            None => Comparison::Matches(false),
        };
        match comparison {
            Comparison::Wildcard => {
                at.element += 1;
                retry = Some(Position { item: at.item + 1, ..at });
            }
            Comparison::Matches(true) => {
                at.element += 1;
                at.item += 1;
            }
            Comparison::Matches(false) => {
                match retry {
                    Some(next) if next.item <= count => at = next,
                    _ => return false,
                }
                retry = Some(Position { item: at.item + 1, ..at });
            }
        }
    }
    true
}

/// `None` if a class is not closed, or the name ends in a backslash.
fn tokens(name: &str) -> Option<Vec<Token>> {
    let literal =
        |letter: char| recased(&letter.to_string(), char::to_uppercase).into_iter().map(Token::Unit);
    let mut letters = name.chars();
    let mut tokens = Vec::new();
    while let Some(letter) = letters.next() {
        match letter {
            '*' => tokens.push(Token::AnyText),
            '?' => tokens.push(Token::AnyUnit),
            '[' => {
                let (class, rest) = letters.as_str().split_once(']')?;
                tokens.push(Token::Class(ranges(class)));
                letters = rest.chars();
            }
            '\\' => tokens.extend(literal(letters.next()?)),
            _ => tokens.extend(literal(letter)),
        }
    }
    Some(tokens)
}

/// `class` is the text between the brackets, such as `a-z_`.
fn ranges(class: &str) -> Vec<RangeInclusive<u16>> {
    const DASH: u16 = b'-' as u16;
    let units: Vec<u16> = class.encode_utf16().collect();
    let mut rest = units.as_slice();
    let mut ranges = Vec::new();
    loop {
        match rest {
            [first, DASH, last, after @ ..] => {
                ranges.push(*first..=*last);
                rest = after;
            }
            [only, after @ ..] => {
                ranges.push(*only..=*only);
                rest = after;
            }
            [] => return ranges,
        }
    }
}

/// A text in one case, as UTF-16 units. A letter is kept if its other case is several letters, as that of `ß` is.
fn recased<I: ExactSizeIterator<Item = char>>(text: &str, recase: fn(char) -> I) -> Vec<u16> {
    let mut recased = String::new();
    for letter in text.chars() {
        let other = recase(letter);
        if other.len() == 1 {
            recased.extend(other);
        } else {
            recased.push(letter);
        }
    }
    recased.encode_utf16().collect()
}

/// A name as a pattern that matches only itself.
pub fn escaped(name: &str) -> String {
    let mut pattern = String::new();
    for letter in name.chars() {
        if matches!(letter, '*' | '?' | '[' | '\\') {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
    pattern
}
