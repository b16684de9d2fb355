use crate::sandbox::Sandbox;

const RATES: &str = "def convert(amount):\n    return amount\n\ndef unrelated():\n    return 1\n";

fn project() -> Sandbox {
    Sandbox::committed(&[
        ("rates.py", RATES),
        (
            "bill.py",
            "from rates import convert\n\nclass Base:\n    def total(self):\n        return 0\n\nclass Bill(Base):\n    def total(self):\n        return convert(1)\n\ndef render(it: Base):\n    return it.total()\n",
        ),
        (
            "tests/test_bill.py",
            "from bill import render\nfrom rates import unrelated\n\ndef test_render():\n    render(None)\n\ndef test_unrelated():\n    unrelated()\n",
        ),
    ])
}

#[test]
fn a_change_is_followed_through_an_override_to_the_tests() {
    let sandbox = project();
    assert_eq!(sandbox.press(&["impact"]), "No definition has changed since HEAD.\n");
    sandbox.write("rates.py", RATES.replace("return amount", "return amount * 2"));
    let expected = "\
Changed since HEAD:
rates.py: convert 1-2
Used by:
bill.py: Bill.total 8-9
Reached further by:
bill.py: render
Tests to run, nearest first:
tests/test_bill.py: test_render
";
    assert_eq!(sandbox.press(&["impact"]), expected);
    let last = sandbox.rows(&["impact", "--json"]).pop().unwrap();
    assert_eq!(
        (&last["row"], &last["name"], &last["distance"]),
        (&"test".into(), &"test_render".into(), &3.into())
    );
}

#[test]
fn a_change_to_a_base_reaches_its_overrides() {
    let sandbox = project();
    sandbox.write("bill.py", sandbox.text("bill.py").replace("return 0", "return None"));
    assert!(
        sandbox
            .press(&["impact"])
            .contains("bill.py: Base.total 4-5\nUsed by:\nbill.py: Bill.total 8-9, render 11-12\n")
    );
}

#[test]
fn deleted_definitions_and_untracked_files_are_changes() {
    let sandbox = project();
    sandbox.write("rates.py", "def convert(amount):\n    return amount\n");
    sandbox.write("new.py", "class Fresh:\n    def run(self): ...\n");
    sandbox.write("notes.md", "");
    let text = sandbox.press(&["impact"]);
    assert!(
        text.starts_with("Changed since HEAD:\nnew.py: Fresh 1-2 (new)\nrates.py: unrelated (deleted)\n"),
        "{text}"
    );
    assert!(
        text.contains("tests/test_bill.py: unrelated 2, unrelated 8\n")
            && text.contains("1 file that press does not index")
    );
    assert!(text.ends_with("Tests to run, nearest first:\ntests/test_bill.py: test_unrelated\n"), "{text}");

    std::fs::remove_file(sandbox.project.join("rates.py")).unwrap();
    assert!(sandbox.press(&["impact"]).ends_with("test_unrelated, test_render\n"));
}

#[test]
fn a_deleted_override_reaches_the_callers_of_what_is_inherited() {
    let sandbox = project();
    sandbox.write(
        "bill.py",
        sandbox.text("bill.py").replace("    def total(self):\n        return convert(1)", "    pass"),
    );
    let text = sandbox.press(&["impact"]);
    assert!(text.contains("Bill.total (deleted)") && text.ends_with(": test_render\n"), "{text}");
}

#[test]
fn an_unresolved_name_makes_it_a_lower_bound() {
    let sandbox = Sandbox::committed(&[
        ("rates.py", RATES),
        ("test_a.py", "def test_any(tool):\n    tool.convert()\n"),
    ]);
    sandbox.write("rates.py", RATES.replace("return amount", "return 2"));
    let text = sandbox.press(&["impact"]);
    assert!(
        text.contains("lower bound: 1 unresolved place may also reach the change (convert ×1)"),
        "{text}"
    );
    assert!(text.ends_with("unresolved:\ntest_a.py: test_any\n"));
}

#[test]
fn tests_are_named_in_each_language_and_found_through_fixtures_and_implicit_calls() {
    let files = [
        (
            "lib.rs",
            "struct A;\nimpl Drop for A {\n    fn drop(&mut self) { OLD }\n}\n#[cfg(test)]\nmod checks {\n    #[test]\n    fn drops() { super::A; }\n}\n",
        ),
        ("a.ts", "export const add = () => OLD\n"),
        (
            "a.test.ts",
            "import { add } from './a'\ndescribe('sums', () => {\n  it('adds', () => { add() })\n  it('idles', () => {})\n})\n",
        ),
        ("db.py", "def connect(): return OLD\n"),
        ("tests/conftest.py", "from db import connect\n@pytest.fixture\ndef database(): return connect()\n"),
        (
            "tests/test_db.py",
            "class TestDb:\n    def test_open(self, database): ...\n    def test_idle(self): ...\n",
        ),
    ];
    let sandbox = Sandbox::committed(&files);
    files.iter().for_each(|(path, text)| sandbox.write(path, text.replace("OLD", "NEW")));
    let text = sandbox.press(&["impact"]);
    assert!(text.ends_with("Tests to run, nearest first:\na.test.ts: \"adds\"\ntests/test_db.py: TestDb.test_open\nlib.rs: checks.drops\n"), "{text}");
}

