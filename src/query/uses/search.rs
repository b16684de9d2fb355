//! Sorts every place that has a name into the lists of the answer.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::answer::{Group, List, Place, Uses};
use super::meaning::{Meaning, OtherMeanings};
use super::mentions::{Mention, mentions};
use crate::project::Unreadable;
use crate::query::code::Code;
use crate::query::conventions;
use crate::query::lookup::{Selector, last_part};
use crate::query::note::Note;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::query::usage::{IndirectUses, Use};
use crate::syntax::model::outline::Kind;
use crate::syntax::model::references::Role;
use crate::util::groups::grouped;

/// If a name has more definitions than this, the asker has to choose.
const MAX_DEFINITIONS: usize = 3;
/// A name that is in prose more often than this is an everyday word, and those places are only counted.
const MAX_PROSE_PLACES: usize = 10;

/// `inside` keeps to one file or folder. `all` adds the places that mean something else, and all those in prose.
pub fn uses(code: &Code, symbols: &[String], inside: Option<&str>, all: bool) -> Result<Uses> {
    let mut search = Search {
        code,
        scope: code.scope(inside)?,
        all,
        answer: Uses::default(),
        listed: FxHashSet::default(),
        unreadable: BTreeSet::new(),
    };
    for wanted in symbols {
        search.add_symbol(&Selector::parse(wanted.trim()))?;
    }
    let Search { mut answer, mut unreadable, scope, .. } = search;
    unreadable.retain(|file| Path::new(&file.path).starts_with(&scope));
    if !unreadable.is_empty() {
        answer.closing_notes.push(Note::UnreadableFiles(unreadable.into_iter().collect()));
    }
    answer.closing_notes.extend(code.lookup_notes(answer.is_empty()));
    Ok(answer)
}

struct Search<'a> {
    code: &'a Code,
    /// The file or folder to keep to, from the root.
    scope: String,
    all: bool,
    answer: Uses,
    /// The path and the byte of each place that is in a list already, for the name at hand.
    listed: FxHashSet<(String, u32)>,
    /// The files whose text could not be searched.
    unreadable: BTreeSet<Unreadable>,
}

