//! `press uses`: every use of a definition, and then every place with its name that may be one.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::code::Code;
use super::lookup::{self, Named, echo};
use super::mentions::Sense;
use super::symbol::{Symbol, Text};
use super::usage::Use;
use super::{Answer, MAX_CHARS, grouped, length, note_lines, note_rows, some_of};
use crate::syntax::references::Role;
use crate::text::{abbreviate, counted, is_word_part};

/// With more definitions of the name than this, the asker has to choose.
const MAX_DEFINITIONS: usize = 3;
const OTHERS_NAMED: usize = 5;
/// More mentions in prose than this are of an everyday word, and are only counted.
const MAX_PROSE_LINES: usize = 10;
const MAX_LINE_BYTES: usize = 400;
/// Of the limit, for the files that get only line numbers or a count.
const BRIEF_CHARS: usize = 6_000;

struct Options {
    /// Only the uses in this file or folder, from the root.
    inside: String,
    /// Also the places that mean something else, and all those in prose.
    all: bool,
}

#[derive(Default)]
pub struct Uses {
    sections: Vec<Section>,
    /// The choices, where the name is too ambiguous to answer for.
    candidates: Vec<Named>,
    notes: Vec<String>,
}

/// With its file's text.
type Place = (Use, Rc<Text>);

struct Section {
    /// As the JSON names it.
    status: &'static str,
    heading: String,
    /// What the places are uses of.
    target: Option<Symbol>,
    places: Vec<Place>,
}

/// `inside` keeps to one file or folder. `all` adds the places that mean something else, and all those in prose.
pub fn uses(code: &Code, symbols: &[String], inside: Option<&str>, all: bool) -> Result<Uses> {
    let options = Options { inside: code.folder_named(inside)?, all };
    let mut answer = Uses::default();
    for wanted in symbols {
        let Uses { sections, candidates, notes } = of_one(code, wanted.trim(), &options)?;
        answer.sections.extend(sections);
        answer.candidates.extend(candidates);
        answer.notes.extend(notes);
    }
    answer.notes.extend(code.withheld_note());
    answer.notes.extend(code.unindexed_note().filter(|_| !answer.is_found()));
    Ok(answer)
}

fn of_one(code: &Code, wanted: &str, options: &Options) -> Result<Uses> {
    let mut found = code.named(wanted)?;
    let mut answer = Uses::default();
    if found.len() > MAX_DEFINITIONS && found.iter().any(|it| !it.first().is_test()) {
        let code_only: Vec<Named> = found.iter().filter(|it| !it.first().is_test()).cloned().collect();
        found = if code_only.len() <= MAX_DEFINITIONS { code_only } else { found };
    }
    if found.len() > MAX_DEFINITIONS && !options.all {
        let count = counted(found.len(), "definition");
        let choices = lookup::candidates(&found);
        answer.notes.push(format!(
            "{} has {count}. Ask by Type.name or path:name, or add --all:{choices}",
            echo(wanted)
        ));
        return Ok(Uses { candidates: found, ..answer });
    }
    let written = lookup::split(wanted).1;
    let name = found
        .first()
        .and_then(|it| it.first().definition())
        .map_or(lookup::last_part(&written), |it| &it.name);
    ensure!(!name.is_empty(), "give the name of a symbol");
    let name = name.to_owned();
    found.retain(|it| it.first().definition().is_some_and(|it| it.name == name));

    let mut search = Search { code, options, answer, listed: FxHashSet::default() };
    if found.len() > MAX_DEFINITIONS {
        found.clear();
    } else if found.is_empty() {
        search.answer.notes.push(code.miss(wanted)?);
    }
    for named in &found {
        search.add_resolved(named)?;
    }
    if name.contains(|letter: char| is_word_part(letter) && !letter.is_numeric()) {
        search.add_by_name(&name, !found.is_empty())?;
        search.answer.notes.extend(code.unindexed_mentions(&name));
    }
    Ok(search.answer)
}

struct Search<'a> {
    code: &'a Code,
    options: &'a Options,
    answer: Uses,
    /// The places that have been accounted for.
    listed: FxHashSet<(String, u32)>,
}

fn place_key(place: &Use) -> (String, u32) {
    (place.file.path.clone(), place.byte)
}

