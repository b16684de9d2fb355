//! What each kind of view holds. These tests go through the hook, so each view has also passed the gate.

mod captured;
pub mod cut_diff;
mod diagnostics;
mod digest;
mod hits;
mod json;
mod languages;
mod listing;
mod log;
mod skeleton;

/// Compares with a file that lies beside its input. Set UPDATE_EXPECTED=1 to rewrite it, then read the diff.
#[track_caller]
fn assert_expected(path: &std::path::Path, actual: &str) {
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        std::fs::write(path, actual).unwrap();
    }
    let name = path.display();
    let advice = "Run the test with UPDATE_EXPECTED=1, and read what it writes.";
    let Ok(expected) = std::fs::read_to_string(path) else { panic!("{name} is missing. {advice}") };
    assert!(
        actual == expected,
        "{name} differs. If that is meant: {advice}\n\nIt has:\n{expected}\npress gave:\n{actual}"
    );
}
