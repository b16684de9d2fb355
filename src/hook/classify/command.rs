//! What each part of a command's output is, from its programs, its text and the files that it names.
//!
//! Rows are claimed in the order of certainty, and what may be a file's text is claimed first.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use super::claims::Claims;
use super::disk::Disk;
use super::printed::{self, locate, prints_bare_lines};
use super::{Classified, Kind, Part, Programs, Surroundings, content, rules};
use crate::lang::files;
use crate::model::{MAX_TEXT_BYTES, Refusal, Status};
use crate::project::text_to_compare;
use crate::shell::{Program, Role};
use crate::shorten::hits::parse::{self, Hit};
use crate::shorten::log::named::Named;
use crate::shorten::log::rules::Rule;
use crate::shorten::log::{Log, Tools};
use crate::shorten::{diagnostics, json, listing};
use crate::util::text;

/// The agent trims blank lines from both ends of what `tail` passed on.
const TRIMMED_LINES: usize = 3;

/// The programs of a line that print something, by what they print.
#[derive(Default)]
struct Cast<'p> {
    /// Lines of files, or parts of them, with nothing to tell them by.
    printers: Vec<&'p Program>,
    /// Lines of one file behind their numbers.
    numbering: Vec<&'p Program>,
    searches: Vec<&'p Program>,
    listings: Vec<&'p Program>,
    others: Vec<&'p Program>,
}

impl<'p> Cast<'p> {
    fn of(programs: &'p [Program], lines: &[&str], folder: &Path) -> Result<Self, Refusal> {
        let mut cast = Self::default();
        for program in programs {
            match program.role {
                Role::Own => return Err(Refusal::Recall),
                Role::Quiet => {}
                Role::Search if !prints_bare_lines(program, lines, folder) => cast.searches.push(program),
                Role::Search if program.numbers_lines() => cast.numbering.push(program),
                Role::Search | Role::Fragments | Role::Printer | Role::Recall => cast.printers.push(program),
                Role::Listing => cast.listings.push(program),
                Role::Other => cast.others.push(program),
            }
        }
        Ok(cast)
    }

    fn has_only_files(&self) -> bool {
        self.searches.is_empty() && self.listings.is_empty() && self.others.is_empty()
    }
}

pub fn classify<'a>(
    programs: &[Program],
    lines: &'a [&'a str],
    around: &Surroundings,
) -> Result<Classified<'a>, Refusal> {
    let cast = Cast::of(programs, lines, &around.folder)?;
    let has = |role: Role| programs.iter().any(|program| program.role == role);
    if cast.has_only_files() && !has(Role::Printer) {
        // Whatever `echo` prints from a variable may be a file.
        return Err(if has(Role::Search) { Refusal::OneFile } else { Refusal::NoView });
    }
    if cast.printers.is_empty() && cast.searches.is_empty() && json::compact_values(lines).is_some() {
        return Ok(Classified::all(kind_of_json(&cast, lines, &around.folder), lines));
    }
    let tools = tools(&cast.others, lines, around);
    let mut claims = Claims::new(lines.len());
    if has(Role::Printer) || !cast.others.is_empty() {
        claims.take_parts(outside_failures(content::diffs(lines), lines, &tools, &cast));
    }
    let printed = printed_texts(&cast, &tools, lines, around);
    if let Some(texts) = &printed {
        claim_files(&mut claims, texts, &cast, &tools, lines, around);
    }
    // The agent reports the folder that the line ended in, which is often the search's.
    let folders = programs.iter().map(|it| around.folder.join(&it.folder)).chain([around.folder.clone()]);
    let folders = folders.chain(has(Role::Printer).then(|| around.root.clone()));
    let mut disk = Disk::new(folders.collect());
    let mut hits =
        if cast.searches.is_empty() { Vec::new() } else { parse::hits(lines, &disk.files_in(lines)) };
    let is_crowded = !cast.printers.is_empty() || printed.is_none();
    if is_crowded || !tools.rules.is_empty() {
        let is_cut_short = cast.searches.iter().any(|search| search.filtered);
        claims.take_rows(Kind::Hits, |row| hit(&hits, row).is_some_and(|it| disk.has(it, is_cut_short)));
    }
    let rest = match printed {
        None => {
            let opens_with_listing =
                programs.iter().find(|it| it.role != Role::Quiet).is_some_and(|it| it.role == Role::Listing);
            let rows = listing::long::opening(lines).filter(|_| opens_with_listing);
            claims.take_parts(rows.map(|rows| Part { rows, kind: Kind::LongListing }));
            Kind::File(None)
        }
        Some(_) => {
            claim_diagnostics(&mut claims, lines, &tools);
            if !is_crowded {
                // `t.py::test_a PASSED` would pass for a hit that has no number.
                let is_hit = |it: Hit<'_>| it.number.is_some() || tools.rules.is_empty();
                claims.take_rows(Kind::Hits, |row| hit(&hits, row).is_some_and(is_hit));
            }
            if !cast.listings.is_empty() {
                claim_listings(&mut claims, lines);
            }
            kind_of_rest(&cast, &tools, &claims.untaken(lines))
        }
    };
    for (row, hit) in hits.iter_mut().enumerate() {
        hit.take_if(|_| !claims.is(row, &Kind::Hits));
    }
    let printing = programs.iter().filter(|it| it.role != Role::Quiet).count();
    let programs = Programs {
        printing,
        besides_tools: printing - cast.others.len().min(tools.rules.len()),
        headings: programs.iter().take_while(|it| it.role == Role::Quiet).count(),
    };
    Ok(Classified { lines, parts: claims.into_parts(rest), hits, disk, tools, programs })
}

