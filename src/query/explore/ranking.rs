//! Which regions best fit a description: by their words, their kind, and what uses them.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::scoring::BY_DESCRIPTION;
use crate::index::search::QueryWord;
use crate::lang::files;
use crate::query::code::Code;
use crate::query::conventions;
use crate::query::symbol::Symbol;
use crate::syntax::model::outline::{Kind, Region};
use crate::syntax::model::references::Role;
use crate::util::text;

/// So many of the best by their words are scored again, with what the graph knows.
const CANDIDATES: usize = 120;
/// Tests are wanted only if the query mentions them this early. A later mention is usually "… and add a test".
const OPENING_WORDS: usize = 8;
const TEST_WORDS: [&str; 6] = ["test", "tests", "tested", "testing", "fixture", "fixtures"];
/// What code does is mostly in its functions, so declarations count for less. So does an example, or SQL.
const DECLARATION_WEIGHT: f32 = 0.6;
const TOP_LEVEL_WEIGHT: f32 = 0.5;
const PERIPHERAL_WEIGHT: f32 = 0.6;
/// For a definition whose name is written in the query.
const NAMED_WEIGHT: f32 = 1.5;
/// The share of its best user's score that a definition gains. A description often fits the caller's words, while
/// the work is done in the callee.
const USER_SHARE: f32 = 0.15;

pub struct Match {
    pub symbol: Symbol,
    pub score: f32,
    /// The other matches that it uses.
    pub uses: Vec<Symbol>,
}

pub struct Ranking {
    /// The best first. Tests come last, unless they are wanted.
    pub matches: Vec<Match>,
    pub words: Vec<QueryWord>,
    pub wants_tests: bool,
}

pub fn rank(code: &Code, query: &str) -> Result<Ranking> {
    let mut ranking = by_words(code, query)?;
    weigh_kinds_and_names(&mut ranking.matches, query);
    connect(code, &mut ranking.matches)?;
    let wants_tests = ranking.wants_tests;
    let is_unwanted_test = |it: &Match| it.symbol.is_test() && !wants_tests;
    credit_what_is_used(&mut ranking.matches, is_unwanted_test);
    ranking.matches.sort_by(|a, b| {
        let by_score = is_unwanted_test(a).cmp(&is_unwanted_test(b)).then(b.score.total_cmp(&a.score));
        by_score.then_with(|| a.symbol.key().cmp(&b.symbol.key()))
    });
    Ok(ranking)
}

fn asks_for_tests(query: &str) -> bool {
    let mut opening = text::identifiers(query).take(OPENING_WORDS).flat_map(text::terms);
    opening.any(|word| TEST_WORDS.contains(&word.as_str()))
}

/// The best passages by their words alone. Tests compete only if they are asked for.
fn by_words(code: &Code, query: &str) -> Result<Ranking> {
    let wants_tests = asks_for_tests(query);
    let mut found = code.index.rank(query, &BY_DESCRIPTION, false)?;
    found.passages.sort_by_key(|it| it.is_test && !wants_tests);
    let mut matches: Vec<Match> = Vec::new();
    for passage in found.passages {
        // Ties come in the order in which they were indexed, so all of them are taken, and sorted later.
        if matches.len() >= CANDIDATES && matches.last().is_some_and(|last| passage.score != last.score) {
            break;
        }
        if let Some(symbol) = code.passage(passage.address)? {
            matches.push(Match { symbol, score: passage.score, uses: Vec::new() });
        }
    }
    Ok(Ranking { matches, words: found.words, wants_tests })
}

/// How likely a region is to be wanted, whatever the query, given its kind and its folder.
fn prior(symbol: &Symbol) -> f32 {
    let by_kind = match symbol.definition().map(|it| it.kind) {
        None if symbol.region == Region::TopLevel => TOP_LEVEL_WEIGHT,
        Some(Kind::Module) => TOP_LEVEL_WEIGHT,
        None | Some(Kind::Function | Kind::Method) => 1.0,
        // Such a variable may hold a function that a call wraps.
        Some(Kind::Variable) if !symbol.children().is_empty() => 1.0,
        Some(_) => DECLARATION_WEIGHT,
    };
    let by_folder =
        if files::is_peripheral(symbol.path()) || symbol.is_beside_code() { PERIPHERAL_WEIGHT } else { 1.0 };
    by_kind * by_folder
}

fn weigh_kinds_and_names(matches: &mut [Match], query: &str) {
    let written: FxHashSet<&str> = text::identifiers(query).collect();
    for it in matches {
        let name = it.symbol.own_name().map_or("", conventions::without_private_mark);
        // A plain word may be a name by chance, but `parse_header` or `parseHeader` is meant as one.
        let is_named = written.contains(name) && (text::terms(name).len() > 1 || written.len() == 1);
        let by_name = if is_named { NAMED_WEIGHT } else { 1.0 };
        it.score *= prior(&it.symbol) * by_name;
    }
}

/// Fills in which of the others each match uses. A type in a signature says too little to count.
fn connect(code: &Code, matches: &mut [Match]) -> Result<()> {
    let symbols: Vec<Symbol> = matches.iter().map(|it| it.symbol.clone()).collect();
    let by_key: FxHashMap<(&str, Region), &Symbol> = symbols.iter().map(|it| (it.key(), it)).collect();
    for Match { symbol, uses, .. } in matches {
        let links = code.links(&symbol.file)?;
        for link in symbol.own_links(&links) {
            if !matches!(link.role, Role::Definition | Role::Import | Role::Type)
                && let Some((path, index)) = links.target(link)
                && let Some(&used) = by_key.get(&(path, Region::Definition(index)))
                && used != symbol
                && !uses.contains(used)
            {
                uses.push(used.clone());
            }
        }
    }
    Ok(())
}

/// Adds to each match a share of the score of the best match that uses it.
fn credit_what_is_used(matches: &mut [Match], is_ignored: impl Fn(&Match) -> bool) {
    let mut best_user_scores: FxHashMap<Symbol, f32> = FxHashMap::default();
    for user in matches.iter().filter(|it| !is_ignored(it)) {
        for used in &user.uses {
            let best = best_user_scores.entry(used.clone()).or_default();
            *best = best.max(user.score);
        }
    }
    for it in matches {
        if let Some(best) = best_user_scores.get(&it.symbol) {
            it.score += USER_SHARE * prior(&it.symbol) * best;
        }
    }
}
