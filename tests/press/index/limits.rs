//! Input at and past each limit of the index.

use crate::sandbox::{Sandbox, numbered};

fn nested_modules(depth: usize) -> String {
    format!("{}def inner; end\n{}", numbered(0..depth, "module M#\n"), "end\n".repeat(depth))
}

#[test]
fn definitions_that_nest_past_the_limit_are_refused_with_its_name() {
    let sandbox = Sandbox::with(&[("deep.rb", &nested_modules(1_000)), ("usual.rb", &nested_modules(200))]);
    assert_eq!(
        sandbox.warnings(&["build"]),
        "press: deep.rb: not parsed: definitions nested over 250 deep\n"
    );
    assert!(sandbox.press(&["source", "inner"]).starts_with("usual.rb:201"));
}

#[test]
fn asking_for_a_file_that_is_past_a_limit_names_the_limit() {
    let sandbox = Sandbox::with(&[("deep.rb", &nested_modules(300))]);
    assert_eq!(
        sandbox.error(&["outline", "deep.rb"]),
        "press: cannot outline deep.rb: definitions nested over 250 deep\n"
    );
    assert_eq!(
        String::from_utf8(sandbox.output(&["source", "deep.rb:inner"]).stdout).unwrap(),
        "[press: no definitions are known in deep.rb (not parsed: definitions nested over 250 deep), \
        so ask for its lines. press uses inner finds those with the text]\n"
    );
}

#[test]
fn no_call_is_dropped_for_its_depth_and_a_file_past_the_limit_is_named() {
    let sum =
        |terms: usize| format!("def one(): ...\ndef total():\n    return one(){}\n", " + 1".repeat(terms));
    let sandbox = Sandbox::with(&[
        ("long.py", &sum(3_000)),
        ("longer.py", &sum(12_000).replace(" + 1 + 1", " + 1 \\\n+ 1")),
    ]);
    assert_eq!(
        sandbox.warnings(&["build"]),
        "press: longer.py: not parsed: an expression or statement over 10000 deep\n"
    );
    assert!(sandbox.press(&["callers", "long.py:one"]).contains("total"));
}

#[test]
fn a_script_with_an_archive_after_it_is_refused_as_no_text() {
    let stub = format!("#!/usr/bin/env php\n<?php\n{}__HALT_COMPILER();\n", "echo 1;\n".repeat(2_000));
    let sandbox = Sandbox::with(&[
        ("tool", &format!("{stub}{}", "\0a(\n".repeat(500))),
        ("split.py", &format!("{}def split(text):\n    return text.split('\0')\n", "x = 1\n".repeat(2_000))),
    ]);
    assert_eq!(sandbox.warnings(&["build"]), "press: tool: not parsed: not text\n");
}

#[test]
fn a_search_by_text_is_offered_only_for_files_that_have_text() {
    let sandbox = Sandbox::with(&[("a.py", "def total(): ...\n"), ("blob.py", "\0\0\0\0")]);
    let answer = || String::from_utf8(sandbox.output(&["explore", "refund"]).stdout).unwrap();
    let note = || answer().lines().last().unwrap().to_owned();
    assert_eq!(note(), "[press: not in the index: blob.py (not parsed: not text)]");

    sandbox.write("bundle.js", "a();".repeat(20_000));
    assert_eq!(
        note(),
        "[press: not in the index: blob.py (not parsed: not text), bundle.js (not parsed: minified). \
        press uses searches those that it can read]"
    );

    sandbox.remove("blob.py");
    assert_eq!(
        note(),
        "[press: not in the index: bundle.js (not parsed: minified). press uses searches their text]"
    );
}

#[test]
fn a_name_of_100_kb_is_answered_as_unknown() {
    let sandbox = Sandbox::with(&[("a.py", "def total(): ...\n")]);
    let rows = sandbox.output(&["source", "--json", &"total".repeat(20_000)]);
    let note: serde_json::Value = serde_json::from_slice(&rows.stdout).unwrap();
    assert_eq!(note["kind"], "no_such_symbol");
}

#[test]
fn the_calls_of_a_name_with_too_many_overloads_are_listed_as_unresolved() {
    let overloads = numbered(0..300, "export function f(a: 'k#'): void;\n");
    let sandbox =
        Sandbox::with(&[("api.ts", &format!("{overloads}export function f(a: any) {{}}\nf('k7');\n"))]);
    let rows = sandbox.rows(&["uses", "--json", "f"]);
    let calls: Vec<_> = rows.iter().filter(|row| row["line"] == 302).map(|row| &row["status"]).collect();
    assert_eq!(calls, ["unresolved"]);
}
