//! What the user's prompts and the agent's searches say about a file that is read.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::index::scoring::{query_words, rank_functions};
use crate::lang::files;
use crate::store::context::{Fact, Facts, Prompt, Review};
use crate::store::redact::redact;
use crate::syntax::model::outline::{Kind, Outline};
use crate::util::hash::TermHash;
use crate::util::text;

const MAX_QUERY_WORDS: usize = 96;
const MAX_PROMPT_BYTES: usize = 20_000;
const REVIEW_WORDS: [&str; 4] = ["review", "reviewing", "audit", "proofread"];
/// A review that is mentioned later than this is an aside, unless a file is named.
const OPENING_WORDS: usize = 8;
const MAX_RANKED: usize = 3;
/// About what a rare word in a function's name scores, with one more in its body. Less is chance.
const MIN_SCORE: f32 = 3.5;
const MIN_SHARE_OF_BEST: f32 = 0.6;

/// What the store keeps of a prompt: the hashes of its words, and whether it asks for a review.
pub fn summarize(text: &str) -> Prompt {
    let text = redact(text);
    let text = &text[..text.floor_char_boundary(MAX_PROMPT_BYTES)];
    let names_file = || {
        text.split_whitespace()
            .any(|word| files::is_text(word.trim_matches(|it| !text::is_word_part(it))) && word.contains('.'))
    };
    let review =
        match text::identifiers(text).position(|word| REVIEW_WORDS.contains(&word.to_lowercase().as_str())) {
            None => Review::Nothing,
            Some(place) if place < OPENING_WORDS && !names_file() => Review::Everything,
            Some(_) => Review::NamedFiles,
        };
    Prompt {
        identifiers: text::identifiers(text).map(TermHash::of).collect(),
        terms: text::terms(text).iter().map(|term| TermHash::of(term)).collect(),
        query: query_words(text)
            .into_iter()
            .take(MAX_QUERY_WORDS)
            .map(|(word, weight)| (TermHash::of(&word), weight))
            .collect(),
        review,
    }
}

/// Whether the user has asked for a review of this file, which then needs all of it. `prompts` has the latest first.
pub fn is_under_review(prompts: &[Prompt], file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let name: Vec<TermHash> = text::identifiers(&name).map(TermHash::of).collect();
    let names_it =
        |prompt: &Prompt| !name.is_empty() && prompt.identifiers.windows(name.len()).any(|it| it == name);
    prompts.first().is_some_and(|latest| latest.review == Review::Everything)
        || prompts.iter().any(|prompt| prompt.review != Review::Nothing && names_it(prompt))
}

/// The definitions that a skeleton should show whole, the most wanted first.
pub fn wanted(prompts: &[Prompt], facts: &Facts, outline: &Outline, text: &str) -> Vec<u32> {
    let ranked = match prompts.first() {
        Some(latest) => rank_functions(outline, text, &latest.query),
        None => Vec::new(),
    };
    let best_score = ranked.first().map_or(0.0, |(_, score)| *score);
    let least_score = MIN_SCORE.max(best_score * MIN_SHARE_OF_BEST);
    let fitting = ranked.iter().take(MAX_RANKED).filter(|(_, score)| *score >= least_score);

    let prompt_words: FxHashSet<&TermHash> = prompts.iter().flat_map(|prompt| &prompt.identifiers).collect();
    let mut surely_named = Vec::new();
    let mut perhaps_named = Vec::new();
    for (index, definition) in outline.symbols() {
        // A variable may hold a function.
        if !definition.kind.is_function() && definition.kind != Kind::Variable {
            continue;
        }
        let is_in_prompt = prompt_words.contains(&TermHash::of(&definition.name));
        // A plain word may be a name by chance, but `parse_header` is meant as one.
        let is_compound = || text::terms(&definition.name).len() > 1;
        if facts.has(Fact::SearchedFor(&definition.name)) || (is_in_prompt && is_compound()) {
            surely_named.push(index);
        } else if is_in_prompt {
            perhaps_named.push(index);
        }
    }
    let rank = |index: &u32| ranked.iter().position(|(other, _)| other == index).unwrap_or(usize::MAX);
    surely_named.sort_by_key(rank);
    perhaps_named.sort_by_key(rank);
    surely_named.into_iter().chain(fitting.map(|(index, _)| *index)).chain(perhaps_named).collect()
}
