//! A Write is denied while the file has hidden lines that the agent has not seen.

use insta::assert_snapshot;
use serde_json::json;

use super::{HIDDEN, after_skeleton};
use crate::sandbox::{Sandbox, large_python};

#[test]
fn a_write_is_denied_however_often_it_is_tried() {
    let sandbox = after_skeleton();
    let first = sandbox.write_denial("big.py", "x = 1\n").unwrap();
    assert_snapshot!(first, @"press: this Write would overwrite 450 lines that a skeleton hid and you have not seen (in 5-601). It is denied until you have. Read the file again first, with offset/limit if it takes several pages.");
    for _ in 0..2 {
        sandbox.end_turn();
        assert_eq!(sandbox.write_denial("big.py", "x = 1\n").unwrap(), first);
    }
}

#[test]
fn a_write_of_another_file_passes() {
    assert_eq!(after_skeleton().write_denial("other.py", "x = 1\n"), None);
}

#[test]
fn a_write_is_denied_until_all_the_lines_are_seen() {
    let sandbox = after_skeleton();
    sandbox.read_range("big.py", 1, 302);
    sandbox.end_turn();
    assert_snapshot!(sandbox.write_denial("big.py", "x = 1\n").unwrap(), @"press: this Write would overwrite 225 lines that a skeleton hid and you have not seen (in 305-601). It is denied until you have. Read the file again first, with offset/limit if it takes several pages.");

    sandbox.read_range("big.py", 303, 400);
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn a_write_is_denied_after_a_formatter_has_rewritten_every_hidden_line() {
    let sandbox = after_skeleton();
    let formatted = large_python().replace("total", "sum_so_far");
    sandbox.write("big.py", formatted);
    assert!(sandbox.write_denial("big.py", "x = 1\n").is_some());
}

#[test]
fn a_write_is_denied_after_the_file_is_moved() {
    let sandbox = after_skeleton();
    sandbox.bash_run("mv big.py moved.py; echo y = 2 >> moved.py");
    sandbox.end_turn();
    assert!(sandbox.write_denial("moved.py", "x = 1\n").is_some());
    sandbox.read_range("moved.py", 1, 700);
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("moved.py", "x = 1\n"), None);
}

#[cfg(unix)]
#[test]
fn another_name_for_the_file_is_guarded_too() {
    let sandbox = after_skeleton();
    std::os::unix::fs::symlink("big.py", sandbox.project.join("link.py")).unwrap();
    assert!(sandbox.write_denial("link.py", "a").is_some());
}

#[cfg(unix)]
#[test]
fn a_write_is_denied_even_when_the_store_cannot_be_written() {
    let sandbox = after_skeleton();
    let call = json!({"tool_name": "Write", "tool_input": {"file_path": "big.py", "content": ""}});
    sandbox.write("payload", sandbox.payload("PreToolUse", call));
    for _ in 0..2 {
        let reply = Sandbox::reply_of(sandbox.shell("ulimit -f 0; press hook < payload")).unwrap();
        let reason = reply["permissionDecisionReason"].as_str().unwrap();
        assert!(reason.contains("cannot write its store") && !reason.contains("will pass"), "{reason}");
    }
}

/// Outside skeleton mode, the agent has run `press source big.py`, and got a skeleton.
fn after_press_source() -> Sandbox {
    let sandbox = Sandbox::with(&[("big.py", &large_python())]);
    sandbox.bash_run("press source big.py");
    sandbox.end_turn();
    sandbox
}

#[test]
fn after_a_skeleton_from_press_source_a_write_needs_the_hidden_lines() {
    let sandbox = after_press_source();
    assert_snapshot!(sandbox.write_denial("big.py", "x = 1\n").unwrap(), @"press: this Write would overwrite 450 lines that a skeleton hid and you have not seen (in 5-601). It is denied until you have. Read the file again first, with offset/limit if it takes several pages.");

    sandbox.bash_run("cat big.py");
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn a_skeleton_from_press_source_stops_no_edit_and_no_other_session() {
    let mut sandbox = after_press_source();
    assert_eq!(sandbox.edit("big.py", HIDDEN, "0"), None);
    sandbox.session = "another";
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn a_file_that_was_read_before_a_skeleton_from_press_source_counts_as_seen() {
    let sandbox = Sandbox::with(&[("big.py", &large_python())]);
    sandbox.read("big.py");
    sandbox.end_turn();
    sandbox.bash_run("press source big.py");
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn pages_that_were_read_before_a_skeleton_from_press_source_count_as_seen() {
    let sandbox = Sandbox::with(&[("big.py", &large_python())]);
    sandbox.read_range("big.py", 1, 300);
    sandbox.read_range("big.py", 301, 400);
    sandbox.end_turn();
    sandbox.bash_run("press source big.py");
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn any_answer_that_folds_lines_of_a_file_guards_it() {
    let class = format!(
        "class Tasks:\n{}",
        large_python().repeat(2).lines().map(|it| format!("    {it}\n")).collect::<String>()
    );
    for (line, is_guarded) in [
        ("press source Tasks", true),
        ("press source big.py | tail -n +2", true),
        ("press source task_4", false),
    ] {
        let sandbox = Sandbox::with(&[("big.py", &class)]);
        sandbox.bash_run(line);
        sandbox.end_turn();
        assert_eq!(sandbox.write_denial("big.py", "x = 1\n").is_some(), is_guarded, "{line}");
    }
}
