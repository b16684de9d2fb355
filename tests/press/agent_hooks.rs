//! `press hook --host`, with the payloads that each client was seen to send.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::failures::{ENDING, failing_log};
use crate::sandbox::{Sandbox, id_in, pip_log};

fn hook(sandbox: &Sandbox, host: &str, mut payload: Value) -> Option<Value> {
    payload["cwd"] = json!(sandbox.project);
    let output =
        sandbox.start(&["hook", "--host", host], payload.to_string().as_bytes()).wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    (!output.stdout.is_empty()).then(|| serde_json::from_slice(&output.stdout).unwrap())
}

/// The transcript says that `call_1` exited with 3, and so did `exec-1`.
fn codex(sandbox: &Sandbox, id: &str, command: &str, output: &str) -> Option<String> {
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
    assert_eq!(sandbox.last_reason(), "the host would cut or alter the view");
}

fn gemini_payload(sandbox: &Sandbox, tool: &str, input: Value, result: &str) -> Value {
    json!({
        "hook_event_name": "AfterTool", "transcript_path": sandbox.home.join(".gemini/tmp/p/chats/session.jsonl"),
        "tool_name": tool, "tool_input": input, "tool_response": {"llmContent": result},
    })
}

/// The text of the file that the host is told to read, which is then deleted.
fn gemini(sandbox: &Sandbox, command: &str, output: &str, fields: &str) -> Option<String> {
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
        assert_eq!(sandbox.last_reason(), "the host would cut or alter the view");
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
        let result = json!({"output": &failing_log()[20_000..], "metadata": metadata});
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
    assert!(source(Sandbox::with(&files).set("GEMINI_CLI", "1")).contains("withheld"));
    assert!(source(opencode(json!([rule("vault/*", "ask"), rule("*", "allow")]))).contains("return 42"));
    assert!(source(opencode(json!([rule("*", "allow"), rule("vault/*", "ask")]))).contains("withheld"));
    assert!(source(opencode(Value::Null)).contains("nothing is shown"));
}
