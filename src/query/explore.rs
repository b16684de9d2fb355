//! `press explore`: the source that best fits a description, and then the next best by name.

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::code::Code;
use super::excerpt::Excerpt;
use super::lookup::Named;
use super::relevance::{self, Relevance, Relevant};
use super::symbol::Symbol;
use super::{Answer, Audience, grouped, note_lines, note_rows, some_of, window};
use crate::syntax::model::outline::Region;
use crate::util::tokens::estimate;

pub const DEFAULT_TOKENS: usize = 3000;
/// The rest of the budget is for names.
const SOURCE_PERCENT: usize = 86;
/// Source that scores under this share of the best is not worth its tokens.
const MIN_SHARE_OF_BEST: f32 = 0.3;
/// After so many have not fitted, those that would are only the smallest.
const MAX_MISFITS: usize = 6;
const MAX_LISTED: usize = 50;
/// Connections are named only among so many of the best.
const CONNECTED: usize = 40;
const CONNECTIONS_NAMED: usize = 3;
const OWNERS_NAMED: usize = 6;
/// Of the definitions that share a name, so many may be printed, and so many more listed each with its file.
const SAME_NAME_PRINTED: usize = 2;
const SAME_NAME_LISTED: usize = 3;

pub struct Exploration {
    audience: Audience,
    printed: Vec<Printed>,
    listed: Vec<Symbol>,
    notes: Vec<String>,
    numbered: bool,
    tokens: usize,
}

struct Printed {
    symbol: Symbol,
    excerpt: Excerpt,
    /// Its callees and callers among the results, as a line.
    connections: String,
}

impl Printed {
    fn text(&self, numbered: bool) -> String {
        let (place, source) = (self.excerpt.place(&self.symbol), self.excerpt.text(numbered));
        format!("{place} {}\n{source}{}\n", self.symbol.name(), self.connections)
    }

    /// Whether most of another symbol's lines are among these.
    fn shows(&self, symbol: &Symbol) -> bool {
        let Some(lines) = symbol.lines().filter(|_| symbol.path() == self.symbol.path()) else {
            return false;
        };
        self.excerpt.shown().filter(|line| lines.contains(line)).count() * 2 > lines.clone().count()
    }
}

/// `→ a, b ← c`
fn connections(relevance: &Relevance, own: &Relevant) -> String {
    let best = || relevance.ranked.iter().take(CONNECTED).filter(|it| it.symbol.region != Region::TopLevel);
    let used = best().filter(|it| own.uses.contains(&it.symbol)).map(|it| it.symbol.name());
    let users = best().filter(|it| it.uses.contains(&own.symbol)).map(|it| it.symbol.name());
    let parts = [("→", some_of(used, CONNECTIONS_NAMED)), ("←", some_of(users, CONNECTIONS_NAMED))];
    let parts = parts.into_iter().filter(|(_, names)| !names.is_empty());
    let line = parts.map(|(arrow, names)| format!("{arrow} {names}")).collect::<Vec<_>>().join(" ");
    if line.is_empty() { line } else { line + "\n" }
}

fn own_name(symbol: &Symbol) -> String {
    symbol.definition().map_or_else(|| symbol.place(), |it| it.name.clone())
}

/// A signature with no body, whose function follows.
fn is_overload(symbol: &Symbol) -> bool {
    let is_bare = symbol.definition().is_some_and(|it| it.kind.is_function() && it.body_line > it.end_line);
    is_bare && Named::of(symbol).0.last() != Some(symbol)
}

/// Names that many share, each with its definitions.
fn shared_names(listed: &[Symbol]) -> Vec<(String, Vec<&Symbol>)> {
    grouped(listed, |it| own_name(it)).into_iter().filter(|(_, all)| all.len() > SAME_NAME_LISTED).collect()
}

/// A line for each file, and one for each name that many share.
fn listing(listed: &[Symbol]) -> String {
    let shared = shared_names(listed);
    let single = listed.iter().filter(|it| !shared.iter().any(|(_, all)| all.contains(it)));
    // A block has no name to be asked for by.
    let entry = |it: &&Symbol| if it.definition().is_some() { it.name() } else { it.label() };
    let mut text = String::new();
    for (path, symbols) in grouped(single, |it| it.path()) {
        text += &format!("{path}: {}\n", symbols.iter().map(entry).collect::<Vec<_>>().join(", "));
    }
    for (name, all) in shared {
        let owners = all.iter().map(|it| it.parent().map_or(it.path().to_owned(), |parent| parent.name()));
        text += &format!("{name} ×{}, in {}\n", all.len(), some_of(owners, OWNERS_NAMED));
    }
    text
}

