//! What a written name turns out to stand for.

use std::cmp::Reverse;

use super::symbol::Symbol;
use crate::util::groups::grouped;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    Definition(Symbol),
    /// A field or a variant of this type.
    Field(Symbol),
    /// A variable, a module, the standard library, or a definition that is withheld.
    Other,
    Unresolved,
    /// It is unresolved, in a language that cannot call what was asked about.
    InOtherLanguage,
    /// It is in a comment, or in a string with other words.
    Prose,
    /// It is in a template, in settings, or in a language that press does not parse.
    InOtherFile,
    InDocument,
    /// It is in data, or in a file that a tool wrote.
    InBulk,
}

/// What a name stands for where it is not the symbol that was asked about.
#[derive(Clone)]
pub struct OtherMeanings {
    pub name: String,
    /// Each meaning with its number of places, the commonest first.
    pub counts: Vec<(Meaning, usize)>,
}

impl OtherMeanings {
    pub(super) fn count<'a>(name: &str, meanings: impl Iterator<Item = &'a Meaning>) -> Self {
        let groups = grouped(meanings, |meaning| *meaning).into_iter();
        let mut counts: Vec<_> = groups.map(|(meaning, all)| (meaning.clone(), all.len())).collect();
        counts.sort_by_key(|(_, count)| Reverse(*count));
        Self { name: name.to_owned(), counts }
    }

    pub fn places(&self) -> usize {
        self.counts.iter().map(|(_, count)| count).sum()
    }
}
