//! `press show` and `press last` give back what the agent was sent.

use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Sandbox, id_in, pip_log};

/// The agent has read `src/a.py`, which has changed since.
fn after_a_read() -> Sandbox {
    let source = "\
class A:
    def f(self):
        return 'é'
x = 1";
    let sandbox = Sandbox::with(&[("src/a.py", source)]);
    sandbox.read("src/a.py");
    sandbox.write("src/a.py", "changed since");
    sandbox
}

#[test]
fn show_prints_exactly_the_lines_bytes_or_symbol_that_are_asked_for() {
    let sandbox = after_a_read();
    let show = |flag, value| sandbox.press(&["show", "src/a.py", flag, value]);

    assert_eq!(show("--lines", "3:"), "        return 'é'\nx = 1");
    assert_eq!(show("--lines", ":1"), "class A:\n");
    assert_eq!(show("--range", "6:8"), "A:");
    assert_eq!(show("--symbol", "A.f"), "    def f(self):\n        return 'é'\n");
}

#[test]
fn show_says_when_the_text_has_no_such_lines_or_symbol() {
    let sandbox = after_a_read();
    assert_snapshot!(sandbox.error(&["show", "src/a.py", "--lines", "9:10"]), @"press: the text has only 4 lines");
    assert_snapshot!(sandbox.error(&["show", "src/a.py", "--symbol", "g"]), @"press: the text has no definition named g");
}

#[test]
fn show_never_reads_a_live_file() {
    let sandbox = Sandbox::with(&[(".env", "secret")]);
    for path in [".env", "../project/.env", "../format"] {
        assert!(sandbox.error(&["show", path]).contains("Read"));
    }
}

#[test]
fn an_id_works_from_any_folder_and_last_only_in_its_project() {
    let mut sandbox = Sandbox::new();
    let view = sandbox.bash("pip install x", &pip_log()).unwrap();
    sandbox.project = sandbox.home.clone();
    assert_eq!(sandbox.press(&["show", id_in(&view)]), pip_log());
    assert!(sandbox.error(&["last"]).contains("0 commands"));
}

#[test]
fn an_id_that_was_never_given_is_unknown() {
    let sandbox = Sandbox::new();
    sandbox.bash("pip install x", &pip_log()).unwrap();
    let error = sandbox.error(&["show", "0123abcd"]).replace(sandbox.store.to_str().unwrap(), "STORE");
    assert_snapshot!(error, @"press: unknown id 0123abcd: the stash in STORE has no record of it");
}

#[test]
fn last_counts_commands_failed_ones_too_but_not_recalls() {
    let sandbox = Sandbox::new();
    let long = "line\n".repeat(9000);
    sandbox.bash("seq 1 9000", &long);
    let failure =
        json!({"tool_name": "Bash", "tool_input": {"command": "pip install x"}, "error": pip_log()});
    assert_eq!(sandbox.hook("PostToolUseFailure", failure), None);
    sandbox.bash("press last", "recalled");

    assert_eq!(sandbox.press(&["last"]), pip_log());
    assert_eq!(sandbox.press(&["last", "2"]), long);
    assert!(sandbox.error(&["last", "3"]).contains("2 commands"));
}

#[test]
fn last_keeps_a_command_that_was_chained_with_a_recall() {
    let sandbox = Sandbox::new();
    sandbox.bash("press last | head -1; pytest", "3 passed");
    assert_eq!(sandbox.press(&["last"]), "3 passed");
}

#[test]
fn a_damaged_entry_is_reported_and_mended_by_the_next_stash() {
    let sandbox = Sandbox::new();
    let view = sandbox.bash("pip install x", &pip_log()).unwrap();
    let entry = sandbox.store.join("stash").join(id_in(&view));
    fs::write(&entry, &fs::read(&entry).unwrap()[..500]).unwrap();

    assert!(sandbox.error(&["show", id_in(&view)]).contains("damaged"));
    assert_eq!(sandbox.bash("pip install x", &pip_log()), Some(view));
}
