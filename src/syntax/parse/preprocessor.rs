//! The branches of `#if` and its like, in C, C++ and C#.
//!
//! They are read from the lines and not from the tree, as one may begin or end in the middle of anything.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use super::formula::holds;
use crate::lang::rules::Conditions;
use crate::util::lazy_regex;
use crate::util::text::{fits_any, identifiers, is_word_part};

/// A longer branch is taken to hold whole statements, however it ends.
const MAX_FRAGMENT_LINES: usize = 12;
const MAX_NESTING: usize = 64;

/// From an `#if` to its `#endif`.
#[derive(Default)]
pub struct Group<'a> {
    pub branches: Vec<Branch<'a>>,
    /// The bytes of its `#if`, `#elif`, `#else` and `#endif` lines.
    directives: Vec<Range<usize>>,
}

pub struct Branch<'a> {
    pub code: Range<usize>,
    /// As it is written. An `#else` has that of the branch before it.
    pub condition: &'a str,
    /// The usual build takes it, if it takes the group.
    pub is_usual: bool,
}

/// Every line that starts with `#`.
fn directives(text: &str) -> impl Iterator<Item = Directive<'_>> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| lazy_regex::built_in(r"(?m)^[ \t]*#(?:\\\r?\n|.)*"));
    DIRECTIVE.find_iter(text.as_bytes()).map(|found| {
        let line = text[found.range()].trim_start_matches([' ', '\t', '#']);
        let (word, rest) = line.split_at(line.find(|it| !is_word_part(it)).unwrap_or(line.len()));
        Directive { bytes: found.range(), word, rest: rest.split('/').next().unwrap_or_default().trim() }
    })
}

struct Directive<'a> {
    bytes: Range<usize>,
    /// The `ifdef` of `#ifdef A`.
    word: &'a str,
    /// What follows the word, up to any comment.
    rest: &'a str,
}

/// All the groups of a text. Each comes after those inside it.
pub fn groups<'a>(text: &'a str, rules: &Conditions) -> Vec<Group<'a>> {
    if !rules.directives {
        return Vec::new();
    }
    let mut open: Vec<Group<'a>> = Vec::new();
    let mut closed = Vec::new();
    // The macros that the usual build has defined so far, as anything but 0.
    let mut defined = FxHashSet::default();
    for Directive { bytes, word, rest } in directives(text) {
        match word {
            "if" | "ifdef" | "ifndef" if open.len() < MAX_NESTING => open.push(Group::default()),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {}
            "define" => {
                let is_zero = rest.split_whitespace().nth(1) == Some("0");
                let is_reached = open.iter().flat_map(|group| group.branches.last()).all(|it| it.is_usual);
                if is_reached
                    && !is_zero
                    && let Some(name) = identifiers(rest).next()
                {
                    defined.insert(name);
                }
                continue;
            }
            _ => continue,
        }
        let Some(mut group) = open.pop() else { continue };
        let mut condition = rest;
        if let Some(previous) = group.branches.last_mut() {
            previous.code.end = bytes.start;
            if word == "else" {
                condition = previous.condition;
            }
        }
        group.directives.push(bytes.clone());
        if word == "endif" {
            closed.push(group);
            continue;
        }
        let is_true = |word: &str| defined.contains(word) || fits_any(&rules.usual, word);
        let is_negated = word.ends_with("ndef");
        let is_met = word == "else" || holds(&rest.replace('\\', " "), &is_true) != is_negated;
        let is_usual = is_met && !group.branches.iter().any(|it| it.is_usual);
        group.branches.push(Branch { code: bytes.end..text.len(), condition, is_usual });
        open.push(group);
    }
    closed
}

