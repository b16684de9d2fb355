//! What each part of a command's output is, from its programs, its text and the files that it names.
//!
//! Each row goes to the first test that claims it. The tests for a file's text come first, since a view must not
//! change such lines. In `cat a.py; grep -rn x .`, a line of `a.py` that looks like a hit stays a line of the file.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use super::claims::Claims;
use super::disk::Disk;
use super::printed::{self, locate, prints_bare_lines};
use super::{Classified, Environment, Kind, Part, Programs, content, rules};
use crate::lang::files;
use crate::model::{MAX_TEXT_BYTES, Refusal, Status};
use crate::project::text_to_compare;
use crate::shell::{self, Program, Role};
use crate::shorten::hits::GROUP_SEPARATOR;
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
struct ByRole<'p> {
    /// Lines of files, or parts of them, with nothing to tell them by.
    printers: Vec<&'p Program>,
    /// Lines of one file behind their numbers.
    numbering: Vec<&'p Program>,
    searches: Vec<&'p Program>,
    listings: Vec<&'p Program>,
    others: Vec<&'p Program>,
}

impl<'p> ByRole<'p> {
    fn of(programs: &'p [Program], lines: &[&str], folder: &Path) -> Result<Self, Refusal> {
        let mut by_role = Self::default();
        for program in programs {
            match program.role {
                Role::Own if program.asks_index() => by_role.printers.push(program),
                Role::Own => return Err(Refusal::Recall),
                Role::Quiet => {}
                Role::Search if !prints_bare_lines(program, lines, folder) => by_role.searches.push(program),
                Role::Search if program.numbers_lines() => by_role.numbering.push(program),
                Role::Search | Role::Fragments | Role::Printer | Role::Recall => {
                    by_role.printers.push(program)
                }
                Role::Listing => by_role.listings.push(program),
                Role::Other => by_role.others.push(program),
            }
        }
        Ok(by_role)
    }

    fn has_only_files(&self) -> bool {
        self.searches.is_empty() && self.listings.is_empty() && self.others.is_empty()
    }
}

pub fn classify<'a>(
    programs: &[Program],
    lines: &'a [&'a str],
    environment: &Environment,
) -> Result<Classified<'a>, Refusal> {
    let by_role = ByRole::of(programs, lines, &environment.folder)?;
    let has = |role: Role| programs.iter().any(|program| program.role == role);
    if by_role.has_only_files() && !has(Role::Printer) {
        // Whatever `echo` prints from a variable may be a file.
        return Err(if has(Role::Search) { Refusal::OneFile } else { Refusal::NoView });
    }
    if by_role.printers.is_empty() && by_role.searches.is_empty() && json::compact_values(lines).is_some() {
        return Ok(Classified::all(kind_of_json(&by_role, lines, &environment.folder), lines));
    }
    let tools = tools(&by_role.others, lines, environment);
    let mut claims = Claims::new(lines.len());
    if has(Role::Printer) || !by_role.others.is_empty() {
        claims.take_parts(outside_failures(content::diffs(lines), lines, &tools, &by_role));
    }
    let printed = printed_texts(&by_role, &tools, lines, environment);
    if let Some(texts) = &printed {
        claim_files(&mut claims, texts, &by_role, &tools, lines, environment);
    }
    let mut folders = shell::possible_folders(programs, &environment.folder, &environment.root);
    folders.push(environment.folder.clone());
    if has(Role::Printer) {
        // The paths in a diff start at the root.
        folders.push(environment.root.clone());
    }
    let mut disk = Disk::new(folders);
    let mut hits =
        if by_role.searches.is_empty() { Vec::new() } else { parse::hits(lines, &disk.files_in(lines)) };
    let may_print_files = !by_role.printers.is_empty() || printed.is_none();
    if may_print_files || !tools.rules.is_empty() {
        let is_cut_short = by_role.searches.iter().any(|search| search.filtered);
        claims.take_rows(Kind::Hits, |row| hit(&hits, row).is_some_and(|it| disk.has(it, is_cut_short)));
        claims.take_between(Kind::Hits, |row| lines[row] == GROUP_SEPARATOR);
    }
    let rest = match printed {
        None => {
            let opens_with_listing =
                programs.iter().find(|it| it.role != Role::Quiet).is_some_and(|it| it.role == Role::Listing);
            if opens_with_listing && let Some(rows) = listing::long::opening(lines) {
                claims.take_parts([Part { rows, kind: Kind::LongListing }]);
            }
            Kind::File(None)
        }
        Some(_) => {
            claim_diagnostics(&mut claims, lines, &tools);
            if !may_print_files {
                // `t.py::test_a PASSED` would pass for a hit that has no number.
                let is_hit = |it: Hit<'_>| it.number.is_some() || tools.rules.is_empty();
                claims.take_rows(Kind::Hits, |row| hit(&hits, row).is_some_and(is_hit));
            }
            if !by_role.listings.is_empty() {
                claim_listings(&mut claims, lines);
            }
            kind_of_rest(&by_role, &tools, &claims.untaken(lines))
        }
    };
    for (row, hit) in hits.iter_mut().enumerate() {
        if !claims.is(row, &Kind::Hits) {
            *hit = None;
        }
    }
    let printing = programs.iter().filter(|it| it.role != Role::Quiet).count();
    let programs = Programs {
        printing,
        has_query: has(Role::Own),
        besides_tools: printing - by_role.others.len().min(tools.rules.len()),
        headings: programs.iter().take_while(|it| it.role == Role::Quiet).count(),
    };
    Ok(Classified { lines, parts: claims.into_parts(rest), hits, disk, tools, programs })
}

