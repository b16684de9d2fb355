//! The parts of a file that the usual build leaves out, by `#if`, `cfg` or a build tag.
//!
//! They are indexed like all others. The condition only decides between two definitions of one name.

use std::iter::Peekable;
use std::ops::Range;

use tree_sitter::Node;

use super::nesting::Nesting;
use super::nodes::part;
use super::parse::{Match, Parsed};
use super::references::Condition;
use crate::text::{fits_any, is_word_part};

const MAX_TOKENS: usize = 200;

#[derive(Default)]
pub struct Conditions {
    ranges: Nesting,
    conditions: Vec<Condition>,
}

impl Conditions {
    pub fn of(parsed: &Parsed<'_>) -> Self {
        let mut left_out: Vec<(Range<usize>, &str)> =
            parsed.matches.iter().filter_map(|found| left_out(parsed, found)).collect();
        left_out.extend(left_out_by_directives(parsed));
        left_out.sort_by_key(|(bytes, _)| (bytes.start, std::cmp::Reverse(bytes.end)));
        let mut all = Self::default();
        for (bytes, condition) in left_out {
            all.ranges.push(bytes);
            all.conditions.push(Condition::of(condition));
        }
        all
    }

    pub fn at(&self, byte: usize) -> Condition {
        self.ranges.around(byte).map_or(Condition::USUAL, |index| self.conditions[index])
    }
}

/// A `@condition` governs the whole file, or else the next item.
fn left_out<'a>(parsed: &Parsed<'a>, found: &Match<'a>) -> Option<(Range<usize>, &'a str)> {
    let node = found.get("condition")?;
    let condition = parsed.source(node).strip_prefix(found.setting("after").unwrap_or_default())?;
    if holds(condition, &parsed.language.conditions.usual) {
        return None;
    }
    if found.setting("whole_file").is_some() {
        return Some((0..parsed.text.len(), condition));
    }
    let mut later = std::iter::successors(node.next_named_sibling(), Node::next_named_sibling);
    let item = later.find(|it| it.kind() != node.kind() && part(*it, "doc").is_none() && !it.is_extra())?;
    Some((item.byte_range(), condition))
}

/// From the lines and not the tree, as a branch may begin or end in the middle of anything.
fn left_out_by_directives<'a>(parsed: &Parsed<'a>) -> Vec<(Range<usize>, &'a str)> {
    struct Group<'a> {
        condition: &'a str,
        has_held: bool,
        left_out_from: Option<usize>,
    }
    let (rules, mut open, mut left_out, mut byte) =
        (&parsed.language.conditions, Vec::<Group<'a>>::new(), Vec::new(), 0);
    for line in parsed.text.split_inclusive('\n').filter(|_| rules.directives) {
        byte += line.len();
        let Some(directive) = line.trim().strip_prefix('#').map(str::trim_start) else { continue };
        let (word, condition) =
            directive.split_at(directive.find(|it| !is_word_part(it)).unwrap_or(directive.len()));
        let condition = condition.split('/').next().unwrap_or_default().trim();
        match word {
            "if" | "ifdef" | "ifndef" => open.push(Group { condition, has_held: false, left_out_from: None }),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {}
            _ => continue,
        }
        let Some(group) = open.last_mut() else { continue };
        left_out.extend(group.left_out_from.take().map(|start| (start..byte - line.len(), group.condition)));
        if word == "endif" {
            open.pop();
        } else if !group.has_held
            && (word == "else" || holds(condition, &rules.usual) != word.ends_with("ndef"))
        {
            group.has_held = true;
        } else {
            group.left_out_from = Some(byte);
            group.condition = if word == "else" { group.condition } else { condition };
        }
    }
    left_out
}

/// Reads `a && !defined(b)` and `all(a, not(b = "c"))` alike. A comparison has the value of its first word.
fn holds(condition: &str, usual: &[String]) -> bool {
    let is_word = |letter: char| is_word_part(letter) || letter == '.' || letter == '-';
    let mut tokens = Vec::new();
    let mut rest = condition.trim();
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() < MAX_TOKENS) {
        let length = if is_word(first) {
            rest.find(|it| !is_word(it)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Formula { tokens: tokens.into_iter().peekable(), usual }.either()
}

struct Formula<'a> {
    tokens: Peekable<std::vec::IntoIter<&'a str>>,
    usual: &'a [String],
}

impl Formula<'_> {
    /// Takes a token, however often it is repeated.
    fn takes(&mut self, token: &str) -> bool {
        std::iter::from_fn(|| self.tokens.next_if_eq(&token)).count() > 0
    }

    fn either(&mut self) -> bool {
        let mut value = self.both();
        while self.takes("|") {
            value |= self.both();
        }
        value
    }

    fn both(&mut self) -> bool {
        let mut value = self.term();
        while self.takes("&") {
            value &= self.term();
        }
        value
    }

    /// What follows an opening bracket.
    fn list(&mut self) -> Vec<bool> {
        let mut values = Vec::new();
        while self.tokens.peek().is_some() && self.tokens.next_if_eq(&")").is_none() {
            values.push(self.either());
            self.takes(",");
        }
        values
    }

    fn term(&mut self) -> bool {
        let word = self.tokens.next().unwrap_or_default();
        match word {
            "!" => return !self.term(),
            "defined" => return self.term(),
            "(" => return self.list().contains(&true),
            _ => {}
        }
        if self.tokens.next_if_eq(&"(").is_some() {
            let values = self.list();
            return match word {
                "not" => !values.contains(&true),
                "all" => !values.contains(&false),
                _ => values.contains(&true),
            };
        }
        let compared = std::iter::from_fn(|| self.tokens.next_if(|it| !["&", "|", ",", ")"].contains(it)));
        let whole: String = std::iter::once(word).chain(compared).collect();
        fits_any(self.usual, &whole) || fits_any(self.usual, word)
    }
}
