//! `press source`: the present text of definitions, with who uses them.

mod users;

use std::ops::RangeInclusive;
use std::rc::Rc;

use anyhow::Result;

use super::code::Code;
use super::excerpt::{Excerpt, Gap, Marker};
use super::lookup::Selector;
use super::note::Note;
use super::symbol::{OverloadSet, Symbol};
use crate::project::File;
use crate::shorten::skeleton;
use crate::syntax::model::outline::{Kind, Region};
use crate::util::text::whole_words;
pub use users::{UsageSummary, User};

/// If a name has more definitions than this, they are listed and not printed.
const MAX_MATCHES_PRINTED: usize = 4;
/// A longer class has its members' bodies hidden. So has a longer function, if it is mostly other functions.
const LONG_TYPE_LINES: usize = 150;
const LONG_FUNCTION_LINES: usize = 300;
/// How many lines are given beside a field, or beside a line that is in no definition.
const CONTEXT_LINES: u32 = 8;

#[derive(Default)]
pub struct Source {
    /// In the order in which they were asked for.
    pub snippets: Vec<Snippet>,
    /// Definitions that have a wanted name, and whose text is not given.
    pub listed: Vec<Symbol>,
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
}

#[derive(Clone, PartialEq)]
pub enum Content {
    /// Lines that need no further word.
    Lines,
    Skeleton,
    /// A definition, or the last of several overloads.
    Definition(UsageSummary),
    /// The place where a type first names this field or variant.
    Field(String),
}

impl Snippet {
    pub fn usage(&self) -> Option<&UsageSummary> {
        match &self.content {
            Content::Definition(usage) => Some(usage),
            Content::Lines | Content::Skeleton | Content::Field(_) => None,
        }
    }
}

pub fn source(code: &Code, names: &[String]) -> Result<Source> {
    let mut search = Search { code, answer: Source::default(), has_miss: false };
    for name in names {
        search.add(&Selector::parse(name.trim()))?;
    }
    let mut answer = search.answer;
    if answer.snippets.iter().filter_map(Snippet::usage).any(|usage| usage.unresolved > 0) {
        answer.closing_notes.push(Note::UnresolvedUses);
    }
    answer.closing_notes.extend(code.lookup_notes(search.has_miss));
    Ok(answer)
}

struct Search<'a> {
    code: &'a Code,
    answer: Source,
    /// Something that was asked for was not found.
    has_miss: bool,
}

