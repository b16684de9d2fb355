//! The runs of words that a description shares with a function, as an error message or a pasted line does.

use anyhow::Result;
use rustc_hash::FxHashSet;

use crate::query::code::Code;
use crate::query::symbol::Symbol;
use crate::util::text;

/// A shorter run is often shared by chance.
const RUN_WORDS: usize = 4;
/// So many shared runs leave no doubt.
const ENOUGH_RUNS: usize = 4;

pub struct Quotes<'q> {
    runs: FxHashSet<[&'q str; RUN_WORDS]>,
}

impl<'q> Quotes<'q> {
    pub fn of(query: &'q str) -> Self {
        Self { runs: runs(query) }
    }

    /// How surely the description quotes a function, from 0 to 1. A docstring does not count: its examples are much
    /// like those of any report.
    pub fn strength(&self, code: &Code, symbol: &Symbol) -> Result<f32> {
        let function = symbol.definition().filter(|it| it.kind.is_function());
        let Some(function) = function.filter(|_| !self.runs.is_empty()) else { return Ok(0.0) };
        let text = code.text(&symbol.file)?;
        let signature = text.slice(function.start_line, function.end_line.min(function.body_line - 1));
        let body = text.slice(function.code_line.min(function.end_line + 1), function.end_line);
        let mut own = runs(body);
        own.extend(runs(signature));
        let shared = own.iter().filter(|run| self.runs.contains(*run)).take(ENOUGH_RUNS).count();
        Ok((shared as f32).ln_1p() / (ENOUGH_RUNS as f32).ln_1p())
    }
}

fn runs(text: &str) -> FxHashSet<[&str; RUN_WORDS]> {
    let words: Vec<&str> = text::identifiers(text).collect();
    words.array_windows().copied().collect()
}
