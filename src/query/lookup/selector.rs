//! The parts of what a user or an agent writes to name a symbol, a file or some lines.

use std::ops::RangeInclusive;

use crate::lang::dialect::Dialect;
use crate::lang::format::Format;
use crate::query::conventions;

/// `name`, `Type.name`, `module.name`, `path`, `path:name`, `path:heading`, `path:key`, `path:line` or `path:A-B`.
pub struct Selector<'a> {
    /// All of it, as it was written.
    pub written: &'a str,
    /// What stands before the colon.
    pub path: Option<&'a str>,
    /// The rest, with a dot between its parts however its language joins them.
    pub name: String,
}

impl<'a> Selector<'a> {
    pub fn parse(written: &'a str) -> Self {
        if let Some((path, title)) = split_after_document(written) {
            return Self { written, path: Some(path), name: title.trim().to_owned() };
        }
        let parts = conventions::split_pytest_id(written).or_else(|| split_at_last_colon(written));
        let (path, name) = parts.unwrap_or(("", written));
        Self { written, path: Some(path).filter(|path| !path.is_empty()), name: conventions::dotted(name) }
    }

    /// Whether it is written as a file, with no name or line after it.
    pub fn is_file(&self) -> bool {
        self.path.is_none()
            && (Dialect::knows(self.written)
                || Format::of(self.written).is_some()
                || self.written.contains('/'))
    }

    /// The `A` of `path:A` or `path:A-B`.
    pub fn first_line(&self) -> Option<u32> {
        self.path?;
        self.name.split('-').next()?.parse().ok()
    }

    /// The lines of `path:A-B`, or of `path:A-`, which runs to the end of the file.
    pub fn line_range(&self) -> Option<RangeInclusive<u32>> {
        let (first, last) = self.name.split_once('-')?;
        let last = if last.is_empty() { u32::MAX } else { last.parse().ok()? };
        Some(first.parse().ok()?..=last)
    }

    /// The names that a definition may have to be the one that is meant.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = vec![self.name.clone()];
        if let Some(private) = conventions::private_spelling(&self.name) {
            spellings.push(private);
        }
        spellings
    }
}

/// A heading or a key may have any punctuation, so all that follows such a file's name belongs to it. A link to a
/// heading has a `#` there.
fn split_after_document(written: &str) -> Option<(&str, &str)> {
    let mut splits = written.match_indices([':', '#']).map(|(at, _)| (&written[..at], &written[at + 1..]));
    splits.find(|(path, _)| Format::of(path).is_some_and(|format| format != Format::Sql))
}

/// A double colon is part of a name, so it does not count.
fn split_at_last_colon(written: &str) -> Option<(&str, &str)> {
    let mut splits = written.rmatch_indices(':').map(|(at, _)| (&written[..at], &written[at + 1..]));
    splits.find(|(before, after)| !before.ends_with(':') && !after.starts_with(':'))
}

/// The `total` of `Invoice.total`.
pub fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
