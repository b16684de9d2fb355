//! What a command's output is, from its programs, its text and the files that it names.

use std::path::{Path, PathBuf};

use super::{Classified, Kind, Part, Surroundings, content, rules};
use crate::files;
use crate::model::Refusal;
use crate::shell::{Paths, Program, Role};
use crate::text::fits_any;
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
        return Ok(Classified { folders: folders.collect(), ..Classified::all(kind, lines) });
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
    let words = || programs.iter().flat_map(|it| it.arguments.iter().chain(&it.inputs));
    let named_files = programs.iter().flat_map(|program| named_files(program, &around.folder));
    let mut content: Vec<Part> = named_files.flat_map(|file| content::copied_from(&file, lines)).collect();
    let fetches_file = words().any(|word| is_address_of_file(word));
    if json::compact_values(lines).is_some() {
        let is_file = fetches_file
            || !content.is_empty()
            || words().any(|word| files::is_json(word))
            || content::is_file_below(&around.folder, lines);
        return Ok(Classified::all(if is_file { Kind::File(None) } else { Kind::Json }, lines));
    }
    let rules = rules::select(around.user_rules.as_deref(), programs, lines);
    if rules.is_empty() && fetches_file {
        return Ok(Classified::all(Kind::File(None), lines));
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
        is_headless: programs.iter().filter_map(|it| it.tail).any(|kept| kept <= lines.len() + TRIMMED_LINES),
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

/// The regular files among a program's words.
fn named_files(program: &Program, folder: &Path) -> Vec<PathBuf> {
    let words = program.arguments.iter().chain(&program.inputs).filter_map(|word| word.rsplit('=').next());
    let paths = words.filter_map(|word| locate(word, program, folder));
    paths.filter(|path| path.is_file()).collect()
}

/// `folder` is where the line started or where it ended: hosts differ in which they report.
fn locate(word: &str, program: &Program, folder: &Path) -> Option<PathBuf> {
    let starts = [folder.join(&program.folder), folder.to_owned()];
    starts.into_iter().map(|start| start.join(word)).find(|path| path.exists())
}

/// `https://host/a/b.py?ref=main`, and not `https://host/api/users`.
fn is_address_of_file(word: &str) -> bool {
    let Some((scheme, rest)) = word.split_once("://") else { return false };
    let path = rest.split(['?', '#']).next().and_then(|it| it.split_once('/')).map_or("", |(_, path)| path);
    let extension = files::extension(path);
    scheme == "file" || (extension.starts_with(char::is_alphabetic) && extension != "git")
}

/// Whether a search prints lines with no path, so that what looks like one is their own text.
fn prints_bare_lines(search: &Program, lines: &[&str], folder: &Path) -> bool {
    let operand = match search.printed_paths() {
        Some(Paths::UnlessOneFile(operand)) => operand,
        paths => return matches!(paths, Some(Paths::Never)),
    };
    if let Some(path) = locate(operand, search, folder) {
        return !path.is_dir();
    }
    // A glob, or a path that is not there now. Its hits would start with it.
    let start = format!("*{}*", operand.trim_start_matches(['.', '/', '~']).trim_end_matches('/'));
    let is_under = |line: &&str| fits_any([&start], line.split(':').next().unwrap_or_default());
    !operand.contains(['$', '`', '{', '[']) && !lines.iter().any(is_under)
}