impl Search<'_> {
    fn is_in_scope(&self, place: &Use) -> bool {
        Path::new(place.path()).starts_with(&self.scope)
    }

    fn is_still_to_list(&self, place: &Use) -> bool {
        self.is_in_scope(place) && !self.listed.contains(&(place.path().to_owned(), place.byte))
    }

    fn add_list(&mut self, group: Group, mut uses: Vec<Use>) -> Result<()> {
        uses.sort_by_key(|it| it.file.is_test);
        let mut places = Vec::new();
        for at in uses {
            self.listed.insert((at.path().to_owned(), at.byte));
            places.push(Place { text: self.code.text(&at.file)?, at });
        }
        self.answer.lists.push(List { group, places });
        Ok(())
    }

    fn add_symbol(&mut self, selector: &Selector<'_>) -> Result<()> {
        let mut found = self.code.lookup(selector)?;
        let outside_tests = found.iter().filter(|it| !it.first().is_test()).count();
        if found.len() > MAX_DEFINITIONS && (1..=MAX_DEFINITIONS).contains(&outside_tests) {
            found.truncate(outside_tests);
        }
        let is_ambiguous = found.len() > MAX_DEFINITIONS;
        if is_ambiguous && !self.all {
            let candidates: Vec<Symbol> = found.iter().map(|it| it.first().clone()).collect();
            self.answer.candidates.extend(candidates.iter().cloned());
            self.answer.notes.push(Note::TooManyDefinitions { wanted: selector.written.into(), candidates });
            return Ok(());
        }

        // There may be two names, as `fetch` also finds the private `#fetch`.
        let mut names: BTreeSet<&str> = found.iter().filter_map(|it| it.first().own_name()).collect();
        if names.is_empty() {
            let name = last_part(&selector.name);
            ensure!(!name.is_empty(), "give the name of a symbol");
            names.insert(name);
        }
        let lists_before = self.answer.lists.len();
        for name in names {
            let mut definitions = Vec::new();
            if !is_ambiguous {
                let with_name = found.iter().filter(|it| it.first().own_name() == Some(name));
                definitions = with_name.map(OverloadSet::with_those_called_alike).collect();
            }
            self.add_name(selector, name, &definitions)?;
        }
        if self.answer.lists.len() == lists_before {
            self.answer.notes.push(self.code.explain_miss(selector)?);
        }
        Ok(())
    }

    /// Lists what the index has resolved to the definitions, and then accounts for every other place with the name.
    fn add_name(&mut self, selector: &Selector<'_>, name: &str, definitions: &[OverloadSet]) -> Result<()> {
        self.listed.clear();
        for overloads in definitions {
            self.add_resolved(overloads)?;
        }
        if !conventions::is_identifier(name) {
            return Ok(());
        }
        // The search of the text never opens a withheld file. Asking the index has the places there counted.
        self.code.unresolved_uses(name)?;

        let word = conventions::as_called(name);
        let indexed = self.code.index.search_indexed(word);
        self.unreadable.extend(indexed.unreadable);
        let mut mentions = mentions(self.code, word, &indexed.paths)?;
        mentions.retain(|it| match &it.meaning {
            Meaning::Definition(symbol) => !definitions.iter().any(|overloads| overloads.contains(symbol)),
            _ => true,
        });
        let has_fields = self.add_fields(selector, name, !definitions.is_empty(), &mentions)?;
        mentions.retain(|it| self.is_still_to_list(&it.place));
        if definitions.iter().any(|it| is_implemented_implicitly(it.first())) {
            self.add_possible_implementations(&mut mentions)?;
        }
        self.add_remaining(name, has_fields || !definitions.is_empty(), mentions)?;

        let unindexed = self.code.index.search_unindexed(name);
        self.unreadable.extend(unindexed.unreadable);
        if !unindexed.paths.is_empty() {
            let paths = unindexed.paths.into_iter().map(str::to_owned).collect();
            self.answer.notes.push(Note::InUnindexedFiles { name: name.into(), paths });
        }
        Ok(())
    }

    fn add_resolved(&mut self, overloads: &OverloadSet) -> Result<()> {
        let symbol = overloads.first();
        let mut usage = self.code.usage(overloads)?;
        usage.direct.retain(|it| self.is_in_scope(it));
        let can_be_told_apart = overloads.0.len() > OverloadSet::called_alike(symbol).0.len();
        let group = Group::Definition {
            symbol: symbol.clone(),
            overloads: if can_be_told_apart { Some(overloads.0.len()) } else { None },
            withheld: usage.withheld,
        };
        self.add_list(group, usage.direct)?;
        for IndirectUses { through, mut uses } in usage.indirect {
            uses.retain(|it| self.is_still_to_list(it));
            let group = if symbol.is_constructor() {
                Group::Constructed(through)
            } else {
                Group::Overridden(through)
            };
            self.add_list(group, uses)?;
        }
        Ok(())
    }

    /// Lists the fields and variants that the asker may mean. Returns whether there are any.
    fn add_fields(
        &mut self,
        selector: &Selector<'_>,
        name: &str,
        has_definition: bool,
        mentions: &[Mention],
    ) -> Result<bool> {
        let of_fields = mentions.iter().filter_map(|it| match &it.meaning {
            Meaning::Field(owner) => Some((owner, &it.place)),
            _ => None,
        });
        let by_owner = grouped(of_fields, |(owner, _)| *owner);
        let is_bare_name = selector.path.is_none() && selector.name == name;
        if has_definition && (!is_bare_name || by_owner.len() > MAX_DEFINITIONS) {
            return Ok(false);
        }
        let paths = selector.path.map(|path| self.code.paths_matching(path));
        let mut has_fields = false;
        for (owner, places) in by_owner {
            let has_name =
                format!(".{}.{name}", owner.qualified_name()).ends_with(&format!(".{}", selector.name));
            let has_path = paths.as_ref().is_none_or(|paths| paths.contains(&owner.path()));
            if !has_name || !has_path {
                continue;
            }
            let mut uses: Vec<Use> = places.into_iter().map(|(_, place)| place.clone()).collect();
            let in_owner =
                uses.iter().find(|it| it.path() == owner.path() && owner.bytes().contains(&it.byte));
            let group =
                Group::Field { owner: owner.clone(), name: name.into(), line: in_owner.map(|it| it.line) };
            uses.retain(|it| self.is_still_to_list(it));
            self.add_list(group, uses)?;
            has_fields = true;
        }
        Ok(has_fields)
    }

    /// Takes the definitions of methods out of `mentions`, and lists them.
    fn add_possible_implementations(&mut self, mentions: &mut Vec<Mention>) -> Result<()> {
        let defines_method = |it: &mut Mention| {
            it.place.role == Role::Definition
                && matches!(&it.meaning, Meaning::Definition(symbol) if symbol.is_member())
        };
        let methods: Vec<Use> = mentions.extract_if(.., defines_method).map(|it| it.place).collect();
        if !methods.is_empty() {
            self.add_list(Group::PossibleImplementations, methods)?;
        }
        Ok(())
    }

    /// Lists or counts the places that are in no list yet. Without a target, which is a definition or a field, no
    /// place can be said to mean something else, so all those in code are listed.
    fn add_remaining(&mut self, name: &str, has_target: bool, mentions: Vec<Mention>) -> Result<()> {
        let mut unresolved = Vec::new();
        let mut prose = Vec::new();
        let mut elsewhere = Vec::new();
        for mention in mentions {
            match mention.meaning {
                Meaning::Prose => prose.push(mention.place),
                Meaning::Definition(_) | Meaning::Field(_) | Meaning::Other if has_target => {
                    elsewhere.push(mention)
                }
                _ => unresolved.push(mention.place),
            }
        }
        if !unresolved.is_empty() {
            let group =
                if has_target { Group::Unresolved } else { Group::NoDefinition { name: name.into() } };
            self.add_list(group, unresolved)?;
        }

        let mut unlisted_prose = 0;
        if prose.len() > MAX_PROSE_PLACES && !self.all && !self.answer.is_empty() {
            unlisted_prose = prose.len();
        } else if !prose.is_empty() {
            self.add_list(Group::Prose, prose)?;
        }

        let mut unlisted_meanings = None;
        if !elsewhere.is_empty() {
            let meanings = OtherMeanings::count(name, elsewhere.iter().map(|it| &it.meaning));
            if self.all {
                self.add_list(
                    Group::Elsewhere(meanings),
                    elsewhere.into_iter().map(|it| it.place).collect(),
                )?;
            } else {
                unlisted_meanings = Some(meanings);
            }
        }
        if unlisted_meanings.is_some() || unlisted_prose > 0 {
            self.answer.notes.push(Note::UnlistedPlaces {
                name: name.into(),
                elsewhere: unlisted_meanings,
                in_prose: unlisted_prose,
            });
        }
        Ok(())
    }
}

/// Whether it is a method of an interface that a type can implement without naming it.
fn is_implemented_implicitly(symbol: &Symbol) -> bool {
    symbol.parent().is_some_and(|it| it.is_kind(|kind| kind == Kind::Interface))
        && symbol.language().names.no_overrides
}
