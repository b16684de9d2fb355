//! A query answers for the files as they are, whatever state the store is in.

use std::fs::{self, File};
use std::path::PathBuf;

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, files_in};

const QUERIES: [&[&str]; 4] = [&["source", "g"], &["uses", "g"], &["explore", "newer"], &["export", "calls"]];

/// A project whose index lacks an edit, a new file and a deletion.
fn edited() -> Sandbox {
    let caller = "\
from a import *
g()
";
    let sandbox =
        Sandbox::with(&[("a.py", "def f(): ...\n"), ("b.py", caller), ("old.py", "def g(): ...\n")]);
    sandbox.press(&["build"]);

    let newer = "
def g():
    return 'newer'
";
    sandbox.write("a.py", newer);
    sandbox.write("c.py", "from a import g\n");
    sandbox.remove("old.py");
    sandbox
}

fn answers(sandbox: &Sandbox) -> [String; 4] {
    QUERIES.map(|query| sandbox.press(query))
}

fn right_answers(sandbox: &Sandbox) -> [String; 4] {
    answers(&sandbox.with_empty_store())
}

fn lock(sandbox: &Sandbox) -> PathBuf {
    files_in(&sandbox.store).into_iter().find(|path| path.ends_with("build.lock")).unwrap()
}

#[test]
fn a_query_takes_in_an_edit_a_new_file_and_a_deletion() {
    assert_snapshot!(answers(&edited()).join("\n"), @r#"
    a.py:2-3 g
    def g():
        return 'newer'
    ← (top level) b.py:2

    a.py:2-3 g: 1 call, 1 import
    b.py
    2:g()
    c.py
    1:from a import g

    a.py:2-3 g
    def g():
        return 'newer'

    {"path":"b.py","line":2,"name":"g","caller":null,"def_path":"a.py","def_line":2,"def_name":"g"}
    "#);
}

#[test]
fn a_query_does_not_wait_for_another_build_nor_write_beside_it() {
    let sandbox = edited();
    let held = File::open(lock(&sandbox)).unwrap();
    held.lock().unwrap();
    let stored =
        || files_in(&sandbox.store).into_iter().map(|path| fs::read(path).unwrap()).collect::<Vec<_>>();

    let before = stored();
    assert_eq!(answers(&sandbox), right_answers(&sandbox));
    assert!(stored() == before, "the store has changed");
}

#[test]
fn a_store_that_cannot_be_written_gives_the_same_answers() {
    let sandbox = edited();
    let lock = lock(&sandbox);
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();
    assert_eq!(answers(&sandbox), right_answers(&sandbox));
}

#[test]
fn a_store_that_cannot_be_made_gives_the_same_answers() {
    let mut sandbox = edited();
    sandbox.store = sandbox.project.join("a.py/store");
    assert_eq!(answers(&sandbox), right_answers(&sandbox));
}

#[test]
fn queries_at_once_all_get_the_edit() {
    let sandbox = edited();
    let expected = right_answers(&sandbox);
    let running: Vec<_> = QUERIES.iter().cycle().take(12).map(|query| sandbox.start(query, b"")).collect();
    for (child, expected) in running.into_iter().zip(expected.iter().cycle()) {
        let output = child.wait_with_output().unwrap();
        assert_eq!(str::from_utf8(&output.stdout).unwrap(), expected);
        assert_eq!(str::from_utf8(&output.stderr).unwrap(), "");
    }
    assert!(sandbox.press(&["build"]).contains("(0 parsed, 0 removed)"));
}
