//! `press uses`: every use of a definition, and then every place with its name that may be one.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::code::Code;
use super::lookup::{self, Named};
use super::mentions::Sense;
use super::places::{Section, Status, Uses};
use super::symbol::Symbol;
use super::usage::Use;
use super::{Answer, grouped, some_of};
use crate::syntax::model::outline::Kind;
use crate::syntax::model::references::Role;
use crate::util::text::{counted, echo, is_word_part};

/// With more definitions of the name than this, the asker has to choose.
const MAX_DEFINITIONS: usize = 3;
const OTHERS_NAMED: usize = 6;
/// More mentions in prose than this are of an everyday word, and are only counted.
const MAX_PROSE_LINES: usize = 10;

struct Search<'a> {
    code: &'a Code,
    /// Only the uses in this file or folder, from the root.
    inside: String,
    all: bool,
    answer: Uses,
    /// The places that are accounted for, of the name at hand.
    listed: FxHashSet<(String, u32)>,
}

/// `inside` keeps to one file or folder. `all` adds the places that mean something else, and all those in prose.
pub fn uses(code: &Code, symbols: &[String], inside: Option<&str>, all: bool) -> Result<Uses> {
    let inside = code.folder_named(inside)?;
    let mut search =
        Search { code, inside, all, answer: Uses::new(code.audience), listed: FxHashSet::default() };
    symbols.iter().try_for_each(|wanted| search.add_symbol(wanted.trim()))?;
    let mut answer = search.answer;
    answer.closing_notes.extend(code.withheld_note());
    answer.closing_notes.extend(code.unindexed_note().filter(|_| !answer.is_found()));
    Ok(answer)
}

fn place_key(place: &Use) -> (String, u32) {
    (place.file.path.clone(), place.byte)
}

/// Whether it is the member of an interface that a type implements without naming it.
fn is_met_unsaid(symbol: &Symbol) -> bool {
    symbol.parent().is_some_and(|it| it.is_kind(|kind| kind == Kind::Interface))
        && symbol.language().names.no_overrides
}

/// `12 calls, 3 imports`
fn by_role(uses: &[Use]) -> String {
    let mut roles = grouped(uses, |it| it.role);
    roles.sort_by_key(|(role, _)| *role);
    let noun = |role: Role| match role {
        Role::Call => "call",
        Role::Undecided => "undecided call",
        Role::Value => "value",
        Role::Type => "type",
        Role::Decorator => "decorator",
        Role::Base => "subtype",
        Role::Override => "override",
        Role::Declaration => "declaration",
        Role::Import => "import",
        Role::String => "string",
        Role::Definition => "definition",
    };
    roles.iter().map(|(role, uses)| counted(uses.len(), noun(*role))).collect::<Vec<_>>().join(", ")
}

