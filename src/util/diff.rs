//! The header lines of a unified diff.

use super::text::leading_number;

/// What git puts before a path, to say which side of the diff it is on.
const SIDES: [&str; 4] = ["a/", "b/", "i/", "w/"];

/// A line such as `@@ -10,6 +12,7 @@`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HunkHeader {
    pub old_length: usize,
    /// The number of the hunk's first line in the new file.
    pub new_start: usize,
    pub new_length: usize,
}

impl HunkHeader {
    pub fn parse(line: &str) -> Option<Self> {
        let (old, new) = line.strip_prefix("@@ -")?.split_once(" +")?;
        let (_, old_length) = start_and_length(old)?;
        let (new_start, new_length) = start_and_length(new)?;
        Some(Self { old_length, new_start, new_length })
    }
}

/// A length of 1 is left out.
fn start_and_length(text: &str) -> Option<(usize, usize)> {
    let (start, rest) = leading_number(text)?;
    let length = rest.strip_prefix(',').and_then(leading_number).map_or(1, |(length, _)| length);
    Some((start, length))
}

/// `src/a.py` for `b/src/a.py`.
pub fn without_side(path: &str) -> &str {
    SIDES.iter().find_map(|side| path.strip_prefix(side)).unwrap_or(path)
}
