//! `press source`: the present text of definitions, with who uses them.

use std::rc::Rc;

use anyhow::Result;
use serde_json::{Value, json};

use super::code::Code;
use super::excerpt::Excerpt;
use super::lookup::{self, Named};
use super::symbol::Symbol;
use super::usage::Use;
use super::{Answer, Audience, note_lines, note_rows, some_of, within};
use crate::project::File;
use crate::shorten::skeleton;
use crate::syntax::model::outline::{Kind, Region};
use crate::util::text::{self, counted, echo, whole_words};

/// More definitions of one name than this are listed, and not printed.
const MATCHES_PRINTED: usize = 4;
const MATCHES_LISTED: usize = 8;
/// Past those that are listed with their places, a name is enough to ask by.
const MATCHES_NAMED: usize = 40;
const METHODS_LISTED: usize = 60;
/// A longer class gives its members. So does a longer function, if it is mostly other functions.
const LONG_TYPE_LINES: usize = 150;
const LONG_FUNCTION_LINES: usize = 300;
const MEMBER_LINES: usize = 8;
/// Of the limit, for the notes about single names.
const NOTE_BYTES: usize = 5_000;
/// A part of a definition is not worth printing in less room.
const MIN_CUT_BYTES: usize = 4_000;

pub struct Source {
    audience: Audience,
    numbered: bool,
    printed: Vec<Printed>,
    /// Matches that are not printed.
    listed: Vec<Symbol>,
    notes: Vec<String>,
    closing_notes: Vec<String>,
}

#[derive(Clone)]
struct Printed {
    symbol: Symbol,
    excerpt: Excerpt,
    /// A skeleton's lines are always numbered.
    is_skeleton: bool,
    /// Lines that follow the text.
    footer: Vec<String>,
    users: Vec<Value>,
    unresolved: usize,
}

pub fn source(code: &Code, names: &[String], numbered: bool) -> Result<Source> {
    let mut answer = Source {
        audience: code.audience,
        numbered,
        printed: Vec::new(),
        listed: Vec::new(),
        notes: Vec::new(),
        closing_notes: Vec::new(),
    };
    let mut has_miss = false;
    for name in names {
        has_miss |= !answer.add(code, name.trim())?;
    }
    if answer.printed.iter().any(|it| it.unresolved > 0) {
        let uses = code.audience.call("uses", "NAME");
        answer
            .closing_notes
            .push(format!("unresolved: places with the same name that may be uses. {uses} lists them"));
    }
    answer.closing_notes.extend(code.withheld_note());
    answer.closing_notes.extend(code.unindexed_note().filter(|_| has_miss));
    Ok(answer)
}

impl Printed {
    fn plain(symbol: Symbol, excerpt: Excerpt) -> Self {
        Self { symbol, excerpt, is_skeleton: false, footer: Vec::new(), users: Vec::new(), unresolved: 0 }
    }

    fn text(&self, numbered: bool) -> String {
        let name = if self.is_skeleton { "(skeleton)".into() } else { self.symbol.name() };
        let footer: String = self.footer.iter().map(|line| format!("{line}\n")).collect();
        format!(
            "{} {name}\n{}{footer}",
            self.excerpt.place(&self.symbol),
            self.excerpt.text(numbered || self.is_skeleton)
        )
    }
}

/// Whether a definition is too long to print for the asking, and its members say what is in it.
fn gives_members(symbol: &Symbol) -> bool {
    let lines = |symbol: &Symbol| symbol.lines().map_or(0, Iterator::count);
    if symbol.is_kind(|kind| kind.is_type() || matches!(kind, Kind::Module | Kind::Impl)) {
        return lines(symbol) > LONG_TYPE_LINES;
    }
    lines(symbol) > LONG_FUNCTION_LINES
        && symbol.children().iter().map(lines).sum::<usize>() * 2 > lines(symbol)
}

impl Source {
    /// Whether the name was found.
    fn add(&mut self, code: &Code, wanted: &str) -> Result<bool> {
        let (path, name) = lookup::split(wanted);
        if let Some((Ok(start), Ok(end))) = name
            .split_once('-')
            .map(|(start, end)| (start.parse(), if end.is_empty() { Ok(u32::MAX) } else { end.parse() }))
            && let Some(file) = self.one_file(code, path)?
        {
            return self.add_lines(code, &file, start, end);
        }
        if lookup::is_path(wanted) && !code.paths(wanted).is_empty() {
            return self.one_file(code, wanted)?.map_or(Ok(false), |file| self.add_skeleton(code, &file));
        }
        let found = code.named(wanted)?;
        if !found.is_empty() {
            return self.add_matches(code, wanted, found).map(|()| true);
        }
        if let Ok(line) = name.parse::<u32>()
            && let Some(file) = self.one_file(code, path)?
        {
            let around = MEMBER_LINES as u32;
            return self.add_lines(
                code,
                &file,
                line.saturating_sub(around).max(1),
                line.saturating_add(around),
            );
        }
        if self.add_field(code, wanted)? {
            return Ok(true);
        }
        self.notes.push(code.miss(wanted)?);
        Ok(false)
    }

