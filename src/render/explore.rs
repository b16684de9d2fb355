//! The answer of `press explore`: as many passages as fit a budget of tokens, and then the next best by name.

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::audience::{Audience, Style};
use super::budget::Budget;
use super::lists::{all_of, some_of};
use super::symbol::{label, name, place};
use super::{Answer, excerpt, notes, symbol};
use crate::query::explore::{Exploration, Passage};
use crate::query::{Code, Note, Symbol};
use crate::syntax::model::outline::Region;
use crate::util::groups::grouped;
use crate::util::tokens::estimate;

/// The rest of the budget is for names.
const SOURCE_PERCENT: usize = 86;
/// Of the room for names, the sections of documents and settings take at most this much.
const SECTIONS_PERCENT: usize = 25;
/// When so many passages have been too large, any that still fit would be too small to say much.
const MAX_TOO_LARGE: usize = 6;
const MAX_NAMES: usize = 50;
const CONNECTIONS_LISTED: usize = 3;
const OWNERS_LISTED: usize = 6;
/// Of the definitions that share a name, so many may be printed.
const SAME_NAME_PRINTED: usize = 2;
/// If more of the others than this are named, they share one line.
const SAME_NAME_LISTED: usize = 3;

/// The part of an exploration that fits.
pub struct Fitted {
    passages: Vec<Passage>,
    /// The next best matches, which are only named.
    listed: Vec<Symbol>,
    sections: Vec<Symbol>,
    notes: Vec<Note>,
}

/// Reads only the passages that it tries. The result must be written in the same `style`.
pub fn fit(code: &Code, exploration: &Exploration, tokens: usize, style: Style) -> Result<Fitted> {
    let audience = style.audience;
    let prices = Prices { tokens: tokens.min(audience.max_bytes()), style };
    let frame = prices.of(&notes::lines(&exploration.notes, audience)) + prices.of(&names_heading(audience));
    let budget = Budget::new(prices.tokens).without(frame);

    let passages = choose_passages(code, exploration, budget.percent(SOURCE_PERCENT), prices)?;
    let spent = passages.iter().map(|it| prices.of_passage(it)).sum();
    let next_best = next_best(exploration, &passages);
    let syntax_errors = Note::of_syntax_errors(passages.iter().map(|it| (&it.symbol, &it.excerpt)));
    let for_names = budget.without(spent).without(prices.of(&notes::lines(&syntax_errors, audience)));
    let sections = for_names
        .percent(SECTIONS_PERCENT)
        .longest_start(&exploration.sections, |it| prices.of(&sections_text(it)));
    let for_names = for_names.without(prices.of(&sections_text(sections)));
    let listed = for_names.longest_start(&next_best, |symbols| prices.of(&names_text(symbols)));

    let mut notes = exploration.notes.clone();
    notes.extend(Note::of_irregular(passages.iter().map(|it| &*it.symbol.file)));
    notes.extend(syntax_errors);
    let mut fitted = Fitted { passages, listed: listed.to_vec(), sections: sections.to_vec(), notes };
    if !exploration.matches().is_empty() && !fitted.is_found() {
        fitted.notes.insert(0, Note::NothingFits { tokens: prices.tokens });
    }
    Ok(fitted)
}

impl Answer for Fitted {
    fn text(&self, style: Style) -> String {
        let mut text: String = self.passages.iter().map(|it| passage_text(it, style)).collect();
        if !self.listed.is_empty() || !self.sections.is_empty() {
            text += &names_heading(style.audience);
            text += &names_text(&self.listed);
            text += &sections_text(&self.sections);
        } else if self.passages.iter().any(|it| it.excerpt.has_gaps()) {
            text += &notes::line(&Note::Gaps, style.audience);
        } else {
            // The last passage needs no blank line after it.
            text.pop();
        }
        text + &notes::lines(&self.notes, style.audience)
    }

    fn rows(&self, style: Style) -> Vec<Value> {
        let mut rows: Vec<Value> = self
            .passages
            .iter()
            .map(|it| excerpt::row(&it.symbol, &it.excerpt, style.line_numbers))
            .collect();
        rows.extend(self.listed.iter().chain(&self.sections).map(|it| symbol::row(it, "match")));
        rows.extend(notes::rows(&self.notes, style.audience));
        rows
    }

    fn is_found(&self) -> bool {
        !self.passages.is_empty() || !self.listed.is_empty() || !self.sections.is_empty()
    }
}

/// An answer must fit both the tokens that were asked for and the audience's limit in bytes. So that one budget
/// can hold it to both, a text costs its tokens, or its share of the bytes in tokens if that is more.
#[derive(Clone, Copy)]
struct Prices {
    tokens: usize,
    style: Style,
}

impl Prices {
    fn of(self, text: &str) -> usize {
        let share_of_bytes = (text.len() * self.tokens).div_ceil(self.style.audience.max_bytes());
        estimate(text).max(share_of_bytes)
    }

