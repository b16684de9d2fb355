//! Which files are indexed, and what is said of the others.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

#[test]
fn the_ignore_files_of_a_repository_apply_and_those_above_it_do_not() {
    let mut sandbox = Sandbox::committed(&[("a.py", "def kept(): ...\n"), (".gitignore", "trees/*\n")]);
    sandbox.write("../.gitignore", "*\n");
    sandbox.write(".git/info/exclude", "local.py\n");
    sandbox.write("local.py", "def excluded(): ...\n");
    sandbox.git("worktree add -q trees/one");
    assert_eq!(sandbox.symbols(), "1 function kept");

    sandbox.project = sandbox.project.join("trees/one");
    assert_eq!(sandbox.symbols(), "1 function kept");
}

#[test]
fn a_file_that_is_not_utf8_is_indexed_with_a_warning() {
    let source = b"\
# caf\xe9
def f():
    return '\xe9'
def g(): ...
";
    let sandbox = Sandbox::new();
    sandbox.write("latin.py", source);
    assert_snapshot!(sandbox.warnings(&["build"]), @"press: latin.py is not UTF-8: indexed with its other bytes replaced");
    assert_snapshot!(sandbox.symbols(), @r"
    2 function f
    4 function g
    ");
}

#[cfg(unix)]
#[test]
fn each_odd_file_costs_one_warning() {
    let sandbox = Sandbox::with(&[
        ("ok.py", "def f(): ...\n"),
        (".gitignore", "ignored.py\n"),
        ("ignored.py", "def g(): ...\n"),
    ]);
    sandbox.write("min.js", "var a=1;".repeat(9000));
    sandbox.write("huge.py", "x = 1\n".repeat(400_000));
    sandbox.write("deep.py", format!("x = {}{}", "(\n".repeat(20_000), ")\n".repeat(20_000)));
    sandbox.write("binary.rs", [0, 159, 146, 150]);
    let made = sandbox.shell("mkfifo fifo.py; ln -s gone dangling.py; ln -s loop.py loop.py; ln -s . self");
    assert!(made.status.success(), "{made:?}");

    // Their order is that of the walk.
    let mut warnings: Vec<String> = sandbox.warnings(&["build"]).lines().map(String::from).collect();
    warnings.sort();
    assert_snapshot!(warnings.join("\n"), @r"
    press: left out binary.rs: not text
    press: left out dangling.py: No such file or directory (os error 2)
    press: left out deep.py: nested over 2000 deep
    press: left out fifo.py: not a regular file
    press: left out huge.py: over 2048 KB
    press: left out loop.py: Too many levels of symbolic links (os error 40)
    press: left out min.js: minified
    ");
    assert_eq!(sandbox.symbols(), "1 function f");
}

#[test]
fn files_in_other_languages_are_counted() {
    let sandbox = Sandbox::with(&[("a.swift", "func Run() {}"), ("b.swift", ""), ("c.zig", "")]);
    let counted = "3 files in languages that press does not index (2 Swift, 1 Zig)";
    for command in [
        &["init"][..],
        &["doctor"],
        &["find", "Run"],
        &["source", "Run"],
        &["explore", "run"],
        &["uses", "Run"],
        &["map"],
    ] {
        assert!(format!("{:?}", sandbox.output(command)).contains(counted), "{command:?}");
    }
}
