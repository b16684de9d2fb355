use insta::assert_snapshot;

use super::{ends, printed};
use crate::sandbox::{Sandbox, large_python, numbered, tokens};

fn names(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let rows = sandbox.rows(&["explore", "--json", query]);
    rows.iter()
        .filter_map(|row| Some(row["qualified_name"].as_str().or(row["name"].as_str())?.to_owned()))
        .collect()
}

#[test]
fn words_are_found_in_bodies_strings_paths_and_other_forms() {
    let english = "\
def first():
    backoffDelay = 2

def second():
    raise Error('the coupon has expired')
";
    let without_spaces = r#"def refund(order):
    """处理用户退款申请并通知仓库"""

def 计算运费(order): ...

def stock():
    log('在庫を引き当てる')
"#;
    let sandbox = Sandbox::with(&[
        ("a.py", english),
        ("shipping/rates.py", "def third(): return 1\n"),
        ("shop.py", without_spaces),
    ]);
    for (query, expected) in [
        ("what delays it", "first"),
        ("expiring coupons", "second"),
        ("shipping", "third"),
        ("退款申请", "refund"),
        ("运费", "计算运费"),
        ("引き当て", "stock"),
    ] {
        assert_eq!(names(&sandbox, query), [expected]);
        assert_eq!(sandbox.rows(&["find", "--json", query])[0]["name"], expected);
    }
}

#[test]
fn a_route_is_found_by_its_body() {
    let source = "\
app.get('/health', (request, response) => {
  response.send(uptime())
})
";
    assert_snapshot!(Sandbox::with(&[("app.js", source)]).press(&["explore", "uptime"]), @r#"
    app.js:1-3 app.get "/health"
    app.get('/health', (request, response) => {
      response.send(uptime())
    })
    "#);
}

