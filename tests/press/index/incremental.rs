//! An index that has been updated answers as one that is built afresh.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::resolve::case::{Case, cases_of, languages};
use crate::resolve::graph::Graph;
use crate::sandbox::{Sandbox, numbered, seeded};

/// The line of the definition that each call reaches.
fn target_lines(sandbox: &Sandbox) -> Vec<u32> {
    Graph::of(sandbox).edges.iter().map(|edge| edge.target_line).collect()
}

const CALLER: &str = "\
import { total } from './cart'
total()
";

#[test]
fn a_new_export_satisfies_an_old_call() {
    let sandbox = Sandbox::new();
    sandbox.write("page.ts", CALLER);
    sandbox.write("cart.ts", "");
    assert!(target_lines(&sandbox).is_empty());

    sandbox.write("cart.ts", "export function total() {}\n");
    assert_eq!(target_lines(&sandbox), [1]);
}

#[test]
fn a_callee_that_moves_in_its_file_keeps_its_edges() {
    let sandbox = Sandbox::new();
    sandbox.write("page.ts", CALLER);
    sandbox.write("cart.ts", "export function total() {}\n");
    assert_eq!(target_lines(&sandbox), [1]);

    let moved = "\
function round() {}
export function total() {}
";
    sandbox.write("cart.ts", moved);
    assert_eq!(target_lines(&sandbox), [2]);
}

/// How many files are resolved after one is written to a project of seven.
fn resolved_after_writing(path: &str, text: &str) -> usize {
    let sandbox = Sandbox::with(&[
        ("go.mod", "module m\n"),
        ("a/a.go", "package a; func F() {}\n"),
        ("b/b.go", "package b; import \"m/a\"; func G() { a.F() }\n"),
        ("shop/rates.py", "def convert(): ...\n"),
        ("shop/cart.py", "from shop.rates import convert; convert()\n"),
        ("shop/page.py", "from shop import cart\n"),
        ("A.java", "package com.shop; class A { com.shop.B b; }\n"),
    ]);
    resolved_in(sandbox, path, text)
}

