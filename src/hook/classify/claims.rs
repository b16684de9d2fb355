//! Which part each row of an output belongs to. The first claim on a row holds.

use std::ops::Range;

use super::{Kind, Part};

/// For each row, the kind that it has been given so far.
pub struct Claims(Vec<Option<Kind>>);

impl Claims {
    pub fn new(count: usize) -> Self {
        Self(vec![None; count])
    }

    /// Claims each unclaimed row for which a test holds.
    pub fn take_rows(&mut self, kind: Kind, holds: impl Fn(usize) -> bool) {
        for (row, claim) in self.0.iter_mut().enumerate() {
            if claim.is_none() && holds(row) {
                *claim = Some(kind.clone());
            }
        }
    }

    /// As [`Self::take_rows`], for single rows that have this kind on both sides.
    pub fn take_between(&mut self, kind: Kind, holds: impl Fn(usize) -> bool) {
        for row in 1..self.0.len().saturating_sub(1) {
            if self.0[row].is_none() && self.is(row - 1, &kind) && self.is(row + 1, &kind) && holds(row) {
                self.0[row] = Some(kind.clone());
            }
        }
    }

    /// Claims the unclaimed rows of each part.
    pub fn take_parts(&mut self, parts: impl IntoIterator<Item = Part>) {
        for Part { rows, kind } in parts {
            for claim in &mut self.0[rows] {
                claim.get_or_insert_with(|| kind.clone());
            }
        }
    }

    /// Claims some rows, unless any of them is claimed already.
    pub fn take_whole(&mut self, rows: Range<usize>, kind: Kind) {
        if self.0[rows.clone()].iter().all(Option::is_none) {
            self.0[rows].fill(Some(kind));
        }
    }

    pub fn is(&self, row: usize, kind: &Kind) -> bool {
        self.0[row].as_ref() == Some(kind)
    }

    /// The lines, with an empty one in place of each that is taken.
    pub fn untaken<'a>(&self, lines: &[&'a str]) -> Vec<&'a str> {
        lines.iter().zip(&self.0).map(|(line, claim)| if claim.is_none() { *line } else { "" }).collect()
    }

    /// `rest` is the kind of the rows that nothing has claimed.
    pub fn into_parts(self, rest: Kind) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        for (row, claim) in self.0.iter().enumerate() {
            let kind = claim.as_ref().unwrap_or(&rest);
            match parts.last_mut() {
                Some(part) if part.kind == *kind => part.rows.end += 1,
                _ => parts.push(Part { rows: row..row + 1, kind: kind.clone() }),
            }
        }
        parts
    }
}
