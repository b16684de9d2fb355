//! The note that tells the agent of the queries.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Sandbox, pip_log, tokens};

fn note(sandbox: &Sandbox, event: &str) -> Option<String> {
    let reply = sandbox.hook(event, json!({"source": "startup"}))?;
    assert_eq!(reply["hookEventName"], event);
    Some(reply["additionalContext"].as_str().unwrap().to_owned())
}

fn guided() -> Sandbox {
    Sandbox::with(&[("a.py", "")]).set("PRESS_GUIDE", "1")
}

#[test]
fn the_note_is_short_and_names_the_queries() {
    let text = note(&guided(), "SessionStart").unwrap();
    assert_snapshot!(text, @r"
    This project is indexed, always up to date. Prefer these shell commands to file reads and grep:
    press source NAME... [-n]: exact source and callers (name, Type.name, package.name, path:A-B, path:heading; a path gives its skeleton). Ask for many at once. You can edit from it.
    press explore WORDS...: source that best fits a description.
    press uses NAME: every use, or any literal text, in all files that git grep searches.
    press impact: what your changes reach, and tests to run.
    ");
    assert!(tokens(&text) <= 120);
}

#[test]
fn a_subagent_gets_the_same_note() {
    let sandbox = guided();
    assert_eq!(note(&sandbox, "SubagentStart").unwrap(), note(&sandbox, "SessionStart").unwrap());
}

#[test]
fn there_is_no_note_unless_it_is_on() {
    assert_eq!(note(&Sandbox::with(&[("a.py", "")]), "SessionStart"), None);
    assert_eq!(note(&guided().set("PRESS", "0"), "SessionStart"), None);
}

#[test]
fn there_is_no_note_without_code_that_press_indexes() {
    assert_eq!(note(&Sandbox::with(&[("a.swift", "")]).set("PRESS_GUIDE", "1"), "SessionStart"), None);
}

#[test]
fn the_note_is_a_cost_and_what_is_served_is_no_saving() {
    let sandbox = guided();
    note(&sandbox, "SessionStart").unwrap();
    for line in
        ["press source build", "pip install x; press uses last | head -200", "cd . && press explore install"]
    {
        assert_eq!(sandbox.bash(line, &pip_log()), None, "{line}");
    }

    let total = &sandbox.rows(&["stats", "--json"])[0];
    let cost = total["guide_tokens"].as_i64().unwrap();
    assert!(cost > 80, "{total}");
    assert_eq!(total["net_tokens"], -cost);
    assert_eq!(total["served"], 3);
    assert_eq!(total["served_tokens"], total["result_tokens"]);
    assert!(sandbox.press(&["stats"]).contains("in 3 calls. What that saved cannot be known"));
}
