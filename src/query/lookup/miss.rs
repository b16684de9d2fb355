//! Why a lookup found nothing, and what the asker may have meant.

use std::cmp::Reverse;

use anyhow::Result;

use super::selector::{Selector, last_part};
use crate::query::code::Code;
use crate::query::find;
use crate::query::note::Note;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::util::text::terms;

const NEAREST_SYMBOLS: usize = 5;

impl Code {
    pub(in crate::query) fn explain_miss(&self, selector: &Selector<'_>) -> Result<Note> {
        let wanted = selector.written.to_owned();
        if self.is_withheld(selector)? {
            return Ok(Note::NameWithheld { wanted });
        }
        match selector.path {
            Some(path) if self.paths_matching(path).is_empty() => return Ok(self.explain_missing_file(path)),
            None if wanted.contains('/') || self.is_readable_file(&wanted) => {
                return Ok(self.explain_missing_file(&wanted));
            }
            _ => {}
        }
        if let Some((owner_name, member)) = selector.name.rsplit_once('.')
            && let Some(owner) = self.by_name(selector.path, owner_name)?.into_iter().find(|it| !it.is_test())
        {
            let members = self.members_resembling(&owner, member)?;
            if !members.is_empty() {
                return Ok(Note::NoSuchMember { wanted, owner, members });
            }
        }
        let nearest = find::nearest(self, &selector.name, last_part(&selector.name), NEAREST_SYMBOLS)?;
        Ok(Note::NoSuchSymbol { wanted, nearest })
    }

    /// Looks again, to see whether the read rules are what stood in the way.
    fn is_withheld(&self, selector: &Selector<'_>) -> Result<bool> {
        let count_matches = || {
            if selector.is_file() {
                Ok(self.paths_matching(selector.written).len())
            } else {
                Ok(self.lookup(selector)?.len())
            }
        };
        let (_, withheld) = self.index.counting_withheld(count_matches)?;
        Ok(withheld > 0)
    }

    fn explain_missing_file(&self, written: &str) -> Note {
        let path = written.to_owned();
        if self.is_readable_file(written) { Note::FileNotIndexed { path } } else { Note::NoSuchFile { path } }
    }

    /// The names of all a type's members. Those that share the most words with `wanted` come first.
    fn members_resembling(&self, owner: &Symbol, wanted: &str) -> Result<Vec<String>> {
        let mut members = owner.children();
        members.extend(self.usage(&OverloadSet::of(owner))?.outside_members(owner));
        let mut names: Vec<String> = members.iter().filter_map(Symbol::own_name).map(str::to_owned).collect();
        names.dedup();
        let words = terms(wanted);
        names.sort_by_cached_key(|name| {
            Reverse(terms(name).iter().filter(|word| words.contains(word)).count())
        });
        Ok(names)
    }
}
