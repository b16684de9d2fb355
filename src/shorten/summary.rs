//! For hits or paths that cannot all be sent: a count for each file or folder, and the other lines' digest.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::log::Line;
use super::{Kind, Piece, View, digest, range_marker};
use crate::util::hash::TermHash;
use crate::util::text::counted;
use crate::util::tokens::Size;

/// For the note that says how many counts were left out.
const LAST_NOTE_BYTES: usize = 40;

pub struct Count<'a> {
    pub name: &'a str,
    pub count: usize,
    rows: Range<usize>,
}

/// Counts the rows of each name, the most frequent first.
pub fn tally<'a>(rows: impl Iterator<Item = (usize, &'a str)>) -> Vec<Count<'a>> {
    let mut counts: FxHashMap<&str, Count<'a>> = FxHashMap::default();
    for (row, name) in rows {
        let count = counts.entry(name).or_insert(Count { name, count: 0, rows: row..row });
        count.count += 1;
        count.rows.end = row + 1;
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|it| (std::cmp::Reverse(it.count), it.rows.start));
    counts
}

pub struct Summary<'a> {
    /// What is counted, and what it is counted by: "hit" and "file".
    pub nouns: [&'static str; 2],
    pub counts: Vec<Count<'a>>,
    /// Notes to give before the counts, in up to half the space.
    pub highlights: Vec<String>,
}

impl Summary<'_> {
    /// `is_counted` says which rows the counts stand for. The view's body fits `bytes`.
    pub fn view<'a>(
        self,
        lines: &'a [&'a str],
        is_counted: impl Fn(usize) -> bool,
        prompt: &[TermHash],
        bytes: usize,
    ) -> Option<View<'a>> {
        let class = |row: usize| {
            if is_counted(row) || lines[row].trim().is_empty() { Line::SUMMARIZED } else { Line::Unknown }
        };
        let classes: Vec<_> = (0..lines.len()).map(class).collect();
        let mut view = View::new(Kind::Digest, lines);
        let is_all_counted = prompt.is_empty() && !classes.contains(&Line::Unknown);
        if !is_all_counted {
            view = digest::view(lines, &classes, prompt, Size::at_most(bytes / 2));
        }
        let mut notes =
            self.notes(bytes.checked_sub(view.verified().map_or(0, |it| it.body().len()))?)?.into_iter();
        if is_all_counted {
            view.push(Piece::Folded(0..lines.len(), notes.next()));
        }
        view.pieces.extend(notes.map(Piece::Note));
        Some(view)
    }

    fn notes(self, bytes: usize) -> Option<Vec<String>> {
        let Self { nouns: [item, group], counts, highlights } = self;
        let total = counts.iter().map(|it| it.count).sum();
        let mut notes = vec![format!("… {} in {}", counted(total, item), counted(counts.len(), group))];
        let mut left = bytes.checked_sub(notes[0].len() + LAST_NOTE_BYTES)?;
        let reserve = left / 2;
        for note in highlights {
            if left < reserve + note.len() + 1 {
                break;
            }
            left -= note.len() + 1;
            notes.push(note);
        }
        for (listed, Count { name, count, rows }) in counts.iter().enumerate() {
            let note = format!("{} {name} ×{count}", range_marker(rows));
            if left < note.len() + 1 {
                notes.push(format!("… {} more", counted(counts.len() - listed, group)));
                break;
            }
            left -= note.len() + 1;
            notes.push(note);
        }
        Some(notes)
    }
}
