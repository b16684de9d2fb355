//! A text as the words that it is searched by: lower case, stemmed, and split inside identifiers.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::util::hash::TermHash;
use crate::util::text;

/// A longer one is a hash or encoded data.
const MAX_WORD_BYTES: usize = 40;
const MAX_REMEMBERED: usize = 100_000;

const STOPWORDS_SOURCE: &str = include_str!("../../grammars/stopwords.txt");

static STOPWORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOPWORDS_SOURCE.split_whitespace().collect());

thread_local! {
    static REMEMBERED: RefCell<Remembered> = RefCell::default();
}

/// Identifiers repeat, and stemming one costs far more than looking it up.
#[derive(Default)]
struct Remembered {
    /// The words of all of them, one after another.
    words: String,
    places: FxHashMap<TermHash, Range<usize>>,
}

impl Remembered {
    fn words_of(&mut self, run: &[u8]) -> &str {
        let place = self.places.entry(TermHash::of_bytes(run)).or_insert_with(|| {
            let start = self.words.len();
            self.words.extend(text::identifiers(&String::from_utf8_lossy(run)).map(of_identifier));
            start..self.words.len()
        });
        &self.words[place.clone()]
    }
}

/// Appends a text's words, each followed by a space.
pub fn append(words: &mut String, text: &str) {
    REMEMBERED.with_borrow_mut(|remembered| {
        if remembered.places.len() > MAX_REMEMBERED {
            *remembered = Remembered::default();
        }
        // Splitting by bytes is quicker. What is not ASCII is split again the first time that it is seen.
        let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
        for run in text.as_bytes().split(is_separator).filter(|run| !run.is_empty()) {
            words.push_str(remembered.words_of(run));
        }
    });
}

/// A text's words, each followed by a space.
pub fn of(text: &str) -> String {
    let mut words = String::new();
    append(&mut words, text);
    words
}

/// The word that two neighbours make in an identifier, as "line ending" does in `line_endings`.
pub fn compound(first: &str, second: &str) -> String {
    stem(&[first, second].concat())
}

/// A name without its case and punctuation, so that `#executeFetch` and `execute_fetch` are equal.
pub fn bare_name(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn stem(word: &str) -> String {
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

/// Chinese, Japanese and Korean, in which no space or capital marks where a word ends.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

fn of_identifier(identifier: &str) -> String {
    let mut words: Vec<String> = Vec::new();
    let letters: Vec<char> = identifier.chars().collect();
    for run in letters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(run[0]) {
            // Each letter and each pair is a word, so a search for any part of the phrase finds it.
            words.extend(run.windows(1).chain(run.windows(2)).map(String::from_iter));
            continue;
        }
        let terms = text::terms(&String::from_iter(run));
        let telling = terms.iter().filter(|term| term.len() > 1 && !STOPWORDS.contains(term.as_str()));
        words.extend(telling.map(|term| stem(term)));
        words.extend(terms.windows(2).map(|pair| compound(&pair[0], &pair[1])));
    }
    words.iter().filter(|word| word.len() <= MAX_WORD_BYTES).flat_map(|word| [word, " "]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_are_split_and_stemmed() {
        assert_eq!(of("the parsedHeaders of x"), "pars header parsedhead ");
    }

    #[test]
    fn unspaced_scripts_give_their_letters_and_pairs() {
        assert_eq!(of("get运费表"), "get 运 费 表 运费 费表 ");
    }
}
