//! Search hits under their path, labelled with the definition that they are in.

pub mod parse;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::summary::{Summary, tally};
use super::{Kind, Piece, View, range_marker};
use crate::syntax::model::outline::Outline;
use crate::util::tokens::estimate;
use parse::{Hit, reads_as_hit};

pub const GROUP_SEPARATOR: &str = "--";
/// Labels spend at most this share of what grouping saved.
const LABEL_SHARE: usize = 8;
/// Without this, the last label would seem to cover the hits that had none.
const END_OF_LABELS: &str = "… elsewhere";
/// Labels stop short of the limit, at which a view would barely be worth sending.
const SPARE_MARGIN_BYTES: usize = 8 + END_OF_LABELS.len();
/// With more context than this, a search is a way to print source, and counts would say nothing.
const MAX_LINES_PER_MATCH: usize = 30;
const MAX_HIT_BYTES: usize = 500;
const MAX_DEFINITION_BYTES: usize = 200;

/// Consecutive hits in one file.
pub struct Group<'a> {
    pub path: &'a str,
    rows: Range<usize>,
    /// With the row that each goes before.
    labels: Vec<(usize, String)>,
}

pub struct Search<'a> {
    lines: &'a [&'a str],
    hits: Vec<Option<Hit<'a>>>,
    pub groups: Vec<Group<'a>>,
}

/// What labels may still spend.
pub struct Allowance {
    bytes: usize,
    tokens: usize,
}

