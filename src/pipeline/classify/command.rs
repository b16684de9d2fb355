//! What a command's output is, from its programs, its text and the files that it names.

use std::path::{Path, PathBuf};

use super::{Classified, Kind, Part, Surroundings, content, rules};
use crate::files;
use crate::model::{MAX_TEXT_BYTES, Refusal, Status};
use crate::shell::{Paths, Program, Role};
use crate::text::{self, fits_any};
use crate::view::json;
use crate::view::log::named::Named;
use crate::view::log::{Log, Tools};

/// The host trims blank lines from both ends of what `tail` passed on.
const TRIMMED_LINES: usize = 3;

pub fn classify<'a>(
    programs: &[Program],
    lines: &'a [&'a str],
    around: &Surroundings,
) -> Result<Classified<'a>, Refusal> {
    let with = |role: Role| programs.iter().filter(move |program| program.role == role);
    let has = |role: Role| with(role).next().is_some();
    if has(Role::Own) {
        return Err(Refusal::Recall);
    }
    if has(Role::Printer) {
        return Ok(Classified::all(Kind::File(None), lines));
    }
    // Whatever `echo` prints from a variable may be a file.
    if has(Role::Fragments) || with(Role::Quiet).count() == programs.len() {
        return Err(Refusal::NoView);
    }
    if has(Role::Search) {
        if with(Role::Search).all(|search| prints_bare_lines(search, lines, &around.folder)) {
            return Err(Refusal::OneFile);
        }
        // The host reports the folder that the line ended in, which is often the search's.
        let folders =
            with(Role::Search).map(|it| around.folder.join(&it.folder)).chain([around.folder.clone()]);
        let kind = if has(Role::Listing) { Kind::HitsAndPaths } else { Kind::Hits };
        let diffs = if has(Role::Other) { content::diffs(lines) } else { Vec::new() };
        return Ok(Classified { folders: folders.collect(), ..Classified::mixed(kind, lines, diffs) });
    }
    let others: Vec<&Program> = with(Role::Other).collect();
    of_other_programs(&others, if has(Role::Listing) { Kind::Listing } else { Kind::Unknown }, lines, around)
}

/// No list of programs that print files can be complete, so these are judged by what they printed.
fn of_other_programs<'a>(
    programs: &[&Program],
    otherwise: Kind,
    lines: &'a [&'a str],
    around: &Surroundings,
) -> Result<Classified<'a>, Refusal> {
    let named: Vec<PathBuf> =
        programs.iter().flat_map(|program| named_files(program, &around.folder)).collect();
    let mut content: Vec<Part> = named.iter().flat_map(|file| content::copied_from(file, lines)).collect();
    let whole_file = || Ok(Classified::all(Kind::File(None), lines));
    let is_from_afar = || programs.iter().any(|program| prints_file_from_afar(program));
    if json::compact_values(lines).is_some() {
        let is_named =
            !content.is_empty() || programs.iter().any(|it| prints_named_json(it, lines, &around.folder));
        if is_from_afar() || is_named || content::is_file_below(&around.folder, lines) {
            return whole_file();
        }
        return Ok(Classified::all(Kind::Json, lines));
    }
    let rules = rules::select(around.user_rules.as_deref(), programs, lines);
    if rules.is_empty() && is_from_afar() {
        return whole_file();
    }
    // Behind a pipe, the file with this very text is the one that `tee` wrote.
    let is_piped = programs.iter().any(|program| program.is_piped);
    if around.is_cut && !is_piped && content::is_file_below(&around.folder, lines) {
        return whole_file();
    }
    content.extend(content::by_looks(lines));
    if rules.is_empty() {
        return Ok(Classified::mixed(otherwise, lines, content));
    }
    if programs.iter().any(|program| program.filtered) {
        return Err(Refusal::Filtered);
    }
    let tools = Tools {
        rules,
        named: Named::new(
            programs.iter().flat_map(|it| it.operands()),
            programs.iter().flat_map(|it| it.selectors()),
        ),
        is_headless: programs
            .iter()
            .filter_map(|it| it.tail)
            .any(|kept| (lines.len()..=lines.len() + TRIMMED_LINES).contains(&kept)),
        may_be_stopped: around.status != Status::Succeeded || programs.iter().any(|it| it.has_time_limit),
    };
    if !content.is_empty() {
        // The source and diffs that a failing test quotes are its report, which no log rule folds anyway.
        let failures = Log::of(lines, &tools).failures();
        content.retain(|part| {
            failures[part.rows.clone()].iter().filter(|it| **it).count() * 2 < part.rows.len()
        });
    }
    Ok(Classified { tools, ..Classified::mixed(Kind::Log, lines, content) })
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
        let text = text::read(&locate(word, program, folder)?, MAX_TEXT_BYTES).ok()?;
        json::compact_values(&text::lines(&text))
    };
    let mut values = path_words(program).filter(|word| files::is_json(word)).map(value_of);
    values.any(|value| value.is_none() || value == json::compact_values(lines))
}

/// `folder` is where the line started or where it ended: hosts differ in which they report.
fn locate(word: &str, program: &Program, folder: &Path) -> Option<PathBuf> {
    let starts = [folder.join(&program.folder), folder.to_owned()];
    starts.into_iter().map(|start| start.join(word)).find(|path| path.exists())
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

/// Whether a search prints lines with no path, so that what looks like one is their own text.
fn prints_bare_lines(search: &Program, lines: &[&str], folder: &Path) -> bool {
    let operand = match search.printed_paths() {
        Some(Paths::Never) => return true,
        Some(Paths::Unknown) => return misquotes_file(search, lines, folder),
        Some(Paths::UnlessOneFile(operand)) => operand,
        Some(Paths::Always) | None => return false,
    };
    if let Some(path) = locate(operand, search, folder) {
        return !path.is_dir();
    }
    if operand.contains(['$', '`', '{', '[']) {
        return misquotes_file(search, lines, folder);
    }
    // A glob, or a path that is not there now. Its hits would start with it.
    let start = format!("*{}*", operand.trim_start_matches(['.', '/', '~']).trim_end_matches('/'));
    !lines.iter().any(|line| fits_any([&start], line.split(':').next().unwrap_or_default()))
}

/// Whether the first line reads as a hit in a file that does not have its text.
fn misquotes_file(search: &Program, lines: &[&str], folder: &Path) -> bool {
    let Some((path, rest)) = lines.first().and_then(|line| line.split_once(':')) else { return false };
    let quoted = rest.trim_start_matches(|it: char| it.is_ascii_digit() || it == ':').trim();
    let file = locate(path, search, folder).and_then(|file| text::read(&file, MAX_TEXT_BYTES).ok());
    !search.filtered && file.is_some_and(|text| !text.contains(quoted) && !quoted.contains('\x1b'))
}
