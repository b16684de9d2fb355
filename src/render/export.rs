//! The rows of `press export` and `press outline --json`.

use serde_json::{Value, json};

use super::symbol::definition_fields;
use crate::query::export::Call;
use crate::syntax::model::outline::Outline;

/// A row for each of a file's definitions.
pub fn definition_rows(path: &str, outline: &Outline) -> Vec<Value> {
    outline.symbols().map(|(index, _)| definition_fields(path, outline, index)).collect()
}

pub fn call_row(call: &Call) -> Value {
    let caller = if call.caller.definition().is_some() { Some(call.caller.qualified_name()) } else { None };
    json!({
        "path": call.caller.path(),
        "line": call.line,
        "name": call.name,
        "caller": caller,
        "def_path": call.callee.path(),
        "def_line": call.callee.definition().map(|it| it.line),
        "def_name": call.callee.qualified_name(),
    })
}