fn hit<'a>(hits: &[Option<Hit<'a>>], row: usize) -> Option<Hit<'a>> {
    hits.get(row).copied().flatten()
}

fn kind_of_json(by_role: &ByRole<'_>, lines: &[&str], folder: &Path) -> Kind {
    let prints_file = |program: &&Program| {
        prints_remote_or_packed_file(program)
            || prints_named_json(program, lines, folder)
            || named_files(program, folder).iter().any(|file| !content::copied_from(file, lines).is_empty())
    };
    let is_generated = |program: &&Program| super::json::is_generated_by(program, folder);
    let is_file = by_role.others.is_empty()
        || !by_role.others.iter().all(is_generated)
        || by_role.others.iter().any(prints_file)
        || content::is_file_below(folder, lines);
    if is_file { Kind::File(None) } else { Kind::Json }
}

/// The texts of the files that the line prints. `None` if any of its rows may be of some other file: no list of
/// the programs that print files can be complete.
fn printed_texts(
    by_role: &ByRole<'_>,
    tools: &Tools,
    lines: &[&str],
    environment: &Environment,
) -> Option<Vec<String>> {
    let prints_remote =
        by_role.others.iter().any(|it| prints_remote_or_packed_file(it) && !has_rule(it, &tools.rules));
    // Behind a pipe, the file with this very text is the one that `tee` wrote.
    let is_unnamed_file = || {
        let may_be =
            environment.is_cut && by_role.searches.is_empty() && !by_role.others.iter().any(|it| it.is_piped);
        may_be && content::is_file_below(&environment.folder, lines)
    };
    let has_query = by_role.printers.iter().any(|it| it.asks_index());
    if by_role.has_only_files() || has_query || prints_remote || is_unnamed_file() {
        return None;
    }
    printed::texts(&by_role.printers, &environment.folder)
}

fn claim_files(
    claims: &mut Claims,
    texts: &[String],
    by_role: &ByRole<'_>,
    tools: &Tools,
    lines: &[&str],
    environment: &Environment,
) {
    if !texts.is_empty() {
        claims.take_parts(
            printed::rows(texts, lines).into_iter().map(|rows| Part { rows, kind: Kind::File(None) }),
        );
    }
    if !by_role.numbering.is_empty() {
        let is_numbered = |line: &str| text::leading_number(line).is_some() && parse::reads_as_hit(line);
        claims.take_rows(Kind::File(None), |row| is_numbered(lines[row]));
    }
    let named = by_role.others.iter().flat_map(|program| named_files(program, &environment.folder));
    let copied = named.flat_map(|file| content::copied_from(&file, lines)).collect();
    claims.take_parts(outside_failures(copied, lines, tools, by_role));
}

