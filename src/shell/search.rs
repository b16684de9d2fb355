//! A search's arguments, as flags, patterns and files.

use super::known::{PROGRAMS, Searcher};
use super::{Program, Role};

/// Whether a search starts each line with the path of its file.
pub enum Paths<'a> {
    Always,
    Never,
    /// Only if this, its one operand, is a folder or stands for several files.
    UnlessOneFile(&'a str),
    /// It has no operand, so it may have been handed one file.
    Unknown,
}

struct Arguments<'a> {
    searcher: &'static Searcher,
    flags: Vec<String>,
    patterns: Vec<&'a str>,
    files: Vec<&'a str>,
}

impl<'a> Arguments<'a> {
    fn has(&self, flags: &[String]) -> bool {
        self.flags.iter().any(|flag| flags.contains(flag))
    }

    /// Adds `--glob=x`, or each flag of `-ntgo`: a letter that takes a value is the last, and the rest is its value.
    fn add_flags(&mut self, word: &'a str, next: &mut impl Iterator<Item = &'a str>) {
        let flags: Vec<(String, &str)> = if word.starts_with("--") {
            let (flag, value) = word.split_once('=').unwrap_or((word, ""));
            vec![(flag.to_owned(), value)]
        } else {
            let letters = word.char_indices().skip(1);
            letters.map(|(at, letter)| (format!("-{letter}"), &word[at + letter.len_utf8()..])).collect()
        };
        for (flag, rest) in flags {
            let takes_value = self.searcher.values.contains(&flag);
            let value = if takes_value && rest.is_empty() { next.next() } else { Some(rest) };
            if let ("-e" | "--regexp", Some(pattern)) = (flag.as_str(), value) {
                self.patterns.push(pattern);
            }
            self.flags.push(flag);
            if takes_value {
                return;
            }
        }
    }
}

impl Program {
    fn search(&self) -> Option<Arguments<'_>> {
        let (searcher, command) = PROGRAMS
            .searches
            .iter()
            .find_map(|searcher| Some((searcher, searcher.commands.iter().find(|it| self.is(it))?)))?;
        let mut words = self.arguments.iter().map(String::as_str).skip(command.matches(' ').count());
        let mut found = Arguments { searcher, flags: Vec::new(), patterns: Vec::new(), files: Vec::new() };
        while let Some(word) = words.next() {
            match word {
                "--" => found.files.extend(words.by_ref()),
                flags if flags.starts_with('-') => found.add_flags(flags, &mut words),
                operand => found.files.push(operand),
            }
        }
        let has_pattern = !found.patterns.is_empty() || found.has(&["-f".into(), "--file".into()]);
        if !has_pattern && !found.files.is_empty() {
            found.patterns.push(found.files.remove(0));
        }
        Some(found)
    }

    /// `None` if it is no search.
    pub(super) fn search_role(&self) -> Option<Role> {
        let search = self.search()?;
        if search.has(&search.searcher.lists) {
            return Some(Role::Listing);
        }
        Some(if search.has(&search.searcher.fragments) { Role::Fragments } else { Role::Search })
    }

    pub(super) fn searched_files(&self) -> Option<Vec<&str>> {
        self.search().map(|search| search.files)
    }

    /// Whether it is a search whose lines arrive behind their numbers.
    pub fn numbers_lines(&self) -> bool {
        self.search().is_some_and(|search| search.has(&["-n".into(), "--line-number".into()]))
    }

    /// What it looks for, if it is a search.
    pub fn patterns(&self) -> Vec<&str> {
        self.search().map(|search| search.patterns).unwrap_or_default()
    }

    /// `None` if it is no search.
    pub fn printed_paths(&self) -> Option<Paths<'_>> {
        let search = self.search()?;
        if search.has(&search.searcher.bare) {
            return Some(Paths::Never);
        }
        if search.searcher.always_paths || search.has(&search.searcher.with_paths) {
            return Some(Paths::Always);
        }
        Some(match search.files[..] {
            [] if !self.inputs.is_empty() => Paths::Never,
            [] => Paths::Unknown,
            [only] => Paths::UnlessOneFile(only),
            _ => Paths::Always,
        })
    }
}
