//! The value of a condition, such as that of an `#if`, a `cfg` or a build tag.

use std::iter::Peekable;

use crate::util::text::is_word_part;

const MAX_TOKENS: usize = 200;

/// Reads `a && !defined(b)` and `all(a, not(b = "c"))` alike. A comparison has the value of its first word.
pub fn holds(condition: &str, is_true: &dyn Fn(&str) -> bool) -> bool {
    let is_word = |letter: char| is_word_part(letter) || letter == '.' || letter == '-';
    let mut tokens = Vec::new();
    let mut rest = condition.trim();
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() < MAX_TOKENS) {
        let length = if is_word(first) {
            rest.find(|it| !is_word(it)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Formula { tokens: tokens.into_iter().peekable(), is_true }.either()
}

struct Formula<'a> {
    tokens: Peekable<std::vec::IntoIter<&'a str>>,
    is_true: &'a dyn Fn(&str) -> bool,
}

impl Formula<'_> {
    /// Takes a token, however often it is repeated.
    fn takes(&mut self, token: &str) -> bool {
        std::iter::from_fn(|| self.tokens.next_if_eq(&token)).count() > 0
    }

    fn either(&mut self) -> bool {
        let mut value = self.both();
        while self.takes("|") {
            value |= self.both();
        }
        value
    }

    fn both(&mut self) -> bool {
        let mut value = self.term();
        while self.takes("&") {
            value &= self.term();
        }
        value
    }

    /// What follows an opening bracket.
    fn list(&mut self) -> Vec<bool> {
        let mut values = Vec::new();
        while self.tokens.peek().is_some() && self.tokens.next_if_eq(&")").is_none() {
            values.push(self.either());
            self.takes(",");
        }
        values
    }

    fn term(&mut self) -> bool {
        let word = self.tokens.next().unwrap_or_default();
        match word {
            "!" => return !self.term(),
            "defined" => return self.term(),
            "(" => return self.list().contains(&true),
            _ => {}
        }
        if self.tokens.next_if_eq(&"(").is_some() {
            let values = self.list();
            return match word {
                "not" => !values.contains(&true),
                "all" => !values.contains(&false),
                _ => values.contains(&true),
            };
        }
        let compared = std::iter::from_fn(|| self.tokens.next_if(|it| !["&", "|", ",", ")"].contains(it)));
        let whole: String = std::iter::once(word).chain(compared).collect();
        (self.is_true)(&whole) || (self.is_true)(word)
    }
}
