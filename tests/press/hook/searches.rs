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
