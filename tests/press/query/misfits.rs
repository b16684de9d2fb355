//! The uses that certainly no longer fit, and the many that only seem so.

use crate::sandbox::Sandbox;

const NONE: [&str; 0] = [];

/// Each misfit after a change to the first file.
fn misfits(files: &[(&str, &str)], old: &str, new: &str) -> Vec<String> {
    let sandbox = Sandbox::committed(files);
    sandbox.change_text(files[0].0, old, new);
    let rows = sandbox.rows(&["impact", "--json"]).into_iter().filter(|row| row["row"] == "misfit");
    rows.map(|row| {
        format!("{}:{} {}", row["path"].as_str().unwrap(), row["line"], row["reason"].as_str().unwrap())
    })
    .collect()
}

const MAIL: &str = r#"class Mail:
    def __init__(self, host): ...
    def send(self, to, retry=1): ...
def run(mail: Mail, rest):
    mail.send("a")
    mail.send("a", retry=2)
    Mail.send(mail, "a", 2)
    mail.send(*rest)
    Mail("host")
"#;

#[test]
fn a_python_call_is_checked_by_position_and_by_keyword() {
    let after = |old, new| misfits(&[("a.py", MAIL)], old, new);
    assert_eq!(after("retry=1", "retry"), ["a.py:5 Mail.send needs an argument for retry"]);
    assert_eq!(after("retry=1", "tries=1"), ["a.py:6 Mail.send has no parameter retry"]);
    assert_eq!(after("retry=1", "*, retry=1"), ["a.py:7 Mail.send takes at most 1 argument, and is given 2"]);
    assert_eq!(after("host)", "host, port)"), ["a.py:9 Mail.__init__ needs an argument for port"]);
    assert_eq!(after("retry=1", "*rest, **options"), NONE);
}

#[test]
fn each_language_with_fixed_parameters_is_checked() {
    assert_eq!(
        misfits(&[("a.ts", "export const f = (a: number) => a;\nf(1);\n")], "number)", "number, b: string)"),
        ["a.ts:2 f needs an argument for b"]
    );
    assert_eq!(
        misfits(
            &[(
                "a.go",
                "\
package a
func f(a int) {}
func g() { f(1) }
"
            )],
            "a int",
            "a, b int"
        ),
        ["a.go:3 f needs an argument for b"]
    );
    assert_eq!(
        misfits(
            &[(
                "lib.rs",
                "\
struct A;
impl A { fn f(&self, a: u8) {} }
fn g(a: A) { a.f(1); }
"
            )],
            ", a: u8",
            ""
        ),
        ["lib.rs:3 A.f takes at most 0 arguments, and is given 1"]
    );
    assert_eq!(
        misfits(
            &[(
                "A.java",
                "\
class A {
  void f() {}
  void g() { f(); }
}
"
            )],
            "f()",
            "f(int a)"
        ),
        ["A.java:3 A.f needs an argument for a"]
    );
    assert_eq!(
        misfits(&[("a.kt", "fun f(a: Int = 1) {}\nfun g() { f() }\n")], " = 1", ""),
        ["a.kt:2 f needs an argument for a"]
    );
    assert_eq!(
        misfits(
            &[(
                "A.cs",
                "\
class A {
  void F(int a) {}
  void G() { F(a: 1); }
}
"
            )],
            "int a",
            "int b"
        ),
        ["A.cs:3 A.F has no parameter a"]
    );
    assert_eq!(
        misfits(
            &[(
                "a.rb",
                "\
class A
  def f; end
  def g = f
end
"
            )],
            "def f;",
            "def f(size:);"
        ),
        ["a.rb:3 A.f needs an argument for size"]
    );
    assert_eq!(
        misfits(
            &[(
                "a.php",
                "\
<?php
function f($a) {}
f(1);
"
            )],
            "$a",
            "$a, $b"
        ),
        ["a.php:3 f needs an argument for b"]
    );
    assert_eq!(
        misfits(&[("a.c", "void f(void) {}\nvoid g(void) { f(); }\n")], "f(void)", "f(int a)"),
        ["a.c:2 f needs an argument for a"]
    );
}

