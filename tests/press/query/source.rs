use proptest::prelude::*;

use crate::sandbox::{Sandbox, files_in, fixture, large_python, seeded};

const INVOICE: &str = "\
class Document:
    def title(self):
        return 'document'

class Invoice(Document):
    currency = 'EUR'

    # Rounds last.
    @cached
    def total(self):

        return 1
";

fn project() -> Sandbox {
    Sandbox::with(&[
        ("billing/invoice.py", INVOICE),
        (
            "pdf.py",
            "from billing.invoice import Invoice\ndef render(bill: Invoice, other):\n    bill.total()\n    other.total()\n",
        ),
        (
            "tests/test_a.py",
            "from billing.invoice import Invoice\ndef test_total():\n    Invoice().total()\ndef total(): ...\n",
        ),
    ])
}

#[test]
fn a_definition_comes_verbatim_with_its_comment_and_its_callers() {
    let sandbox = project();
    let footer = "← render pdf.py:3, 1 test, 1 unresolved\n[press: unresolved: places with the same name that may be uses. press uses NAME lists them]\n";
    assert_eq!(
        sandbox.press(&["source", "Invoice.total"]),
        format!(
            "billing/invoice.py:8-12 Invoice.total\n    # Rounds last.\n    @cached\n    def total(self):\n\n        return 1\n{footer}"
        )
    );
    assert!(
        sandbox.press(&["source", "-n", "Invoice.total"]).contains("\n10\t    def total(self):\n11\t\n12\t ")
    );
    let row = &sandbox.rows(&["source", "--json", "Invoice.total"])[0];
    assert_eq!(
        (&row["line"], &row["first_line"], &row["users"][0]["name"]),
        (&10.into(), &8.into(), &"render".into())
    );
}

#[test]
fn each_way_to_spell_a_name_finds_it() {
    let sandbox = project();
    let expected = sandbox.press(&["source", "Invoice.total"]);
    let absolute = format!("{}/billing/invoice.py:total", sandbox.project.display());
    for name in [
        "Invoice::total",
        "Invoice.total()",
        "invoice.Invoice.total",
        "invoice.py:total",
        "./billing/invoice.py:12",
        "billing/invoice.py::Invoice::total",
        &absolute,
    ] {
        assert_eq!(sandbox.press(&["source", name]), expected, "{name}");
    }
    assert_eq!(
        sandbox.shell("cd tests; press source ../billing/invoice.py:total").stdout,
        expected.as_bytes()
    );
    assert!(
        sandbox.press(&["source", "Invoice.title"]).starts_with("billing/invoice.py:2-3 Document.title\n")
    );
    assert!(sandbox.press(&["source", "Invoice.currency"]).contains(" Invoice\n    currency = 'EUR'\n"));
    assert_eq!(
        sandbox.press(&["source", "pdf.py:3-99"]),
        "pdf.py:3-4 render\n    bill.total()\n    other.total()\n"
    );
}

#[test]
fn tests_of_the_same_name_are_only_listed() {
    let text = project().press(&["source", "total"]);
    assert!(text.starts_with("billing/invoice.py:8-12") && !text.contains("def total()"), "{text}");
    assert!(
        text.contains("1 other named total, ask by Type.name or path:name: total tests/test_a.py:4-4]\n"),
        "{text}"
    );
}

#[test]
fn a_few_matches_are_printed_and_many_are_listed() {
    let classes = |count| {
        (0..count).map(|n| format!("class C{n}:\n    def run(self): return {n}\n")).collect::<String>()
    };
    assert_eq!(
        Sandbox::with(&[("a.py", &classes(3))]).press(&["source", "run"]).matches("def run").count(),
        3
    );

    let sandbox = Sandbox::with(&[("a.py", &classes(3290))]);
    let text = sandbox.press(&["source", "run"]);
    assert!(
        text.contains("3290 definitions named run") && text.ends_with("C38.run, C39.run +3250]\n"),
        "{text}"
    );
    let error = sandbox.error(&["callers", "run"]);
    assert!(error.lines().count() == 12 && error.contains("… 3280 more"), "{error}");
    assert!(sandbox.press(&["uses", "run"]).lines().count() == 12);
}

#[test]
fn a_miss_gets_the_nearest_names_and_fails_only_if_nothing_was_answered() {
    let sandbox = project();
    let output = sandbox.output(&["source", "rendr"]);
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stdout, b"[press: no symbol is named rendr. Nearest: render pdf.py:2-4]\n");
    assert!(sandbox.press(&["source", "rendr", "Document"]).contains("class Document"));
    assert!(
        sandbox
            .press(&["source", "Document", "Invoice.sum"])
            .contains("no symbol is named Invoice.sum. Invoice has: total]")
    );
}