impl Search<'_> {
    fn is_wanted(&self, place: &Use) -> bool {
        Path::new(&place.file.path).starts_with(&self.inside) && !self.listed.contains(&place_key(place))
    }

    fn add(
        &mut self,
        status: Status,
        heading: String,
        target: Option<(String, Option<Symbol>)>,
        mut places: Vec<Use>,
    ) -> Result<()> {
        self.listed.extend(places.iter().map(place_key));
        places.sort_by_key(|place| place.file.is_test);
        let with_text = |place: Use| Ok((place.clone(), self.code.text(&place.file)?));
        let places = places.into_iter().map(with_text).collect::<Result<_>>()?;
        self.answer.sections.push(Section { status, heading, target, places });
        Ok(())
    }

    fn add_symbol(&mut self, wanted: &str) -> Result<()> {
        let mut found = self.code.named(wanted)?;
        let in_code = found.iter().filter(|it| !it.first().is_test()).count();
        if found.len() > MAX_DEFINITIONS && (1..=MAX_DEFINITIONS).contains(&in_code) {
            found.truncate(in_code);
        }
        let is_ambiguous = found.len() > MAX_DEFINITIONS;
        if is_ambiguous && !self.all {
            let (count, choices) =
                (counted(found.len(), "definition"), lookup::candidates(&found, self.code.audience));
            let note = format!(
                "{} has {count}. Ask by Type.name or path:name, or add {}:{choices}",
                echo(wanted),
                self.code.audience.switch("all")
            );
            self.answer.notes.push(note);
            self.answer.candidates.extend(found);
            return Ok(());
        }
        let written = lookup::split(wanted).1;
        let own_name = |it: &Named| it.first().definition().map(|it| it.name.clone());
        let mut names: Vec<String> = found.iter().filter_map(own_name).collect();
        names.sort();
        names.dedup();
        if names.is_empty() {
            ensure!(!lookup::last_part(&written).is_empty(), "give the name of a symbol");
            names.push(lookup::last_part(&written).into());
        }
        let sections = self.answer.sections.len();
        // A name may also have found its private form, with a `#`.
        for name in names {
            let same = found.iter().filter(|it| !is_ambiguous && own_name(it).as_ref() == Some(&name));
            self.add_name(wanted, &name, &same.map(Named::completed).collect::<Vec<_>>())?;
        }
        if self.answer.sections.len() == sections {
            self.answer.notes.push(self.code.miss(wanted)?);
        }
        Ok(())
    }

    fn add_name(&mut self, wanted: &str, name: &str, definitions: &[Named]) -> Result<()> {
        self.listed.clear();
        definitions.iter().try_for_each(|named| self.add_resolved(named))?;
        if !name.contains(|letter: char| !letter.is_numeric() && (is_word_part(letter) || letter == '$')) {
            return Ok(());
        }
        // This counts the ones that are withheld.
        self.code.unresolved(name)?;
        let mut mentions = self.code.mentions(name)?;
        let is_own_name = |sense: &Sense| matches!(sense, Sense::Definition(it) if definitions.iter().any(|named| named.0.contains(it)));
        mentions.retain(|(_, sense)| !is_own_name(sense));
        let has_fields = self.add_fields(wanted, name, !definitions.is_empty(), &mentions)?;
        mentions.retain(|(place, _)| self.is_wanted(place));
        if definitions.iter().any(|named| is_met_unsaid(named.first())) {
            let is_method =
                |(_, sense): &mut (Use, Sense)| matches!(sense, Sense::Definition(it) if it.is_member());
            let methods = mentions.extract_if(.., |it| it.0.role == Role::Definition && is_method(it));
            let methods: Vec<Use> = methods.map(|(place, _)| place).collect();
            let heading = format!(
                "[press: unresolved: {} of this name may implement it]",
                counted(methods.len(), "method")
            );
            if !methods.is_empty() {
                self.add(Status::Unresolved, heading, None, methods)?;
            }
        }
        self.add_rest(name, has_fields || !definitions.is_empty(), mentions)?;
        self.answer.notes.extend(self.code.unindexed_mentions(name));
        Ok(())
    }

    fn add_resolved(&mut self, named: &Named) -> Result<()> {
        let (mut usage, symbol) = (self.code.usage(named)?, named.first());
        usage.direct.retain(|it| Path::new(&it.file.path).starts_with(&self.inside));
        let total = match (by_role(&usage.direct), usage.withheld) {
            (shown, 0) if shown.is_empty() => "no resolved uses".into(),
            (shown, 0) => shown,
            (shown, withheld) if shown.is_empty() => format!("{withheld} withheld"),
            (shown, withheld) => format!("{shown}, {withheld} withheld"),
        };
        let overloads = match named.0.len() > Named::exactly(symbol).0.len() {
            true => format!(" ({} overloads; ask for one by path:line)", named.0.len()),
            false => String::new(),
        };
        let heading = format!("{} {}{overloads}: {total}", symbol.place(), symbol.name());
        self.add(Status::Resolved, heading, Some((symbol.name(), Some(symbol.clone()))), usage.direct)?;
        for (through, mut uses) in usage.indirect {
            uses.retain(|it| self.is_wanted(it));
            let relation = if symbol.definition().is_some_and(|it| it.is_constructor) {
                "constructs"
            } else {
                "overrides"
            };
            let (name, count) = (through.name(), counted(uses.len(), "use"));
            let heading =
                format!("[press: it {relation} {name} {}, whose {count} may run it]", through.place());
            self.add(Status::Indirect, heading, Some((name, None)), uses)?;
        }
        Ok(())
    }

    /// Lists the fields and variants that the asker may mean. Returns whether there are any.
    fn add_fields(
        &mut self,
        wanted: &str,
        name: &str,
        has_definition: bool,
        mentions: &[(Use, Sense)],
    ) -> Result<bool> {
        let fields = mentions.iter().filter_map(|(place, sense)| match sense {
            Sense::Field(owner) => Some((owner, place)),
            _ => None,
        });
        let mut fields = grouped(fields, |(owner, _)| *owner);
        let (path, written) = lookup::split(wanted);
        let is_bare = path.is_empty() && written == name;
        if has_definition && (!is_bare || fields.len() > MAX_DEFINITIONS) {
            return Ok(false);
        }
        let paths = (!path.is_empty()).then(|| self.code.paths(path));
        fields.retain(|(owner, _)| {
            let is_named = format!(".{}.{name}", owner.name()).ends_with(&format!(".{written}"));
            is_named && paths.as_ref().is_none_or(|paths| paths.contains(&owner.path()))
        });
        for (owner, places) in &fields {
            let is_declaration = |it: &&Use| it.file.path == owner.path() && owner.bytes().contains(&it.byte);
            let declared = places.iter().map(|(_, place)| *place).find(is_declaration);
            let place = declared.map_or(owner.place(), |it| format!("{}:{}", owner.path(), it.line));
            let places: Vec<Use> =
                places.iter().map(|(_, place)| (*place).clone()).filter(|it| self.is_wanted(it)).collect();
            let field = format!("{}.{name}", owner.name());
            let heading = format!("{place} {field}: {}", counted(places.len(), "place"));
            self.add(Status::Resolved, heading, Some((field, None)), places)?;
        }
        Ok(!fields.is_empty())
    }

    /// With nothing to tell them from, all the places in code are listed.
    fn add_rest(&mut self, name: &str, is_known: bool, mentions: Vec<(Use, Sense)>) -> Result<()> {
        let (mut unresolved, mut prose, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
        for (place, sense) in mentions {
            match sense {
                Sense::Prose => prose.push(place),
                Sense::Definition(_) | Sense::Field(_) | Sense::Other if is_known => {
                    elsewhere.push((place, sense))
                }
                _ => unresolved.push(place),
            }
        }
        if !unresolved.is_empty() {
            let count = counted(unresolved.len(), "place");
            let heading = match is_known {
                true => format!("[press: unresolved: {count} with this name, which may or may not be uses]"),
                false => format!(
                    "[press: unresolved: no one definition fits, so these are all {count} in code with the name {}]",
                    echo(name)
                ),
            };
            self.add(Status::Unresolved, heading, None, unresolved)?;
        }
        let mut unlisted = Vec::new();
        if !elsewhere.is_empty() {
            unlisted.push(format!(
                "{} resolved to something else ({})",
                elsewhere.len(),
                other_senses(name, &elsewhere)
            ));
        }
        let is_everyday = prose.len() > MAX_PROSE_LINES && !self.all && (is_known || self.answer.is_found());
        if is_everyday {
            unlisted.push(format!("{} in comments and text", prose.len()));
        } else if !prose.is_empty() {
            self.add(Status::Text, format!("[press: {} in comments and text]", prose.len()), None, prose)?;
        }
        match unlisted.first() {
            None => {}
            Some(others) if self.all => {
                let places = elsewhere.into_iter().map(|(place, _)| place).collect();
                self.add(Status::Elsewhere, format!("[press: {others}]"), None, places)?;
            }
            Some(_) => self.answer.notes.push(format!(
                "for {}, {} also lists {}",
                echo(name),
                self.code.audience.switch("all"),
                unlisted.join(", and ")
            )),
        }
        Ok(())
    }
}

/// `Order.total ×3, variables or the library ×2`
fn other_senses(name: &str, places: &[(Use, Sense)]) -> String {
    let mut senses = grouped(places, |(_, sense)| sense);
    senses.sort_by_key(|(_, places)| Reverse(places.len()));
    let described = |(sense, places): &(&Sense, Vec<_>)| match sense {
        Sense::Definition(other) if !other.is_member() => {
            format!("{}:{} ×{}", other.path(), other.name(), places.len())
        }
        Sense::Definition(other) => format!("{} ×{}", other.name(), places.len()),
        Sense::Field(owner) => format!("{}.{name} ×{}", owner.name(), places.len()),
        _ => format!("variables or the library ×{}", places.len()),
    };
    some_of(senses.iter().map(described), OTHERS_NAMED)
}
