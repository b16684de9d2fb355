use crate::sandbox::{Sandbox, large_python};

fn names(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let rows = sandbox.rows(&["explore", "--json", query]);
    rows.iter()
        .filter_map(|row| Some(row["qualified_name"].as_str().or(row["name"].as_str())?.to_owned()))
        .collect()
}

#[test]
fn words_are_found_in_bodies_strings_paths_and_other_forms() {
    let sandbox = Sandbox::with(&[
        (
            "a.py",
            "def first():\n    backoffDelay = 2\n\ndef second():\n    raise Error('the coupon has expired')\n",
        ),
        ("shipping/rates.py", "def third():\n    return 1\n"),
        (
            "shop.py",
            "def refund(order):\n    \"\"\"处理用户退款申请并通知仓库\"\"\"\n\ndef 计算运费(order): ...\n\ndef stock():\n    log('在庫を引き当てる')\n",
        ),
        ("app.js", "app.get('/health', (request, response) => {\n  response.send(uptime())\n})\n"),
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
    assert_eq!(names(&sandbox, "uptime"), ["app.get \"/health\""]);
    assert_eq!(sandbox.output(&["explore", "zebra"]).status.code(), Some(1));
}

#[test]
fn results_say_how_they_connect() {
    let sandbox = Sandbox::with(&[(
        "a.py",
        "def retry_request():\n    wait_to_retry()\n\ndef wait_to_retry():\n    sleep(1)\n",
    )]);
    assert_eq!(
        sandbox.press(&["explore", "retry", "request"]),
        "a.py:1-2 retry_request\ndef retry_request():\n    wait_to_retry()\n→ wait_to_retry\n\na.py:4-5 wait_to_retry\ndef wait_to_retry():\n    sleep(1)\n← retry_request\n"
    );
}

#[test]
fn tests_come_last_unless_they_are_asked_for() {
    let sandbox = Sandbox::with(&[
        ("a.rs", "fn pay() { refund }\n#[test]\nfn refund_twice() { refund; refund }\n"),
        ("tests/test_refund.py", "def test_refund():\n    refund(); refund()\n"),
    ]);
    assert_eq!(names(&sandbox, "refund")[0], "pay");
    let text = sandbox.press(&["explore", "refund"]);
    assert!(text.contains("test_refund.py: test_refund") && !text.contains("def test_refund"), "{text}");
    assert_eq!(names(&sandbox, "tests of refund")[0], "test_refund");
}

#[test]
fn of_overloads_only_the_function_is_printed() {
    let source = "function pad(text: string): string\nfunction pad(text: number): string\nfunction pad(text) {\n  return fill(text)\n}\n";
    let text = Sandbox::with(&[("a.ts", source)]).press(&["explore", "pad"]);
    assert_eq!(text, "a.ts:3-5 pad\nfunction pad(text) {\n  return fill(text)\n}\n");
}

#[test]
fn twenty_methods_of_one_name_take_one_line() {
    let classes: String =
        (0..22).map(|n| format!("class Field{n}:\n    def serialize(self):\n        return {n}\n")).collect();
    let text = Sandbox::with(&[("a.py", &classes)]).press(&["explore", "serialize"]);
    assert_eq!(text.matches("def serialize").count(), 2);
    assert!(
        text.ends_with("\nserialize ×20, in Field2, Field3, Field4, Field5, Field6, Field7 +14\n"),
        "{text}"
    );
}

#[test]
fn a_long_function_shows_the_part_that_matches() {
    let steps = |from: usize| {
        (from..from + 150).map(|n| format!("    value = compute(value, {n})\n")).collect::<String>()
    };
    let source = format!("def long(value):\n{}    value = apply_discount(value)\n{}", steps(0), steps(150));
    let text = Sandbox::with(&[("a.py", &source)]).press(&["explore", "discount"]);
    assert!(
        text.starts_with("a.py:1-302 long\ndef long(value):\n… 2-") && text.lines().count() < 50,
        "{text}"
    );
    assert!(text.contains(
        "compute(value, 148)\n    value = compute(value, 149)\n    value = apply_discount(value)\n    value"
    ));
}

#[test]
fn the_answer_keeps_to_its_budget() {
    let sandbox =
        Sandbox::with(&[("a.py", &large_python()), ("b.py", &large_python().replace("task_", "job_"))]);
    for budget in [300, 1000, 3000] {
        let text = sandbox.press(&["explore", "weigh items", "--tokens", &budget.to_string()]);
        let tokens = tiktoken_rs::o200k_base_singleton().encode_ordinary(&text).len();
        assert!((budget * 7 / 10..budget * 115 / 100).contains(&tokens), "{tokens} of {budget}");
        assert!(text.contains("[press: next best"));
    }
    assert!(sandbox.press(&["explore", "weigh items", "--tokens", "900000"]).chars().count() < 30_000);
}
