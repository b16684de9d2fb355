//! The lines that press adds to a view or an answer, and how each is known again.
//!
//! The hook learns what a model has been shown only from the text that the agent delivered, so it must know these
//! forms. They are written here too, but for a view's header and footer, which are in `view.rs`.

use std::ops::{Range, RangeInclusive};

use crate::util::text::{identifiers, leading_number};

/// The id in the last line of a text that names the stash.
pub fn id_in(text: &str) -> Option<&str> {
    let footer = text.lines().rfind(|line| line.starts_with("[press: "))?;
    identifiers(footer.rsplit_once("press show ")?.1).next()
}

/// Whether a text has the header or the footer of a view.
pub fn has_header_or_footer(text: &str) -> bool {
    text.contains("[press: ")
}

/// Whether a line of a result could be taken for one that press added.
pub fn looks_like_marker(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('…') || line.starts_with("[press")
}

/// `… 12-40`, for rows counted from 0.
pub fn range_marker(rows: &Range<usize>) -> String {
    format!("… {}-{}", rows.start + 1, rows.end)
}

/// `… 12-40`, for line numbers.
pub fn lines_marker(lines: &RangeInclusive<u32>) -> String {
    range_marker(&(*lines.start() as usize - 1..*lines.end() as usize))
}

/// The `12-40` of `… 12-40 → f`, `# … 12-40` and `// ... 12-40`.
pub fn range_in(line: &str) -> Option<&str> {
    let start = line.trim_start_matches([' ', '\t', '#', '/', '*']);
    let rest = start.strip_prefix("… ").or(start.strip_prefix("... "))?;
    let (_, end) = leading_number(rest)?;
    let (_, after) = leading_number(end.strip_prefix('-')?)?;
    Some(&rest[..rest.len() - after.len()])
}

/// Whether a line is the one above a skeleton, or above the start of a generated file.
pub fn is_header(line: &str) -> bool {
    has_header_or_footer(line) && line.contains("lines are hidden")
}

/// Whether a line has the very form of a marker of a file with this many lines. `... 1-5 are valid` has not.
pub fn is_marker_of(line: &str, line_count: usize) -> bool {
    let Some(range) = range_in(line) else { return false };
    let after = line.split_once(range).map_or("", |(_, after)| after.trim_start());
    let is_hint = ["→", "←", "imports:", "*/"].iter().any(|start| after.starts_with(start));
    let is_in_file = leading_number(range).is_some_and(|(first, _)| first <= line_count);
    is_in_file && (after.is_empty() || is_hint || line.contains('…'))
}

/// `path:12-40`
pub fn place_of_lines(path: &str, lines: &RangeInclusive<u32>) -> String {
    format!("{path}:{}-{}", lines.start(), lines.end())
}

/// The line above an excerpt in a query's answer: `path:12-40 title`.
pub fn heading(path: &str, lines: &RangeInclusive<u32>, title: &str) -> String {
    format!("{} {title}\n", place_of_lines(path, lines))
}

pub fn path_in_heading(line: &str) -> Option<&str> {
    let (path, rest) = line.split_once(':')?;
    let (_, rest) = leading_number(rest)?;
    let (_, title) = leading_number(rest.strip_prefix('-')?)?;
    (title.starts_with(' ') && !path.starts_with(char::is_whitespace)).then_some(path)
}

/// The files of which a query's answer hides lines. `is_file` tells a heading from source that only has its form.
pub fn folded_files(answer: &str, is_file: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut current_file = None;
    let mut folded = Vec::new();
    for line in answer.lines() {
        if line.starts_with('…') && range_in(line).is_some() {
            folded.extend(current_file.take());
        } else if let Some(path) = path_in_heading(line)
            && is_file(path)
        {
            current_file = Some(path);
        }
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_known_again() {
        assert_eq!(range_in(&lines_marker(&(12..=40))), Some("12-40"));
        assert_eq!(path_in_heading(&heading("my app/a.py", &(1..=9), "it \"adds\"")), Some("my app/a.py"));
    }

    #[test]
    fn a_comment_that_names_lines_is_no_heading() {
        let answer = "\
whole.py:1-1 RATE
RATE = 2

big.py:1-90 (skeleton)
1\t# As in legacy.c:10-20 before the port.
2\tdef run():
… 3-90
";
        assert_eq!(folded_files(answer, |path| ["whole.py", "big.py"].contains(&path)), ["big.py"]);
    }
}
