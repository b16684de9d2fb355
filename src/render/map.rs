//! The answer of `press map`: the signatures of as many definitions as fit a budget of tokens.

use serde_json::Value;

use super::audience::Style;
use super::budget::Budget;
use super::symbol::{name, place, signature};
use super::{Answer, symbol};
use crate::query::map::{Map, Ranked};
use crate::query::{Note, Symbol};
use crate::util::groups::grouped;
use crate::util::tokens::estimate;

/// Leaves room for the error of the token estimate.
const BUDGET_PERCENT: usize = 88;

/// The part of a map that fits.
pub struct Fitted {
    /// The best first.
    ranked: Vec<Ranked>,
    notes: Vec<Note>,
}

pub fn fit(map: Map, tokens: usize) -> Fitted {
    let Map { mut ranked, coverage } = map;
    let total = ranked.len();
    let shown =
        Budget::new(tokens).percent(BUDGET_PERCENT).take(&ranked, |it| estimate(&line(&it.symbol))).len();
    ranked.truncate(shown);

    let mut notes = Vec::new();
    if shown == 0 && total > 0 {
        notes.push(Note::NoDefinitionFits { tokens });
    } else if shown < total {
        notes.push(Note::DefinitionsLeftOut { shown, total });
    }
    notes.extend(Note::of_irregular(ranked.iter().map(|it| &*it.symbol.file)));
    notes.extend(coverage.notes(shown == 0));
    Fitted { ranked, notes }
}

impl Answer for Fitted {
    /// Files come in the order of their best definitions, and each file's definitions in their own order.
    fn text(&self, _: Style) -> String {
        let mut text = String::new();
        for (_, mut in_file) in grouped(&self.ranked, |it| it.symbol.path()) {
            in_file.sort_by_key(|it| it.symbol.region);
            text.extend(in_file.iter().map(|it| line(&it.symbol)));
        }
        text
    }

    fn rows(&self, _: Style) -> Vec<Value> {
        let mut rows = Vec::new();
        for Ranked { symbol, rank } in &self.ranked {
            let mut row = symbol::fields(symbol);
            row["rank"] = ((rank * 1e4).round() / 1e4).into();
            rows.push(row);
        }
        rows
    }

    fn side_notes(&self) -> &[Note] {
        &self.notes
    }
}

fn line(symbol: &Symbol) -> String {
    match symbol.parent() {
        Some(parent) => format!("{} {}: {}\n", place(symbol), name(&parent), signature(symbol)),
        None => format!("{} {}\n", place(symbol), signature(symbol)),
    }
}
