//! Small facts about text that every layer needs.

use std::io;
use std::ops::Range;
use std::path::Path;

/// A regular file as the agent's Read presents it: no BOM, LF for CRLF, bad bytes replaced. The hook compares results
/// with this, so unlike [`super::decode::read`] it keeps every CR that stands alone.
pub fn read(path: &Path, most_bytes: usize) -> io::Result<String> {
    let bytes = super::decode::read_bytes(path, most_bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"))
}

/// As a Read shows a file.
pub fn numbered(text: &str) -> String {
    let mut numbered = String::with_capacity(text.len() + text.len() / 4);
    for (number, line) in (1u32..).zip(text.split('\n')) {
        numbered.extend([&number.to_string(), "\t", line, "\n"]);
    }
    numbered.pop();
    numbered
}

/// Lines without their `\n`. Unlike `str::lines`, this keeps a `\r`.
pub fn lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        lines.push(&text[start..end]);
        start = end + 1;
    }
    if start < text.len() {
        lines.push(&text[start..]);
    }
    lines
}

/// The bytes of white space that a line starts with.
pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The byte at which each line starts.
pub fn line_starts(text: &str) -> Vec<usize> {
    std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1)).collect()
}

/// Where a part of a text starts in it. `None` for a string from elsewhere.
pub fn offset_in(text: &str, part: &str) -> Option<usize> {
    part.as_ptr().addr().checked_sub(text.as_ptr().addr()).filter(|offset| *offset < text.len())
}

/// As [`offset_in`], with its end.
pub fn range_in(text: &str, part: &str) -> Option<Range<usize>> {
    offset_in(text, part).map(|start| start..start + part.len())
}

/// The bytes at which a name stands as a whole word.
pub fn whole_words<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let found = memchr::memmem::find_iter(text.as_bytes(), name.as_bytes());
    found.filter(move |&at| is_whole_word(text.as_bytes(), at..at + name.len()))
}

/// As for `git grep -w`, only ASCII joins some bytes to a longer word, so a name is found in a Chinese sentence.
pub fn is_whole_word(text: &[u8], bytes: Range<usize>) -> bool {
    let joins = |byte: Option<&u8>| byte.is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'_');
    let word = &text[bytes.clone()];
    let joins_before = joins(word.first()) && joins(text[..bytes.start].last());
    let joins_after = joins(word.last()) && joins(text.get(bytes.end));
    !joins_before && !joins_after
}

pub fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_word_part(letter)).filter(|word| !word.is_empty())
}

/// The lower-case words of a text, split at punctuation, underscores and changes of case.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut start = 0;
        let mut previous = ' ';
        let mut letters = run.char_indices().peekable();
        while let Some((at, letter)) = letters.next() {
            let ends_acronym = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            if at > start && letter.is_uppercase() && (!previous.is_uppercase() || ends_acronym) {
                terms.push(run[start..at].to_lowercase());
                start = at;
            }
            previous = letter;
        }
        terms.push(run[start..].to_lowercase());
    }
    terms
}

/// With its first letter in upper case.
pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `getName` for `get` and `name`. The setter of `isOpen` is `setOpen`.
pub fn accessor_name(prefix: &str, property: &str) -> String {
    match property.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase)) {
        Some(rest) if prefix != "get" => format!("{prefix}{rest}"),
        _ => format!("{prefix}{}", capitalised(property)),
    }
}

/// `name` for `getName` or `setName`, and `url` for `getURL`.
pub fn property_name(accessor: &str) -> Option<String> {
    let rest = accessor.strip_prefix("get").or(accessor.strip_prefix("set"))?;
    let first_word = terms(rest).into_iter().next().filter(|_| rest.starts_with(char::is_uppercase))?;
    Some(format!("{first_word}{}", rest.get(first_word.len()..)?))
}

/// At most `bytes` of the text, ending in `…` when cut.
pub fn abbreviate(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(bytes)])
}

/// An argument, short enough to repeat in an answer.
pub fn echo(argument: &str) -> String {
    const MAX_BYTES: usize = 120;
    abbreviate(&argument.replace(char::is_control, " "), MAX_BYTES)
}

/// Splits off the digits that a text starts with.
pub fn leading_number(text: &str) -> Option<(usize, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((text[..digits].parse().ok()?, &text[digits..]))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a name fits one of some patterns with `*` and `?`.
pub fn fits_any(patterns: impl IntoIterator<Item = impl AsRef<str>>, name: &str) -> bool {
    // The start of a pattern rules out most names, with nothing to compile.
    let fits = |pattern: &str| {
        let start = &pattern[..pattern.find(['*', '?']).unwrap_or(pattern.len())];
        name.starts_with(start) && wildmatch::WildMatch::new(pattern).matches(name)
    };
    patterns.into_iter().any(|pattern| fits(pattern.as_ref()))
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_split_at_case_and_underscores() {
        assert_eq!(terms("parseHTTPHeader_v2 Größe"), ["parse", "http", "header", "v2", "größe"]);
    }

    #[test]
    fn whole_words_are_those_of_git_grep() {
        assert_eq!(whole_words("sum sums _sum 用sum和", "sum").collect::<Vec<_>>(), [0, 17]);
    }

    #[test]
    fn abbreviation_never_splits_a_character() {
        assert_eq!(abbreviate("a日本", 3), "a…");
        assert_eq!(abbreviate("a日本", 7), "a日本");
    }
}