fn hit<'a>(hits: &[Option<Hit<'a>>], row: usize) -> Option<Hit<'a>> {
    hits.get(row).copied().flatten()
}

fn kind_of_json(cast: &Cast<'_>, lines: &[&str], folder: &Path) -> Kind {
    let prints_file = |program: &&Program| {
        prints_file_from_afar(program)
            || prints_named_json(program, lines, folder)
            || named_files(program, folder).iter().any(|file| !content::copied_from(file, lines).is_empty())
    };
    let is_generated = |program: &&Program| super::json::is_generated_by(program, folder);
    let is_file = cast.others.is_empty()
        || !cast.others.iter().all(is_generated)
        || cast.others.iter().any(prints_file)
        || content::is_file_below(folder, lines);
    if is_file { Kind::File(None) } else { Kind::Json }
}

/// The texts of the files that the line prints. `None` if any of its rows may be of some other file: no list of
/// the programs that print files can be complete.
fn printed_texts(
    cast: &Cast<'_>,
    tools: &Tools,
    lines: &[&str],
    around: &Surroundings,
) -> Option<Vec<String>> {
    let is_from_afar = cast.others.iter().any(|it| prints_file_from_afar(it) && !has_rule(it, &tools.rules));
    // Behind a pipe, the file with this very text is the one that `tee` wrote.
    let is_unnamed_file = || {
        let may_be = around.is_cut && cast.searches.is_empty() && !cast.others.iter().any(|it| it.is_piped);
        may_be && content::is_file_below(&around.folder, lines)
    };
    if cast.has_only_files() || is_from_afar || is_unnamed_file() {
        return None;
    }
    printed::texts(&cast.printers, &around.folder)
}

fn claim_files(
    claims: &mut Claims,
    texts: &[String],
    cast: &Cast<'_>,
    tools: &Tools,
    lines: &[&str],
    around: &Surroundings,
) {
    if !texts.is_empty() {
        claims.take_parts(
            printed::rows(texts, lines).into_iter().map(|rows| Part { rows, kind: Kind::File(None) }),
        );
    }
    if !cast.numbering.is_empty() {
        let is_numbered = |line: &str| text::leading_number(line).is_some() && parse::reads_as_hit(line);
        claims.take_rows(Kind::File(None), |row| is_numbered(lines[row]));
    }
    let named = cast.others.iter().flat_map(|program| named_files(program, &around.folder));
    let copied = named.flat_map(|file| content::copied_from(&file, lines)).collect();
    claims.take_parts(outside_failures(copied, lines, tools, cast));
}

/// The source and diffs that a failing test quotes are its report, which no log rule folds anyway.
fn outside_failures(mut content: Vec<Part>, lines: &[&str], tools: &Tools, cast: &Cast<'_>) -> Vec<Part> {
    // `tail` may have cut off the end of a failure, which would then take in a printed diff.
    if !content.is_empty() && cast.printers.is_empty() {
        let failures = Log::of(lines, tools).failures();
        content.retain(|part| {
            failures[part.rows.clone()].iter().filter(|it| **it).count() * 2 < part.rows.len()
        });
    }
    content
}

