//! Each project in `fixtures/graphs/` is one file, in which `=== PATH` starts a source file.
//! A line's `caller => A.f, other.py:g` comment gives the definition that it is in, or `top`, and all that its calls
//! reach, with a path for those in other files. A line without one has no edge.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, fixture};

fn check(name: &str) {
    let (sandbox, mut expected) = (Sandbox::new(), BTreeSet::new());
    let archive = std::fs::read_to_string(fixture("graphs").join(name)).unwrap();
    for (path, source) in archive.split("=== ").skip(1).map(|file| file.split_once('\n').unwrap()) {
        sandbox.write(path, source);
        for (number, line) in (1..).zip(source.lines()) {
            let comment = line.rsplit_once("# ").or(line.rsplit_once("// ")).map_or("", |(_, it)| it);
            let Some((caller, targets)) = comment.split_once(" => ") else { continue };
            for target in targets.split(", ") {
                let (file, name) = target.split_once(':').unwrap_or((path, target));
                expected.insert(format!("{path}:{number} {caller} => {file}:{name}"));
            }
        }
    }
    let edge = |row: &serde_json::Value| {
        let caller = row["caller"].as_str().unwrap_or("top");
        format!("{}:{} {caller} => {}:{}", row["path"], row["line"], row["def_path"], row["def_name"])
            .replace('"', "")
    };
    let found: BTreeSet<_> = sandbox.rows(&["export", "calls"]).iter().map(edge).collect();
    let (wrong, missing): (Vec<_>, Vec<_>) =
        (found.difference(&expected).collect(), expected.difference(&found).collect());
    assert!(
        expected.len() > 15 && wrong.is_empty() && missing.is_empty(),
        "wrong: {wrong:#?}\nmissing: {missing:#?}"
    );
}

#[test]
fn python() {
    check("python.txt");
}

#[test]
fn rust() {
    check("rust.txt");
}

#[test]
fn typescript() {
    check("typescript.txt");
}

#[test]
fn a_new_export_satisfies_an_old_call_and_a_moved_callee_keeps_its_edges() {
    let sandbox = Sandbox::with(&[("a.ts", "import { f } from './b'\nf()\n"), ("b.ts", "")]);
    let lines = || {
        sandbox
            .rows(&["export", "calls"])
            .iter()
            .map(|row| row["def_line"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(), [0; 0]);
    sandbox.write("b.ts", "export function f() {}\n");
    assert_eq!(lines(), [1]);
    sandbox.write("b.ts", "function g() {}\nexport function f() {}\n");
    assert_eq!(lines(), [2]);
}
