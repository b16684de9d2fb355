use insta::assert_snapshot;

use super::{parser_project, printed};
use crate::sandbox::{Sandbox, numbered};

#[test]
fn the_central_come_first_and_tests_last() {
    assert_snapshot!(printed(&parser_project(), &["map"]), @r"
    core.py:1-3 def parse_header(raw)
    core.py:5-6 def parse(raw)
    core.py:8-9 class HeaderParser
    core.py:9-9 HeaderParser: def parse(self)
    app.py:2-4 def main()
    app.py:5-5 def unused()
    tests/test_a.py:1-1 def fake()
    tests/test_a.py:2-2 def test_a()
    tests/test_a.py:3-3 def test_b()
    ");
}

#[test]
fn it_keeps_to_its_budget() {
    assert_snapshot!(printed(&parser_project(), &["map", "--tokens", "20"]), @r"
    core.py:1-3 def parse_header(raw)
    --- stderr
    press: 1 of 9 definitions. For more, give a path or raise --tokens
    ");
}

#[test]
fn it_keeps_to_a_folder() {
    assert_snapshot!(printed(&parser_project(), &["map", "tests"]), @r"
    tests/test_a.py:1-1 def fake()
    tests/test_a.py:2-2 def test_a()
    tests/test_a.py:3-3 def test_b()
    ");
}

#[test]
fn it_leads_with_substance_and_not_with_a_helper_that_everything_calls() {
    let steps = numbered(0..6, "    from m# import check_#\n    check_#(x)\n");
    let sandbox = Sandbox::with(&[
        ("tools.py", "def is_string(x): return isinstance(x, str)\n"),
        ("engine.py", &format!("def process(x):\n{steps}")),
    ]);
    for n in 0..20 {
        let caller = numbered([n], "from tools import is_string\ndef check_#(x): return is_string(x)\n");
        sandbox.write(&format!("m{n}.py"), caller);
    }
    assert_eq!(sandbox.press(&["map"]).lines().next(), Some("engine.py:1-13 def process(x)"));
}
