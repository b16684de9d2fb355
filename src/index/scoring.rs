//! BM25 over weighted fields, as the index's search and the ranking of one file both use it.

use rustc_hash::FxHashMap;

use super::words;
use crate::syntax::model::outline::{Outline, Region};
use crate::util::hash::TermHash;
use crate::util::text;

const MAX_QUERY_WORDS: usize = 500;
/// BM25's k1: how soon more of one word stops counting.
const SATURATION: f32 = 1.5;
/// What a word adds each time that the query repeats it.
const REPEAT_WEIGHT: f32 = 0.6;
/// What two neighbouring words count when they are joined, as an identifier would join them.
const COMPOUND_WEIGHT: f32 = 0.5;

/// For a description of what some code does.
pub const BY_DESCRIPTION: Weights = Weights { name: 4.0, owner: 1.5, path: 1.5, about: 0.5, body: 1.0 };

/// How much a word counts in each field.
pub struct Weights {
    pub name: f32,
    pub owner: f32,
    pub path: f32,
    pub about: f32,
    pub body: f32,
}

pub(super) struct Field {
    pub weight: f32,
    usual_length: f32,
    /// BM25's b: how much a longer field weakens each word in it.
    dilution: f32,
}

impl Weights {
    /// In the order name, owner, path, about and body.
    pub(super) fn fields(&self) -> [Field; 5] {
        [
            Field { weight: self.name, usual_length: 3.0, dilution: 0.5 },
            Field { weight: self.owner, usual_length: 3.0, dilution: 0.0 },
            Field { weight: self.path, usual_length: 3.0, dilution: 0.0 },
            Field { weight: self.about, usual_length: 12.0, dilution: 0.5 },
            Field { weight: self.body, usual_length: 50.0, dilution: 0.6 },
        ]
    }
}

impl Field {
    /// The weighted frequency of a word that stands `count` times in a field of `length` words.
    pub fn frequency(&self, count: usize, length: usize) -> f32 {
        self.weight * count as f32 / (1.0 - self.dilution + self.dilution * length as f32 / self.usual_length)
    }
}

/// BM25's inverse document frequency, of a word that `holders` of `total` passages have.
pub(super) fn rarity(holders: usize, total: usize) -> f32 {
    (1.0 + (total as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

pub(super) fn saturated(frequency: f32) -> f32 {
    frequency / (frequency + SATURATION)
}

/// Each word of a query once, with how much it counts.
pub fn query_words(query: &str) -> Vec<(String, f32)> {
    let mut counted: Vec<(String, f32)> = Vec::new();
    let mut count = |word: &str, weight: f32| match counted.iter().position(|(known, _)| known == word) {
        Some(index) => counted[index].1 += weight * REPEAT_WEIGHT,
        None if counted.len() < MAX_QUERY_WORDS => counted.push((word.to_owned(), weight)),
        None => {}
    };
    for word in words::of(query).split_whitespace() {
        count(word, 1.0);
    }
    let plain: Vec<String> = text::identifiers(query).map(str::to_lowercase).collect();
    for [first, second] in plain.array_windows() {
        count(&words::compound(first, second), COMPOUND_WEIGHT);
    }
    counted
}

/// The functions of one file with their scores, best first. It needs no index, and only the hashes of a query's words.
pub fn rank_functions(outline: &Outline, text: &str, query: &[(TermHash, f32)]) -> Vec<(u32, f32)> {
    let mut bodies: FxHashMap<Region, String> = FxHashMap::default();
    for (region, bytes) in outline.regions(text) {
        words::append(bodies.entry(region).or_default(), &text[bytes]);
    }
    let functions: Vec<u32> =
        outline.symbols().filter(|(_, it)| it.kind.is_function()).map(|(index, _)| index).collect();
    // For each word of the query, its weighted frequency in each function that has it.
    let mut frequencies: FxHashMap<TermHash, FxHashMap<u32, f32>> =
        query.iter().map(|(word, _)| (*word, FxHashMap::default())).collect();
    for &index in &functions {
        let it = outline.definition(index);
        let owners = outline.names_outwards(index).skip(1).map(words::of).collect();
        let body = bodies.remove(&Region::Definition(index)).unwrap_or_default();
        let about = words::of(&it.signature) + &words::of(&it.doc);
        // All the functions have the same path, so it is left empty.
        let texts = [words::of(&it.name), owners, String::new(), about, body];
        for (own, field) in texts.iter().zip(BY_DESCRIPTION.fields()) {
            let each = field.frequency(1, own.split_whitespace().count());
            for word in own.split_whitespace() {
                if let Some(holders) = frequencies.get_mut(&TermHash::of(word)) {
                    *holders.entry(index).or_default() += each;
                }
            }
        }
    }
    let score = |index: u32| {
        let part = |(word, count): &(TermHash, f32)| {
            let holders = &frequencies[word];
            Some(count * rarity(holders.len(), functions.len()) * saturated(*holders.get(&index)?))
        };
        (index, query.iter().filter_map(part).sum::<f32>())
    };
    let mut ranked: Vec<(u32, f32)> = functions.iter().copied().map(score).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}
