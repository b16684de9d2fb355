//! The note at the end of a turn whose edits have left a use behind.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Sandbox, numbered};

fn project() -> Sandbox {
    Sandbox::with(&[
        ("mail.py", "def send(to):\n    return 1\n"),
        ("job.py", "from mail import send\nsend('a')\nsend('b')\n"),
    ])
}

fn edit(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let original = sandbox.text(path);
    sandbox.change_text(path, old, new);
    let input = json!({"file_path": sandbox.project.join(path), "old_string": old, "new_string": new});
    assert_eq!(sandbox.result("Edit", input, json!({"originalFile": original})), None);
}

fn note(sandbox: &Sandbox) -> Option<String> {
    let reply = sandbox.hook("PostToolBatch", json!({"tool_calls": []}));
    assert_eq!(sandbox.errors(), [""; 0]);
    Some(reply?["additionalContext"].as_str()?.to_owned())
}

#[test]
fn it_is_said_once_and_only_of_what_the_whole_turn_left() {
    let sandbox = project();
    edit(&sandbox, "mail.py", "(to)", "(to, retries)");
    edit(&sandbox, "mail.py", "return 1", "return retries");
    edit(&sandbox, "job.py", "'a'", "'a', 2");
    assert_snapshot!(note(&sandbox).unwrap(), @r"
    [press: after this turn's edits, these uses no longer fit]
    send needs an argument for retries: job.py:3
    ");
    edit(&sandbox, "mail.py", "return retries", "return 2");
    assert_eq!(note(&sandbox), None);
}

#[test]
fn the_old_text_is_gone_when_the_turn_ends() {
    let sandbox = project();
    edit(&sandbox, "mail.py", "return 1", "return 2");
    assert!(sandbox.is_stored("return 1"));
    assert_eq!(note(&sandbox), None);
    assert!(!sandbox.is_stored("return 1"));
}

#[test]
fn it_waits_for_no_build() {
    let sandbox = project();
    for path in numbered(0..100, "part#.py\n").lines() {
        sandbox.write(path, "x = 1\n");
    }
    edit(&sandbox, "mail.py", "(to)", "(to, retries)");
    assert_eq!(note(&sandbox), None);
    sandbox.press(&["build"]);
    edit(&sandbox, "mail.py", "def send", "def post");
    assert_snapshot!(note(&sandbox).unwrap(), @r"
    [press: after this turn's edits, these uses no longer fit]
    send is gone: job.py:1
    ");
}

#[test]
fn it_names_no_file_that_may_not_be_read() {
    let sandbox = project();
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(./job.py)"]}}"#);
    edit(&sandbox, "mail.py", "(to)", "(to, retries)");
    assert_eq!(note(&sandbox), None);
}
