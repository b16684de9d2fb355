//! Which files are indexed, and what is said of the others.

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, numbered};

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
    assert_snapshot!(sandbox.warnings(&["build"]), @"press: latin.py: not UTF-8, so some bytes are replaced");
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
    press: binary.rs: not parsed: not text
    press: deep.py: not parsed: nested over 2000 deep
    press: fifo.py: not a regular file
    press: huge.py: not parsed: over 2 MB
    press: min.js: not parsed: minified
    ");
    assert_eq!(sandbox.symbols(), "1 function f");
}

#[test]
fn files_in_other_languages_are_counted() {
    let sandbox = Sandbox::with(&[("a.hs", "data Run"), ("b.hs", ""), ("c.zig", "")]);
    let counted = "3 files in languages that press does not index (2 Haskell, 1 Zig)";
    for command in [&["init"][..], &["doctor"], &["find", "Run"], &["explore", "run"], &["map"]] {
        assert!(format!("{:?}", sandbox.output(command)).contains(counted), "{command:?}");
    }
}

fn defining(name: &str) -> String {
    format!("def {name}(): ...\n")
}

fn indexed_paths(sandbox: &Sandbox) -> String {
    let rows = sandbox.rows(&["export", "symbols"]);
    rows.iter().map(|row| row["path"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[test]
fn in_a_repository_the_files_are_gits_own() {
    let sandbox = Sandbox::committed(&[
        ("lib/tracked.py", &defining("tracked")),
        (".github/scripts/hidden.py", &defining("hidden")),
        ("deleted.py", &defining("deleted")),
        ("../part/inner.py", &defining("inner")),
    ]);
    sandbox.git("-C ../part init -q && git -C ../part add -A");
    sandbox.git("-C ../part -c user.name=test -c user.email=test@example.invalid commit -qm first");
    sandbox.git("-c protocol.file.allow=always submodule -q add ../part ext/part");
    sandbox.git("worktree add -q hotfix");
    sandbox.write(".gitignore", "lib/\n");
    // Only ripgrep obeys this one.
    sandbox.write(".ignore", "untracked.py\n");
    sandbox.remove("deleted.py");
    for path in ["untracked.py", "lib/ignored.py", "ext/part/new.py", "node_modules/a/b.py"] {
        sandbox.write(path, defining("other"));
    }
    assert_snapshot!(indexed_paths(&sandbox), @r"
    .github/scripts/hidden.py
    ext/part/inner.py
    ext/part/new.py
    lib/tracked.py
    untracked.py
    ");
}

#[test]
fn outside_git_the_ignore_files_hold_and_a_repository_inside_is_listed_by_git() {
    let mut sandbox = Sandbox::committed(&[("lib/tracked.py", &defining("tracked"))]);
    sandbox.write(".gitignore", "lib/\n");
    assert!(sandbox.shell("mkdir ../all && mv ../project ../all/service").status.success());
    sandbox.project = sandbox.project.with_file_name("all");
    sandbox.write(".ignore", "skipped.py\n");
    for path in ["skipped.py", ".tools/hidden.py", ".hg/history.py"] {
        sandbox.write(path, defining("other"));
    }
    assert_snapshot!(indexed_paths(&sandbox), @r"
    .tools/hidden.py
    service/lib/tracked.py
    ");
}

#[test]
fn a_language_is_known_by_its_other_extensions_in_any_case() {
    let sandbox = Sandbox::with(&[
        ("SETUP.PY", "def upper(): ...\n"),
        ("Shape.C", "class Shape {};\n"),
        ("shop.module", "<?php\nfunction shop_menu() {}\n"),
        ("macros.inc", "function assembler() {}\n"),
        ("cart.blade.php", "<?php function in_template() {} ?>\n"),
        ("Rakefile", "def task_name\nend\n"),
    ]);
    assert_snapshot!(indexed_paths(&sandbox), @r"
    Rakefile
    SETUP.PY
    Shape.C
    shop.module
    ");
}

#[cfg(unix)]
#[test]
fn an_import_through_a_link_reaches_the_real_file_and_follows_the_link() {
    let sandbox = Sandbox::with(&[
        ("one/money.ts", "export function cents() {}\n"),
        ("one/money.py", "def cents(): ...\n"),
        ("two/money.ts", "export function cents() {}\n"),
        ("two/money.py", "def cents(): ...\n"),
        ("web/pay.ts", "import { cents } from './common/money';\ncents();\n"),
        ("web/pay.py", "from common.money import cents\ncents()\n"),
    ]);
    for target in ["one", "two"] {
        assert!(sandbox.shell(&format!("ln -sfn ../{target} web/common")).status.success());
        let calls = sandbox.rows(&["export", "calls"]);
        let reached: Vec<&str> = calls.iter().map(|call| call["def_path"].as_str().unwrap()).collect();
        assert_eq!(reached, [format!("{target}/money.py"), format!("{target}/money.ts")]);
    }
}

#[cfg(unix)]
#[test]
fn build_and_doctor_list_what_is_left_out() {
    let sandbox = Sandbox::committed(&[
        ("broken.py", "def fine(): ...\ndef broken(:\n"),
        ("Cargo.toml", "[package"),
        ("compose.yaml", "a: 1\nb: [\n"),
        ("app.zig", ""),
        (".env", "KEY=1\n"),
        (".gitignore", "/services/\n"),
    ]);
    sandbox.write("min.js", "var a=1;".repeat(9000));
    sandbox.write("old.py", "def old():\r    pass\r");
    sandbox
        .git("worktree add -q hotfix && git init -q services/mail && ln -s ../home away && ln -s gone lost");
    let listed = sandbox.press(&["build", "-v"]);
    assert_snapshot!(listed.split("Indexed ").next().unwrap(), @r"
    .env: holds secrets
    Cargo.toml: not valid TOML at line 1, so imports that rely on it are not resolved
    app.zig: Zig, which is only searched as text
    away: a link that leaves the project
    broken.py: syntax error at line 2
    compose.yaml: syntax error at line 2
    hotfix: another worktree
    lost: a link to nothing
    min.js: not parsed: minified
    old.py: lines end in CR alone
    services/mail: a repository that git ignores; run press inside it
    ");
    assert_snapshot!(sandbox.finding("left out").unwrap(), @r"
    Cargo.toml: not valid TOML at line 1, so imports that rely on it are not resolved
    min.js: not parsed: minified
    .env: holds secrets
    away: a link that leaves the project
    broken.py: syntax error at line 2
    compose.yaml: syntax error at line 2
    hotfix: another worktree
    lost: a link to nothing
    old.py: lines end in CR alone
    services/mail: a repository that git ignores; run press inside it
    ");
}

#[cfg(unix)]
#[test]
fn where_git_fails_the_ignore_files_serve_and_a_search_says_so() {
    let sandbox = Sandbox::committed(&[("a.py", &defining("kept"))]);
    sandbox.write(".git/config", "[broken");
    assert_snapshot!(sandbox.press(&["uses", "kept"]), @r"
    a.py:1-1 kept: no resolved uses
    [press: not searched, as press could not read 1 file: .git (tracked files that an ignore rule matches are unknown; git: fatal: bad config line 2 in file .git/config)]
    ");
}

#[test]
fn brackets_in_strings_are_not_nesting() {
    let lines = numbered(0..2_100, "A# = '(\\'[' + \"{\"\n");
    let sandbox = Sandbox::with(&[("a.py", &format!("{lines}def last(): ...\n"))]);
    assert_eq!(sandbox.warnings(&["build"]), "");
    assert!(sandbox.symbols().ends_with("2101 function last"));
}