    fn of_passage(self, passage: &Passage) -> usize {
        self.of(&passage_text(passage, self.style))
    }
}

fn choose_passages(
    code: &Code,
    exploration: &Exploration,
    mut budget: Budget,
    prices: Prices,
) -> Result<Vec<Passage>> {
    let mut chosen: Vec<Passage> = Vec::new();
    let mut too_large = 0;
    for candidate in exploration.worth_printing() {
        let symbol = &candidate.symbol;
        let same_name = chosen.iter().filter(|it| short_name(&it.symbol) == short_name(symbol)).count();
        if same_name >= SAME_NAME_PRINTED || chosen.iter().any(|it| it.shows(symbol)) {
            continue;
        }
        let Some(mut passage) = exploration.passage(code, candidate)? else { continue };
        if exploration.clear_best().is_some_and(|best| best.symbol == *symbol)
            && budget.fits(prices.of_passage(&passage.whole()))
        {
            passage = passage.whole();
        }
        // A passage takes the place of the earlier ones that it shows too, as a class does of its methods.
        let is_replaced = |earlier: &Passage| passage.shows(&earlier.symbol);
        let refund = chosen.iter().filter(|it| is_replaced(it)).map(|it| prices.of_passage(it)).sum();
        if budget.exchange(refund, prices.of_passage(&passage)) {
            let position = chosen.iter().position(is_replaced).unwrap_or(chosen.len());
            chosen.retain(|it| !is_replaced(it));
            chosen.insert(position, passage);
        } else {
            too_large += 1;
            if too_large == MAX_TOO_LARGE {
                break;
            }
        }
    }
    Ok(chosen)
}

/// The best matches that no passage shows. Overloads count once.
fn next_best(exploration: &Exploration, passages: &[Passage]) -> Vec<Symbol> {
    let identity = |symbol: &Symbol| (symbol.path().to_owned(), name(symbol));
    let mut seen: FxHashSet<_> = passages.iter().map(|it| identity(&it.symbol)).collect();
    let mut symbols = Vec::new();
    for symbol in exploration.matches().iter().map(|it| &it.symbol) {
        if symbols.len() == MAX_NAMES {
            break;
        }
        // A function inside another comes with that.
        let is_in_listed =
            symbol.is_local() && symbol.parent().is_some_and(|it| seen.contains(&identity(&it)));
        let is_shown = is_in_listed || passages.iter().any(|it| it.shows(symbol));
        if symbol.region != Region::TopLevel && !is_shown && seen.insert(identity(symbol)) {
            symbols.push(symbol.clone());
        }
    }
    symbols
}

/// A definition's name without its owner's. Any other region goes by its place, which nothing shares.
fn short_name(symbol: &Symbol) -> String {
    symbol.own_name().map_or_else(|| place(symbol), str::to_owned)
}

/// Ends with a blank line.
fn passage_text(passage: &Passage, style: Style) -> String {
    let mut text = excerpt::heading(&passage.symbol, &passage.excerpt, &name(&passage.symbol));
    text += &excerpt::text(&passage.excerpt, style.line_numbers);
    let mut connections = Vec::new();
    for (arrow, symbols) in [("→", &passage.uses), ("←", &passage.used_by)] {
        if !symbols.is_empty() {
            connections.push(format!("{arrow} {}", some_of(symbols.iter().map(name), CONNECTIONS_LISTED)));
        }
    }
    if !connections.is_empty() {
        text += &format!("{}\n", connections.join(" "));
    }
    text + "\n"
}

fn names_heading(audience: Audience) -> String {
    let source = audience.query_with("source", "NAME... or PATH:A-B");
    format!("[press: next best. For these, or for \"… A-B\": {source}]\n")
}

/// Each comes with its lines, as a title is long to ask by.
fn sections_text(sections: &[Symbol]) -> String {
    let line = |it: &Symbol| match it.region {
        Region::TopLevel => format!("{}\n", place(it)),
        _ => format!("{} {}\n", place(it), name(it)),
    };
    sections.iter().map(line).collect()
}

/// A line for each file, and then one for each name that many share.
fn names_text(symbols: &[Symbol]) -> String {
    let mut shared = grouped(symbols, |it| short_name(it));
    shared.retain(|(_, all)| all.len() > SAME_NAME_LISTED);
    let others = symbols.iter().filter(|it| !shared.iter().any(|(_, all)| all.contains(it)));
    let mut text = String::new();
    for (path, in_file) in grouped(others, |it| it.path()) {
        // A block cannot be asked for by name, so its lines are given.
        let entries = in_file.iter().map(|it| if it.definition().is_some() { name(it) } else { label(it) });
        text += &format!("{path}: {}\n", all_of(entries));
    }
    for (shared_name, all) in &shared {
        let owners = all.iter().map(|it| it.parent().map_or(it.path().to_owned(), |parent| name(&parent)));
        text += &format!("{shared_name} ×{}, in {}\n", all.len(), some_of(owners, OWNERS_LISTED));
    }
    text
}
