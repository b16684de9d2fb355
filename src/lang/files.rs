//! Kinds of file, as `grammars/files.toml` names them.
//!
//! The hook asks these of a few paths in a new process for each tool call. So the patterns are matched with
//! `wildmatch`, which has next to nothing to compile, and not with a `GlobSet`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use wildmatch::WildMatch;

use super::grammar::Grammar;
use crate::util::data::data_file;
use crate::util::text::{file_name, fits_any, is_word_part, terms};

const HEADER_LINES: usize = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kinds {
    generated: Vec<String>,
    generated_comments: Vec<String>,
    warnings: Vec<String>,
    licence_phrases: Vec<String>,
    json: Vec<String>,
    text: Vec<String>,
    compressed: Vec<String>,
    code_starts: Vec<String>,
    tests: Vec<String>,
    test_names: Vec<String>,
    test_callees: Vec<String>,
    sending_words: Vec<String>,
    shared_fixtures: Vec<String>,
    peripheral: Vec<String>,
    templates: Vec<String>,
    template_tags: Vec<[String; 2]>,
    documents: Vec<String>,
    document_names: Vec<String>,
    instructions: Vec<String>,
    data: Vec<String>,
    other_languages: BTreeMap<String, Vec<String>>,
}

/// Folders of other people's code. They are left out even where no ignore file says so, unless git tracks them.
pub const DEPENDENCY_FOLDERS: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];

/// What a file is for. It decides how much a name in it matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Code, a template or settings, which may break when the name changes.
    Program,
    Document,
    /// Data, an image, what a tool wrote, or other people's code.
    Bulk,
}

static KINDS: LazyLock<Kinds> = LazyLock::new(|| data_file!("files"));

pub fn is_generated(path: &str, text: &str) -> bool {
    let mut comments =
        text.lines().take(HEADER_LINES).filter(|line| line.starts_with(['#', '/', '<', '-', ' ']));
    let says_so = |comment: &str| {
        let words = comment.trim_matches(|it: char| !it.is_alphanumeric() && it != '@');
        fits_any(&KINDS.generated_comments, &words.to_lowercase())
    };
    has_generated_name(path) || comments.any(says_so)
}

/// Whether its name alone shows that a tool wrote it, as a lock file's does.
pub fn has_generated_name(path: &str) -> bool {
    static GENERATED: LazyLock<Vec<WildMatch>> =
        LazyLock::new(|| KINDS.generated.iter().map(|it| WildMatch::new(it)).collect());
    let name = file_name(path);
    GENERATED.iter().any(|pattern| pattern.matches(name))
}

/// Going by its path alone.
pub fn purpose(path: &str) -> Purpose {
    static DOCUMENTS: LazyLock<Vec<WildMatch>> =
        LazyLock::new(|| KINDS.document_names.iter().map(|it| WildMatch::new(it)).collect());
    let name = file_name(path);
    if has_extension(name, &KINDS.data) || has_generated_name(name) || is_in_dependency_folder(path) {
        return Purpose::Bulk;
    }
    let is_plain = matches!(extension(name), "" | "txt");
    let is_named_so = || DOCUMENTS.iter().any(|pattern| pattern.matches(path) || pattern.matches(name));
    if has_extension(name, &KINDS.documents) || (is_plain && is_named_so()) {
        Purpose::Document
    } else {
        Purpose::Program
    }
}

pub fn is_in_dependency_folder(path: &str) -> bool {
    path.split('/').any(|part| DEPENDENCY_FOLDERS.contains(&part))
}

/// Whether a file tells an agent how to work, so that all of it must be read.
pub fn instructs_agent(path: &str) -> bool {
    fits_any(&KINDS.instructions, &format!("/{}", path.replace('\\', "/")))
}

/// Whether a line of a comment is meant for whoever edits the file.
pub fn warns_editor(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    KINDS.warnings.iter().any(|words| comment.contains(words))
}

/// Whether a comment is the usual notice of a licence.
pub fn is_licence(comment: &str) -> bool {
    KINDS.licence_phrases.iter().any(|phrase| comment.contains(phrase))
}

/// Whether a file holds JSON, compressed or not.
pub fn is_json(path: &str) -> bool {
    file_name(path).split('.').skip(1).any(|part| KINDS.json.iter().any(|it| it == part))
}

pub fn is_compressed(path: &str) -> bool {
    KINDS.compressed.iter().any(|it| it == extension(path)) && !path.contains(".tar.")
}