#[test]
fn a_branch_is_compared_from_where_it_forked() {
    let sandbox = project();
    sandbox.git("branch trunk");
    sandbox.write("ours.py", "def ours(): ...\n");
    sandbox.git("add -A && git commit -qm ours && git checkout -q trunk");
    sandbox.write("theirs.py", "def theirs(): ...\n");
    sandbox.git("add -A && git commit -qm theirs && git checkout -q -");
    for revision in ["trunk", "trunk...HEAD"] {
        assert!(
            sandbox
                .press(&["impact", revision])
                .starts_with("Changed since the fork from trunk:\nours.py: ours 1-1 (new)\nNo test")
        );
    }
    assert!(sandbox.press(&["impact", "HEAD~1"]).starts_with("Changed since HEAD~1:\nours.py"));
}

#[test]
fn no_argument_reaches_git_as_an_option() {
    let sandbox = project();
    assert!(sandbox.error(&["impact", "--", "--output=written"]).contains("starts with a dash"));
    assert!(sandbox.error(&["impact", "HEAD --output=written"]).contains("git knows no commit"));
    assert!(sandbox.error(&["impact", "HEAD:rates.py"]).contains("git knows no commit"));
    assert!(!sandbox.project.join("written").exists());
}

#[test]
fn with_no_commit_everything_is_new_and_with_no_repository_it_says_so() {
    let sandbox = Sandbox::with(&[("a.py", "def f(): ...\n")]);
    sandbox.git("init -q");
    assert!(sandbox.press(&["impact"]).contains("a.py: f 1-1 (new)"));
    std::fs::remove_dir_all(sandbox.project.join(".git")).unwrap();
    assert!(sandbox.error(&["impact"]).contains("not a git repository"));
}

#[test]
fn a_route_in_a_test_gives_that_test_and_a_variable_there_reaches_no_other_file() {
    let test = "import { send } from './a'\nit('streams', () => {\n  app.get('/events', () => send())\n})\nit('runs', () => {\n  const res = stream(() => send())\n})\n";
    let other = "it('is apart', (context) => { context.res })\n";
    let sandbox = Sandbox::committed(&[
        ("a.ts", "export const send = () => 1\n"),
        ("a.test.ts", test),
        ("b.test.ts", other),
    ]);
    sandbox.write("a.ts", "export const send = () => 2\n");
    assert!(sandbox.press(&["impact"]).ends_with("first:\na.test.ts: \"streams\", \"runs\"\n"));
}

#[test]
fn every_test_file_is_listed_before_all_the_names_in_any() {
    let sandbox = Sandbox::committed(&[("rates.py", RATES)]);
    let tests: String =
        (0..30).map(|n| format!("def test_a_long_descriptive_name_{n}(): convert(1)\n")).collect();
    (0..90).for_each(|n| {
        sandbox.write(&format!("tests/test_{n:02}.py"), format!("from rates import convert\n{tests}"))
    });
    sandbox.git("add -A && git commit -qm tests");
    sandbox.write("rates.py", RATES.replace("return amount", "return 2"));
    let text = sandbox.press(&["impact"]);
    assert!(
        text.contains("test_00.py: test_a_long_descriptive_name_0, ") && text.contains("--json has them all")
    );
    assert!(text.ends_with("\ntests/test_89.py: +30\n") && text.len() < 6000, "{text}");
}

#[test]
fn changes_that_no_line_of_a_function_or_no_call_shows_reach_their_tests() {
    let python_test =
        |body: &str| ("tests/test_a.py", format!("from a import *\ndef test_it():\n    {body}\n"));
    let rust_test = |body: &str| {
        ("tests/it.rs", format!("#[path = \"../a.rs\"]\nmod a;\n#[test]\nfn test_it() {{ {body}; }}\n"))
    };
    for (path, source, removed, (test_path, test)) in [
        (
            "a.py",
            "def f():\n    def inner(): ...\n    inner()\n",
            "    def inner(): ...\n",
            python_test("f()"),
        ),
        ("a.py", "TEXT = '''a\n\nb'''\n", "\n", python_test("TEXT")),
        (
            "a.py",
            "class M:\n    def __eq__(s, o): return 12\ndef g(m: M): m.__eq__(m)\n",
            "2",
            python_test("M() == M()"),
        ),
        ("a.rs", "pub struct P;\nimpl Marker for P {}\n", "impl Marker for P {}", rust_test("a::P")),
        (
            "a.rs",
            "pub struct P;\nimpl Iterator for P {\n    fn next(&mut self) { 12 }\n}\nfn g(p: P) { p.next() }\n",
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
    assert_eq!(
        sandbox.press(&["impact"]),
        "Changed since HEAD:\na.py: f 1-2\nNo test is known to reach the change.\n"
    );
    assert!(repository() == before && !sandbox.home.join("ran").exists());
}
