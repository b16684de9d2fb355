//! Paths behind a number, as `wc` and `du` print them, under their folder: `src/util/: 167 json.rs, 92 log.rs`.

use std::ops::Range;

use super::{AFTER_FOLDER, by_folder, folder, is_path};
use crate::shorten::View;

const BETWEEN: &str = ", ";

/// The number, which may have a unit, and the path.
fn entry(line: &str) -> Option<(&str, &str)> {
    let (number, path) = line.trim_start_matches(' ').split_once([' ', '\t'])?;
    let digits = number.strip_suffix(['K', 'M', 'G', 'T', 'B']).unwrap_or(number);
    (digits.parse::<f32>().is_ok() && digits.starts_with(char::is_numeric) && is_path(path))
        .then_some((number, path))
}

pub fn is_row(line: &str) -> bool {
    entry(line).is_some()
}

pub fn view<'a>(lines: &'a [&'a str], parts: impl Iterator<Item = Range<usize>>) -> View<'a> {
    let name = |line: &str, folder: &str| {
        entry(line).map(|(number, path)| format!("{number} {}", &path[folder.len()..]))
    };
    by_folder(lines, parts, |line| folder(entry(line)?.1), name, BETWEEN, &restores)
}

/// Only the padding is lost.
fn restores(encoded: &str, original: &[&str]) -> bool {
    let Some((folder, names)) = encoded.split_once(AFTER_FOLDER) else { return false };
    let decoded = names.split(BETWEEN).map(|it| it.split_once(' '));
    decoded.eq(original
        .iter()
        .map(|line| entry(line).and_then(|(number, path)| Some((number, path.strip_prefix(folder)?)))))
}
