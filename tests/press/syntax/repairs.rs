//! Valid code that a grammar rejects or misreads loses no definition. Each test is named for the syntax that it has.

use insta::assert_snapshot;

use super::symbols;

#[test]
fn c_old_style_parameters_and_a_name_in_brackets() {
    let source = "\
int old(a) int a; { return a; }
API size (count) (void);
";
    assert_snapshot!(symbols("a.c", source), @r"
    1 function old
    2 function count
    ");
}

#[test]
fn cpp_macros_that_define_tests() {
    let source = "\
TEST(Sum, Adds) {}
BOOST_AUTO_TEST_CASE(sums) {}
";
    assert_snapshot!(symbols("a.cpp", source), @r"
    1 method Sum.Adds
    2 function sums
    ");
}

#[test]
fn cpp_the_exports_of_a_module() {
    let source = "\
export module a;
export namespace b {
export int f() { return 1; }
}
";
    assert_snapshot!(symbols("a.cpp", source), @"3 function f");
}

#[test]
fn cpp_the_keywords_of_qt() {
    let source = "\
class A : B {
  Q_OBJECT
public slots:
  void f() { emit g(); }
};
";
    assert_snapshot!(symbols("a.cpp", source), @r"
    1 class A
    4 method A.f
    ");
}

#[test]
fn csharp_a_body_under_a_condition() {
    let source = "\
class A {
  int F()
#if NET
  { return 1; }
#else
  ;
#endif
}
";
    assert_snapshot!(symbols("a.cs", source), @r"
    1 class A
    2 method A.F
    ");
}

#[test]
fn csharp_members_in_both_branches_of_a_condition() {
    let source = "\
class A {
#if X
  void F() {}
#else
  void G() {}
#endif
}
";
    assert_snapshot!(symbols("a.cs", source), @r"
    1 class A
    3 method A.F
    5 method A.G
    ");
}

#[test]
fn go_a_method_with_type_parameters() {
    let source = "\
package a
func (s S) Map[T any](x T) {}
";
    assert_snapshot!(symbols("a.go", source), @"2 method S.Map");
}

#[test]
fn java_a_module_import_and_a_statement_before_super() {
    let source = "\
import module java.base;
class A {
  A() { f(); super(); }
}
";
    assert_snapshot!(symbols("A.java", source), @r"
    2 class A
    3 method A.A
    ");
}

#[test]
fn kotlin_a_body_after_a_delegation() {
    let source = "\
class A(b: B) : B by b {
  fun f() {}
}
";
    assert_snapshot!(symbols("a.kt", source), @r"
    1 class A
    2 method A.f
    ");
}

#[test]
fn kotlin_a_call_of_get_after_a_variable_and_a_fun_interface() {
    let source = "\
fun f() {
  val a = 1
  get(a)
}
fun interface B { fun g() }
";
    assert_snapshot!(symbols("a.kt", source), @r"
    1 function f
    5 interface B
    5 method B.g
    ");
}

#[test]
fn kotlin_a_constructor_on_a_later_line() {
    let source = "\
class A {
  class B
  // Why
  internal constructor(val c: C) : D {
    fun f() {}
  }
}
";
    assert_snapshot!(symbols("a.kt", source), @r"
    1 class A
    2 class A.B
    5 method A.B.f
    ");
}

#[test]
fn kotlin_an_annotation_before_actual() {
    let source = "\
@OptIn(A::class)
actual class B {
  fun f() {}
}
";
    assert_snapshot!(symbols("a.kt", source), @r"
    2 class B
    3 method B.f
    ");
}

#[test]
fn kotlin_context_parameters_and_a_string_with_two_dollars() {
    let source = r#"context(log: Log)
fun f() = $$"a"
fun g() {}
"#;
    assert_snapshot!(symbols("a.kt", source), @r"
    2 function f
    3 function g
    ");
}

#[test]
fn python_defaults_of_type_parameters() {
    let source = "\
class Box[T = int, U = str]:
    def get(self): ...
";
    assert_snapshot!(symbols("a.py", source), @r"
    1 class Box
    2 method Box.get
    ");
}

#[test]
fn rust_a_safe_function_in_an_extern_block() {
    let source = r#"unsafe extern "C" {
    pub safe fn abs(x: i32);
}
"#;
    assert_snapshot!(symbols("a.rs", source), @"2 function abs");
}

#[test]
fn rust_items_inside_macro_calls() {
    let source = "\
cfg_rt! {
    cfg_io! {
        struct A;
    }
    fn f() {}
}
";
    assert_snapshot!(symbols("a.rs", source), @r"
    3 struct A
    5 function f
    ");
}

#[test]
fn typescript_an_escaped_backtick_in_a_template_type() {
    let source = r#"type M<U extends string> = `use \`${U}\``
export function h() {}
"#;
    assert_snapshot!(symbols("a.ts", source), @r"
    1 type M
    2 function h
    ");
}

#[test]
fn typescript_an_export_of_all_types_and_variance() {
    let source = "\
export type * as X from 'x'
interface Sink<in T, /** c */ out U> {}
export const a = 1
";
    assert_snapshot!(symbols("a.ts", source), @r"
    2 interface Sink
    3 variable a
    ");
}

#[test]
fn typescript_generic_call_signatures_without_semicolons() {
    let source = "\
export const f: {
  <A>(a: A): A
  <A, B>(a: A, b: B): B
} = g
export function h() {}
";
    assert_snapshot!(symbols("a.ts", source), @r"
    1 variable f
    5 function h
    ");
}

#[test]
fn typescript_two_repairs_in_one_file() {
    let source = include_str!("../../../fixtures/sources/two-repairs.ts");
    assert_snapshot!(symbols("a.ts", source), @r"
    1 type M
    2 function f
    18 function f.u
    23 variable h
    30 function y
    31 variable z
    32 interface I
    ");
}