#[test]
fn a_file_that_is_not_indexed_is_told_from_one_that_is_missing() {
    let sandbox = Sandbox::with(&[("NEWS.md", "news")]);
    let expected = "[press: NEWS.md is not indexed. Read it instead]\n[press: the project has no file GONE.md that may be read]\n";
    assert_eq!(sandbox.output(&["source", "NEWS.md", "GONE.md:1-9"]).stdout, expected.as_bytes());
}

#[test]
fn a_private_method_needs_no_hash() {
    let sandbox = Sandbox::with(&[(
        "q.ts",
        "class Query {\n  #executeFetch() {}\n  run() { this.#executeFetch() }\n}\n",
    )]);
    for name in ["executeFetch", "Query.executeFetch", "#executeFetch"] {
        assert_eq!(
            sandbox.press(&["source", name]),
            "q.ts:2-2 Query.#executeFetch\n  #executeFetch() {}\n← Query.run q.ts:3\n"
        );
    }
}

#[test]
fn a_file_gives_its_skeleton_and_a_long_class_or_factory_its_members() {
    let indented: String = large_python().lines().map(|line| format!("    {line}\n")).collect();
    let sandbox = Sandbox::with(&[
        ("big.py", &large_python()),
        ("class.py", &format!("class Big:\n{indented}")),
        ("factory.py", &format!("def factory():\n{indented}")),
    ]);
    assert!(
        sandbox
            .press(&["source", "big.py"])
            .contains("\n51\tdef task_4(items):\n52\t    \"\"\"Does task 4.\"\"\"\n… 53-61\n")
    );
    for name in ["Big", "factory"] {
        let text = sandbox.press(&["source", name]);
        assert!(
            text.contains("\n    def task_4(items):\n… 53-62\n") && text.contains("press source PATH:A-B"),
            "{text}"
        );
    }
    assert!(sandbox.press(&["source", "class.py:53-62"]).contains("weigh(items, 4, 6)"));
}

#[test]
fn a_caller_has_each_of_its_lines_and_a_range_may_be_open() {
    let sandbox = Sandbox::with(&[("a.py", "def f(): ...\ndef g():\n    f()\n    f()\n")]);
    assert_eq!(
        sandbox.press(&["source", "f", "a.py:4-"]),
        "a.py:1-1 f\ndef f(): ...\n← g a.py:3,4\n\na.py:4-4 g\n    f()\n"
    );
}

#[test]
fn a_getter_and_its_setter_do_not_take_in_what_is_between_them() {
    let sandbox = Sandbox::with(&[("a.ts", "class W {\n  get v() {}\n  other() {}\n  set v(x) {}\n}\n")]);
    assert_eq!(
        sandbox.press(&["source", "v"]),
        "a.ts:2-2 W.v\n  get v() {}\n\na.ts:4-4 W.v\n  set v(x) {}\n← no uses found\n"
    );
}

#[test]
fn a_line_over_the_limit_is_said_to_be() {
    let sandbox =
        Sandbox::with(&[("a.py", &format!("DATA = '{}'\n{}", "x ".repeat(20_000), "pass\n".repeat(200)))]);
    assert_eq!(
        sandbox.press(&["source", "DATA"]),
        "[press: a.py:1 is one line too long to print. Use grep]\n"
    );
}

#[test]
fn a_rust_type_names_its_methods() {
    let sandbox = Sandbox::with(&[(
        "lib.rs",
        "/// A till.\nstruct Till;\nimpl Till {\n    fn open() {}\n    fn close() {}\n}\n",
    )]);
    assert_eq!(
        sandbox.press(&["source", "Till"]),
        "lib.rs:1-2 Till\n/// A till.\nstruct Till;\n… impl: open, close\n← no uses found\n"
    );
}

#[test]
fn the_answer_fits_the_hosts_limit_and_names_what_does_not() {
    let function = |name: &str, lines| {
        format!("def {name}():\n{}", "    value = compute(value, '日本語') + 1\n".repeat(lines))
    };
    let source = [function("a", 500), function("b", 500), function("c", 2), function("huge", 3000)].concat();
    let sandbox = Sandbox::with(&[("a.py", &source)]);
    let fits = |text: &str| (15_000..30_000).contains(&text.len());

    let text = sandbox.press(&["source", "a", "b", "c"]);
    assert!(fits(&text) && text.contains("def c()") && text.ends_with("ask again for: b a.py:502-1002]\n"));
    let text = sandbox.press(&["source", "-n", "huge"]);
    assert!(fits(&text) && text.contains("-4006\n← no uses found\n"));
    let misses: Vec<String> = (0..400).map(|n| format!("{n}{}", "x".repeat(200))).collect();
    let names: Vec<&str> = ["source", "huge"].into_iter().chain(misses.iter().map(String::as_str)).collect();
    assert!(fits(&sandbox.press(&names)));
}