    fn one_file(&mut self, code: &Code, path: &str) -> Result<Option<Rc<File>>> {
        let mut files = if path.is_empty() { Vec::new() } else { code.files_named(path)? };
        if files.len() > 1 {
            let paths = some_of(files.iter().map(|file| file.path.clone()), MATCHES_LISTED);
            self.notes.push(format!("{} may be {paths}", echo(path)));
            files.clear();
        }
        Ok(files.pop())
    }

    fn print(&mut self, printed: Printed) {
        if !self.printed.iter().any(|it| it.symbol == printed.symbol && it.text(false) == printed.text(false))
        {
            self.printed.push(printed);
        }
    }

    fn add_lines(&mut self, code: &Code, file: &Rc<File>, start: u32, end: u32) -> Result<bool> {
        let text = code.text(file)?;
        if start == 0 || start > end.min(text.line_count()) {
            self.notes.push(format!("{} has lines 1-{}, not {start}-{end}", file.path, text.line_count()));
            return Ok(false);
        }
        let around = file
            .outline
            .enclosing(end.min(text.line_count()))
            .into_iter()
            .flat_map(|it| file.outline.outwards(it));
        let region = around.into_iter().find(|&index| file.outline.definition(index).comment_line <= start);
        let symbol =
            Symbol { file: file.clone(), region: region.map_or(Region::TopLevel, Region::Definition) };
        self.print(Printed::plain(symbol, Excerpt::whole(text, start..=end)));
        Ok(true)
    }

    fn add_skeleton(&mut self, code: &Code, file: &Rc<File>) -> Result<bool> {
        let text = code.text(file)?;
        let hints = code.index.hints(file);
        let (lines, mut excerpt) = (text::lines(&text.whole), Excerpt::whole(text.clone(), 1..=u32::MAX));
        for (rows, marker) in skeleton::view(&lines, &file.outline, &hints, &[]).folds() {
            excerpt.hide_behind(rows.start as u32 + 1..=rows.end as u32, marker.map(str::to_owned));
        }
        let symbol = Symbol { file: file.clone(), region: Region::TopLevel };
        self.print(Printed { is_skeleton: true, ..Printed::plain(symbol, excerpt) });
        Ok(true)
    }

    fn add_matches(&mut self, code: &Code, wanted: &str, found: Vec<Named>) -> Result<()> {
        let has_code = found.iter().any(|it| !it.first().is_test());
        let is_main = |it: &Named| !has_code || !it.first().is_test();
        let is_many = found.iter().filter(|it| is_main(it)).count() > MATCHES_PRINTED;
        // Among many methods, a function that is called just this is likely the one meant.
        let is_chosen = |it: &Named| is_main(it) && (!is_many || it.first().name() == wanted);
        let is_printable = found.iter().filter(|it| is_chosen(it)).count() <= MATCHES_PRINTED;
        let (chosen, others): (Vec<Named>, Vec<Named>) =
            found.into_iter().partition(|it| is_printable && is_chosen(it));
        for named in &chosen {
            self.add_definition(code, named)?;
        }
        if !others.is_empty() {
            let entry = |(index, it): (usize, &Named)| match it.first().is_member() {
                true if index >= MATCHES_LISTED => it.first().name(),
                _ => format!("{} {}", it.first().name(), it.first().place()),
            };
            let listed = others.iter().enumerate().map(entry);
            let (count, name) =
                (counted(others.len(), if chosen.is_empty() { "definition" } else { "other" }), echo(wanted));
            let most = if chosen.is_empty() { MATCHES_NAMED } else { MATCHES_PRINTED };
            self.notes.push(format!(
                "{count} named {name}, ask by Type.name or path:name: {}",
                some_of(listed, most)
            ));
            self.listed.extend(others.into_iter().flat_map(|it| it.0));
        }
        Ok(())
    }

    fn add_definition(&mut self, code: &Code, named: &Named) -> Result<()> {
        let (text, usage) = (code.text(&named.first().file)?, code.usage(named)?);
        let is_next = |above: &Excerpt, below: &Excerpt| {
            (above.lines.end() + 1..*below.lines.start()).all(|line| text.line(line).trim().is_empty())
        };
        let mut parts: Vec<Printed> = Vec::new();
        for symbol in &named.0 {
            let mut excerpt = Excerpt::of(text.clone(), symbol);
            if gives_members(symbol) {
                excerpt.hide_members(symbol);
            }
            match parts.last_mut() {
                // Overloads that stand together take one heading.
                Some(last) if !excerpt.has_gaps() && is_next(&last.excerpt, &excerpt) => {
                    last.excerpt.lines = *last.excerpt.lines.start()..=*excerpt.lines.end();
                    last.symbol = symbol.clone();
                }
                _ => parts.push(Printed::plain(symbol.clone(), excerpt)),
            }
        }
        if let Some(last) = parts.last_mut().filter(|last| last.symbol.definition().is_some()) {
            // A C++ class lists its own.
            let is_declared =
                |name: &String| named.first().children().iter().any(|it| it.own_name() == Some(name));
            let methods = usage.outside_members(named.first());
            let mut methods: Vec<String> =
                methods.iter().filter_map(Symbol::own_name).filter(|it| !is_declared(it)).cloned().collect();
            methods.dedup();
            last.footer.extend(
                (!methods.is_empty()).then(|| format!("… impl: {}", some_of(methods, METHODS_LISTED))),
            );
            last.footer.push(usage.summary(named, code.audience));
            let user = |(user, uses): (Symbol, Vec<&Use>)| {
                let lines: Vec<u32> = uses.iter().map(|it| it.line).collect();
                json!({"path": user.path(), "name": user.name(), "lines": lines, "test": user.is_test()})
            };
            last.users = usage.users(named).into_iter().map(user).collect();
            last.unresolved = usage.unresolved.len();
        }
        parts.into_iter().for_each(|part| self.print(part));
        Ok(())
    }

