//! The lines that the agent would have sent of a result that it cuts.
//!
//! A view must keep those, unless they are part of the one diff, search, listing or log that the view stands for.

use rustc_hash::FxHashMap;

use super::classify::{Classified, Kind};
use crate::shorten::log::Line;

/// A log is known by a kind of noise that is at least this share of the lines.
const KNOWN_LOG_SHARE: usize = 4;

/// How many bytes the agent would send from each end.
#[derive(Clone, Copy, Default)]
pub struct Preview {
    pub start: usize,
    pub end: usize,
}

/// What most of a result is.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Diff,
    Hits,
    Listing,
    Log,
}

impl Subject {
    pub fn of(result: &Classified<'_>) -> Self {
        let total = result.bytes(|_| true);
        let subjects = [(Kind::Diff, Self::Diff), (Kind::Hits, Self::Hits), (Kind::Listing, Self::Listing)];
        let most = subjects.into_iter().find(|(kind, _)| result.bytes(|it| it == kind) * 2 > total);
        most.map_or(Self::Log, |(_, subject)| subject)
    }
}

impl Preview {
    /// The rows that a view must keep, in order. `classes` says what each line is in a log.
    pub fn rows(self, result: &Classified<'_>, subject: Subject, classes: &[Line<'_>]) -> Vec<usize> {
        let lines = result.lines;
        let first = count_fitting(lines.iter(), self.start);
        let last = count_fitting(lines[first..].iter().rev(), self.end);
        let log = log_rows(result, classes);
        let is_of_subject = |row: usize| {
            let part = &result.parts[result.parts.partition_point(|part| part.rows.end <= row)];
            let kind = &part.kind;
            let has_one_program = result.programs.printing == 1 && row >= result.programs.headings;
            match subject {
                Subject::Diff => *kind == Kind::Diff,
                Subject::Hits if has_one_program => *kind == Kind::Hits,
                // Another program's lines may pass for hits. A known tool prints a line of its own before any such.
                Subject::Hits => {
                    *kind == Kind::Hits
                        && result.programs.besides_tools == 1
                        && part.rows.len() * 2 > lines.len()
                }
                Subject::Listing => has_one_program && *kind == Kind::Listing,
                Subject::Log if has_one_program => !kind.is_content(),
                Subject::Log => match kind {
                    Kind::Diagnostics(_) => true,
                    Kind::Log | Kind::FilteredLog | Kind::Unknown => {
                        log.contains(&row) || matches!(classes[row], Line::Noise { .. })
                    }
                    _ => false,
                },
            }
        };
        let in_preview = (0..first).chain(lines.len() - last..lines.len());
        in_preview.filter(|row| !lines[*row].trim().is_empty() && !is_of_subject(*row)).collect()
    }
}

/// How many lines fit in `bytes`, with a line end between each two.
fn count_fitting<'a>(lines: impl Iterator<Item = &'a &'a str>, bytes: usize) -> usize {
    let mut used = 0;
    let mut count = 0;
    for line in lines {
        used += line.len() + 1;
        if used > bytes + 1 {
            break;
        }
        count += 1;
    }
    count
}

/// Where several programs print, the rows that are certainly the long log's: from the first to the last of its
/// commonest noise.
fn log_rows(result: &Classified<'_>, classes: &[Line<'_>]) -> std::ops::Range<usize> {
    let mut by_label: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (row, class) in classes.iter().enumerate() {
        if let Line::Noise { label, .. } = class {
            by_label.entry(label).or_default().push(row);
        }
    }
    let commonest = by_label.into_values().max_by_key(|rows| (rows.len(), rows[0]));
    let commonest = commonest.filter(|rows| rows.len() * KNOWN_LOG_SHARE >= result.lines.len());
    commonest.map_or(0..0, |rows| rows[0]..rows[rows.len() - 1])
}
