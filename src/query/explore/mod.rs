//! `press explore`: the source that best fits a description, and then the next best by name.
//!
//! Only a few matches fit an answer, so `render/` asks for each with [`Exploration::passage`] as it fills its budget.

mod clues;
mod quotes;
mod ranking;
mod tested;
mod weights;
mod window;

use anyhow::Result;

use super::code::Code;
use super::excerpt::Excerpt;
use super::note::Note;
use super::symbol::{OverloadSet, Symbol};
use crate::syntax::model::outline::{Kind, Region};
use ranking::Ranking;
pub use weights::Match;

pub const DEFAULT_TOKENS: usize = 3000;
/// Source that scores under this share of the best is not worth its tokens.
const MIN_SHARE_OF_BEST: f32 = 0.2;
/// A match is the best by far if no other has this share of its score.
const MAX_RIVAL_SHARE: f32 = 0.7;
const SECTIONS_NAMED: usize = 3;
/// A section must be about a good part of the query. Any long document has some of its words.
const MIN_SECTION_SCORE: f32 = 0.35;

pub struct Exploration {
    ranking: Ranking,
    /// The sections of documents and settings that fit, the best first.
    pub sections: Vec<Symbol>,
    pub notes: Vec<Note>,
}

/// The part of a match that is worth reading.
#[derive(Clone)]
pub struct Passage {
    pub symbol: Symbol,
    pub excerpt: Excerpt,
    /// The other good matches that it uses, the best first.
    pub uses: Vec<Symbol>,
    pub used_by: Vec<Symbol>,
}

pub fn explore(code: &Code, query: &str) -> Result<Exploration> {
    let ranking = ranking::rank(code, query)?;
    let is_empty = ranking.matches.is_empty();
    let mut sections =
        code.index.best_sections(query, if is_empty { 0.0 } else { MIN_SECTION_SCORE }, SECTIONS_NAMED)?;
    sections.sort_by(|(a, a_region, a_score), (b, b_region, b_score)| {
        b_score.total_cmp(a_score).then_with(|| (&a.path, a_region).cmp(&(&b.path, b_region)))
    });
    let sections =
        sections.into_iter().take(SECTIONS_NAMED).map(|(file, region, _)| Symbol { file, region }).collect();
    let mut notes = Vec::new();
    if is_empty {
        notes.push(Note::NoMatchingCode { has_withheld: code.has_withheld() });
    }
    notes.extend(code.coverage().notes(is_empty));
    Ok(Exploration { ranking, sections, notes })
}

impl Exploration {
    /// The best first.
    pub fn matches(&self) -> &[Match] {
        &self.ranking.matches
    }

    /// The matches whose source is worth its tokens. The others are at most named.
    pub fn worth_printing(&self) -> impl Iterator<Item = &Match> {
        let best = self.matches().first();
        let min_score = best.map_or(0.0, |best| best.score * MIN_SHARE_OF_BEST);
        let prints_tests = self.ranking.wants_tests || best.is_some_and(|best| best.symbol.is_test());
        self.matches().iter().filter(move |it| {
            it.score >= min_score
                && !is_overload_signature(&it.symbol)
                && (prints_tests || !it.symbol.is_test())
        })
    }

    /// The function that fits far better than all that is outside it, if there is one.
    pub fn clear_best(&self) -> Option<&Match> {
        let (best, others) = self.matches().split_first()?;
        let is_related = |it: &Match| {
            let (own, other) = (best.symbol.bytes(), it.symbol.bytes());
            it.symbol.path() == best.symbol.path() && own.start < other.end && other.start < own.end
        };
        let rival = others.iter().find(|it| !is_related(it));
        let is_clear = rival.is_none_or(|it| it.score < best.score * MAX_RIVAL_SHARE);
        (is_clear && best.symbol.is_kind(Kind::is_function)).then_some(best)
    }

    /// Reads a match's text. `None` if it is long and has no lines of its own to show.
    pub fn passage(&self, code: &Code, of: &Match) -> Result<Option<Passage>> {
        let text = code.text(&of.symbol.file)?;
        let Some(excerpt) = window::excerpt(text, &of.symbol, &self.ranking.words) else { return Ok(None) };
        let mut passage =
            Passage { symbol: of.symbol.clone(), excerpt, uses: Vec::new(), used_by: Vec::new() };
        for other in self.matches() {
            if other.symbol.region == Region::TopLevel {
                continue;
            }
            if of.uses.contains(&other.symbol) {
                passage.uses.push(other.symbol.clone());
            }
            if other.uses.contains(&of.symbol) {
                passage.used_by.push(other.symbol.clone());
            }
        }
        Ok(Some(passage))
    }
}

impl Passage {
    /// The same, with no line hidden.
    pub fn whole(&self) -> Self {
        let excerpt = Excerpt::of_lines(self.excerpt.text.clone(), self.excerpt.lines.clone());
        Self { excerpt, ..self.clone() }
    }

    /// Whether it shows most of a symbol's lines.
    pub fn shows(&self, symbol: &Symbol) -> bool {
        if symbol.path() != self.symbol.path() {
            return false;
        }
        let Some(lines) = symbol.lines() else { return false };
        self.excerpt.shown().filter(|line| lines.contains(line)).count() * 2 > symbol.line_count()
    }
}

/// Whether it is a signature with no body, which the function itself follows.
fn is_overload_signature(symbol: &Symbol) -> bool {
    let has_no_body =
        symbol.definition().is_some_and(|it| it.kind.is_function() && it.body_line > it.end_line);
    has_no_body && OverloadSet::of(symbol).0.last() != Some(symbol)
}