impl<'a> Search<'a> {
    /// `hits` has an entry for each line, or none.
    pub fn of(lines: &'a [&'a str], hits: Vec<Option<Hit<'a>>>) -> Self {
        let mut groups: Vec<Group<'a>> = Vec::new();
        for (row, hit) in hits.iter().enumerate().filter_map(|(row, hit)| Some((row, (*hit)?))) {
            match groups.last_mut() {
                Some(group)
                    if group.path == hit.path
                        && matches!(lines[group.rows.end..row], [] | [GROUP_SEPARATOR]) =>
                {
                    group.rows.end = row + 1
                }
                _ => groups.push(Group { path: hit.path, rows: row..row + 1, labels: Vec::new() }),
            }
        }
        Self { lines, hits, groups }
    }

    /// The lines that a group quotes with their numbers.
    pub fn numbered(&self, group: &Group<'a>) -> Vec<(usize, &'a str)> {
        self.hits[group.rows.clone()]
            .iter()
            .flatten()
            .filter_map(|hit| Some((hit.number?, hit.text)))
            .collect()
    }

    /// The bytes that grouping saves.
    fn saving(&self) -> usize {
        self.groups.iter().map(|group| self.repeats(group) * (group.path.len() + 1)).sum()
    }

    fn repeats(&self, group: &Group<'a>) -> usize {
        self.hits[group.rows.clone()].iter().flatten().count() - 1
    }

    /// `spare` is the most bytes that labels may add.
    pub fn label_allowance(&self, spare: usize) -> Allowance {
        let tokens: usize = self.groups.iter().map(|group| self.repeats(group) * estimate(group.path)).sum();
        Allowance {
            bytes: spare.saturating_sub(SPARE_MARGIN_BYTES).min(self.saving() / LABEL_SHARE),
            tokens: tokens / LABEL_SHARE,
        }
    }

    /// Labels one group, from the outline of its file. Returns what is left, or `None` once that runs out.
    pub fn add_labels(&mut self, group: usize, outline: &Outline, mut left: Allowance) -> Option<Allowance> {
        for (row, label) in self.labels(&self.groups[group], outline) {
            let labels = &mut self.groups[group].labels;
            let bytes = label.len() + 1;
            let tokens = estimate(&label) + 1;
            if bytes > left.bytes || tokens > left.tokens {
                if !labels.is_empty() {
                    labels.push((row, END_OF_LABELS.into()));
                }
                return None;
            }
            left = Allowance { bytes: left.bytes - bytes, tokens: left.tokens - tokens };
            labels.push((row, label));
        }
        Some(left)
    }

    fn labels(&self, group: &Group<'a>, outline: &Outline) -> Vec<(usize, String)> {
        // A definition of one line is all there in the hit, so the one around it says more.
        let is_label =
            |index: &u32| outline.definition(*index).start_line < outline.definition(*index).end_line;
        let enclosing = |row: usize| {
            let innermost = outline.enclosing(self.hits[row]?.number?.try_into().ok()?)?;
            outline
                .outwards(innermost)
                .find(|index| is_label(index) || !outline.definition(*index).is_detail())
        };
        let mut labels = Vec::new();
        let mut current = None;
        for row in group.rows.clone().filter(|&row| self.hits[row].is_some_and(|hit| hit.matched)) {
            let index = enclosing(row);
            if index == current {
                continue;
            }
            current = index;
            let Some(index) = index else { continue };
            let definition = outline.definition(index);
            if is_label(&index) {
                let is_context = |&above: &usize| {
                    self.hits[above].is_some_and(|hit| !hit.matched) && enclosing(above) == Some(index)
                };
                let first = (group.rows.start..row).rev().take_while(is_context).last().unwrap_or(row);
                labels.push((
                    first,
                    format!(
                        "… {} {}-{}",
                        outline.qualified_name(index),
                        definition.start_line,
                        definition.end_line
                    ),
                ));
            }
        }
        labels
    }

    /// For hits that cannot all be sent, because of a few lines such as a minified file's: the others, if there
    /// are such lines and others.
    pub fn without_long_lines(&self) -> Option<View<'a>> {
        let is_long = |row: usize| self.lines[row].len() > MAX_HIT_BYTES;
        let hits: Vec<_> =
            self.hits.iter().enumerate().map(|(row, hit)| hit.filter(|_| !is_long(row))).collect();
        if hits.iter().all(Option::is_none) || !(0..hits.len()).any(is_long) {
            return None;
        }
        let mut view = View::new(Kind::Digest, self.lines);
        for piece in Self::of(self.lines, hits).view().pieces {
            let Piece::Kept(rows) = piece else {
                view.push(piece);
                continue;
            };
            for row in rows {
                let line = self.lines[row];
                let rows = row..row + 1;
                let place = self.hits[row].map_or("", |hit| &line[..line.len() - hit.text.len()]);
                let marker = format!("{} {place} a line of {} bytes", range_marker(&rows), line.len());
                view.push(if is_long(row) { Piece::Folded(rows, Some(marker)) } else { Piece::Kept(rows) });
            }
        }
        Some(view)
    }

    pub fn view(&self) -> View<'a> {
        let mut view = View::new(Kind::Hits, self.lines);
        let mut row = 0;
        // A lone line with no number gains nothing, and is the likeliest to be no hit at all.
        for group in
            self.groups.iter().filter(|group| group.rows.len() > 1 || !self.numbered(group).is_empty())
        {
            view.push(Piece::Kept(row..group.rows.start));
            view.push(Piece::Encoded(group.rows.clone(), self.encode(group), &restores));
            row = group.rows.end;
            if self.lines[row..]
                .iter()
                .find(|line| **line != GROUP_SEPARATOR)
                .is_some_and(|next| reads_as_hit(next) && !next.starts_with("--"))
            {
                view.push(Piece::Note("… end of that file's hits".into()));
            }
        }
        view.push(Piece::Kept(row..self.lines.len()));
        view
    }

    fn encode(&self, group: &Group<'a>) -> String {
        let mut encoded = vec![group.path];
        let mut labels = group.labels.iter().peekable();
        for row in group.rows.clone() {
            if let Some((_, label)) = labels.next_if(|(before, _)| *before == row) {
                encoded.push(label);
            }
            let path_bytes =
                self.hits[row].map_or(0, |hit| hit.path.len() + usize::from(hit.number.is_some()));
            encoded.push(&self.lines[row][path_bytes..]);
        }
        encoded.join("\n")
    }

    /// For hits that cannot all be sent: those that are definitions, then a count for each file.
    pub fn summary(&self, definitions: &[usize], bytes: usize) -> Option<View<'a>> {
        let matches = || {
            self.hits
                .iter()
                .enumerate()
                .filter_map(|(row, hit)| Some((row, hit.filter(|it| it.matched)?.path)))
        };
        let hit_lines = self.hits.iter().flatten().count();
        if hit_lines * 2 < self.lines.len() || matches().count() * MAX_LINES_PER_MATCH < hit_lines {
            return None;
        }
        let defining: FxHashSet<&str> =
            definitions.iter().filter_map(|&row| Some(self.hits[row]?.path)).collect();
        let mut counts = tally(matches());
        counts.sort_by_key(|count| !defining.contains(count.name));
        let highlights =
            definitions.iter().map(|&row| format!("… definition: {}", self.lines[row].trim_end())).collect();
        let is_counted = |row: usize| self.hits[row].is_some() || self.lines[row] == GROUP_SEPARATOR;
        Summary { nouns: ["hit", "file"], counts, highlights }.view(self.lines, is_counted, &[], bytes)
    }

    /// The rows whose hit is on the line that names a definition.
    pub fn definitions(&self, group: &Group<'a>, outline: &Outline) -> Vec<usize> {
        let named: FxHashSet<usize> =
            outline.symbols().map(|(_, definition)| definition.line as usize).collect();
        let defines = |hit: Hit<'_>| {
            hit.matched
                && hit.text.len() <= MAX_DEFINITION_BYTES
                && hit.number.is_some_and(|it| named.contains(&it))
        };
        group.rows.clone().filter(|&row| self.hits[row].is_some_and(defines)).collect()
    }
}

pub(super) fn restores(encoded: &str, original: &[&str]) -> bool {
    decode(encoded).is_some_and(|lines| lines == original)
}

/// One group's original lines.
fn decode(encoded: &str) -> Option<Vec<String>> {
    let (path, body) = encoded.split_once('\n')?;
    let restore = |line: &str| {
        let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let separator = rest.get(..1).filter(|first| [":", "-"].contains(first))?;
        if line == GROUP_SEPARATOR {
            return Some(line.to_owned());
        }
        Some(if rest.len() == line.len() {
            format!("{path}{line}")
        } else {
            format!("{path}{separator}{line}")
        })
    };
    body.split('\n').filter(|line| !line.starts_with('…')).map(restore).collect()
}
