//! Failing commands: the hint, and the trap, run as Claude Code runs it.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use serde_json::{Value, json};

use crate::sandbox::{PRESS, Sandbox, id_in, large_python};

const SETTINGS: &str = ".claude/settings.local.json";
pub const ENDING: &str = "test result: FAILED. 900 passed; 1 failed";

/// Over 30,000 characters.
pub fn failing_log() -> String {
    let passed: String =
        (0..900).map(|n| format!("test ledger::tests::balances_case_{n} ... ok\n")).collect();
    let failure = "failures:\n\n---- tax stdout ----\nassertion failed: rate > 0\n\nfailures:\n    tax\n";
    format!("running 901 tests\n{passed}test tax ... FAILED\n\n{failure}\n{ENDING}\n")
}

/// `./cargo test` prints that log, and fails.
pub fn add_failing_cargo(sandbox: &Sandbox) {
    sandbox.write("../home/log", failing_log());
    sandbox.write("cargo", format!("#!/bin/sh\ncat {}/log; exit 101\n", sandbox.home.display()));
    sandbox.shell("chmod +x cargo");
}

/// A session has started in it, and the hook has written its trap.
fn project() -> Sandbox {
    let sandbox = Sandbox::new().set("CLAUDE_CODE_SESSION_ID", "s1").set("CLAUDECODE", "1");
    add_failing_cargo(&sandbox);
    let lines = sandbox.home.join("lines.sh");
    let sandbox = sandbox.set("PRESS_FAILURES", "1").set("CLAUDE_ENV_FILE", lines.to_str().unwrap());
    sandbox.hook("SessionStart", json!({"source": "startup"}));
    sandbox
}

