//! The lines that stand for hidden ones, which must not be written into the file in their place.

use rustc_hash::FxHashSet;

use crate::shorten::marker::range_in;
use crate::util::text::leading_number;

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