fn resolved_in(sandbox: Sandbox, path: &str, text: &str) -> usize {
    let sandbox = sandbox.set("PRESS_TRACE", "1");
    sandbox.press(&["build"]);
    sandbox.write(path, text);
    let trace = sandbox.warnings(&["build"]);
    let (_, rest) = trace.split_once("resolving ").expect(&trace);
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn an_edit_that_changes_no_name_that_others_use_resolves_only_its_own_file() {
    let edited = "\
# Moved.
def convert():
    print(1)
def added(): ...
";
    assert_eq!(resolved_after_writing("shop/rates.py", edited), 1);
}

#[test]
fn a_new_member_above_others_resolves_only_the_files_that_asked_for_its_name() {
    let checks = |added: &str| {
        format!(
            "package p;
            class Check {{
                {added}
                static Check notNull(Object it) {{ return null; }}
                static class Inner {{ void run() {{}} }}
            }}"
        )
    };
    let project = || {
        Sandbox::with(&[
            ("Check.java", &checks("")),
            ("A.java", "package p; class A { void a(Check.Inner it) { Check.notNull(1); it.run(); } }"),
            ("B.java", "package p; class B { void b() { Check.positive(1); } }"),
        ])
    };
    assert_eq!(resolved_in(project(), "Check.java", &checks("static void other() { run(() -> 1); }")), 1);
    assert_eq!(resolved_in(project(), "Check.java", &checks("static void positive(int it) {}")), 2);
    assert_eq!(resolved_in(project(), "Check.java", &checks("static void notNull(int it) {}")), 2);
}

#[test]
fn a_new_type_or_method_leaves_the_impl_blocks_below_it_as_they_are() {
    let cart = "type Cart struct{}\nfunc (c Cart) Total() {}\n";
    let sandbox = Sandbox::with(&[
        ("cart.go", &format!("package m\n{cart}")),
        ("pay.go", "package m\nfunc (c Cart) Pay() { c.Total() }\n"),
    ]);
    let edited = format!("package m\ntype Line struct{{}}\nfunc (c Cart) Clear() {{}}\n{cart}");
    assert_eq!(resolved_in(sandbox, "cart.go", &edited), 1);
}

#[test]
fn a_manifest_resolves_its_language_only_if_it_means_something_else() {
    assert_eq!(resolved_after_writing("go.mod", "module m\n\ngo 1.26\n"), 0);
    assert_eq!(resolved_after_writing("go.mod", "module n\n"), 2);
}

#[test]
fn renaming_a_function_also_resolves_the_file_that_imports_it() {
    assert_eq!(resolved_after_writing("shop/rates.py", "def renamed(): ...\n"), 2);
}

#[test]
fn a_new_file_that_no_other_asked_for_resolves_only_itself() {
    assert_eq!(resolved_after_writing("shop/new.py", ""), 1);
    assert_eq!(resolved_after_writing("b/more.go", "package b\n"), 1);
    assert_eq!(resolved_after_writing("C.java", "package com.shop; class C {}\n"), 1);
}

#[test]
fn a_new_class_also_resolves_the_file_that_named_it() {
    assert_eq!(resolved_after_writing("B.java", "package com.shop; class B {}\n"), 2);
}

/// A change to one file of a case. It starts from the case's own text, and so undoes an earlier edit of that file.
#[derive(Clone, Debug)]
enum Edit {
    Restore,
    RemoveFile,
    RemoveLine(Index),
    RepeatLine(Index),
    InsertBlankLine(Index),
    SwapLines(Index, Index),
}

impl Edit {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            1 => Just(Self::Restore),
            1 => Just(Self::RemoveFile),
            3 => any::<Index>().prop_map(Self::RemoveLine),
            1 => any::<Index>().prop_map(Self::RepeatLine),
            1 => any::<Index>().prop_map(Self::InsertBlankLine),
            1 => any::<(Index, Index)>().prop_map(|(first, second)| Self::SwapLines(first, second)),
        ]
    }

    fn apply(&self, sandbox: &Sandbox, path: &str, text: &str) {
        let mut lines: Vec<&str> = text.split('\n').collect();
        let count = lines.len();
        match self {
            Self::Restore | Self::RemoveFile => {}
            Self::RemoveLine(at) => _ = lines.remove(at.index(count)),
            Self::RepeatLine(at) => lines.insert(at.index(count), lines[at.index(count)]),
            Self::InsertBlankLine(at) => lines.insert(at.index(count), ""),
            Self::SwapLines(first, second) => lines.swap(first.index(count), second.index(count)),
        }
        sandbox.write(path, lines.join("\n"));
        if let Self::RemoveFile = self {
            sandbox.remove(path);
        }
    }
}

/// `EDIT_SEED=2 cargo test incremental` tries other edits.
#[test]
fn random_edits_of_each_case_with_several_files_give_the_graph_of_a_cold_build() {
    let seed = std::env::var("EDIT_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap());
    std::thread::scope(|scope| {
        for language in languages() {
            scope.spawn(move || {
                let cases = cases_of(&language).into_iter().filter(|case| case.files.len() > 1);
                for (position, case) in (0..).zip(cases) {
                    edit_at_random(&case, seed * 1000 + position);
                }
            });
        }
    });
}

fn edit_at_random(case: &Case, seed: u64) {
    let paths: Vec<String> = case.files.iter().map(|file| file.path.clone()).collect();
    let edits = prop::collection::vec((select(paths), Edit::any()), 2..=3);
    let mut runner = TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(seed), ..seeded(1) });
    let result = runner.run(&edits, |edits| {
        let sandbox = case.sandbox();
        let original = Graph::of(&sandbox);
        for (path, edit) in &edits {
            let file = case.files.iter().find(|file| file.path == *path).unwrap();
            edit.apply(&sandbox, path, &file.text());
            prop_assert_eq!(Graph::of(&sandbox), Graph::of(&sandbox.with_empty_store()));
        }
        for file in &case.files {
            sandbox.write(&file.path, file.text());
        }
        prop_assert_eq!(Graph::of(&sandbox), original, "with every edit undone");
        Ok(())
    });
    if let Err(error) = result {
        panic!("{}: {error}", case.name);
    }
}

