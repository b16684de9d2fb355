//! The branches of `#if` and its like. They are read from the lines and not the tree, as one may begin or end in the
//! middle of anything.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use super::formula::holds;
use crate::lang::pattern::regex;
use crate::lang::rules::Conditions;
use crate::util::text::{fits_any, identifiers, is_word_part};

/// A longer branch is taken to hold whole statements, however it ends.
const MAX_FRAGMENT_LINES: usize = 12;
const MAX_NESTING: usize = 64;

/// From an `#if` to its `#endif`.
#[derive(Default)]
pub struct Group<'a> {
    pub branches: Vec<Branch<'a>>,
    /// The bytes of its own lines.
    directives: Vec<Range<usize>>,
}

pub struct Branch<'a> {
    pub code: Range<usize>,
    /// For an `#else`, that of the branch before it.
    pub condition: &'a str,
    /// The usual build takes it, if it takes the group.
    pub is_usual: bool,
}

/// Each one's bytes, its word, and the rest of its first line.
fn directives(text: &str) -> impl Iterator<Item = (Range<usize>, &str, &str)> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[ \t]*#(?:\\\r?\n|.)*"));
    DIRECTIVE.find_iter(text.as_bytes()).map(|found| {
        let directive = text[found.range()].trim_start_matches([' ', '\t', '#']);
        let (word, rest) =
            directive.split_at(directive.find(|it| !is_word_part(it)).unwrap_or(directive.len()));
        (found.range(), word, rest.split('/').next().unwrap_or_default().trim())
    })
}

/// Each comes after those inside it.
pub fn groups<'a>(text: &'a str, rules: &Conditions) -> Vec<Group<'a>> {
    let (mut open, mut closed, mut defined) = (Vec::<Group<'a>>::new(), Vec::new(), FxHashSet::default());
    if !rules.directives {
        return closed;
    }
    for (bytes, word, rest) in directives(text) {
        match word {
            "if" | "ifdef" | "ifndef" if open.len() < MAX_NESTING => open.push(Group::default()),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {}
            "define" if rest.split_whitespace().nth(1) != Some("0") => {
                if open.iter().flat_map(|group| group.branches.last()).all(|it| it.is_usual) {
                    defined.extend(identifiers(rest).next());
                }
                continue;
            }
            _ => continue,
        }
        let Some(group) = open.last_mut() else { continue };
        let before = group.branches.last_mut().map(|before| {
            before.code.end = bytes.start;
            before.condition
        });
        group.directives.push(bytes.clone());
        if word == "endif" {
            closed.extend(open.pop());
            continue;
        }
        let is_true = |word: &str| defined.contains(word) || fits_any(&rules.usual, word);
        let is_met = word == "else" || holds(&rest.replace('\\', " "), &is_true) != word.ends_with("ndef");
        group.branches.push(Branch {
            code: bytes.end..text.len(),
            condition: before.filter(|_| word == "else").unwrap_or(rest),
            is_usual: is_met && !group.branches.iter().any(|it| it.is_usual),
        });
    }
    closed
}

/// The bytes to blank, so that a grammar which knows a condition only between statements can read the rest.
pub fn interruptions(text: &str, rules: &Conditions) -> Vec<Range<usize>> {
    let groups = groups(text, rules);
    let (mut code, mut blanked) = (if groups.is_empty() { Vec::new() } else { bare_code(text) }, Vec::new());
    for Group { branches, directives } in groups {
        let codes: Vec<&[u8]> = branches.iter().map(|it| code[it.code.clone()].trim_ascii()).collect();
        let is_whole = |code: &&[u8]| {
            is_balanced(code)
                && ends_in(code, b";}")
                && !code.starts_with(b"else")
                && !code.starts_with(b"catch")
        };
        if !rules.first_branch_only
            && codes.iter().all(is_whole)
            && ends_in(&code[..directives[0].start], b";{}")
        {
            continue;
        }
        // Two ways to go on with one statement cannot follow each other.
        let kept = branches.iter().position(|it| it.is_usual).unwrap_or_default();
        let is_short = |(index, code): (usize, &&[u8])| {
            index == kept || code.split(|it| *it == b'\n').count() <= MAX_FRAGMENT_LINES
        };
        let is_in_statement =
            code[..directives[0].start].trim_ascii_end().last().is_some_and(|it| b")=".contains(it))
                || codes.iter().any(|code| !ends_in(code, b";},"));
        if !codes.iter().all(|code| is_balanced(code))
            || (is_in_statement && codes.iter().enumerate().all(is_short))
        {
            for (_, other) in branches.into_iter().enumerate().filter(|(index, _)| *index != kept) {
                code[other.code.clone()].fill(b' ');
                blanked.push(other.code);
            }
        }
        blanked.extend(directives);
    }
    blanked
}

/// With blanks for its comments, strings and directives.
fn bare_code(text: &str) -> Vec<u8> {
    static NO_CODE: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?m)//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^[ \t]*#(?:\\\r?\n|/\*(?s:.*?)\*/|.)*"#,
        )
    });
    let mut code = text.as_bytes().to_vec();
    for found in NO_CODE.find_iter(text.as_bytes()) {
        code[found.range()].fill(b' ');
    }
    code
}

fn ends_in(code: &[u8], endings: &[u8]) -> bool {
    code.trim_ascii_end().last().is_none_or(|last| endings.contains(last))
}

fn is_balanced(code: &[u8]) -> bool {
    let step = |depth: usize, byte: &u8| match byte {
        b'(' | b'{' => Some(depth + 1),
        b')' | b'}' => depth.checked_sub(1),
        _ => Some(depth),
    };
    code.iter().try_fold(0, step) == Some(0)
}
