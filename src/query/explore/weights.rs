//! A match's score is that of its words, times a factor for each other sign.
//!
//! `docs/benchmarks.md` says what the weights were fitted on.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::clues::Clues;
use super::quotes::Quotes;
use super::tested::Tested;
use crate::lang::files;
use crate::query::code::Code;
use crate::query::conventions;
use crate::query::symbol::Symbol;
use crate::syntax::model::outline::{Definition, Kind, Region};

/// What code does is mostly in its functions, so declarations count for less. So does an example, or SQL.
const DECLARATION_WEIGHT: f32 = 0.7;
const TOP_LEVEL_WEIGHT: f32 = 0.6;
const PERIPHERAL_WEIGHT: f32 = 0.65;
const GENERATED_WEIGHT: f32 = 0.3;
/// A longer function does more, though each of its words counts for less.
const USUAL_LINES: f32 = 20.0;
const MAX_COUNTED_LINES: usize = 100;
const LENGTH_EXPONENT: f32 = 0.17;
/// A function that is mostly its docstring has the words of many reports, and does little itself.
const CODE_SHARE_EXPONENT: f32 = 0.3;

// What each sign adds to a score, at its full strength.
const NAMED_GAIN: f32 = 0.3;
const MEMBER_GAIN: f32 = 0.5;
const USED_GAIN: f32 = 0.35;
const FRAME_GAIN: f32 = 0.6;
const WRITTEN_PATH_GAIN: f32 = 0.55;
/// For a definition in its file that is named.
const NAMED_IN_FILE_GAIN: f32 = 0.25;
/// A report has the words of what is public, so what is private needs fewer of them.
const PRIVATE_GAIN: f32 = 0.15;
/// For the best matches in its file.
const FILE_GAIN: f32 = 0.7;
/// For the tests of its file, and of its folder, that fit.
const TESTED_FILE_GAIN: f32 = 0.25;
const TESTED_FOLDER_GAIN: f32 = 0.3;
const QUOTED_GAIN: f32 = 0.5;

pub struct Match {
    pub symbol: Symbol,
    pub score: f32,
    /// The other matches that it uses.
    pub uses: Vec<Symbol>,
}

/// How likely a region is to be wanted, whatever the query, given its kind and its folder.
fn prior(symbol: &Symbol) -> f32 {
    let by_kind = match symbol.definition().map(|it| it.kind) {
        None if symbol.region == Region::TopLevel => TOP_LEVEL_WEIGHT,
        Some(Kind::Module) => TOP_LEVEL_WEIGHT,
        None | Some(Kind::Component) => 1.0,
        Some(Kind::Function | Kind::Method) => symbol.definition().map_or(1.0, by_length),
        // Such a variable may hold a function that a call wraps.
        Some(Kind::Variable) if !symbol.children().is_empty() => 1.0,
        Some(_) => DECLARATION_WEIGHT,
    };
    let by_folder =
        if files::is_peripheral(symbol.path()) || symbol.is_beside_code() { PERIPHERAL_WEIGHT } else { 1.0 };
    let by_author = if files::has_generated_name(symbol.path()) { GENERATED_WEIGHT } else { 1.0 };
    by_kind * by_folder * by_author
}

/// The matches come with the scores of their words, the best first.
pub fn weigh(matches: &mut [Match], clues: &Clues, tested: &Tested) {
    let mut named_in_file: FxHashMap<&str, f32> = FxHashMap::default();
    for (symbol, &strength) in &clues.named {
        let best = named_in_file.entry(symbol.path()).or_default();
        *best = best.max(strength);
    }
    // A file's best match counts in full, and each further one half as much as the one before.
    let mut files: FxHashMap<String, (f32, f32)> = FxHashMap::default();
    for it in matches.iter() {
        let (total, share) = files.entry(it.symbol.path().into()).or_insert((0.0, 1.0));
        *total += *share * it.score * prior(&it.symbol);
        *share /= 2.0;
    }
    let best_file = files.values().map(|(total, _)| *total).fold(f32::MIN_POSITIVE, f32::max);
    for Match { symbol, score, .. } in matches {
        let signs = [
            (NAMED_GAIN, clues.named.get(symbol).copied()),
            (MEMBER_GAIN, clues.members.get(symbol).copied()),
            (USED_GAIN, clues.used.get(symbol).copied()),
            (USED_GAIN, clues.used_further.get(symbol).copied()),
            (FRAME_GAIN, clues.frames.get(symbol).copied()),
            (WRITTEN_PATH_GAIN, clues.files.get(symbol.path()).copied()),
            (NAMED_IN_FILE_GAIN, named_in_file.get(symbol.path()).copied()),
            (PRIVATE_GAIN, symbol.own_name().is_some_and(conventions::looks_private).then_some(1.0)),
            (FILE_GAIN, Some(files[symbol.path()].0 / best_file)),
            (TESTED_FILE_GAIN, tested.by_file(symbol.path())),
            (TESTED_FOLDER_GAIN, tested.by_folder(symbol.path())),
        ];
        let factors = signs.iter().map(|(gain, strength)| 1.0 + gain * strength.unwrap_or_default());
        *score *= prior(symbol) * factors.product::<f32>();
    }
}

/// For the sign that needs a match's text.
pub fn weigh_quoted(code: &Code, matches: &mut [Match], query: &str) -> Result<()> {
    let quotes = Quotes::of(query);
    for Match { symbol, score, .. } in matches {
        *score *= 1.0 + QUOTED_GAIN * quotes.strength(code, symbol)?;
    }
    Ok(())
}

fn by_length(function: &Definition) -> f32 {
    let lines = function.lines().count();
    let code_lines = lines.saturating_sub((function.code_line - function.body_line) as usize).max(1);
    (code_lines.min(MAX_COUNTED_LINES) as f32 / USUAL_LINES).powf(LENGTH_EXPONENT)
        * (code_lines as f32 / lines as f32).powf(CODE_SHARE_EXPONENT)
}
