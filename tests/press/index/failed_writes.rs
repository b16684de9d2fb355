//! A write that fails is no damage to the index.

#![cfg(unix)]

use crate::sandbox::Sandbox;

/// Runs press where no file can grow past one block, as on a disk that is nearly full.
fn with_full_disk(sandbox: &Sandbox, arguments: &str) -> std::process::Output {
    sandbox.shell(&format!("trap '' XFSZ; ulimit -f 1; press {arguments}"))
}

/// Has `old.py` in its index, and a `new.py` that is too large to add under that limit.
fn project_with_a_new_file() -> Sandbox {
    let sandbox = Sandbox::with(&[("old.py", "def old(): ...\n")]);
    sandbox.press(&["build"]);
    let functions: String = (0..200).map(|number| format!("def new_{number}(): ...\n")).collect();
    sandbox.write("new.py", functions);
    sandbox
}

#[test]
fn a_build_that_cannot_write_fails_and_keeps_the_index() {
    let sandbox = project_with_a_new_file();

    let failed = with_full_disk(&sandbox, "build");

    let error = String::from_utf8(failed.stderr).unwrap();
    assert!(!failed.status.success() && error.contains("cannot write the index"), "{error}");
    let next = sandbox.press(&["build"]);
    assert!(next.starts_with("Indexed 2 files (1 parsed, 0 removed)"), "{next}");
}

#[test]
fn a_query_that_cannot_write_answers_and_keeps_the_index() {
    let sandbox = project_with_a_new_file();

    let answer = String::from_utf8(with_full_disk(&sandbox, "source new_7").stdout).unwrap();

    assert!(answer.starts_with("new.py:8-8 new_7"), "{answer}");
    let next = sandbox.press(&["build"]);
    assert!(next.starts_with("Indexed 2 files (1 parsed, 0 removed)"), "{next}");
}
