use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in, fixture, large_python, pip_log};

fn total(sandbox: &Sandbox, field: &str) -> i64 {
    sandbox.rows(&["stats", "--json"])[0][field].as_i64().unwrap()
}

#[test]
fn recalls_rereads_and_denials_can_make_the_total_negative() {
    let sandbox = Sandbox::skeletons();
    sandbox.read("big.py").unwrap();
    sandbox.bash("pip install x", &pip_log()).unwrap();
    let saved = total(&sandbox, "net_tokens");
    sandbox.write_denial("big.py", "x").unwrap();
    sandbox.bash("press last", &pip_log());
    sandbox.read("big.py");
    let costs = ["denial_tokens", "recall_tokens", "reread_tokens"].map(|field| total(&sandbox, field));

    assert!(saved > 0 && costs.iter().all(|cost| *cost > 0));
    assert_eq!(total(&sandbox, "net_tokens"), saved - costs.iter().sum::<i64>());
    assert!(sandbox.press(&["stats"]).starts_with("Net -"));
    let kinds: Vec<_> = sandbox
        .rows(&["stats", "--json"])
        .iter()
        .map(|row| row["view"].as_str().or(row["kind"].as_str()).unwrap().to_owned())
        .collect();
    assert_eq!(kinds[..4], ["total", "log", "skeleton", "day"]);
}

#[test]
fn printing_a_hidden_file_in_the_shell_is_a_reread() {
    let sandbox = Sandbox::skeletons();
    sandbox.read("big.py").unwrap();
    sandbox.bash("git diff big.py", &large_python());
    assert_eq!(total(&sandbox, "reread_tokens"), 0);
    sandbox.bash_run("cat big.py");
    assert!(total(&sandbox, "reread_tokens") > total(&sandbox, "saved_tokens"));
}

#[test]
fn a_digest_is_counted_against_the_preview() {
    let sandbox = Sandbox::new();
    sandbox.bash("./job", &(0..9000).map(|n| format!("step {n}\n")).collect::<String>()).unwrap();
    assert!((1..1200).contains(&total(&sandbox, "net_tokens")));
}

#[test]
fn the_log_says_why() {
    let sandbox = Sandbox::new();
    sandbox.bash("cat log", &pip_log());
    sandbox.bash("pip install x", &pip_log());
    let log = sandbox.press(&["log"]);
    assert!(
        log.contains("cat log  left alone: prints a file or a diff")
            && log.contains(&format!("pip install x  log: {} → ", pip_log().len())),
        "{log}"
    );
}

