//! The titles of a reStructuredText document. Each style of underline is a level, in the order of first use.

use super::parts::{Found, Heading, sections as sections_under};
use crate::util::text::{line_starts, lines};

/// A shorter underline counts only if it is as long as its title.
const MIN_RULE_BYTES: usize = 4;

pub fn sections(text: &str) -> Found {
    let lines = lines(text);
    let starts = line_starts(text);
    let mut styles = Vec::new();
    let mut headings = Vec::new();
    // The row after the last underline. A title may follow that with no blank line between.
    let mut after_heading = 0;
    for (row, &[line, below]) in lines.array_windows().enumerate() {
        let title = line.trim();
        let Some(letter) = rule_letter(below) else { continue };
        let has_overline = row > after_heading && lines[row - 1].trim_end() == below.trim_end();
        let first = row - usize::from(has_overline);
        let starts_block =
            first == after_heading || (first > after_heading && lines[first - 1].trim().is_empty());
        let is_long_enough = below.trim_end().len() >= title.chars().count().min(MIN_RULE_BYTES);
        let is_indented = line.starts_with(char::is_whitespace) && !has_overline;
        if title.is_empty() || rule_letter(line).is_some() || is_indented || !starts_block || !is_long_enough
        {
            continue;
        }
        let style = (letter, has_overline);
        let level = styles.iter().position(|known| *known == style).unwrap_or(styles.len());
        if level == styles.len() {
            styles.push(style);
        }
        headings.push(Heading {
            level,
            title: title.replace("``", ""),
            start: starts[first],
            title_byte: starts[row],
        });
        after_heading = row + 2;
    }
    sections_under(headings, text)
}

/// The punctuation mark that a line repeats, if it has nothing else.
fn rule_letter(line: &str) -> Option<u8> {
    let bytes = line.trim_end().as_bytes();
    let first = *bytes.first()?;
    (first.is_ascii_punctuation() && bytes.iter().all(|byte| *byte == first)).then_some(first)
}
