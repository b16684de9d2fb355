//! Which regions best fit a description: by their words, their kind, what it points at, and what lies around them.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::clues::{Clues, title};
use super::tested::Tested;
use super::weights::{self, Match};
use crate::index::Address;
use crate::index::scoring::BY_DESCRIPTION;
use crate::index::search::{self, QueryWord, Scored};
use crate::query::code::Code;
use crate::query::symbol::Symbol;
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Region;
use crate::util::text;

/// So many of the best by their words are scored again.
const CANDIDATES: usize = 150;
/// What the description points at is looked for among so many.
const DEEPEST_CANDIDATE: usize = 1_500;
/// So many of the best are read, to see whether the description quotes them.
const READ_MATCHES: usize = 50;
/// What a match uses, and what uses it, is looked for among so many of the best.
const CONNECTED_MATCHES: usize = 40;
/// Tests are wanted only if the query mentions them this early. A later mention is usually "… and add a test".
const OPENING_WORDS: usize = 8;
const TEST_WORDS: [&str; 6] = ["test", "tests", "tested", "testing", "fixture", "fixtures"];
/// How much the ranking by the first line alone counts, beside that by the whole text.
const TITLE_WEIGHT: f32 = 0.6;

/// For each better match of the same name.
const NAMESAKE_WEIGHT: f32 = 0.9;

pub struct Ranking {
    /// The best first. Tests come last, unless they are wanted.
    pub matches: Vec<Match>,
    pub words: Vec<QueryWord>,
    pub wants_tests: bool,
}

pub fn rank(code: &Code, query: &str) -> Result<Ranking> {
    let wants_tests = asks_for_tests(query);
    let search::Ranking { mut passages, words } = by_words(code, query)?;
    passages.sort_by_key(|it| it.is_test && !wants_tests);
    let unwanted: FxHashSet<Address> =
        passages.iter().filter(|it| it.is_test && !wants_tests).map(|it| it.address).collect();
    let clues = Clues::of(code, query, |address| !unwanted.contains(address))?;
    let mut matches = candidates(code, &passages, &clues)?;

    let is_unwanted_test = |it: &Match| it.symbol.is_test() && !wants_tests;
    let sort = |matches: &mut [Match]| {
        matches.sort_by(|a, b| {
            let by_score = is_unwanted_test(a).cmp(&is_unwanted_test(b)).then(b.score.total_cmp(&a.score));
            by_score.then_with(|| a.symbol.key().cmp(&b.symbol.key()))
        });
    };
    sort(&mut matches);
    let tested = Tested::of(code, &passages)?;
    weights::weigh(&mut matches, &clues, &tested);
    sort(&mut matches);
    let read = matches.len().min(READ_MATCHES);
    weights::weigh_quoted(code, &mut matches[..read], query)?;
    sort(&mut matches);
    let mut namesakes: FxHashMap<String, i32> = FxHashMap::default();
    for Match { symbol, score, .. } in &mut matches {
        let Some(name) = symbol.own_name() else { continue };
        let better = namesakes.entry(name.into()).or_default();
        *score *= NAMESAKE_WEIGHT.powi(*better);
        *better += 1;
    }
    sort(&mut matches);
    let connected = matches.len().min(CONNECTED_MATCHES);
    connect(code, &mut matches[..connected])?;
    Ok(Ranking { matches, words, wants_tests })
}

fn asks_for_tests(query: &str) -> bool {
    let mut opening = text::identifiers(query).take(OPENING_WORDS).flat_map(text::terms);
    opening.any(|word| TEST_WORDS.contains(&word.as_str()))
}

/// The best passage scores 1.
fn by_words(code: &Code, query: &str) -> Result<search::Ranking> {
    let to_shares = |passages: &mut [Scored]| {
        let best = passages.first().map_or(1.0, |it| it.score);
        passages.iter_mut().for_each(|it| it.score /= best);
    };
    let mut ranking = code.index.rank(query, &BY_DESCRIPTION, false)?;
    to_shares(&mut ranking.passages);
    if let Some(title) = title(query) {
        let mut by_title = code.index.rank(title, &BY_DESCRIPTION, false)?.passages;
        to_shares(&mut by_title);
        let by_title: FxHashMap<Address, f32> = by_title.iter().map(|it| (it.address, it.score)).collect();
        for passage in &mut ranking.passages {
            passage.score += TITLE_WEIGHT * by_title.get(&passage.address).unwrap_or(&0.0);
        }
        ranking.passages.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        to_shares(&mut ranking.passages);
    }
    Ok(ranking)
}

/// The best passages, and those further down that the description points at.
fn candidates(code: &Code, passages: &[Scored], clues: &Clues) -> Result<Vec<Match>> {
    let mut missing: FxHashSet<(&str, Region)> = clues.pointed_at().map(Symbol::key).collect();
    let mut matches: Vec<Match> = Vec::new();
    let mut is_among_best = true;
    for (index, passage) in passages.iter().enumerate() {
        // Ties come in the order in which they were indexed, so all of them are taken.
        let is_tie = index > 0 && passages[index - 1].score == passage.score;
        is_among_best &= matches.len() < CANDIDATES || is_tie;
        if !is_among_best && (missing.is_empty() || (index >= DEEPEST_CANDIDATE && !is_tie)) {
            break;
        }
        let is_wanted = |path: &str, region| is_among_best || missing.contains(&(path, region));
        if let Some((file, region)) = code.index.passage_if(passage.address, is_wanted)? {
            let symbol = Symbol { file, region };
            missing.retain(|key| *key != symbol.key());
            matches.push(Match { symbol, score: passage.score, uses: Vec::new() });
        }
    }
    Ok(matches)
}

/// Fills in which of the others each match uses. A type in a signature says too little to count.
fn connect(code: &Code, matches: &mut [Match]) -> Result<()> {
    let symbols: Vec<Symbol> = matches.iter().map(|it| it.symbol.clone()).collect();
    let by_target: FxHashMap<_, &Symbol> =
        symbols.iter().filter_map(|it| Some((it.as_target()?, it))).collect();
    for Match { symbol, uses, .. } in matches {
        let links = code.links(&symbol.file)?;
        for link in symbol.own_links(&links) {
            if !matches!(link.role, Role::Definition | Role::Import | Role::Type)
                && let Some(target) = links.target(link)
                && let Some(&used) = by_target.get(&target)
                && used != symbol
                && !uses.contains(used)
            {
                uses.push(used.clone());
            }
        }
    }
    Ok(())
}
