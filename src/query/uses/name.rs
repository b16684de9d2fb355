//! Sorts every place that has a name into the lists of the answer.

use std::collections::BTreeSet;

use anyhow::Result;

use super::answer::Group;
use super::lists::Lists;
use crate::query::conventions;
use crate::query::lookup::{Selector, last_part};
use crate::query::meaning::Meaning;
use crate::query::mentions::Mention;
use crate::query::note::Note;
use crate::query::symbol::{OverloadSet, Symbol};
use crate::query::usage::{IndirectUses, Use};
use crate::syntax::model::mentions::Role;
use crate::syntax::model::outline::Kind;
use crate::util::groups::grouped;

/// If a name has more definitions than this, those in tests and in SQL are answered for only if there is no other.
const FEW_DEFINITIONS: usize = 3;
/// With more than this, its places share one list.
const MAX_DEFINITIONS: usize = 12;

/// `found` has the definitions that the selector means.
pub fn add(lists: &mut Lists<'_>, selector: &Selector<'_>, found: Vec<OverloadSet>) -> Result<()> {
    // `fetch` also finds the private `#fetch`, and a search for the one finds the other.
    let asks_for_private = conventions::looks_private(last_part(&selector.name));
    let name_of = |set: &OverloadSet| {
        let own = set.first().own_name()?;
        Some(if asks_for_private { own } else { conventions::without_private_mark(own) }.to_owned())
    };
    let mut names: BTreeSet<String> = found.iter().filter_map(name_of).collect();
    if names.is_empty() {
        names.insert(last_part(&selector.name).into());
    }
    for name in names {
        let with_name = found.iter().filter(|it| name_of(it).as_ref() == Some(&name));
        lists.listed.clear();
        add_name(lists, selector, &name, with_name.map(OverloadSet::with_those_called_alike).collect())?;
    }
    Ok(())
}

/// Lists what the index has resolved to the definitions, and then accounts for every other place with the name.
fn add_name(
    lists: &mut Lists<'_>,
    selector: &Selector<'_>,
    name: &str,
    mut definitions: Vec<OverloadSet>,
) -> Result<()> {
    let mut mentions = Vec::new();
    if let Some(word) = conventions::word_for(name) {
        // The search of the text never opens a withheld file. Asking the index has the places there counted.
        lists.code.unresolved_uses(name)?;
        mentions = lists.mentions(word, |_| true)?;
    }
    let mut fields = fields(lists, selector, name, !definitions.is_empty(), &mentions);
    if definitions.len() + fields.len() > FEW_DEFINITIONS {
        keep_to_main(&mut definitions, &mut fields);
    }
    if definitions.len() > MAX_DEFINITIONS {
        let candidates: Vec<Symbol> = definitions.drain(..).map(|it| it.first().clone()).collect();
        lists.answer.candidates.extend(candidates.iter().cloned());
        lists.answer.notes.push(Note::TooManyDefinitions { wanted: selector.written.into(), candidates });
        fields.clear();
    } else if fields.len() > MAX_DEFINITIONS {
        fields.clear();
    }

    let has_target = !definitions.is_empty() || !fields.is_empty();
    add_other_spellings(lists, name, &definitions, &mut fields, &mut mentions)?;
    let targets: Vec<Symbol> = definitions
        .iter()
        .map(OverloadSet::first)
        .chain(fields.iter().map(|(owner, _)| owner))
        .cloned()
        .collect();
    for Mention { place, meaning } in &mut mentions {
        if *meaning == Meaning::Unresolved && has_target && !targets.iter().any(|it| place.can_mean(it)) {
            *meaning = Meaning::InOtherLanguage;
        }
    }
    lists.answer.add_unlinked(&targets);
    for overloads in &definitions {
        let is_its_own = |it: &mut Mention| matches!(&it.meaning, Meaning::Definition(symbol) if overloads.contains(symbol));
        add_resolved(lists, overloads, mentions.extract_if(.., is_its_own).map(|it| it.place).collect())?;
    }
    for (owner, mut uses) in fields {
        // What declares it may itself be unresolved, as Ruby's `attr_reader :size` is.
        let unresolved = mentions.iter().filter(|it| it.meaning == Meaning::Unresolved).map(|it| &it.place);
        let is_in_owner = |it: &&Use| it.path() == owner.path() && owner.bytes().contains(&it.byte);
        let line = uses.iter().chain(unresolved).filter(is_in_owner).map(|it| it.line).min();
        uses.retain(|it| lists.is_still_to_list(it));
        lists.add(Group::Field { owner, name: name.into(), line }, uses)?;
    }
    mentions.retain(|it| lists.is_still_to_list(&it.place));
    if definitions.iter().any(|it| is_implemented_implicitly(it.first())) {
        add_possible_implementations(lists, &mut mentions)?;
    }
    let in_code = if has_target { Group::Unresolved } else { Group::NoDefinition { name: name.into() } };
    lists.add_remaining(name, in_code, has_target, mentions)
}