#[test]
fn nothing_outside_the_indexed_files_is_printed() {
    let secret = "def hidden(): return 'topsecret'\n";
    let sandbox = Sandbox::with(&[
        ("a.py", ""),
        ("../out.py", secret),
        (".gitignore", "ignored.py"),
        ("ignored.py", secret),
        (".env", secret),
    ]);
    assert!(sandbox.shell("ln -s ../out.py link.py").status.success());
    let outside = sandbox.project.join("../out.py").display().to_string();
    for path in ["../out.py", &outside, "ignored.py", ".env", "link.py"] {
        for name in [path.to_owned(), format!("{path}:1-1"), format!("{path}:1"), format!("{path}:hidden")] {
            let output = sandbox.output(&["source", &name]);
            assert!(!output.status.success() && !format!("{output:?}").contains("topsecret"), "{name}");
        }
    }
}

/// Checks each printed line against the file, by the numbers in the headings and markers. Returns how many.
fn check_lines(sandbox: &Sandbox, answer: &str, numbered: bool) -> usize {
    let range = |text: &str| {
        text.split_once('-').map(|(a, b)| (a.parse::<usize>().unwrap(), b.parse::<usize>().unwrap())).unwrap()
    };
    let (mut printed, mut checked) = (answer.split('\n'), 0);
    while let Some(heading) = printed.next() {
        if heading.is_empty() || heading.starts_with(['←', '→', '…']) {
            continue;
        }
        if heading.starts_with("[press: ") {
            break;
        }
        let (path, lines) = heading.split(' ').next().unwrap().split_once(':').unwrap();
        let text = sandbox.text(path).trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (file, (mut number, last)): (Vec<&str>, _) = (text.split('\n').collect(), range(lines));
        while number <= last {
            let line = printed.next().unwrap();
            if let Some(gap) = line.strip_prefix("… ") {
                assert_eq!(range(gap).0, number, "{heading}");
                number = range(gap).1 + 1;
                continue;
            }
            let prefix = if numbered { format!("{number}\t") } else { String::new() };
            assert_eq!(line, prefix + file[number - 1], "{heading}");
            (number, checked) = (number + 1, checked + 1);
        }
    }
    checked
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Real source, saved in each way and edited after the index was built.
    #[test]
    fn every_line_is_the_files_own(
        sample in any::<prop::sample::Index>(),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 1..6),
        removed in any::<prop::sample::Index>(),
        (windows, numbered) in any::<(bool, bool)>(),
    ) {
        let mut samples = [files_in(&fixture("skeletons")), files_in(&fixture("../src/query"))].concat();
        samples.retain(|path| path.extension().is_some_and(|end| ["py", "rs", "ts", "tsx"].iter().any(|it| end == *it)));
        let sample = sample.get(&samples);
        let (path, text) = (format!("a.{}", sample.extension().unwrap().display()), std::fs::read_to_string(sample).unwrap());
        let sandbox = Sandbox::with(&[(&path, &text)]);
        sandbox.press(&["build"]);
        let mut lines: Vec<&str> = text.lines().filter(|line| !line.starts_with('…')).collect();
        lines.remove(removed.index(lines.len()));
        sandbox.write(&path, if windows { format!("\u{feff}\r\n{}", lines.join("\r\n")) } else { format!("\n{}\n", lines.join("\n")) });

        let symbols = sandbox.rows(&["export", "symbols"]);
        let names: Vec<String> = picks.iter().map(|pick| format!("{path}:{}", pick.get(&symbols)["line"])).collect();
        let flags = if numbered { &["-n"][..] } else { &[] };
        let asked: Vec<&str> = ["source"].into_iter().chain(flags.iter().copied()).chain(names.iter().map(String::as_str)).collect();
        prop_assert!(check_lines(&sandbox, &sandbox.press(&asked), numbered) > 0);
        let words = picks[0].get(&symbols)["name"].as_str().unwrap();
        let explored = sandbox.output(&[&["explore", words], flags].concat()).stdout;
        check_lines(&sandbox, str::from_utf8(&explored).unwrap(), numbered);
    }
}