/// `12 calls, 3 imports`
fn by_role(uses: &[Use]) -> String {
    let mut roles = grouped(uses, |it| it.role);
    roles.sort_by_key(|(role, _)| *role);
    let noun = |role: Role| match role {
        Role::Call => "call",
        Role::Value => "value",
        Role::Type => "type",
        Role::Decorator => "decorator",
        Role::Base => "subtype",
        Role::Override => "override",
        Role::Import => "import",
        Role::String => "string",
        Role::Definition => "definition",
    };
    roles.iter().map(|(role, uses)| counted(uses.len(), noun(*role))).collect::<Vec<_>>().join(", ")
}

impl Search<'_> {
    fn is_inside(&self, place: &Use) -> bool {
        Path::new(&place.file.path).starts_with(&self.options.inside)
    }

    fn add(
        &mut self,
        status: &'static str,
        heading: String,
        target: Option<&Symbol>,
        mut places: Vec<Use>,
    ) -> Result<()> {
        self.listed.extend(places.iter().map(place_key));
        places.sort_by_key(|place| place.file.is_test);
        let with_text = |place: Use| Ok((place.clone(), self.code.text(&place.file)?));
        let places = places.into_iter().map(with_text).collect::<Result<_>>()?;
        self.answer.sections.push(Section { status, heading, target: target.cloned(), places });
        Ok(())
    }

    fn add_resolved(&mut self, named: &Named) -> Result<()> {
        let (mut usage, symbol) = (self.code.usage(named)?, named.first());
        usage.direct.retain(|it| self.is_inside(it));
        let total = if usage.direct.is_empty() { "no resolved uses".into() } else { by_role(&usage.direct) };
        self.add(
            "resolved",
            format!("{} {}: {total}", symbol.place(), symbol.name()),
            Some(symbol),
            usage.direct,
        )?;
        for (through, mut uses) in usage.indirect {
            uses.retain(|it| self.is_inside(it) && !self.listed.contains(&place_key(it)));
            let relation = if symbol.constructed().is_some() { "constructs" } else { "overrides" };
            let count = counted(uses.len(), "use");
            let heading = format!(
                "[press: it {relation} {} {}, whose {count} may run it]",
                through.name(),
                through.place()
            );
            self.add("indirect", heading, Some(&through), uses)?;
        }
        Ok(())
    }

    /// With no definition to tell them from, all the places in code are listed.
    fn add_by_name(&mut self, name: &str, has_definition: bool) -> Result<()> {
        // This counts the ones that are withheld.
        self.code.unresolved(name)?;
        let asked: Vec<Symbol> = self
            .answer
            .sections
            .iter()
            .filter(|it| it.status == "resolved")
            .flat_map(|it| &it.target)
            .flat_map(|it| Named::of(it).0)
            .collect();
        let (mut unresolved, mut prose, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
        for (place, sense) in self.code.mentions(name)? {
            match sense {
                _ if !self.is_inside(&place) || self.listed.contains(&place_key(&place)) => {}
                Sense::Definition(own) if asked.contains(&own) => {}
                Sense::Prose => prose.push(place),
                Sense::Definition(_) | Sense::Other if has_definition => elsewhere.push((place, sense)),
                _ => unresolved.push(place),
            }
        }
        if !unresolved.is_empty() {
            let count = counted(unresolved.len(), "place");
            let heading = match has_definition {
                true => format!("[press: unresolved: {count} with this name, which may or may not be uses]"),
                false => format!("[press: unresolved: all {count} in code with the name {}]", echo(name)),
            };
            self.add("unresolved", heading, None, unresolved)?;
        }
        let mut unlisted = Vec::new();
        if prose.len() > MAX_PROSE_LINES && !self.options.all {
            unlisted.push(format!("{} in comments and text", prose.len()));
        } else if !prose.is_empty() {
            self.add("text", format!("[press: {} in comments and text]", prose.len()), None, prose)?;
        }
        let mut senses = grouped(&elsewhere, |(_, sense)| sense.clone());
        senses.sort_by_key(|(_, places)| std::cmp::Reverse(places.len()));
        let described = senses.iter().map(|(sense, places)| match sense {
            Sense::Definition(other) => format!("{} ×{}", other.name(), places.len()),
            _ => format!("variables, fields or the library ×{}", places.len()),
        });
        let others =
            format!("{} resolved to something else ({})", elsewhere.len(), some_of(described, OTHERS_NAMED));
        if self.options.all && !elsewhere.is_empty() {
            self.add(
                "elsewhere",
                format!("[press: {others}]"),
                None,
                elsewhere.into_iter().map(|(it, _)| it).collect(),
            )?;
        } else if !elsewhere.is_empty() {
            unlisted.insert(0, others);
        }
        if !unlisted.is_empty() {
            self.answer.notes.push(format!(
                "for {}, --all also lists {}",
                echo(name),
                unlisted.join(", and ")
            ));
        }
        Ok(())
    }
}

