//! A project's code as one query sees it.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;

use super::symbol::Symbol;
use super::{Audience, some_of, tally};
use crate::index::Address;
use crate::index::links::Links;
use crate::project::{File, FileChanged, Index, Project, Text};
use crate::syntax::model::outline::Region;
use crate::util::text::counted;

const LANGUAGES_NAMED: usize = 4;
/// A file may change between the update of the index and the reading of its text.
const ATTEMPTS: usize = 4;

pub struct Code {
    pub index: Index,
    /// The working directory.
    pub(super) folder: PathBuf,
    pub(super) audience: Audience,
}

/// Puts a query to the files as they are now.
pub fn ask<T>(project: &Project, audience: Audience, query: impl Fn(&Code) -> Result<T>) -> Result<T> {
    let attempt = || query(&Code::of(project, audience)?);
    for _ in 1..ATTEMPTS {
        match attempt() {
            Err(error) if error.is::<FileChanged>() => {}
            answer => return answer,
        }
    }
    attempt()
}

/// `41 files in languages that press does not index (40 Go, 1 C)`, from the language of each.
pub fn unindexed_languages(languages: &[&str]) -> Option<String> {
    let listed = tally(languages.iter().copied()).map(|(language, count)| format!("{count} {language}"));
    let total = counted(languages.len(), "file");
    (!languages.is_empty()).then(|| {
        format!("{total} in languages that press does not index ({})", some_of(listed, LANGUAGES_NAMED))
    })
}

impl Code {
    pub fn of(project: &Project, audience: Audience) -> Result<Self> {
        Ok(Self { index: project.index()?, folder: project.folder().into(), audience })
    }

    /// `None` for one that is withheld, which is counted.
    pub(super) fn symbol(&self, path: &str, region: Region) -> Result<Option<Symbol>> {
        Ok(self.index.file_with(path, region)?.map(|file| Symbol { file, region }))
    }

    pub fn definition(&self, (path, index): (&str, u32)) -> Result<Option<Symbol>> {
        self.symbol(path, Region::Definition(index))
    }

    pub(super) fn passage(&self, address: Address) -> Result<Option<Symbol>> {
        Ok(self.index.passage(address)?.map(|(file, region)| Symbol { file, region }))
    }

    pub(super) fn text(&self, file: &File) -> Result<Rc<Text>> {
        self.index.text(file)
    }

    pub fn links(&self, file: &File) -> Result<Rc<Links>> {
        self.index.links(file)
    }

    /// Says how many results have been withheld so far, and why.
    pub fn withheld_note(&self) -> Option<String> {
        let withheld = self.index.withheld();
        let parts =
            withheld.iter().map(|(why, count)| format!("{} withheld {why}", counted(*count, "result")));
        (!withheld.is_empty()).then(|| parts.collect::<Vec<_>>().join("; "))
    }

    /// Follows "no symbol" and the like, where that would be false of what is withheld.
    pub(super) fn that_may_be_shown(&self) -> &'static str {
        if self.index.withheld().is_empty() { "" } else { " that may be shown" }
    }

    /// Says what code no search of the index can find.
    pub fn unindexed_note(&self) -> Option<String> {
        let left_out = self.index.left_out_count();
        let unparsed = (left_out > 0)
            .then(|| format!("{} too large, minified or unreadable", counted(left_out, "file")));
        let parts: Vec<String> =
            unindexed_languages(&self.index.other_languages()).into_iter().chain(unparsed).collect();
        (!parts.is_empty()).then(|| format!("not searched: {}. Use grep there", parts.join("; ")))
    }

    /// What a search of the whole project left out. One with results names unindexed code only if there is much.
    pub(super) fn coverage_notes(&self, is_empty: bool) -> impl Iterator<Item = String> {
        const ONE_IN: usize = 10;
        let is_worth_saying =
            is_empty || self.index.other_languages().len() * ONE_IN > self.index.file_count();
        self.withheld_note().into_iter().chain(is_worth_saying.then(|| self.unindexed_note()).flatten())
    }
}
