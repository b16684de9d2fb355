//! What a program's arguments say: its flags, its files and the tests that it picks.

use super::known::PROGRAMS;
use super::{Program, Role};

/// `-s` is also in `-xvs`, and `--capture` in `--capture=no`.
pub(super) fn is_flag(word: &str, flag: &str) -> bool {
    let letters =
        |word: &'_ str| word.strip_prefix('-').filter(|rest| !rest.starts_with('-')).map(str::to_owned);
    match (letters(word), letters(flag)) {
        (Some(given), Some(letter)) if letter.len() == 1 => {
            given.chars().take_while(char::is_ascii_alphabetic).any(|it| letter.starts_with(it))
        }
        _ => word.strip_prefix(flag).is_some_and(|rest| rest.is_empty() || rest.starts_with('=')),
    }
}

impl Program {
    /// A variable counts as a flag of its name.
    pub fn has_flag(&self, flags: &[String]) -> bool {
        let joined = self.arguments.windows(2).map(|pair| pair.join("="));
        self.arguments
            .iter()
            .chain(&self.variables)
            .cloned()
            .chain(joined)
            .any(|word| flags.iter().any(|flag| is_flag(&word, flag)))
    }

    /// Its arguments that are not flags.
    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-'))
    }

    pub(super) fn has_operand(&self) -> bool {
        self.operands().next().is_some()
    }

    /// The files whose lines it prints, as they are written. `None` unless it is a printer or a search.
    pub fn read_files(&self) -> Option<Vec<&str>> {
        let scripts = usize::from(self.is_any(&PROGRAMS.script_first));
        match self.role {
            Role::Printer => Some(self.operands().skip(scripts).collect()),
            Role::Search | Role::Fragments => self.searched_files(),
            _ => None,
        }
    }

    /// The files of which it prints whole lines and nothing else, as they are written. `None` if that is not sure.
    pub fn quoted_files(&self) -> Option<Vec<&str>> {
        let quotes = self.role == Role::Search || self.is_any(&PROGRAMS.quoters);
        if !quotes || self.filtered {
            return None;
        }
        let mut files = self.read_files()?;
        // The count of `head -n 40`.
        files.retain(|word| word.parse::<usize>().is_err());
        files.extend(self.inputs.iter().map(String::as_str));
        (!files.is_empty()).then_some(files)
    }

    /// Whether all that it prints can be told by the form of a diff.
    pub fn prints_only_diffs(&self) -> bool {
        self.is_any(&PROGRAMS.differs)
            && !self.has_flag(&PROGRAMS.diff_layouts)
            && !self.filtered
            && self.tail.is_none()
    }

    /// The arguments that pick tests by a part of their name.
    pub fn selectors(&self) -> impl Iterator<Item = &str> {
        let apart = self.arguments.windows(2).map(|pair| (pair[0].as_str(), pair[1].as_str()));
        let joined = self.arguments.iter().filter_map(|word| word.split_once('='));
        // `-vk` ends in `-k`.
        let is_selector = |given: &str, flag: &str| {
            given == flag || (flag.len() == 2 && is_flag(given, flag) && given.ends_with(&flag[1..]))
        };
        let selects =
            move |(given, _): &(&str, &str)| PROGRAMS.test_selectors.iter().any(|it| is_selector(given, it));
        let attached =
            self.arguments.iter().filter(|word| word.starts_with("-k")).map(|word| word.split_at(2));
        apart.chain(joined).chain(attached).filter(selects).map(|(_, value)| value)
    }

    pub(super) fn lines_of_tail(&self) -> Option<usize> {
        const DEFAULT_LINES: usize = 10;
        let number = |word: &String| word.trim_start_matches(|it: char| !it.is_ascii_digit()).parse().ok();
        (self.name == "tail").then(|| self.arguments.iter().find_map(number).unwrap_or(DEFAULT_LINES))
    }
}