#[test]
fn the_token_estimate_is_close_to_o200k_base() {
    let sandbox = Sandbox::new();
    let mut texts: Vec<_> = files_in(&fixture("corpus"))
        .into_iter()
        .filter(|path| path.ends_with("output.txt"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    texts.retain(|text| text.len() < 30_000);
    texts.iter().for_each(|text| _ = sandbox.bash("cat it", text));
    let actual: usize = texts.iter().map(|text| crate::sandbox::tokens(text)).sum();
    assert!((total(&sandbox, "result_tokens") as f64 / actual as f64 - 1.0).abs() < 0.05);
}

#[test]
fn replay_reports_both_modes_and_touches_no_store() {
    let call = |id: &str, name: &str, input: Value, sent: &str, result: Value| {
        let asked = json!({"type": "assistant", "sessionId": "s", "message": {"content": [{"type": "tool_use", "id": id, "name": name, "input": input}]}});
        let answer = json!([{"type": "tool_result", "tool_use_id": id, "content": sent}]);
        format!(
            "{asked}\n{}\n",
            json!({"type": "user", "sessionId": "s", "message": {"content": answer}, "toolUseResult": result})
        )
    };
    let (source, table) = (large_python(), "CONTAINER  IMAGE\n".repeat(60));
    let transcript = [
        call("1", "Bash", json!({"command": "pip install x"}), &pip_log(), json!({"stdout": pip_log()})),
        call(
            "2",
            "Read",
            json!({"file_path": "/gone/a.py"}),
            &source,
            json!({"type": "text", "file": {"content": source, "startLine": 1}}),
        ),
        call(
            "3",
            "Edit",
            json!({"file_path": "/gone/a.py", "old_string": "weigh(items, 4, 2)", "new_string": "0"}),
            "ok",
            json!({"originalFile": source}),
        ),
        call(
            "5",
            "Write",
            json!({"file_path": "/gone/a.py", "content": ""}),
            "ok",
            json!({"originalFile": null}),
        ),
        call("4", "Bash", json!({"command": "docker ps -a"}), &table, json!({"stdout": table})),
        "{\"type\": \"novel\"}\n[1]\n{\"type\": \"user\", \"mess".into(),
    ];
    let sandbox = Sandbox::with(&[("t.jsonl", &transcript.concat())]);
    let rows = sandbox.rows(&["replay", "t.jsonl", "--json"]);

    assert_eq!(
        (&rows[0]["replaced"], &rows[1]["replaced"], &rows[2]["class"]),
        (&json!(1), &json!(2), &json!("docker ps"))
    );
    assert!(rows[0]["denial_tokens"] == 0 && rows[1]["denial_tokens"].as_i64() > Some(0));
    assert!(rows[1]["reread_tokens"].as_i64() > Some(5000));
    assert!(
        String::from_utf8(sandbox.output(&["replay", "t.jsonl"]).stderr).unwrap().contains("skipped 1 row")
    );
    assert!(!sandbox.store.exists() && sandbox.error(&["replay"]).contains("no transcripts"));
}

#[cfg(unix)]
fn with_installer(packages: usize) -> (Sandbox, String) {
    let log = pip_log().replace("Successfully installed p0-1.0", "").repeat(packages / 40)
        + "Successfully installed p0-1.0\n";
    (Sandbox::with(&[("log", &log), ("setup.sh", "cat log"), ("outer.sh", "press run -- sh setup.sh")]), log)
}

#[cfg(unix)]
#[test]
fn under_the_hook_a_run_is_one_call_and_saves_only_what_the_host_would_have_sent() {
    for (packages, command, saved) in [
        (40, "press run -- sh setup.sh", 700..1100),
        (4000, "cd . && press run -- sh setup.sh", 600..1000),
        (4000, "press run -- sh setup.sh | tail -5", 0..1),
        (4000, "press run -- sh setup.sh > trimmed", 0..1),
        (4000, "sh outer.sh", 0..1),
    ] {
        let (sandbox, log) = with_installer(packages);
        sandbox.bash_run(command);
        assert!(
            saved.contains(&total(&sandbox, "net_tokens")),
            "{command}: {}",
            total(&sandbox, "net_tokens")
        );
        assert_eq!((total(&sandbox, "calls"), sandbox.rows(&["log", "--json"]).len()), (1, 1));
        assert!(sandbox.press(&["last"]) == log && sandbox.error(&["last", "2"]).contains("1 command"));
    }
}

#[cfg(unix)]
#[test]
fn a_run_that_knows_its_host_is_counted_against_that_hosts_limit() {
    let (sandbox, log) = with_installer(4000);
    let sandbox = sandbox.set("CLAUDECODE", "1");
    sandbox.shell("press run -- sh setup.sh; press run -- sh -c 'sh setup.sh; exit 1'; CLAUDECODE= press run -- sh setup.sh");
    let before: Vec<_> =
        sandbox.rows(&["log", "--json"]).iter().map(|row| row["bytes_before"].as_u64().unwrap()).collect();
    assert!((1900..=2000).contains(&before[0]) && before[1..] == [9980, log.len() as u64], "{before:?}");
}

#[test]
fn replay_finds_the_sessions_of_every_folder_of_a_project_and_of_no_other() {
    for name in ["app".into(), "a😀b".into(), "long".repeat(60)] {
        let mut sandbox = Sandbox::with(&[(&format!("{name}/.git/HEAD"), "")]);
        sandbox.project.push(name);
        let root = sandbox.project.to_str().unwrap();
        for (index, start) in
            [root.to_owned(), format!("{root}/web"), format!("{root}-web")].iter().enumerate()
        {
            let dashed = start.replace('😀', "--").replace(|it: char| !it.is_ascii_alphanumeric(), "-");
            let folder = if dashed.len() > 200 { format!("{}-hash{index}", &dashed[..200]) } else { dashed };
            let call =
                json!({"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "pip install x"}});
            let result = json!({"type": "tool_result", "tool_use_id": "1", "content": pip_log()});
            let rows = [("assistant", call), ("user", result)].map(|(kind, block)| {
                format!("{}\n", json!({"type": kind, "cwd": start, "message": {"content": [block]}}))
            });
            sandbox.write(
                &format!("../../home/.claude/projects/{folder}/{index}/subagents/agent-1.jsonl"),
                rows.concat(),
            );
        }
        assert_eq!(sandbox.rows(&["replay", "--json"])[0]["replaced"], 2, "{root}");
    }
}
