//! `press find`: symbols by name, or failing that by their words.

use anyhow::Result;

use super::code::Code;
use super::conventions;
use super::note::Note;
use super::symbol::Symbol;
use crate::index::Address;
use crate::index::scoring::Weights;
use crate::index::words::bare_name;
use crate::syntax::model::outline::Kind;

/// A definition's name counts most, because the asker is looking for a name.
const WEIGHTS: Weights = Weights { name: 6.0, owner: 1.0, path: 0.5, about: 1.5, body: 0.2 };
const NAMES_ONLY: Weights = Weights { name: 6.0, owner: 1.5, path: 0.0, about: 0.0, body: 0.0 };
/// More suggestions are ranked than are wanted, so that enough remain when tests and overloads have given way.
const RANKED_PER_SUGGESTION: usize = 4;

pub struct Found {
    /// The best first.
    pub symbols: Vec<Symbol>,
    pub notes: Vec<Note>,
}

/// With `fuzzy`, looser matches follow even an exact name.
pub fn find(code: &Code, query: &str, kind: Option<Kind>, limit: usize, fuzzy: bool) -> Result<Found> {
    let query = query.trim();
    let name = query.replace("::", ".");
    let own_name = name.rsplit(['.', ':']).next().unwrap_or_default();
    let has_kind = |it: &Symbol| kind.is_none_or(|kind| it.is_kind(|own| own == kind));
    let ending = format!(".{}", name.to_lowercase());
    let is_exact = |it: &Symbol| {
        !query.contains(' ') && format!(".{}", it.qualified_name()).to_lowercase().ends_with(&ending)
    };

    let mut symbols = Vec::new();
    if !bare_name(own_name).is_empty() || conventions::is_name_without_letters(own_name) {
        symbols = open_all(code, code.index.passages_named(own_name))?;
        symbols.retain(has_kind);
    }
    if !fuzzy && symbols.iter().any(is_exact) {
        symbols.retain(is_exact);
        sort_by_closeness(&mut symbols, &name);
    } else {
        if symbols.is_empty() {
            symbols = open_all(code, code.index.passages_nearly_named(own_name)?)?;
            symbols.retain(has_kind);
        }
        sort_by_closeness(&mut symbols, &name);
        let room = limit.saturating_sub(symbols.len());
        let looser = by_words(code, query, &WEIGHTS, room, |it| has_kind(it) && !symbols.contains(it))?;
        symbols.extend(looser);
    }

    let mut notes = Vec::new();
    if symbols.len() > limit {
        symbols.truncate(limit);
        notes.push(Note::MoreMatches { limit });
    }
    if symbols.is_empty() {
        notes.push(Note::NoMatchingSymbol { wanted: query.to_owned(), has_withheld: code.has_withheld() });
    }
    notes.extend(Note::of_irregular(symbols.iter().map(|it| &*it.file)));
    notes.extend(code.coverage().notes(symbols.is_empty()));
    Ok(Found { symbols, notes })
}

/// The definitions that may have been meant by a name which was not found. `own_name` is its last part.
pub(super) fn nearest(code: &Code, name: &str, own_name: &str, count: usize) -> Result<Vec<Symbol>> {
    let mut found = Vec::new();
    if !bare_name(own_name).is_empty() {
        found = open_all(code, code.index.passages_named(own_name))?;
    }
    if found.is_empty() {
        found = open_all(code, code.index.passages_nearly_named(own_name)?)?;
    }
    sort_by_closeness(&mut found, name);
    if found.is_empty() {
        let ranked = count * RANKED_PER_SUGGESTION;
        found = by_words(code, name, &NAMES_ONLY, ranked, |_| true)?;
        found.truncate(ranked);
        found.sort_by_key(Symbol::is_test);
    }
    found.dedup_by_key(|it| (it.path().to_owned(), it.qualified_name()));
    found.truncate(count);
    Ok(found)
}

fn open_all(code: &Code, addresses: Vec<Address>) -> Result<Vec<Symbol>> {
    addresses.into_iter().filter_map(|address| code.passage(address).transpose()).collect()
}

/// The very name comes first, then the name in another case or style, and then tests and nested functions.
fn sort_by_closeness(symbols: &mut [Symbol], name: &str) {
    let bare = bare_name(name);
    symbols.sort_by_cached_key(|it| {
        let is_named = it.index().is_some_and(|index| it.file.outline.is_named(index, name));
        let has_same_letters = bare_name(&it.qualified_name()).ends_with(&bare);
        let is_minor = it.is_test() || it.is_local();
        (!is_named, !has_same_letters, it.is_beside_code(), is_minor, it.path().to_owned(), it.region)
    });
}

/// The definitions that `is_wanted` accepts, the best first. It returns more than `count` only if there are more.
fn by_words(
    code: &Code,
    query: &str,
    weights: &Weights,
    count: usize,
    is_wanted: impl Fn(&Symbol) -> bool,
) -> Result<Vec<Symbol>> {
    let mut found: Vec<(f32, Symbol)> = Vec::new();
    let mut beside_code = Vec::new();
    for passage in code.index.rank(query, weights, true)?.passages {
        // Ties come in the order in which they were indexed, so all of them are taken, and sorted below.
        if found.len() > count && found.last().is_some_and(|(last, _)| passage.score < *last) {
            break;
        }
        if let Some(symbol) = code.passage(passage.address)?
            && symbol.definition().is_some()
            && is_wanted(&symbol)
        {
            if symbol.is_beside_code() { &mut beside_code } else { &mut found }.push((passage.score, symbol));
        }
    }
    found.extend(beside_code);
    found.sort_by(|(a_score, a), (b_score, b)| {
        let by_score = a.is_beside_code().cmp(&b.is_beside_code()).then(b_score.total_cmp(a_score));
        by_score.then_with(|| a.key().cmp(&b.key()))
    });
    Ok(found.into_iter().map(|(_, symbol)| symbol).collect())
}
