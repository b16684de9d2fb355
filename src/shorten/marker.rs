//! The lines that press adds to a view, which start with `…` or `[press`.

use std::ops::Range;

/// The id in the last line of a text that names the stash.
pub fn id_in(text: &str) -> Option<&str> {
    let footer = text.lines().rfind(|line| line.starts_with("[press: "))?;
    crate::util::text::identifiers(footer.rsplit_once("press show ")?.1).next()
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