    /// A field or a variant is no definition, so this gives the lines of its type that name it.
    fn add_field(&mut self, code: &Code, wanted: &str) -> Result<bool> {
        let dotted = wanted.replace("::", ".");
        let Some((owner, field)) = dotted.rsplit_once('.').filter(|(_, field)| !field.is_empty()) else {
            return Ok(false);
        };
        let owners = code.named(owner)?;
        let Some(owner) = owners.first().map(Named::first).filter(|it| it.is_kind(Kind::is_type)) else {
            return Ok(false);
        };
        let (text, bytes) = (code.text(&owner.file)?, owner.bytes());
        let places = whole_words(&text.whole, field).filter(|at| bytes.contains(&(*at as u32)));
        let links = code.links(&owner.file)?;
        let Some(line) = places.filter(|at| !links.is_prose(*at as u32)).map(|at| text.line_of(at)).next()
        else {
            return Ok(false);
        };
        let last = owner.lines().map_or(line, |lines| *lines.end()).min(line + MEMBER_LINES as u32);
        let footer = vec![format!(
            "… {} is no definition. It is first named here; {} lists its uses",
            echo(field),
            code.audience.query("uses")
        )];
        self.print(Printed { footer, ..Printed::plain(owner.clone(), Excerpt::whole(text, line..=last)) });
        Ok(true)
    }
}

impl Answer for Source {
    fn text(&self) -> String {
        let mut notes = within(&self.notes, self.audience.share(NOTE_BYTES));
        let max_bytes = self.audience.max_bytes();
        let mut room = max_bytes - note_lines(&notes).len();
        let mut texts: Vec<Option<String>> = Vec::new();
        for printed in &self.printed {
            let text = Some(printed.text(self.numbered) + "\n").filter(|text| text.len() <= room);
            room -= text.as_deref().map_or(0, str::len);
            texts.push(text);
        }
        let mut has_gaps =
            self.printed.iter().zip(&texts).any(|(it, text)| text.is_some() && it.excerpt.has_gaps());
        let mut left_out = Vec::new();
        for (printed, text) in self.printed.iter().zip(&mut texts).filter(|(_, text)| text.is_none()) {
            let whole = printed.text(self.numbered).len();
            // One that would fit in a call of its own is better had whole there.
            if whole <= max_bytes || room < self.audience.share(MIN_CUT_BYTES) {
                left_out.push(format!(
                    "{} {}",
                    printed.symbol.name(),
                    printed.excerpt.place(&printed.symbol)
                ));
                continue;
            }
            let numbered = self.numbered || printed.is_skeleton;
            let frame = whole - printed.excerpt.text(numbered).len();
            let excerpt =
                printed.excerpt.clone().cut_to(std::mem::take(&mut room).saturating_sub(frame), numbered);
            if excerpt.shown().next().is_none() {
                notes.push(format!(
                    "{}:{} is one line too long to print. Use grep",
                    printed.symbol.path(),
                    excerpt.lines.start()
                ));
                continue;
            }
            (*text, has_gaps) =
                (Some(Printed { excerpt, ..printed.clone() }.text(self.numbered) + "\n"), true);
        }
        if has_gaps {
            notes.push(self.audience.gap_note());
        }
        if !left_out.is_empty() {
            let listed = text::abbreviate(&some_of(left_out, MATCHES_LISTED), 1_200);
            notes.push(format!("did not fit, so ask again for: {listed}"));
        }
        notes.extend(self.closing_notes.iter().cloned());
        let printed: String = texts.into_iter().flatten().collect();
        printed.strip_suffix('\n').unwrap_or_default().to_owned() + &note_lines(&notes)
    }

    fn rows(&self) -> Vec<Value> {
        let row = |printed: &Printed| {
            let mut row = printed.excerpt.row(&printed.symbol, self.numbered || printed.is_skeleton);
            (row["users"], row["unresolved"]) = (printed.users.clone().into(), printed.unresolved.into());
            row
        };
        let listed = self.listed.iter().map(|symbol| symbol.row("match"));
        self.printed
            .iter()
            .map(row)
            .chain(listed)
            .chain(note_rows(&self.notes))
            .chain(note_rows(&self.closing_notes))
            .collect()
    }

    fn is_found(&self) -> bool {
        !self.printed.is_empty() || !self.listed.is_empty()
    }
}
