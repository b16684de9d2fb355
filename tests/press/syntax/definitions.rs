//! What is a definition, and what is known of it.

use insta::assert_snapshot;

use super::symbols;
use crate::sandbox::Sandbox;

#[test]
fn a_symbol_has_all_its_facts() {
    let source = "\
class A:
    @cached
    def f(
        self, x: int
    ) -> int:
        '''Doubles.

        More.'''
";
    let rows = Sandbox::with(&[("a.py", source)]).rows(&["export", "symbols"]);
    assert_snapshot!(format!("{:#}", rows[1]), @r#"
    {
      "path": "a.py",
      "line": 3,
      "start_line": 2,
      "end_line": 8,
      "kind": "method",
      "name": "f",
      "qualified_name": "A.f",
      "parent": "A",
      "local": false,
      "signature": "def f(self, x: int) -> int",
      "doc": "Doubles."
    }
    "#);
}

#[test]
fn a_signature_leaves_out_the_conditions_in_it() {
    let source = "\
class A {
#if X
  [Old]
#endif
  void F(int a
#if X
  , int b
#endif
  ) {}
}
";
    let rows = Sandbox::with(&[("a.cs", source)]).rows(&["export", "symbols"]);
    assert_eq!(rows[1]["signature"], "void F(int a , int b)");
}

#[test]
fn a_c_header_may_use_the_keywords_of_cpp_as_names() {
    let source = "\
/* a class of its own */
struct class { int new; };
int template(int this);
";
    assert_snapshot!(symbols("a.h", source), @r"
    2 struct class
    3 function template
    ");
}

#[test]
fn a_header_with_a_class_is_read_as_cpp() {
    let source = "\
class LOCKABLE Mutex {
  void Lock() {}
};
";
    assert_snapshot!(symbols("a.h", source), @r"
    1 class Mutex
    2 method Mutex.Lock
    ");
}

#[test]
fn a_commonjs_file_has_exports_and_may_have_jsx() {
    let source = "\
exports.run = function () {}
const View = () => <b/>
";
    assert_snapshot!(symbols("a.cjs", source), @r"
    1 function run
    2 function View
    ");
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_no_symbol() {
    let clean = "\
# café
class Größe:
    def 测试(self):
        pass
";
    let expected = symbols("данные/a b.py", clean);
    assert_snapshot!(expected, @r"
    2 class Größe
    3 method Größe.测试
    ");
    for variant in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace("    ", "\t"),
        clean.trim_end().to_owned(),
    ] {
        assert_eq!(symbols("данные/a b.py", &variant), expected, "{variant:?}");
    }
}

#[test]
fn nesting_without_brackets_does_not_overflow_below_the_limits() {
    let python = [
        "def f(): ...".to_owned(),
        format!("x = a{}", " \\\n.b()".repeat(4_900)),
        format!("y = {}1\n", "lambda: \\\n".repeat(240)),
    ];
    let typescript =
        [format!("type T = A{}", "\n| A".repeat(9_900)), format!("const g = {}1\n", "a =>\n".repeat(240))];
    let sandbox = Sandbox::with(&[("a.py", &python.join("\n")), ("b.ts", &typescript.join("\n"))]);
    assert_eq!(sandbox.warnings(&["build"]), "");
    assert_eq!(sandbox.symbols().lines().next(), Some("1 function f"));
}

#[test]
fn a_long_run_of_comments_keeps_the_lines_after_it() {
    let comments = "    # old\n".repeat(20_000);
    let source = format!(
        "\
def f():
    x = 1
{comments}    return x
def g(): ...
"
    );
    assert_snapshot!(symbols("a.py", &source), @r"
    1 function f
    20004 function g
    ");
}

#[test]
fn a_macro_on_the_last_line_needs_no_line_end() {
    let symbols = |source: &str| Sandbox::with(&[("a.c", source)]).press(&["export", "symbols"]);
    let source = "#define DECLARE int counter";
    assert_eq!(symbols(source), symbols(&format!("{source}\n")));
}
