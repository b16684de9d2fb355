//! The answer while it grows, and the rule for which places are listed and which only counted.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::answer::{Counted, Group, List, Place, Uses};
use super::statement;
use crate::lang::file_type::Level;
use crate::query::code::Code;
use crate::query::coverage::Unsearched;
use crate::query::meaning::{Meaning, OtherMeanings};
use crate::query::mentions::Mention;
use crate::query::note::Note;
use crate::query::usage::Use;
use crate::util::groups::grouped;

/// A name that is in prose more often than this is an everyday word, and those places are only counted.
const MAX_MINOR_PLACES: usize = 10;
/// Of more places than this, not even one line each would fit an answer.
const MAX_STATEMENTS: usize = 1_000;

pub struct Lists<'a> {
    pub code: &'a Code,
    /// The file or folder to keep to, from the root.
    scope: String,
    all: bool,
    pub answer: Uses,
    /// The path and the byte of each place that is in a list already, for the name at hand.
    pub listed: FxHashSet<(String, u32)>,
    pub unsearched: Unsearched,
}

impl<'a> Lists<'a> {
    pub fn new(code: &'a Code, scope: String, all: bool) -> Self {
        let unsearched = code.unsearched(|path| Path::new(path).starts_with(&scope));
        Self { code, scope, all, answer: Uses::default(), listed: FxHashSet::default(), unsearched }
    }

    /// Every place with a word, in the files that the query keeps to and whose paths pass a test.
    pub fn mentions(&mut self, word: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Mention>> {
        let is_wanted = |path: &str| {
            (self.scope.is_empty() || Path::new(path).starts_with(&self.scope)) && is_wanted(path)
        };
        Ok(self.code.mentions(&[word], is_wanted, &mut self.unsearched)?.pop().unwrap_or_default())
    }

    pub fn is_in_scope(&self, place: &Use) -> bool {
        Path::new(place.path()).starts_with(&self.scope)
    }

    pub fn is_still_to_list(&self, place: &Use) -> bool {
        self.is_in_scope(place) && !self.listed.contains(&(place.path().to_owned(), place.byte))
    }

    /// Adds a list, even an empty one.
    pub fn add(&mut self, group: Group, mut uses: Vec<Use>) -> Result<()> {
        uses.sort_by(|a, b| (a.file.is_test, a.path(), a.byte).cmp(&(b.file.is_test, b.path(), b.byte)));
        let is_text =
            matches!(group, Group::Prose | Group::Bulk | Group::Literal { .. } | Group::Elsewhere(_));
        let has_statements = !is_text && uses.len() <= MAX_STATEMENTS;
        let mut places = Vec::new();
        for at in uses {
            self.listed.insert((at.path().to_owned(), at.byte));
            let text = self.code.text(&at.file)?;
            let statement = if has_statements && at.file.level == Level::Links {
                statement::lines(&at, &text, &*self.code.links(&at.file)?)
            } else {
                at.line..=at.line
            };
            places.push(Place { at, text, statement });
        }
        self.answer.lists.push(List { group, places });
        Ok(())
    }

    /// Lists or counts the places that are in no list yet. `in_code` is the group of those that may be uses. Without
    /// a target, which is a definition or a field, no place can be said to mean something else.
    pub fn add_remaining(
        &mut self,
        name: &str,
        in_code: Group,
        has_target: bool,
        mentions: Vec<Mention>,
    ) -> Result<()> {
        let lists_before = self.answer.lists.len();
        let is_literal = matches!(in_code, Group::Literal { .. });
        let [mut possible, mut other_files, mut prose, mut documents, mut bulk] = Default::default();
        let mut elsewhere = Vec::new();
        for mention in mentions {
            let places: &mut Vec<Use> = match mention.meaning {
                Meaning::InOtherFile => &mut other_files,
                Meaning::InDocument => &mut documents,
                Meaning::InBulk => &mut bulk,
                // A message or a path is expected in a string.
                Meaning::Prose if !is_literal => &mut prose,
                Meaning::Definition(_) | Meaning::Field(_) | Meaning::Other | Meaning::InOtherLanguage
                    if has_target =>
                {
                    elsewhere.push(mention);
                    continue;
                }
                _ => &mut possible,
            };
            places.push(mention.place);
        }
        for (group, places) in [(in_code, possible), (Group::OtherFiles, other_files)] {
            if !places.is_empty() {
                self.add(group, places)?;
            }
        }

        let mut unlisted: Vec<Use> = Vec::new();
        let mut counts = [0; 3];
        let minor = [(Group::Prose, prose), (Group::Documents, documents), (Group::Bulk, bulk)];
        for (count, (group, places)) in counts.iter_mut().zip(minor) {
            let has_answer = has_target || self.answer.lists.len() > lists_before;
            if places.len() > MAX_MINOR_PLACES && has_answer && !self.all {
                *count = places.len();
                unlisted.extend(places);
            } else if !places.is_empty() {
                self.add(group, places)?;
            }
        }
        let mut meanings = (!elsewhere.is_empty())
            .then(|| OtherMeanings::count(name, elsewhere.iter().map(|it| &it.meaning)));
        let places = elsewhere.into_iter().map(|it| it.place);
        match meanings.take_if(|_| self.all) {
            Some(meanings) => self.add(Group::Elsewhere(meanings), places.collect())?,
            None => unlisted.extend(places),
        }
        if !unlisted.is_empty() {
            let [in_comments, in_documents, in_bulk] = counts;
            let note = Note::UnlistedPlaces {
                name: name.into(),
                elsewhere: meanings,
                in_prose: in_comments + in_documents,
                in_bulk,
            };
            self.answer.counted.push(Counted { note, files: lines_by_file(unlisted) });
        }
        Ok(())
    }
}

/// Tests come last.
fn lines_by_file(mut places: Vec<Use>) -> Vec<(String, usize)> {
    places.sort_by(|a, b| (a.file.is_test, a.path(), a.line).cmp(&(b.file.is_test, b.path(), b.line)));
    places.dedup_by(|a, b| a.line == b.line && a.path() == b.path());
    grouped(&places, |it| it.path()).into_iter().map(|(path, lines)| (path.to_owned(), lines.len())).collect()
}
