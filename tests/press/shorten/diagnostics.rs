//! The findings of a compiler or a linter are grouped by their message.

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, numbered};

const MISSING: &str = "error TS2554: Expected 2 arguments, but got 1.";

/// The same finding, eight times in each file.
fn repeated(files: usize) -> String {
    (0..files).map(|file| numbered(1..=8, &format!("src/pages/page{file}.ts(#,5): {MISSING}\n"))).collect()
}

#[test]
fn a_message_that_repeats_is_given_once_with_all_its_places() {
    let output = repeated(3) + "src/a.ts(3,1): error TS2304: Cannot find name 'x'.";
    assert_snapshot!(Sandbox::new().bash("npx tsc | tail -99", &output).unwrap(), @r"
    … ×24 error TS2554: Expected 2 arguments, but got 1.
    --> src/pages/page0.ts:1,5 2,5 3,5 4,5 5,5 6,5 7,5 8,5
    --> src/pages/page1.ts:1,5 2,5 3,5 4,5 5,5 6,5 7,5 8,5
    --> src/pages/page2.ts:1,5 2,5 3,5 4,5 5,5 6,5 7,5 8,5
    … in src/a.ts
    3,1: error TS2304: Cannot find name 'x'.
    [press: all findings kept; press show dc3104e4]
    ");
}

#[test]
fn past_the_agents_limit_every_message_comes_before_any_repeat() {
    let part = repeated(40).replace("page", "part#_")
        + "src/rare.ts(#,1): error TS2304: Cannot find name 'lost#'.\n";
    let view = Sandbox::new().bash("tsc || true", numbered(1..=5, &part).trim_end()).unwrap();
    assert_snapshot!("past_the_limit", view);
    assert!(view.len() <= 2200);
}

#[test]
fn findings_in_a_printed_file_stay_as_they_are() {
    let sandbox = Sandbox::with(&[("expected.txt", &repeated(4))]);
    assert_eq!(sandbox.bash("tsc; cat expected.txt", repeated(4).trim_end()), None);
}

#[test]
fn a_finding_of_ruffs_that_quotes_no_source_is_counted() {
    let finding = "\
D104 Missing docstring in public package
--> shop/part#/__init__.py:1:1

";
    let output = numbered(0..40, finding) + "Found 40 errors.";
    assert_snapshot!("ruff_without_source", Sandbox::new().bash("ruff check || true", &output).unwrap());
}
