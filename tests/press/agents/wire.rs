//! `press hook --host`, with the payloads that each client was seen to send.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::agents::claude::failed_commands::{ENDING, failing_log};
use crate::sandbox::{Sandbox, id_in, pip_log};

pub fn hook(sandbox: &Sandbox, host: &str, mut payload: Value) -> Option<Value> {
    payload["cwd"] = json!(sandbox.project);
    let output =
        sandbox.start(&["hook", "--host", host], payload.to_string().as_bytes()).wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    (!output.stdout.is_empty()).then(|| serde_json::from_slice(&output.stdout).unwrap())
}

/// The transcript says that `call_1` exited with 3, and so did `exec-1`.
pub fn codex(sandbox: &Sandbox, id: &str, command: &str, output: &str) -> Option<String> {
    let row =
        |id, code| json!({"payload": {"type": "item_completed", "item": {"id": id, "exit_code": code}}});
    sandbox.write(
        "../home/rollout.jsonl",
        format!("{}\n{}\n{}\n", row("call_1", 3), row("exec-1", 3), row("call_12", 0)),
    );
    let payload = json!({
        "hook_event_name": "PostToolUse", "transcript_path": sandbox.home.join("rollout.jsonl"), "tool_name": "Bash",
        "tool_use_id": id, "tool_input": {"command": command}, "tool_response": output,
    });
    hook(sandbox, "codex", payload).map(|reply| reply["stopReason"].as_str().unwrap().into())
}

#[test]
fn codex_gets_the_exit_status_or_no_replacement() {
    let sandbox = Sandbox::new();
    let view = codex(&sandbox, "call_1", "pip install x", &pip_log()).unwrap();
    assert!(view.starts_with("Process exited with code 3\nOutput:\n… 80 lines"), "{view}");
    for (id, reason) in [("call_2", "exit status is not known"), ("exec-1", "code mode")] {
        assert_eq!(codex(&sandbox, id, "pip install x", &pip_log()), None);
        assert!(sandbox.last_reason().contains(reason));
    }
}

#[test]
fn a_view_that_codex_would_cut_is_not_sent() {
    let sandbox = Sandbox::new();
    let hits: String =
        (1..700).map(|n| format!("src/billing/tasks.py:{n}:    total += weigh({n})\n")).collect();
    assert_eq!(codex(&sandbox, "call_1", "grep -rn total src", &hits), None);
    assert_eq!(sandbox.last_reason(), "the agent would cut or alter the view");
}

fn gemini_payload(sandbox: &Sandbox, tool: &str, input: Value, result: &str) -> Value {
    json!({
        "hook_event_name": "AfterTool", "transcript_path": sandbox.home.join(".gemini/tmp/p/chats/session.jsonl"),
        "tool_name": tool, "tool_input": input, "tool_response": {"llmContent": result},
    })
}

/// The text of the file that the host is told to read, which is then deleted.
pub fn gemini(sandbox: &Sandbox, command: &str, output: &str, fields: &str) -> Option<String> {
    let result = format!(
        "<untrusted_context source=\"shell_remote\">\nOutput: {output}\n{fields}\n</untrusted_context>"
    );
    let mut reply = hook(
        sandbox,
        "gemini",
        gemini_payload(sandbox, "run_shell_command", json!({"command": command}), &result),
    )?;
    let input = reply["hookSpecificOutput"]["tailToolCallRequest"]["args"].take();
    let file = Path::new(input["file_path"].as_str().unwrap());
    let (view, mut read) =
        (fs::read_to_string(file).unwrap(), gemini_payload(sandbox, "read_file", input.clone(), ""));
    read["original_request_name"] = "run_shell_command".into();
    assert!(hook(sandbox, "gemini", read).is_none() && !file.exists());
    Some(view)
}

#[test]
fn gemini_gets_the_hosts_own_lines_around_the_view() {
    let (sandbox, fields) = (Sandbox::new(), "Exit Code: 3\nProcess Group PGID: 77");
    let view = gemini(&sandbox, "pip install x", &pip_log(), fields).unwrap();
    assert!(view.starts_with("<untrusted_context source=\"shell_remote\">\nOutput: … 80 lines"), "{view}");
    assert!(view.ends_with(&format!("]\n{fields}\n</untrusted_context>")), "{view}");
    assert_eq!(sandbox.press(&["show", id_in(&view)]), pip_log());
    assert_eq!(gemini(&sandbox, "pip install x", &pip_log(), "Signal: 9\nProcess Group PGID: 77"), None);
}

#[test]
fn a_view_that_geminis_read_would_alter_is_not_sent() {
    let sandbox = Sandbox::new();
    for line in ["word ".repeat(500), "a\r\nb".into()] {
        assert_eq!(
            gemini(&sandbox, "pip install x", &format!("{}\nERROR: {line}", pip_log()), "Exit Code: 1"),
            None
        );
        assert_eq!(sandbox.last_reason(), "the agent would cut or alter the view");
    }
}

#[test]
fn only_its_own_views_are_deleted_after_a_read() {
    let sandbox = Sandbox::with(&[("a.py", "x = 1\n")]);
    let mut read =
        gemini_payload(&sandbox, "read_file", json!({"file_path": sandbox.project.join("a.py")}), "x = 1");
    read["original_request_name"] = "run_shell_command".into();
    assert!(hook(&sandbox, "gemini", read).is_none() && sandbox.project.join("a.py").exists());
}

