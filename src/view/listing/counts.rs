//! Paths behind a number, as `wc` and `du` print them, under their folder: `src/view/: 167 json.rs, 92 log.rs`.

use std::ops::Range;

use super::{AFTER_FOLDER, folder, is_path};
use crate::view::{Codec, Kind, Piece, View};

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
    let folder_of = |line: &'a str| folder(entry(line)?.1);
    let mut pieces = Vec::new();
    for part in parts {
        let mut row = part.start;
        for run in lines[part].chunk_by(|a, b| folder_of(a) == folder_of(b)) {
            if let Some(folder) = folder_of(run[0]).filter(|_| run.len() > 1) {
                let named = |(number, path): (&str, &str)| format!("{number} {}", &path[folder.len()..]);
                let names: Vec<String> = run.iter().filter_map(|line| entry(line)).map(named).collect();
                let text = [folder, AFTER_FOLDER, &names.join(BETWEEN)].concat();
                pieces.push(Piece::Encoded(row..row + run.len(), text, Codec::Counts));
            }
            row += run.len();
        }
    }
    View::with(Kind::Listing, lines, pieces)
}

/// Only the padding is lost.
pub fn restores(encoded: &str, original: &[&str]) -> bool {
    let Some((folder, names)) = encoded.split_once(AFTER_FOLDER) else { return false };
    let decoded = names.split(BETWEEN).map(|it| it.split_once(' '));
    decoded.eq(original
        .iter()
        .map(|line| entry(line).and_then(|(number, path)| Some((number, path.strip_prefix(folder)?)))))
}