/// Whether a name is that of a file of text: `a.yml` or `LICENSE`, and not `users` or `john.doe`.
pub fn is_text(path: &str) -> bool {
    let name = file_name(path);
    let is_plain =
        (name.len() > 4 && name.bytes().all(|it| it.is_ascii_uppercase())) || name.ends_with("file");
    is_plain
        || is_json(name)
        || has_extension(name, &KINDS.text)
        || has_extension(name, &KINDS.templates)
        || other_language(name).is_some()
}

/// Whether a line, which has no indentation, starts as code does.
pub fn starts_like_code(line: &str) -> bool {
    KINDS.code_starts.iter().any(|start| {
        line.strip_prefix(start)
            .is_some_and(|rest| !(start.ends_with(is_word_part) && rest.starts_with(is_word_part)))
    })
}

/// Whether a file exists to hold secrets, as `grammars/secret-files.txt` says.
pub fn holds_secrets(path: &str) -> bool {
    /// Each is a whole name or the end of a path, or else the two ends of a name.
    static PATTERNS: LazyLock<Vec<(&str, Option<&str>)>> = LazyLock::new(|| {
        let lines = include_str!("../../grammars/secret-files.txt").lines();
        let words = lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        words.map(|it| it.split_once('*').map_or((it, None), |(start, end)| (start, Some(end)))).collect()
    });
    let path = format!("/{}", path.replace('\\', "/").to_lowercase());
    let name = file_name(&path);
    // This is wider than a glob: the two ends may overlap, so `ssh_host_*_key` also takes `ssh_host_key`.
    let fits = |&(start, end): &(&str, Option<&str>)| match end {
        Some(end) => name.ends_with(end) && name.starts_with(start),
        None => path.strip_suffix(start).is_some_and(|folder| folder.ends_with('/')),
    };
    if !PATTERNS.iter().any(fits) {
        return false;
    }
    // `.env.example` is a template, and holds none.
    let mut template_words = PATTERNS.iter().filter_map(|(start, _)| start.strip_prefix('!'));
    !template_words.any(|word| name.split('.').any(|part| part == word))
}

/// Whether a file is a test, or is in a folder of tests.
pub fn is_test(path: &str) -> bool {
    static TESTS: LazyLock<Vec<WildMatch>> =
        LazyLock::new(|| KINDS.tests.iter().map(|it| WildMatch::new(it)).collect());
    path.split('/').any(|part| TESTS.iter().any(|pattern| pattern.matches(part)))
}

/// Whether a function in a test file is a test, and not a helper.
pub fn is_test_name(name: &str) -> bool {
    fits_any(&KINDS.test_names, name)
}

/// Whether a call of this name makes a test or a suite, as `it("adds", …)` does.
pub fn is_test_callee(callee: &str) -> bool {
    fits_any(&KINDS.test_callees, callee)
}

/// Whether a test's call of this name sends a request, as `visit("/cart")` does.
pub fn sends_request(callee: &str) -> bool {
    terms(callee).iter().any(|word| KINDS.sending_words.contains(word))
}

/// Whether tests get a file's functions with no import, as they do those of a `conftest.py`.
pub fn shares_fixtures(path: &str) -> bool {
    fits_any(&KINDS.shared_fixtures, file_name(path))
}

/// Whether a file is a template that code renders.
pub fn is_template(path: &str) -> bool {
    has_extension(path, &KINDS.templates)
        || path.ends_with(".blade.php")
        || path.split('/').any(|part| part == "templates")
}

/// Whether what comes after this part of a template's line is code, and not text.
pub fn is_in_template_tag(before: &str) -> bool {
    KINDS
        .template_tags
        .iter()
        .any(|[open, close]| before.rsplit_once(open).is_some_and(|(_, rest)| !rest.contains(close)))
}

/// Whether a file is beside the product, as an example or a benchmark is.
pub fn is_peripheral(path: &str) -> bool {
    path.split('/').any(|part| KINDS.peripheral.iter().any(|folder| folder == part))
}

pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// A listed extension that is in lower case stands for any case.
pub fn has_extension(path: &str, listed: &[String]) -> bool {
    is_among(extension(path), listed)
}

fn is_among(own: &str, listed: &[String]) -> bool {
    let in_lower_case = || own.bytes().map(|byte| byte.to_ascii_lowercase());
    listed.iter().any(|it| it.len() == own.len() && (it == own || it.bytes().eq(in_lower_case())))
}

/// The language of a source file in which press finds no definitions.
pub fn other_language(path: &str) -> Option<&'static str> {
    let own = extension(path);
    let (name, _) = KINDS.other_languages.iter().find(|(_, known)| is_among(own, known))?;
    (!Grammar::is_built_for(name)).then_some(name)
}
