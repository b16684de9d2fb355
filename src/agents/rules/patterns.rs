//! Patterns in the manner of `.gitignore`, as Claude Code and Gemini CLI match them.
//!
//! Both use one JavaScript library, which differs from git and from Rust's glob crates: it works on UTF-16 units,
//! ignores the case of any letter, and has no braces and no negated classes.

use std::ops::RangeInclusive;
use std::path::Path;

/// The lines of one file, of which the last that matches wins.
#[derive(Default)]
pub struct Patterns(Vec<Pattern>);

struct Pattern {
    /// It takes a file back out.
    is_negated: bool,
    only_folders: bool,
    parts: Vec<Part>,
}

/// What stands between two slashes.
enum Part {
    /// `**`
    AnyFolders,
    Name(Vec<Token>),
}

enum Token {
    Unit(u16),
    /// `?`
    AnyUnit,
    /// `*`
    AnyText,
    Class(Vec<RangeInclusive<u16>>),
}

/// A part of a path.
struct Name {
    upper: Vec<u16>,
    lower: Vec<u16>,
}

/// A letter keeps its form where the other case would take several, as `ß` does.
fn recased<I: ExactSizeIterator<Item = char>>(text: &str, recase: fn(char) -> I) -> Vec<u16> {
    let one = |letter: char| Some(recase(letter)).filter(|it| it.len() == 1).and_then(|mut it| it.next());
    text.chars().map(|letter| one(letter).unwrap_or(letter)).collect::<String>().encode_utf16().collect()
}

impl Patterns {
    /// A line that is no valid pattern matches nothing, as in the agents.
    pub fn add(&mut self, line: &str) {
        self.0.extend(Pattern::of(line));
    }

    /// `path` is a file's, from the folder that the patterns start in.
    pub fn cover(&self, path: &Path) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let name = |part: &std::ffi::OsStr| {
            let part = part.to_string_lossy();
            Name { upper: recased(&part, char::to_uppercase), lower: recased(&part, char::to_lowercase) }
        };
        let names: Vec<Name> = path.iter().map(name).collect();
        // Nothing in a folder that is covered can be taken back out.
        (1..=names.len()).any(|depth| {
            let is_folder = depth < names.len();
            let last =
                self.0.iter().rfind(|it| (is_folder || !it.only_folders) && it.matches(&names[..depth]));
            last.is_some_and(|pattern| !pattern.is_negated)
        })
    }
}

impl Pattern {
    fn of(line: &str) -> Option<Self> {
        let trimmed = line.trim_end();
        // A backslash keeps the space after it.
        let line = if trimmed.ends_with('\\') { line.get(..=trimmed.len())? } else { trimmed };
        let (is_negated, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
        let (only_folders, line) = line.strip_suffix('/').map_or((false, line), |rest| (true, rest));
        let mut parts = Vec::from_iter((!line.contains('/')).then_some(Part::AnyFolders));
        let names: Vec<&str> = line.split('/').filter(|name| !name.is_empty()).collect();
        for name in &names {
            parts.push(if *name == "**" { Part::AnyFolders } else { Part::Name(tokens(name)?) });
        }
        // `a/**` is all that is in the folder, and `a/**/` the folder too.
        if *names.last()? == "**" && !only_folders {
            parts.push(Part::Name(vec![Token::AnyText]));
        }
        Some(Self { is_negated, only_folders, parts })
    }

    fn matches(&self, names: &[Name]) -> bool {
        fits(&self.parts, names.len(), |part, index| match part {
            Part::AnyFolders => None,
            Part::Name(tokens) => Some(names.get(index).is_some_and(|name| name.matches(tokens))),
        })
    }
}

impl Name {
    fn matches(&self, tokens: &[Token]) -> bool {
        fits(tokens, self.upper.len(), |token, index| {
            let forms = || self.upper.get(index).into_iter().chain(self.lower.get(index));
            match token {
                Token::AnyText => None,
                Token::AnyUnit => Some(index < self.upper.len()),
                Token::Unit(unit) => Some(forms().any(|it| it == unit)),
                Token::Class(ranges) => Some(forms().any(|it| ranges.iter().any(|range| range.contains(it)))),
            }
        })
    }
}

/// Whether a pattern takes exactly `count` items. `takes` says whether an element matches the item at an index, or
/// `None` for one that matches any run of items. Only the latest such run is ever retried, so no pattern is slow.
fn fits<T>(pattern: &[T], count: usize, takes: impl Fn(&T, usize) -> Option<bool>) -> bool {
    let (mut element, mut item) = (0, 0);
    let mut retry = None;
    while element < pattern.len() || item < count {
        match pattern.get(element).map_or(Some(false), |it| takes(it, item)) {
            None => {
                element += 1;
                retry = Some((element, item + 1));
            }
            Some(true) => {
                element += 1;
                item += 1;
            }
            Some(false) => {
                let Some(next) = retry.filter(|(_, item)| *item <= count) else { return false };
                (element, item) = next;
                retry = Some((element, item + 1));
            }
        }
    }
    true
}

/// `None` for a class that is not closed.
fn tokens(name: &str) -> Option<Vec<Token>> {
    let (mut letters, mut tokens) = (name.chars(), Vec::new());
    let literal =
        |letter: char| recased(&letter.to_string(), char::to_uppercase).into_iter().map(Token::Unit);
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

fn ranges(class: &str) -> Vec<RangeInclusive<u16>> {
    let units: Vec<u16> = class.encode_utf16().collect();
    let (mut rest, mut ranges) = (units.as_slice(), Vec::new());
    while let [first, after @ ..] = rest {
        let (last, after) = match after {
            [dash, last, after @ ..] if *dash == u16::from(b'-') => (last, after),
            _ => (first, after),
        };
        ranges.push(*first..=*last);
        rest = after;
    }
    ranges
}

/// A name as a pattern that matches only itself.
pub fn escaped(name: &str) -> String {
    name.chars()
        .flat_map(|letter| "*?[\\".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}
