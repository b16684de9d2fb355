//! A log line without its terminal control codes.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Colour and cursor codes. A hyperlink's code stays, as it holds an address.
static CODES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\(B)").expect("built-in pattern"));

pub fn plain(line: &str) -> Cow<'_, str> {
    if line.contains('\x1b') { CODES.replace_all(line, "") } else { line.into() }
}
