//! Knows a file's text or a diff by what it is, whatever printed it.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Kind, Part};
use crate::files;
use crate::syntax::MAX_SOURCE_BYTES;
use crate::text::{self, is_word_part};
use crate::view::terminal;

/// Fewer bytes of a file's lines in a row may be chance, or a quotation.
const MIN_COPIED_BYTES: usize = 300;
const MIN_CODE_PERCENT: usize = 40;
const MAX_FILES_COMPARED: usize = 5_000;
/// What the host trims from the end of an output.
const MAX_TRIMMED_BYTES: u64 = 4;

const DIFF_HEADINGS: [&str; 4] = ["@@ -", "diff --git ", "Diff in ", "***************"];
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

/// The diffs among some lines, or all of them if they read as source code.
pub fn by_looks(lines: &[&str]) -> Vec<Part> {
    let plain: Vec<_> = lines.iter().map(|line| terminal::plain(line)).collect();
    let written = || plain.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    // Code is indented or ends a statement somewhere. Most logs are spared the closer look.
    let may_be_code = written().any(|line| line.ends_with([':', ';', '{', '(']));
    if may_be_code
        && written().filter(|line| is_code(line)).count() * 100 > written().count() * MIN_CODE_PERCENT
    {
        return vec![Part { rows: 0..lines.len(), kind: Kind::File(None) }];
    }
    let starts = |row: usize| {
        let (line, next) = (&plain[row], plain.get(row + 1).map_or("", |next| next));
        DIFF_HEADINGS.iter().any(|start| line.starts_with(start))
            || (line.starts_with("--- ") && next.starts_with("+++ "))
            || (is_ed_command(line) && next.starts_with(['<', '>']))
    };
    let mut in_diff = false;
    let diffs = runs(lines.len(), |row| {
        let goes_on =
            || plain[row].is_empty() || DIFF_LINES.iter().any(|start| plain[row].starts_with(start));
        in_diff = starts(row) || (in_diff && goes_on());
        in_diff
    });
    diffs.into_iter().map(|rows| Part { rows, kind: Kind::Diff }).collect()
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
    let Ok(text) = text::read(file, MAX_SOURCE_BYTES) else { return Vec::new() };
    let own: FxHashSet<&str> = text.lines().map(str::trim).chain([""]).collect();
    let mut copied = runs(lines.len(), |row| own.contains(terminal::plain(lines[row]).trim()));
    copied.retain(|rows| {
        lines[rows.clone()].iter().map(|it| it.trim().len()).sum::<usize>() >= MIN_COPIED_BYTES
    });
    copied.into_iter().map(|rows| Part { rows, kind: Kind::File(None) }).collect()
}

/// Whether some lines are the whole of a file in a folder, which a script may print without naming it.
pub fn is_file_below(folder: &Path, lines: &[&str]) -> bool {
    let printed = lines.join("\n");
    let files =
        ignore::WalkBuilder::new(folder).hidden(false).filter_entry(|it| it.file_name() != ".git").build();
    files.flatten().take(MAX_FILES_COMPARED).any(|file| {
        let has_size =
            file.metadata().is_ok_and(|it| it.len().abs_diff(printed.len() as u64) <= MAX_TRIMMED_BYTES);
        has_size
            && std::fs::read(file.path()).is_ok_and(|bytes| bytes.trim_ascii() == printed.trim().as_bytes())
    })
}

/// The stretches of rows for which a test holds. It is put to each row once, in order.
fn runs(count: usize, mut holds: impl FnMut(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for row in (0..count).filter(|row| holds(*row)) {
        match runs.last_mut() {
            Some(run) if run.end == row => run.end += 1,
            _ => runs.push(row..row + 1),
        }
    }
    runs
}
