//! Small facts about text that every layer needs.

use std::io;
use std::ops::Range;
use std::path::Path;

/// A file's bytes as the agent's Read presents them: no BOM, LF line ends, bad bytes replaced.
pub fn as_read(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    text.strip_prefix('\u{feff}').unwrap_or(&text).replace("\r\n", "\n")
}

/// A regular file, as [`as_read`] presents it. A FIFO or a device would never end.
pub fn read(path: &Path, most_bytes: usize) -> io::Result<String> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > most_bytes as u64 {
        return Err(io::Error::other(format!("over {} KB", most_bytes >> 10)));
    }
    Ok(as_read(&std::fs::read(path)?))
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
    text.split_terminator('\n').collect()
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
    memchr::memmem::find_iter(text.as_bytes(), name.as_bytes()).filter(move |&at| {
        let joins_before = name.starts_with(is_word_part) && text[..at].ends_with(is_word_part);
        let joins_after = name.ends_with(is_word_part) && text[at + name.len()..].starts_with(is_word_part);
        !joins_before && !joins_after
    })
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
    patterns.into_iter().any(|pattern| wildmatch::WildMatch::new(pattern.as_ref()).matches(name))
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
    fn abbreviation_never_splits_a_character() {
        assert_eq!(abbreviate("a日本", 3), "a…");
        assert_eq!(abbreviate("a日本", 7), "a日本");
    }
}