fn claim_diagnostics(claims: &mut Claims, lines: &[&str], tools: &Tools) {
    if tools.formats().next().is_none() {
        return;
    }
    let plain = diagnostics::Plain::of(lines);
    let failures = LazyCell::new(|| Log::of(lines, tools).failures());
    for (index, format) in tools.formats().enumerate() {
        let mut reports = plain.reports(format);
        // What a failing test prints is its own, even if it reads as a compiler's.
        reports.retain(|rows| !failures[rows.start]);
        reports.into_iter().for_each(|rows| claims.take_whole(rows, Kind::Diagnostics(index)));
    }
}

fn claim_listings(claims: &mut Claims, lines: &[&str]) {
    let untaken = claims.untaken(lines);
    listing::long::find(&untaken).into_iter().for_each(|rows| claims.take_whole(rows, Kind::LongListing));
    claims.take_rows(Kind::Tree, |row| listing::tree::is_row(lines[row]));
    listing::folders(&claims.untaken(lines))
        .into_iter()
        .for_each(|rows| claims.take_whole(rows, Kind::Folder));
    claims.take_rows(Kind::Counts, |row| listing::counts::is_row(lines[row]));
    claims.take_rows(Kind::Listing, |row| listing::is_path(lines[row]));
}

/// `untaken` has the lines that nothing has claimed.
fn kind_of_rest(cast: &Cast<'_>, tools: &Tools, untaken: &[&str]) -> Kind {
    let is_code = !cast.others.is_empty() && content::reads_as_code(untaken);
    if is_code && Log::of(untaken, tools).failures().iter().filter(|it| **it).count() * 2 < untaken.len() {
        return Kind::File(None);
    }
    if !tools.rules.is_empty() {
        return if tools.is_filtered { Kind::FilteredLog } else { Kind::Log };
    }
    if !cast.searches.is_empty() {
        return Kind::Hits;
    }
    if cast.listings.is_empty() { Kind::Unknown } else { Kind::Listing }
}

/// A wrapper may have run any of the tools.
fn has_rule(program: &Program, rules: &[Rule]) -> bool {
    rules.iter().any(|rule| program.is_wrapper() || program.is_any(&rule.commands))
}

fn tools(programs: &[&Program], lines: &[&str], around: &Surroundings) -> Tools {
    if programs.is_empty() {
        return Tools::default();
    }
    let rules = rules::select(around.user_rules.as_deref(), programs, lines);
    let mut tails = programs.iter().filter_map(|it| it.tail);
    Tools {
        named: Named::new(
            programs.iter().flat_map(|it| it.operands()),
            programs.iter().flat_map(|it| it.selectors()),
        ),
        is_headless: tails.any(|kept| (lines.len()..=lines.len() + TRIMMED_LINES).contains(&kept)),
        may_be_stopped: around.status != Status::Succeeded || programs.iter().any(|it| it.has_time_limit),
        is_filtered: programs.iter().any(|it| it.filtered && has_rule(it, &rules)),
        has_stranger: !programs.iter().all(|it| has_rule(it, &rules)),
        rules,
    }
}

/// A program's words that may be paths: `a.json` also for `--config=a.json` and `@a.json`.
fn path_words(program: &Program) -> impl Iterator<Item = &str> {
    let words = program.arguments.iter().chain(&program.inputs);
    words.filter_map(|word| word.rsplit('=').next()).map(|word| word.trim_start_matches('@'))
}

/// The regular files among a program's words.
fn named_files(program: &Program, folder: &Path) -> Vec<PathBuf> {
    let paths = path_words(program).filter_map(|word| locate(word, program, folder));
    paths.filter(|path| path.is_file()).collect()
}

/// Whether it names a JSON file that has this value, or whose value cannot be read.
fn prints_named_json(program: &Program, lines: &[&str], folder: &Path) -> bool {
    let value_of = |word: &str| {
        let text = text_to_compare(&locate(word, program, folder)?, MAX_TEXT_BYTES).ok()?;
        json::compact_values(&text::lines(&text))
    };
    let mut values = path_words(program).filter(|word| files::is_json(word)).map(value_of);
    values.any(|value| value.is_none() || value == json::compact_values(lines))
}

/// Whether it unpacks a file, or fetches one: `host/a/b.py?ref=main`, and not `host/api/users`.
fn prints_file_from_afar(program: &Program) -> bool {
    let is_address_of_file = |word: &str| {
        let address = word.split_once("://").map_or(word, |(_, rest)| rest).split(['?', '#']).next();
        word.starts_with("file:")
            || address.and_then(|it| it.split_once('/')).is_some_and(|it| files::is_text(it.1))
    };
    path_words(program).any(files::is_compressed)
        || (program.fetches()
            && program.operands().filter(|word| !word.starts_with(['@', '.'])).any(is_address_of_file))
}
