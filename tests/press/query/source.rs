use insta::assert_snapshot;

use super::{ends, printed};
use crate::sandbox::{Sandbox, large_python, numbered};

fn project() -> Sandbox {
    let invoice = "\
class Document:
    def title(self):
        return 'document'

class Invoice(Document):
    currency = 'EUR'

    # Rounds last.
    @cached
    def total(self):

        return 1
";
    let pdf = "\
from billing.invoice import Invoice
def render(bill: Invoice, other):
    bill.total()
    other.total()
";
    let tests = "\
from billing.invoice import Invoice
def test_total():
    Invoice().total()
def total(): ...
";
    Sandbox::with(&[("billing/invoice.py", invoice), ("pdf.py", pdf), ("tests/test_a.py", tests)])
}

#[test]
fn a_definition_comes_verbatim_with_its_comment_and_its_callers() {
    assert_snapshot!(project().press(&["source", "Invoice.total"]), @r"
    billing/invoice.py:8-12 Invoice.total
        # Rounds last.
        @cached
        def total(self):

            return 1
    ← render pdf.py:3, 1 test, 1 unresolved
    [press: unresolved: places with the same name that may be uses. press uses NAME lists them]
    ");
}

#[test]
fn lines_are_numbered_on_request() {
    assert_snapshot!(project().press(&["source", "-n", "Document.title"]), @r"
    billing/invoice.py:2-3 Document.title
    2	    def title(self):
    3	        return 'document'
    ← no uses found
    ");
}

#[test]
fn json_has_the_text_the_users_and_each_note_with_its_kind() {
    assert_snapshot!(project().press(&["source", "--json", "Invoice.total", "rendr"]), @r#"
    {"path":"billing/invoice.py","line":10,"start_line":9,"end_line":12,"kind":"method","name":"total","qualified_name":"Invoice.total","parent":"Invoice","local":false,"signature":"def total(self)","doc":"","row":"source","first_line":8,"last_line":12,"text":"    # Rounds last.\n    @cached\n    def total(self):\n\n        return 1\n","complete":true,"users":[{"path":"pdf.py","name":"render","lines":[3],"test":false},{"path":"tests/test_a.py","name":"test_total","lines":[3],"test":true}],"unresolved":1}
    {"row":"note","kind":"no_such_symbol","text":"no symbol is named rendr. Nearest: render pdf.py:2-4"}
    {"row":"note","kind":"unresolved_uses","text":"unresolved: places with the same name that may be uses. press uses NAME lists them"}
    "#);
}

#[test]
fn each_way_to_spell_a_name_finds_it() {
    let sandbox = project();
    let expected = sandbox.press(&["source", "Invoice.total"]);
    let absolute = format!("{}/billing/invoice.py:total", sandbox.project.display());
    for name in [
        "Invoice::total",
        "Invoice.total()",
        "invoice.Invoice.total",
        "invoice.py:total",
        "./billing/invoice.py:12",
        "billing/invoice.py::Invoice::total",
        &absolute,
    ] {
        assert_eq!(sandbox.press(&["source", name]), expected, "{name}");
    }
    let from_another_folder = sandbox.shell("cd tests; press source ../billing/invoice.py:total");
    assert_eq!(from_another_folder.stdout, expected.as_bytes());
}

#[test]
fn an_inherited_method_is_found_on_the_subclass() {
    assert_snapshot!(project().press(&["source", "Invoice.title"]), @r"
    billing/invoice.py:2-3 Document.title
        def title(self):
            return 'document'
    ← no uses found
    ");
}

#[test]
fn a_field_gives_its_type_from_the_line_that_first_names_it() {
    assert_snapshot!(project().press(&["source", "Invoice.currency"]), @r"
    billing/invoice.py:6-12 Invoice
        currency = 'EUR'

        # Rounds last.
        @cached
        def total(self):

            return 1
    … currency is no definition. It is first named here; press uses lists its uses
    ");
}

#[test]
fn a_range_may_pass_the_end_of_the_file_or_be_open() {
    assert_snapshot!(project().press(&["source", "pdf.py:3-99", "tests/test_a.py:4-"]), @r"
    pdf.py:3-4 render
        bill.total()
        other.total()

    tests/test_a.py:4-4 total
    def total(): ...
    ");
}

#[test]
fn tests_of_the_same_name_are_only_listed() {
    assert_snapshot!(project().press(&["source", "total"]), @r"
    billing/invoice.py:8-12 Invoice.total
        # Rounds last.
        @cached
        def total(self):

            return 1
    ← render pdf.py:3, 1 test, 1 unresolved
    [press: 1 other named total, ask by Type.name or path:name: total tests/test_a.py:4-4]
    [press: unresolved: places with the same name that may be uses. press uses NAME lists them]
    ");
}

const CLASS_WITH_RUN: &str = "class C#:\n    def run(self): return #\n";

#[test]
fn a_few_definitions_of_a_name_are_all_printed() {
    let sandbox = Sandbox::with(&[("a.py", &numbered(0..3, CLASS_WITH_RUN))]);
    assert_snapshot!(sandbox.press(&["source", "run"]), @r"
    a.py:2-2 C0.run
        def run(self): return 0
    ← no uses found

    a.py:4-4 C1.run
        def run(self): return 1
    ← no uses found

    a.py:6-6 C2.run
        def run(self): return 2
    ← no uses found
    ");
}

#[test]
fn thousands_of_definitions_get_a_short_list_from_each_query() {
    let sandbox = Sandbox::with(&[("a.py", &numbered(0..3290, CLASS_WITH_RUN))]);
    assert_snapshot!(sandbox.press(&["source", "run"]), @"[press: 3290 definitions named run, ask by Type.name or path:name: C0.run a.py:2-2, C1.run a.py:4-4, C2.run a.py:6-6, C3.run a.py:8-8, C4.run a.py:10-10, C5.run a.py:12-12, C6.run a.py:14-14, C7.run a.py:16-16, C8.run, C9.run, C10.run, C11.run, C12.run, C13.run, C14.run, C15.run, C16.run, C17.run, C18.run, C19.run, C20.run, C21.run, C22.run, C23.run, C24.run, C25.run, C26.run, C27.run, C28.run, C29.run, C30.run, C31.run, C32.run, C33.run, C34.run, C35.run, C36.run, C37.run, C38.run, C39.run +3250]");
    assert_snapshot!(ends(&sandbox.error(&["callers", "run"]), 2, 2), @r"
    press: run is ambiguous (3290 definitions). Give one of these as path:name or path:line:
      a.py:2-2 C0.run  def run(self)
    (8 more lines)
      a.py:20-20 C9.run  def run(self)
      … 3280 more: `press find NAME --limit 3290` lists them
    ");
    assert_snapshot!(ends(&sandbox.press(&["uses", "run"]), 2, 2), @r"
    [press: run has 3290 definitions. Ask by Type.name or path:name, or add --all:
      a.py:2-2 C0.run  def run(self)
    (8 more lines)
      a.py:20-20 C9.run  def run(self)
      … 3280 more: `press find NAME --limit 3290` lists them]
    ");
}

#[test]
fn a_miss_gets_the_nearest_names() {
    assert_snapshot!(printed(&project(), &["source", "rendr"]), @r"
    [press: no symbol is named rendr. Nearest: render pdf.py:2-4]
    --- status 1
    ");
}

#[test]
fn a_miss_is_no_failure_if_another_name_is_answered() {
    assert_snapshot!(printed(&project(), &["source", "render", "Invoice.sum"]), @r"
    pdf.py:2-4 render
    def render(bill: Invoice, other):
        bill.total()
        other.total()
    ← no uses found
    [press: no symbol is named Invoice.sum. Invoice has: total]
    ");
}

#[test]
fn a_file_that_is_not_indexed_is_told_from_one_that_is_missing() {
    let sandbox = Sandbox::with(&[("NEWS.md", "news")]);
    assert_snapshot!(printed(&sandbox, &["source", "NEWS.md", "GONE.md:1-9"]), @r"
    [press: NEWS.md is not indexed. Read it instead]
    [press: the project has no file GONE.md that may be read]
    --- status 1
    ");
}

#[test]
fn a_private_method_needs_no_hash() {
    let source = "\
class Query {
  #executeFetch() {}
  run() { this.#executeFetch() }
}
";
    let sandbox = Sandbox::with(&[("q.ts", source)]);
    let answer = sandbox.press(&["source", "#executeFetch"]);
    assert_snapshot!(answer, @r"
    q.ts:2-2 Query.#executeFetch
      #executeFetch() {}
    ← Query.run q.ts:3
    ");
    assert_eq!(sandbox.press(&["source", "executeFetch"]), answer);
    assert_eq!(sandbox.press(&["source", "Query.executeFetch"]), answer);
}

#[test]
fn a_file_gives_its_skeleton() {
    let sandbox = Sandbox::with(&[("big.py", &large_python())]);
    assert_snapshot!(ends(&sandbox.press(&["source", "big.py"]), 8, 4), @r#"
    big.py:1-602 (skeleton)
    1	RATE = 2
    3	def task_0(items):
    4	    """Does task 0."""
    … 5-13
    15	def task_1(items):
    16	    """Does task 1."""
    … 17-25
    (141 more lines)
    591	def task_49(items):
    592	    """Does task 49."""
    … 593-601
    [press: for the lines of "… A-B": press source PATH:A-B]
    "#);
}

#[test]
fn a_long_class_or_factory_gives_its_members_and_a_range_gives_the_rest() {
    let members: String =
        large_python().lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
    let sandbox = Sandbox::with(&[
        ("class.py", &format!("class Big:\n{members}")),
        ("factory.py", &format!("def factory():\n{members}")),
    ]);
    assert_snapshot!(ends(&sandbox.press(&["source", "Big"]), 8, 4), @r#"
    class.py:1-602 Big
    class Big:
        RATE = 2

        def task_0(items):
    … 5-14

        def task_1(items):
    (143 more lines)
        def task_49(items):
    … 593-602
    ← no uses found
    [press: for the lines of "… A-B": press source PATH:A-B]
    "#);
    assert_snapshot!(ends(&sandbox.press(&["source", "factory"]), 8, 4), @r#"
    factory.py:1-602 factory
    def factory():
        RATE = 2

        def task_0(items):
    … 5-14

        def task_1(items):
    (143 more lines)
        def task_49(items):
    … 593-602
    ← no uses found
    [press: for the lines of "… A-B": press source PATH:A-B]
    "#);
    assert_snapshot!(sandbox.press(&["source", "class.py:5-7"]), @r#"
    class.py:5-7 Big.task_0
            """Does task 0."""
            total = 0
            total += weigh(items, 0, 0) * RATE  # step 0
    "#);
}

#[test]
fn a_caller_has_each_of_its_lines() {
    let source = "\
def f(): ...
def g():
    f()
    f()
";
    assert_snapshot!(Sandbox::with(&[("a.py", source)]).press(&["source", "f"]), @r"
    a.py:1-1 f
    def f(): ...
    ← g a.py:3,4
    ");
}

#[test]
fn a_getter_and_its_setter_do_not_take_in_what_is_between_them() {
    let source = "\
class W {
  get v() {}
  other() {}
  set v(x) {}
}
";
    assert_snapshot!(Sandbox::with(&[("a.ts", source)]).press(&["source", "v"]), @r"
    a.ts:2-2 W.v
      get v() {}

    a.ts:4-4 W.v
      set v(x) {}
    ← no uses found
    ");
}

#[test]
fn a_line_over_the_limit_is_said_to_be() {
    let source = format!("DATA = '{}'\n{}", "x ".repeat(20_000), "pass\n".repeat(200));
    assert_snapshot!(Sandbox::with(&[("a.py", &source)]).press(&["source", "DATA"]), @"[press: a.py:1 is one line too long to print. Use grep]");
}

#[test]
fn a_rust_type_names_its_methods() {
    let source = "\
/// A till.
struct Till;
impl Till {
    fn open() {}
    fn close() {}
}
";
    assert_snapshot!(Sandbox::with(&[("lib.rs", source)]).press(&["source", "Till"]), @r"
    lib.rs:1-2 Till
    /// A till.
    struct Till;
    … impl: open, close
    ← no uses found
    ");
}

/// Either of `a` and `b` fits in an answer, but not both. `huge` fits in none.
fn long_functions() -> Sandbox {
    let function = |name: &str, lines| {
        format!("def {name}():\n{}", "    value = compute(value, '日本語') + 1\n".repeat(lines))
    };
    let source = [function("a", 500), function("b", 500), function("c", 2), function("huge", 3000)];
    Sandbox::with(&[("a.py", &source.concat())])
}

#[track_caller]
fn assert_fills_the_limit(answer: &str) {
    assert!((15_000..30_000).contains(&answer.len()), "{} bytes", answer.len());
}

#[test]
fn a_definition_that_does_not_fit_beside_others_is_named() {
    let answer = long_functions().press(&["source", "a", "b", "c"]);
    assert_fills_the_limit(&answer);
    assert_snapshot!(ends(&answer, 2, 8), @r"
    a.py:1-501 a
    def a():
    (500 more lines)
    ← no uses found

    a.py:1003-1005 c
    def c():
        value = compute(value, '日本語') + 1
        value = compute(value, '日本語') + 1
    ← no uses found
    [press: did not fit, so ask again for: b a.py:502-1002]
    ");
}

#[test]
fn a_definition_that_fits_no_answer_is_cut() {
    let answer = long_functions().press(&["source", "-n", "huge"]);
    assert_fills_the_limit(&answer);
    assert_snapshot!(ends(&answer, 2, 4), @r#"
    a.py:1006-4006 huge
    1006	def huge():
    (568 more lines)
    1575	    value = compute(value, '日本語') + 1
    … 1576-4006
    ← no uses found
    [press: for the lines of "… A-B": press source PATH:A-B]
    "#);
}

#[test]
fn hundreds_of_misses_leave_room_for_the_source() {
    let misses: Vec<String> = (0..400).map(|n| format!("{n}{}", "x".repeat(200))).collect();
    let mut arguments = vec!["source", "huge"];
    arguments.extend(misses.iter().map(String::as_str));
    assert_fills_the_limit(&long_functions().press(&arguments));
}

#[test]
fn nothing_outside_the_indexed_files_is_printed() {
    let secret = "def hidden(): return 'topsecret'\n";
    let sandbox = Sandbox::with(&[
        ("a.py", ""),
        ("../out.py", secret),
        (".gitignore", "ignored.py"),
        ("ignored.py", secret),
        (".env", secret),
    ]);
    assert!(sandbox.shell("ln -s ../out.py link.py").status.success());
    let outside = sandbox.project.join("../out.py").display().to_string();
    for path in ["../out.py", &outside, "ignored.py", ".env", "link.py"] {
        for name in [path.to_owned(), format!("{path}:1-1"), format!("{path}:1"), format!("{path}:hidden")] {
            let output = sandbox.output(&["source", &name]);
            assert!(!output.status.success() && !format!("{output:?}").contains("topsecret"), "{name}");
        }
    }
}