impl Search<'_> {
    /// Tries each thing that a selector may be: a range, a file, a definition, a line, a field.
    fn add(&mut self, selector: &Selector<'_>) -> Result<()> {
        if let Some(lines) = selector.line_range()
            && let Some(file) = self.only_file(selector.path)?
        {
            return self.add_lines(&file, lines);
        }
        if selector.is_file() && !self.code.paths_matching(selector.written).is_empty() {
            match self.only_file(Some(selector.written))? {
                Some(file) => self.add_skeleton(&file)?,
                None => self.has_miss = true,
            }
            return Ok(());
        }
        let found = self.code.lookup(selector)?;
        if !found.is_empty() {
            return self.add_matches(selector.written, found);
        }
        if let Ok(line) = selector.name.parse::<u32>()
            && let Some(file) = self.only_file(selector.path)?
        {
            let first = line.saturating_sub(CONTEXT_LINES).max(1);
            return self.add_lines(&file, first..=line.saturating_add(CONTEXT_LINES));
        }
        match self.field(selector.written)? {
            Some(snippet) => self.add_snippet(snippet),
            None => self.add_miss(self.code.explain_miss(selector)?),
        }
        Ok(())
    }

    fn add_miss(&mut self, note: Note) {
        self.answer.notes.push(note);
        self.has_miss = true;
    }

    fn add_snippet(&mut self, snippet: Snippet) {
        if !self.answer.snippets.contains(&snippet) {
            self.answer.snippets.push(snippet);
        }
    }

    /// The one file that a path means. If it may mean several, a note lists them.
    fn only_file(&mut self, path: Option<&str>) -> Result<Option<Rc<File>>> {
        let Some(path) = path else { return Ok(None) };
        let mut files = self.code.files_matching(path)?;
        if files.len() > 1 {
            let paths = files.iter().map(|file| file.path.clone()).collect();
            self.answer.notes.push(Note::AmbiguousPath { wanted: path.into(), paths });
            return Ok(None);
        }
        Ok(files.pop())
    }

    fn add_lines(&mut self, file: &Rc<File>, lines: RangeInclusive<u32>) -> Result<()> {
        let text = self.code.text(file)?;
        let line_count = text.line_count();
        let first = *lines.start();
        let last = line_count.min(*lines.end());
        if first == 0 || first > last {
            self.add_miss(Note::NoSuchLines { path: file.path.clone(), line_count, lines });
            return Ok(());
        }
        let outline = &file.outline;
        let mut around_last = outline.enclosing(last).into_iter().flat_map(|index| outline.outwards(index));
        let around_all = around_last.find(|&index| outline.definition(index).comment_line <= first);
        let region = around_all.map_or(Region::TopLevel, Region::Definition);
        self.add_snippet(Snippet {
            symbol: Symbol { file: file.clone(), region },
            excerpt: Excerpt::of_lines(text, lines),
            content: Content::Lines,
        });
        Ok(())
    }

    fn add_skeleton(&mut self, file: &Rc<File>) -> Result<()> {
        let text = self.code.text(file)?;
        let hints = self.code.index.hints(file);
        let lines = text.lines();
        let mut excerpt = Excerpt::of_file(text.clone());
        for (rows, marker) in skeleton::view(&lines, &file.outline, &hints, &[]).folds() {
            let marker = marker.map_or(Marker::Nothing, |marker| Marker::OfSkeleton(marker.to_owned()));
            excerpt.add_gap(Gap { lines: rows.start as u32 + 1..=rows.end as u32, marker });
        }
        let symbol = Symbol { file: file.clone(), region: Region::TopLevel };
        self.add_snippet(Snippet { symbol, excerpt, content: Content::Skeleton });
        Ok(())
    }

    /// Gives the text of the likeliest matches, and lists the others.
    fn add_matches(&mut self, wanted: &str, found: Vec<OverloadSet>) -> Result<()> {
        let mut chosen: Vec<Symbol> = found.iter().map(|it| it.first().clone()).collect();
        if chosen.iter().any(|it| !it.is_test()) {
            chosen.retain(|it| !it.is_test());
        }
        if chosen.len() > MAX_MATCHES_PRINTED {
            // Among many methods, a function that is called just this is likely the one meant.
            chosen.retain(|it| it.qualified_name() == wanted);
        }
        if chosen.len() > MAX_MATCHES_PRINTED {
            chosen.clear();
        }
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
            let mut excerpt = Excerpt::of_symbol(text.clone(), symbol);
            if is_too_long_for_bodies(symbol) {
                excerpt.hide_member_bodies(symbol);
            }
            match snippets.last_mut() {
                // Overloads that stand together make one snippet.
                Some(last) if !excerpt.has_gaps() && are_adjacent(&last.excerpt, &excerpt) => {
                    last.excerpt.lines = *last.excerpt.lines.start()..=*excerpt.lines.end();
                    last.symbol = symbol.clone();
                }
                _ => snippets.push(Snippet { symbol: symbol.clone(), excerpt, content: Content::Lines }),
            }
        }
        if let Some(last) = snippets.last_mut()
            && last.symbol.definition().is_some()
        {
            last.content = Content::Definition(UsageSummary::of(&self.code.usage(overloads)?, overloads));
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
        Ok(Some(Snippet {
            symbol: owner.clone(),
            excerpt: Excerpt::of_lines(text, first..=last),
            content: Content::Field(field.to_owned()),
        }))
    }
}

/// Whether a definition is so long that the signatures of its members serve better than all its text.
fn is_too_long_for_bodies(symbol: &Symbol) -> bool {
    let lines = symbol.line_count();
    if symbol.is_kind(|kind| kind.is_type() || matches!(kind, Kind::Module | Kind::Impl)) {
        return lines > LONG_TYPE_LINES;
    }
    lines > LONG_FUNCTION_LINES && symbol.children().iter().map(Symbol::line_count).sum::<usize>() * 2 > lines
}

/// Whether only blank lines lie between two excerpts of one file.
fn are_adjacent(above: &Excerpt, below: &Excerpt) -> bool {
    (above.lines.end() + 1..*below.lines.start()).all(|line| above.text.line(line).trim().is_empty())
}
