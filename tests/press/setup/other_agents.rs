//! `init`, `doctor` and `uninstall` with `--host`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, files_in};

const CODEX: &str = ".codex/hooks.json";
const GEMINI: &str = ".gemini/settings.json";
const OPENCODE: &str = ".opencode/plugins/press.js";
const HOSTS: [(&str, &str); 3] = [("codex", CODEX), ("gemini", GEMINI), ("opencode", OPENCODE)];

/// The checks that fail, each with its reason.
pub fn faults(sandbox: &Sandbox, host: &str) -> Vec<String> {
    let output = String::from_utf8(sandbox.output(&["doctor", "--json", "--host", host]).stdout).unwrap();
    let rows: Vec<Value> = output.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert!(rows.iter().any(|row| row["check"] == "self-test"));
    let failed = rows.iter().filter(|row| row["ok"] == false);
    failed
        .map(|row| format!("{}: {}", row["check"].as_str().unwrap(), row["detail"].as_str().unwrap()))
        .collect()
}

#[test]
fn init_registers_once_out_of_gits_way_and_uninstall_leaves_nothing() {
    for ((host, file), scope) in HOSTS.into_iter().flat_map(|it| [(it, None), (it, Some("--user"))]) {
        let sandbox = Sandbox::committed(&[("a.py", "def f():\n    pass\n")]);
        let (excluded, init) =
            (sandbox.text(".git/info/exclude"), ["init", "--host", host].into_iter().chain(scope));
        let init: Vec<&str> = init.collect();
        assert!(sandbox.press(&init).contains("Registered press in"));
        assert!(sandbox.press(&init).contains("already"));
        assert_eq!(sandbox.project.join(file).exists(), scope.is_none());
        assert_eq!(sandbox.shell("git status --short").stdout, b"");
        let found = faults(&sandbox, host);
        assert!(found.iter().all(|fault| fault.starts_with("trust")), "{found:?}");

        sandbox.press(&["uninstall", "--host", host]);
        assert!(faults(&sandbox, host)[0].starts_with("hooks: not registered"));
        assert_eq!((files_in(&sandbox.home), sandbox.text(".git/info/exclude")), (vec![], excluded));
        assert_eq!(sandbox.shell("ls -A").stdout, b".git\na.py\n");
    }
}

#[test]
fn comments_and_layout_stay_and_uninstall_restores_every_byte() {
    let commented = "// mine\n{ // first\n  /* the\n   * look */\n  \"ui\": {\"theme\": \"é, //x\"}, // dark, mostly\n  \
        \"hooks\": {\n    \"AfterTool\": [\n      // none, yet\n    ]\n  },\n  \
        \"mcpServers\": {\"db\": {\"command\": \"db\"} // local\n  } /* last */ // really\n}\n";
    for original in [commented.into(), commented.replace('\n', "\r\n"), "{\n\t// empty\n}".to_owned()] {
        let sandbox = Sandbox::with(&[(GEMINI, &original)]);
        sandbox.press(&["init", "--host", "gemini"]);
        let written = sandbox.text(GEMINI);
        for comment in original.lines().filter_map(|line| Some(line.rsplit_once("// ")?.1)) {
            assert_eq!(written.matches(comment).count(), 1, "{written}");
        }
        assert!(!original.contains("local") || written.contains("\"db\"}, // local"), "{written}");
        assert_eq!(faults(&sandbox, "gemini"), [""; 0]);
        sandbox.press(&["uninstall", "--host", "gemini"]);
        assert_eq!(sandbox.text(GEMINI), original);
    }
}

#[test]
fn what_the_user_adds_after_init_survives_uninstall() {
    let sandbox = Sandbox::new();
    sandbox.press(&["init", "--host", "gemini"]);
    sandbox.write(GEMINI, sandbox.text(GEMINI).replace("\n}\n", ",\n  // mine\n  \"ui\": {}\n}\n"));
    sandbox.press(&["uninstall", "--host", "gemini"]);
    assert_eq!(sandbox.text(GEMINI), "{\n  // mine\n  \"ui\": {}\n}\n");
}

#[test]
fn the_users_own_hook_server_and_plugin_are_never_touched() {
    let own = json!({
        "hooks": {"AfterTool": [{"hooks": [{"type": "command", "command": "compress hook --host gemini; exit 0"}]}]},
        "mcpServers": {"press": {"command": "/opt/press", "args": ["mcp"]}},
    });
    let sandbox = Sandbox::with(&[(GEMINI, &own.to_string()), (OPENCODE, "export const Mine = 1\n")]);
    sandbox.press(&["init", "--host", "gemini"]);
    sandbox.press(&["uninstall", "--host", "gemini"]);
    assert_eq!(sandbox.text(GEMINI), own.to_string());
    assert!(
        String::from_utf8(sandbox.output(&["init", "--host", "opencode"]).stderr)
            .unwrap()
            .contains("not press's own")
    );
    sandbox.press(&["uninstall", "--host", "opencode"]);
    assert_eq!(sandbox.text(OPENCODE), "export const Mine = 1\n");
}

#[test]
fn a_file_that_the_host_could_not_read_is_refused() {
    for (host, file, text, cause) in [
        ("gemini", GEMINI, "{\"ui\": {},}", "cannot parse"),
        ("codex", CODEX, "// mine\n{}", "cannot parse"),
        ("codex", CODEX, "{\"hooks\": []}", "unexpected shape"),
    ] {
        let sandbox = Sandbox::with(&[(file, text)]);
        assert!(String::from_utf8(sandbox.output(&["init", "--host", host]).stderr).unwrap().contains(cause));
        assert_eq!(sandbox.text(file), text);
    }
}

