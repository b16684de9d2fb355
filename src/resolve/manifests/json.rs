//! Reads JSON, TOML and YAML into one kind of tree, and finds things in it.
//!
//! An error gives only its line. A parser's own message may quote the manifest, which may hold a token.

use anyhow::{Error, Result, anyhow};
use serde_json::Value as Json;

/// Comments and trailing commas are allowed, as they are in a tsconfig.
pub fn from_json(text: &str) -> Result<Json> {
    jsonc_parser::parse_to_serde_value(text, &Default::default())
        .map_err(|error| invalid("JSON", Some(error.line_display())))
}

pub fn from_toml(text: &str) -> Result<Json> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        invalid("TOML", before.map(|before| before.split('\n').count()))
    })
}

pub fn from_yaml(text: &str) -> Result<Json> {
    serde_norway::from_str(text).map_err(|error| invalid("YAML", error.location().map(|it| it.line())))
}

fn invalid(format: &str, line: Option<usize>) -> Error {
    match line {
        Some(line) => anyhow!("not valid {format} at line {line}"),
        None => anyhow!("not valid {format}"),
    }
}

/// Takes out the keys at some JSON pointers.
pub fn without(mut json: Json, pointers: &[&str]) -> Json {
    for (table, key) in pointers.iter().filter_map(|it| it.rsplit_once('/')) {
        if let Some(table) = json.pointer_mut(table).and_then(Json::as_object_mut) {
            table.shift_remove(key);
        }
    }
    json
}

/// The keys and values of a table. Anything else has none.
pub fn entries(table: &Json) -> impl Iterator<Item = (&String, &Json)> {
    table.as_object().into_iter().flatten()
}

/// Every string in a value, at any depth, in order.
pub fn strings(json: &Json) -> Vec<&str> {
    match json {
        Json::String(string) => vec![string],
        Json::Array(items) => items.iter().flat_map(strings).collect(),
        Json::Object(table) => table.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// The values at a path of keys with dots between them. A `*` is each item of a list or table.
pub fn values_at<'a>(root: &'a Json, path: &str) -> Vec<&'a Json> {
    let mut values = vec![root];
    for key in path.split('.') {
        let mut inner = Vec::new();
        for value in values {
            match value {
                Json::Array(items) if key == "*" => inner.extend(items),
                Json::Object(table) if key == "*" => inner.extend(table.values()),
                Json::Object(table) if let Some(found) = table.get(key) => inner.push(found),
                _ => {}
            }
        }
        values = inner;
    }
    values
}
