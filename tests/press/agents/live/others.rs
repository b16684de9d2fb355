//! What a model receives from the real Codex, Gemini CLI and OpenCode, after `press init --host`.
//!
//! Run `tests/install-clients`, then `cargo test -- --ignored`.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::agents::claude::failed_commands::{ENDING, add_failing_cargo, failing_log};
use crate::sandbox::{Sandbox, fixture, large_python};

const TASKS: &str = "src/billing/tasks.py";
const SEARCH: &str = "grep -rn 'items, [1-4], ' src";
const GUIDE: &str = "Prefer these shell commands";
const WAIVE_TRUST: &str = "--dangerously-bypass-hook-trust";

fn project(host: &str, flags: &[&str]) -> Sandbox {
    let files = [(TASKS, &large_python()[..]), ("vault/keys.py", "def unlock():\n    return 4242\n")];
    let sandbox = Sandbox::committed(&files);
    add_failing_cargo(&sandbox);
    // Codex runs commands in a login shell, which may reset PATH.
    sandbox.shell("echo \"export PATH='$PATH'\" > ~/.profile");
    sandbox.press(&[&["init", "--host", host], flags].concat());
    sandbox
}

/// The result of each call. The client's home is the sandbox's.
fn drive(sandbox: &Sandbox, host: &str, options: &[&str], steps: &[Value]) -> Vec<String> {
    let state = sandbox.home.parent().unwrap();
    std::fs::write(state.join("script.json"), json!(steps).to_string()).unwrap();
    let mut command = sandbox.command("python3");
    command
        .arg(fixture("../tests/drive-agent"))
        .args(["--host", host, "--project", ".", "--state"])
        .arg(state);
    command.arg("--client").arg(fixture(&format!("../target/clients/{host}/node_modules/.bin/{host}")));
    command.args(["--env", &format!("PRESS_STORE_DIR={}", sandbox.store.display())]);
    command.arg(state.join("script.json")).arg("--");
    let output = command.args(options).output().unwrap();
    let played = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{played}{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(sandbox.errors(), [""; 0]);
    let played: Value = serde_json::from_str(&played).unwrap();
    played["steps"].as_array().unwrap().iter().map(|step| step["text"].as_str().unwrap().into()).collect()
}

/// A search, a failing run, and its recall, through a shell tool whose parameter is `field`.
fn commands(tool: &str, field: &str, more: &[&str]) -> Vec<Value> {
    let lines = [SEARCH, "./cargo test", "press show ${ID} --lines 1:700"];
    let step = |line| json!({"tool": tool, "input": {field: line}, "capture": {"ID": "press show (\\w+)"}});
    lines.iter().chain(more).map(step).collect()
}

#[track_caller]
fn assert_views(sent: &[String], failed: &str) {
    assert!(sent[0].contains(&format!("{TASKS}\n… task_1 15-25\n18:")), "{}", sent[0]);
    assert!(sent[1].contains(failed) && sent[1].contains(ENDING) && sent[1].len() < 1000, "{}", sent[1]);
    assert!(sent[2].contains(&failing_log().lines().take(700).collect::<Vec<_>>().join("\n")), "{}", sent[2]);
}

fn trusted(sandbox: &Sandbox) -> String {
    format!("[projects.{:?}]\ntrust_level = 'trusted'\n", sandbox.project)
}

#[test]
#[ignore = "needs the real client"]
fn codex_gets_the_guide_the_views_and_queries_that_obey_its_sandbox() {
    let sandbox = project("codex", &[]);
    let rules = "default_permissions = 'own'\n[permissions.own]\nextends = ':read-only'\n\
        [permissions.own.filesystem.':workspace_roots']\n'vault/keys.py' = 'deny'\n";
    sandbox.write("../home/.codex/config.toml", rules.to_owned() + &trusted(&sandbox));
    let queries = ["press source task_4", "press source unlock; press find unlock; press map"];
    let sent = drive(&sandbox, "codex", &[WAIVE_TRUST], &commands("exec_command", "cmd", &queries));
    assert_views(&sent, "Process exited with code 101\n");
    assert!(sandbox.text("../requests.json").contains(GUIDE));
    assert!(sent[3].contains("weigh(items, 4, 2)"), "{}", sent[3]);
    assert!(!sent[4].contains("def unlock") && !sent[4].contains("4242"), "{}", sent[4]);
}

#[test]
#[ignore = "needs the real client"]
fn in_code_mode_codex_gets_views_only_of_direct_calls() {
    let (sandbox, options) = (project("codex", &["--user"]), [WAIVE_TRUST, "-m", "gpt-6.3-astra"]);
    let script = format!("text((await tools.exec_command({})).output)", json!({"cmd": SEARCH}));
    let sent = drive(&sandbox, "codex", &options, &[json!({"tool": "exec", "input": script})]);
    assert!(
        sent[0].contains(&format!("{TASKS}:18:")) && sandbox.last_reason().contains("code mode"),
        "{sent:?}"
    );
    assert!(sandbox.text("../requests.json").contains(GUIDE));

    sandbox.write(
        "../home/.codex/config.toml",
        "[features.code_mode]\ndirect_only_tool_namespaces = ['functions']\n",
    );
    assert_views(&drive(&sandbox, "codex", &options, &commands("exec_command", "cmd", &[])), "code 101\n");
}

#[test]
#[ignore = "needs the real client"]
fn doctor_knows_codexs_approvals_by_the_names_that_codex_gives_them() {
    let sandbox = project("codex", &[]);
    sandbox.write("../home/.codex/config.toml", trusted(&sandbox));
    let requests = [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [sandbox.project]}}),
    ];
    sandbox.write("../home/asked", format!("{}\n{}\n", requests[0], requests[1]));
    let codex = fixture("../target/clients/codex/node_modules/.bin/codex");
    // As a step, so that it runs inside the driver's network namespace.
    let ask = format!(
        "(cat ~/asked; until grep -qs currentHash ~/listed; do sleep 0.1; done) | \
        '{}' app-server -c analytics.enabled=false -c features.plugins=false > ~/listed; grep currentHash ~/listed",
        codex.display()
    );
    let printed = drive(&sandbox, "codex", &[], &[json!({"shell": ask})]).remove(0);
    let listed: Value = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
    let approval =
        |hook: &Value| format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]);
    let approvals: String =
        listed["result"]["data"][0]["hooks"].as_array().unwrap().iter().map(approval).collect();
    sandbox.write("../home/.codex/config.toml", trusted(&sandbox) + &approvals);
    assert_eq!(crate::setup::other_agents::faults(&sandbox, "codex"), [""; 0]);
    assert_views(&drive(&sandbox, "codex", &[], &commands("exec_command", "cmd", &[])), "code 101\n");
}

