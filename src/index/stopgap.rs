//! A small index in memory, for a query that cannot wait for the real one.
//!
//! It has the definitions of the files that best fit the query's words. It has no links, as those could be wrong
//! without the other files.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use anyhow::Result;
use rayon::prelude::*;

use super::changes::Changes;
use super::current::Current;
use super::storage::Opened;
use super::unbuilt::{Stopgap, Unbuilt};
use super::update::Update;
use super::walk::{self, ListedFile, is_source_path, read};
use crate::lang::files::is_test;
use crate::resolve::paths;
use crate::store::ProjectStore;
use crate::util::text::{identifiers, is_whole_word};

const MAX_BYTES: u64 = 2 << 20;
const MAX_WORDS: usize = 200;
const MAX_WORD_BYTES: usize = 200;
/// How much more a word counts where it is a file's name or seems to be defined, than where it is only used.
const DEFINING_WEIGHT: f32 = 20.0;
/// A line that has one of these before a name most likely defines it.
const DEFINING_WORDS: &str = include_str!("../../grammars/defining-words.txt");

pub fn index(project: &ProjectStore, subject: &str, cause: Unbuilt) -> Result<Current> {
    let mut listing = walk::walk(project);
    let ranked = best_first(project, &listing.files, subject)?;
    let mut room = MAX_BYTES;
    let fits = |file: &&&ListedFile| room.checked_sub(file.size).inspect(|left| room = *left).is_some();
    let chosen: BTreeSet<String> = ranked.iter().filter(fits).map(|it| it.path.clone()).collect();
    let stopgap = Stopgap { cause, matching: ranked.len(), parsed: chosen.len() };
    listing.others.extend(listing.files.extract_if(.., |it| !chosen.contains(&it.path)).map(|it| it.path));

    let empty = Opened::empty_in_memory()?;
    let changes = Changes::of(project, &listing, &empty.table);
    let updated =
        Update { project, folder: None, progress: &|_| Ok(()), extractor: None }.run(empty, &changes)?;
    let mut current = Current::of(updated.opened, listing)?;
    current.stopgap = Some(stopgap);
    Ok(current)
}

/// The source files that have any of the words. A word that few files have counts for more.
fn best_first<'a>(
    project: &ProjectStore,
    files: &'a [ListedFile],
    subject: &str,
) -> Result<Vec<&'a ListedFile>> {
    // A number is most likely that of a line.
    let is_name =
        |word: &&str| word.len() <= MAX_WORD_BYTES && !word.starts_with(|it: char| it.is_ascii_digit());
    let words =
        Vec::from_iter(identifiers(subject).filter(is_name).take(MAX_WORDS).collect::<BTreeSet<&str>>());
    let finder = AhoCorasick::new(&words)?;
    let weigh = |file: &'a ListedFile| {
        let text = read(project, &file.path).ok()?.text;
        let mut weights = vec![0.0_f32; words.len()];
        for found in
            finder.find_overlapping_iter(&text).filter(|it| is_whole_word(text.as_bytes(), it.range()))
        {
            let weight = &mut weights[found.pattern().as_usize()];
            *weight = weight.max(if seems_defined(&text[..found.start()]) { DEFINING_WEIGHT } else { 1.0 });
        }
        let stem = paths::stem(&file.path);
        for (weight, _) in weights.iter_mut().zip(&words).filter(|(_, word)| stem == **word) {
            *weight += DEFINING_WEIGHT;
        }
        weights.iter().any(|&it| it > 0.0).then_some((file, weights))
    };
    let matching: Vec<_> = files.par_iter().filter(|it| is_source_path(&it.path)).filter_map(weigh).collect();
    let rarity =
        |word: usize| 1.0 / (1.0 + matching.iter().filter(|(_, it)| it[word] > 0.0).count() as f32).sqrt();
    let rarities: Vec<f32> = (0..words.len()).map(rarity).collect();
    let mut scored: Vec<(f32, &ListedFile)> = Vec::new();
    for (file, weights) in &matching {
        let score: f32 = weights.iter().zip(&rarities).map(|(weight, rarity)| weight * rarity).sum();
        scored.push((if is_test(&file.path) { score / 2.0 } else { score }, file));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(scored.into_iter().map(|(_, file)| file).collect())
}

/// `before` is the file's text up to a name.
fn seems_defined(before: &str) -> bool {
    let start = before.ceil_char_boundary(before.len().saturating_sub(80));
    let clause = before[start..].rsplit(['\n', '=', '(', '{']).next().unwrap_or_default();
    identifiers(clause).any(|word| DEFINING_WORDS.split_whitespace().any(|it| it == word))
}
