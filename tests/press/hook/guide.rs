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
    Code: Python.
    This project is indexed, always up to date. Prefer these shell commands to cat, sed, grep and file reads:
    press source X...: exact source and callers. X is name, Type.name, package.name, path, path:A-B,C-D, URL or stack frame. Ask for many at once. Copy from it to edit; if edits need a read first, read just those lines.
    press explore 'TEXT': source that best fits a description or issue.
    press uses NAME: each statement with a name or phrase (whole words), wherever git grep looks.
    press impact: what your changes reach, and tests to run.
    ");
    assert!(tokens(&text) <= 170);
}

#[test]
fn the_note_names_the_languages_and_folders_that_may_be_read() {
    let overview = |paths: &[&str]| {
        let sandbox =
            Sandbox::with(&paths.iter().map(|path| (*path, "")).collect::<Vec<_>>()).set("PRESS_GUIDE", "1");
        sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(./private/**)"]}}"#);
        let text = note(&sandbox, "SessionStart").unwrap();
        assert!(tokens(&text) <= 170, "{text}");
        text.lines().next().unwrap().to_owned()
    };
    let packages =
        ["packages/core/a.ts", "packages/core/b.tsx", "packages/cli/c.js", "e2e/a.ts", "docs/conf.py"];
    assert_eq!(overview(&packages), "Code: TypeScript, JavaScript in packages/{core,cli}/; tests in e2e/.");
    assert_eq!(
        overview(&["app/a.rb", "lib/b.rb", "private/c.go", "run this; now/d.rb"]),
        "Code: Ruby in app/, lib/."
    );
    assert_eq!(overview(&[&format!("{}a.java", "very_long_name/".repeat(30))]), "Code: Java.");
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
    assert_eq!(note(&Sandbox::with(&[("a.zig", "")]).set("PRESS_GUIDE", "1"), "SessionStart"), None);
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