/// One file's places, as search hits are shown.
fn hits(places: &[&Place]) -> String {
    let mut text = format!("{}\n", places[0].0.file.path);
    let (mut last_line, mut last_user) = (0, None);
    for (place, lines) in places {
        if std::mem::replace(&mut last_line, place.line) == place.line {
            continue;
        }
        let user = Some(place.user()).filter(|user| user.lines().is_some_and(|it| it.start() < it.end()));
        if user != last_user {
            text += &format!("… {}\n", user.as_ref().map_or(place.user().label(), Symbol::label));
            last_user = user;
        }
        let line = lines.line(place.line);
        text += &match line.len() > MAX_LINE_BYTES {
            true => format!("… {}: a line of {} bytes\n", place.line, line.len()),
            false => format!("{}:{line}\n", place.line),
        };
    }
    text
}

fn line_numbers(places: &[&Place]) -> String {
    let mut lines: Vec<String> = places.iter().map(|(place, _)| place.line.to_string()).collect();
    lines.dedup();
    format!("… {}: {}\n", places[0].0.file.path, lines.join(" "))
}

impl Answer for Uses {
    /// Files get their lines while there is room, then only their line numbers, and at last only a count.
    fn text(&self) -> String {
        let share = BRIEF_CHARS / self.notes.len().max(1);
        let mut notes: Vec<String> = self.notes.iter().map(|note| abbreviate(note, share)).collect();
        let files: Vec<_> =
            self.sections.iter().map(|it| grouped(&it.places, |(place, _)| &place.file.path)).collect();
        let size = |form: fn(&[&Place]) -> String| -> usize {
            files.iter().flatten().map(|(_, places)| length(&form(places))).sum()
        };
        let headings: usize = self.sections.iter().map(|it| length(&it.heading) + 60).sum();
        let mut room = MAX_CHARS.saturating_sub(length(&note_lines(&notes)) + headings);
        let is_cut = size(hits) > room;
        // Line numbers for every file come before lines for some.
        let mut reserved = if is_cut { size(line_numbers) } else { 0 };
        let mut text = String::new();
        for (section, files) in self.sections.iter().zip(&files) {
            text += &format!("{}\n", section.heading);
            let (mut is_brief, mut dropped) = (false, Vec::new());
            for (_, places) in files {
                let (full, brief) = (hits(places), line_numbers(places));
                reserved = reserved.saturating_sub(length(&brief));
                is_brief |= length(&full) + reserved.min(MAX_CHARS - BRIEF_CHARS) > room;
                let form = if is_brief { brief } else { full };
                match room.checked_sub(length(&form)) {
                    Some(left) => (room, text) = (left, text + &form),
                    None => dropped.push(places.len()),
                }
            }
            if !dropped.is_empty() {
                text += &format!(
                    "… {} more in {}\n",
                    dropped.iter().sum::<usize>(),
                    counted(dropped.len(), "file")
                );
            }
        }
        if is_cut {
            notes.insert(0, "not every line fits. For one file or folder's, add --in PATH".into());
        }
        text + &note_lines(&notes)
    }

    fn rows(&self) -> Vec<Value> {
        let mut rows: Vec<Value> = self.candidates.iter().map(|it| it.first().row("match")).collect();
        for section in &self.sections {
            rows.extend(
                section.target.iter().filter(|_| section.status == "resolved").map(|it| it.row("definition")),
            );
            rows.extend(section.places.iter().map(|(place, text)| {
                json!({
                    "row": "use",
                    "status": section.status,
                    "path": place.file.path,
                    "line": place.line,
                    "column": place.byte - text.line_start(place.line).unwrap_or_default() + 1,
                    "role": (section.status != "text").then_some(place.role),
                    "inside": place.user().lines().map(|_| place.user().name()),
                    "target": section.target.as_ref().map(Symbol::name),
                    "text": text.line(place.line),
                })
            }));
        }
        rows.extend(note_rows(&self.notes));
        rows
    }

    fn is_found(&self) -> bool {
        !self.sections.is_empty() || !self.candidates.is_empty()
    }
}
