//! A search's arguments, as flags, patterns and files.

use super::known::PROGRAMS;
use super::{Program, Role, is_flag};

#[derive(Default)]
struct Arguments<'a> {
    flags: Vec<&'a str>,
    patterns: Vec<&'a str>,
    files: Vec<&'a str>,
}

impl Arguments<'_> {
    fn has(&self, flags: &[String]) -> bool {
        self.flags.iter().any(|word| flags.iter().any(|flag| is_flag(word, flag)))
    }
}

impl Program {
    fn search(&self) -> Option<Arguments<'_>> {
        let command = PROGRAMS.searches.iter().find(|command| self.is(command))?;
        let mut words = self.arguments.iter().skip(command.matches(' ').count());
        let mut found = Arguments::default();
        while let Some(word) = words.next() {
            match word.as_str() {
                "--" => found.files.extend(words.by_ref().map(String::as_str)),
                "-e" => found.patterns.extend(words.next().map(String::as_str)),
                _ if PROGRAMS.search_values.contains(word) => _ = words.next(),
                flag if flag.starts_with('-') => found.flags.push(flag),
                operand => found.files.push(operand),
            }
        }
        if found.patterns.is_empty() && !found.files.is_empty() {
            found.patterns.push(found.files.remove(0));
        }
        Some(found)
    }

    /// `None` if it is no search.
    pub(super) fn search_role(&self) -> Option<Role> {
        self.search().map(|search| match () {
            () if search.has(&PROGRAMS.search_lists) => Role::Listing,
            () if search.has(&PROGRAMS.search_fragments) => Role::Fragments,
            () => Role::Search,
        })
    }

    /// What it looks for, if it is a search.
    pub fn patterns(&self) -> Vec<&str> {
        self.search().unwrap_or_default().patterns
    }

    /// Whether it prints one file's lines bare, so that what looks like a path is their text.
    pub fn searches_one_file(&self) -> bool {
        self.search().zip(PROGRAMS.search_one_file.get(&self.name)).is_some_and(|(search, unless)| {
            matches!(search.files[..], [only] if !only.contains(['*', '?', '[', '{', '$', '`']))
                && !search.has(unless)
        })
    }
}
