//! Which part each row of an output belongs to. The first claim on a row holds.

use std::ops::Range;

use super::{Kind, Part};

pub struct Claims(Vec<Option<Kind>>);

impl Claims {
    pub fn new(count: usize) -> Self {
        Self(vec![None; count])
    }

    pub fn take_rows(&mut self, kind: Kind, holds: impl Fn(usize) -> bool) {
        for (_, claim) in self.0.iter_mut().enumerate().filter(|(row, claim)| claim.is_none() && holds(*row))
        {
            *claim = Some(kind.clone());
        }
    }

    /// Takes what is left of each.
    pub fn take_parts(&mut self, parts: impl IntoIterator<Item = Part>) {
        for Part { rows, kind } in parts {
            self.0[rows].iter_mut().for_each(|claim| _ = claim.get_or_insert_with(|| kind.clone()));
        }
    }

    /// Takes all of some rows or none.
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
