//! Files as users save them give the same answers as clean ones, and an answer says when it has converted a text.

use insta::assert_snapshot;

use super::printed;
use crate::sandbox::Sandbox;

const FILES: [(&str, &str); 7] = [
    ("tsconfig.json", "{\n  \"compilerOptions\": {\"paths\": {\"@/*\": [\"src/*\"]}}\n}\n"),
    ("src/tax.ts", "export function rate() {\n  return 19;\n}\n"),
    ("till.ts", "import { rate } from '@/tax';\nexport const total = () =>\n  rate();\n"),
    ("app.py", "def main():\n    return 'é'\n"),
    ("GUIDE.md", "# Shop\n\n## Tax\n\nThe rate.\n"),
    ("app.yaml", "tax:\n  rate: 19\n"),
    ("schema.sql", "CREATE TABLE taxes (\n  rate int\n);\n"),
];

/// The answers, and apart from them the notes on conversion.
fn answers(save: fn(&str) -> Vec<u8>) -> (String, String) {
    let sandbox = Sandbox::new();
    FILES.iter().for_each(|(path, text)| sandbox.write(path, save(text)));
    let all = printed(&sandbox, &["uses", "rate"])
        + &printed(&sandbox, &["source", "rate", "main", "GUIDE.md:Tax", "app.yaml:tax", "taxes"]);
    let (notes, rest): (Vec<&str>, Vec<&str>) = all.lines().partition(|line| line.contains("was converted"));
    (rest.join("\n"), notes.join("\n"))
}

fn clean() -> String {
    let (answers, notes) = answers(|text| text.into());
    assert!(answers.contains("1 call") && notes.is_empty(), "{answers}");
    answers
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    assert_eq!(
        answers(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        (clean(), String::new())
    );
}

#[test]
fn utf16_is_read_and_named() {
    let little =
        answers(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect());
    let big = answers(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect());
    assert_eq!((&little.0, &big), (&clean(), &little));
    assert_snapshot!(little.1, @r"
    [press: text was converted for this answer: GUIDE.md (UTF-16, not UTF-8), app.yaml (UTF-16, not UTF-8), schema.sql (UTF-16, not UTF-8) +2]
    [press: text was converted for this answer: GUIDE.md (UTF-16, not UTF-8), app.py (UTF-16, not UTF-8), app.yaml (UTF-16, not UTF-8) +2]
    ");
}

#[test]
fn lines_that_end_in_cr_alone_are_read_and_named() {
    let (text, notes) = answers(|text| text.replace('\n', "\r").into());
    assert_eq!(text, clean());
    assert_snapshot!(notes, @r"
    [press: text was converted for this answer: GUIDE.md (lines end in CR alone), app.yaml (lines end in CR alone), schema.sql (lines end in CR alone) +2]
    [press: text was converted for this answer: GUIDE.md (lines end in CR alone), app.py (lines end in CR alone), app.yaml (lines end in CR alone) +2]
    ");
}

#[test]
fn every_answer_from_a_file_that_is_not_utf8_says_so() {
    let sandbox = Sandbox::committed(&[("a.txt", "")]);
    sandbox.write("greet.py", b"def greet():\n    return 'caf\xe9'\ngreet()\n");
    let queries: [&[&str]; 8] = [
        &["source", "greet"],
        &["uses", "greet"],
        &["uses", "café"],
        &["explore", "greet"],
        &["find", "greet"],
        &["callers", "greet"],
        &["map"],
        &["impact"],
    ];
    for query in queries {
        assert!(printed(&sandbox, query).contains("greet.py (not UTF-8"), "{query:?}");
    }
}

#[test]
fn a_definition_that_a_double_byte_comment_swallows_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("job.cpp", b"// \x8b@\x94\\\nint print_all() {\n  return 1;\n}\n");
    assert_snapshot!(printed(&sandbox, &["source", "print_all"]), @r"
    [press: no symbol is named print_all. Try `press find print_all`, or `press explore`]
    [press: print_all is written in job.cpp (not UTF-8, so some bytes are replaced). press uses print_all lists the lines]
    --- status 1
    ");
}