pub fn explore(code: &Code, query: &str, tokens: usize, numbered: bool) -> Result<Exploration> {
    let relevance = relevance::rank(code, query)?;
    let has_matches = !relevance.ranked.is_empty();
    let mut notes = Vec::new();
    if !has_matches {
        let shown = code.that_may_be_shown();
        notes.push(format!("no code{shown} has any of these words. Try the words that the code would use"));
    }
    notes.extend(code.coverage_notes(!has_matches));
    let tokens = tokens.min(code.audience.max_bytes());
    let audience = code.audience;
    let mut answer =
        Exploration { audience, printed: Vec::new(), listed: Vec::new(), notes, numbered, tokens };
    let budget =
        tokens.saturating_sub(answer.cost(&note_lines(&answer.notes)) + answer.cost(&answer.next_best()));
    let spent = answer.choose_source(code, &relevance, budget * SOURCE_PERCENT / 100)?;
    answer.choose_names(&relevance, budget - spent);
    if has_matches && !answer.is_found() {
        answer
            .notes
            .insert(0, format!("nothing fits in {tokens} tokens. Raise {}", audience.option("tokens")));
    }
    Ok(answer)
}

impl Exploration {
    /// A text's share of the tokens, or of the agent's limit if that is larger.
    fn cost(&self, text: &str) -> usize {
        estimate(text).max((text.len() * self.tokens).div_ceil(self.audience.max_bytes()))
    }

    /// The heading of the names.
    fn next_best(&self) -> String {
        let source = self.audience.call("source", "NAME... or PATH:A-B");
        format!("[press: next best. For these, or for \"… A-B\": {source}]\n")
    }

    fn is_shown(&self, symbol: &Symbol) -> bool {
        self.printed.iter().any(|it| it.shows(symbol))
    }

    /// Returns the tokens spent.
    fn choose_source(&mut self, code: &Code, relevance: &Relevance, budget: usize) -> Result<usize> {
        let floor = relevance.ranked.first().map_or(0.0, |best| best.score * MIN_SHARE_OF_BEST);
        let (mut spent, mut misfits) = (0, 0);
        let has_code = relevance.ranked.first().is_some_and(|best| !best.symbol.is_test());
        let is_aside = |it: &Symbol| is_overload(it) || (it.is_test() && has_code && !relevance.with_tests);
        for relevant in relevance.ranked.iter().filter(|it| it.score >= floor && !is_aside(&it.symbol)) {
            let symbol = &relevant.symbol;
            let namesakes = self.printed.iter().filter(|it| own_name(&it.symbol) == own_name(symbol)).count();
            if misfits == MAX_MISFITS || namesakes >= SAME_NAME_PRINTED || self.is_shown(symbol) {
                continue;
            }
            let Some(excerpt) = window::excerpt(code.text(&symbol.file)?, symbol, &relevance.words) else {
                continue;
            };
            let printed =
                Printed { symbol: symbol.clone(), excerpt, connections: connections(relevance, relevant) };
            // It takes the place of those that it shows.
            let is_inside = |it: &Printed| printed.shows(&it.symbol);
            let price = |it: &Printed| self.cost(&it.text(self.numbered));
            let total = spent + price(&printed)
                - self.printed.iter().filter(|it| is_inside(it)).map(price).sum::<usize>();
            if total > budget {
                misfits += 1;
                continue;
            }
            let place = self.printed.iter().position(is_inside).unwrap_or(self.printed.len());
            self.printed.retain(|it| !is_inside(it));
            self.printed.insert(place, printed);
            spent = total;
        }
        Ok(spent)
    }

    fn choose_names(&mut self, relevance: &Relevance, budget: usize) {
        // Overloads are one entry.
        let entry = |symbol: &Symbol| (symbol.path().to_owned(), symbol.name());
        let mut met: FxHashSet<_> = self.printed.iter().map(|it| entry(&it.symbol)).collect();
        let symbols = relevance.ranked.iter().map(|it| &it.symbol).filter(|it| it.region != Region::TopLevel);
        let mut listed: Vec<Symbol> = symbols
            .filter(|it| !self.is_shown(it) && met.insert(entry(it)))
            .take(MAX_LISTED)
            .cloned()
            .collect();
        while !listed.is_empty() && self.cost(&listing(&listed)) > budget {
            listed.pop();
        }
        self.listed = listed;
    }
}

impl Answer for Exploration {
    fn text(&self) -> String {
        let mut text: String = self.printed.iter().map(|it| it.text(self.numbered)).collect();
        if !self.listed.is_empty() {
            text += &(self.next_best() + &listing(&self.listed));
        } else if self.printed.iter().any(|it| it.excerpt.has_gaps()) {
            text += &note_lines(&[self.audience.gap_note()]);
        } else {
            text.pop();
        }
        text + &note_lines(&self.notes)
    }

    fn rows(&self) -> Vec<Value> {
        let printed = self.printed.iter().map(|it| it.excerpt.row(&it.symbol, self.numbered));
        printed.chain(self.listed.iter().map(|it| it.row("match"))).chain(note_rows(&self.notes)).collect()
    }

    fn is_found(&self) -> bool {
        !self.printed.is_empty() || !self.listed.is_empty()
    }
}
