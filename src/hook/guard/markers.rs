//! The lines that stand for hidden ones, which must not be written into the file in their place.

use rustc_hash::FxHashSet;

use crate::util::text::leading_number;

/// The `12-40` of `… 12-40 → f`, `# … 12-40` and `// ... 12-40`.
pub fn range_in(line: &str) -> Option<&str> {
    let start = line.trim_start_matches([' ', '\t', '#', '/', '*']);
    let rest = start.strip_prefix("… ").or(start.strip_prefix("... "))?;
    let (_, end) = leading_number(rest)?;
    let (_, after) = leading_number(end.strip_prefix('-')?)?;
    Some(&rest[..rest.len() - after.len()])
}

/// The files of which a query's answer hides lines. Each part of one is headed `path:A-B name`.
pub fn folded_files(answer: &str) -> Vec<&str> {
    let mut heading = None;
    let mut paths = Vec::new();
    for line in answer.lines() {
        if line.starts_with('…') && range_in(line).is_some() {
            if let Some(path) = heading.take() {
                paths.push(path);
            }
        } else {
            heading = path_in_heading(line).or(heading);
        }
    }
    paths
}

pub fn path_in_heading(line: &str) -> Option<&str> {
    let (path, rest) = line.split_once(':')?;
    let (_, rest) = leading_number(rest)?;
    let (_, name) = leading_number(rest.strip_prefix('-')?)?;
    (name.starts_with(' ') && !path.starts_with(char::is_whitespace)).then_some(path)
}

pub fn is_header(line: &str) -> bool {
    line.contains("[press: ") && line.contains("lines are hidden")
}

/// Whether a line has the very form of a marker of a file with this many lines. `... 1-5 are valid` has not.
pub fn is_marker_of(line: &str, line_count: usize) -> bool {
    let Some(range) = range_in(line) else { return false };
    let after = line.split_once(range).map_or("", |(_, after)| after.trim_start());
    let is_hint = ["→", "←", "imports:", "*/"].iter().any(|start| after.starts_with(start));
    let is_in_file = leading_number(range).is_some_and(|(first, _)| first <= line_count);
    is_in_file && (after.is_empty() || is_hint || line.contains('…'))
}

/// The first line of `new` that passes a test, and is not in the file already.
pub fn find<'a>(new: &'a str, current: &str, is_marker: impl Fn(&str) -> bool) -> Option<&'a str> {
    let mut markers = new.lines().map(str::trim).filter(|line| is_marker(line));
    markers.find(|marker| !current.lines().any(|line| line.trim() == *marker))
}

/// Whether a file's new text has every line of its present one.
pub fn loses_nothing(new: &str, current: &str) -> bool {
    let kept: FxHashSet<&str> = new.lines().map(str::trim).chain([""]).collect();
    current.lines().all(|line| kept.contains(line.trim()))
}
