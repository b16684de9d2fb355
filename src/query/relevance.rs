//! Which regions best fit a description: by their words, their kind, and what uses them.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::symbol::Symbol;
use crate::index::scoring::BY_DESCRIPTION;
use crate::index::search::QueryWord;
use crate::lang::files;
use crate::syntax::model::outline::{Kind, Region};
use crate::syntax::model::references::Role;
use crate::util::text;

/// Only so many are weighed again with what the graph knows.
const CANDIDATES: usize = 120;
/// A test that is mentioned later than this is an aside, as in "… and add a test".
const OPENING_WORDS: usize = 8;
const TEST_WORDS: [&str; 6] = ["test", "tests", "tested", "testing", "fixture", "fixtures"];
/// What code does is mostly in its functions, so declarations count for less. So does an example.
const DECLARATION_WEIGHT: f32 = 0.6;
const TOP_LEVEL_WEIGHT: f32 = 0.5;
const PERIPHERAL_WEIGHT: f32 = 0.6;
const NAMED_WEIGHT: f32 = 1.5;
/// The share of its best user's score that a definition gains. A description often fits the caller's words, while
/// the work is done in the callee.
const USER_SHARE: f32 = 0.15;

pub struct Relevant {
    pub symbol: Symbol,
    pub score: f32,
    /// The other candidates that it uses.
    pub uses: Vec<Symbol>,
}

pub struct Relevance {
    /// Best first.
    pub ranked: Vec<Relevant>,
    pub words: Vec<QueryWord>,
    /// The query asks for tests.
    pub with_tests: bool,
}

fn asks_for_tests(query: &str) -> bool {
    let mut opening = text::identifiers(query).take(OPENING_WORDS).flat_map(text::terms);
    opening.any(|word| TEST_WORDS.contains(&word.as_str()))
}

/// What a region's kind and place say, whatever the query.
fn prior(symbol: &Symbol) -> f32 {
    let by_kind = match symbol.definition().map(|it| it.kind) {
        None if symbol.region == Region::TopLevel => TOP_LEVEL_WEIGHT,
        Some(Kind::Module) => TOP_LEVEL_WEIGHT,
        None | Some(Kind::Function | Kind::Method) => 1.0,
        // It may hold a function that a call wraps.
        Some(Kind::Variable) if !symbol.children().is_empty() => 1.0,
        Some(_) => DECLARATION_WEIGHT,
    };
    by_kind * if files::is_peripheral(symbol.path()) { PERIPHERAL_WEIGHT } else { 1.0 }
}

/// The best passages by their words alone. Tests compete only if they are asked for.
fn candidates(code: &Code, query: &str, with_tests: bool) -> Result<Relevance> {
    let mut ranking = code.index.rank(query, &BY_DESCRIPTION, false)?;
    ranking.passages.sort_by_key(|it| it.is_test && !with_tests);
    let mut ranked: Vec<Relevant> = Vec::new();
    for scored in ranking.passages {
        // Those that tie with the last are all needed, for an order that does not depend on the index's history.
        if ranked.len() >= CANDIDATES && ranked.last().is_some_and(|last| scored.score != last.score) {
            break;
        }
        let symbol = code.passage(scored.address)?;
        ranked.extend(symbol.map(|symbol| Relevant { symbol, score: scored.score, uses: Vec::new() }));
    }
    Ok(Relevance { ranked, words: ranking.words, with_tests })
}

/// Fills in which of the others each one uses. A type in a signature says too little to count.
fn connect(code: &Code, found: &mut [Relevant]) -> Result<()> {
    let symbols: Vec<Symbol> = found.iter().map(|it| it.symbol.clone()).collect();
    let by_key: FxHashMap<(&str, Region), &Symbol> = symbols.iter().map(|it| (it.key(), it)).collect();
    for Relevant { symbol, uses, .. } in found {
        let links = code.links(&symbol.file)?;
        for link in symbol.own_links(&links) {
            let target =
                links.target(link).and_then(|(path, index)| by_key.get(&(path, Region::Definition(index))));
            let counts = !matches!(link.role, Role::Definition | Role::Import | Role::Type);
            if let Some(&target) = target.filter(|it| counts && **it != symbol && !uses.contains(it)) {
                uses.push(target.clone());
            }
        }
    }
    Ok(())
}

pub fn rank(code: &Code, query: &str) -> Result<Relevance> {
    let with_tests = asks_for_tests(query);
    let is_last = |it: &Relevant| it.symbol.is_test() && !with_tests;
    let Relevance { mut ranked, words, .. } = candidates(code, query, with_tests)?;
    let written: FxHashSet<&str> = text::identifiers(query).collect();
    for it in &mut ranked {
        let name = it.symbol.definition().map_or("", |it| it.name.trim_start_matches('#'));
        // A plain word may be a name by chance, but `parse_header` or `parseHeader` is meant as one.
        let is_named = written.contains(name) && (text::terms(name).len() > 1 || written.len() == 1);
        it.score *= prior(&it.symbol) * if is_named { NAMED_WEIGHT } else { 1.0 };
    }

    connect(code, &mut ranked)?;
    let mut best_users: FxHashMap<Symbol, f32> = FxHashMap::default();
    for user in ranked.iter().filter(|it| !is_last(it)) {
        for used in &user.uses {
            let best = best_users.entry(used.clone()).or_default();
            *best = best.max(user.score);
        }
    }
    for it in &mut ranked {
        it.score += USER_SHARE * prior(&it.symbol) * best_users.get(&it.symbol).unwrap_or(&0.0);
    }
    ranked.sort_by(|a, b| {
        let by_score = is_last(a).cmp(&is_last(b)).then(b.score.total_cmp(&a.score));
        by_score.then_with(|| a.symbol.key().cmp(&b.symbol.key()))
    });
    Ok(Relevance { ranked, words, with_tests })
}
