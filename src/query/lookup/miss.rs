//! Why a lookup found nothing, and what the asker may have meant.

use std::cmp::Reverse;

use anyhow::Result;

use super::paths::AtPath;
use super::sections;
use super::selector::{Selector, last_part};
use crate::lang::file_type::Level;
use crate::project::Unopened;
use crate::query::code::Code;
use crate::query::find;
use crate::query::note::Note;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::util::text::terms;

const NEAREST_SYMBOLS: usize = 5;

impl Note {
    /// `wanted` is all that was asked for, and `path` the part of it that names a file.
    pub(in crate::query) fn of_unopened(wanted: &str, path: &str, why: Unopened) -> Self {
        let path = path.to_owned();
        match why {
            Unopened::Missing => Self::NoSuchFile { path },
            Unopened::Withheld => Self::NameWithheld { wanted: wanted.into() },
            Unopened::Secrets => Self::SecretFile { path },
            Unopened::NotListed => Self::FileNotListed { path },
            Unopened::Unreadable(reason) => Self::FileUnreadable { path, reason },
        }
    }
}

impl Code {
    pub(in crate::query) fn explain_miss(&self, selector: &Selector<'_>) -> Result<Note> {
        let wanted = selector.written.to_owned();
        if self.is_withheld(selector)? {
            return Ok(Note::NameWithheld { wanted });
        }
        let path = selector.path.unwrap_or(selector.written);
        if self.paths_matching(path).is_empty() {
            match self.at_path(path)? {
                AtPath::File(file) if file.level == Level::Sections && selector.path.is_some() => {
                    let others = sections::resembling(&file, &selector.name);
                    return Ok(Note::NoSuchSection {
                        wanted: selector.name.clone(),
                        path: file.path.clone(),
                        others,
                    });
                }
                AtPath::File(file) if file.level == Level::Text && selector.path.is_some() => {
                    let (wanted, path) = (selector.name.clone(), file.path.clone());
                    return Ok(match self.index.doubt(&file) {
                        Some(cause) => Note::DefinitionsUnknown { wanted, path, cause },
                        None => Note::NoSuchSection { wanted, path, others: Vec::new() },
                    });
                }
                AtPath::File(_) => {}
                AtPath::Several(paths) => return Ok(Note::AmbiguousPath { wanted: path.into(), paths }),
                AtPath::Nothing(Unopened::Missing) if selector.path.is_none() && !wanted.contains('/') => {}
                AtPath::Nothing(why) => return Ok(Note::of_unopened(selector.written, path, why)),
            }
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
