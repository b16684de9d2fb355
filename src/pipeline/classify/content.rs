//! Knows a diff by its text, whatever printed it.

use crate::view::terminal;

pub fn holds_diff(lines: &[&str]) -> bool {
    lines
        .iter()
        .map(|line| terminal::plain(line))
        .any(|line| line.starts_with("@@ -") || line.starts_with("diff --git "))
}
