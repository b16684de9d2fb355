//! Which lines of a file its skeleton shows: those that it must, and then what the budget allows.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use crate::lang::files;
use crate::syntax::model::outline::{Definition, Folded, Outline};
use crate::util::tokens::estimate;

/// The budget is the larger of these.
const MIN_TOKENS: usize = 2_000;
const PERCENT_OF_FILE: usize = 15;
const HEADER_TOKENS: usize = 70;
const MARKER_TOKENS: usize = 6;
/// The tab after a line's number, and its end.
const FRAME_TOKENS: usize = 1;

pub struct Plan {
    /// The rows that are not blank. The other fields go by the index of a row in this.
    rows: Vec<usize>,
    costs: Vec<usize>,
    is_shown: Vec<bool>,
    spent: usize,
    budget: usize,
}

impl Plan {
    /// `wanted` has the definitions to show in full, the most wanted first.
    pub fn of(lines: &[&str], outline: &Outline, wanted: &[u32]) -> Self {
        let mut plan = Self::hiding_all(lines);
        let folded = folded(lines, outline);
        let unfolded = |lines: RangeInclusive<u32>| {
            rows(&lines).filter(|row| folded.get(*row) == Some(&None)).collect::<Vec<usize>>()
        };
        let visible: Vec<&Definition> =
            outline.definitions.iter().filter(|it| !unfolded(it.line..=it.line).is_empty()).collect();
        for row in required(lines, outline, &folded, &visible) {
            plan.show(row);
        }

        for &index in wanted {
            plan.offer(rows(&outline.definition(index).lines()).collect());
        }
        let signatures = visible.iter().map(|it| it.start_line..=it.end_line.min(it.body_line - 1));
        let docs = visible.iter().filter_map(|it| Some(it.doc_line?..=it.doc_line?));
        for lines in signatures.chain(docs) {
            plan.offer(unfolded(lines));
        }
        let (functions, types): (Vec<&Definition>, _) = visible.iter().partition(|it| it.kind.is_function());
        for it in types {
            let is_own = |row: &usize| {
                outline
                    .enclosing(*row as u32 + 1)
                    .is_some_and(|owner| std::ptr::eq(outline.definition(owner), it))
            };
            plan.offer(unfolded(it.lines()).into_iter().filter(is_own).collect());
        }
        for function in functions {
            plan.offer(unfolded(function.lines()));
        }
        plan.offer(unfolded(1..=lines.len() as u32));
        plan
    }

    fn hiding_all(lines: &[&str]) -> Self {
        let rows: Vec<usize> = (0..lines.len()).filter(|row| !lines[*row].trim().is_empty()).collect();
        let own: Vec<usize> = rows.iter().map(|row| estimate(lines[*row])).collect();
        let number = |row: usize| ((row + 1).ilog10() as usize + 1).div_ceil(3);
        Self {
            costs: rows.iter().zip(&own).map(|(row, own)| number(*row) + own + FRAME_TOKENS).collect(),
            is_shown: vec![false; rows.len()],
            spent: HEADER_TOKENS + MARKER_TOKENS,
            budget: MIN_TOKENS.max(own.iter().sum::<usize>() * PERCENT_OF_FILE / 100),
            rows,
        }
    }

    /// The row's index, if it was hidden.
    fn show(&mut self, row: usize) -> Option<usize> {
        let at = self.rows.binary_search(&row).ok().filter(|at| !self.is_shown[*at])?;
        // It splits its gap in two, shortens it, or was all of it.
        let sides = [at.wrapping_sub(1), at + 1].into_iter();
        let gaps = sides.filter(|side| self.is_shown.get(*side) == Some(&false)).count();
        self.spent = self.spent + self.costs[at] + gaps * MARKER_TOKENS - MARKER_TOKENS;
        self.is_shown[at] = true;
        Some(at)
    }

    /// Shows all of some rows, or none if they cost more than is left.
    fn offer(&mut self, rows: Vec<usize>) {
        let before = self.spent;
        let mut shown = Vec::new();
        for row in rows {
            if let Some(at) = self.show(row) {
                shown.push(at);
            }
        }
        if self.spent > self.budget.max(before) {
            for at in shown {
                self.is_shown[at] = false;
            }
            self.spent = before;
        }
    }

    /// The runs of hidden rows. None starts or ends with a blank one.
    pub fn gaps(&self) -> Vec<Range<usize>> {
        let rows: Vec<(usize, bool)> = self.rows.iter().copied().zip(self.is_shown.iter().copied()).collect();
        let hidden = rows.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1);
        hidden.map(|run| run[0].0..run[run.len() - 1].0 + 1).collect()
    }

    pub fn tokens_left(&self) -> usize {
        self.budget.saturating_sub(self.spent)
    }
}

fn rows(lines: &RangeInclusive<u32>) -> Range<usize> {
    *lines.start() as usize - 1..*lines.end() as usize
}

/// For each row, the fold that it is in.
fn folded(lines: &[&str], outline: &Outline) -> Vec<Option<Folded>> {
    let mut folded = vec![None; lines.len()];
    for fold in &outline.folds {
        for row in rows(&fold.lines).filter(|row| *row < lines.len()) {
            folded[row] = Some(fold.content);
        }
    }
    folded
}

/// The rows that are shown whatever they cost.
fn required(
    lines: &[&str],
    outline: &Outline,
    folded: &[Option<Folded>],
    visible: &[&Definition],
) -> Vec<usize> {
    let docs: FxHashSet<u32> = visible.iter().filter_map(|it| it.doc_line).collect();
    let is_required = |row: &usize| match folded[*row] {
        // What no query recognised may define anything.
        None if !docs.contains(&(*row as u32 + 1)) => outline.enclosing(*row as u32 + 1).is_none(),
        None | Some(Folded::Comment | Folded::Imports) => files::warns_editor(lines[*row]),
        Some(Folded::Value | Folded::Body(_)) => false,
    };
    let names = visible.iter().map(|it| it.line as usize - 1);
    names.chain(outline.pinned.iter().flat_map(rows)).chain((0..lines.len()).filter(is_required)).collect()
}
