//! One file's text to its definitions.

mod definitions;
mod nested;
mod repairs;

use crate::sandbox::Sandbox;

/// The symbols of a project that has only this file.
fn symbols(path: &str, source: &str) -> String {
    Sandbox::with(&[(path, source)]).symbols()
}
