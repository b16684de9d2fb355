//! The value of a condition, such as that of an `#if`, a `cfg` or a build tag.

use std::iter::Peekable;

use crate::util::text::is_word_part;

const MAX_TOKENS: usize = 200;

/// Reads `a && !defined(b)` and `all(a, not(b = "c"))` alike. `is_true` gives the value of each word.
pub fn holds(condition: &str, is_true: &dyn Fn(&str) -> bool) -> bool {
    let is_word = |letter: char| is_word_part(letter) || letter == '.' || letter == '-';
    let mut tokens = Vec::new();
    let mut rest = condition.trim();
    while tokens.len() < MAX_TOKENS
        && let Some(first) = rest.chars().next()
    {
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

/// A recursive descent parser that evaluates as it goes.
struct Formula<'a> {
    tokens: Peekable<std::vec::IntoIter<&'a str>>,
    is_true: &'a dyn Fn(&str) -> bool,
}

impl Formula<'_> {
    /// Takes a token if it is next, however often it is repeated. So `&&` is read as `&`.
    fn takes(&mut self, token: &str) -> bool {
        let mut is_taken = false;
        while self.tokens.next_if_eq(&token).is_some() {
            is_taken = true;
        }
        is_taken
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

    /// The values of a list, from after its opening bracket to its closing one.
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
        // A comparison such as `target_os = "linux"` is true if it is as a whole, or its first word is.
        let mut whole = word.to_owned();
        while let Some(token) = self.tokens.next_if(|it| !["&", "|", ",", ")"].contains(it)) {
            whole.push_str(token);
        }
        (self.is_true)(&whole) || (self.is_true)(word)
    }
}
