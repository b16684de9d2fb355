//! Which of the tests that a change reaches are worth running, and in what order.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::frontier::Reached;
use crate::query::conventions::subject_of;
use crate::query::symbol::Symbol;
use crate::resolve::paths::folder_of;
use crate::syntax::model::outline::Region;
use crate::util::groups::grouped;
use crate::util::text::{file_name, terms};

/// A file that only guesses lead to is left out if it is this much less likely than the best.
const MIN_SHARE_OF_BEST: f32 = 0.1;
/// So many files are listed in any case.
const ALWAYS_LISTED: usize = 8;
/// How much likelier a file is for having the rarest word of a change's name or path.
const KINSHIP: f32 = 3.0;

#[derive(Default)]
pub struct Tests {
    /// The likeliest file's come first. The top of a file stands for all its tests.
    pub listed: Vec<Reached>,
    /// The files that only a long chain of guesses leads to.
    pub remote: Vec<String>,
}

impl Tests {
    pub fn of(reached: &[Reached], changes: &Changes) -> Self {
        let can_be_run =
            |it: &Symbol| if it.region == Region::TopLevel { it.holds_tests() } else { it.is_test_case() };
        let by_file = grouped(reached.iter().filter(|it| can_be_run(&it.symbol)), |it| it.symbol.path());
        let kinship = kinship(by_file.iter().map(|(path, _)| *path).collect(), changes);
        let mut files: Vec<_> = by_file
            .into_iter()
            .zip(kinship)
            .map(|((path, tests), kinship)| (chance(&tests), kinship, path, tests))
            .collect();
        files.sort_by(|a, b| (b.0 * b.1).total_cmp(&(a.0 * a.1)).then(a.2.cmp(b.2)));
        let best = files.iter().map(|(chance, ..)| *chance).fold(0.0, f32::max);
        let mut found = Self::default();
        for (position, (chance, _, path, tests)) in files.into_iter().enumerate() {
            if position < ALWAYS_LISTED
                || chance >= best * MIN_SHARE_OF_BEST
                || tests.iter().any(|it| !it.way.is_guess)
            {
                found.listed.extend(tests.into_iter().cloned());
            } else {
                found.remote.push(path.to_owned());
            }
        }
        found
    }
}

/// Of a file. Its tests mostly take the same way, so each further one adds little.
fn chance(tests: &[&Reached]) -> f32 {
    let best = tests.iter().map(|it| it.way.chance).fold(0.0, f32::max);
    let sum: f32 = tests.iter().map(|it| it.way.chance).sum();
    if best > 0.0 { best * (sum / best).powf(0.25) } else { 0.0 }
}

/// For each file, a factor for the words that its path shares with the changes. A word that few have counts most.
fn kinship(paths: Vec<&str>, changes: &Changes) -> Vec<f32> {
    let words_of = |path: &str| -> BTreeSet<String> {
        terms(folder_of(path)).into_iter().chain(subject_of(file_name(path))).collect()
    };
    let mut changed = BTreeSet::new();
    for it in &changes.changed {
        changed.extend(words_of(it.symbol.path()).into_iter().chain(terms(&it.symbol.qualified_name())));
    }
    for it in &changes.deleted {
        changed.extend(words_of(&it.path).into_iter().chain(terms(&it.qualified_name)));
    }
    let shared: Vec<Vec<String>> =
        paths.iter().map(|path| words_of(path).intersection(&changed).cloned().collect()).collect();
    let mut counts: FxHashMap<&str, f32> = FxHashMap::default();
    shared.iter().flatten().for_each(|word| *counts.entry(word).or_default() += 1.0);
    let weight = |word: &String| KINSHIP / counts[word.as_str()].sqrt();
    shared.iter().map(|words| 1.0 + words.iter().map(weight).sum::<f32>()).collect()
}
