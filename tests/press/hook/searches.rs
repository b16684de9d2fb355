//! Which outputs are the hits of a search in several files.

use serde_json::json;

use crate::sandbox::{Sandbox, large_python, numbered};

const PATH: &str = "src/shop/services/billing/subscriptions/renewals/monthly/scheduled/v2/tasks.py";

#[test]
fn a_search_is_known_by_its_own_flags() {
    let hits = numbered(1..40, "src/billing/monthly/tasks.go:#:x\n");
    let sandbox = Sandbox::with(&[("src/billing/monthly/tasks.go", "x")]);
    for command in [
        "rg -L x",
        "rg -tgo x",
        "rg -ntc x src",
        "grep -n x src",
        "grep -n x src/*/*/*.go",
        "rg --sort path x",
    ] {
        let view = sandbox.bash(command, &hits).expect(command);
        assert!(view.starts_with("src/billing/monthly/tasks.go\n1:x\n"), "{command}: {view}");
    }
}

#[test]
fn one_files_lines_are_not_taken_for_hits() {
    let warnings = numbered(1..40, "src/billing/monthly/tasks.py:#: Deprecated\n");
    let sandbox = Sandbox::with(&[("logs/app", &warnings), ("src/billing/monthly/tasks.py", "")]);
    for command in [
        "grep Dep logs/app",
        "rg Dep logs/app",
        "grep -r Dep logs/app",
        "rg Dep logs/*",
        "grep Dep < logs/app",
        "grep -rh Dep logs",
        "rg -I Dep",
        "grep Dep \"$LOG\"",
        "find logs -type f | xargs grep Dep",
    ] {
        let reason = sandbox.bash_refusal(command, &warnings);
        assert_eq!(reason, "hits in one file have no path to share", "{command}");
    }
    let response = json!({"mode": "content", "content": warnings});
    assert_eq!(sandbox.result("Grep", json!({"pattern": "Dep", "path": "logs/app"}), response), None);
}

#[test]
fn counts_fragments_and_printed_source_are_left_alone() {
    let sandbox = Sandbox::with(&[(PATH, &large_python())]);
    for n in 0..60 {
        sandbox.write(&format!("src/billing/monthly/part_{n}.py"), "total\n");
    }
    for command in [
        "grep -rn total . | wc -l",
        "grep -rc total .",
        "grep -rno total src",
        &format!("grep -n 'items, 1' {PATH} && sed -n 1,80p {PATH}"),
    ] {
        let (output, view) = sandbox.bash_run(command);
        assert!(!output.is_empty(), "{command}");
        assert_eq!(view, None, "{command}");
    }
}

#[test]
fn source_that_is_printed_as_context_is_left_alone() {
    let sandbox = Sandbox::with(&[(PATH, &large_python().repeat(4))]);
    assert_eq!(sandbox.bash_run("grep -r -A3000 '^RATE' src").1, None);
}

/// A few hits under a long path, and a file that is far larger than they are.
fn hits_and_a_file() -> Sandbox {
    Sandbox::with(&[
        (PATH, &numbered(1..9, "renew(#)\npass\npass\npass\n")),
        ("notes.txt", &numbered(1..400, "Note # of many.\n")),
    ])
}

#[test]
fn hits_are_grouped_beside_a_file_however_small_their_share() {
    let sandbox = hits_and_a_file();
    for search in ["grep -rn renew src", "grep -rn -A1 renew src"] {
        let view = sandbox.view_of(&format!("{search}; cat notes.txt"));
        assert!(view.starts_with(&format!("{PATH}\n1:renew(1)\n")), "{view}");
        assert!(view.contains(&sandbox.text("notes.txt")));
    }
    sandbox.write(PATH, "renew(1)\nrenew(2)\n");
    assert_eq!(sandbox.bash_run("grep -rn renew src; cat notes.txt").1, None);
}

#[test]
fn hits_are_grouped_beside_an_answer_which_stays_as_it_is() {
    let sandbox = hits_and_a_file();
    let answer = sandbox.press(&["source", "notes.txt:1-9", "missing"]);
    let view = sandbox.view_of("press source notes.txt:1-9 missing; grep -rn renew src");
    assert!(view.starts_with(&format!("{answer}{PATH}\n1:renew(1)\n")), "{view}");
}

#[test]
fn hits_are_grouped_when_the_line_ends_in_another_folder() {
    let sandbox = hits_and_a_file();
    sandbox.git("init -q");
    let command = "cd src; grep -rn renew shop; cat ../notes.txt; cd shop/services";
    let stdout = String::from_utf8(sandbox.shell(command).stdout).unwrap();
    let call = json!({
        "hook_event_name": "PostToolUse",
        "session_id": sandbox.session,
        "cwd": sandbox.project.join("src/shop/services"),
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": {"stdout": stdout, "stderr": "", "interrupted": false},
    });
    let reply = sandbox.hook_bytes(call.to_string().as_bytes()).unwrap();
    let view = reply["updatedToolOutput"]["stdout"].as_str().unwrap();
    assert!(view.starts_with(&format!("{}\n1:renew(1)\n", &PATH["src/".len()..])), "{view}");
}

#[test]
fn a_filtered_log_loses_its_colours_and_no_line() {
    let coloured = numbered(1..40, "\x1b[31mFAILED\x1b[0m tests/test_a.py::\x1b[1mtest_#\x1b[0m\n");
    let view = Sandbox::new().bash("pytest --color=yes | grep FAILED", &coloured).unwrap();
    assert!(view.starts_with(&numbered(1..40, "FAILED tests/test_a.py::test_#\n")), "{view}");
}
