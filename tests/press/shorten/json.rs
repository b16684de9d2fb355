use proptest::prelude::*;
use serde_json::{Map, Value, json};

use crate::sandbox::{Sandbox, seeded};

/// Reads a view as a person would: a cell is JSON if it parses as JSON, and else a string.
fn decoded(view: &str) -> Vec<Value> {
    let cell = |cell: &str| serde_json::from_str(cell).unwrap_or(json!(cell));
    let (mut text, mut columns, mut rows) = (String::new(), None::<&str>, Vec::new());
    for line in view.split('\n').filter(|line| !line.starts_with("[press")) {
        match (columns, line.strip_prefix('…')) {
            (None, Some(header)) => columns = Some(header.split_once(": ").unwrap().1),
            (Some(header), _) if !line.starts_with(']') => {
                let present = header.split('\t').zip(line.split('\t')).filter(|(_, value)| !value.is_empty());
                let row: Map<_, _> = present
                    .map(|(key, value)| (cell(key).as_str().unwrap().to_owned(), cell(value)))
                    .collect();
                rows.push(Value::from(row).to_string());
            }
            _ => {
                text.extend([std::mem::take(&mut rows).join(","), line.into()]);
                columns = None;
            }
        }
    }
    serde_json::Deserializer::from_str(&(text + &rows.concat())).into_iter().map(Result::unwrap).collect()
}

#[test]
fn values_that_are_easily_confused_stay_apart() {
    let values = [
        "null",
        r#""""#,
        r#""null""#,
        "1.10",
        r#""007""#,
        "9007199254740993",
        r#""a\tb\nc""#,
        r#""plain text""#,
        r#"" x""#,
    ];
    let rows: Vec<_> = values
        .iter()
        .map(|value| format!("  {{\n    \"zone\": \"north\",\n    \"value\": {value}\n  }}"))
        .collect();
    let text = format!("[\n{},\n  {{\"zone\": \"south\"}}\n]{}", rows.join(",\n"), " ".repeat(200));
    let view = Sandbox::new().bash("curl localhost/api", &text).unwrap();
    let cells =
        values.map(|value| format!("north\t{}\n", value.replace("\"plain text\"", "plain text"))).concat();
    assert!(
        view.starts_with(&format!("[\n… objects, tab-separated: zone\tvalue\n{cells}south\t\n]\n[press")),
        "{view}"
    );
}

#[test]
fn a_printed_file_and_broken_json_are_left_alone() {
    let text = serde_json::to_string_pretty(&vec![json!({"name": "x", "size": 1}); 40]).unwrap();
    let sandbox = Sandbox::new();
    assert!(sandbox.bash("gh api repos | jq .", &text).is_some());
    for command in [
        "cat a.json",
        "jq . a.json",
        "cat a.json | jq .",
        "python3 -m json.tool a.json",
        "git show HEAD:a.json",
        "x=$(cat a.json); echo \"$x\"",
    ] {
        assert_eq!(sandbox.bash(command, &text), None, "{command}");
    }
    assert_eq!(sandbox.bash("gh api repos | head -150", &text[..text.len() - 9]), None);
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
