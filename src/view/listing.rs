//! Consecutive paths in one folder, on one line: `src/view/: json.rs listing.rs`.

use super::summary::{Summary, tally};
use super::{Codec, Kind, Piece, View, looks_like_marker};
use crate::text::Word;

const AFTER_FOLDER: &str = ": ";
/// A summary goes down the tree until it can tell this many folders apart.
const MIN_SUMMARY_FOLDERS: usize = 8;
const MAX_SUMMARY_DEPTH: usize = 16;

pub fn view<'a>(lines: &'a [&'a str]) -> View<'a> {
    let mut whole = View::new(Kind::Listing, lines);
    whole.push(Piece::Kept(0..lines.len()));
    within(whole)
}

/// Groups the paths among the lines that another view kept.
pub fn within(outer: View<'_>) -> View<'_> {
    let mut view = View::new(if outer.is_changed() { outer.kind } else { Kind::Listing }, outer.lines);
    for piece in outer.pieces {
        let Piece::Kept(rows) = piece else {
            view.push(piece);
            continue;
        };
        let mut row = rows.start;
        for run in outer.lines[rows].chunk_by(|a, b| folder(a).is_some() && folder(a) == folder(b)) {
            let rows = row..row + run.len();
            row = rows.end;
            view.push(match folder(run[0]).filter(|_| run.len() > 1) {
                Some(folder) => {
                    let names: Vec<_> = run.iter().map(|path| &path[folder.len()..]).collect();
                    Piece::Encoded(rows, [folder, AFTER_FOLDER, &names.join(" ")].concat(), Codec::Listing)
                }
                None => Piece::Kept(rows),
            });
        }
    }
    view
}

/// For paths that cannot all be sent: a count for each folder, and those that the prompt names.
pub fn summary<'a>(lines: &'a [&'a str], prompt: &[Word], bytes: usize) -> Option<View<'a>> {
    let folders: Vec<Option<&str>> = lines.iter().map(|line| folder(line)).collect();
    let at_depth = |depth: usize| {
        let cut = |folder: &'a str| {
            folder.match_indices(['/', '\\']).nth(depth).map_or(folder, |(at, _)| &folder[..=at])
        };
        tally(folders.iter().enumerate().filter_map(|(row, folder)| Some((row, cut((*folder)?)))))
    };
    let counts = (0..MAX_SUMMARY_DEPTH).map(at_depth).find(|counts| counts.len() >= MIN_SUMMARY_FOLDERS)?;
    let summary = Some(Summary { nouns: ["path", "folder"], counts, highlights: Vec::new() });
    summary.filter(|_| folders.iter().flatten().count() * 2 > lines.len())?.view(
        lines,
        |row| folders[row].is_some(),
        prompt,
        bytes,
    )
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

pub fn decode(encoded: &str) -> Option<Vec<String>> {
    let (folder, names) = encoded.split_once(AFTER_FOLDER)?;
    Some(names.split(' ').map(|name| format!("{folder}{name}")).collect())
}
