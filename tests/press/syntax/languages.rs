//! What the languages after the first three have of their own.

use crate::index::build::symbols;
use crate::query::uses::places;
use crate::sandbox::Sandbox;

#[test]
fn syntax_that_is_newer_than_its_grammar_loses_no_definition() {
    for (path, source, expected) in [
        ("a.go", "package a\nfunc (s S) Map[T any](x T) {}\n", "2 method S.Map"),
        (
            "A.java",
            "import module java.base;\nclass A {\n  A() { f(); super(); }\n}\n",
            "2 class A, 3 method A.A",
        ),
        (
            "a.cs",
            "class A {\n#if X\n  void F() {}\n#else\n  void G() {}\n#endif\n}\n",
            "1 class A, 3 method A.F, 5 method A.G",
        ),
        (
            "a.cs",
            "class A {\n  int F()\n#if NET\n  { return 1; }\n#else\n  ;\n#endif\n}\n",
            "1 class A, 2 method A.F",
        ),
        ("a.kt", "context(log: Log)\nfun f() = $$\"a\"\nfun g() {}\n", "2 function f, 3 function g"),
        ("a.kt", "@OptIn(A::class)\nactual class B {\n  fun f() {}\n}\n", "2 class B, 3 method B.f"),
        (
            "a.kt",
            "class A {\n  class B\n  // Why\n  internal constructor(val c: C) : D {\n    fun f() {}\n  }\n}\n",
            "1 class A, 2 class A.B, 5 method A.B.f",
        ),
        ("a.kt", "class A(b: B) : B by b {\n  fun f() {}\n}\n", "1 class A, 2 method A.f"),
        (
            "a.kt",
            "fun f() {\n  val a = 1\n  get(a)\n}\nfun interface B { fun g() }\n",
            "1 function f, 5 interface B, 5 method B.g",
        ),
        (
            "a.cpp",
            "export module a;\nexport namespace b {\nexport int f() { return 1; }\n}\n",
            "3 function f",
        ),
        (
            "a.cpp",
            "class A : B {\n  Q_OBJECT\npublic slots:\n  void f() { emit g(); }\n};\n",
            "1 class A, 4 method A.f",
        ),
        (
            "a.cpp",
            "TEST(Sum, Adds) {}\nBOOST_AUTO_TEST_CASE(sums) {}\n",
            "1 method Sum.Adds, 2 function sums",
        ),
        (
            "a.c",
            "int old(a) int a; { return a; }\nAPI size (count) (void);\n",
            "1 function old, 2 function count",
        ),
    ] {
        assert_eq!(symbols(&Sandbox::with(&[(path, source)])), expected, "{source}");
    }
}

#[test]
fn a_header_is_read_as_the_language_that_it_is_in() {
    let c = "/* a class of its own */\nstruct class { int new; };\nint template(int this);\n";
    assert_eq!(symbols(&Sandbox::with(&[("a.h", c)])), "2 struct class, 3 function template");
    let cpp = "class LOCKABLE Mutex {\n  void Lock() {}\n};\n";
    assert_eq!(symbols(&Sandbox::with(&[("a.h", cpp)])), "1 class Mutex, 2 method Mutex.Lock");
}