#[test]
fn words_that_no_code_has_are_a_failure() {
    assert_snapshot!(printed(&Sandbox::with(&[("a.py", "def f(): ...\n")]), &["explore", "zebra"]), @r"
    [press: no code has any of these words. Try the words that the code would use]
    --- status 1
    ");
}

#[test]
fn results_say_how_they_connect() {
    let source = "\
def retry_request():
    wait_to_retry()

def wait_to_retry():
    sleep(1)
";
    assert_snapshot!(Sandbox::with(&[("a.py", source)]).press(&["explore", "retry", "request"]), @r"
    a.py:1-2 retry_request
    def retry_request():
        wait_to_retry()
    → wait_to_retry

    a.py:4-5 wait_to_retry
    def wait_to_retry():
        sleep(1)
    ← retry_request
    ");
}

#[test]
fn tests_come_last_unless_they_are_asked_for() {
    let rust = "\
fn pay() { refund }
#[test]
fn refund_twice() { refund; refund }
";
    let python = "\
def test_refund():
    refund(); refund()
";
    let sandbox = Sandbox::with(&[("a.rs", rust), ("tests/test_refund.py", python)]);
    assert_snapshot!(sandbox.press(&["explore", "refund"]), @r#"
    a.rs:1-1 pay
    fn pay() { refund }

    [press: next best. For these, or for "… A-B": press source NAME... or PATH:A-B]
    tests/test_refund.py: test_refund
    a.rs: refund_twice
    "#);
    assert_snapshot!(sandbox.press(&["explore", "tests of refund"]), @r#"
    tests/test_refund.py:1-2 test_refund
    def test_refund():
        refund(); refund()

    a.rs:2-3 refund_twice
    #[test]
    fn refund_twice() { refund; refund }

    [press: next best. For these, or for "… A-B": press source NAME... or PATH:A-B]
    a.rs: pay
    "#);
}

#[test]
fn of_overloads_only_the_function_is_printed() {
    let source = "\
function pad(text: string): string
function pad(text: number): string
function pad(text) {
  return fill(text)
}
";
    assert_snapshot!(Sandbox::with(&[("a.ts", source)]).press(&["explore", "pad"]), @r"
    a.ts:3-5 pad
    function pad(text) {
      return fill(text)
    }
    ");
}

#[test]
fn twenty_methods_of_one_name_take_one_line() {
    let classes = numbered(0..22, "class Field#:\n    def serialize(self):\n        return #\n");
    assert_snapshot!(Sandbox::with(&[("a.py", &classes)]).press(&["explore", "serialize"]), @r#"
    a.py:2-3 Field0.serialize
        def serialize(self):
            return 0

    a.py:5-6 Field1.serialize
        def serialize(self):
            return 1

    [press: next best. For these, or for "… A-B": press source NAME... or PATH:A-B]
    serialize ×20, in Field2, Field3, Field4, Field5, Field6, Field7 +14
    "#);
}

#[test]
fn a_long_function_shows_the_part_that_matches() {
    let step = "    value = compute(value, #)\n";
    let source = [
        "def long(value):\n",
        &numbered(0..150, step),
        "    value = apply_discount(value)\n",
        &numbered(150..300, step),
    ];
    assert_snapshot!(Sandbox::with(&[("a.py", &source.concat())]).press(&["explore", "discount"]), @r#"
    a.py:1-302 long
    def long(value):
    … 2-124
        value = compute(value, 123)
        value = compute(value, 124)
        value = compute(value, 125)
        value = compute(value, 126)
        value = compute(value, 127)
        value = compute(value, 128)
        value = compute(value, 129)
        value = compute(value, 130)
        value = compute(value, 131)
        value = compute(value, 132)
        value = compute(value, 133)
        value = compute(value, 134)
        value = compute(value, 135)
        value = compute(value, 136)
        value = compute(value, 137)
        value = compute(value, 138)
        value = compute(value, 139)
        value = compute(value, 140)
        value = compute(value, 141)
        value = compute(value, 142)
        value = compute(value, 143)
        value = compute(value, 144)
        value = compute(value, 145)
        value = compute(value, 146)
        value = compute(value, 147)
        value = compute(value, 148)
        value = compute(value, 149)
        value = apply_discount(value)
        value = compute(value, 150)
        value = compute(value, 151)
        value = compute(value, 152)
        value = compute(value, 153)
    … 157-302

    [press: for the lines of "… A-B": press source PATH:A-B]
    "#);
}

fn hundred_functions() -> Sandbox {
    Sandbox::with(&[("a.py", &large_python()), ("b.py", &large_python().replace("task_", "job_"))])
}

#[test]
fn the_answer_keeps_to_its_budget_and_to_the_agents_limit() {
    let sandbox = hundred_functions();
    for budget in [300, 1000, 3000] {
        let used = tokens(&sandbox.press(&["explore", "weigh items", "--tokens", &budget.to_string()]));
        assert!((budget * 7 / 10..budget * 115 / 100).contains(&used), "{used} of {budget}");
    }
    assert!(sandbox.press(&["explore", "weigh items", "--tokens", "900000"]).chars().count() < 30_000);
}

#[test]
fn the_next_best_are_named() {
    let answer = hundred_functions().press(&["explore", "weigh items", "--tokens", "300"]);
    assert_snapshot!(ends(&answer, 2, 4), @r#"
    a.py:3-13 task_0
    def task_0(items):
    (10 more lines)

    [press: next best. For these, or for "… A-B": press source NAME... or PATH:A-B]
    a.py: task_1, task_2, task_3, task_4, task_5, task_6, task_7, task_8, task_9, task_10, task_11
    b.py: job_0, job_1, job_2, job_3, job_4, job_5, job_6, job_7, job_8, job_9
    "#);
}

#[test]
fn a_quoted_message_counts_for_more_than_its_words() {
    let text = "\
def first(row):
    raise Error(\"header missing from table row\")

def second(row):
    raise Error(\"row missing from table header\")
";
    let sandbox = Sandbox::with(&[("a.py", text)]);
    assert_eq!(names(&sandbox, "fails with: header missing from table row"), ["first", "second"]);
    assert_eq!(names(&sandbox, "fails with: row missing from table header"), ["second", "first"]);
}

#[test]
fn a_test_that_fits_points_at_the_file_that_it_is_named_after() {
    let code = "def {}(items):\n    return total(items)\n";
    let sandbox = Sandbox::with(&[
        ("cart.py", &code.replace("{}", "first")),
        ("invoice.py", &code.replace("{}", "second")),
        ("tests/test_cart.py", "def test_coupon():\n    assert True\n"),
        ("tests/test_invoice.py", "def test_rounding():\n    assert True\n"),
    ]);
    assert_eq!(names(&sandbox, "total with a coupon")[..2], ["first", "second"]);
    assert_eq!(names(&sandbox, "rounding of the total")[..2], ["second", "first"]);
}

#[test]
fn a_long_docstring_does_not_make_a_function_seem_to_do_more() {
    let padding = "    ...\n".repeat(20);
    let text = format!(
        "def first(x):\n    \"\"\"\n{padding}    \"\"\"\n    return refund(x)\n\ndef second(x):\n    return refund(x)\n"
    );
    assert_eq!(names(&Sandbox::with(&[("a.py", &text)]), "refund"), ["second", "first"]);
}

#[test]
fn imports_and_a_licence_say_nothing_of_what_a_file_does() {
    let text = "\
# Licensed under the Example License.
# It comes without warranty.

import invoices

register(refunds)
";
    let sandbox = Sandbox::with(&[("a.py", text)]);
    let is_found = |word| printed(&sandbox, &["explore", word]).starts_with("a.py");
    assert_eq!(["refunds", "warranty", "invoices"].map(is_found), [true, false, false]);
}