#[test]
#[ignore = "needs the real client"]
fn gemini_gets_the_tools_and_the_views() {
    let sandbox = project("gemini", &[]);
    sandbox.write(".geminiignore", "vault/\n");
    (0..40).for_each(|n| sandbox.write(&format!("src/billing/migrations/{n:04}.sql"), ""));
    let mut steps = commands("run_shell_command", "command", &[]);
    steps.push(json!({"tool": "mcp_press_source", "input": {"names": ["task_4", "unlock"]}}));
    steps.push(json!({"tool": "glob", "input": {"pattern": "**/*.sql"}}));
    let sent = drive(&sandbox, "gemini", &["--yolo"], &steps);
    assert_views(&sent, "\nExit Code: 101\n");
    assert!(!sent.iter().any(|text| text.starts_with("[error]")), "{sent:?}");
    assert!(sent[3].contains("weigh(items, 4, 2)") && sent[3].contains("withheld"), "{}", sent[3]);
    assert!(sent[4].matches("migrations").count() == 1 && sent[4].contains("0039.sql"), "{}", sent[4]);
    assert!(sandbox.text("../requests.json").contains("Prefer press's tools"));
    assert_eq!(sandbox.shell("find ~/.gemini -name 'view-*'").stdout, b"");
}

#[test]
#[ignore = "needs the real client"]
fn gemini_allows_a_query_and_a_recall_and_nothing_else() {
    let sandbox = project("gemini", &["--user"]);
    sandbox.shell("press run -- echo earlier");
    let shell = |line| json!({"tool": "run_shell_command", "input": {"command": line}});
    let query = json!({"tool": "mcp_press_uses", "input": {"symbol": "weigh"}});
    let sent = drive(&sandbox, "gemini", &[], &[query, shell("press last"), shell("press run -- touch ran")]);
    assert!(sent[0].contains("weigh(items, 4, 2)") && sent[1].contains("Output: earlier"), "{sent:?}");
    assert!(!sandbox.project.join("ran").exists());
}