/// The bytes to blank, so that a grammar which knows `#if` only between statements can read the rest.
///
/// A group that stands elsewhere loses its directives. If its branches cannot follow one another either, as with two
/// headings for one function, only the usual one is kept.
pub fn interruptions(text: &str, rules: &Conditions) -> Vec<Range<usize>> {
    let groups = groups(text, rules);
    if groups.is_empty() {
        return Vec::new();
    }
    let mut code = bare_code(text);
    let mut blanked = Vec::new();
    // For each group whose branches leave different brackets open, the branches that are not kept.
    let mut uneven: Vec<Vec<Range<usize>>> = Vec::new();
    for Group { branches, directives } in groups {
        let before = &code[..directives[0].start];
        let bodies: Vec<&[u8]> = branches.iter().map(|it| code[it.code.clone()].trim_ascii()).collect();
        let is_between_statements =
            ends_in(before, b";{}") && bodies.iter().all(|body| is_whole_statements(body));
        if is_between_statements && !rules.first_branch_only {
            continue;
        }
        let kept = branches.iter().position(|it| it.is_usual).unwrap_or_default();
        let other_depth = if let [_, .., last] = bodies[..] { depth_after(last) } else { 0 };
        let is_uneven = bodies.iter().any(|body| depth_after(body) != other_depth);
        let mut dropped = Vec::new();
        if are_alternatives(before, &bodies, kept) {
            dropped.extend(branches.into_iter().map(|it| it.code));
            dropped.remove(kept);
        }
        for bytes in &dropped {
            code[bytes.clone()].fill(b' ');
        }
        if is_uneven {
            uneven.push(dropped);
        } else {
            blanked.extend(dropped);
        }
        blanked.extend(directives);
    }
    // What only one branch opens, another group must close. Otherwise the branch is half-written, which must be seen.
    if uneven.len().is_multiple_of(2) {
        blanked.extend(uneven.into_iter().flatten());
    }
    blanked
}

/// How many more brackets some code opens than it closes.
fn depth_after(code: &[u8]) -> isize {
    code.iter().map(|byte| isize::from(b"({".contains(byte)) - isize::from(b")}".contains(byte))).sum()
}

fn is_whole_statements(code: &[u8]) -> bool {
    is_balanced(code) && ends_in(code, b";}") && !code.starts_with(b"else") && !code.starts_with(b"catch")
}

/// Whether the bodies of a group's branches are ways to go on with one statement, so that only that at `kept` can stay.
fn are_alternatives(before: &[u8], bodies: &[&[u8]], kept: usize) -> bool {
    if !bodies.iter().all(|body| is_balanced(body)) {
        return true;
    }
    let starts_in_statement = before.trim_ascii_end().last().is_some_and(|it| b")=".contains(it));
    let ends_in_statement = bodies.iter().any(|body| !ends_in(body, b";},"));
    let is_short = |body: &[u8]| body.split(|it| *it == b'\n').count() <= MAX_FRAGMENT_LINES;
    let are_others_short = bodies.iter().enumerate().all(|(index, body)| index == kept || is_short(body));
    (starts_in_statement || ends_in_statement) && are_others_short
}

/// A text with blanks in the place of its comments, strings and directives.
fn bare_code(text: &str) -> Vec<u8> {
    static NO_CODE: LazyLock<Regex> = LazyLock::new(|| {
        lazy_regex::built_in(
            r#"(?m)//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^[ \t]*#(?:\\\r?\n|/\*(?s:.*?)\*/|.)*"#,
        )
    });
    let mut code = text.as_bytes().to_vec();
    for found in NO_CODE.find_iter(text.as_bytes()) {
        code[found.range()].fill(b' ');
    }
    code
}

/// Whether code is empty, or its last byte is one of these.
fn ends_in(code: &[u8], endings: &[u8]) -> bool {
    code.trim_ascii_end().last().is_none_or(|last| endings.contains(last))
}

fn is_balanced(code: &[u8]) -> bool {
    let mut depth = 0;
    for byte in code {
        match byte {
            b'(' | b'{' => depth += 1,
            b')' | b'}' if depth == 0 => return false,
            b')' | b'}' => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}
