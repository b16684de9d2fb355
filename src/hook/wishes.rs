//! What the user's prompts and the agent's searches say about a file that is read.

use std::path::Path;

use crate::index::scoring::{query_words, rank_functions};
use crate::lang::files;
use crate::store::context::{Fact, Facts, Prompt, Review};
use crate::store::redact::redact;
use crate::syntax::model::outline::{Kind, Outline};
use crate::util::hash::TermHash;
use crate::util::text;

const MAX_PROMPT_BYTES: usize = 20_000;
const REVIEW_WORDS: [&str; 4] = ["review", "reviewing", "audit", "proofread"];
/// A review that is mentioned later than this is an aside, unless a file is named.
const OPENING_WORDS: usize = 8;
const MAX_RANKED: usize = 3;
/// About what a rare word in a function's name scores, with one more in its body. Less is chance.
const MIN_SCORE: f32 = 3.5;
const MIN_SHARE_OF_BEST: f32 = 0.6;

/// What is kept of a prompt.
pub fn of_prompt(text: &str) -> Prompt {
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
        query: query_words(text).into_iter().map(|(word, weight)| (TermHash::of(&word), weight)).collect(),
        review,
    }
}

/// `prompts` has the latest first, here and below.
pub fn is_under_review(prompts: &[Prompt], file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let name: Vec<TermHash> = text::identifiers(&name).map(TermHash::of).collect();
    let names_it =
        |prompt: &Prompt| !name.is_empty() && prompt.identifiers.windows(name.len()).any(|it| it == name);
    prompts.first().is_some_and(|latest| latest.review == Review::Everything)
        || prompts.iter().any(|prompt| prompt.review != Review::Nothing && names_it(prompt))
}

/// The definitions to show whole, the most wanted first: those that were named, then those that fit the prompt.
pub fn wanted(prompts: &[Prompt], facts: &Facts, outline: &Outline, text: &str) -> Vec<u32> {
    let said: rustc_hash::FxHashSet<&TermHash> =
        prompts.iter().flat_map(|prompt| &prompt.identifiers).collect();
    // A variable may hold a function.
    let code = outline.symbols().filter(|(_, it)| it.kind.is_function() || it.kind == Kind::Variable);
    let mut named: Vec<(u32, bool)> = code
        .map(|(index, it)| (index, &it.name, facts.has(Fact::SearchedFor(&it.name))))
        .filter(|(_, name, is_searched)| *is_searched || said.contains(&TermHash::of(name)))
        // A plain word may be a name by chance, but `parse_header` is meant as one.
        .map(|(index, name, is_searched)| (index, is_searched || text::terms(name).len() > 1))
        .collect();
    let ranked =
        prompts.first().map(|latest| rank_functions(outline, text, &latest.query)).unwrap_or_default();
    let floor = ranked.first().map_or(0.0, |best| best.1 * MIN_SHARE_OF_BEST).max(MIN_SCORE);
    let fitting = ranked.iter().take(MAX_RANKED).filter(|it| it.1 >= floor).map(|it| it.0);
    named.sort_by_key(|(index, _)| ranked.iter().position(|it| it.0 == *index).unwrap_or(usize::MAX));
    let with = |is_meant: bool| named.iter().filter(move |it| it.1 == is_meant).map(|it| it.0);
    with(true).chain(fitting).chain(with(false)).collect()
}