/// Leaves out the source and diffs that a failing test quotes. They are part of its report, which no log rule folds.
fn outside_failures(
    mut content: Vec<Part>,
    lines: &[&str],
    tools: &Tools,
    by_role: &ByRole<'_>,
) -> Vec<Part> {
    // `tail` may have cut off the end of a failure, which would then take in a printed diff.
    if !content.is_empty() && by_role.printers.is_empty() {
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
        for rows in plain.reports(format) {
            // What a failing test prints is its own, even if it reads as a compiler's.
            if !failures[rows.start] {
                claims.take_whole(rows, Kind::Diagnostics(index));
            }
        }
    }
}

fn claim_listings(claims: &mut Claims, lines: &[&str]) {
    for rows in listing::long::find(&claims.untaken(lines)) {
        claims.take_whole(rows, Kind::LongListing);
    }
    claims.take_rows(Kind::Tree, |row| listing::tree::is_row(lines[row]));
    for rows in listing::folders(&claims.untaken(lines)) {
        claims.take_whole(rows, Kind::Folder);
    }
    claims.take_rows(Kind::Counts, |row| listing::counts::is_row(lines[row]));
    claims.take_rows(Kind::Listing, |row| listing::is_path(lines[row]));
}

/// `untaken` has the lines that nothing has claimed.
fn kind_of_rest(by_role: &ByRole<'_>, tools: &Tools, untaken: &[&str]) -> Kind {
    let is_code = !by_role.others.is_empty() && content::reads_as_code(untaken);
    if is_code && Log::of(untaken, tools).failures().iter().filter(|it| **it).count() * 2 < untaken.len() {
        return Kind::File(None);
    }
    if !tools.rules.is_empty() {
        return if tools.is_filtered { Kind::FilteredLog } else { Kind::Log };
    }
    if !by_role.searches.is_empty() {
        return Kind::Hits;
    }
    if by_role.listings.is_empty() { Kind::Unknown } else { Kind::Listing }
}

/// Whether a log rule is for this program. A wrapper such as `make` may have run any tool, so every rule is.
fn has_rule(program: &Program, rules: &[Rule]) -> bool {
    rules.iter().any(|rule| program.is_wrapper() || program.is_any(&rule.commands))
}

fn tools(programs: &[&Program], lines: &[&str], environment: &Environment) -> Tools {
    if programs.is_empty() {
        return Tools::default();
    }
    let rules = rules::select(environment.user_rules.as_deref(), programs, lines);
    let mut tails = programs.iter().filter_map(|it| it.tail);
    Tools {
        named: Named::new(
            programs.iter().flat_map(|it| it.operands()),
            programs.iter().flat_map(|it| it.selectors()),
        ),
        is_start_cut_off: tails.any(|kept| (lines.len()..=lines.len() + TRIMMED_LINES).contains(&kept)),
        may_be_stopped: environment.status != Status::Succeeded
            || programs.iter().any(|it| it.has_time_limit),
        is_filtered: programs.iter().any(|it| it.filtered && has_rule(it, &rules)),
        has_unknown_program: !programs.iter().all(|it| has_rule(it, &rules)),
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
fn prints_remote_or_packed_file(program: &Program) -> bool {
    let is_address_of_file = |word: &str| {
        let address = word.split_once("://").map_or(word, |(_, rest)| rest).split(['?', '#']).next();
        word.starts_with("file:")
            || address.and_then(|it| it.split_once('/')).is_some_and(|it| files::is_text(it.1))
    };
    path_words(program).any(files::is_compressed)
        || (program.fetches()
            && program.operands().filter(|word| !word.starts_with(['@', '.'])).any(is_address_of_file))
}
