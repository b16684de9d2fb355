//! Which lines of a search's output are hits, and where each one's path ends.

use rustc_hash::FxHashSet;

use super::GROUP_SEPARATOR;
use crate::util::text::{file_name, leading_number};

const MAX_PATH_BYTES: usize = 1024;
const MAX_COLONS_IN_PATH: usize = 6;
const MAX_EXTENSION_BYTES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<'a> {
    pub path: &'a str,
    pub number: Option<usize>,
    /// A match, and not a line of context.
    pub matched: bool,
    pub text: &'a str,
}

/// The starts of a line that could be the path of a match, shortest first.
pub fn possible_paths(line: &str) -> impl Iterator<Item = &str> {
    let colons = line[..line.floor_char_boundary(MAX_PATH_BYTES)].match_indices(':').take(MAX_COLONS_IN_PATH);
    colons.map(|(at, _)| &line[..at]).filter(|path| is_heading(path))
}

/// One entry for each line. Any split of a line loses nothing; `files`, the paths known to be real, only make it
/// the right one.
pub fn hits<'a>(lines: &[&'a str], files: &FxHashSet<&str>) -> Vec<Option<Hit<'a>>> {
    let exists = |path: &str| files.contains(path);
    let mut matches: Vec<(usize, Hit<'a>)> =
        lines.iter().enumerate().filter_map(|(row, line)| Some((row, as_match(line, files)?))).collect();
    // A line of context that holds a colon passes for a match with a longer path.
    let is_context = |row: usize| {
        lines.get(row + 1).is_some_and(|next| as_context(lines[row], next).is_some())
            || row.checked_sub(1).and_then(|above| as_context(lines[above], lines[row])).is_some()
    };
    matches.retain(|&(row, hit)| exists(hit.path) || !is_context(row));
    matches.sort_by_key(|(_, hit)| (!exists(hit.path), !has_extension(hit.path), hit.path.len()));
    let mut hits = vec![None; lines.len()];
    for (row, hit) in matches {
        if hits[row].is_none() {
            add_with_context(&mut hits, lines, row, hit);
        }
    }
    // Context may have lost its match to `tail`, or spell its path another way.
    for row in 1..lines.len() {
        if let [None, None] = hits[row - 1..=row]
            && let Some(first) = as_context(lines[row - 1], lines[row])
        {
            add_with_context(&mut hits, lines, row - 1, first);
        }
    }
    hits
}

fn add_with_context<'a>(hits: &mut [Option<Hit<'a>>], lines: &[&'a str], row: usize, hit: Hit<'a>) {
    hits[row] = Some(hit);
    for step in [-1, 1] {
        let mut row = row;
        let mut number = hit.number;
        while let Some(next) = row.checked_add_signed(step).filter(|&next| hits.get(next) == Some(&None)) {
            row = next;
            number = number.map(|number| number.wrapping_add_signed(step));
            match split(lines[row], hit.path, '-', number.is_some())
                .filter(|context| context.number == number)
            {
                Some(context) => hits[row] = Some(context),
                None => break,
            }
        }
    }
}

/// A numbered line of context, if the next one is the line after it.
fn as_context<'a>(line: &'a str, next: &'a str) -> Option<Hit<'a>> {
    let start = &line[..line.floor_char_boundary(MAX_PATH_BYTES)];
    let splits = start.match_indices('-').filter_map(|(at, _)| split(line, &line[..at], '-', true));
    splits.filter(|hit| is_heading(hit.path) && has_extension(hit.path) && !hit.path.contains(": ")).find(
        |hit| {
            split(next, hit.path, '-', true)
                .is_some_and(|below| below.number == hit.number.map(|it| it.wrapping_add(1)))
        },
    )
}

fn as_match<'a>(line: &'a str, files: &FxHashSet<&str>) -> Option<Hit<'a>> {
    let splits = || {
        possible_paths(line).filter_map(|path| split(line, path, ':', true).or(split(line, path, ':', false)))
    };
    let plausible = || splits().filter(looks_like_path);
    splits()
        .find(|hit| files.contains(hit.path))
        .or_else(|| plausible().find(|hit| hit.number.is_some() || has_extension(hit.path)))
        .or_else(|| plausible().next())
}

fn split<'a>(line: &'a str, path: &'a str, separator: char, numbered: bool) -> Option<Hit<'a>> {
    // Under its path, such a line would read as a separator.
    let rest = line.strip_prefix(path).filter(|rest| *rest != GROUP_SEPARATOR)?.strip_prefix(separator)?;
    let matched = separator == ':';
    if !numbered {
        return Some(Hit { path, number: None, matched, text: rest });
    }
    let (number, text) = leading_number(rest)?;
    Some(Hit { path, number: Some(number), matched, text: text.strip_prefix(separator)? })
}

/// On a line of its own, it cannot be taken for a hit or a marker.
fn is_heading(path: &str) -> bool {
    !path.is_empty()
        && !path.starts_with(char::is_whitespace)
        && !reads_as_hit(path)
        && !crate::shorten::looks_like_marker(path)
}

/// `12:text` or `:text`, as hits look under their path.
pub fn reads_as_hit(line: &str) -> bool {
    line.trim_start_matches(|letter: char| letter.is_ascii_digit()).starts_with([':', '-'])
}

fn has_extension(path: &str) -> bool {
    let is_extension = |end: &str| {
        end.len() <= MAX_EXTENSION_BYTES
            && end.starts_with(char::is_alphabetic)
            && end.chars().all(char::is_alphanumeric)
    };
    file_name(path).rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

/// Tells `src/a.py` from the start of `2024-01-01 12:30:45` or of `grep: src: Is a directory`.
fn looks_like_path(hit: &Hit<'_>) -> bool {
    let has_extension = has_extension(hit.path);
    match (hit.path.contains(' '), hit.number) {
        (false, Some(_)) => {
            has_extension || hit.path.contains(['/', '\\']) || hit.path.chars().all(char::is_alphabetic)
        }
        (false, None) => has_extension || hit.path.contains('/'),
        (true, Some(_)) => has_extension && !hit.path.contains(": "),
        (true, None) => false,
    }
}
