//! Scores passages against a query's words, by BM25 over weighted fields.
//!
//! tantivy's own scoring counts deleted documents, which would make ranks depend on the index's history. So
//! this reads the postings itself, and none of tantivy's query syntax applies.

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::Term;
use tantivy::query::{EnableScoring, FuzzyTermQuery, Query};
use tantivy::schema::Field;

use super::schema::{
    self, ABOUT, BARE_NAME, BODY, CODE_KEY, KEY, NAME, OWNER, PATH, SECTION_KEY, TEST_KEY, TEXT, TITLE,
};
use super::scoring::{self, BY_DESCRIPTION, Weights, query_words, rarity, saturated};
use super::snapshot::{Address, Snapshot};
use super::words;
use crate::syntax::model::outline::Region;

/// A shorter word is one letter away from too many, and the search for a longer one takes much memory.
const TYPO_LETTERS: std::ops::RangeInclusive<usize> = 4..=100;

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
    /// Those of the query's words that the project has.
    pub words: Vec<QueryWord>,
}

impl Snapshot {
    /// A passage's path and region.
    pub fn passage(&self, address: Address) -> Result<(String, Region)> {
        self.data(address)
    }

    /// The definitions whose name differs from this one in no more than case and punctuation.
    pub fn passages_named(&self, name: &str) -> Vec<Address> {
        self.documents_with(&Term::from_field_text(BARE_NAME, &words::bare_name(name)))
    }

    /// The definitions whose name is one typo away.
    pub fn passages_nearly_named(&self, name: &str) -> Result<Vec<Address>> {
        self.nearly_matching(BARE_NAME, &words::bare_name(name))
    }

    fn nearly_matching(&self, field: Field, word: &str) -> Result<Vec<Address>> {
        let mut found = Vec::new();
        if !TYPO_LETTERS.contains(&word.chars().count()) {
            return Ok(found);
        }
        let query = FuzzyTermQuery::new(Term::from_field_text(field, word), 1, true);
        let weight = query.weight(EnableScoring::disabled_from_schema(&schema::schema()))?;
        for (index, segment) in self.open_segments().enumerate() {
            weight.for_each_no_score(&segment.reader, &mut |documents| {
                let alive = documents.iter().filter(|&&document| !segment.reader.is_deleted(document));
                found.extend(alive.map(|&document| Address { segment: index, document }));
            })?;
        }
        Ok(found)
    }

    /// How often each passage has a word, weighted by field and by the field's length.
    fn frequencies(&self, word: &str, fields: &[(Field, scoring::Field)]) -> Result<FxHashMap<Address, f32>> {
        let mut frequencies: FxHashMap<Address, f32> = FxHashMap::default();
        for (index, segment) in self.open_segments().enumerate() {
            for &(field, ref shape) in fields.iter().filter(|(_, it)| it.weight > 0.0) {
                let lengths = segment.reader.get_fieldnorms_reader(field)?;
                for (document, count) in segment.postings(&Term::from_field_text(field, word)) {
                    *frequencies.entry(Address { segment: index, document }).or_default() +=
                        shape.frequency(count as usize, lengths.fieldnorm(document) as usize);
                }
            }
        }
        Ok(frequencies)
    }

    /// For a word that may be a typo: each name or signature with a word one letter away counts half.
    fn near_frequencies(&self, word: &str, weights: &Weights) -> Result<FxHashMap<Address, f32>> {
        let mut frequencies: FxHashMap<Address, f32> = FxHashMap::default();
        for (field, weight) in [(NAME, weights.name), (ABOUT, weights.about)] {
            if weight > 0.0 {
                for address in self.nearly_matching(field, word)? {
                    *frequencies.entry(address).or_default() += weight / 2.0;
                }
            }
        }
        Ok(frequencies)
    }

    /// Scores every passage that has a word of the query. With `typos`, a word that the project lacks matches those one letter away.
    pub fn rank(&self, query: &str, weights: &Weights, typos: bool) -> Result<Ranking> {
        let with_key = |key: &str| self.documents_with(&Term::from_field_text(KEY, key));
        let tests: FxHashSet<Address> = with_key(TEST_KEY).into_iter().collect();
        let total = tests.len() + with_key(CODE_KEY).len();
        let mut scores: FxHashMap<Address, f32> = FxHashMap::default();
        let mut found = Vec::new();
        let fields: Vec<_> = [NAME, OWNER, PATH, ABOUT, BODY].into_iter().zip(weights.fields()).collect();
        for (word, count) in query_words(query) {
            let mut frequencies = self.frequencies(&word, &fields)?;
            // A word that counts less than one is not the query's own, but a compound of two.
            if typos && frequencies.is_empty() && count >= 1.0 {
                frequencies = self.near_frequencies(&word, weights)?;
            }
            if frequencies.is_empty() {
                continue;
            }
            let weight = count * rarity(frequencies.len(), total);
            for (address, frequency) in frequencies {
                *scores.entry(address).or_default() += weight * saturated(frequency);
            }
            found.push(QueryWord { word, weight });
        }
        let scored = |(address, score)| Scored { address, score, is_test: tests.contains(&address) };
        let mut passages: Vec<Scored> = scores.into_iter().map(scored).collect();
        passages.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        Ok(Ranking { passages, words: found })
    }

    /// The sections of documents and settings that have a word of the query, the best first. A score is a share of
    /// what a section would get that was about every word.
    pub fn rank_sections(&self, query: &str) -> Result<Vec<Scored>> {
        let total = self.documents_with(&Term::from_field_text(KEY, SECTION_KEY)).len();
        let [name, _, _, _, body] = BY_DESCRIPTION.fields();
        let fields = [(TITLE, name), (TEXT, body)];
        let mut scores: FxHashMap<Address, f32> = FxHashMap::default();
        let mut most = 0.0;
        for (word, count) in query_words(query) {
            let frequencies = self.frequencies(&word, &fields)?;
            let weight = count * rarity(frequencies.len().max(1), total);
            // A compound of two words is a guess, which a section need not have.
            if count >= 1.0 {
                most += weight;
            }
            for (address, frequency) in frequencies {
                *scores.entry(address).or_default() += weight * saturated(frequency);
            }
        }
        let scored = |(address, score)| Scored { address, score: score / most, is_test: false };
        let mut sections: Vec<Scored> = scores.into_iter().map(scored).collect();
        sections.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
        Ok(sections)
    }
}
