//! The `apply_patch` tool of Codex and OpenCode.

use crate::model::Change;

pub const TOOL: &str = "apply_patch";

/// The files that a patch adds. The tool overwrites any that exist, without looking at what they hold.
pub fn added_files(patch: &str) -> Change {
    let mut files = Vec::new();
    for section in patch.split("\n*** ") {
        let Some(section) = section.strip_prefix("Add File: ") else { continue };
        let mut lines = section.lines();
        let path = lines.next().unwrap_or_default().trim().to_owned();
        let added = lines.filter_map(|line| line.strip_prefix('+'));
        let text: String = added.map(|line| format!("{line}\n")).collect();
        files.push((path, text));
    }
    Change::of_whole_files(TOOL, files)
}
