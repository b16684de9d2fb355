//! Knows a file's text or a diff by what it is, whatever printed it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Kind, Part};
use crate::lang::files;
use crate::project::{files_below, text_to_compare};
use crate::shorten::terminal;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::diff::HunkHeader;
use crate::util::text::{self, is_word_part};

/// Fewer bytes of a file's lines in a row may be chance, or a quotation.
const MIN_COPIED_BYTES: usize = 300;
const MIN_CODE_PERCENT: usize = 40;
const MAX_FILES_COMPARED: usize = 5_000;
/// What the agent trims from the end of an output.
const MAX_TRIMMED_BYTES: usize = 4;
/// What a task runner prints around a file, such as the command itself.
const MAX_ECHO_BYTES: usize = 200;

const DIFF_HEADINGS: [&str; 3] = ["@@ -", "diff --git ", "Diff in "];
const DIFF_LINES: [&str; 16] = [
    " ",
    "+",
    "-",
    "!",
    "<",
    ">",
    "@@",
    "\\ ",
    "*** ",
    "diff ",
    "index ",
    "new ",
    "old ",
    "deleted ",
    "rename ",
    "similarity ",
];

/// Whether enough of the lines look like source code that they may be a file's.
pub fn reads_as_code(lines: &[&str]) -> bool {
    let plain: Vec<_> = lines.iter().map(|line| terminal::plain(line)).collect();
    let written = || plain.iter().map(|line| unnumbered(line).trim()).filter(|line| !line.is_empty());
    // Code is indented or ends a statement somewhere. Most logs are spared the closer look.
    written().any(|line| line.ends_with([':', ';', '{', '(']))
        && written().filter(|line| is_code(line)).count() * 100 > written().count() * MIN_CODE_PERCENT
}

/// The stretches that are a diff, in the unified, context or plain format.
pub fn diffs(lines: &[&str]) -> Vec<Part> {
    let plain: Vec<_> = lines.iter().map(|line| terminal::plain(line)).collect();
    let starts = |row: usize| {
        let line = &plain[row];
        let next = plain.get(row + 1).map_or("", |next| next);
        DIFF_HEADINGS.iter().any(|start| line.starts_with(start))
            || (line.starts_with("--- ") && next.starts_with("+++ "))
            || (line == "***************" && next.starts_with("*** ") && next.ends_with(" ****"))
            || (is_ed_command(line) && next.starts_with(['<', '>']))
    };
    let mut is_in_diff = vec![false; lines.len()];
    let mut hunk_end = 0;
    for (row, line) in plain.iter().enumerate() {
        // The lines of a word diff have no mark, so only their hunk's header tells that they are its own.
        if let Some(header) = HunkHeader::parse(line) {
            hunk_end = row.saturating_add(header.new_length);
        }
        let follows_diff = row > 0 && is_in_diff[row - 1];
        let goes_on =
            || row <= hunk_end || line.is_empty() || DIFF_LINES.iter().any(|it| line.starts_with(it));
        is_in_diff[row] = starts(row) || (follows_diff && goes_on());
    }
    let diffs = runs(lines.len(), |row| is_in_diff[row]);
    diffs.into_iter().map(|rows| Part { rows, kind: Kind::Diff }).collect()
}

/// Without the number that `cat -n` puts before it.
pub fn unnumbered(line: &str) -> &str {
    text::leading_number(line.trim_start()).and_then(|(_, rest)| rest.strip_prefix('\t')).unwrap_or(line)
}

/// `12,14c12`, which heads a hunk of a plain `diff`.
fn is_ed_command(line: &str) -> bool {
    let is_range = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit() || it == b',');
    line.split_once(['a', 'c', 'd']).is_some_and(|(old, new)| is_range(old) && is_range(new))
}

/// `line` is trimmed.
fn is_code(line: &str) -> bool {
    // A compiler quotes code behind a number or a bar, and a JSON log has an object on each line.
    if line.starts_with(|first: char| first.is_ascii_digit() || first == '|') || line.starts_with("{\"") {
        return false;
    }
    let after_name = line.trim_start_matches(|letter: char| is_word_part(letter) || letter == '.');
    let is_statement = after_name.len() < line.len()
        && ["(", " = ", " += ", " := "].iter().any(|it| after_name.starts_with(it));
    is_statement || line.ends_with([';', '{', '(', '[', ',']) || files::starts_like_code(line)
}

/// The stretches of some lines that are lines of this file.
pub fn copied_from(file: &Path, lines: &[&str]) -> Vec<Part> {
    let Ok(text) = text_to_compare(file, MAX_SOURCE_BYTES) else { return Vec::new() };
    let own: FxHashSet<&str> = text.lines().map(str::trim).chain([""]).collect();
    let mut copied = runs(lines.len(), |row| own.contains(terminal::plain(lines[row]).trim()));
    copied.retain(|rows| {
        lines[rows.clone()].iter().map(|it| it.trim().len()).sum::<usize>() >= MIN_COPIED_BYTES
    });
    copied.into_iter().map(|rows| Part { rows, kind: Kind::File(None) }).collect()
}

/// Whether some lines are all of a file in a folder, which a script may print without naming it.
pub fn is_file_below(folder: &Path, lines: &[&str]) -> bool {
    let printed = lines.join("\n");
    let sizes = printed.len().saturating_sub(MAX_ECHO_BYTES).max(printed.len() / 2)
        ..=printed.len() + MAX_TRIMMED_BYTES;
    let is_printed = |file: PathBuf| {
        let has_size = file.metadata().is_ok_and(|it| sizes.contains(&(it.len() as usize)));
        // A script may well have written its own output there.
        let is_log = || {
            text::terms(&file.file_name().unwrap_or_default().to_string_lossy())
                .iter()
                .any(|word| word == "log")
        };
        has_size
            && !is_log()
            && text_to_compare(&file, usize::MAX).is_ok_and(|text| printed.contains(text.trim()))
    };
    files_below(folder, MAX_FILES_COMPARED).any(is_printed)
}

/// The stretches of rows for which a test holds.
pub fn runs(count: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for row in (0..count).filter(|row| holds(*row)) {
        match runs.last_mut() {
            Some(run) if run.end == row => run.end += 1,
            _ => runs.push(row..row + 1),
        }
    }
    runs
}
