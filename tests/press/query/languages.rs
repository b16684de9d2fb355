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
    Likely used by:
    A.java: A.i 6-6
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
    Tests to run, likeliest first:
    test/test_quote.c
    test/out_test.cc: Out.Writes
    ");
}

#[test]
fn a_language_without_links_has_definitions_and_says_what_it_lacks() {
    let sandbox = Sandbox::with(&[
        (
            "Cart.swift",
            "\
struct Cart {
  func total() -> Int { 1 }
}
extension Cart {
  // Twice the total
  func twice() -> Int { total() * 2 }
}
",
        ),
        (
            "cart.dart",
            "\
class Basket {
  Basket.empty();
  int get size => 1;
}
",
        ),
        (
            "Bag.scala",
            "\
object Bag:
  def weigh(a: Int): Int =
    a
",
        ),
        (
            "cart.ex",
            "\
defmodule Shop.Box do
  def open?(box) when box > 1, do: true
end
",
        ),
        (
            "cart.lua",
            "\
function Crate:lift()
  return 1
end
",
        ),
        (
            "run",
            "\
#!/bin/sh
ship() {
  echo 1
}
",
        ),
    ]);
    assert_snapshot!(sandbox.press(&["source", "Cart.twice", "Basket.empty", "Basket.size", "Bag.weigh", "Box.open?", "Crate.lift", "ship"]), @r"
    Cart.swift:5-6 Cart.twice
      // Twice the total
      func twice() -> Int { total() * 2 }
    ← no uses found

    cart.dart:2-2 Basket.empty
      Basket.empty();
    ← no uses found

    cart.dart:3-3 Basket.size
      int get size => 1;
    ← no uses found

    Bag.scala:2-3 Bag.weigh
      def weigh(a: Int): Int =
        a
    ← no uses found

    cart.ex:2-2 Shop.Box.open?
      def open?(box) when box > 1, do: true
    ← no uses found

    cart.lua:1-3 Crate.lift
    function Crate:lift()
      return 1
    end
    ← no uses found

    run:1-4 ship
    #!/bin/sh
    ship() {
      echo 1
    }
    ← no uses found
    [press: no links for Dart, Elixir, Lua, Scala, Swift, scripts, so uses there are found by name alone]
    ");
    assert_snapshot!(sandbox.press(&["uses", "total"]), @r"
    Cart.swift:2-2 Cart.total: no resolved uses
    [press: unresolved: 1 place with this name, which may or may not be uses]
    Cart.swift
    6:  func twice() -> Int { total() * 2 }
    [press: 1 in comments and text]
    Cart.swift
    … Cart 4-7
    5:  // Twice the total
    [press: no links for Swift, so uses there are found by name alone]
    ");
}

#[test]
fn a_field_has_the_uses_of_its_accessors() {
    let sandbox = Sandbox::with(&[
        (
            "Buyer.java",
            "\
@Data
class Buyer {
  private String nickname;
  private int age;
  int getAge() { return age; }
  void setAge(int a) {}
}
",
        ),
        (
            "Label.java",
            "\
class Label {
  void print(Buyer b, Seller s) {
    b.setNickname(s.getShop());
    unknown().getNickname();
  }
}
",
        ),
        (
            "Seller.kt",
            "\
class Seller(val shop: String) {
    fun greet(b: Buyer) {
        b.age = 1
        println(b.age)
    }
}
",
        ),
    ]);
    assert_snapshot!(sandbox.press(&["uses", "Buyer.nickname", "Seller.shop", "getAge", "setAge"]), @r"
    Buyer.java:3 Buyer.nickname: 2 places
    Buyer.java
    … Buyer 1-7
    3:  private String nickname;
    Label.java
    … Label.print 2-5
    3:    b.setNickname(s.getShop());
    [press: unresolved: 1 place with this name, which may or may not be uses]
    Label.java
    … Label.print 2-5
    4:    unknown().getNickname();
    Seller.kt:1 Seller.shop: 2 places
    Label.java
    … Label.print 2-5
    3:    b.setNickname(s.getShop());
    Seller.kt
    … Seller 1-6
    1:class Seller(val shop: String) {
    Buyer.java:5-5 Buyer.getAge: 1 value
    Seller.kt
    … Seller.greet 2-5
    4:        println(b.age)
    Buyer.java:6-6 Buyer.setAge: 1 value
    Seller.kt
    … Seller.greet 2-5
    3:        b.age = 1
    ");
}

#[test]
fn a_name_in_a_language_that_cannot_call_it_is_only_counted() {
    let sandbox = Sandbox::with(&[
        (
            "c.php",
            "\
<?php
class A { function show() {} }
class B { function show() {} }
",
        ),
        ("ui.js", "popup.show();\n"),
        (
            "web.php",
            "\
<?php
$a = [A::class, 'show'];
$b = [B::class, 'show'];
",
        ),
    ]);
    assert_snapshot!(sandbox.press(&["uses", "A.show"]), @r"
    c.php:2-2 A.show: 1 value
    web.php
    2:$a = [A::class, 'show'];
    [press: for show, --all also lists 3 resolved to something else (B.show ×2, code in other languages ×1)]
    … c.php ×1, ui.js ×1, web.php ×1
    ");
}

#[test]
fn a_use_that_depends_on_the_build_is_listed_for_each_definition() {
    let sandbox = Sandbox::with(&[
        (
            "Cargo.toml",
            r#"[package]
name = "a"
"#,
        ),
        (
            "src/lib.rs",
            "\
mod unix;
mod windows;
#[cfg(unix)]
use unix as sys;
#[cfg(windows)]
use windows as sys;
fn run() { sys::open(); }
",
        ),
        ("src/unix.rs", "pub fn open() {}\n"),
        ("src/windows.rs", "pub fn open() {}\n"),
    ]);
    assert_snapshot!(sandbox.press(&["uses", "windows.rs:open"]), @r"
    src/windows.rs:1-1 open: no resolved uses
    [press: unresolved: 1 place with this name, which may or may not be uses]
    src/lib.rs
    7:fn run() { sys::open(); }
    [press: for open, --all also lists 1 resolved to something else (src/unix.rs:open ×1)]
    … src/unix.rs ×1
    ");
}
