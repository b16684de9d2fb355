//! The `apply_patch` tool of Codex and OpenCode.

use crate::model::Change;

pub const TOOL: &str = "apply_patch";

/// The files that a patch adds. It overwrites any that are there, with no look at what they hold.
pub fn added_files(patch: &str) -> Change {
    let added = patch.split("\n*** ").filter_map(|section| section.strip_prefix("Add File: "));
    let files = added.map(|section| {
        let mut lines = section.lines();
        let path = lines.next().unwrap_or_default().trim().to_owned();
        (path, lines.filter_map(|line| line.strip_prefix('+')).map(|line| format!("{line}\n")).collect())
    });
    Change::of_whole_files(TOOL, files)
}
