//! BM25 over weighted fields, as the index's search and the ranking of one file both use it.

use rustc_hash::FxHashMap;

use super::words;
use crate::syntax::model::outline::{Outline, Region};
use crate::util::hash::TermHash;
use crate::util::text;

const MAX_QUERY_WORDS: usize = 96;
/// BM25's k1: how soon more of one word stops counting.
const SATURATION: f32 = 1.5;
/// What a word adds when the query repeats it, and what two neighbours count as one identifier.
const REPEAT_WEIGHT: f32 = 0.6;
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
    /// How much a longer one weakens a word.
    dilution: f32,
}

impl Weights {
    /// In the order of the weights.
    pub(super) fn fields(&self) -> [Field; 5] {
        [
            (self.name, 3.0, 0.5),
            (self.owner, 3.0, 0.0),
            (self.path, 3.0, 0.0),
            (self.about, 12.0, 0.5),
            (self.body, 50.0, 0.6),
        ]
        .map(|(weight, usual_length, dilution)| Field { weight, usual_length, dilution })
    }
}

impl Field {
    /// Of a word that stands `count` times among `length`.
    pub fn frequency(&self, count: usize, length: usize) -> f32 {
        self.weight * count as f32 / (1.0 - self.dilution + self.dilution * length as f32 / self.usual_length)
    }
}

pub(super) fn rarity(holders: usize, total: usize) -> f32 {
    (1.0 + (total as f32 - holders as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

pub(super) fn saturated(frequency: f32) -> f32 {
    frequency / (frequency + SATURATION)
}

/// Each word once, with how much it counts.
pub fn query_words(query: &str) -> Vec<(String, f32)> {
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

/// The functions of one file with their scores, best first. It needs no index, and only the hashes of a query's words.
pub fn rank_functions(outline: &Outline, text: &str, query: &[(TermHash, f32)]) -> Vec<(u32, f32)> {
    let mut bodies: FxHashMap<Region, String> = FxHashMap::default();
    for (region, bytes) in outline.regions(text) {
        words::append(bodies.entry(region).or_default(), &text[bytes]);
    }
    let functions: Vec<u32> =
        outline.symbols().filter(|(_, it)| it.kind.is_function()).map(|it| it.0).collect();
    let mut frequencies: FxHashMap<TermHash, FxHashMap<u32, f32>> =
        query.iter().map(|(word, _)| (*word, FxHashMap::default())).collect();
    for &index in &functions {
        let it = outline.definition(index);
        let owners = outline.names_outwards(index).skip(1).map(words::of).collect();
        let body = bodies.remove(&Region::Definition(index)).unwrap_or_default();
        let about = words::of(&it.signature) + &words::of(&it.doc);
        for (own, field) in
            [words::of(&it.name), owners, String::new(), about, body].iter().zip(BY_DESCRIPTION.fields())
        {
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
