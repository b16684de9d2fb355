//! A query never starts a second build, and waits for the first only so long.

use std::fs::File;

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, files_in, numbered};

/// A project that has gained too many files to take in beside the build that is running, and that build's lock.
fn being_built() -> (Sandbox, File) {
    let sandbox = Sandbox::committed(&[("main.py", "import bill\n")]).set("PRESS_WAIT_SECONDS", "0");
    sandbox.press(&["build"]);
    for path in numbered(0..70, "part#.py\n").lines() {
        sandbox.write(path, "x = 1\n");
    }
    sandbox.write("rates.py", "def convert(amount):\n    return amount\n");
    sandbox.write("bill.py", "from rates import convert\ndef total():\n    return convert(1)\n");
    let lock = files_in(&sandbox.store).into_iter().find(|path| path.ends_with("build.lock")).unwrap();
    let held = File::open(lock).unwrap();
    held.lock().unwrap();
    (sandbox, held)
}

#[test]
fn past_its_wait_a_query_answers_from_the_files_with_its_words_and_says_so() {
    let (sandbox, _held) = being_built();
    assert_snapshot!(sandbox.press(&["source", "convert", "main.py:1-1"]), @r"
    rates.py:1-2 convert
    def convert(amount):
        return amount
    ← named in bill.py:1,3

    main.py:1-1 (whole file)
    import bill
    [press: the index is still being built. Ask again later, or wait with `press build`. This answer has only the definitions in 3 of the 3 source files with these words, and finds uses by name alone]
    ");
    assert_snapshot!(sandbox.press(&["uses", "convert"]), @r"
    rates.py:1-2 convert: no resolved uses
    [press: unresolved: 2 places with this name, which may or may not be uses]
    bill.py
    1:from rates import convert
    … total 2-3
    3:    return convert(1)
    [press: the index is still being built. Ask again later, or wait with `press build`. This answer has only the definitions in 2 of the 2 source files with these words, and finds uses by name alone]
    ");
    assert_snapshot!(sandbox.press(&["explore", "convert an amount"]), @r#"
    rates.py:1-2 convert
    def convert(amount):
        return amount

    [press: next best. For these, or for "… A-B": press source NAME... or PATH:A-B]
    bill.py: total
    [press: the index is still being built. Ask again later, or wait with `press build`. This answer has only the definitions in 2 of the 2 source files with these words, and finds uses by name alone]
    "#);
    assert!(sandbox.warnings(&["find", "convert"]).contains("still being built"));
    let kinds: Vec<_> =
        sandbox.rows(&["uses", "amount", "--json"]).iter().map(|it| it["kind"].clone()).collect();
    assert!(kinds.contains(&"index_not_built".into()), "{kinds:?}");
}

#[test]
fn a_query_that_needs_the_whole_graph_gives_no_partial_answer() {
    let (sandbox, _held) = being_built();
    for query in [&["impact"][..], &["routes"], &["map"], &["callers", "convert"]] {
        assert_eq!(
            sandbox.error(query).trim_end(),
            "press: the index is still being built. Ask again later, or wait with `press build`"
        );
    }
}

#[test]
fn a_query_that_outwaits_the_build_has_the_whole_answer() {
    let (sandbox, held) = being_built();
    let sandbox = sandbox.set("PRESS_WAIT_SECONDS", "600");
    let waiting = sandbox.start(&["source", "convert"], b"");
    std::thread::sleep(std::time::Duration::from_millis(300));
    drop(held);
    assert_snapshot!(String::from_utf8(waiting.wait_with_output().unwrap().stdout).unwrap(), @r"
    rates.py:1-2 convert
    def convert(amount):
        return amount
    ← total bill.py:3
    ");
}

#[test]
fn the_build_that_a_query_starts_goes_on_without_it() {
    let sandbox = Sandbox::committed(&[("rates.py", "def convert(): ...\n")]).set("PRESS_WAIT_SECONDS", "0");
    for path in numbered(0..4, "part#.py\n").lines() {
        sandbox.write(path, numbered(0..4_000, &format!("x = '{}'\n", "-".repeat(200))));
    }
    assert!(sandbox.press(&["source", "convert"]).contains("still being built"));
    let has_commit = || files_in(&sandbox.store).iter().any(|it| it.parent().unwrap().ends_with("tables"));
    let polls = (0..3_000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(100)));
    assert!({ polls }.any(|_| has_commit()), "no build has run");
    assert!(sandbox.press(&["build"]).contains("(0 parsed, 0 removed)"));
}