#[test]
fn a_name_may_be_spelled_as_its_language_does() {
    let sandbox = Sandbox::with(&[
        ("a.go", "package web\nfunc (c *Context) Send() {}\n"),
        ("b.rb", "module Web\n  class Reply\n    def ok?; end\n  end\nend\n"),
        ("c.php", "<?php\nnamespace App\\Http;\nclass Client { function get() {} }\n"),
        ("d.cc", "struct Less {\n  bool operator()(int a) {}\n  Less* operator->() {}\n};\n"),
    ]);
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

#[test]
fn a_signature_leaves_out_the_conditions_in_it() {
    let source = "class A {\n#if X\n  [Old]\n#endif\n  void F(int a\n#if X\n  , int b\n#endif\n  ) {}\n}\n";
    let rows = Sandbox::with(&[("a.cs", source)]).rows(&["export", "symbols"]);
    assert_eq!(rows[1]["signature"], "void F(int a , int b)");
}

#[test]
fn each_gets_a_skeleton_whose_hidden_lines_are_guarded_and_hits_with_labels() {
    for (path, opening, function, closing) in [
        ("a.go", "package a\n", "func task#() {\n%}\n", ""),
        ("A.java", "class A {\n", "void task#() {\n%}\n", "}\n"),
        ("A.cs", "class A {\n", "void task#() {\n%}\n", "}\n"),
        ("a.kt", "", "fun task#() {\n%}\n", ""),
        ("a.c", "", "void task#(void) {\n%}\n", ""),
        ("a.hpp", "class A {\n", "void task#() {\n%}\n", "};\n"),
        ("a.rb", "", "def task#\n%end\n", ""),
        ("a.php", "<?php\n", "function task#() {\n%}\n", ""),
        ("a.vue", "<script>\n", "function task#() {\n%}\n", "</script>\n"),
        ("bin/tool", "#!/usr/bin/env node\n", "function task#() {\n%}\n", ""),
    ] {
        let body = |task: u32| {
            (0..12).map(|step| format!("    weigh_the_items({task}, {step});\n")).collect::<String>()
        };
        let tasks = (0..60).map(|task| function.replace('#', &task.to_string()).replace('%', &body(task)));
        let sandbox = Sandbox::skeletons();
        sandbox.write(path, format!("{opening}{}{closing}", tasks.collect::<String>()));

        let skeleton = sandbox.read(path).unwrap();
        assert!(skeleton.contains("task59") && !skeleton.contains("weigh_the_items(4, 2)"), "{skeleton}");
        sandbox.end_turn();
        assert!(sandbox.edit(path, "weigh_the_items(4, 2)", "0").unwrap().contains("task4"), "{path}");

        sandbox.write(&format!("src/deeply/nested/folder/{path}"), sandbox.text(path));
        sandbox.press(&["build"]);
        let hits = sandbox.bash_run("grep -rn 'items(1[0-4],' .").1.unwrap();
        assert!(hits.contains("task12 "), "{hits}");
    }
}

#[test]
fn one_overload_has_its_own_uses_and_its_own_impact() {
    let source = "class A {\n void f(int a) {}\n void f(String a) {}\n void g() { f(1); }\n void h() { f(\"\"); }\n void i(B b) { f(b.c); }\n}\n";
    let sandbox = Sandbox::committed(&[("A.java", source)]);
    assert_eq!(places(&sandbox, &["A.java:2"]), ["A.java:4 resolved call", "A.java:6 unresolved undecided"]);
    assert_eq!(places(&sandbox, &["A.java:3"]), ["A.java:5 resolved call", "A.java:6 unresolved undecided"]);
    let all = sandbox.press(&["uses", "A.f"]);
    assert!(
        all.starts_with("A.java:2-2 A.f (2 overloads; ask for one by path:line): 2 calls, 1 undecided call"),
        "{all}"
    );

    sandbox.write("A.java", source.replace("String a) {}", "String a) { a.trim(); }"));
    let impact = sandbox.press(&["impact"]);
    assert!(impact.contains("Used by:\nA.java: A.h 5-5\n") && impact.contains("f ×1"), "{impact}");
}

#[test]
fn impact_reaches_a_test_program_and_passes_through_an_operator() {
    let library =
        "struct Out {};\nint quote() { return 1; }\nOut& operator<<(Out& out, int a) { quote(); }\n";
    let sandbox = Sandbox::committed(&[
        ("out.h", library),
        ("test/test_quote.c", "static void run_all(void) { quote(); }\n"),
        ("test/out_test.cc", "TEST(Out, Writes) { Out out; out << 1; }\n"),
    ]);
    sandbox.write("out.h", library.replace("return 1", "return 2"));
    let impact = sandbox.press(&["impact"]);
    assert!(
        impact.contains("test/test_quote.c\n") && impact.contains("test/out_test.cc: Out.Writes\n"),
        "{impact}"
    );
}
