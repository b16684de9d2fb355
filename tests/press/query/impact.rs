use insta::assert_snapshot;

use super::ends;
use crate::sandbox::Sandbox;

const RATES: &str = "\
def convert(amount):
    return amount

def unrelated():
    return 1
";

fn project() -> Sandbox {
    Sandbox::committed(&[
        ("rates.py", RATES),
        (
            "bill.py",
            "\
from rates import convert

class Base:
    def total(self):
        return 0

class Bill(Base):
    def total(self):
        return convert(1)

def render(it: Base):
    return it.total()
",
        ),
        (
            "tests/test_bill.py",
            "\
from bill import render
from rates import unrelated

def test_render():
    render(None)

def test_unrelated():
    unrelated()
",
        ),
    ])
}

#[test]
fn a_change_is_followed_through_an_override_to_the_tests() {
    let sandbox = project();
    assert_eq!(sandbox.press(&["impact"]), "No definition has changed since HEAD.\n");
    sandbox.write("rates.py", RATES.replace("return amount", "return amount * 2"));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    rates.py: convert 1-2
    Used by:
    bill.py: Bill.total 8-9
    Reached further by:
    bill.py: render
    Tests to run, likeliest first:
    tests/test_bill.py: test_render
    ");
    assert_snapshot!(sandbox.press(&["impact", "--json"]).lines().last().unwrap(), @r#"{"path":"tests/test_bill.py","line":4,"start_line":4,"end_line":5,"kind":"function","name":"test_render","qualified_name":"test_render","parent":null,"local":false,"signature":"def test_render()","doc":"","row":"test","distance":3,"likely":false}"#);
}

#[test]
fn a_change_to_a_base_reaches_its_overrides() {
    let sandbox = project();
    sandbox.write("bill.py", sandbox.text("bill.py").replace("return 0", "return None"));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    bill.py: Base.total 4-5
    Used by:
    bill.py: Bill.total 8-9, render 11-12
    Tests to run, likeliest first:
    tests/test_bill.py: test_render
    ");
}

#[test]
fn deleted_definitions_and_untracked_files_are_changes() {
    let sandbox = project();
    sandbox.write("rates.py", "def convert(amount):\n    return amount\n");
    sandbox.write("new.py", "class Fresh:\n    def run(self): ...\n");
    sandbox.write("notes.md", "");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    No longer fit:
    unrelated is gone: tests/test_bill.py:2
    Changed since HEAD:
    new.py: Fresh 1-2 (new)
    rates.py: unrelated (deleted)
    Deleted names that are still written, unresolved:
    tests/test_bill.py: unrelated 8
    [press: this is a lower bound: what imported a deleted definition under another name is not found]
    [press: also changed, and not followed: notes.md]
    Tests to run, likeliest first:
    tests/test_bill.py: test_unrelated
    ");
}

#[test]
fn a_deleted_file_reaches_the_users_of_all_that_it_defined() {
    let sandbox = project();
    sandbox.remove("rates.py");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    rates.py: convert (deleted), unrelated (deleted)
    Deleted names that are still written, unresolved:
    bill.py: convert 1, convert 9
    tests/test_bill.py: unrelated 2, unrelated 8
    Used by:
    bill.py: Bill.total 8-9
    Reached further by:
    bill.py: render
    [press: this is a lower bound: what imported a deleted definition under another name is not found]
    Tests to run, likeliest first:
    tests/test_bill.py: test_unrelated, test_render
    ");
}

#[test]
fn an_old_version_that_cannot_be_parsed_is_named_and_makes_nothing_new() {
    let minified = format!("function first() {{}}; {}", "step();".repeat(5000));
    let sandbox = Sandbox::committed(&[("app.js", &minified)]);
    sandbox.write("app.js", "function first() {}\n");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    app.js: (top level), first 1-1
    [press: 1 file could not be parsed as of HEAD: app.js (minified). Every definition there counts as changed, and deleted ones are not found]
    No test is known to reach the change.
    ");
}

#[test]
fn a_deleted_override_reaches_the_callers_of_what_is_inherited() {
    let sandbox = project();
    sandbox.write(
        "bill.py",
        sandbox.text("bill.py").replace("    def total(self):\n        return convert(1)", "    pass"),
    );
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    bill.py: Bill 7-8, Bill.total (deleted)
    Used by:
    bill.py: render 10-11
    Tests to run, likeliest first:
    tests/test_bill.py: test_render
    ");
}

#[test]
fn a_test_with_the_name_unresolved_is_likely() {
    let sandbox = Sandbox::committed(&[
        ("rates.py", RATES),
        ("test_a.py", "def test_any(tool):\n    tool.convert()\n"),
    ]);
    sandbox.write("rates.py", RATES.replace("return amount", "return 2"));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    rates.py: convert 1-2
    Tests to run, likeliest first:
    test_a.py (likely): test_any
    ");
}

#[test]
fn tests_are_named_in_each_language_and_found_through_fixtures_and_implicit_calls() {
    let files = [
        (
            "lib.rs",
            "\
struct A;
impl Drop for A {
    fn drop(&mut self) { OLD }
}
#[cfg(test)]
mod checks {
    #[test]
    fn drops() { super::A; }
}
",
        ),
        ("a.ts", "export const add = () => OLD\n"),
        (
            "a.test.ts",
            "\
import { add } from './a'
describe('sums', () => {
  it('adds', () => { add() })
  it('idles', () => {})
})
",
        ),
        ("db.py", "def connect(): return OLD\n"),
        (
            "tests/conftest.py",
            "\
from db import connect
@pytest.fixture
def database(): return connect()
",
        ),
        (
            "tests/test_db.py",
            "\
class TestDb:
    def test_open(self, database): ...
    def test_idle(self): ...
",
        ),
    ];
    let sandbox = Sandbox::committed(&files);
    for (path, text) in files {
        sandbox.write(path, text.replace("OLD", "NEW"));
    }
    assert_snapshot!(sandbox.press(&["impact"]), @r#"
    Changed since HEAD:
    a.ts: add 1-1
    db.py: connect 1-1
    lib.rs: A.drop 3-3
    Used by:
    lib.rs: A 1-1
    Tests to run, likeliest first:
    a.test.ts: "adds"
    tests/test_db.py: TestDb.test_open
    lib.rs: checks.drops
    "#);
}

#[test]
fn a_branch_is_compared_from_where_it_forked() {
    let sandbox = project();
    sandbox.git("branch trunk");
    sandbox.write("ours.py", "def ours(): ...\n");
    sandbox.git("add -A && git commit -qm ours && git checkout -q trunk");
    sandbox.write("theirs.py", "def theirs(): ...\n");
    sandbox.git("add -A && git commit -qm theirs && git checkout -q -");
    let answer = sandbox.press(&["impact", "trunk"]);
    assert_snapshot!(answer, @r"
    Changed since the fork from trunk:
    ours.py: ours 1-1 (new)
    No test is known to reach the change.
    ");
    assert_snapshot!(sandbox.press(&["impact", "trunk...HEAD"]), @r"
    Changed in trunk...HEAD:
    ours.py: ours 1-1 (new)
    [press: lines, users and tests are those of the files as they are now]
    No test is known to reach the change.
    ");
    assert_snapshot!(sandbox.press(&["impact", "HEAD~1"]), @r"
    Changed since HEAD~1:
    ours.py: ours 1-1 (new)
    No test is known to reach the change.
    ");
}

#[test]
fn no_argument_reaches_git_as_an_option() {
    let sandbox = project();
    assert_snapshot!(sandbox.error(&["impact", "--", "--output=written"]), @"press: --output=written is not a revision: it starts with a dash");
    assert_snapshot!(sandbox.error(&["impact", "HEAD --output=written"]), @"press: git knows no commit HEAD --output=written");
    assert_snapshot!(sandbox.error(&["impact", "HEAD:rates.py"]), @"press: git knows no commit HEAD:rates.py");
    assert!(!sandbox.project.join("written").exists());
}

#[test]
fn with_no_commit_everything_is_new_and_with_no_repository_it_says_so() {
    let sandbox = Sandbox::with(&[("a.py", "def f(): ...\n")]);
    sandbox.git("init -q");
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    a.py: f 1-1 (new)
    No test is known to reach the change.
    ");
    std::fs::remove_dir_all(sandbox.project.join(".git")).unwrap();
    let error = sandbox.error(&["impact"]).replace(sandbox.project.to_str().unwrap(), "PROJECT");
    assert_snapshot!(error, @"press: PROJECT is not a git repository, so there is nothing to compare with");
}

#[test]
fn a_route_in_a_test_gives_that_test_and_a_variable_there_reaches_no_other_file() {
    let test = "\
import { send } from './a'
it('streams', () => {
  app.get('/events', () => send())
})
it('runs', () => {
  const res = stream(() => send())
})
";
    let other = "it('is apart', (context) => { context.res })\n";
    let sandbox = Sandbox::committed(&[
        ("a.ts", "export const send = () => 1\n"),
        ("a.test.ts", test),
        ("b.test.ts", other),
    ]);
    sandbox.write("a.ts", "export const send = () => 2\n");
    assert_snapshot!(sandbox.press(&["impact"]), @r#"
    Changed since HEAD:
    a.ts: send 1-1
    Tests to run, likeliest first:
    a.test.ts: "streams", "runs"
    "#);
}

#[test]
fn every_test_file_is_listed_before_all_the_names_in_any() {
    let sandbox = Sandbox::committed(&[("rates.py", RATES)]);
    let tests: String =
        (0..30).map(|n| format!("def test_a_long_descriptive_name_{n}(): convert(1)\n")).collect();
    for n in 0..90 {
        sandbox.write(&format!("tests/test_{n:02}.py"), format!("from rates import convert\n{tests}"));
    }
    sandbox.git("add -A && git commit -qm tests");
    sandbox.write("rates.py", RATES.replace("return amount", "return 2"));
    let text = sandbox.press(&["impact"]);
    assert!(text.len() < 6000);
    assert_snapshot!(ends(&text, 6, 2), @r"
    Changed since HEAD:
    rates.py: convert 1-2
    [press: +N stands for names left out. --json has them all]
    Tests to run, likeliest first:
    tests/test_00.py: test_a_long_descriptive_name_0, test_a_long_descriptive_name_1, test_a_long_descriptive_name_2, test_a_long_descriptive_name_3, test_a_long_descriptive_name_4, test_a_long_descriptive_name_5, test_a_long_descriptive_name_6, test_a_long_descriptive_name_7, test_a_long_descriptive_name_8 +21
    tests/test_01.py: test_a_long_descriptive_name_0, test_a_long_descriptive_name_1, test_a_long_descriptive_name_2, test_a_long_descriptive_name_3, test_a_long_descriptive_name_4, test_a_long_descriptive_name_5, test_a_long_descriptive_name_6, test_a_long_descriptive_name_7, test_a_long_descriptive_name_8 +21
    (86 more lines)
    tests/test_88.py: +30
    tests/test_89.py: +30
    ");
}

#[test]
fn changes_that_no_line_of_a_function_or_no_call_shows_reach_their_tests() {
    let python_test = |body: &str| {
        (
            "tests/test_a.py",
            format!(
                "\
from a import *
def test_it():
    {body}
"
            ),
        )
    };
    let rust_test = |body: &str| {
        (
            "tests/it.rs",
            format!(
                "\
#[path = \"../a.rs\"]
mod a;
#[test]
fn test_it() {{ {body}; }}
"
            ),
        )
    };
    for (path, source, removed, (test_path, test)) in [
        (
            "a.py",
            "\
def f():
    def inner(): ...
    inner()
",
            "    def inner(): ...\n",
            python_test("f()"),
        ),
        (
            "a.py",
            "\
TEXT = '''a

b'''
",
            "\n",
            python_test("TEXT"),
        ),
        (
            "a.py",
            "\
class M:
    def __eq__(s, o): return 12
def g(m: M): m.__eq__(m)
",
            "2",
            python_test("M() == M()"),
        ),
        ("a.rs", "pub struct P;\nimpl Marker for P {}\n", "impl Marker for P {}", rust_test("a::P")),
        (
            "a.rs",
            "\
pub struct P;
impl Iterator for P {
    fn next(&mut self) { 12 }
}
fn g(p: P) { p.next() }
",
            "2",
            rust_test("a::P.count()"),
        ),
    ] {
        let sandbox = Sandbox::committed(&[(path, source), (test_path, &test)]);
        sandbox.write(path, source.replacen(removed, "", 1));
        let text = sandbox.press(&["impact"]);
        assert!(text.ends_with(&format!("first:\n{test_path}: test_it\n")), "{source}\n{text}");
    }
}

#[test]
fn set_up_that_no_test_names_reaches_the_test_files() {
    for (path, set_up) in [
        ("tests/conftest.py", "@fixture(autouse=True)\ndef reset(): convert(1)\n"),
        ("tests/test_a.py", "def setup_module(): convert(1)\ndef test_it(): ...\n"),
    ] {
        let set_up = format!("from rates import convert\n{set_up}");
        let sandbox = Sandbox::committed(&[
            ("rates.py", RATES),
            ("tests/test_a.py", "def test_it(): ...\n"),
            (path, &set_up),
        ]);
        sandbox.write("rates.py", RATES.replace("return amount", "return 2"));
        assert!(sandbox.press(&["impact"]).ends_with("first:\ntests/test_a.py\n"), "{path}");
    }
}

#[cfg(unix)]
#[test]
fn it_writes_nothing_to_the_repository_and_runs_none_of_its_programs() {
    let sandbox = Sandbox::committed(&[
        ("a.py", "def f():\n    pass\n"),
        ("b.py", "def g():\n    pass\n"),
        ("notes.txt", "a\n"),
        (".gitattributes", "b.py filter=own\n"),
    ]);
    sandbox.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch ~/ran\n");
    sandbox.shell("chmod +x .git/hooks/*; git config filter.own.clean 'touch ~/ran; cat'; git config filter.own.required true");
    sandbox.shell("touch -t 202001010000 *");
    sandbox.write("a.py", "def f():\n    return 1\n");
    let repository = || {
        let files = crate::sandbox::files_in(&sandbox.project.join(".git")).into_iter();
        files.map(|path| (std::fs::read(&path).unwrap(), path)).collect::<Vec<_>>()
    };
    let before = repository();
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    a.py: f 1-2
    No test is known to reach the change.
    ");
    assert!(repository() == before && !sandbox.home.join("ran").exists());
}