#[test]
fn no_guide_takes_the_guide_back() {
    for ((host, file), sign) in HOSTS.into_iter().zip(["SessionStart", "mcpServers", "\"guide\":true"]) {
        let sandbox = Sandbox::new();
        sandbox.press(&["init", "--host", host]);
        assert!(sandbox.text(file).contains(sign));
        sandbox.press(&["init", "--host", host, "--no-guide"]);
        assert!(!sandbox.text(file).contains(sign));
    }
}

#[test]
fn skeletons_are_refused_where_no_guard_can_hold() {
    for (host, file) in HOSTS {
        let sandbox = Sandbox::new();
        assert!(sandbox.error(&["init", "--host", host, "--skeleton"]).contains("--skeleton is not offered"));
        assert!(!sandbox.project.join(file).exists());
    }
}

#[test]
fn doctor_finds_what_keeps_the_hooks_from_working() {
    let sandbox = Sandbox::with(&[(GEMINI, r#"{"hooksConfig": {"enabled": false}}"#)]);
    sandbox.press(&["init", "--host", "gemini"]);
    sandbox.write("../home/.gemini/settings.json", r#"{"tools": {"core": ["glob"]}}"#);
    let warning = String::from_utf8(sandbox.output(&["init", "--host", "gemini"]).stderr).unwrap();
    assert!(warning.contains("denies read_file"), "{warning}");
    let found = faults(&sandbox, "gemini");
    assert!(found[0].contains("hooksConfig.enabled") && found[1].contains("denies read_file"), "{found:?}");

    sandbox.press(&["init", "--host", "codex"]);
    assert!(faults(&sandbox, "codex")[0].contains("does not trust this project"));
    sandbox.write(
        "../home/.codex/config.toml",
        format!("[projects.{:?}]\ntrust_level = 'trusted'", sandbox.project),
    );
    assert!(faults(&sandbox, "codex")[0].contains("not approved"));
    let warning = sandbox.output(&["init", "--host", "codex", "--user"]).stderr;
    assert!(String::from_utf8(warning).unwrap().contains("more than once"));
    assert!(faults(&sandbox, "codex")[0].contains("more than once"));
}

#[cfg(unix)]
#[test]
fn with_no_host_the_other_agents_are_only_named() {
    let sandbox = Sandbox::with(&[("../home/bin/codex", "#!/bin/sh\n")]);
    let init = || sandbox.shell("chmod +x ~/bin/codex; PATH=~/bin:$PATH press init").stdout;
    assert!(
        String::from_utf8(init())
            .unwrap()
            .contains("Codex is installed too. For it, run `press init --host codex`.")
    );
    assert!(!sandbox.project.join(CODEX).exists());

    sandbox.press(&["init", "--host", "codex"]);
    assert!(!String::from_utf8(init()).unwrap().contains("Codex"));
    assert!(sandbox.press(&["uninstall"]).contains("`press uninstall --host codex`"));
    assert!(sandbox.project.join(CODEX).exists());
}

#[test]
fn a_hook_line_of_the_users_own_counts_as_registered_and_stays() {
    for line in ["PRESS_MIN_BYTES=4000 /opt/press hook --host codex", "PRESS=1 press hook --host codex"] {
        let own = json!({"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": line}]}]}})
            .to_string();
        let sandbox = Sandbox::with(&[(CODEX, &own)]);
        sandbox.press(&["init", "--host", "codex"]);
        assert!(!sandbox.text(CODEX).contains("Bash") && faults(&sandbox, "codex").len() == 1);
        sandbox.press(&["uninstall", "--host", "codex"]);
        assert_eq!(sandbox.text(CODEX), own);
    }
}

#[test]
fn with_no_receipt_only_what_init_would_write_is_taken_for_presss() {
    let own = r#"{"mcpServers": {"press": {"command": "press", "args": ["mcp"]}}}"#;
    for original in [Some(own), None] {
        let sandbox = Sandbox::with(original.map(|text| (GEMINI, text)).as_slice());
        sandbox.press(&["init", "--host", "gemini"]);
        sandbox.press(&["uninstall", "--purge"]);
        sandbox.press(&["init", "--host", "gemini", "--no-guide"]);
        assert!(!sandbox.text(GEMINI).contains("trust"));
        sandbox.press(&["uninstall", "--host", "gemini"]);
        assert_eq!(std::fs::read_to_string(sandbox.project.join(GEMINI)).ok().as_deref(), original);
    }
}

#[test]
fn uninstall_in_one_worktree_leaves_the_others_file_ignored() {
    let sandbox = Sandbox::committed(&[("a.py", "x = 1\n")]);
    sandbox.git("worktree add -q ../second");
    let script = "press init --host opencode && cd ../second && press init --host opencode && \
        cd ../project && press uninstall --host opencode && cd ../second && test -d .opencode && git status --short >&2";
    let output = sandbox.shell(script);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn with_no_host_doctor_checks_the_only_agent_that_has_press() {
    let sandbox = Sandbox::new();
    sandbox.press(&["init", "--host", "opencode"]);
    assert!(sandbox.finding("hooks").unwrap().ends_with("press.js"));
    sandbox.press(&["init", "--host", "opencode", "--user", "--no-guide"]);
    assert!(sandbox.finding("hooks").unwrap_err().contains("has no effect"));
}