/// Adds the places that have an accessor's name or a tag instead, and are resolved to a field or not at all.
fn add_other_spellings(
    lists: &mut Lists<'_>,
    name: &str,
    definitions: &[OverloadSet],
    fields: &mut [(Symbol, Vec<Use>)],
    mentions: &mut Vec<Mention>,
) -> Result<()> {
    let owners = definitions.iter().map(OverloadSet::first).chain(fields.iter().map(|(owner, _)| owner));
    let words: BTreeSet<String> = owners.flat_map(|it| conventions::other_spellings(it, name)).collect();
    for word in words {
        for mention in lists.mentions(&word, |_| true)? {
            // A class of CSS may be spelt as a tag is.
            let text = lists.code.text(&mention.place.file)?;
            let is_meant = !word.contains('-') || text.whole[..mention.place.byte as usize].ends_with('<');
            match &mention.meaning {
                Meaning::Unresolved | Meaning::InOtherFile if is_meant => mentions.push(mention),
                Meaning::Field(owner)
                    if let Some((_, uses)) = fields.iter_mut().find(|(it, _)| it == owner) =>
                {
                    uses.push(mention.place);
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// Drops test doubles and the like, if the product's own code has a definition or a field of the name.
fn keep_to_main(definitions: &mut Vec<OverloadSet>, fields: &mut Vec<(Symbol, Vec<Use>)>) {
    let is_outside_tests = |it: &Symbol| !it.is_test();
    let is_code = |it: &Symbol| !it.is_beside_code();
    for is_main in [is_outside_tests, is_code] {
        if definitions
            .iter()
            .map(OverloadSet::first)
            .chain(fields.iter().map(|(owner, _)| owner))
            .any(is_main)
        {
            definitions.retain(|it| is_main(it.first()));
            fields.retain(|(owner, _)| is_main(owner));
        }
    }
}

/// `written` has the places in the text that mean one of the overloads.
fn add_resolved(lists: &mut Lists<'_>, overloads: &OverloadSet, mut written: Vec<Use>) -> Result<()> {
    let symbol = overloads.first();
    let mut usage = lists.code.usage(overloads)?;
    let routes = lists.code.routes_to(symbol, &usage)?;
    for route in &routes {
        let is_there = |it: &Use| it.path() == route.file.path && route.bytes.contains(&it.byte);
        if !usage.direct.iter().any(is_there) {
            // A string in the declaration may have the handler's name, and is then no longer unresolved.
            let named = usage.unresolved.iter().find(|it| is_there(it)).map(|it| (it.byte, it.line));
            let (byte, line) = named.unwrap_or((route.bytes.start, *route.lines.start()));
            usage.direct.push(Use { file: route.file.clone(), byte, line, role: Role::Route });
        }
    }
    usage.direct.retain(|it| lists.is_in_scope(it));
    // The heading stands for the first definition. The others' names are listed, as a rename must reach them too.
    let first_line = symbol.definition().map(|it| it.line);
    let direct: BTreeSet<(&str, u32)> = usage.direct.iter().map(|it| (it.path(), it.byte)).collect();
    written.retain(|it| {
        let is_heading =
            it.role == Role::Definition && it.path() == symbol.path() && Some(it.line) == first_line;
        !is_heading && !direct.contains(&(it.path(), it.byte))
    });
    usage.direct.extend(written);
    let can_be_told_apart = overloads.0.len() > OverloadSet::called_alike(symbol).0.len();
    let group = Group::Definition {
        symbol: symbol.clone(),
        overloads: if can_be_told_apart { Some(overloads.0.len()) } else { None },
        routes: routes.iter().map(|route| route.title()).collect(),
        withheld: usage.withheld,
    };
    lists.add(group, usage.direct)?;
    for IndirectUses { through, mut uses } in usage.indirect {
        uses.retain(|it| lists.is_still_to_list(it));
        lists.add(
            if symbol.is_constructor() { Group::Constructed(through) } else { Group::Overridden(through) },
            uses,
        )?;
    }
    Ok(())
}

/// The types whose field or variant the asker may mean, each with its places.
fn fields(
    lists: &Lists<'_>,
    selector: &Selector<'_>,
    name: &str,
    has_definition: bool,
    mentions: &[Mention],
) -> Vec<(Symbol, Vec<Use>)> {
    let is_bare_name = selector.path.is_none() && selector.name == name;
    if has_definition && !is_bare_name {
        return Vec::new();
    }
    let paths = selector.path.map(|path| lists.code.paths_matching(path));
    let is_meant = |owner: &Symbol| {
        format!(".{}.{name}", owner.qualified_name()).ends_with(&format!(".{}", selector.name))
            && paths.as_ref().is_none_or(|paths| paths.contains(&owner.path()))
    };
    let of_fields = mentions.iter().filter_map(|it| match &it.meaning {
        Meaning::Field(owner) => Some((owner, &it.place)),
        _ => None,
    });
    let by_owner = grouped(of_fields, |(owner, _)| *owner).into_iter().filter(|(owner, _)| is_meant(owner));
    by_owner
        .map(|(owner, all)| (owner.clone(), all.into_iter().map(|(_, place)| place.clone()).collect()))
        .collect()
}

/// Takes the definitions of methods out of `mentions`, and lists them.
fn add_possible_implementations(lists: &mut Lists<'_>, mentions: &mut Vec<Mention>) -> Result<()> {
    let defines_method = |it: &mut Mention| {
        it.place.role == Role::Definition
            && matches!(&it.meaning, Meaning::Definition(symbol) if symbol.is_member())
    };
    let methods: Vec<Use> = mentions.extract_if(.., defines_method).map(|it| it.place).collect();
    if !methods.is_empty() {
        lists.add(Group::PossibleImplementations, methods)?;
    }
    Ok(())
}

/// Whether it is a method of an interface that a type can implement without naming it.
fn is_implemented_implicitly(symbol: &Symbol) -> bool {
    symbol.parent().is_some_and(|it| it.is_kind(|kind| kind == Kind::Interface))
        && symbol.language().names.no_overrides
}
