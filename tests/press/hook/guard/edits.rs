//! An Edit of hidden lines is denied, and the reason shows them.

use insta::assert_snapshot;
use serde_json::json;

use super::{HIDDEN, after_skeleton};
use crate::sandbox::{Sandbox, large_python, numbered};

#[test]
fn a_denied_edit_carries_its_definition() {
    assert_snapshot!(after_skeleton().edit("big.py", HIDDEN, "0").unwrap(), @r#"
    press: this Edit touches lines that a skeleton hid. Here is their source; check the Edit against it and send it again.
    51	def task_4(items):
    52	    """Does task 4."""
    53	    total = 0
    54	    total += weigh(items, 4, 0) * RATE  # step 0
    55	    total += weigh(items, 4, 1) * RATE  # step 1
    56	    total += weigh(items, 4, 2) * RATE  # step 2
    57	    total += weigh(items, 4, 3) * RATE  # step 3
    58	    total += weigh(items, 4, 4) * RATE  # step 4
    59	    total += weigh(items, 4, 5) * RATE  # step 5
    60	    total += weigh(items, 4, 6) * RATE  # step 6
    61	    return total
    "#);
}

#[test]
fn the_definition_in_a_denial_counts_as_seen_and_no_other() {
    let sandbox = after_skeleton();
    sandbox.edit("big.py", HIDDEN, "0").unwrap();
    sandbox.end_turn();

    let end_of_task_4 = "weigh(items, 4, 6) * RATE  # step 6\n    return total";
    assert_eq!(sandbox.edit("big.py", end_of_task_4, "1\n    return 0"), None);
    assert!(sandbox.edit("big.py", "weigh(items, 5, 6)", "1").is_some());
}

#[test]
fn a_reason_holds_at_most_ten_kilobytes_of_source() {
    let reason = after_skeleton().edit("big.py", "* RATE", "").unwrap();
    assert!((9_000..10_300).contains(&reason.len()), "{}", reason.len());
    assert!(reason.ends_with("Read them with offset/limit]"), "{reason}");
}

#[test]
fn a_denial_quotes_no_file_that_may_not_be_read() {
    let redacting = json!({"hooks": {"PostToolUse": [{"matcher": "Read", "hooks": [{"command": "mask"}]}]}});
    for settings in [json!({"permissions": {"ask": ["Read(./big.py)"]}}), redacting] {
        let sandbox = after_skeleton();
        sandbox.write(".claude/settings.json", settings.to_string());
        for _ in 0..2 {
            let reason = sandbox.edit("big.py", HIDDEN, "0").unwrap();
            assert!(reason.contains("(in 56)") && !reason.contains("weigh"), "{reason}");
        }
    }
}

#[test]
fn lines_that_the_skeleton_showed_are_free() {
    let sandbox = after_skeleton();
    assert_eq!(sandbox.edit("big.py", "\"\"\"Does task 4.\"\"\"\n", "\"\"\"Four.\"\"\"\n"), None);
    assert_eq!(sandbox.edit("big.py", "\n\ndef task_5(items):", "\n\ndef task_5(rows):"), None);
}

#[test]
fn the_agents_own_lines_are_free_even_if_hidden_ones_have_their_text() {
    let own = "\
def own():
    total = 0
    return total
";
    let sandbox = after_skeleton();
    assert_eq!(sandbox.edit("big.py", "RATE = 2\n", &format!("RATE = 2\n{own}")), None);
    assert_eq!(sandbox.edit("big.py", own, ""), None);
}

#[test]
fn lines_written_by_an_edit_that_starts_mid_line_are_the_agents_own() {
    let sandbox = after_skeleton();
    assert_eq!(sandbox.edit("big.py", "ATE = 2\n", "ATE = 2\ntotal = 0\n"), None);
    assert_eq!(sandbox.edit("big.py", "RATE = 2\ntotal = 0\n", "RATE = 2\n"), None);
}

#[test]
fn a_line_stays_known_when_edits_change_all_around_it() {
    let sandbox = after_skeleton();
    sandbox.read_range("big.py", 51, 11);
    sandbox.end_turn();
    let step = |n| format!("    total += weigh(items, 4, {n}) * RATE  # step {n}\n");
    assert_eq!(sandbox.edit("big.py", &step(3), "    total = 0\n"), None);
    assert_eq!(sandbox.edit("big.py", &step(2), "    above()\n    above()\n"), None);
    assert_eq!(sandbox.edit("big.py", &step(4), "    below()\n"), None);
    assert_eq!(sandbox.edit("big.py", "    above()\n    total = 0\n    below()\n", ""), None);
}

#[test]
fn an_edit_beside_a_hidden_line_does_not_vouch_for_it() {
    let sandbox = after_skeleton();
    assert_eq!(sandbox.edit("big.py", "task 4.\"\"\"\n", "four.\n    \"\"\"\n"), None);
    assert!(sandbox.edit("big.py", "    \"\"\"\n    total = 0", "").is_some());
}

#[test]
fn hidden_lines_are_known_after_they_move() {
    let sandbox = after_skeleton();
    sandbox.write("big.py", format!("{}{}", "import os\r\n".repeat(7), large_python().replace('\n', "\r\n")));
    assert_eq!(sandbox.edit("big.py", "def task_4(items):", "def task_4(rows):"), None);
    assert!(sandbox.edit("big.py", HIDDEN, "0").unwrap().contains("58\tdef task_4(rows):\n"));
}

#[test]
fn straight_quotes_match_curly_ones() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", large_python().replace(HIDDEN, "len('“hi”')"));
    sandbox.read("big.py").unwrap();
    assert!(sandbox.edit("big.py", "len('\"hi\"')", "0").is_some());
}

#[test]
fn a_denial_in_a_factory_carries_the_inner_function() {
    let patch = format!("  function patch#(node) {{\n{}  }}\n", "    node.visit(#);\n".repeat(40));
    let sandbox = Sandbox::skeletons();
    sandbox.write("a.ts", format!("export function createRenderer() {{\n{}}}\n", numbered(0..30, &patch)));
    sandbox.read("a.ts").unwrap();

    let reason = sandbox.edit("a.ts", "(17);\n  }", "(0);\n  }").unwrap();
    assert_eq!(reason.lines().nth(1), Some("716\t  function patch17(node) {"));
}
