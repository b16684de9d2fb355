//! Kinds of file, as `grammars/files.toml` names them.

use std::sync::LazyLock;

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::text::{file_name, fits_any};

const HEADER_LINES: usize = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kinds {
    generated: Vec<String>,
    generated_comments: Vec<String>,
    tests: Vec<String>,
}

static KINDS: LazyLock<Kinds> =
    LazyLock::new(|| toml::from_str(include_str!("../grammars/files.toml")).expect("built-in file kinds"));

pub fn is_generated(path: &str, text: &str) -> bool {
    let comments = text.lines().take(HEADER_LINES).filter(|line| line.starts_with(['#', '/', '<', '-', ' ']));
    fits_any(&KINDS.generated, file_name(path))
        || comments
            .map(str::to_lowercase)
            .any(|line| KINDS.generated_comments.iter().any(|words| line.contains(words)))
}

pub fn is_test(path: &str) -> bool {
    static TESTS: LazyLock<Vec<WildMatch>> =
        LazyLock::new(|| KINDS.tests.iter().map(|it| WildMatch::new(it)).collect());
    path.split('/').any(|part| TESTS.iter().any(|pattern| pattern.matches(part)))
}
