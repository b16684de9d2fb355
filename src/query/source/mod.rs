//! `press source`: the present text of definitions, sections, keys and lines, with who uses a definition.

mod requests;
mod routes;
mod users;

use std::ops::RangeInclusive;
use std::rc::Rc;

use anyhow::Result;

use super::code::Code;
use super::conventions;
use super::excerpt::{Excerpt, Gap, Marker};
use super::lookup::{AtPath, Selector, last_part};
use super::note::Note;
use super::symbol::{OverloadSet, Symbol};
use crate::index::Cause;
use crate::lang::dialect::Dialect;
use crate::lang::file_type::Level;
use crate::lang::files::{self, Purpose};
use crate::project::{File, Installed, Location};
use crate::shorten::skeleton;
use crate::syntax::model::outline::{Kind, Region};
use crate::util::text::whole_words;
pub use users::{UsageSummary, User};

/// If a name has more definitions than this, they are listed and not printed, unless they are short.
const MAX_MATCHES_PRINTED: usize = 4;
const MAX_SHORT_MATCHES_PRINTED: usize = 12;
/// For all of those together. A type that is longer is not printed whole for one line between its members.
const SHORT_LINES: usize = 150;
/// Such a file costs less than one more call for what its skeleton hides, which is about 3,000 tokens.
const SMALL_CODE_BYTES: usize = 12_000;
/// Of a document or of settings, one section is mostly enough.
const SMALL_DOCUMENT_BYTES: usize = 4_000;
/// A skeleton that is a larger share of its file is not worth the call for what it hides.
const MAX_SKELETON_PERCENT: usize = 75;
/// A skeleton has a number before each line.
const LINE_NUMBER_BYTES: usize = 4;
/// How many lines are given beside a field, or beside a line that is in no definition.
const CONTEXT_LINES: u32 = 8;

#[derive(Default)]
pub struct Source {
    /// In the order in which they were asked for.
    pub snippets: Vec<Snippet>,
    /// Definitions that have a wanted name, and whose text is not given.
    pub listed: Vec<Symbol>,
    /// What was found in dependencies whose files the agent must ask for.
    pub locations: Vec<Location>,
    /// About single names. There may be any number of them.
    pub notes: Vec<Note>,
    /// About the whole answer.
    pub closing_notes: Vec<Note>,
}

/// Some lines of one file.
#[derive(Clone, PartialEq)]
pub struct Snippet {
    /// What the lines are, or the innermost definition around them.
    pub symbol: Symbol,
    pub excerpt: Excerpt,
    pub content: Content,
    /// The single lines that were asked for, which are shown however much is cut.
    pub focus: Vec<u32>,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    /// A definition or a section, whose users are not known or follow a later overload.
    Lines,
    /// Lines that were asked for by their numbers, with the definitions that they are of.
    Range(Vec<Symbol>),
    Skeleton,
    /// The declaration of the route with this title.
    Route(String),
    /// A definition, or the last of several overloads.
    Definition(UsageSummary),
    /// The place where a type first names this field or variant.
    Field(String),
}

impl Snippet {
    fn new(symbol: Symbol, excerpt: Excerpt, content: Content) -> Self {
        Self { symbol, excerpt, content, focus: Vec::new() }
    }

    pub fn usage(&self) -> Option<&UsageSummary> {
        match &self.content {
            Content::Definition(usage) => Some(usage),
            _ => None,
        }
    }
}

pub fn source(code: &Code, names: &[String]) -> Result<Source> {
    let mut search = Search { code, answer: Source::default(), undefined: Vec::new(), focus: None };
    for name in names {
        if search.add_request(name.trim())? {
            continue;
        }
        for request in requests::requests(code, name.trim(), &mut search.answer.notes)? {
            search.add(&Selector::parse(&request))?;
        }
    }
    let Search { mut answer, undefined, .. } = search;
    let summaries = answer.snippets.iter_mut().filter_map(|Snippet { symbol, content, .. }| match content {
        Content::Definition(summary) => Some((&*symbol, summary)),
        _ => None,
    });
    answer.closing_notes = users::add_other_places(code, summaries.collect())?;
    answer
        .closing_notes
        .extend(Note::of_syntax_errors(answer.snippets.iter().map(|it| (&it.symbol, &it.excerpt))));
    answer.closing_notes.extend(Note::of_irregular(answer.snippets.iter().map(|it| &*it.symbol.file)));
    let with_users = answer.snippets.iter().filter(|it| it.usage().is_some());
    answer.closing_notes.extend(Note::of_unlinked(with_users.map(|it| &it.symbol)));
    if !undefined.is_empty() {
        answer.notes.extend(written_in(code, &undefined)?);
        answer.closing_notes.extend(code.not_searched(Cause::may_explain_miss));
    }
    answer.closing_notes.extend(code.lookup_notes(false));
    Ok(answer)
}

