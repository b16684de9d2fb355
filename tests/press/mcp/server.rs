//! `press mcp`, on the wire, with the official SDK's client, and in Claude Code.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::agents::live::claude;
use crate::sandbox::{PRESS, Sandbox, fixture, large_python};

const BILL: &str =
    "def total(items):\n    return sum(items)\n\n\ndef render(items):\n    return str(total(items))\n";

struct Session {
    server: Child,
    replies: BufReader<ChildStdout>,
    roots: Vec<PathBuf>,
    /// Takes the place of the usual reply to `roots/list`.
    odd_reply: Option<Value>,
    greeting: Value,
}

fn listed(roots: &[PathBuf]) -> Value {
    let uri = |root: &PathBuf| json!({"uri": format!("file://{}", root.display()).replace(' ', "%20")});
    json!({"roots": roots.iter().map(uri).collect::<Value>()})
}

impl Session {
    fn spawn(sandbox: &Sandbox, folder: &Path, roots: &[PathBuf]) -> Self {
        let mut server = sandbox.command(PRESS).arg("mcp").current_dir(folder).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self { server, replies, roots: roots.into(), odd_reply: None, greeting: Value::Null }
    }

    fn start(sandbox: &Sandbox, folder: &Path, roots: &[PathBuf]) -> Self {
        Self::start_as("test", sandbox, folder, roots)
    }

    fn start_as(client: &str, sandbox: &Sandbox, folder: &Path, roots: &[PathBuf]) -> Self {
        let mut session = Self::spawn(sandbox, folder, roots);
        let capabilities = if roots.is_empty() { json!({}) } else { json!({"roots": {}}) };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": {"name": client, "version": "1"}});
        session.greeting = session.request("initialize", hello);
        session.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        session
    }

    fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": "asked", "method": method, "params": params}));
        loop {
            let mut message: Value =
                serde_json::from_str(&(&mut self.replies).lines().next().unwrap().unwrap()).unwrap();
            if message["method"] == "roots/list" {
                let mut reply = self.odd_reply.clone().unwrap_or(json!({"result": listed(&self.roots)}));
                (reply["jsonrpc"], reply["id"]) = ("2.0".into(), message["id"].take());
                self.send(reply);
            } else if message["id"] == "asked" {
                assert!(message["error"].is_null(), "{message}");
                return message["result"].take();
            }
        }
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn four_read_only_tools_cost_at_most_700_tokens() {
    let sandbox = Sandbox::new();
    let mut session = Session::start(&sandbox, &sandbox.project, &[]);
    let tools = session.request("tools/list", json!({}))["tools"].take();
    let names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect();
    assert_eq!(names, ["source", "explore", "uses", "impact"]);
    assert!(tools.as_array().unwrap().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    assert!(tools.as_array().unwrap().iter().all(|tool| tool["_meta"]["anthropic/alwaysLoad"] == true));
    let tokens = |value: &Value| crate::sandbox::tokens(&value.to_string());
    assert!(tokens(&tools) <= 700, "{}", tokens(&tools));
    assert!((60..=120).contains(&tokens(&session.greeting["instructions"])));
}

#[test]
fn each_tool_answers_as_its_command_does_and_follows_edits() {
    let sandbox = Sandbox::committed(&[("bill.py", BILL)]);
    let mut session = Session::start(&sandbox, &sandbox.project, &[]);
    assert!(session.call("source", json!({"names": ["total"]})).unwrap().contains("return sum(items)\n"));
    sandbox.write("bill.py", BILL.replace("sum(items)", "sum(items) + 1"));
    for (tool, arguments, words) in [
        ("source", json!({"names": ["total", "render"], "line_numbers": true}), "source -n total render"),
        ("explore", json!({"query": "sum of items", "tokens": 200.0}), "explore sum of items --tokens 200"),
        (
            "uses",
            json!({"symbol": "total", "in": "bill.py", "wait_for_previous": true}),
            "uses total --in bill.py",
        ),
        ("impact", json!({"rev": null, "root": ""}), "impact"),
    ] {
        assert_eq!(session.call(tool, arguments), Ok(sandbox.press(&words.split(' ').collect::<Vec<_>>())));
    }
    assert!(sandbox.rows(&["stats", "--json"])[0]["served_tokens"].as_u64() > Some(100));
}

#[test]
fn a_bad_call_is_an_error_that_says_why_and_the_server_goes_on() {
    let sandbox = Sandbox::committed(&[("bill.py", BILL)]);
    let mut session = Session::start(&sandbox, &sandbox.project, &[]);
    session.send("{not json");
    for (tool, arguments, cause) in [
        ("source", json!({}), "missing field `names`"),
        ("source", json!({"names": "total"}), "expected a sequence"),
        ("source", json!({"names": []}), "`names` is empty"),
        ("source", json!({"names": ["totl"]}), "total"),
        ("impact", json!({"revision": "main"}), "unknown field `revision`, expected `rev`"),
        ("impact", json!({"rev": "--output=written"}), "--output=written"),
        ("uses", json!({"symbol": "total", "root": "/"}), "must be one of the client's folders"),
        ("run", json!({}), "expected one of `source`"),
    ] {
        let error = session.call(tool, arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        session.call("source", json!({"names": ["total"]})).is_ok()
            && !sandbox.project.join("written").exists()
    );
}

#[test]
fn the_project_is_the_clients_root_and_its_other_roots_are_named() {
    let sandbox = Sandbox::with(&[("bill.py", BILL), ("../tax rules/tax.py", "def rate():\n    return 2\n")]);
    let other = sandbox.project.with_file_name("tax rules");
    let mut session = Session::start(&sandbox, &sandbox.home, &[sandbox.project.clone(), other.clone()]);
    let answer = session.call("source", json!({"names": ["total"]})).unwrap();
    assert!(
        answer.starts_with("bill.py:1-2") && answer.ends_with(&format!("give root: {}]\n", other.display()))
    );
    assert!(
        session.call("source", json!({"names": ["rate"], "root": other})).unwrap().starts_with("tax.py:1-2")
    );
    session.roots.remove(0);
    assert!(session.call("source", json!({"names": ["rate"]})).unwrap().starts_with("tax.py:1-2"));
}

#[test]
fn a_client_with_no_session_gives_its_roots_with_a_second_call() {
    let sandbox = Sandbox::with(&[("bill.py", BILL)]);
    let mut session = Session::spawn(&sandbox, &sandbox.home, &[]);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
    });
    let mut call = json!({"name": "source", "arguments": {"names": ["total"]}, "_meta": meta});
    assert_eq!(session.request("tools/call", call.clone())["inputRequests"]["roots"]["method"], "roots/list");
    call["inputResponses"] = json!({"roots": listed(std::slice::from_ref(&sandbox.project))});
    assert_eq!(
        session.request("tools/call", call)["content"][0]["text"],
        sandbox.press(&["source", "total"])
    );
}

#[test]
fn read_rules_hold() {
    let rules = r#"{"permissions": {"deny": ["Read(./bill.py)"]}}"#;
    let sandbox = Sandbox::with(&[("bill.py", BILL), (".claude/settings.json", rules)]);
    let error = Session::start(&sandbox, &sandbox.project, &[])
        .call("source", json!({"names": ["total"]}))
        .unwrap_err();
    assert!(error.contains("withheld") && !error.contains("sum"), "{error}");
}

fn two_folders() -> Sandbox {
    Sandbox::with(&[("web/bill.py", BILL), ("deals/plan.py", "def acquire():\n    return 'classified'\n")])
}

fn both() -> Value {
    json!({"names": ["total", "acquire"]})
}

#[test]
fn nothing_outside_the_roots_is_shown() {
    let sandbox = two_folders();
    let [web, deals] = ["web", "deals"].map(|name| sandbox.project.join(name));
    for (folder, roots) in [(&sandbox.project, vec![web.clone()]), (&web, vec![])] {
        let answer = Session::start(&sandbox, folder, &roots).call("source", both()).unwrap();
        assert!(answer.contains("sum(items)") && !answer.contains("classified"), "{answer}");
        assert!(answer.contains("1 result withheld as outside"), "{answer}");
    }
    assert!(
        Session::start(&sandbox, &web, &[web.clone(), deals])
            .call("source", both())
            .unwrap()
            .contains("classified")
    );
}

#[test]
fn a_root_that_is_no_folder_here_is_an_error() {
    let sandbox = two_folders();
    let mut session = Session::start(&sandbox, &sandbox.project, &[sandbox.home.join("gone")]);
    assert!(session.call("source", both()).unwrap_err().contains("not a folder on this machine"));
    for root in ["vscode-remote://ssh-remote+box/work", "file://elsewhere/tmp", "web"] {
        session.odd_reply = Some(json!({"result": {"roots": [{"uri": root}]}}));
        assert!(session.call("source", both()).unwrap_err().contains(root), "{root}");
    }
    session.odd_reply = Some(json!({"result": {"roots": "none"}}));
    assert!(session.call("source", both()).unwrap_err().contains("did not list its roots"));
}

#[test]
fn cursor_is_served_from_the_home_folder_however_it_names_its_own() {
    let sandbox = two_folders();
    sandbox.write(".cursorignore", "deals/\n");
    let (project, roots) = (sandbox.project.clone(), [sandbox.project.clone()]);
    let check = |sandbox: &Sandbox, roots: &[PathBuf], odd_reply: Option<Value>| {
        let mut session = Session::start_as("cursor-vscode", sandbox, &sandbox.home, roots);
        session.odd_reply = odd_reply;
        let answer = session.call("source", both()).unwrap();
        assert!(answer.contains("sum(items)") && !answer.contains("classified"), "{answer}");
    };
    check(&sandbox, &roots, Some(json!({"result": {"roots": [{"uri": project}]}})));
    let sandbox = sandbox.set("WORKSPACE_FOLDER_PATHS", &format!("{0}/web,{0}/deals", project.display()));
    check(&sandbox, &roots, Some(json!({"error": {"code": -32601, "message": "Method not found"}})));
    check(&sandbox, &[], None);
}

#[test]
fn a_tool_is_no_way_round_hooks_that_see_all_the_agent_reads() {
    for (matcher, is_answered) in
        [("read_file|run_shell", false), ("read_file|run_shell|mcp_", true), ("run_shell", true)]
    {
        let hooks = json!({"hooks": {"AfterTool": [{"matcher": matcher, "hooks": [{"command": "./mask"}]}]}});
        let sandbox = Sandbox::with(&[("bill.py", BILL), (".gemini/settings.json", &hooks.to_string())]);
        let mut session = Session::start_as("gemini-cli-mcp-client", &sandbox, &sandbox.project, &[]);
        let answer = session.call("source", json!({"names": ["total"]}));
        assert_eq!(answer.is_ok(), is_answered, "{matcher}");
        assert!(answer.is_ok() || answer.unwrap_err().contains("`./mask`"));
    }
}

/// Enough of everything for each tool to reach its limit.
fn large_project() -> Sandbox {
    let sandbox = Sandbox::committed(&[("big.py", &large_python())]);
    for n in 0..120 {
        let calls: String =
            (0..50).map(|task| format!("def use_{task}():\n    big.task_{task}(weigh)\n")).collect();
        sandbox.write(&format!("users/a_long_folder_name/user_{n}.py"), format!("import big\n{calls}"));
    }
    sandbox.write("big.py", large_python().replace("total = 0", "total = 1"));
    sandbox
}

fn large_calls() -> [(&'static str, Value); 7] {
    [
        ("source", json!({"names": (0..50).map(|n| format!("task_{n}")).collect::<Vec<_>>()})),
        ("source", json!({"names": ["big.py:1-600", "big.py", "zzqx", "use_1"]})),
        ("explore", json!({"query": "weigh items total", "tokens": 20_000})),
        ("explore", json!({"query": "weigh items total", "tokens": 1})),
        ("uses", json!({"symbol": "weigh"})),
        ("uses", json!({"symbol": "use_1"})),
        ("impact", json!({})),
    ]
}

#[test]
fn an_answer_fits_vs_codes_limit_and_its_notes_name_only_tools_and_parameters() {
    let sandbox = large_project();
    let mut session = Session::start_as("Visual Studio Code - Insiders", &sandbox, &sandbox.project, &[]);
    let answers =
        large_calls().map(|(tool, arguments)| session.call(tool, arguments).unwrap_or_else(|it| it));
    for answer in &answers {
        let commands = ["--", "press source", "press uses", "press explore", "press find"];
        assert!(
            answer.len() <= 8192 && !commands.iter().any(|it| answer.contains(it)),
            "{}: {answer}",
            answer.len()
        );
    }
    assert!(
        answers[0].len() > 5000 && answers[0].contains("For the rest: the source tool with"),
        "{}",
        answers[0]
    );
    assert!(answers[3].contains("Raise `tokens`") && answers[4].contains("add `in`: PATH"));
    assert!(answers[5].contains("ask by Type.name"), "{}", answers[5]);
}

/// A project whose `impact` waits for a line in the pipe `gate`, once it has said that it has started.
#[cfg(unix)]
fn with_a_slow_call() -> (Sandbox, Session) {
    let sandbox = Sandbox::committed(&[("bill.py", BILL)]);
    let git = String::from_utf8(sandbox.shell("command -v git").stdout).unwrap();
    // Every query asks git for the files, and only `impact` for a commit.
    let script = "[ $3 != rev-parse ] || [ -e ~/passed ] || { echo $PPID > ~/started; read line < ~/gate; touch ~/passed; }";
    sandbox.write("../home/git", format!("#!/bin/sh\n{script}\nexec {} \"$@\"\n", git.trim()));
    sandbox.shell("chmod +x ~/git; mkfifo ~/gate ~/started");
    let path = format!("{}:/usr/bin:/bin", sandbox.home.display());
    let sandbox = sandbox.set("PATH", &path);
    let mut session = Session::start(&sandbox, &sandbox.project, &[]);
    session
        .send(json!({"jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": {"name": "impact"}}));
    (sandbox, session)
}

#[cfg(unix)]
#[test]
fn a_cancelled_call_stops_and_the_next_need_not_wait() {
    let (sandbox, mut session) = with_a_slow_call();
    let worker = sandbox.text("../home/started");
    session.send(
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "slow"}}),
    );
    assert!(session.call("source", json!({"names": ["total"]})).is_ok());
    let state = String::from_utf8(sandbox.shell(&format!("ps -o stat= -p {worker}")).stdout).unwrap();
    assert!(state.trim().is_empty() || state.starts_with('Z'), "{state}");
    sandbox.write("../home/gate", "go\n");
    drop(session.server.stdin.take());
    assert_eq!((&mut session.replies).lines().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_call_that_is_running_when_stdin_closes_is_answered() {
    let (sandbox, mut session) = with_a_slow_call();
    sandbox.text("../home/started");
    drop(session.server.stdin.take());
    // The protocol's library gives up on a call after five seconds.
    std::thread::sleep(std::time::Duration::from_secs(6));
    sandbox.write("../home/gate", "go\n");
    assert!((&mut session.replies).lines().next().unwrap().unwrap().contains("No definition has changed"));
}

#[test]
#[ignore = "needs the real client"]
fn the_official_sdks_client_can_use_it() {
    let sandbox = Sandbox::with(&[("bill.py", BILL)]);
    let calls =
        json!([{"name": "source", "arguments": {}}, {"name": "source", "arguments": {"names": ["total"]}}]);
    let mut node = sandbox.command("node");
    node.arg(fixture("../tests/drive-mcp.cjs")).arg(&sandbox.project).arg(calls.to_string());
    let output = node
        .env("NODE_PATH", fixture("../target/clients/sdk/node_modules"))
        .current_dir(&sandbox.home)
        .output();
    let got: Value =
        serde_json::from_slice(&output.as_ref().unwrap().stdout).unwrap_or_else(|_| panic!("{output:?}"));
    assert!(
        got["instructions"].as_str().unwrap().contains("explore:") && got["tools"][3]["name"] == "impact"
    );
    assert_eq!(got["results"][0]["isError"], true);
    assert_eq!(got["results"][1]["content"][0]["text"], sandbox.press(&["source", "total"]));
}

#[test]
#[ignore = "needs the real client"]
fn in_claude_code_an_answer_counts_as_seen_for_an_edit() {
    let sandbox = claude::project(&["--skeleton", "--no-guide"]);
    let servers = json!({"mcpServers": {"press": {"command": "press", "args": ["mcp"]}}}).to_string();
    let (file, line) = ("${PROJECT}/big.py", "weigh(items, 4, 2)");
    let steps = json!([
        {"tool": "Read", "input": {"file_path": file}},
        {"tool": "mcp__press__source", "input": {"names": ["task_4"]}},
        {"tool": "Edit", "input": {"file_path": file, "old_string": line, "new_string": "edited()"}},
    ]);
    let options =
        ["--allowed-tools", "mcp__press", "--env", "ENABLE_TOOL_SEARCH=true", "--", "--mcp-config", &servers];
    let sent = claude::drive(&sandbox, claude::CURRENT, &options, steps);
    assert!(!sent[0].contains(line) && sent[1].starts_with("big.py:51-61 task_4\n"), "{sent:?}");
    assert!(sandbox.text("big.py").contains("edited()"), "{}", sent[2]);
    let request = claude::request_before(&sandbox, "big.py");
    assert!(
        request.contains("Prefer press's tools")
            && request.contains("Ask for many at once. Copy from it to edit. Prefer")
    );
}
