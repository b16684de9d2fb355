//! A view drops no line that the host's own preview has, unless it is of the diff, search or log that the view stands for.

use crate::agents::claude::failed_commands::{ENDING, failing_log};
use crate::sandbox::Sandbox;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn long_diff() -> String {
    lines(40, |n| {
        let hunk = "-old line\n+new line\n".repeat(50);
        format!(
            "diff --git a/r{n}.py b/r{n}.py\n--- a/r{n}.py\n+++ b/r{n}.py\n@@ -1,50 +1,50 @@\n{}",
            hunk.trim_end()
        )
    })
}

/// Each command with what it prints, and a part of any view of it.
fn long_outputs() -> [(&'static str, String, &'static str); 4] {
    [
        ("git diff HEAD~8", long_diff(), "40 files +2000 -2000"),
        ("cargo test", failing_log().replace("... ok\n", "... ok\nwarming the cache\n"), ENDING),
        (
            "grep -rn total lib",
            lines(2000, |n| format!("lib/m{}.py:{n}:    total = {n}", n / 100)),
            "hits in",
        ),
        ("find build", lines(3000, |n| format!("build/part{}/item_{n}.o", n / 100)), "paths in"),
    ]
}

#[test]
fn a_short_output_before_a_long_one_arrives_whole_beside_the_view() {
    let short = [
        ("git log --oneline -12", lines(12, |n| format!("3f9c2d{n:x} Change number {n} of the parser"))),
        ("./report", lines(12, |n| format!("queue {n} has {} jobs waiting", n * 7))),
    ];
    for (first, start) in &short {
        for (second, rest, sign) in &long_outputs()[..2] {
            let view = Sandbox::new().bash(&format!("{first}; {second}"), &format!("{start}{rest}")).unwrap();
            assert!(
                view.contains(start) && view.contains(sign) && view.len() < 2300,
                "{first}; {second}: {view}"
            );
        }
    }
}

#[test]
fn every_hit_beside_a_long_diff_or_log_stays() {
    let hits = lines(17, |n| format!("src/dates_{n}.py:{}:    when = parse_date('field {n}')", n + 10));
    for (second, rest, sign) in &long_outputs()[..2] {
        let view = Sandbox::new()
            .bash(&format!("grep -rn parse_date src; {second}"), &format!("{hits}{rest}"))
            .unwrap();
        assert!(view.starts_with(&hits) && view.contains(sign), "{second}: {view}");
    }
}

#[test]
fn hits_and_paths_are_counted_only_where_no_other_program_may_have_printed_some() {
    let hits = lines(9, |n| format!("src/dates_{n}.py:{}:    when = parse_date('field {n}')", n + 10));
    let paths = lines(9, |n| format!("src/dates/part_{n}.py"));
    let sandbox = Sandbox::new();
    for (long, rest, sign) in &long_outputs()[2..] {
        assert!(sandbox.bash(long, rest).unwrap().contains(sign));
        for (short, start) in
            [("grep -rn parse_date src", &hits), ("git diff --name-only", &paths), ("./list", &paths)]
        {
            assert_eq!(
                sandbox.bash(&format!("{short}; {long}"), &format!("{start}{rest}")),
                None,
                "{short}; {long}"
            );
        }
    }
}

#[test]
fn a_few_hits_stay_beside_a_tools_many_lines_of_their_shape() {
    let hits = lines(9, |n| format!("src/dates_{n}.py:{}:    when = parse_date('field {n}')", n + 10));
    let failures = lines(900, |n| format!("tests/test_dates.py:{n}: AssertionError: assert {n} == 0"));
    let output = format!("{hits}=== FAILURES ===\n{failures}900 failed in 1.2s\n");
    let view = Sandbox::new().bash("grep -rn parse_date src; pytest --tb=line", &output).unwrap();
    assert!(view.starts_with(&hits) && view.contains("900 failed"), "{view}");
}

#[test]
fn where_those_lines_leave_no_room_the_preview_is_sent() {
    let (sandbox, report) = (Sandbox::new(), lines(90, |n| format!("queue {n} has {} jobs waiting", n * 7)));
    let numbers = lines(9000, |n| n.to_string());
    for (command, rest) in [("./report; git diff", long_diff()), ("./report; ./count", numbers)] {
        assert_eq!(sandbox.bash(command, &format!("{report}{rest}")), None, "{command}");
    }
}
