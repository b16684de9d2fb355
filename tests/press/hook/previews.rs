//! A view drops no line that the agent's own preview has, unless it is of the diff, search or log that the view stands for.

use crate::agents::claude::failed_commands::{ENDING, failing_log};
use crate::sandbox::{Sandbox, numbered};

/// An output that the agent would cut to a preview.
struct Long {
    command: &'static str,
    output: String,
    /// A part of any view of it.
    sign: &'static str,
}

fn long_diff() -> Long {
    let heading = "\
diff --git a/r#.py b/r#.py
--- a/r#.py
+++ b/r#.py
@@ -1,50 +1,50 @@
";
    let file = heading.to_owned() + &"-old line\n+new line\n".repeat(50);
    Long { command: "git diff HEAD~8", output: numbered(0..40, &file), sign: "40 files +2000 -2000" }
}

fn long_log() -> Long {
    let output = failing_log().replace("... ok\n", "... ok\nwarming the cache\n");
    Long { command: "cargo test", output, sign: ENDING }
}

fn long_search() -> Long {
    let output = (0..2000).map(|n| format!("lib/m{}.py:{n}:    total = {n}\n", n / 100)).collect();
    Long { command: "grep -rn total lib", output, sign: "hits in" }
}

fn long_listing() -> Long {
    let output = (0..3000).map(|n| format!("build/part{}/item_{n}.o\n", n / 100)).collect();
    Long { command: "find build", output, sign: "paths in" }
}

/// The view when a short command and its output come first.
fn view_after(command: &str, output: &str, long: &Long) -> Option<String> {
    Sandbox::new().bash(&format!("{command}; {}", long.command), &format!("{output}{}", long.output))
}

fn hits(count: usize) -> String {
    (0..count).map(|n| format!("src/dates_{n}.py:{}:    when = parse_date('field {n}')\n", n + 10)).collect()
}

fn report(count: usize) -> String {
    (0..count).map(|n| format!("queue {n} has {} jobs waiting\n", n * 7)).collect()
}

#[test]
fn a_short_output_before_a_long_one_arrives_whole_beside_the_view() {
    let commits = (0..12).map(|n| format!("3f9c2d{n:x} Change number {n} of the parser\n")).collect();
    for (command, output) in [("git log --oneline -12", commits), ("./report", report(12))] {
        for long in [long_diff(), long_log()] {
            let view = view_after(command, &output, &long).unwrap();
            assert!(view.contains(&output), "{view}");
            assert!(view.contains(long.sign), "{view}");
            assert!(view.len() < 2300, "{view}");
        }
    }
}

#[test]
fn every_hit_beside_a_long_diff_or_log_stays() {
    for long in [long_diff(), long_log()] {
        let view = view_after("grep -rn parse_date src", &hits(17), &long).unwrap();
        assert!(view.starts_with(&hits(17)), "{view}");
        assert!(view.contains(long.sign), "{view}");
    }
}

#[test]
fn hits_and_paths_are_counted_only_where_no_other_program_may_have_printed_some() {
    let paths = numbered(0..9, "src/dates/part_#.py\n");
    for long in [long_search(), long_listing()] {
        assert!(Sandbox::new().bash(long.command, &long.output).unwrap().contains(long.sign));
        for (command, output) in
            [("grep -rn parse_date src", &hits(9)), ("git diff --name-only", &paths), ("./list", &paths)]
        {
            assert_eq!(view_after(command, output, &long), None, "{command}; {}", long.command);
        }
    }
}

#[test]
fn a_few_hits_stay_beside_a_tools_many_lines_of_their_shape() {
    let failures = numbered(0..900, "tests/test_dates.py:#: AssertionError: assert # == 0\n");
    let output = format!("=== FAILURES ===\n{failures}900 failed in 1.2s\n");
    let long = Long { command: "pytest --tb=line", output, sign: "900 failed" };
    let view = view_after("grep -rn parse_date src", &hits(9), &long).unwrap();
    assert!(view.starts_with(&hits(9)), "{view}");
    assert!(view.contains(long.sign), "{view}");
}

#[test]
fn where_those_lines_leave_no_room_the_preview_is_sent() {
    let numbers = numbered(0..9000, "#\n");
    for (command, rest) in [("./report; git diff", long_diff().output), ("./report; ./count", numbers)] {
        assert_eq!(Sandbox::new().bash(command, &(report(90) + &rest)), None, "{command}");
    }
}