#[test]
fn a_call_that_may_still_fit_is_no_misfit() {
    assert_eq!(misfits(&[("a.js", "function f(a) {}\nf(1);\n")], "(a)", "(a, b)"), NONE);
    assert_eq!(
        misfits(
            &[(
                "a.php",
                "\
<?php
function f($a) {}
f(1);
"
            )],
            "$a",
            ""
        ),
        NONE
    );
    assert_eq!(misfits(&[("a.py", "def f(a): ...\nf(1)\n")], "def f(a)", "@inject\ndef f(db, a)"), NONE);
    assert_eq!(
        misfits(
            &[(
                "a.py",
                "\
def f(a): ...
def test():
    with raises(TypeError):
        f(1)
"
            )],
            "(a)",
            "(a, b)"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[(
                "a.py",
                "\
class A:
    def f(self): ...
class B(A):
    def f(self): ...
def g(a: A): a.f()
"
            )],
            "(self)",
            "(self, b)"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[(
                "a.py",
                "\
class A:
    def f(self, a): ...
A().f(1)
"
            )],
            "def f(self, ",
            "@staticmethod\n    def f("
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[(
                "a.go",
                "\
package a
func f(a ...int) {}
func g() { f(pair()) }
"
            )],
            "a ...int",
            "a, b int"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[(
                "A.java",
                "\
class A extends Thread {
  void f() {}
  void g() { f(); }
}
"
            )],
            "f()",
            "f(int a)"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[(
                "a.rb",
                "\
class A
  def f(a:); end
  def g = f(a: 1)
end
"
            )],
            "(a:)",
            "(options)"
        ),
        NONE
    );
}

#[test]
fn a_name_that_is_gone_is_found_where_nothing_else_can_have_it() {
    assert_eq!(
        misfits(
            &[
                ("m.py", "def old(): ...\ndef g(): old()\n"),
                (
                    "a.py",
                    "\
from m import old
import m
m.old()
"
                )
            ],
            "def old",
            "def new"
        ),
        ["a.py:1 old is gone", "a.py:3 old is gone", "m.py:2 old is gone"]
    );
    assert_eq!(
        misfits(
            &[(
                "m.py",
                "\
class A:
    def old(self): ...
    def g(self): self.old()
def h(b): b.old()
"
            )],
            "def old",
            "def new"
        ),
        ["m.py:3 A.old is gone"]
    );
    assert_eq!(
        misfits(
            &[("m.ts", "export function old() {}\n"), ("a.ts", "import { old } from \"./m\";\n")],
            "old",
            "fresh"
        ),
        ["a.ts:1 old is gone"]
    );
    assert_eq!(
        misfits(
            &[(
                "A.java",
                "\
class A extends Thread {
  private void old() {}
  void g() { old(); }
}
"
            )],
            "old",
            "fresh"
        ),
        ["A.java:3 A.old is gone"]
    );
    assert_eq!(
        misfits(
            &[
                ("m/m.go", "package m\nfunc Old() {}\n"),
                ("go.mod", "module x\n"),
                (
                    "a.go",
                    r#"package a
import "x/m"
func g() { m.Old() }
"#
                )
            ],
            "Old",
            "New"
        ),
        ["a.go:3 Old is gone"]
    );
}

#[test]
fn a_name_that_may_come_from_elsewhere_is_no_misfit() {
    assert_eq!(
        misfits(
            &[("m.py", "def old(): ...\nold()\n"), ("a.py", "from m import old\n")],
            "def old(): ...",
            "from library import old"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[("m.py", "def old(): ...\nold()\n"), ("a.py", "from m import old\n")],
            "def old(): ...",
            "from library import *"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[
                ("m.py", "def old(): ...\n"),
                (
                    "a.py",
                    "\
try:
    from m import old
except ImportError: ...
"
                )
            ],
            "old",
            "new"
        ),
        NONE
    );
    assert_eq!(misfits(&[("m.py", "def next(a): ...\nnext(1)\n")], "def next(a): ...", ""), NONE);
    assert_eq!(
        misfits(
            &[(
                "m.py",
                "\
class A(Model):
    def save(self): ...
    def g(self): self.save()
"
            )],
            "def save",
            "def keep"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[(
                "m.py",
                "\
class A:
    def old(self): ...
    def __getattr__(self, name): ...
A().old()
"
            )],
            "def old",
            "def new"
        ),
        NONE
    );
    assert_eq!(
        misfits(
            &[(
                "m.go",
                "\
package m
func min(a int) {}
func g() { min(1) }
"
            )],
            "func min(a int) {}",
            ""
        ),
        NONE
    );
    assert_eq!(misfits(&[("m.py", "def old(): ...\ndef g(): old()\n")], "def old(): ...", "def new(:"), NONE);
}
