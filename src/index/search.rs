//! Scores passages against a query's words, by BM25 over weighted fields.
//!
//! tantivy's own scoring counts deleted documents, which would make ranks depend on the index's history. So
//! this reads the postings itself, and none of tantivy's query syntax applies.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::Term;
use tantivy::query::{EnableScoring, FuzzyTermQuery, Query};
use tantivy::schema::Field;

use super::schema::{self, ABOUT, BARE_NAME, BODY, CODE_KEY, KEY, NAME, OWNER, PATH, TEST_KEY};
use super::snapshot::{Address, Snapshot};
use super::words;
use crate::syntax::outline::Region;
use crate::text;

const MAX_QUERY_WORDS: usize = 96;
const MIN_TYPO_LETTERS: usize = 4;
/// BM25's k1: how soon more of one word stops counting.
const SATURATION: f32 = 1.5;
/// What a word adds when the query repeats it, and what two neighbours count as one identifier.
const REPEAT_WEIGHT: f32 = 0.6;
const COMPOUND_WEIGHT: f32 = 0.5;

/// How much a word counts in each field.
pub struct Weights {
    pub name: f32,
    pub owner: f32,
    pub path: f32,
    pub about: f32,
    pub body: f32,
}

/// A word of the query.
pub struct QueryWord {
    pub word: String,
    /// How much it counts: more if it is rare in the project.
    pub weight: f32,
}

pub struct Scored {
    pub address: Address,
    pub score: f32,
    pub is_test: bool,
}

pub struct Ranking {
    /// Best first.
    pub passages: Vec<Scored>,
    /// Those that the project has.
    pub words: Vec<QueryWord>,
}

/// Each word once, with how much it counts.
fn query_words(query: &str) -> Vec<(String, f32)> {
    let mut counted: Vec<(String, f32)> = Vec::new();
    let mut count = |word: &str, weight: f32| match counted.iter_mut().find(|(known, _)| known == word) {
        Some((_, total)) => *total += weight * REPEAT_WEIGHT,
        None => counted.push((word.to_owned(), weight)),
    };
    words::of(query).split_whitespace().for_each(|word| count(word, 1.0));
    let plain: Vec<String> = text::identifiers(query).map(str::to_lowercase).collect();
    plain.windows(2).for_each(|pair| count(&words::compound(&pair[0], &pair[1]), COMPOUND_WEIGHT));
    counted.truncate(MAX_QUERY_WORDS);
    counted
}

impl Snapshot {
    /// A passage's path and region.
    pub fn passage(&self, address: Address) -> Result<(String, Region)> {
        self.data(address)
    }

    /// The definitions whose name differs from this one in no more than case and punctuation.
    pub fn passages_named(&self, name: &str) -> Vec<Address> {
        self.holding(&Term::from_field_text(BARE_NAME, &words::bare_name(name)))
    }

    /// The definitions whose name is one typo away.
    pub fn passages_nearly_named(&self, name: &str) -> Result<Vec<Address>> {
        self.nearly_holding(BARE_NAME, &words::bare_name(name))
    }

    fn nearly_holding(&self, field: Field, word: &str) -> Result<Vec<Address>> {
        let mut found = Vec::new();
        if word.chars().count() < MIN_TYPO_LETTERS {
            return Ok(found);
        }
        let query = FuzzyTermQuery::new(Term::from_field_text(field, word), 1, true);
        let weight = query.weight(EnableScoring::disabled_from_schema(&schema::schema()))?;
        for (index, part) in self.parts().enumerate() {
            weight.for_each_no_score(&part.reader, &mut |documents| {
                let alive = documents.iter().filter(|&&document| !part.reader.is_deleted(document));
                found.extend(alive.map(|&document| Address { part: index, document }));
            })?;
        }
        Ok(found)
    }

    /// How often each passage has a word, weighted by field and by the field's length.
    fn frequencies(&self, word: &str, weights: &Weights) -> Result<FxHashMap<Address, f32>> {
        // A field, its weight, its usual length, and how much a longer one dilutes a word.
        let fields = [
            (NAME, weights.name, 3.0, 0.5),
            (OWNER, weights.owner, 3.0, 0.0),
            (PATH, weights.path, 3.0, 0.0),
            (ABOUT, weights.about, 12.0, 0.5),
            (BODY, weights.body, 50.0, 0.6),
        ];
        let mut frequencies: FxHashMap<Address, f32> = FxHashMap::default();
        for (index, part) in self.parts().enumerate() {
            for (field, weight, usual, dilution) in fields.into_iter().filter(|(_, weight, ..)| *weight > 0.0)
            {
                let lengths = part.reader.get_fieldnorms_reader(field)?;
                for (document, count) in part.holding(&Term::from_field_text(field, word)) {
                    let relative = 1.0 - dilution + dilution * lengths.fieldnorm(document) as f32 / usual;
                    *frequencies.entry(Address { part: index, document }).or_default() +=
                        weight * count as f32 / relative;
                }
            }
        }
        Ok(frequencies)
    }

    /// With `typos`, a word that the project lacks matches those one letter away.
    pub fn rank(&self, query: &str, weights: &Weights, typos: bool) -> Result<Ranking> {
        let with_key = |key: &str| self.holding(&Term::from_field_text(KEY, key));
        let tests: FxHashSet<Address> = with_key(TEST_KEY).into_iter().collect();
        let total = (tests.len() + with_key(CODE_KEY).len()) as f32;
        let (mut scores, mut found) = (FxHashMap::<Address, f32>::default(), Vec::new());
        for (word, count) in query_words(query) {
            let mut frequencies = self.frequencies(&word, weights)?;
            if typos && frequencies.is_empty() && count >= 1.0 {
                for (field, weight) in
                    [(NAME, weights.name), (ABOUT, weights.about)].into_iter().filter(|(_, it)| *it > 0.0)
                {
                    for address in self.nearly_holding(field, &word)? {
                        *frequencies.entry(address).or_default() += weight / 2.0;
                    }
                }
            }
            if frequencies.is_empty() {
                continue;
            }
            let holders = frequencies.len() as f32;
            let weight = count * (1.0 + (total - holders + 0.5) / (holders + 0.5)).ln();
            for (address, frequency) in frequencies {
                *scores.entry(address).or_default() += weight * frequency / (frequency + SATURATION);
            }
            found.push(QueryWord { word, weight });
        }
        let scored = |(address, score)| Scored { address, score, is_test: tests.contains(&address) };
        let mut passages: Vec<Scored> = scores.into_iter().map(scored).collect();
        passages.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        Ok(Ranking { passages, words: found })
    }
}
