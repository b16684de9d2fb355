//! The lines that may have lost a quote. After one, strings and code change places, and the layout shows nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::layout::Row;
use crate::util::text::indentation;

const MAX_SUSPECTS: usize = 8;
const TRIPLE: &str = "\"\"\"";

/// Ways to mend one such line: its row, how many of its bytes to keep, and its new ending. `filler` stands for a line
/// that is left out.
pub fn tries(lines: &[&str], classes: &[Row], filler: &'static str) -> Vec<(usize, usize, &'static str)> {
    let suspects = (0..lines.len()).filter(|&row| classes[row] != Row::Ignored && may_lack_quote(lines[row]));
    let mut tries = Vec::new();
    for row in suspects.take(MAX_SUSPECTS) {
        let line = lines[row].trim_end();
        tries.extend(["\"", "\")", "\");"].map(|ending| (row, line.len(), ending)));
        tries.push((row, indentation(line), TRIPLE));
        // A heading must stay, as a definition's name is there.
        if lines.get(row + 1).is_none_or(|next| indentation(next) <= indentation(line)) {
            tries.push((row, indentation(line), filler));
        }
    }
    tries
}

fn may_lack_quote(line: &str) -> bool {
    static NO_QUOTE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\\.|'"'"#).expect("a valid pattern"));
    if !line.contains('"') {
        return false;
    }
    let rest = NO_QUOTE.replace_all(line.trim(), "").replace(TRIPLE, "");
    let is_short_triple = rest.starts_with("\"\"") || (line.contains(TRIPLE) && rest.ends_with("\"\""));
    is_short_triple || rest.matches('"').count() % 2 == 1
}
