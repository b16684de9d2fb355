//! What the name of a variable, a flag or a parameter says of its value.

use super::looks::{is_name, is_placeholder};

const MAX_NAME_BYTES: usize = 60;
const MAX_ENDING_BYTES: usize = 20;
const MIN_PASSWORD_BYTES: usize = 3;
const MIN_TOKEN_BYTES: usize = 8;
const MIN_RANDOM_BYTES: usize = 20;

/// Endings of names, in lower case and without `_` or `-`.
const PASSWORDS: [&str; 7] =
    ["password", "passwd", "passphrase", "sshpass", "requirepass", "storepass", "keypass"];
const TOKENS: [&str; 12] = [
    "token",
    "secret",
    "apikey",
    "accesskey",
    "secretkey",
    "secretkeybase",
    "privatekey",
    "accountkey",
    "bearer",
    "jwt",
    "assertion",
    "cliauth",
];
/// These mark a place in a list, and open nothing.
const CURSORS: [&str; 4] = ["pagetoken", "nexttoken", "continuationtoken", "synctoken"];
/// These hold a secret if what they hold looks random.
const VAGUE: [&str; 8] = ["key", "pat", "salt", "code", "auth", "sig", "signature", "session"];

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Password,
    /// `pass` or `pwd`, which may as well be a count or a folder.
    Abbreviated,
    Token,
    /// Either a secret or something plain.
    Vague,
}

impl Holds {
    pub fn of(name: &str) -> Option<Self> {
        // This is asked of every name before an `=`, so it allocates nothing.
        let mut letters = [0; MAX_ENDING_BYTES];
        let mut count = 0;
        for (slot, letter) in
            letters.iter_mut().rev().zip(name.bytes().rev().filter(u8::is_ascii_alphanumeric))
        {
            *slot = letter.to_ascii_lowercase();
            count += 1;
        }
        let joined = &letters[MAX_ENDING_BYTES - count..];
        let ends = |endings: &[&str]| endings.iter().any(|ending| joined.ends_with(ending.as_bytes()));
        let last_word = name.rsplit(['_', '-', '.']).next()?;
        let is_last_word = |words: &[&str]| words.iter().any(|word| last_word.eq_ignore_ascii_case(word));
        if ends(&PASSWORDS) {
            return Some(Self::Password);
        }
        if ends(&TOKENS) {
            return (!ends(&CURSORS)).then_some(Self::Token);
        }
        if is_last_word(&["pass", "pwd"]) {
            return Some(Self::Abbreviated);
        }
        is_last_word(&VAGUE).then_some(Self::Vague)
    }

    /// `is_sure` says that the value is no code or prose, so that plain words there are the secret itself.
    pub fn is_secret(self, value: &str, is_sure: bool) -> bool {
        let least = match self {
            Self::Password => MIN_PASSWORD_BYTES,
            Self::Abbreviated => MIN_PASSWORD_BYTES * 2,
            Self::Token => MIN_TOKEN_BYTES,
            Self::Vague => MIN_RANDOM_BYTES,
        };
        let is_number = self != Self::Password && value.bytes().all(|byte| byte.is_ascii_digit());
        let is_path = value.starts_with(['/', '~', '.']) && is_name(value);
        // `hunter2` is a password, but `auth0.token` is a name.
        let is_one_word_with_digit = self != Self::Vague
            && value.contains(|it: char| it.is_ascii_digit())
            && !value.contains(['.', '_', '-', '(', '=']);
        let may_be_words = (is_sure && self != Self::Vague) || is_one_word_with_digit;
        value.len() >= least
            && !is_placeholder(value)
            && !is_number
            && !is_path
            && (may_be_words || !is_name(value))
    }
}

/// The name that some text ends in.
pub fn last_name(text: &str) -> &str {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
    &text[text.len() - text.bytes().rev().take(MAX_NAME_BYTES).take_while(is_part).count()..]
}
