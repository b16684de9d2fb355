//! The lines of the statement or the condition that a use is in.
//!
//! They are found from brackets and operators, as a parse of each file with a use would cost too much.

use std::ops::RangeInclusive;

use crate::index::links::Links;
use crate::project::Text;
use crate::query::usage::Use;
use crate::syntax::model::mentions::Role;
use crate::util::text::is_word_part;

/// Of a longer statement, only the part that starts at the use is given.
pub const MAX_LINES: u32 = 12;
/// A statement's end is looked for only so far.
const MAX_SCANNED_LINES: u32 = 200;
const MAX_LINE_BYTES: usize = 2_000;
/// A line that ends with one of these, or starts with one of the next, is joined to its neighbour.
const OPEN_ENDS: [&str; 9] = ["&&", "||", "\\", "=", "+", ".", " ?", " and", " or"];
const OPEN_STARTS: [&str; 7] = [".", "?.", "->", "&&", "||", "? ", ": "];

pub fn lines(at: &Use, text: &Text, links: &Links) -> RangeInclusive<u32> {
    let has_braces = is_built_in_braces(at, text);
    if !has_braces && !matches!(at.role, Role::Call | Role::Undecided | Role::Value | Role::Decorator) {
        return at.line..=at.line;
    }
    let code = Code { text, links };
    if let Some(first) = code.start(at.line) {
        let last = code.end(first, at.line, has_braces);
        if last < first + MAX_LINES {
            return first..=last;
        }
    }
    at.line..=code.end(at.line, at.line, has_braces)
}

/// `= Point {` makes a value, and its fields follow. `-> Point {` and `impl Point {` open a block.
fn is_built_in_braces(at: &Use, text: &Text) -> bool {
    let (before, from_name) = text.whole.split_at(at.byte as usize);
    let before = before.trim_end_matches(|it| is_word_part(it) || ".:&".contains(it)).trim_end_matches(' ');
    matches!(at.role, Role::Call | Role::Type)
        && from_name.trim_start_matches(is_word_part).trim_start_matches(' ').starts_with('{')
        && (before.ends_with(['=', '(', ',', ':', '\t', '\n'])
            || before.ends_with("return")
            || before.ends_with("new"))
}

struct Code<'a> {
    text: &'a Text,
    links: &'a Links,
}

impl Code<'_> {
    /// A line without its comments, and with a placeholder for each letter of its strings.
    fn line(&self, number: u32) -> String {
        let line = self.text.line(number);
        if line.len() > MAX_LINE_BYTES {
            return String::new();
        }
        let start = self.text.start_of(number);
        let mut code = String::new();
        for (at, letter) in line.char_indices() {
            let is_prose = self.links.is_prose((start + at) as u32);
            let starts_comment =
                !code.ends_with('_') && ["//", "#"].iter().any(|it| line[at..].starts_with(it));
            if is_prose && starts_comment {
                break;
            }
            code.push(if is_prose { '_' } else { letter });
        }
        code.trim().to_owned()
    }

    fn is_joined(above: &str, below: &str) -> bool {
        let is_open_end = OPEN_ENDS.iter().any(|it| above.ends_with(it))
            && !above.ends_with("++")
            && !above.ends_with("..");
        is_open_end || (OPEN_STARTS.iter().any(|it| below.starts_with(it)) && !below.starts_with(".."))
    }

    /// `None` if it is too far up. The items of a list, and the statements of a block, each stand alone.
    fn start(&self, line: u32) -> Option<u32> {
        let mut first = line;
        // The brackets that are closed below the line at hand, and before the use.
        let mut depth = 0;
        let mut below = self.line(line);
        let mut is_joined = false;
        for number in (line.saturating_sub(MAX_LINES).max(1)..line).rev() {
            let above = self.line(number);
            is_joined = first == number + 1 && (depth > 0 || Self::is_joined(&above, &below));
            let mut opens_call = false;
            for letter in above.chars().rev() {
                match letter {
                    ')' | ']' | '}' => depth += 1,
                    '(' | '[' | '{' if depth > 0 => depth -= 1,
                    '(' => opens_call = true,
                    '[' | '{' | ';' if depth == 0 && !opens_call && !is_joined => return Some(first),
                    _ => {}
                }
            }
            if is_joined || opens_call {
                first = number;
            }
            below = above;
        }
        (!is_joined || first == 1).then_some(first)
    }

    /// The end of the statement that starts at `first`, which is not above `line`. A brace that is outside all
    /// brackets opens a block, and so ends a condition.
    fn end(&self, first: u32, line: u32, has_braces: bool) -> u32 {
        let mut depth = 0;
        let mut code = self.line(first);
        for number in first..=self.text.line_count().min(line + MAX_SCANNED_LINES) {
            for letter in code.chars() {
                match letter {
                    '(' | '[' | '{' => depth += 1,
                    ')' | ']' | '}' if depth > 0 => depth -= 1,
                    _ => {}
                }
            }
            let next = self.line(number + 1);
            let opens_block = depth == 1 && code.ends_with('{') && !(has_braces && number == line);
            if number >= line && (opens_block || (depth == 0 && !Self::is_joined(&code, &next))) {
                return number;
            }
            code = next;
        }
        line
    }
}
