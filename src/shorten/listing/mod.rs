//! Consecutive paths in one folder, on one line: `src/util/: json.rs listing.rs`.

pub mod counts;
pub mod long;
pub mod tree;

use std::ops::Range;

use super::summary::{Summary, tally};
use super::{Codec, Kind, Piece, View, looks_like_marker};
use crate::util::hash::TermHash;

const AFTER_FOLDER: &str = ": ";
/// A summary goes down the tree until it can tell this many folders apart.
const MIN_SUMMARY_FOLDERS: usize = 8;
const MAX_SUMMARY_DEPTH: usize = 16;

/// Groups the paths in some stretches of the lines.
pub fn view<'a>(lines: &'a [&'a str], parts: impl Iterator<Item = Range<usize>>) -> View<'a> {
    let name = |path: &str, folder: &str| Some(path[folder.len()..].to_owned());
    by_folder(lines, parts, folder, name, " ", &restores)
}

/// Puts each run of lines about one folder on one line. `name` gives what a line says besides that folder.
fn by_folder<'a>(
    lines: &'a [&'a str],
    parts: impl Iterator<Item = Range<usize>>,
    folder_of: fn(&str) -> Option<&str>,
    name: fn(&str, &str) -> Option<String>,
    between: &str,
    codec: &'a dyn Codec,
) -> View<'a> {
    let mut pieces = Vec::new();
    for part in parts {
        let mut row = part.start;
        for run in lines[part].chunk_by(|a, b| folder_of(a) == folder_of(b)) {
            if run.len() > 1
                && let Some(folder) = folder_of(run[0])
            {
                let names: Vec<String> = run.iter().filter_map(|line| name(line, folder)).collect();
                let text = [folder, AFTER_FOLDER, &names.join(between)].concat();
                pieces.push(Piece::Encoded(row..row + run.len(), text, codec));
            }
            row += run.len();
        }
    }
    View::with(Kind::Listing, lines, pieces)
}

/// Whether a line can be nothing but a path.
pub fn is_path(line: &str) -> bool {
    folder(line).is_some() && !line.contains(char::is_whitespace)
}

/// Each folder that `ls` heads with its name and a colon, where no name has a space.
pub fn folders(lines: &[&str]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut row = 0;
    while row < lines.len() {
        let length = lines[row..].iter().take_while(|line| !line.is_empty()).count();
        let is_plain = |line: &&str| !line.contains(char::is_whitespace) && !looks_like_marker(line);
        let plain = lines[row..row + length].iter().rev().take_while(|line| is_plain(line)).count();
        let heading = (row + length - plain..row + length).find(|&row| lines[row].ends_with(':'));
        if let Some(heading) = heading
            && heading + 1 < row + length
        {
            found.push(heading..row + length);
        }
        row += length + 1;
    }
    found
}

/// Each of those folders on one line.
pub fn folders_view<'a>(lines: &'a [&'a str], parts: impl Iterator<Item = Range<usize>>) -> View<'a> {
    let joined = |rows: Range<usize>| Piece::Encoded(rows.clone(), lines[rows].join(" "), &restores_folder);
    View::with(Kind::Listing, lines, parts.map(joined))
}

/// For paths that cannot all be sent: a count for each folder, and those that the prompt names.
pub fn summary<'a>(lines: &'a [&'a str], prompt: &[TermHash], bytes: usize) -> Option<View<'a>> {
    let folders: Vec<Option<&str>> = lines.iter().map(|line| folder(line)).collect();
    let at_depth = |depth: usize| {
        let cut = |folder: &'a str| {
            folder.match_indices(['/', '\\']).nth(depth).map_or(folder, |(at, _)| &folder[..=at])
        };
        tally(folders.iter().enumerate().filter_map(|(row, folder)| Some((row, cut((*folder)?)))))
    };
    let counts = (0..MAX_SUMMARY_DEPTH).map(at_depth).find(|counts| counts.len() >= MIN_SUMMARY_FOLDERS)?;
    if folders.iter().flatten().count() * 2 <= lines.len() {
        return None;
    }
    let summary = Summary { nouns: ["path", "folder"], counts, highlights: Vec::new() };
    summary.view(lines, |row| folders[row].is_some(), prompt, bytes)
}

/// With its closing slash. A name with a space keeps its line, as spaces part the names.
fn folder(path: &str) -> Option<&str> {
    let end = path.strip_suffix('/').unwrap_or(path).rfind(['/', '\\'])? + 1;
    let (folder, name) = path.split_at(end);
    let is_plain = !name.is_empty() && !name.contains(|letter: char| letter.is_whitespace() || letter == ':');
    // Two spaces or a tab make it a row of a table, such as `ls -l` prints.
    let is_path = !folder.starts_with(' ')
        && ![AFTER_FOLDER, "  ", "\t", " -> "].iter().any(|gap| folder.contains(gap));
    (is_plain && is_path && !looks_like_marker(folder)).then_some(folder)
}

fn restores(encoded: &str, original: &[&str]) -> bool {
    let Some((folder, names)) = encoded.split_once(AFTER_FOLDER) else { return false };
    names.split(' ').map(|name| format!("{folder}{name}")).eq(original.iter().copied())
}

fn restores_folder(encoded: &str, original: &[&str]) -> bool {
    encoded.split(' ').eq(original.iter().copied())
}
