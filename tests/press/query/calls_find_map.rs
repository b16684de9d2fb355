use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    Sandbox::with(&[
        (
            "core.py",
            "def parse_header(raw):\n    '''Splits a cookie.'''\n    return parse(raw)\n\ndef parse(raw):\n    return parse_header(raw)\n\nclass HeaderParser:\n    def parse(self): ...\n",
        ),
        (
            "app.py",
            "from core import parse_header\ndef main():\n    parse_header(1)\n    parse_header(2)\ndef unused(): ...\n",
        ),
        ("tests/test_a.py", "def fake(): ...\ndef test_a(): fake()\ndef test_b(): fake()\n"),
    ])
}

#[test]
fn find_ranks_an_exact_name_first_and_forgives_a_typo() {
    let sandbox = project();
    let first = |query: &[&str]| {
        sandbox.rows(&[&["find", "--json"], query].concat())[0]["qualified_name"].as_str().unwrap().to_owned()
    };
    assert_eq!(
        sandbox.press(&["find", "parse_header", "--limit", "1"]),
        "core.py:1-3 function parse_header  def parse_header(raw)\n"
    );
    assert_eq!(first(&["HeaderParser.parse"]), "HeaderParser.parse");
    assert_eq!(first(&["parse", "--kind", "method"]), "HeaderParser.parse");
    assert_eq!(first(&["header", "parser"]), "HeaderParser");
    assert_eq!(first(&["cookie"]), "parse_header");
    assert_eq!(first(&["parse_haeder"]), "parse_header");
    assert_eq!(first(&["unusd"]), "unused");
}

#[test]
fn find_takes_query_characters_literally() {
    let sandbox = project();
    for query in ["(unused", "name:unused^", "\"unused* AND", "[unused TO}"] {
        assert!(sandbox.press(&["find", query]).starts_with("app.py:5-5"), "{query}");
    }
    assert_eq!(sandbox.press(&["find", "*"]), "");
}

#[test]
fn callers_and_callees_are_trees_that_survive_cycles() {
    let sandbox = project();
    assert_eq!(
        sandbox.press(&["callers", "parse_header", "--depth", "9"]),
        "core.py:1-3 parse_header\n  app.py:2-4 main (at 3, 4)\n  core.py:5-6 parse (at 6)\n    core.py:1-3 parse_header (at 3) (repeat)\n"
    );
    assert_eq!(
        sandbox.press(&["callees", "main"]),
        "app.py:2-4 main\n  core.py:1-3 parse_header (at 3, 4)\n"
    );
    assert_eq!(sandbox.rows(&["callees", "main", "--depth", "2", "--json"])[1]["depth"], 2);
}

#[test]
fn an_ambiguous_symbol_lists_its_candidates() {
    let sandbox = project();
    assert!(sandbox.error(&["callers", "parse"]).ends_with(
        "\n  core.py:5-6 parse  def parse(raw)\n  core.py:9-9 HeaderParser.parse  def parse(self)\n"
    ));
    assert!(sandbox.press(&["callers", "core.py:parse"]).starts_with("core.py:5-6"));
    assert!(sandbox.press(&["callers", "HeaderParser.parse"]).starts_with("core.py:9-9"));
    assert!(sandbox.press(&["callers", "app.main"]).starts_with("app.py:2-4"));
    assert!(sandbox.error(&["callers", "core.main"]).contains("no symbol"));
    assert!(sandbox.error(&["callers", "absent"]).contains("press find absent"));
}

#[test]
fn a_constructors_callers_are_said_to_be_under_its_class() {
    let sandbox = Sandbox::with(&[("a.py", "class A:\n    def __init__(self): ...\nA()\n")]);
    let output = sandbox.output(&["callers", "A.__init__"]);
    assert!(String::from_utf8(output.stderr).unwrap().contains("`press callers a.py:A`"));
}

#[cfg(unix)]
#[test]
fn dot_escapes_names() {
    let sandbox = Sandbox::with(&[("a\"b\\.py", "def f(): g()\ndef g(): ...\n")]);
    let expected = "digraph calls {\n  n1 [label=\"f\\na\\\"b\\\\.py:1-1\"];\n  n2 [label=\"g\\na\\\"b\\\\.py:2-2\"];\n  n1 -> n2;\n}\n";
    assert_eq!(sandbox.press(&["callees", "f", "--format", "dot"]), expected);
}

#[test]
fn map_puts_the_central_first_and_tests_last_within_its_budget() {
    let sandbox = project();
    let rows = sandbox.rows(&["map", "--json"]);
    assert_eq!(
        (rows[0]["name"].as_str(), rows[rows.len() - 3]["name"].as_str()),
        (Some("parse_header"), Some("fake"))
    );
    assert_eq!(sandbox.press(&["map", "--tokens", "20"]), "core.py:1-3 def parse_header(raw)\n");
    assert_eq!(sandbox.press(&["map", "tests"]).lines().count(), 3);
}

#[test]
fn map_leads_with_substance_and_not_with_a_helper_that_everything_calls() {
    let caller = |n| format!("from tools import is_string\ndef check_{n}(x): return is_string(x)\n");
    let steps: String =
        (0..6).map(|n| format!("    from m{n} import check_{n}\n    check_{n}(x)\n")).collect();
    let sandbox = Sandbox::with(&[
        ("tools.py", "def is_string(x): return isinstance(x, str)\n"),
        ("engine.py", &format!("def process(x):\n{steps}")),
    ]);
    (0..20).for_each(|n| sandbox.write(&format!("m{n}.py"), caller(n)));
    assert!(sandbox.press(&["map"]).starts_with("engine.py:1-13 def process(x)\n"));
}

#[test]
fn an_exact_name_is_not_followed_by_looser_matches() {
    let sandbox = project();
    assert_eq!(sandbox.press(&["find", "parse_header"]).lines().count(), 1);
    assert_eq!(sandbox.press(&["find", "parse_header", "--fuzzy"]).lines().count(), 5);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let sandbox = Sandbox::with(&[("a.py", &"def f(): ...\n".repeat(3000))]);
    let output = sandbox.shell("(press export symbols; echo $? >&2) | head -1");
    assert_eq!(String::from_utf8(output.stderr).unwrap(), "0\n");
}

#[test]
fn the_demo_the_manual_and_completions_need_no_project() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.press(&["demo"]).matches("identical").count(), 6);
    assert!(
        sandbox.press(&["man"]).contains(".SS callers")
            && sandbox.press(&["completions", "zsh"]).contains("--skeleton")
    );
    assert!(!sandbox.store.exists());
}
