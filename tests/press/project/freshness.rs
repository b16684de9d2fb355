//! A query answers for the files as they are, whatever state the store is in.

use std::fs::{self, File};
use std::path::PathBuf;

use crate::sandbox::{Sandbox, files_in};

const QUERIES: [&[&str]; 4] = [&["source", "g"], &["uses", "g"], &["explore", "newer"], &["export", "calls"]];

/// An index that lacks an edit, a new file and a deletion. Also gives the right answers.
fn edited() -> (Sandbox, [String; 4]) {
    let mut sandbox = Sandbox::with(&[
        ("a.py", "def f(): ...\n"),
        ("b.py", "from a import *\ng()\n"),
        ("old.py", "def g(): ...\n"),
    ]);
    sandbox.press(&["build"]);
    sandbox.write("a.py", "\ndef g():\n    return 'newer'\n");
    sandbox.write("c.py", "from a import g\n");
    fs::remove_file(sandbox.project.join("old.py")).unwrap();
    let stale = std::mem::replace(&mut sandbox.store, sandbox.home.join("cold"));
    let expected = QUERIES.map(|query| sandbox.press(query));
    assert_eq!(expected[0], "a.py:2-3 g\ndef g():\n    return 'newer'\n← (top level) b.py:2\n");
    sandbox.store = stale;
    (sandbox, expected)
}

fn lock(sandbox: &Sandbox) -> PathBuf {
    files_in(&sandbox.store).into_iter().find(|path| path.ends_with("build.lock")).unwrap()
}

#[test]
fn a_query_does_not_wait_for_another_build_nor_write_beside_it() {
    let (sandbox, expected) = edited();
    let held = File::open(lock(&sandbox)).unwrap();
    held.lock().unwrap();
    let stored =
        || files_in(&sandbox.store).into_iter().map(|path| fs::read(path).unwrap()).collect::<Vec<_>>();
    let before = stored();
    assert_eq!(QUERIES.map(|query| sandbox.press(query)), expected);
    assert!(stored() == before);
}

#[test]
fn a_store_that_cannot_be_written_or_made_gives_the_same_answers() {
    let (mut sandbox, expected) = edited();
    let lock = lock(&sandbox);
    fs::remove_file(&lock).and_then(|()| fs::create_dir(&lock)).unwrap();
    assert_eq!(QUERIES.map(|query| sandbox.press(query)), expected);
    sandbox.store = sandbox.project.join("a.py/store");
    assert_eq!(QUERIES.map(|query| sandbox.press(query)), expected);
}

#[test]
fn queries_at_once_all_get_the_edit() {
    let (sandbox, expected) = edited();
    let running: Vec<_> = QUERIES.iter().cycle().take(12).map(|query| sandbox.start(query, b"")).collect();
    for (child, expected) in running.into_iter().zip(expected.iter().cycle()) {
        let output = child.wait_with_output().unwrap();
        assert_eq!((str::from_utf8(&output.stdout).unwrap(), output.stderr.len()), (expected.as_str(), 0));
    }
    assert!(sandbox.press(&["build"]).contains("(0 parsed, 0 removed)"));
}
