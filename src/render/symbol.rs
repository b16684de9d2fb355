//! How every answer names a symbol, in text and in JSON.

use serde_json::{Value, json};

use crate::query::Symbol;
use crate::shorten::marker::place_of_lines;
use crate::syntax::model::outline::{Outline, Region};

/// `Invoice.total` for a definition, and `it "adds"` for a block.
pub fn name(symbol: &Symbol) -> String {
    match symbol.region {
        Region::Definition(_) => symbol.qualified_name(),
        Region::Block(index) => {
            let block = symbol.file.outline.block(index);
            format!("{} \"{}\"", block.callee, block.title).trim_start().to_owned()
        }
        Region::TopLevel => "(top level)".into(),
    }
}

/// `path:start-end`, which `press source` takes. The top of a file has only the path.
pub fn place(symbol: &Symbol) -> String {
    match symbol.lines() {
        Some(lines) => place_of_lines(symbol.path(), &lines),
        None => symbol.path().into(),
    }
}

/// `Invoice.total 32-36`, for a list under its file's path.
pub fn label(symbol: &Symbol) -> String {
    match symbol.lines() {
        Some(lines) => format!("{} {}-{}", name(symbol), lines.start(), lines.end()),
        None => name(symbol),
    }
}

pub fn signature(symbol: &Symbol) -> &str {
    symbol.definition().map_or("", |it| &it.signature)
}

/// The fields that every command's JSON gives for a symbol.
pub fn fields(symbol: &Symbol) -> Value {
    match symbol.region {
        Region::Definition(index) => definition_fields(symbol.path(), &symbol.file.outline, index),
        Region::Block(index) => {
            let lines = &symbol.file.outline.block(index).lines;
            json!({
                "path": symbol.path(),
                "start_line": lines.start(),
                "end_line": lines.end(),
                "kind": "block",
                "name": name(symbol),
            })
        }
        Region::TopLevel => json!({"path": symbol.path(), "kind": "file", "name": name(symbol)}),
    }
}

/// A symbol's fields, in an answer that has several sorts of row.
pub fn row(symbol: &Symbol, sort: &str) -> Value {
    let mut row = fields(symbol);
    row["row"] = sort.into();
    row
}

pub fn definition_fields(path: &str, outline: &Outline, index: u32) -> Value {
    let definition = outline.definition(index);
    let qualified_name = outline.qualified_name(index);
    let parent = qualified_name.strip_suffix(&definition.name).and_then(|rest| rest.strip_suffix('.'));
    json!({
        "path": path,
        "line": definition.line,
        "start_line": definition.start_line,
        "end_line": definition.end_line,
        "kind": definition.kind,
        "name": definition.name,
        "qualified_name": qualified_name,
        "parent": parent,
        "local": definition.local,
        "signature": definition.signature,
        "doc": definition.doc,
    })
}
