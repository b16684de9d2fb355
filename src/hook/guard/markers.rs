//! The lines that stand for hidden ones, which must not be written into the file in their place.

use rustc_hash::FxHashSet;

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
