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
    assert_eq!(actual, std::fs::read_to_string(path).unwrap(), "{}", path.display());
}
