//! `press callers` and `press callees`.

use insta::assert_snapshot;

use super::{parser_project, printed};
use crate::sandbox::Sandbox;

#[test]
fn a_tree_of_callers_stops_at_a_cycle() {
    assert_snapshot!(printed(&parser_project(), &["callers", "parse_header", "--depth", "9"]), @r"
    core.py:1-3 parse_header
      app.py:2-4 main (at 3, 4)
      core.py:5-6 parse (at 6)
        core.py:1-3 parse_header (at 3) (repeat)
    --- stderr
    press: also 1 other use and 0 unresolved places. `press uses parse_header` lists them
    ");
}

#[test]
fn callees_go_one_level_deep_unless_more_are_asked_for() {
    let sandbox = parser_project();
    assert_snapshot!(printed(&sandbox, &["callees", "main"]), @r"
    app.py:2-4 main
      core.py:1-3 parse_header (at 3, 4)
    ");
    assert_snapshot!(printed(&sandbox, &["callees", "main", "--depth", "2", "--json"]), @r#"
    {"path":"core.py","line":1,"start_line":1,"end_line":3,"kind":"function","name":"parse_header","qualified_name":"parse_header","parent":null,"local":false,"signature":"def parse_header(raw)","doc":"Splits a cookie.","depth":1,"call_lines":[3,4],"repeated":false,"via":"main"}
    {"path":"core.py","line":5,"start_line":5,"end_line":6,"kind":"function","name":"parse","qualified_name":"parse","parent":null,"local":false,"signature":"def parse(raw)","doc":"","depth":2,"call_lines":[3],"repeated":false,"via":"parse_header"}
    "#);
}

#[test]
fn an_ambiguous_symbol_lists_its_candidates() {
    assert_snapshot!(printed(&parser_project(), &["callers", "parse"]), @r"
    --- stderr
    press: parse is ambiguous (2 definitions). Give one of these as path:name or path:line:
      core.py:5-6 parse  def parse(raw)
      core.py:9-9 HeaderParser.parse  def parse(self)
    --- status 1
    ");
}

#[test]
fn a_path_a_type_or_a_module_chooses_one_symbol() {
    let sandbox = parser_project();
    for (name, root) in [
        ("core.py:parse", "core.py:5-6 parse"),
        ("HeaderParser.parse", "core.py:9-9 HeaderParser.parse"),
        ("app.main", "app.py:2-4 main"),
    ] {
        assert_eq!(sandbox.press(&["callers", name]).lines().next(), Some(root));
    }
}

#[test]
fn a_symbol_that_does_not_exist_is_an_error() {
    let sandbox = parser_project();
    assert_snapshot!(sandbox.error(&["callers", "core.main"]), @"press: no symbol is named core.main. Nearest: main app.py:2-4");
    assert_snapshot!(sandbox.error(&["callers", "absent"]), @"press: no symbol is named absent. Try `press find absent`, or `press explore`");
}

#[test]
fn a_constructors_callers_are_said_to_be_under_its_class() {
    let source = "\
class A:
    def __init__(self): ...
A()
";
    assert_snapshot!(printed(&Sandbox::with(&[("a.py", source)]), &["callers", "A.__init__"]), @r"
    a.py:2-2 A.__init__
    --- stderr
    press: calls that construct the class are under `press callers a.py:A`
    press: no resolved calls, 1 other use and 0 unresolved places. `press uses A.__init__` lists them
    ");
}

#[test]
fn the_uses_that_are_no_resolved_calls_are_counted() {
    let source = "\
class A:
    def work(self): ...
    def start(self, b):
        Thread(target=self.work)
        b.work()
";
    assert_snapshot!(printed(&Sandbox::with(&[("a.py", source)]), &["callers", "work"]), @r"
    a.py:2-2 A.work
    --- stderr
    press: no resolved calls, 1 other use and 1 unresolved place. `press uses work` lists them
    ");
}

#[cfg(unix)]
#[test]
fn dot_escapes_names() {
    let source = "\
def f(): g()
def g(): ...
";
    let sandbox = Sandbox::with(&[(r#"a"b\.py"#, source)]);
    assert_snapshot!(sandbox.press(&["callees", "f", "--format", "dot"]), @r#"
    digraph calls {
        0 [ label = "f\la\"b\\.py:1-1\l" ]
        1 [ label = "g\la\"b\\.py:2-2\l" ]
        0 -> 1 [ ]
    }
    "#);
}

#[test]
fn the_shortest_paths_to_a_callee_pass_through_overrides() {
    let sandbox = Sandbox::with(&[(
        "a.py",
        "\
class Card:
    def charge(self): ...
class Visa(Card):
    def charge(self): log()
def log(): ...
def pay(card: Card): card.charge()
def refund(card: Card): card.charge()
def retry(): pay(1)
def checkout():
    pay(1)
    refund(1)
    retry()
",
    )]);
    assert_snapshot!(sandbox.press(&["callees", "checkout", "--to", "log"]), @r"
    a.py:9-12 checkout
      a.py:7-7 refund (at 11)
        a.py:2-2 Card.charge (at 7) (repeat)
      a.py:6-6 pay (at 10)
        a.py:2-2 Card.charge (at 6)
          a.py:4-4 Visa.charge (overrides it)
            a.py:5-5 log (at 4)
    ");
    assert_snapshot!(printed(&sandbox, &["callees", "log", "--to", "pay"]), @r"
    a.py:5-5 log
    --- stderr
    press: no resolved calls lead from log to pay. A callback, or a call on a value of unknown type, still may
    ");
}

#[test]
fn callers_counts_the_places_in_a_language_with_no_call_graph() {
    let sandbox = Sandbox::with(&[("a.sh", "deploy() { :; }\ndeploy\n")]);
    assert_snapshot!(sandbox.warnings(&["callers", "deploy"]), @r"
    press: no resolved calls, 0 other uses and 1 unresolved place. `press uses deploy` lists them
    press: no links for shell, so uses there are found by name alone
    ");
}
