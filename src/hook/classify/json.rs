//! Whether a program generated some JSON. No list of the ways to print a file is complete, so anything else may be one.

use std::path::Path;

use super::printed::locate;
use crate::project::text_to_compare;
use crate::shell::{self, Program};
use crate::syntax::MAX_SOURCE_BYTES;

pub fn is_generated_by(program: &Program, folder: &Path) -> bool {
    if program.may_unwrap_json() {
        return false;
    }
    if program.is_asked_for_json() {
        return true;
    }
    let Some(script) = program.script_file() else { return false };
    match locate(script, program, folder).and_then(|file| text_to_compare(&file, MAX_SOURCE_BYTES).ok()) {
        Some(source) => shell::writes_json(&source),
        // A script of the project's that is gone by now is known only by its language.
        None => program.is_interpreted_here(),
    }
}
