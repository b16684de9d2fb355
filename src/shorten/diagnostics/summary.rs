//! For findings that cannot all be sent: each distinct message with its count, before any repeat.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Finding, Format, MESSAGE, PLACE, Plain, grouped};
use crate::shorten::log::Line;
use crate::shorten::{Piece, View, digest};
use crate::util::hash::TermHash;
use crate::util::text::{abbreviate, counted};
use crate::util::tokens::Size;

/// For the note that says how many messages were left out.
const LAST_NOTE_BYTES: usize = 30;
/// Messages are cut to the first of these that lets them all fit.
const MESSAGE_BYTES: [usize; 3] = [600, 200, 100];

/// `parts` has the rows of each report, and `classes` says what the other lines are. The view's body fits `room`.
pub fn view<'a>(
    lines: &'a [&'a str],
    parts: &[(Range<usize>, &Format)],
    mut classes: Vec<Line<'_>>,
    prompt: &[TermHash],
    room: Size,
) -> View<'a> {
    let plain = Plain::of(lines);
    let plain = plain.lines();
    let mut findings = Vec::new();
    for (rows, format) in parts {
        classes[rows.clone()].fill(Line::SUMMARIZED);
        for it in format.reports(&plain[rows.clone()]).into_iter().flat_map(|report| report.findings) {
            findings.push(Finding { rows: rows.start + it.rows.start..rows.start + it.rows.end, ..it });
        }
    }
    let others =
        plain.iter().zip(&classes).filter(|(_, class)| !matches!(class, Line::Noise { .. } | Line::Blank));
    let for_others = others.map(|(line, _)| line.len() + LAST_NOTE_BYTES).sum::<usize>().min(room.length / 2);
    let mut messages = grouped(&findings, |it| &it.message);
    // A severity opens its message. Further on, the word may be a part of quoted code.
    let is_error = |message: &str| message.split_whitespace().take(2).any(|word| word.starts_with("error"));
    messages.sort_by_key(|it| (!is_error(&it[0].message), Reverse(it.len())));
    let notes = notes(&messages, room.length.saturating_sub(for_others + LAST_NOTE_BYTES));
    // What is left over goes to the explanation that came with each message.
    for first in messages.iter().map(|it| it[0]).filter(|it| !it.sections.is_empty()) {
        classes[first.rows.clone()].fill(Line::Failure);
    }
    let spent = notes.iter().map(|note| Size::of_line(note)).fold(Size::default(), Size::plus);
    let left = Size { tokens: room.bytes, ..room }.minus(spent).unwrap_or_default();
    let mut view = digest::view(lines, &classes, prompt, left);
    view.pieces.splice(..0, notes.into_iter().map(Piece::Note));
    view
}

fn notes(messages: &[Vec<&Finding<'_>>], bytes: usize) -> Vec<String> {
    let total = counted(messages.iter().map(Vec::len).sum(), "finding");
    let distinct = messages.len();
    let written = |most: usize| {
        let note = |same: &Vec<&Finding<'_>>| {
            let Finding { path, position, message, .. } = same[0];
            format!("{MESSAGE}{} {} {PLACE}{path}:{position}", same.len(), abbreviate(message, most))
        };
        let heading = format!("… {total} with {}, each at its first place", counted(distinct, "message"));
        let mut notes = Vec::new();
        let mut used = LAST_NOTE_BYTES;
        for note in std::iter::once(heading).chain(messages.iter().map(note)) {
            used += note.len() + 1;
            if used > bytes {
                break;
            }
            notes.push(note);
        }
        notes
    };
    let mut notes = Vec::new();
    for most in MESSAGE_BYTES {
        notes = written(most);
        if notes.len() > distinct {
            return notes;
        }
    }
    notes.push(format!("… {} more", counted(distinct + 1 - notes.len().max(1), "message")));
    notes
}
