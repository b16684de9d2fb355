//! `uses` shows the whole statement or condition that a use is in.

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, numbered};

#[test]
fn a_call_comes_with_its_arguments_and_the_call_that_it_is_in() {
    let text = r#"def send(to, retries): ...
def run(a):
    before = 1
    send(
        'ops (',  # (
        retries=5,
    )
    after = log(
        a,
        send(a, 1),
        send(a, 2),
    )
    if (a and
            send(a, 3)):
        body = 1
    handlers = [
        print,
        send,
    ]
"#;
    assert_snapshot!(Sandbox::with(&[("a.py", text)]).press(&["uses", "send"]), @r"
    a.py:1-1 send: 4 calls, 1 value
    a.py
    … run 2-19
    4:    send(
    5-        'ops (',  # (
    6-        retries=5,
    7-    )
    8-    after = log(
    9-        a,
    10:        send(a, 1),
    11:        send(a, 2),
    12-    )
    13-    if (a and
    14:            send(a, 3)):
    18:        send,
    ");
}

#[test]
fn a_condition_ends_at_its_brace_and_a_chain_is_one_statement() {
    let text = r#"struct Point { x: u8 }
fn ready(a: u8) -> bool { true }
fn run(a: u8) {
    let before = 1;
    if a > 1
        && ready(a)
        && a < 9
    {
        let body = 1;
    }
    let all = items
        .filter(|it| ready(it))
        .count();
    let point = Point {
        x: 1,
    };
}
"#;
    assert_snapshot!(Sandbox::with(&[("a.rs", text)]).press(&["uses", "ready", "Point"]), @r"
    a.rs:2-2 ready: 2 calls
    a.rs
    … run 3-17
    5-    if a > 1
    6:        && ready(a)
    7-        && a < 9
    11-    let all = items
    12:        .filter(|it| ready(it))
    13-        .count();
    a.rs:1-1 Point: 1 type
    a.rs
    … run 3-17
    14:    let point = Point {
    15-        x: 1,
    16-    };
    ");
}

#[test]
fn a_long_statement_says_where_it_ends() {
    let text = format!("function on(f) {{}}\non(() => {{\n{}}}, 5);\n", numbered(0..30, "  step(#);\n"));
    assert_snapshot!(Sandbox::with(&[("a.js", &text)]).press(&["uses", "on"]), @r"
    a.js:1-1 on: 1 call
    a.js
    2:on(() => {
    3-  step(0);
    4-  step(1);
    5-  step(2);
    6-  step(3);
    7-  step(4);
    8-  step(5);
    9-  step(6);
    10-  step(7);
    11-  step(8);
    12-  step(9);
    13-  step(10);
    … to line 33
    ");
}
