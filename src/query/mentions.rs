//! Every place where a name is written as a whole word, and what it stands for there.
//!
//! The places come from the files' own text, and the index only says what each one means. So a form of syntax that
//! the index does not know cannot hide a use.

use std::rc::Rc;

use anyhow::Result;

use super::code::Code;
use super::conventions;
use super::coverage::Unsearched;
use super::meaning::Meaning;
use super::symbol::Symbol;
use super::usage::Use;
use crate::index::links::{Dispatch, Link, Links};
use crate::lang::file_type::Level;
use crate::lang::files::{self, Purpose};
use crate::project::{File, Holder};
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Folded;
use crate::util::text::is_word_part;

pub struct Mention {
    pub place: Use,
    pub meaning: Meaning,
}

impl Code {
    /// The mentions of each word in the files whose paths pass a test, by path and then in file order.
    pub(super) fn mentions(
        &self,
        words: &[&str],
        is_wanted: impl Fn(&str) -> bool,
        unsearched: &mut Unsearched,
    ) -> Result<Vec<Vec<Mention>>> {
        let search = self.index.search(words, is_wanted)?;
        unsearched.add(&search);
        let mut mentions: Vec<Vec<Mention>> = words.iter().map(|_| Vec::new()).collect();
        for Holder { file, purpose, places } in search.holders {
            let text = self.text(&file)?;
            let links = self.links(&file)?;
            for (word, at) in places {
                let mut byte = at as u32;
                let (role, meaning) = if file.level == Level::Links {
                    let (before, after) = (&text.whole[..at], &text.whole[at + words[word].len()..]);
                    if conventions::ends_with_private_mark(before) && links.has_name_at(byte - 1) {
                        byte -= 1;
                    }
                    self.meaning_in_code(
                        &links,
                        byte,
                        before.ends_with(is_word_part) || after.starts_with(is_word_part),
                    )?
                } else {
                    meaning_outside_code(&file, purpose, text.line_of(at), words[word])
                };
                let place = Use { file: file.clone(), byte, line: text.line_of(at), role };
                mentions[word].push(Mention { place, meaning });
            }
        }
        Ok(mentions)
    }

    /// For each word, its places in templates, settings and code that has no links. `source`, `uses` and `impact` all
    /// take these for possible uses.
    pub(super) fn in_other_files(
        &self,
        words: &[&str],
        unsearched: &mut Unsearched,
    ) -> Result<Vec<Vec<Use>>> {
        let may_use = |path: &str| !self.index.has_links(path) && files::purpose(path) == Purpose::Program;
        let places = |all: Vec<Mention>| {
            all.into_iter()
                .filter(|it| matches!(it.meaning, Meaning::InOtherFile | Meaning::Unresolved))
                .map(|it| it.place)
                .collect()
        };
        Ok(self.mentions(words, may_use, unsearched)?.into_iter().map(places).collect())
    }

    /// `is_joined` says that a letter outside ASCII makes it part of a longer word.
    fn meaning_in_code(&self, links: &Links, byte: u32, is_joined: bool) -> Result<(Role, Meaning)> {
        if is_joined {
            return Ok((Role::Value, if links.is_prose(byte) { Meaning::Prose } else { Meaning::Other }));
        }
        if let Some(link) = links.field(byte) {
            return Ok((link.role, self.meaning_of_link(links, link, Meaning::Field)?));
        }
        // The name of a method that overrides has two links. The one to the method itself is wanted.
        if let Some(link) = links.within(byte..byte + 1).iter().find(|link| link.role != Role::Override) {
            return Ok((link.role, self.meaning_of_link(links, link, Meaning::Definition)?));
        }
        let meaning = if links.is_other(byte) {
            Meaning::Other
        } else if links.is_prose(byte) {
            Meaning::Prose
        } else {
            Meaning::Unresolved
        };
        Ok((Role::Value, meaning))
    }

    /// `resolved` makes the meaning from the link's target.
    fn meaning_of_link(
        &self,
        links: &Links,
        link: &Link,
        resolved: fn(Symbol) -> Meaning,
    ) -> Result<Meaning> {
        let Some((path, key)) = links.target(link).filter(|_| link.dispatch != Dispatch::Open) else {
            return Ok(Meaning::Unresolved);
        };
        let target =
            self.index.file(path)?.and_then(|file| Some(Symbol::defined(&file, file.index_of(key)?)));
        Ok(target.map_or(Meaning::Other, resolved))
    }
}

fn meaning_outside_code(file: &Rc<File>, purpose: Purpose, line: u32, word: &str) -> (Role, Meaning) {
    let defines_it = |index: &u32| {
        let definition = file.outline.definition(*index);
        file.level == Level::Definitions && definition.line == line && definition.name == word
    };
    let is_comment =
        file.outline.folds.iter().any(|it| it.content == Folded::Comment && it.lines.contains(&line));
    match (file.outline.enclosing(line).filter(defines_it), purpose) {
        (Some(index), _) => (Role::Definition, Meaning::Definition(Symbol::defined(file, index))),
        (None, Purpose::Program) if file.is_code() && is_comment => (Role::Value, Meaning::Prose),
        (None, Purpose::Program) if file.is_code() => (Role::Value, Meaning::Unresolved),
        (None, Purpose::Program) => (Role::Value, Meaning::InOtherFile),
        (None, Purpose::Document) => (Role::Value, Meaning::InDocument),
        (None, Purpose::Bulk) => (Role::Value, Meaning::InBulk),
    }
}