/// For names that have no definition, the files that have them all the same. Those that may define one come first.
fn written_in(code: &Code, names: &[String]) -> Result<Vec<Note>> {
    let words: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut unsearched = code.unsearched(|_| true);
    let mut notes = Vec::new();
    for (name, mut mentions) in names.iter().zip(code.mentions(&words, |_| true, &mut unsearched)?) {
        mentions.dedup_by(|a, b| a.place.path() == b.place.path());
        let mut files: Vec<_> = mentions
            .iter()
            .map(|it| (it.place.path().to_owned(), code.index.doubt(&it.place.file)))
            .collect();
        files.sort_by_key(|(path, doubt)| (files::purpose(path) != Purpose::Program, doubt.is_none()));
        if !files.is_empty() {
            notes.push(Note::WrittenIn { name: name.clone(), files });
        }
    }
    // Definitions in withheld files are counted already.
    notes.extend(unsearched.notes().into_iter().filter(|it| !matches!(it, Note::FilesWithheld(_))));
    Ok(notes)
}

struct Search<'a> {
    code: &'a Code,
    answer: Source,
    /// The names that were asked for and have no definition.
    undefined: Vec<String>,
    /// The line of the request at hand, if that is for a single one.
    focus: Option<u32>,
}

impl Search<'_> {
    fn add(&mut self, selector: &Selector<'_>) -> Result<()> {
        self.focus = selector.name.parse().ok().filter(|_| selector.path.is_some());
        let is_found = match selector.path {
            Some(path) => self.add_from_file(path, selector)?,
            None => self.add_without_path(selector)?,
        };
        if !is_found {
            let note = self.code.explain_miss(selector)?;
            if let Note::NoSuchMember { owner, .. } = &note {
                self.answer.notes.extend(Note::of_syntax_error(&owner.file, &[]));
            }
            let name = last_part(&selector.name);
            if matches!(note, Note::NoSuchSymbol { .. })
                && conventions::is_single_name(name)
                && !selector.is_file()
            {
                self.undefined.push(name.into());
            }
            self.answer.notes.push(note);
        }
        Ok(())
    }

    /// Tries each thing that it may be: a file, a definition, a field, or something in a dependency.
    fn add_without_path(&mut self, selector: &Selector<'_>) -> Result<bool> {
        if selector.is_file() && self.add_file(selector.written)? {
            return Ok(true);
        }
        let found = self.code.lookup(selector)?;
        if !found.is_empty() {
            // A method or a test may have the name by chance, where the asker means what the code imports.
            let is_surely_meant =
                found.iter().map(OverloadSet::first).any(|it| !it.is_member() && !it.is_test());
            self.add_matches(selector.written, found)?;
            if self.code.index.imports_from_outside(&selector.name) {
                self.add_installed(selector.written, &selector.name, !is_surely_meant)?;
            }
            return Ok(true);
        }
        if let Some(snippet) = self.field(selector.written)? {
            self.add_snippet(snippet);
            return Ok(true);
        }
        Ok(self.add_file(selector.written)? || self.add_installed(selector.written, &selector.name, true)?)
    }

    /// Tries each thing that may follow a path: a range, a definition, a section or a key, a line, a field.
    fn add_from_file(&mut self, path: &str, selector: &Selector<'_>) -> Result<bool> {
        if selector.line_range().is_none() {
            let mut found = self.code.lookup(selector)?;
            found.retain(|it| {
                !selector.first_line().is_some_and(|line| is_deep_in_long_type(it.first(), line))
            });
            if !found.is_empty() {
                self.add_matches(selector.written, found)?;
                return Ok(true);
            }
            if let Some(snippet) = self.field(selector.written)? {
                self.add_snippet(snippet);
                return Ok(true);
            }
        }
        let file = match self.code.at_path(path)? {
            AtPath::File(file) => file,
            AtPath::Several(paths) if selector.first_line().is_some() => {
                self.answer.notes.push(Note::AmbiguousPath { wanted: path.into(), paths });
                return Ok(true);
            }
            AtPath::Several(_) => return Ok(false),
            // It may be a package's name.
            AtPath::Nothing(_) => {
                return self.add_installed(selector.written, &format!("{path}.{}", selector.name), true);
            }
        };
        if let Some(lines) = selector.line_range() {
            self.add_lines(&file, lines)?;
            return Ok(true);
        }
        let line = selector.name.parse::<u32>().ok();
        let is_line_of_document = line.is_some() && file.level == Level::Sections;
        if !self.code.index.is_indexed(&file.path) && !is_line_of_document {
            let found = self.code.lookup_in(&file, selector);
            if found.is_empty() {
                self.answer.notes.extend(Note::of_syntax_error(&file, &[]));
            }
            if !found.is_empty() {
                self.add_matches(selector.written, found)?;
                return Ok(true);
            }
        }
        let Some(line) = line else { return Ok(false) };
        self.add_lines(
            &file,
            line.saturating_sub(CONTEXT_LINES).max(1)..=line.saturating_add(CONTEXT_LINES),
        )?;
        Ok(true)
    }

    /// Gives a file's skeleton, or all of one that has no outline. Returns whether the path is that of any.
    fn add_file(&mut self, path: &str) -> Result<bool> {
        match self.code.at_path(path)? {
            AtPath::File(file) => self.add_whole(&file)?,
            AtPath::Several(paths) => {
                self.answer.notes.push(Note::AmbiguousPath { wanted: path.into(), paths })
            }
            AtPath::Nothing(_) => return Ok(false),
        }
        Ok(true)
    }

    fn add_whole(&mut self, file: &Rc<File>) -> Result<()> {
        let is_code = Dialect::knows(&file.path) || file.is_code();
        let has_outline = if is_code {
            file.level > Level::Text
        } else {
            file.outline.definitions.len() >= skeleton::MIN_SECTIONS
        };
        let small_bytes = if is_code { SMALL_CODE_BYTES } else { SMALL_DOCUMENT_BYTES };
        let is_small = self.code.text(file)?.whole.len() <= small_bytes;
        if has_outline && !is_small { self.add_skeleton(file) } else { self.add_lines(file, 1..=u32::MAX) }
    }

    /// Gives what a name means in the dependencies, or only says where that is. Returns whether there is anything.
    fn add_installed(&mut self, wanted: &str, name: &str, is_printed: bool) -> Result<bool> {
        let mut all = self.inherited(name)?;
        if all.is_empty() {
            all = self.code.index.in_dependencies(name, &self.code.working_folder)?;
        }
        if all.is_empty() {
            return Ok(false);
        }
        if !is_printed {
            let locations = all.into_iter().map(|it| it.location).collect();
            self.answer.notes.push(Note::AlsoInDependency { wanted: wanted.into(), locations });
            return Ok(true);
        }
        if all.iter().any(|it| it.is_by_name) {
            self.answer.notes.push(Note::FoundByName { wanted: wanted.into() });
        }
        let unprinted: Vec<Location> =
            all.iter().filter(|it| it.file.is_none()).map(|it| it.location.clone()).collect();
        if !unprinted.is_empty() {
            self.answer.notes.push(Note::DependencyNotPrinted(unprinted));
        }
        for Installed { location, file, regions, .. } in all {
            match file {
                None => self.answer.locations.push(location),
                Some(file) if location.name.is_none() => self.add_whole(&file)?,
                Some(file) if regions.is_empty() => self.add_lines(&file, location.lines)?,
                Some(file) => {
                    let symbols = regions.into_iter().map(|region| Symbol { file: file.clone(), region });
                    self.add_definition(&OverloadSet(symbols.collect()))?;
                }
            }
        }
        Ok(true)
    }

    fn add_snippet(&mut self, snippet: Snippet) {
        let snippets = &mut self.answer.snippets;
        let is_same = |it: &Snippet| it.symbol == snippet.symbol && it.excerpt == snippet.excerpt;
        let index = snippets.iter().position(is_same).unwrap_or(snippets.len());
        if index == snippets.len() {
            snippets.push(snippet);
        }
        snippets[index].focus.extend(self.focus);
    }

    /// For `Order.save`, where `Order` is the project's class and a dependency has the one that it extends.
    fn inherited(&self, name: &str) -> Result<Vec<Installed>> {
        let Some((owner, member)) = name.rsplit_once('.') else { return Ok(Vec::new()) };
        for class in self
            .code
            .by_name(None, owner)?
            .iter()
            .filter(|it| it.is_kind(Kind::is_type))
            .take(MAX_MATCHES_PRINTED)
        {
            for (file, byte) in self.code.foreign_bases(class)? {
                let found = self.code.index.inherited_from_dependency(&file, byte, member)?;
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        Ok(Vec::new())
    }

    fn add_lines(&mut self, file: &Rc<File>, lines: RangeInclusive<u32>) -> Result<()> {
        let text = self.code.text(file)?;
        let line_count = text.line_count();
        let first = *lines.start();
        let last = line_count.min(*lines.end());
        if first == 0 || first > last {
            self.answer.notes.push(Note::NoSuchLines { path: file.path.clone(), line_count, lines });
            return Ok(());
        }
        let outline = &file.outline;
        let mut around_last = outline.enclosing(last).into_iter().flat_map(|index| outline.outwards(index));
        let around_all = around_last.find(|&index| outline.definition(index).comment_line <= first);
        let region = around_all.map_or(Region::TopLevel, Region::Definition);
        let symbol = Symbol { file: file.clone(), region };
        let mut spanned = if symbol.is_kind(Kind::is_function) { Vec::new() } else { symbol.children() };
        spanned.retain(|it| it.lines().is_some_and(|own| *own.start() <= last && first <= *own.end()));
        // There is room for few names, and a definition of one line is all there in that line.
        if spanned.iter().any(|it| it.line_count() > 1) {
            spanned.retain(|it| it.line_count() > 1);
        }
        self.add_snippet(Snippet::new(symbol, Excerpt::of_lines(text, lines), Content::Range(spanned)));
        Ok(())
    }

    fn add_skeleton(&mut self, file: &Rc<File>) -> Result<()> {
        let text = self.code.text(file)?;
        let hints = self.code.index.hints(file);
        let lines = text.lines();
        let mut excerpt = Excerpt::of_file(text.clone());
        let view = skeleton::view(&lines, &file.outline, &hints, &[]);
        for (rows, marker) in view.folds() {
            let marker = marker.map_or(Marker::Nothing, |marker| Marker::OfSkeleton(marker.to_owned()));
            excerpt.add_gap(Gap { lines: rows.start as u32 + 1..=rows.end as u32, marker });
        }
        let shown: usize = excerpt.shown().map(|line| text.line(line).len() + LINE_NUMBER_BYTES + 1).sum();
        let markers: usize = view.folds().filter_map(|(_, marker)| Some(marker?.len() + 1)).sum();
        if (shown + markers) * 100 > text.whole.len() * MAX_SKELETON_PERCENT {
            return self.add_lines(file, 1..=u32::MAX);
        }
        let symbol = Symbol { file: file.clone(), region: Region::TopLevel };
        self.add_snippet(Snippet::new(symbol, excerpt, Content::Skeleton));
        Ok(())
    }

    /// Gives the text of the likeliest matches, and lists the others.
    fn add_matches(&mut self, wanted: &str, found: Vec<OverloadSet>) -> Result<()> {
        let chosen = likeliest(wanted, &found);
        let mut listed = Vec::new();
        for overloads in found {
            if chosen.contains(overloads.first()) {
                self.add_definition(&overloads)?;
            } else {
                listed.push(overloads.first().clone());
                self.answer.listed.extend(overloads.0);
            }
        }
        if !listed.is_empty() {
            let some_printed = !chosen.is_empty();
            self.answer.notes.push(Note::DefinitionsListed { wanted: wanted.into(), listed, some_printed });
        }
        Ok(())
    }

    fn add_definition(&mut self, overloads: &OverloadSet) -> Result<()> {
        let text = self.code.text(&overloads.first().file)?;
        let mut snippets: Vec<Snippet> = Vec::new();
        for symbol in &overloads.0 {
            let excerpt = Excerpt::of_symbol(text.clone(), symbol);
            match snippets.last_mut() {
                // Overloads that stand together make one snippet.
                Some(last) if are_adjacent(&last.excerpt, &excerpt) => {
                    last.excerpt.lines =
                        *last.excerpt.lines.start()..=*excerpt.lines.end().max(last.excerpt.lines.end());
                    // Of overloads the last is the function itself, and of a key's tables the first is the outermost.
                    if symbol.file.level != Level::Sections {
                        last.symbol = symbol.clone();
                    }
                }
                _ => snippets.push(Snippet::new(symbol.clone(), excerpt, Content::Lines)),
            }
        }
        if let Some(last) = snippets.last_mut()
            && last.symbol.definition().is_some()
            && self.code.index.is_indexed(last.symbol.path())
        {
            let usage = self.code.usage(overloads)?;
            let routes = self.code.routes_to(overloads.first(), &usage)?;
            last.content = Content::Definition(UsageSummary::of(&usage, overloads, &routes));
        }
        for snippet in snippets {
            self.add_snippet(snippet);
        }
        Ok(())
    }

    /// A field or a variant is no definition, so this finds the first line of its type that names it.
    fn field(&self, wanted: &str) -> Result<Option<Snippet>> {
        let dotted = wanted.replace("::", ".");
        let Some((owner, field)) = dotted.rsplit_once('.').filter(|(_, field)| !field.is_empty()) else {
            return Ok(None);
        };
        let owners = self.code.lookup(&Selector::parse(owner))?;
        let Some(owner) = owners.first().map(OverloadSet::first).filter(|it| it.is_kind(Kind::is_type))
        else {
            return Ok(None);
        };
        let text = self.code.text(&owner.file)?;
        let links = self.code.links(&owner.file)?;
        let is_in_its_code =
            |&byte: &usize| owner.bytes().contains(&(byte as u32)) && !links.is_prose(byte as u32);
        let Some(byte) = whole_words(&text.whole, field).find(is_in_its_code) else { return Ok(None) };
        let first = text.line_of(byte);
        let last = owner.lines().map_or(first, |lines| *lines.end()).min(first + CONTEXT_LINES);
        let excerpt = Excerpt::of_lines(text, first..=last);
        Ok(Some(Snippet::new(owner.clone(), excerpt, Content::Field(field.to_owned()))))
    }
}

/// Of the definitions that have a name, those whose text is given.
fn likeliest(wanted: &str, found: &[OverloadSet]) -> Vec<Symbol> {
    let mut chosen: Vec<Symbol> = found.iter().map(|it| it.first().clone()).collect();
    let is_minor = |it: &Symbol| it.is_test() || files::has_generated_name(it.path());
    if !chosen.iter().all(is_minor) {
        chosen.retain(|it| !is_minor(it));
    }
    let are_too_many = |all: &[Symbol]| {
        let are_short = all.iter().map(Symbol::line_count).sum::<usize>() <= SHORT_LINES;
        all.len() > if are_short { MAX_SHORT_MATCHES_PRINTED } else { MAX_MATCHES_PRINTED }
    };
    if are_too_many(&chosen) && !chosen.iter().all(Symbol::is_beside_code) {
        chosen.retain(|it| !it.is_beside_code());
    }
    if are_too_many(&chosen) {
        // Among many methods, a function that is called just this is likely the one meant.
        chosen.retain(|it| it.qualified_name() == wanted);
    }
    if are_too_many(&chosen) { Vec::new() } else { chosen }
}

fn is_deep_in_long_type(symbol: &Symbol, line: u32) -> bool {
    symbol.is_kind(|kind| kind.is_type() || kind.is_module() || kind == Kind::Impl)
        && symbol.line_count() > SHORT_LINES
        && symbol.definition().is_some_and(|it| line >= it.body_line)
}

/// Whether only blank lines lie between two excerpts of one file.
fn are_adjacent(above: &Excerpt, below: &Excerpt) -> bool {
    (above.lines.end() + 1..*below.lines.start()).all(|line| above.text.line(line).trim().is_empty())
}
