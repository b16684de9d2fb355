//! An index that has been updated answers as one that is built afresh.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::resolve::graph::{PROJECTS, project};
use crate::sandbox::{Sandbox, seeded};

/// Asks the sandbox's own store, and then an empty one.
fn warm_and_cold(sandbox: &mut Sandbox, queries: &[&[&str]]) -> [Vec<String>; 2] {
    let answers =
        |sandbox: &Sandbox| queries.iter().map(|query| format!("{:?}", sandbox.output(query))).collect();
    let (warm, empty) = (answers(sandbox), sandbox.home.join("cold"));
    let own = std::mem::replace(&mut sandbox.store, empty);
    let cold = answers(sandbox);
    fs::remove_dir_all(std::mem::replace(&mut sandbox.store, own)).unwrap();
    [warm, cold]
}

#[test]
fn an_edit_resolves_only_the_files_that_it_can_affect() {
    let sandbox = Sandbox::with(&[
        ("go.mod", "module m\n"),
        ("shop/rates.py", "def convert():\n    pass\n"),
        ("shop/cart.py", "from shop.rates import convert\nconvert()\n"),
        ("shop/page.py", "from shop import cart\n"),
        ("a/a.go", "package a\nfunc F() {}\n"),
        ("b/b.go", "package b\nimport \"m/a\"\nfunc G() { a.F() }\n"),
        ("A.java", "package com.shop;\nclass A { com.shop.B b; }\n"),
    ])
    .set("PRESS_TRACE", "1");
    sandbox.output(&["build"]);
    for (path, text, resolved) in [
        ("shop/rates.py", "# Moved.\ndef convert():\n    print(1)\ndef added(): ...\n", 1),
        ("shop/rates.py", "def renamed(): ...\n", 2),
        ("shop/new.py", "", 1),
        ("b/more.go", "package b\n", 1),
        ("C.java", "package com.shop;\nclass C {}\n", 1),
        ("B.java", "package com.shop;\nclass B {}\n", 2),
    ] {
        sandbox.write(path, text);
        let trace = String::from_utf8(sandbox.output(&["build"]).stderr).unwrap();
        assert!(trace.contains(&format!("resolving {resolved} of")), "{path}: {trace}");
    }
}

/// File `n` of each language defines some functions, and calls those of the others.
fn source(extension: &str, defined: &[u8], imported: u8) -> String {
    let each =
        |template: &str| defined.iter().map(|n| template.replace('#', &n.to_string())).collect::<String>();
    match extension {
        "py" => format!("from m{imported} import *\n{}", each("def f#():\n    f0(); f1(); f2()\n")),
        "ts" => format!(
            "export * from './m{imported}'\nimport * as m from './m{imported}'\n{}",
            each("export function f#() { m.f0(); m.f1(); m.f2() }\n")
        ),
        "rs" => format!(
            "mod m{imported};\npub use m{imported}::*;\n{}",
            each("pub fn f#() { f0(); f1(); f2() }\n")
        ),
        "go" => format!(
            "package p\ntype T{imported} struct{{}}\n{}",
            each("func (t T0) f#() { t.f0(); t.f1() }\n")
        ),
        "cs" => {
            format!("partial class A : B{imported} {{\n{}}}\n", each("void f#() { f0(); f1(); f2(); }\n"))
        }
        "cc" => {
            format!("struct A{imported} {{ void f1(); }};\n{}", each("void A0::f#() { f0(); f1(); f2(); }\n"))
        }
        _ => format!("class A{imported} < A0\n{}end\n", each("def f#; f0; f1; f2; end\n")),
    }
}

proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn as_files_come_and_go(
        extension in select(vec!["py", "ts", "rs", "go", "cs", "cc", "rb"]),
        steps in prop::collection::vec((0..6u8, 0..4u8, 0..4u8, prop::collection::vec(0..3u8, 0..3)), 8..12),
    ) {
        let (mut sandbox, path) = (Sandbox::new(), |n: u8| format!("m{n}.{extension}"));
        let queries: [&[&str]; 5] =
            [&["export", "symbols"], &["export", "calls"], &["find", "f1 def"], &["uses", "f1"], &["explore", "f1 f2"]];
        for (action, file, other, defined) in steps {
            match action {
                0 => _ = fs::remove_file(sandbox.project.join(path(file))),
                1 => _ = fs::rename(sandbox.project.join(path(file)), sandbox.project.join(path(other))),
                _ => sandbox.write(&path(file), source(extension, &defined, other)),
            }
            let [warm, cold] = warm_and_cold(&mut sandbox, &queries);
            prop_assert_eq!(warm, cold);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1))]

    /// Each step starts from a file as the fixture has it, and so also undoes an earlier step.
    #[test]
    fn as_the_lines_of_each_language_are_edited(steps in prop::collection::vec(any::<(u8, Index, Index)>(), 8)) {
        for files in PROJECTS.iter().map(|name| project(name)) {
            let mut sandbox = Sandbox::new();
            files.iter().for_each(|(path, text)| sandbox.write(path, text));
            sandbox.press(&["build"]);
            for (action, file, line) in &steps {
                let (path, text) = file.get(&files);
                let mut lines: Vec<&str> = text.split('\n').collect();
                let at = line.index(lines.len());
                match action % 6 {
                    0 => lines.clear(),
                    1 => lines.insert(at, lines[at]),
                    2 => lines.insert(at, ""),
                    3 => {}
                    _ => _ = lines.remove(at),
                }
                sandbox.write(path, lines.join("\n"));
                if lines.is_empty() {
                    fs::remove_file(sandbox.project.join(path)).unwrap();
                }
                let [warm, cold] = warm_and_cold(&mut sandbox, &[&["export", "calls"], &["map"]]);
                prop_assert_eq!(warm, cold, "{}:{}", path, at + 1);
            }
        }
    }
}