fn run(sandbox: &Sandbox, line: &str) -> (ExitStatus, String) {
    sandbox.write("../home/tasks/task.output", "");
    let path = sandbox.home.join("tasks/task.output");
    let file = || File::options().append(true).open(&path).unwrap();
    let script = format!(
        "{}: && eval '{}' < /dev/null && pwd -P >| ~/cwd",
        sandbox.text("../home/lines.sh"),
        line.replace('\'', r#"'"'"'"#)
    );
    let status =
        sandbox.command("bash").args(["-c", &script]).stdout(file()).stderr(file()).status().unwrap();
    (status, fs::read_to_string(path).unwrap())
}

fn hook_failure(sandbox: &Sandbox, command: &str, output: &str) -> Option<Value> {
    let error = format!("Exit code 101\n{}", output.trim_end());
    let call =
        json!({"tool_name": "Bash", "tool_use_id": "c1", "tool_input": {"command": command}, "error": error});
    sandbox.hook("PostToolUseFailure", call)
}

#[test]
fn only_a_failure_that_was_cut_gets_the_hint() {
    let sandbox = Sandbox::new();
    let cut = "start\n\n... [20052 characters truncated] ...\n\nend";
    assert!(
        hook_failure(&sandbox, "make", cut).unwrap()["additionalContext"]
            .as_str()
            .unwrap()
            .contains("|| true")
    );
    assert!(sandbox.rows(&["stats", "--json"])[0]["net_tokens"].as_i64().unwrap() < 0);
    assert_eq!(hook_failure(&sandbox, "make", "start\nend"), None);
    assert_eq!(hook_failure(&sandbox, "PRESS=0 make", cut), None);
}

#[test]
fn a_failure_is_trimmed_and_is_one_call_with_all_its_text() {
    let sandbox = project();
    let (status, view) = run(&sandbox, "echo 'it'\"'\"'s' >/dev/null; ./cargo test");
    assert_eq!(status.code(), Some(101));
    assert!(
        view.len() < 500 && view.contains("assertion failed: rate > 0") && view.contains(ENDING),
        "{view}"
    );

    assert_eq!(hook_failure(&sandbox, "./cargo test", &view), None);
    assert_eq!(sandbox.press(&["last"]), failing_log());
    let totals = &sandbox.rows(&["stats", "--json"])[0];
    assert!(totals["calls"] == 1 && totals["saved_tokens"].as_i64() > Some(1500), "{totals}");
}

#[test]
fn any_failure_keeps_its_end_within_the_hosts_limit() {
    let sandbox = project();
    sandbox.write("big.py", large_python());
    for line in ["seq 20000; echo the end; exit 2", "cat big.py big.py; echo the end; false"] {
        let (_, view) = run(&sandbox, line);
        assert!(view.len() <= 9_980 && view.contains("\nthe end\n[press: "), "{view}");
        assert_eq!(sandbox.press(&["show", id_in(&view)]).as_bytes(), sandbox.shell(line).stdout);

        let wrapped = String::from_utf8(sandbox.output(&["run", "--", "sh", "-c", line]).stdout).unwrap();
        assert!(wrapped.len() <= 9_980 && wrapped.contains("\nthe end\n[press: "), "{wrapped}");
    }
}

#[test]
fn what_the_host_would_send_whole_is_not_touched() {
    let sandbox = project();
    sandbox.write("big.py", large_python());
    for line in [
        "./cargo test || true",
        "PRESS=0 ./cargo test",
        "head -100 big.py; false",
        // The host takes these for successes.
        "diff /dev/null big.py",
        "cat big.py; [ -d none ]",
    ] {
        assert_eq!(run(&sandbox, line).1.as_bytes(), sandbox.shell(line).stdout, "{line}");
    }
}

#[test]
fn the_output_of_a_background_command_is_never_rewritten() {
    let sandbox = project();
    let response = json!({"stdout": "", "backgroundTaskId": "b1", "backgroundOutputPath": sandbox.home.join("tasks/task.output")});
    sandbox.result("Bash", json!({"command": "./cargo test"}), response);
    assert_eq!(run(&sandbox, "./cargo test").1, failing_log());
}

#[test]
fn signals_and_the_folder_pass_through() {
    let sandbox = project();
    assert_eq!(run(&sandbox, "kill -TERM $$").0.signal(), Some(15));
    assert!(run(&sandbox, "cd .git").0.success() && sandbox.text("../home/cwd").ends_with("/.git\n"));
}

#[test]
fn a_failure_is_trimmed_whatever_the_command_did_to_its_shell() {
    for start in ["set -eux", "cd /; cd - >/dev/null; trap '' INT", "export HOME=/none PRESS_STORE_DIR=/none"]
    {
        let sandbox = project();
        let (status, view) = run(&sandbox, &format!("{start}; ./cargo test"));
        assert!(status.code() == Some(101) && view.len() < 1000 && view.contains(ENDING), "{start}: {view}");
        assert!(sandbox.press(&["last"]).ends_with(&failing_log()), "{start}");
    }
}

#[test]
fn a_file_that_the_command_sent_its_output_to_is_never_rewritten() {
    let sandbox = project();
    run(&sandbox, "exec > own.output; ./cargo test");
    assert_eq!(sandbox.text("own.output"), failing_log());
}

#[test]
fn commands_run_with_a_missing_or_broken_press() {
    for program in ["gone", "broken"] {
        let sandbox = project();
        sandbox.write("broken", "#!/bin/sh\necho bad >&2; kill -SEGV $$\n");
        sandbox.shell("chmod +x broken");
        let lines = sandbox.text("../home/lines.sh");
        assert!(lines.contains(PRESS));
        sandbox.write("../home/lines.sh", lines.replace(PRESS, &format!("./{program}")));
        let (status, output) = run(&sandbox, "set -e; echo ran; exit 4");
        assert_eq!((status.code(), output.as_str()), (Some(4), "ran\n"));
    }
}

#[test]
fn init_sets_only_a_variable_and_leaves_a_prefix_of_the_users() {
    let own = r#"{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/opt/audit"}}"#;
    let sandbox = Sandbox::with(&[(SETTINGS, own)]);
    sandbox.press(&["init", "--failures"]);
    let settings: Value = serde_json::from_str(&sandbox.text(SETTINGS)).unwrap();
    assert_eq!(
        settings["env"],
        json!({"CLAUDE_CODE_SHELL_PREFIX": "/opt/audit", "PRESS_GUIDE": "1", "PRESS_FAILURES": "1"})
    );
    assert_eq!(sandbox.finding("failures"), Ok("trimmed".into()));
    sandbox.press(&["uninstall"]);
    assert_eq!(sandbox.text(SETTINGS), own);
}

#[test]
fn the_prefix_of_release_2_is_a_fault_that_init_and_uninstall_take_out() {
    for command in ["init", "uninstall"] {
        let old = r#"{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/home/dev/.claude/press-shell", "A": "1"}}"#;
        let sandbox = Sandbox::with(&[(SETTINGS, old)]);
        assert!(sandbox.finding("failures").unwrap_err().contains("Run `press init` again"));
        sandbox.press(&[command]);
        assert!(!sandbox.text(SETTINGS).contains("press-shell"));
        assert_eq!(sandbox.finding("failures") == Ok("trimmed".into()), command == "init");
    }
}

#[test]
fn a_digest_of_many_failures_has_their_summary_and_no_table_of_cases() {
    let name = |n: u8| format!("test_escape_{}", char::from(b'a' + n));
    let cases = "            ({\"literal\": True}, \"My String\", \"'My String'\"),\n".repeat(30);
    let each = |line: &dyn Fn(String) -> String| (0..20).map(|n| line(name(n))).collect::<String>();
    let log = each(&|name| format!("tests/test_api.py::{name} FAILED [ 50%]\n"))
        + "\n=== FAILURES ===\n"
        + &each(&|name| {
            format!(
                "___ {name} ___\n\n    @cases(\n{cases}    )\n>       assert ok\nE       assert '{name}' == ''\n\n"
            )
        })
        + "=== short test summary info ===\n"
        + &each(&|name| format!("FAILED tests/test_api.py::{name} - assert\n"))
        + "=== 20 failed in 3.22s ===\n";
    let sandbox = Sandbox::with(&[("../home/log", &log), ("pytest", "#!/bin/sh\ncat ~/log; exit 1\n")])
        .set("CLAUDECODE", "1");
    let view = String::from_utf8(sandbox.shell("chmod +x pytest; press run -- ./pytest -v").stdout).unwrap();
    assert_eq!(
        [view.matches("\nFAILED tests").count(), view.matches("\nE       assert").count()],
        [20, 20],
        "{view}"
    );
}
