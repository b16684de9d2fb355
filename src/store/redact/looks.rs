//! Tells a secret from what may stand in its place: a name, a variable or a placeholder.

const MIN_WORDY_PERCENT: usize = 75;
const MAX_WORD_BYTES: usize = 23;
/// A year, or a version.
const MAX_NUMBER_BYTES: usize = 4;
/// No token is made of pieces as short as those of `report-2024-q1-v2`.
const MAX_SHORT_BYTES: usize = 8;
const MAX_NUMBERS_IN_NAME: usize = 2;
const PLACEHOLDERS: [&str; 20] = [
    "password",
    "passwd",
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "authentication",
    "credentials",
    "redacted",
    "none",
    "null",
    "true",
    "false",
    "undefined",
    "string",
    "value",
    "name",
    "yes",
    "off",
];

/// Whether it reads as words, as `process.env.API_KEY` or `inventory-service-2` do, and not as random characters.
pub fn is_name(text: &str) -> bool {
    let count = |text: &str, test: fn(&u8) -> bool| text.bytes().filter(test).count();
    let pieces: Vec<&str> = text.split(|letter: char| !letter.is_ascii_alphanumeric()).collect();
    if pieces.len() > 2
        && pieces.iter().all(|it| it.len() <= MAX_SHORT_BYTES)
        && !text.contains(char::is_uppercase)
    {
        return true;
    }
    // Random letters are half capitals, while words are mostly lower case or, in a constant's name, not at all.
    let wordy = |piece: &&str| match count(piece, u8::is_ascii_lowercase) {
        0 if pieces.len() > 1 && piece.len() <= MAX_NUMBER_BYTES => piece.len(),
        0 if pieces.len() > 1 && piece.len() <= MAX_WORD_BYTES => count(piece, u8::is_ascii_uppercase),
        lower => lower,
    };
    let numbers = text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
    pieces.iter().map(wordy).sum::<usize>() * 100
        >= count(text, u8::is_ascii_alphanumeric) * MIN_WORDY_PERCENT
        && numbers.count() <= MAX_NUMBERS_IN_NAME
        && text.split(|letter: char| !letter.is_ascii_lowercase()).all(|word| word.len() <= MAX_WORD_BYTES)
}

/// Whether it only marks the place of a secret: `$PASSWORD`, `{token}`, `YOUR_KEY`, `****`.
pub fn is_placeholder(text: &str) -> bool {
    let is_escape =
        |rest: &str| rest.get(..2).is_some_and(|it| it.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let is_constant =
        text.bytes().all(|byte| byte == b'_' || byte.is_ascii_uppercase()) && is_name(&format!("_{text}"));
    text.starts_with(['$', '{', '<', '*', '(', '[', '`', '-', '\\', '…'])
        || text.strip_prefix('%').is_some_and(|rest| !is_escape(rest))
        || text.starts_with("#{")
        || text.bytes().all(|byte| b"xX.".contains(&byte))
        || is_constant
        || PLACEHOLDERS.iter().any(|word| text.eq_ignore_ascii_case(word))
}
