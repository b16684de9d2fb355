//! Kinds of file, as `grammars/files.toml` names them.

use std::sync::LazyLock;

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::text::file_name;

const HEADER_LINES: usize = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kinds {
    generated: Vec<WildMatch>,
    generated_comments: Vec<String>,
    tests: Vec<WildMatch>,
}

static KINDS: LazyLock<Kinds> =
    LazyLock::new(|| toml::from_str(include_str!("../grammars/files.toml")).expect("built-in file kinds"));

pub fn is_generated(path: &str, text: &str) -> bool {
    let comments = text.lines().take(HEADER_LINES).filter(|line| line.starts_with(['#', '/', '<', '-', ' ']));
    KINDS.generated.iter().any(|pattern| pattern.matches(file_name(path)))
        || comments
            .map(str::to_lowercase)
            .any(|line| KINDS.generated_comments.iter().any(|words| line.contains(words)))
}

pub fn is_test(path: &str) -> bool {
    path.split('/').any(|part| KINDS.tests.iter().any(|pattern| pattern.matches(part)))
}
