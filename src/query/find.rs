//! `press find`: symbols by name, or failing that by their words.

use anyhow::Result;

use super::code::Code;
use super::lookup::last_part;
use super::symbol::Symbol;
use crate::index::Address;
use crate::index::scoring::Weights;
use crate::index::words::bare_name;
use crate::syntax::model::outline::Kind;

/// A name says most here, as it is a name that is wanted.
const WEIGHTS: Weights = Weights { name: 6.0, owner: 1.0, path: 0.5, about: 1.5, body: 0.2 };
const NAMES_ONLY: Weights = Weights { name: 6.0, owner: 1.5, path: 0.0, about: 0.0, body: 0.0 };

pub struct Found {
    pub symbols: Vec<Symbol>,
    /// Says what is left out.
    pub notes: Vec<String>,
}

fn symbols(code: &Code, addresses: Vec<Address>) -> Result<Vec<Symbol>> {
    addresses.into_iter().filter_map(|address| code.passage(address).transpose()).collect()
}

fn sort_by_closeness(symbols: &mut [Symbol], name: &str) {
    let qualified = bare_name(name);
    symbols.sort_by_cached_key(|it| {
        let is_named = it.index().is_some_and(|index| it.file.outline.is_named(index, name));
        let is_minor = it.is_test() || it.definition().is_some_and(|it| it.local);
        (!is_named, !bare_name(&it.name()).ends_with(&qualified), is_minor, it.path().to_owned(), it.region)
    });
}

/// The best `count` by their words that `is_wanted` accepts, and whether there are more.
fn ranked(
    code: &Code,
    query: &str,
    weights: &Weights,
    count: usize,
    is_wanted: impl Fn(&Symbol) -> bool,
) -> Result<(Vec<Symbol>, bool)> {
    let mut found: Vec<(f32, Symbol)> = Vec::new();
    for scored in code.index.rank(query, weights, true)?.passages {
        // Those that tie with the last are all needed, for an order that does not depend on the index's history.
        if found.len() > count && found.last().is_some_and(|(last, _)| scored.score < *last) {
            break;
        }
        let symbol = code.passage(scored.address)?.filter(|it| it.definition().is_some() && is_wanted(it));
        found.extend(symbol.map(|symbol| (scored.score, symbol)));
    }
    found.sort_by(|(a, first), (b, second)| b.total_cmp(a).then_with(|| first.key().cmp(&second.key())));
    let has_more = found.len() > count;
    Ok((found.into_iter().take(count).map(|(_, symbol)| symbol).collect(), has_more))
}

/// With `fuzzy`, looser matches follow even an exact name.
pub fn find(code: &Code, query: &str, kind: Option<Kind>, limit: usize, fuzzy: bool) -> Result<Found> {
    let query = query.trim();
    let name = query.replace("::", ".");
    let own_name = name.rsplit(['.', ':']).next().unwrap_or_default();
    let is_kind = |it: &Symbol| kind.is_none_or(|kind| it.is_kind(|own| own == kind));
    let mut found = if bare_name(own_name).is_empty() && own_name != "_" && own_name != "$" {
        Vec::new()
    } else {
        symbols(code, code.index.passages_named(own_name))?
    };
    found.retain(is_kind);
    let is_exact = |it: &Symbol| {
        !query.contains(' ')
            && format!(".{}", it.name()).to_lowercase().ends_with(&format!(".{}", name.to_lowercase()))
    };
    let mut notes = Vec::new();
    let mut has_more = false;
    if found.iter().any(is_exact) && !fuzzy {
        found.retain(is_exact);
        sort_by_closeness(&mut found, &name);
    } else {
        if found.is_empty() {
            found = symbols(code, code.index.passages_nearly_named(own_name)?)?;
            found.retain(is_kind);
        }
        sort_by_closeness(&mut found, &name);
        let room = limit.saturating_sub(found.len());
        let looser;
        (looser, has_more) = ranked(code, query, &WEIGHTS, room, |it| is_kind(it) && !found.contains(it))?;
        found.extend(looser);
    }
    if has_more || found.len() > limit {
        notes.push(format!("there are more than {limit}. Raise --limit for them"));
    }
    found.truncate(limit);
    if found.is_empty() {
        notes.push(format!("no symbol{} matches {query:?}", code.that_may_be_shown()));
    }
    notes.extend(code.coverage_notes(found.is_empty()));
    Ok(Found { symbols: found, notes })
}

/// The definitions that a name which is not there may have meant.
pub(super) fn nearest(code: &Code, name: &str, count: usize) -> Result<Vec<Symbol>> {
    let own_name = last_part(name);
    let mut found = if bare_name(own_name).is_empty() {
        Vec::new()
    } else {
        symbols(code, code.index.passages_named(own_name))?
    };
    if found.is_empty() {
        found = symbols(code, code.index.passages_nearly_named(own_name)?)?;
    }
    sort_by_closeness(&mut found, name);
    if found.is_empty() {
        found = ranked(code, name, &NAMES_ONLY, count * 4, |_| true)?.0;
        found.sort_by_key(Symbol::is_test);
    }
    found.dedup_by_key(|it| (it.path().to_owned(), it.name()));
    found.truncate(count);
    Ok(found)
}
