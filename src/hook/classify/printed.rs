//! What the programs on a line print of files, which must arrive as it is.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::content::{runs, unnumbered};
use crate::model::MAX_TEXT_BYTES;
use crate::project::{expand_glob, text_to_compare};
use crate::shell::{Paths, Program};

use crate::syntax::MAX_SOURCE_BYTES;
use crate::util::text::fits_any;

const MAX_FILES: usize = 200;

/// The texts of the files that some programs print. `None` if any of their lines could be something else.
pub fn texts(printers: &[&Program], folder: &Path) -> Option<Vec<String>> {
    let mut files = Vec::new();
    for printer in printers.iter().filter(|it| !it.prints_only_diffs()) {
        for word in printer.quoted_files()? {
            files.extend(expanded(word, printer, folder)?);
        }
    }
    if files.len() > MAX_FILES {
        return None;
    }
    files.iter().map(|file| text_to_compare(file, MAX_SOURCE_BYTES).ok()).collect()
}

/// The stretches of an output whose lines are in those texts. Another program may have printed them as well.
pub fn rows(texts: &[String], lines: &[&str]) -> Vec<Range<usize>> {
    let own: FxHashSet<&str> = texts.iter().flat_map(|text| text.lines()).map(str::trim_end).collect();
    let is_blank = |row: &usize| lines[*row].trim().is_empty();
    let is_own = |line: &str| [line, unnumbered(line)].iter().any(|it| own.contains(it.trim_end()));
    let trimmed = |rows: Range<usize>| {
        Some(rows.clone().find(|row| !is_blank(row))?..rows.rev().find(|row| !is_blank(row))? + 1)
    };
    runs(lines.len(), |row| is_blank(&row) || is_own(lines[row])).into_iter().filter_map(trimmed).collect()
}

/// The files that a word stands for, which may have `*` and `?` in its last part. `None` if they are not known.
fn expanded(word: &str, program: &Program, folder: &Path) -> Option<Vec<PathBuf>> {
    if let Some(file) = locate(word, program, folder) {
        return Some(vec![file]);
    }
    // Shells differ in what `**` means, so a pattern in a folder's name may stand for any file.
    if Path::new(word).parent()?.to_string_lossy().contains(['*', '?']) {
        return None;
    }
    let starts = [folder.join(&program.folder), folder.to_owned()];
    starts.iter().map(|start| expand_glob(start, word)).find(|files| !files.is_empty())
}

/// The existing path that a program's word names. `folder` is where the line started or where it ended: agents differ in which they report.
pub fn locate(word: &str, program: &Program, folder: &Path) -> Option<PathBuf> {
    let starts = [folder.join(&program.folder), folder.to_owned()];
    starts.into_iter().map(|start| start.join(word)).find(|path| path.exists())
}

/// Whether a search prints lines with no path, so that what looks like one is their own text.
pub fn prints_bare_lines(search: &Program, lines: &[&str], folder: &Path) -> bool {
    let operand = match search.printed_paths() {
        Some(Paths::Never) => return true,
        Some(Paths::Unknown) => return misquotes_file(search, lines, folder),
        Some(Paths::UnlessOneFile(operand)) => operand,
        Some(Paths::Always) | None => return false,
    };
    if let Some(path) = locate(operand, search, folder) {
        return !path.is_dir();
    }
    if operand.contains(['$', '`', '{', '[']) {
        return misquotes_file(search, lines, folder);
    }
    // A glob, or a path that is not there now. Its hits would start with it.
    let start = format!("*{}*", operand.trim_start_matches(['.', '/', '~']).trim_end_matches('/'));
    !lines.iter().any(|line| fits_any([&start], line.split(':').next().unwrap_or_default()))
}

/// Whether the first line reads as a hit in a file that does not have its text.
fn misquotes_file(search: &Program, lines: &[&str], folder: &Path) -> bool {
    let Some((path, rest)) = lines.first().and_then(|line| line.split_once(':')) else { return false };
    let quoted = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':').trim();
    let file = locate(path, search, folder).and_then(|file| text_to_compare(&file, MAX_TEXT_BYTES).ok());
    !search.filtered && file.is_some_and(|text| !text.contains(quoted) && !quoted.contains('\x1b'))
}
