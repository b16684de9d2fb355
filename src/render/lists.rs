//! Short lists within a line of text.

use std::cmp::Reverse;

use crate::util::groups::grouped;

/// The first few items, and how many more there are: `a, b +3`.
pub fn some_of(items: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} +{more}", shown.join(", ")),
    }
}

/// `a, b, c`
pub fn all_of(items: impl IntoIterator<Item = impl ToString>) -> String {
    some_of(items, usize::MAX)
}

/// Each word with its count, the commonest first.
pub fn tally<'a>(words: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, usize)> {
    let mut groups = grouped(words, |word| *word);
    groups.sort_by_key(|(word, all)| (Reverse(all.len()), *word));
    groups.into_iter().map(|(word, all)| (word, all.len()))
}
