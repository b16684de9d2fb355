//! What the queries do for the names, overloads and operators that only some languages have.

use insta::assert_snapshot;

use crate::sandbox::Sandbox;

#[test]
fn a_name_may_be_spelled_as_its_language_does() {
    let go = "\
package web
func (c *Context) Send() {}
";
    let ruby = "\
module Web
  class Reply
    def ok?; end
  end
end
";
    let php = r"<?php
namespace App\Http;
class Client { function get() {} }
";
    let cpp = "\
struct Less {
  bool operator()(int a) {}
  Less* operator->() {}
};
";
    let sandbox = Sandbox::with(&[("a.go", go), ("b.rb", ruby), ("c.php", php), ("d.cc", cpp)]);
    for (written, heading) in [
        ("(*Context).Send", "a.go:2-2 Context.Send"),
        ("web.(*Context).Send", "a.go:2-2 Context.Send"),
        ("Web::Reply#ok?", "b.rb:3-3 Web.Reply.ok?"),
        ("\\App\\Http\\Client::get", "c.php:3-3 Client.get"),
        ("Client->get()", "c.php:3-3 Client.get"),
        ("Less::operator()", "d.cc:2-2 Less.operator()"),
        ("Less::operator->", "d.cc:3-3 Less.operator->"),
    ] {
        assert_eq!(sandbox.press(&["source", written]).lines().next(), Some(heading), "{written}");
    }
}

const OVERLOADS: &str = r#"class A {
  void f(int a) {}
  void f(String a) {}
  void g() { f(1); }
  void h() { f(""); }
  void i(B b) { f(b.c); }
}
"#;

#[test]
fn one_overload_has_its_own_uses_and_the_undecided_ones() {
    let sandbox = Sandbox::with(&[("A.java", OVERLOADS)]);
    let places = |place: &str| -> Vec<String> { super::uses::places(&sandbox, &[place]) };
    assert_eq!(places("A.java:2"), ["A.java:4 resolved call", "A.java:6 unresolved undecided"]);
    assert_eq!(places("A.java:3"), ["A.java:5 resolved call", "A.java:6 unresolved undecided"]);
}

#[test]
fn a_name_stands_for_all_its_overloads() {
    assert_snapshot!(Sandbox::with(&[("A.java", OVERLOADS)]).press(&["uses", "A.f"]), @r#"
    A.java:2-2 A.f (2 overloads; ask for one by path:line): 2 calls, 1 undecided call, 1 definition
    A.java
    3:  void f(String a) {}
    4:  void g() { f(1); }
    5:  void h() { f(""); }
    6:  void i(B b) { f(b.c); }
    "#);
}

#[test]
fn one_overload_has_its_own_impact() {
    let sandbox = Sandbox::committed(&[("A.java", OVERLOADS)]);
    sandbox.write("A.java", OVERLOADS.replace("String a) {}", "String a) { a.trim(); }"));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    A.java: A.f 3-3
    Used by:
    A.java: A.h 5-5
    Reached further by:
    A.java: A
    [press: this is a lower bound: 1 unresolved place may also reach the change (f ×1). See press uses NAME]
    No test is known to reach the change.
    ");
}

#[test]
fn impact_reaches_a_test_program_and_passes_through_an_operator() {
    let library = "\
struct Out {};
int quote() { return 1; }
Out& operator<<(Out& out, int a) { quote(); }
";
    let sandbox = Sandbox::committed(&[
        ("out.h", library),
        ("test/test_quote.c", "static void run_all(void) { quote(); }\n"),
        ("test/out_test.cc", "TEST(Out, Writes) { Out out; out << 1; }\n"),
    ]);
    sandbox.write("out.h", library.replace("return 1", "return 2"));
    assert_snapshot!(sandbox.press(&["impact"]), @r"
    Changed since HEAD:
    out.h: quote 2-2
    Used by:
    out.h: operator<< 3-3
    Reached further by:
    out.h: Out
    Tests to run, nearest first:
    test/test_quote.c
    test/out_test.cc: Out.Writes
    ");
}
