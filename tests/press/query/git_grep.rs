//! `uses` accounts for every line that `git grep -w` finds, in any kind of file.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;

use crate::sandbox::{Sandbox, seeded};

const PATHS: [&str; 20] = [
    "app.py",
    "lib/ignored.py",
    ".github/run.py",
    "tests/test_app.py",
    "web/a.ts",
    "web/A.vue",
    "lib.rs",
    "Main.java",
    "cart.blade.php",
    "page.html",
    "README.md",
    "docs/a.rst",
    "compose.yaml",
    "package.json",
    "pyproject.toml",
    "schema.sql",
    "Makefile",
    "yarn.lock",
    "app.swift",
    "node_modules/kept/index.js",
];
const LINES: [&str; 24] = [
    "def total():",
    "    total = total()",
    "class Order:",
    "    def total(self): ...",
    "order.total",
    "# the total",
    "function total() {}",
    "class A { #total() {} }",
    "fn total() {}",
    "{{ order.total }}",
    "total: 1",
    "\"total\": {",
    "[order.total]",
    "## total",
    "CREATE TABLE total (",
    "'the order.total is'",
    "subtotal totals",
    "用total和",
    "étotal",
    "$total",
    "<script>",
    "</script>",
    "\"\"\"",
    "xorder.order.total",
];
const WANTED: [&str; 4] = ["total", "order.total", "Order.total", "the total"];

type Lines = BTreeMap<String, BTreeSet<u64>>;

fn grepped(sandbox: &Sandbox, wanted: &str) -> Lines {
    let output = sandbox.command("git").args(["grep", "-nwF", "-e", wanted]).output().unwrap();
    let mut lines = Lines::new();
    for row in String::from_utf8(output.stdout).unwrap().lines() {
        let mut parts = row.split(':');
        lines.entry(parts.next().unwrap().into()).or_default().insert(parts.next().unwrap().parse().unwrap());
    }
    lines
}

/// The lines that are listed, and how many more each file has.
fn answered(sandbox: &Sandbox, arguments: &[&str]) -> (Lines, BTreeMap<String, usize>) {
    let output = sandbox.output(&[&["uses", "--json"], arguments].concat());
    let (mut listed, mut counted) = (Lines::new(), BTreeMap::new());
    for row in String::from_utf8(output.stdout).unwrap().lines() {
        let row: serde_json::Value = serde_json::from_str(row).unwrap();
        let path = row["path"].as_str().unwrap_or_default().to_owned();
        match row["row"].as_str().unwrap() {
            "use" | "definition" => _ = listed.entry(path).or_default().insert(row["line"].as_u64().unwrap()),
            "counted" => *counted.entry(path).or_default() += row["lines"].as_u64().unwrap() as usize,
            _ => {}
        }
    }
    (listed, counted)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_line_is_listed_or_counted_under_its_file(
        files in prop::collection::btree_map(
            select(&PATHS[..]),
            (prop::collection::vec(select(&LINES[..]), 1..30), select(&["\n", "\r\n"][..])),
            1..10,
        ),
    ) {
        let texts: Vec<(&str, String)> = files.iter().map(|(path, (lines, end))| (*path, lines.join(end))).collect();
        let sandbox = Sandbox::committed(&texts.iter().map(|(path, text)| (*path, text.as_str())).collect::<Vec<_>>());
        sandbox.write(".gitignore", "lib/\n");
        for wanted in WANTED {
            let text = String::from_utf8(sandbox.output(&["uses", wanted]).stdout).unwrap();
            let (listed, counted) = answered(&sandbox, &[wanted]);
            let (all, _) = answered(&sandbox, &[wanted, "--all"]);
            for (path, lines) in grepped(&sandbox, wanted) {
                let missing_from = |found: &Lines| lines.difference(found.get(&path).unwrap_or(&BTreeSet::new())).count();
                prop_assert!(text.contains(&path), "{wanted} in {path}\n{text}");
                prop_assert!(missing_from(&listed) <= *counted.get(&path).unwrap_or(&0), "{wanted} in {path}\n{text}");
                prop_assert_eq!(missing_from(&all), 0, "{} in {}\n{}", wanted, path, text);
            }
        }
    }
}
