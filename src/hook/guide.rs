//! The note that tells an agent of the queries, and of what the project is written in.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::lang::dialect::Dialect;
use crate::lang::files;
use crate::util::tokens::estimate;

const QUERIES: &str = include_str!("../../grammars/guide.txt");
/// With the text above, the guide stays under 170 tokens. It is paid for on every turn.
const MAX_OVERVIEW_TOKENS: usize = 28;
const MAX_LANGUAGES: usize = 3;
const MAX_FOLDERS: usize = 4;
/// A language or a folder with a smaller share of the files is not named.
const MIN_PERCENT: usize = 8;
/// A folder with this share of them holds the code, and those inside it are named.
const MOST_PERCENT: usize = 80;

/// `paths` is a sample of the project's source files.
pub fn text(paths: &[String]) -> String {
    let overview = overview(paths).map(|line| line + "\n").unwrap_or_default();
    overview + QUERIES.trim_end()
}

/// `Code: TypeScript, Python in packages/{core,cli}/; tests in e2e/.`
fn overview(paths: &[String]) -> Option<String> {
    let (tests, mut code): (Vec<&str>, Vec<&str>) =
        paths.iter().map(String::as_str).partition(|it| files::is_test(it));
    if !code.iter().all(|path| files::is_peripheral(path)) {
        code.retain(|path| !files::is_peripheral(path));
    }
    let languages =
        commonest(code.iter().filter_map(|path| Dialect::title_of(path)), code.len(), MIN_PERCENT);
    let mut line = format!("Code: {}", languages[..languages.len().min(MAX_LANGUAGES)].join(", "));
    let (stem, inner) = main_folders(&code);
    let places = (0..=inner.len().min(MAX_FOLDERS)).rev().filter_map(|count| match &inner[..count] {
        [] if stem.is_empty() => None,
        [] | [_] if !stem.is_empty() => Some(format!(" in {stem}")),
        folders if stem.is_empty() => Some(format!(" in {}/", folders.join("/, "))),
        folders => Some(format!(" in {stem}{{{}}}/", folders.join(","))),
    });
    let fitting = |line: &str, more: &String| estimate(&format!("{line}{more}.")) <= MAX_OVERVIEW_TOKENS;
    line += &{ places }.find(|more| fitting(&line, more)).unwrap_or_default();
    let (tests_stem, _) = main_folders(&tests);
    let tests_place = format!("; tests in {tests_stem}");
    if files::is_test(&tests_stem) && fitting(&line, &tests_place) {
        line += &tests_place;
    }
    (!languages.is_empty()).then_some(line + ".")
}

/// The deepest folder that holds most of the files, with a slash after it, and the largest folders inside that.
fn main_folders<'a>(paths: &[&'a str]) -> (String, Vec<&'a str>) {
    // A name with other letters could be read as part of the note.
    let is_plain = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || "._-@".contains(it));
    let mut stem = String::new();
    loop {
        let next_folder = |path: &&'a str| Some(path.strip_prefix(&stem)?.split_once('/')?.0);
        let inner = || paths.iter().filter_map(next_folder).filter(is_plain);
        match commonest(inner(), paths.len(), MOST_PERCENT)[..] {
            [most] => stem = format!("{stem}{most}/"),
            _ => {
                let largest = commonest(inner(), paths.len(), MIN_PERCENT);
                return (stem, largest);
            }
        }
    }
}

/// The words that make up some share of a total, the commonest first.
fn commonest<'a>(words: impl Iterator<Item = &'a str>, total: usize, min_percent: usize) -> Vec<&'a str> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for word in words {
        *counts.entry(word).or_default() += 1;
    }
    let mut common: Vec<_> =
        counts.into_iter().filter(|(_, count)| count * 100 >= total * min_percent).collect();
    common.sort_by_key(|(_, count)| Reverse(*count));
    common.into_iter().map(|(word, _)| word).collect()
}
