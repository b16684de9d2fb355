//! JSON loses its indentation, and its arrays of objects become tables. No value is lost.

use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::{Map, Value, json};

use crate::sandbox::{Sandbox, seeded};

#[test]
fn values_that_are_easily_confused_stay_apart() {
    let text = r#"[
  { "zone": "north", "value": null },
  { "zone": "north", "value": "" },
  { "zone": "north", "value": "null" },
  { "zone": "north", "value": 1.10 },
  { "zone": "north", "value": "007" },
  { "zone": "north", "value": 9007199254740993 },
  { "zone": "north", "value": "a\tb\nc" },
  { "zone": "north", "value": "plain text" },
  { "zone": "north", "value": " x" },
  { "zone": "south" }
]"#;
    // One value a line, and padded, so that it is worth replacing.
    let text = text.replace(" \"zone\"", "\n    \"zone\"").replace(" \"value\"", "\n    \"value\"")
        + &" ".repeat(300);
    let view = Sandbox::new().bash("curl localhost/api", &text).unwrap();
    assert_snapshot!(view.replace('\t', "⇥"), @r#"
    [
    … objects, tab-separated: zone⇥value
    north⇥null
    north⇥""
    north⇥"null"
    north⇥1.10
    north⇥"007"
    north⇥9007199254740993
    north⇥"a\tb\nc"
    north⇥plain text
    north⇥" x"
    south⇥
    ]
    [press: same JSON, compacted; press show 0540f9a8]
    "#);
}

fn rows() -> String {
    serde_json::to_string_pretty(&vec![json!({"name": "x", "size": 1}); 40]).unwrap()
}

#[test]
fn a_printed_file_is_left_alone() {
    let sandbox = Sandbox::new();
    assert!(sandbox.bash("gh api repos | jq .", &rows()).is_some());
    for command in [
        "cat a.json",
        "jq . a.json",
        "cat a.json | jq .",
        "python3 -m json.tool a.json",
        "git show HEAD:a.json",
        "x=$(cat a.json); echo \"$x\"",
    ] {
        assert_eq!(sandbox.bash(command, &rows()), None, "{command}");
    }
}

#[test]
fn json_that_was_cut_short_is_left_alone() {
    let text = rows();
    assert_eq!(Sandbox::new().bash("gh api repos | head -150", &text[..text.len() - 9]), None);
}

/// A cell is JSON if it parses as JSON, and else a string. An empty one has no value.
fn decoded_row(header: &str, line: &str) -> Value {
    let decoded_cell = |cell: &str| serde_json::from_str(cell).unwrap_or(json!(cell));
    let mut row = Map::new();
    for (key, cell) in header.split('\t').zip(line.split('\t')) {
        if !cell.is_empty() {
            row.insert(decoded_cell(key).as_str().unwrap().to_owned(), decoded_cell(cell));
        }
    }
    row.into()
}

/// Reads a view as a person would, apart from press's own decoder.
fn decoded(view: &str) -> Vec<Value> {
    let mut text = String::new();
    let mut lines = view.split('\n').filter(|line| !line.starts_with("[press")).peekable();
    while let Some(line) = lines.next() {
        let Some(marker) = line.strip_prefix('…') else {
            text += line;
            continue;
        };
        let (_, header) = marker.split_once(": ").unwrap();
        let mut rows = Vec::new();
        while let Some(line) = lines.next_if(|line| !line.starts_with(']')) {
            rows.push(decoded_row(header, line).to_string());
        }
        // A table that no bracket closes stands for JSON Lines.
        text += &rows.join(if lines.peek().is_some() { "," } else { "\n" });
    }
    serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect()
}

fn value() -> impl Strategy<Value = Value> {
    let text = r#"(null|true|007|1\.10|-|\]|…|[a-z "\\\t\n:,{}\[é]{0,6})"#;
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        text.prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            records(inner).prop_map(Value::from)
        ]
    })
}

fn records(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Vec<Value>> {
    let record = prop::collection::vec(prop::option::weighted(0.9, value), 4);
    let keyed = |values: Vec<Option<Value>>| {
        ["z", "a b", "7", "\t"]
            .into_iter()
            .zip(values)
            .filter_map(|(key, value)| Some((key, value?)))
            .collect()
    };
    prop::collection::vec(record.prop_map(keyed), 3..6)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_json_decodes_to_itself(rows in records(value()), as_lines in any::<bool>()) {
        let values = if as_lines { rows } else { vec![json!({"rows": rows, "next": null})] };
        // The padding makes sure that every case is worth replacing.
        let text: String = values.iter().map(|value| format!("{value}{}\n", " \n".repeat(350 + value.to_string().len() / 8))).collect();
        prop_assume!(text.len() < 30_000);
        let view = Sandbox::new().bash("./export --json", &text).unwrap();
        prop_assert_eq!(json!(decoded(&view)).to_string(), json!(values).to_string());
    }
}