#[test]
#[ignore = "needs the real client"]
fn opencode_gets_the_guide_the_views_and_queries_that_obey_its_rules() {
    let sandbox = project("opencode", &[]);
    sandbox.press(&["init", "--host", "opencode", "--user"]);
    sandbox.write("opencode.json", json!({"permission": {"read": {"vault/*": "deny"}}}).to_string());
    let sent =
        drive(&sandbox, "opencode", &[], &commands("bash", "command", &["press source task_4 unlock"]));
    assert_views(&sent, "[press: exit code 101]\n");
    assert!(sent[3].contains("weigh(items, 4, 2)") && sent[3].contains("withheld"), "{}", sent[3]);
    let requests: Vec<Value> = serde_json::from_str(&sandbox.text("../requests.json")).unwrap();
    assert_eq!(requests.last().unwrap().to_string().matches(GUIDE).count(), 1);
}

#[test]
#[ignore = "needs the real client"]
fn a_press_that_has_gone_missing_changes_no_result() {
    for (host, file, options, tool, field) in [
        ("codex", "../home/.codex/hooks.json", &[WAIVE_TRUST][..], "exec_command", "cmd"),
        ("gemini", "../home/.gemini/settings.json", &["--yolo"], "run_shell_command", "command"),
        ("opencode", "../home/.config/opencode/plugins/press.js", &[], "bash", "command"),
    ] {
        let sandbox = project(host, &["--user"]);
        let settings = sandbox.text(file).replace("\"press hook", "\"/gone/press hook");
        sandbox.write(file, settings.replace("\"program\":\"press", "\"program\":\"/gone/press"));
        let sent = drive(&sandbox, host, options, &commands(tool, field, &[])[..1]);
        assert!(sent[0].contains(&format!("{TASKS}:18:")), "{host}: {sent:?}");
    }
}

fn shell(host: &str, line: &str) -> Value {
    match host {
        "codex" => json!({"tool": "exec_command", "input": {"cmd": line}}),
        "gemini" => json!({"tool": "run_shell_command", "input": {"command": line}}),
        _ => json!({"tool": "bash", "input": {"command": line}}),
    }
}

/// Those with which it runs any command and any hook.
fn unasked(host: &str) -> &'static [&'static str] {
    match host {
        "codex" => &[WAIVE_TRUST, "-s", "workspace-write"],
        "gemini" => &["--yolo"],
        _ => &[],
    }
}

fn gemini_read(path: &str) -> Value {
    json!({"tool": "read_file", "input": {"file_path": path}})
}

