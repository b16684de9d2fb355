//! JSON without its padding, and arrays of like objects as tab-separated rows.
//!
//! Values are moved as the text they were written in and never parsed, so `1.10`, a huge
//! integer, an escape and the order of keys all survive.

use serde::de::IgnoredAny;

use super::{Kind, Piece, View};

const ARRAY_HEADER: &str = "… objects, tab-separated: ";
const LINES_HEADER: &str = "… JSON Lines, tab-separated: ";
const MIN_ROWS: usize = 3;
/// Each level costs one pass over the text.
const MAX_TABLE_DEPTH: usize = 12;

pub fn view<'a>(lines: &'a [&'a str]) -> Option<View<'a>> {
    let values = compact_values(lines)?;
    let values: Vec<&str> = values.iter().map(String::as_str).collect();
    let encoded = match values[..] {
        [value] => encode(value, 0),
        _ => table(LINES_HEADER, &values).unwrap_or_else(|| values.join("\n")),
    };
    let mut view = View::new(Kind::Json, lines);
    view.push(Piece::Encoded(0..lines.len(), encoded, &restores));
    Some(view)
}

/// Each top-level object or array, if the text holds nothing else.
pub fn compact_values(lines: &[&str]) -> Option<Vec<String>> {
    let first = lines.iter().find(|line| !line.trim().is_empty())?;
    if !first.trim_start().starts_with(['[', '{']) {
        return None;
    }
    let text = lines.join("\n");
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
    let mut values = Vec::new();
    let mut start = 0;
    while let Some(value) = stream.next() {
        value.ok()?;
        let written = &text[start..stream.byte_offset()];
        let compact: String = outside_strings(written)
            .filter(|(_, it, outside)| !(*outside && it.is_whitespace()))
            .map(|(_, it, _)| it)
            .collect();
        if !compact.starts_with(['[', '{']) {
            return None;
        }
        values.push(compact);
        start = stream.byte_offset();
    }
    Some(values)
}

/// Each character with its position, and whether it is outside every string.
fn outside_strings(json: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let mut inside = false;
    let mut escaped = false;
    json.char_indices().map(move |(at, letter)| {
        inside ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
        (at, letter, !inside)
    })
}

/// The elements or members of a compact array or object.
fn parts(json: &str) -> Vec<&str> {
    let inner = &json[1..json.len() - 1];
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, letter, _) in outside_strings(inner).filter(|(_, _, outside)| *outside) {
        match letter {
            '[' | '{' => depth += 1,
            ']' | '}' => depth -= 1,
            ',' if depth == 0 => {
                parts.push(&inner[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    if start < inner.len() {
        parts.push(&inner[start..]);
    }
    parts
}

fn members(object: &str) -> Vec<(&str, &str)> {
    let split =
        |member| outside_strings(member).find(|(_, it, outside)| *outside && *it == ':').map(|(at, ..)| at);
    parts(object)
        .into_iter()
        .filter_map(|member| split(member).map(|at| (&member[..at], &member[at + 1..])))
        .collect()
}

fn encode(json: &str, depth: usize) -> String {
    if depth > MAX_TABLE_DEPTH || !json.starts_with(['[', '{']) || !json.contains("},{") {
        return json.to_owned();
    }
    if json.starts_with('{') {
        let members: Vec<_> = members(json)
            .into_iter()
            .map(|(key, value)| format!("{key}:{}", encode(value, depth + 1)))
            .collect();
        return format!("{{{}}}", members.join(","));
    }
    let elements = parts(json);
    let list = format!(
        "[{}]",
        elements.iter().map(|element| encode(element, depth + 1)).collect::<Vec<_>>().join(",")
    );
    table(ARRAY_HEADER, &elements)
        .map(|rows| format!("[\n{rows}\n]"))
        .filter(|table| table.len() < list.len())
        .unwrap_or(list)
}

/// Needs objects whose keys all come in the order of the one with the most. An empty cell is a missing key.
fn table(header: &str, objects: &[&str]) -> Option<String> {
    if objects.len() < MIN_ROWS || !objects.iter().all(|object| object.starts_with('{')) {
        return None;
    }
    let rows: Vec<_> = objects.iter().map(|object| members(object)).collect();
    let columns: Vec<&str> = rows.iter().max_by_key(|row| row.len())?.iter().map(|(key, _)| *key).collect();
    if rows.iter().any(|row| row.is_empty() || row.len() * 2 < columns.len()) {
        return None;
    }
    let mut table = format!("{header}{}", columns.iter().map(|key| cell(key)).collect::<Vec<_>>().join("\t"));
    for row in rows {
        let mut members = row.into_iter().peekable();
        let cells: Vec<_> = columns
            .iter()
            .map(|column| members.next_if(|(key, _)| key == column).map_or("", |(_, it)| cell(it)))
            .collect();
        if members.next().is_some() {
            return None;
        }
        table.extend(["\n", &cells.join("\t")]);
    }
    Some(table)
}

/// A string loses its quotes unless it could then be read as anything else.
fn cell(json: &str) -> &str {
    json.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|text| is_bare(text))
        .unwrap_or(json)
}

fn is_bare(text: &str) -> bool {
    let is_literal = ["", "null", "true", "false"].contains(&text) || text.parse::<f64>().is_ok();
    !is_literal && !text.starts_with(['"', '[', ']', '{', '…']) && !text.contains('\\') && text.trim() == text
}

fn restores(encoded: &str, original: &[&str]) -> bool {
    decode(encoded).is_some_and(|values| Some(values) == compact_values(original))
}

fn decode(encoded: &str) -> Option<Vec<String>> {
    let json = |cell: &str| if is_bare(cell) { format!("\"{cell}\"") } else { cell.to_owned() };
    let object = |header: &str, row: &str| {
        let present = header.split('\t').zip(row.split('\t')).filter(|(_, cell)| !cell.is_empty());
        format!(
            "{{{}}}",
            present.map(|(key, cell)| format!("{}:{}", json(key), json(cell))).collect::<Vec<_>>().join(",")
        )
    };
    let mut values: Vec<String> = Vec::new();
    let mut lines = encoded.split('\n').peekable();
    while let Some(line) = lines.next() {
        if let Some(header) = line.strip_prefix(LINES_HEADER) {
            values.extend(lines.by_ref().map(|row| object(header, row)));
        } else if let Some(header) = line.strip_prefix(ARRAY_HEADER) {
            let rows = std::iter::from_fn(|| lines.next_if(|row| !row.starts_with(']')));
            let objects = rows.map(|row| object(header, row)).collect::<Vec<_>>().join(",");
            values.last_mut()?.extend([objects.as_str(), lines.next()?]);
        } else {
            values.push(line.to_owned());
        }
    }
    Some(values)
}
