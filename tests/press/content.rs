//! A file or a diff arrives whole, whatever printed it.

use serde_json::json;

use crate::sandbox::{Sandbox, large_python, pip_log};

const CONTENT: &str = "prints a file or a diff";

fn packages() -> String {
    serde_json::to_string_pretty(&vec![json!({"name": "flask", "version": "3.1"}); 30]).unwrap()
}

#[track_caller]
fn assert_left(sandbox: &Sandbox, command: &str, output: &str, reason: &str) {
    assert_eq!((sandbox.bash(command, output), sandbox.last_reason().as_str()), (None, reason), "{command}");
}

#[test]
fn json_that_may_be_a_file_is_not_tabled() {
    let sandbox = Sandbox::new();
    assert!(sandbox.bash("curl -s localhost:8000/api/v1.2/packages", &packages()).is_some());
    for command in [
        "gzip -dc data.gz",
        "tar -xOf a.tar data",
        "prettier a.json",
        "unheard-of --input=conf/a.json.br",
        "curl -sL 'https://example.invalid/main/composer.lock?raw=1'",
    ] {
        assert_left(&sandbox, command, &packages(), CONTENT);
    }
    assert_eq!(sandbox.bash("while IFS= read -r l; do echo \"$l\"; done < data", &packages()), None);
}

#[test]
fn a_file_is_known_by_its_text_even_where_the_command_does_not_name_it() {
    let sandbox = Sandbox::with(&[("conf/deep/.packagesrc", &(packages() + "\n")), ("saved", &pip_log())]);
    assert_left(&sandbox, "make show-config", &packages(), CONTENT);
    assert_left(&sandbox, "./page.sh saved", &pip_log(), CONTENT);
    assert_left(&sandbox, "./page.sh < saved", &pip_log(), CONTENT);
    assert!(sandbox.bash("./install.sh | tee saved", &pip_log()).is_some());
}

#[test]
fn source_is_not_digested() {
    let rust = include_str!("../../src/pipeline/read.rs").repeat(9);
    for source in [large_python().repeat(3), rust] {
        for command in ["python fetch.py", "make print-generated", "unheard-of"] {
            assert_left(&Sandbox::new(), command, source.trim_end(), CONTENT);
        }
    }
}

#[test]
fn a_diff_in_any_format_is_not_digested() {
    for hunk in [
        "--- a.txt\n+++ b.txt\n@@ -1 +1 @@\n-one\n+two\n",
        "Diff in src/a.rs:1:\n-one\n+two\n",
        "12c12\n< one\n---\n> two\n",
        "***************\n*** 1 ****\n! one\n--- 1 ----\n! two\n",
    ] {
        for command in ["make fmt-check", "npm run lint", "unheard-of"] {
            assert_left(&Sandbox::new(), command, hunk.repeat(2000).trim_end(), CONTENT);
        }
    }
}

#[test]
fn a_log_is_trimmed_around_a_diff_whose_lines_look_like_its_noise() {
    let diff = format!(
        "--- a.log\n+++ b.log\n@@ -1,30 +1,30 @@\n{}-old\n+new\n",
        "  CC       parser.o\n".repeat(30)
    );
    let log = "  CC       lexer_and_friends.o\n".repeat(30);
    let view = Sandbox::new().bash("make check", &format!("{log}{diff}make: *** [check] Error 1")).unwrap();
    assert!(view.starts_with("… 29 lines: compile ×29\n") && view.contains(&diff), "{view}");
}

#[test]
fn a_failing_tests_own_diff_does_not_cost_its_log_the_digest() {
    let passed: String =
        (0..900).map(|n| format!("test case_number_{n} ... ok\nnote {n} of the run\n")).collect();
    let failure =
        "---- case stdout ----\n@@ -1 +1 @@\n-one\n+two\n\ntest result: FAILED. 900 passed; 1 failed";
    assert!(Sandbox::new().bash("cargo test", &(passed + failure)).unwrap().contains("-one\n+two\n"));
}

#[test]
fn one_files_lines_are_not_taken_for_hits() {
    let warnings: String =
        (1..40).map(|n| format!("src/billing/monthly/tasks.py:{n}: Deprecated\n")).collect();
    let sandbox = Sandbox::with(&[("logs/app", &warnings)]);
    let one_file = "hits in one file have no path to share";
    for command in [
        "rg Dep logs/app",
        "grep -r Dep logs/app",
        "rg Dep logs/*",
        "grep Dep < logs/app",
        "grep -rh Dep logs",
        "rg -I Dep",
    ] {
        assert_left(&sandbox, command, &warnings, one_file);
    }
    let response = json!({"mode": "content", "content": warnings});
    assert_eq!(sandbox.result("Grep", json!({"pattern": "Dep", "path": "logs/app"}), response), None);
}

#[test]
fn a_search_is_known_by_its_own_flags() {
    let hits: String = (1..40).map(|n| format!("src/billing/monthly/tasks.go:{n}:x\n")).collect();
    let sandbox = Sandbox::with(&[("src/billing/monthly/tasks.go", "")]);
    for command in [
        "rg -L x",
        "rg -tgo x",
        "rg -ntc x src",
        "grep -n x src",
        "grep -n x src/*/*/*.go",
        "rg --sort path x",
    ] {
        assert!(
            sandbox.bash(command, &hits).unwrap().starts_with("src/billing/monthly/tasks.go\n1:x\n"),
            "{command}"
        );
    }
}