#[test]
fn opencode_gets_a_view_of_all_that_it_saved_but_none_after_a_timeout() {
    let sandbox = Sandbox::with(&[("../home/saved", &failing_log())]);
    let result = |exit: Value| {
        let metadata = json!({"exit": exit, "truncated": true, "outputPath": sandbox.home.join("saved")});
        let result = json!({"output": &failing_log()[25_000..], "metadata": metadata});
        hook(
            &sandbox,
            "opencode",
            json!({"event": "result", "tool": "bash", "args": {"command": "cargo test"}, "result": result}),
        )
    };
    let view = result(101.into()).unwrap()["text"].as_str().unwrap().to_owned();
    assert!(
        view.starts_with("[press: exit code 101]\n") && view.contains(ENDING) && view.len() < 1000,
        "{view}"
    );
    assert_eq!(sandbox.press(&["show", id_in(&view)]), failing_log());
    assert_eq!(result(Value::Null), None);
}

#[test]
fn a_bad_payload_or_host_is_logged_and_blocks_nothing() {
    let sandbox = Sandbox::new();
    assert!(
        ["codex", "gemini", "opencode", "cursor"]
            .iter()
            .all(|host| hook(&sandbox, host, json!({})).is_none())
    );
    let errors = sandbox.errors();
    assert!(
        errors[..3].iter().all(|it| it.starts_with("bad payload")) && errors[3].contains("--host cursor")
    );
}

#[test]
fn the_queries_obey_each_agents_own_read_rules() {
    let files = [("vault/keys.py", "def unlock():\n    return 42\n"), (".geminiignore", "vault/\n")];
    let rule = |pattern, action| json!({"permission": "read", "pattern": pattern, "action": action});
    let opencode = |rules: Value| {
        let sandbox = Sandbox::with(&files).set("OPENCODE", "1");
        let given = json!({"worktree": sandbox.project, "rules": rules});
        sandbox.set("PRESS_OPENCODE_RULES", &given.to_string())
    };
    let source =
        |sandbox: Sandbox| String::from_utf8(sandbox.shell("press source unlock 2>&1").stdout).unwrap();
    assert!(source(Sandbox::with(&files)).contains("return 42"));
    let further = r#"{"context": {"fileFiltering": {"customIgnoreFilePaths": [".aiignore"]}}}"#;
    for ignoring in [
        &[(".geminiignore", "  VAULT/\n")][..],
        &[("../.geminiignore", "keys.py")],
        &[(".aiignore", "vault/"), (".gemini/settings.json", further)],
    ] {
        let sandbox = Sandbox::with(&[&files[..1], ignoring].concat()).set("GEMINI_CLI", "1");
        assert!(source(sandbox).contains("withheld"), "{ignoring:?}");
    }
    assert!(source(opencode(json!([rule("vault/*", "ask"), rule("*", "allow")]))).contains("return 42"));
    assert!(source(opencode(json!([rule("*", "allow"), rule("vault/*", "ask")]))).contains("withheld"));
    assert!(source(opencode(Value::Null)).contains("nothing is shown"));
}

#[test]
fn codex_gets_a_view_of_the_middle_that_it_cut_or_is_told_that_it_is_gone() {
    let (sandbox, log) = (Sandbox::new(), failing_log());
    let cut = format!(
        "Warning: truncated output (original token count: 9999)\n\n{}…{}",
        &log[..9000],
        &log[30_000..]
    );
    let view = |kept: &str| {
        let item = json!({"id": "call_1", "exit_code": 101, "aggregated_output": kept});
        sandbox.write("../home/rollout.jsonl", json!({"payload": {"item": item}}).to_string());
        let payload = json!({
            "hook_event_name": "PostToolUse", "transcript_path": sandbox.home.join("rollout.jsonl"), "tool_name": "Bash",
            "tool_use_id": "call_1", "tool_input": {"command": "cargo test"}, "tool_response": cut,
        });
        hook(&sandbox, "codex", payload).unwrap()["stopReason"].as_str().unwrap().to_owned()
    };
    assert_eq!(sandbox.press(&["show", id_in(&view(&log))]), log);
    assert!(view("a\n... command output truncated for persistence ...\nb").ends_with("lacks it too]"));
}

#[test]
fn a_diff_becomes_its_contents_only_where_gemini_would_drop_most_of_it() {
    let diff = |lines: usize, line: &str| {
        let hunk = format!("@@ -0,0 +1,{} @@{}", lines / 2, format!("\n+{line}").repeat(lines / 2));
        ["a.py", "b.py"]
            .map(|it| format!("diff --git a/{it} b/{it}\n--- a/{it}\n+++ b/{it}\n{hunk}"))
            .join("\n")
    };
    let sent = |sandbox: &Sandbox, diff: &str| gemini(sandbox, "git diff", diff, "Process Group PGID: 7");
    let (sandbox, large) = (Sandbox::new(), diff(9000, "total += 1"));
    assert!(sent(&sandbox, &large).unwrap().contains("2 files +9000"));
    assert_eq!(sent(&sandbox, &diff(5000, "total += 1")), None);
    assert_eq!(sent(&sandbox, &diff(1000, &"汉字".repeat(18))), None);
    sandbox.write(".gemini/settings.json", r#"{"tools": {"truncateToolOutputThreshold": 200000}}"#);
    assert_eq!(sent(&sandbox, &large), None);
}

#[test]
fn after_a_view_that_gemini_did_not_read_its_session_gets_no_more() {
    let sandbox = Sandbox::new();
    let result = format!("<untrusted_context>\nOutput: {}\n</untrusted_context>", pip_log());
    let payload = gemini_payload(&sandbox, "run_shell_command", json!({"command": "pip install x"}), &result);
    assert!(hook(&sandbox, "gemini", payload.clone()).is_some());
    sandbox.shell("touch -t 202001010000 ~/.gemini/tmp/p/press/*");
    assert_eq!(hook(&sandbox, "gemini", payload), None);
}
