//! `press mcp`, on the wire, with the official SDK's client, and in Claude Code.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::client;
use crate::sandbox::{PRESS, Sandbox, fixture};

const BILL: &str =
    "def total(items):\n    return sum(items)\n\n\ndef render(items):\n    return str(total(items))\n";

struct Session {
    server: Child,
    replies: BufReader<ChildStdout>,
    roots: Vec<PathBuf>,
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
        Self { server, replies, roots: roots.into(), greeting: Value::Null }
    }

    fn start(sandbox: &Sandbox, folder: &Path, roots: &[PathBuf]) -> Self {
        let mut session = Self::spawn(sandbox, folder, roots);
        let capabilities = if roots.is_empty() { json!({}) } else { json!({"roots": {}}) };
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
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
                self.send(json!({"jsonrpc": "2.0", "id": message["id"], "result": listed(&self.roots)}));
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
    let tokens =
        |value: &Value| tiktoken_rs::o200k_base_singleton().encode_ordinary(&value.to_string()).len();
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
    let sandbox = client::project(&["--skeleton", "--no-guide"]);
    let servers = json!({"mcpServers": {"press": {"command": "press", "args": ["mcp"]}}}).to_string();
    let (file, line) = ("${PROJECT}/big.py", "weigh(items, 4, 2)");
    let steps = json!([
        {"tool": "Read", "input": {"file_path": file}},
        {"tool": "mcp__press__source", "input": {"names": ["task_4"]}},
        {"tool": "Edit", "input": {"file_path": file, "old_string": line, "new_string": "edited()"}},
    ]);
    let options = ["--allowed-tools", "mcp__press", "--", "--mcp-config", &servers];
    let sent = client::drive(&sandbox, client::CURRENT, &options, steps);
    assert!(!sent[0].contains(line) && sent[1].starts_with("big.py:51-61 task_4\n"), "{sent:?}");
    assert!(sandbox.text("big.py").contains("edited()"), "{}", sent[2]);
    assert!(client::request_before(&sandbox, "mcp__press__source").contains("Prefer press's tools"));
}