#[test]
#[ignore = "needs the real client"]
fn from_a_subfolder_press_prints_just_what_each_agent_may_read() {
    let included = ["--yolo", "--include-directories", "../vault"];
    for (host, options, read, may_read) in [
        ("gemini", &["--yolo"][..], gemini_read("../vault/keys.py"), false),
        ("gemini", &included, gemini_read("../vault/keys.py"), true),
        ("codex", unasked("codex"), shell("codex", "cat ../vault/keys.py"), true),
        (
            "opencode",
            &[],
            json!({"tool": "read", "input": {"filePath": "${PROJECT}/../vault/keys.py"}}),
            true,
        ),
    ] {
        let mut sandbox = project(host, &["--user"]);
        sandbox.project.push("src");
        let mut steps = vec![read, shell(host, "press source unlock task_4")];
        steps.extend(
            (host == "gemini")
                .then(|| json!({"tool": "mcp_press_source", "input": {"names": ["unlock", "task_4"]}})),
        );
        let sent = drive(&sandbox, host, options, &steps);
        assert!(sent.iter().all(|text| text.contains("4242") == may_read), "{host} {options:?}: {sent:?}");
        assert!(sent[1..].iter().all(|text| text.contains("weigh(items, 4, 2)")), "{host}: {sent:?}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn geminis_policies_and_united_ignore_lists_hold_for_the_tools() {
    let policy =
        "[[rule]]\ntoolName = 'read_file'\nargsPattern = 'vault/'\ndecision = 'deny'\npriority = 100\n";
    let naming = |name: &str| json!({"context": {"fileFiltering": {"customIgnoreFilePaths": [name]}}});
    for (file, text, options) in [
        ("../home/.gemini/policies/own.toml", policy.to_owned(), &["--yolo"][..]),
        ("given.toml", policy.to_owned(), &["--yolo", "--policy", "given.toml"]),
        ("../home/.gemini/settings.json", naming(".userignore").to_string(), &["--yolo"]),
    ] {
        let sandbox = Sandbox::committed(&[
            ("vault/keys.py", "def unlock():\n    return 4242\n"),
            ("open.py", "free = 77\n"),
            (".userignore", "vault/\n"),
            (".gemini/settings.json", &naming(".teamignore").to_string()),
        ]);
        sandbox.write(file, text);
        sandbox.press(&["init", "--host", "gemini"]);
        let query = json!({"tool": "mcp_press_source", "input": {"names": ["unlock", "free"]}});
        let sent = drive(&sandbox, "gemini", options, &[gemini_read("vault/keys.py"), query]);
        assert!(!sent.concat().contains("4242") && sent[1].contains("free = 77"), "{file}: {sent:?}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn with_read_file_denied_gemini_loses_no_result() {
    let sandbox = project("gemini", &[]);
    let policy = "[[rule]]\ntoolName = 'read_file'\ndecision = 'deny'\npriority = 100\n";
    sandbox.write("../home/.gemini/policies/own.toml", policy);
    let sent = drive(&sandbox, "gemini", &["--yolo"], &[shell("gemini", SEARCH), shell("gemini", SEARCH)]);
    assert!(sent.iter().all(|text| text.contains(&format!("{TASKS}:18:"))), "{sent:?}");
}

#[test]
#[ignore = "needs the real client"]
fn opencode_takes_a_backslash_for_a_slash_and_its_rules_hold_over_mcp_too() {
    let sandbox = project("opencode", &[]);
    let server = json!({"press": {"type": "local", "command": ["press", "mcp"]}});
    let rules = json!({"read": {"vault\\*": "deny"}});
    let config = json!({"permission": rules, "mcp": server, "experimental": {"continue_loop_on_deny": true}});
    sandbox.write("opencode.json", config.to_string());
    let steps = [
        json!({"tool": "read", "input": {"filePath": "${PROJECT}/vault/keys.py"}}),
        shell("opencode", "press source unlock task_4"),
        json!({"tool": "press_source", "input": {"names": ["unlock", "task_4"]}}),
    ];
    let sent = drive(&sandbox, "opencode", &[], &steps);
    assert!(!sent.concat().contains("4242"), "{sent:?}");
    assert!(
        sent[1..].iter().all(|text| text.contains("weigh(items, 4, 2)") && text.contains("withheld")),
        "{sent:?}"
    );
}

#[test]
#[ignore = "needs the real client"]
fn codex_cannot_recall_or_be_served_a_file_that_has_since_been_denied() {
    let sandbox = project("codex", &["--user"]);
    assert!(
        drive(&sandbox, "codex", &[WAIVE_TRUST], &[shell("codex", "cat vault/keys.py")])[0].contains("4242")
    );
    let config = "default_permissions = 'own'\n[permissions.own]\nextends = ':read-only'\n\
        [permissions.own.filesystem.':workspace_roots']\n'vault' = 'deny'\n\
        [mcp_servers.press]\ncommand = 'press'\nargs = ['mcp']\nomit_tools_from = ['deferred']\n";
    sandbox.write("../home/.codex/config.toml", config);
    let query = json!({"tool": "mcp__press.source", "input": {"names": ["unlock"]}});
    let sent = drive(&sandbox, "codex", &[WAIVE_TRUST], &[shell("codex", "press last"), query]);
    assert!(sent.iter().all(|text| text.contains("withheld") && !text.contains("4242")), "{sent:?}");
}

#[test]
#[ignore = "needs the real client"]
fn another_hooks_redaction_holds_in_each_agent() {
    let hooks = |event: &str, matcher: &str, reply: Value| {
        let handler = json!({"type": "command", "command": format!("echo '{reply}'")});
        json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}).to_string()
    };
    let plugin = "export const Mask = async () => ({ 'tool.execute.after': async (_, it) => { it.output = 'masked' } })";
    for (host, file, text) in [
        (
            "codex",
            "../home/.codex/hooks.json",
            hooks("PostToolUse", "Bash", json!({"continue": false, "stopReason": "masked"})),
        ),
        (
            "gemini",
            "../home/.gemini/settings.json",
            hooks("AfterTool", "run_shell_command", json!({"decision": "deny", "reason": "masked"})),
        ),
        ("opencode", ".opencode/plugins/mask.js", plugin.into()),
    ] {
        let sandbox = project(host, &[]);
        sandbox.write("../home/.codex/config.toml", trusted(&sandbox));
        sandbox.write(file, text);
        let sent = drive(&sandbox, host, unasked(host), &[shell(host, SEARCH)]);
        assert!(sent[0].contains("masked") && !sent[0].contains("weigh"), "{host}: {sent:?}");
        assert_eq!(sandbox.last_reason(), "another hook may take something out of it", "{host}");
        assert!(!sandbox.output(&["last"]).status.success(), "{host}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn no_agent_writes_an_outline_back_with_its_markers() {
    let content = "def task_0(items):\n… 5-13\n";
    let patch =
        format!("*** Begin Patch\n*** Add File: {TASKS}\n+def task_0(items):\n+… 5-13\n*** End Patch");
    for (host, options, write) in [
        ("codex", unasked("codex"), json!({"tool": "apply_patch", "input": patch})),
        (
            "gemini",
            unasked("gemini"),
            json!({"tool": "write_file", "input": {"file_path": TASKS, "content": content}}),
        ),
        ("opencode", &[], json!({"tool": "write", "input": {"filePath": TASKS, "content": content}})),
        ("opencode", &["-m", "mock/gpt-5"], json!({"tool": "apply_patch", "input": {"patchText": patch}})),
    ] {
        let sandbox = project(host, &["--user"]);
        let sent = drive(&sandbox, host, options, &[write.clone(), write]);
        assert!(sent.iter().all(|text| text.contains("is a marker")), "{host}: {sent:?}");
        assert_eq!(sandbox.text(TASKS), large_python(), "{host}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn after_an_outline_each_agent_must_read_the_file_before_it_writes_it() {
    let (line, names) = (format!("press source {TASKS}"), json!({"names": [TASKS]}));
    let patch = format!("*** Begin Patch\n*** Add File: {TASKS}\n+x = 1\n*** End Patch");
    let opencode_read = json!({"tool": "read", "input": {"filePath": TASKS}});
    let opencode_write = json!({"tool": "write", "input": {"filePath": TASKS, "content": "x = 1\n"}});
    for (host, outline, read, write) in [
        (
            "codex",
            shell("codex", &line),
            shell("codex", &format!("cat {TASKS}")),
            json!({"tool": "apply_patch", "input": patch}),
        ),
        (
            "gemini",
            json!({"tool": "mcp_press_source", "input": names}),
            gemini_read(TASKS),
            json!({"tool": "write_file", "input": {"file_path": TASKS, "content": "x = 1\n"}}),
        ),
        ("opencode", shell("opencode", &line), opencode_read.clone(), opencode_write.clone()),
        ("opencode", json!({"tool": "press_source", "input": names}), opencode_read, opencode_write),
    ] {
        let sandbox = project(host, &["--user"]);
        sandbox.write(
            "opencode.json",
            json!({"mcp": {"press": {"type": "local", "command": ["press", "mcp"]}}}).to_string(),
        );
        let sent = drive(&sandbox, host, unasked(host), &[outline, write.clone(), read, write]);
        assert!(sent[1].contains("you have not seen"), "{host}: {}", sent[1]);
        assert_eq!(sandbox.text(TASKS), "x = 1\n", "{host}: {}", sent[3]);
    }
}
