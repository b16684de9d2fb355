//! What one build has done is not done again: after a kill, on a branch that comes back, in another worktree.

use std::fs;

use crate::sandbox::{Sandbox, files_in, numbered};

/// The counts in a build's report.
fn build(sandbox: &Sandbox, folder: &str) -> String {
    sandbox.press(&["build", folder]).split(['(', ')']).nth(1).unwrap().to_owned()
}

fn shelved(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    files_in(&sandbox.store).into_iter().filter(|it| it.parent().unwrap().ends_with("parsed")).collect()
}

fn shop() -> Sandbox {
    Sandbox::committed(&[
        ("rates.py", "def convert(): ...\n"),
        ("bill.py", "from rates import convert\nconvert()\n"),
        ("README.md", "# Shop\n"),
    ])
}

fn assert_as_cold(sandbox: &Sandbox) {
    for query in [&["export", "calls"][..], &["export", "symbols"], &["explore", "convert change"]] {
        assert_eq!(sandbox.press(query), sandbox.with_empty_store().press(query));
    }
}

#[test]
fn going_back_to_a_branch_parses_nothing() {
    let sandbox = shop();
    build(&sandbox, ".");
    sandbox.git("checkout -qb other && git rm -q bill.py");
    sandbox.write("rates.py", "\ndef change(): ...\n");
    sandbox.git("commit -qam other");
    assert_eq!(build(&sandbox, "."), "1 parsed, 1 removed");

    for counts in ["0 parsed, 0 removed", "0 parsed, 1 removed", "0 parsed, 0 removed"] {
        sandbox.git("checkout -q -");
        assert_eq!(build(&sandbox, "."), counts);
        assert_as_cold(&sandbox);
    }
}

#[test]
fn a_damaged_parse_is_made_again() {
    let sandbox = shop();
    build(&sandbox, ".");
    sandbox.write("rates.py", "");
    build(&sandbox, ".");
    let [file] = &shelved(&sandbox)[..] else { panic!("one version was replaced") };
    let mut bytes = fs::read(file).unwrap();
    bytes[20] ^= 1;
    fs::write(file, bytes).unwrap();

    sandbox.git("checkout -q rates.py");
    assert_eq!(build(&sandbox, "."), "1 parsed, 0 removed");
    assert_as_cold(&sandbox);
}

#[test]
fn a_killed_build_keeps_what_it_has_parsed() {
    let sandbox = shop();
    for path in numbered(0..400, "part#.py\n").lines() {
        sandbox.write(path, numbered(0..40, "from rates import convert\ndef step_#(): convert()\n"));
    }
    fs::create_dir_all(&sandbox.store).unwrap();
    let mut running = sandbox.start(&["build"], b"");
    let journal = || files_in(&sandbox.store).into_iter().find(|it| it.ends_with("build.journal"));
    while journal().is_none_or(|it| it.metadata().unwrap().len() < 500_000) {
        assert!(running.try_wait().unwrap().is_none(), "the build has ended");
    }
    running.kill().unwrap();
    running.wait().unwrap();
    // As if the kill had come in the middle of a write.
    let cut = fs::File::options().write(true).open(journal().unwrap()).unwrap();
    cut.set_len(cut.metadata().unwrap().len() - 100).unwrap();

    let parsed: usize = build(&sandbox, ".").split(' ').next().unwrap().parse().unwrap();
    assert!(parsed <= 360, "{parsed}");
    assert_eq!(journal(), None);
    assert_eq!(sandbox.press(&["export", "calls"]).lines().count(), 400 * 40 + 1);
}

#[test]
fn a_new_worktree_parses_only_what_differs_and_leaves_its_sibling_alone() {
    let mut sandbox = shop();
    sandbox.write("draft.py", "def unfinished(): ...\n");
    let first = sandbox.press(&["export", "symbols"]);
    sandbox.git("worktree add -q ../second");
    sandbox.write("../second/rates.py", "\ndef convert(): ...\n");

    assert_eq!(build(&sandbox, "../second"), "1 parsed, 1 removed");
    assert_eq!(build(&sandbox, "."), "0 parsed, 0 removed");
    assert_eq!(sandbox.press(&["export", "symbols"]), first);
    sandbox.project.set_file_name("second");
    assert_as_cold(&sandbox);
}

#[test]
fn a_package_that_is_named_after_its_folder_has_another_name_in_another_worktree() {
    let mut sandbox = Sandbox::committed(&[
        ("__init__.py", "def convert(): ...\n"),
        ("bill.py", "from second import convert\nconvert()\n"),
    ]);
    assert_eq!(sandbox.press(&["export", "calls"]), "");
    sandbox.git("worktree add -q ../second");
    sandbox.project.set_file_name("second");
    assert_eq!(sandbox.rows(&["export", "calls"]).len(), 1);
}