/// A file that refers to another, whose number stands in place of each `@`, and defines some of `f0`, `f1` and `f2`.
#[derive(Clone, Debug)]
struct Template {
    extension: &'static str,
    opening: &'static str,
    /// With its number in place of `#`. It calls the others.
    function: &'static str,
    closing: &'static str,
}

const TEMPLATES: &[Template] = &[
    Template {
        extension: "py",
        opening: "from m@ import *",
        function: "def f#(): f0(); f1(); f2()\n",
        closing: "",
    },
    Template {
        extension: "ts",
        opening: "export * from './m@'; import * as m from './m@'",
        function: "export function f#() { m.f0(); m.f1(); m.f2() }\n",
        closing: "",
    },
    Template {
        extension: "rs",
        opening: "mod m@; pub use m@::*;",
        function: "pub fn f#() { f0(); f1(); f2() }\n",
        closing: "",
    },
    Template {
        extension: "go",
        opening: "package p; type T@ struct{}",
        function: "func (t T0) f#() { t.f0(); t.f1() }\n",
        closing: "",
    },
    Template {
        extension: "cs",
        opening: "partial class A : B@ {",
        function: "void f#() { f0(); f1(); f2(); }\n",
        closing: "}",
    },
    Template {
        extension: "cc",
        opening: "struct A@ { void f1(); };",
        function: "void A0::f#() { f0(); f1(); f2(); }\n",
        closing: "",
    },
    Template {
        extension: "rb",
        opening: "class A@ < A0",
        function: "def f#; f0; f1; f2; end\n",
        closing: "end",
    },
];

/// A change to a project of up to four files, which go by their numbers.
#[derive(Clone, Debug)]
enum Step {
    Remove { file: usize },
    Rename { from: usize, to: usize },
    Write { file: usize, imported: usize, functions: Vec<usize> },
}

impl Step {
    fn any() -> impl Strategy<Value = Self> {
        let file = || 0..4usize;
        let functions = prop::collection::vec(0..3usize, 0..3);
        prop_oneof![
            1 => file().prop_map(|file| Self::Remove { file }),
            1 => (file(), file()).prop_map(|(from, to)| Self::Rename { from, to }),
            4 => (file(), file(), functions)
                .prop_map(|(file, imported, functions)| Self::Write { file, imported, functions }),
        ]
    }

    /// Removing or renaming a file that is not there does nothing.
    fn apply(self, sandbox: &Sandbox, template: &Template) {
        let path = |file: usize| sandbox.project.join(format!("m{file}.{}", template.extension));
        match self {
            Self::Remove { file } => _ = fs::remove_file(path(file)),
            Self::Rename { from, to } => _ = fs::rename(path(from), path(to)),
            Self::Write { file, imported, functions } => {
                let opening = template.opening.replace('@', &imported.to_string());
                let functions = numbered(functions, template.function);
                fs::write(path(file), format!("{opening}\n{functions}{}\n", template.closing)).unwrap();
            }
        }
    }
}

/// These read what the call graph leaves out: unresolved names, and the words that are searched for.
fn answers(sandbox: &Sandbox) -> Vec<std::process::Output> {
    let queries: [&[&str]; 6] = [
        &["export", "symbols"],
        &["export", "calls"],
        &["find", "f1 def"],
        &["uses", "f1"],
        &["explore", "f1 f2"],
        &["map"],
    ];
    queries.iter().map(|query| sandbox.output(query)).collect()
}

proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn as_files_come_and_go_each_query_answers_as_after_a_cold_build(
        template in select(TEMPLATES),
        steps in prop::collection::vec(Step::any(), 8..12),
    ) {
        let sandbox = Sandbox::new();
        for step in steps {
            step.apply(&sandbox, &template);
            prop_assert_eq!(Graph::of(&sandbox), Graph::of(&sandbox.with_empty_store()));
        }
        prop_assert_eq!(answers(&sandbox), answers(&sandbox.with_empty_store()));
    }
}
