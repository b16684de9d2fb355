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
fn json_is_tabled_only_where_a_program_is_known_to_have_generated_it() {
    let sandbox = Sandbox::with(&[
        ("report.py", "import json\nprint(json.dumps(rows(), indent=2))\n"),
        ("relay.py", "import subprocess\nsubprocess.run(['ssh', 'app', 'cat', 'plans'])\n"),
        ("relay", "#!/bin/sh\nexec ssh app cat plans\n"),
    ]);
    for command in [
        "pip list --format=json",
        "kubectl get pods -o json | jq .items",
        "gh pr list --json title,number",
        "docker inspect web",
        "python report.py",
        "python -c 'import json; print(json.dumps(rows))'",
    ] {
        assert!(sandbox.bash(command, &packages()).is_some(), "{command}");
    }
    for command in [
        "podman-compose exec app cat plans",
        "vagrant ssh -c 'cat plans'",
        "adb shell cat /data/plans",
        "vault kv get -field=plans app | base64 --decode",
        "kubectl get configmap app -o jsonpath='{.data.plans}'",
        "kubectl get configmap app -o json | jq -r .data.plans",
        "kubectl get configmap app -o json | jq '.data.plans | fromjson'",
        "aws s3 cp s3://bucket/plans -",
        "curl -s localhost:8000/plans",
        "curl -s 'localhost/api/v4/projects/1/repository/files/plans/raw'",
        "redis-cli get plans",
        "make show-plans",
        "python relay.py",
        "./relay",
        "python3 $HOME/bin/print.py",
        "cd /opt/app && python3 print.py",
        "pip list --format=json; unheard-of",
    ] {
        assert_eq!(sandbox.bash(command, &packages()), None, "{command}");
    }
}

#[test]
fn any_file_that_is_printed_elsewhere_or_decoded_is_not_digested() {
    let notes: String = (0..2000).map(|n| format!("Note {n} of a long list.\n")).collect();
    let sandbox = Sandbox::new();
    assert!(sandbox.bash("vagrant up", &notes).is_some());
    for command in
        ["vagrant ssh -c 'cat notes'", "lxc exec web -- head -2000 notes", "vault read notes | base64 -d"]
    {
        assert_left(&sandbox, command, &notes, CONTENT);
    }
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
fn json_is_tabled_when_the_file_that_is_named_holds_something_else() {
    let minified = packages().replace([' ', '\n'], "");
    let sandbox = Sandbox::with(&[("config.json", "{}"), ("min.json", &minified)]);
    for command in
        ["python report.py --config config.json", "curl -d @config.json localhost/api/users/john.doe"]
    {
        assert!(sandbox.bash(command, &packages()).is_some(), "{command}");
    }
    assert_left(&sandbox, "prettier min.json", &packages(), CONTENT);
}

#[test]
fn prose_or_data_is_not_digested_when_it_is_a_file() {
    let notes: String = (0..2000).map(|n| format!("- note {n}: nothing to see here\n")).collect();
    let elsewhere = Sandbox::new();
    for command in
        ["gunzip < notes.gz", "zgrep '' notes.gz", "curl -s $HOST/notes.yml", "curl localhost/LICENSE"]
    {
        assert_left(&elsewhere, command, notes.trim_end(), CONTENT);
    }
    assert!(
        elsewhere
            .bash("./crawl https://example.invalid/index.html", &format!("{}\n{notes}", "*".repeat(15)))
            .is_some()
    );
    let written = Sandbox::with(&[("out.txt", &notes)]);
    assert!(written.bash("./job | tee out.txt", notes.trim_end()).is_some());
    assert!(Sandbox::with(&[("job.log", &notes)]).bash("./job", notes.trim_end()).is_some());
    let ignored = Sandbox::with(&[(".gitignore", "dist\n"), ("dist/notes.md", &notes)]);
    assert_left(&ignored, "make notes", &format!("cat dist/notes.md\n{}", notes.trim_end()), CONTENT);
}

#[test]
fn source_is_not_digested() {
    let rust = include_str!("../../../src/hook/read.rs").repeat(9);
    for source in [large_python().repeat(3), rust] {
        for command in ["python fetch.py", "make print-generated", "unheard-of"] {
            assert_left(&Sandbox::new(), command, source.trim_end(), CONTENT);
        }
    }
}

#[test]
fn a_diff_in_any_format_is_not_digested() {
    for hunk in [
        "@@ -1 +1 @@\n-one\n+two\n",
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
fn a_summary_of_hits_does_not_cut_a_diff_beside_them() {
    let diff = "@@ -1 +1 @@\n-one\n+two\n".repeat(300);
    assert_left(
        &Sandbox::new(),
        "make fmt-check; grep -rn x .",
        &(diff + &"src/a.py:1:x\n".repeat(3000)),
        CONTENT,
    );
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
    let sandbox = Sandbox::with(&[("logs/app", &warnings), ("src/billing/monthly/tasks.py", "")]);
    let one_file = "hits in one file have no path to share";
    for command in [
        "rg Dep logs/app",
        "grep -r Dep logs/app",
        "rg Dep logs/*",
        "grep Dep < logs/app",
        "grep -rh Dep logs",
        "rg -I Dep",
        "grep Dep \"$LOG\"",
        "find logs -type f | xargs grep Dep",
    ] {
        assert_left(&sandbox, command, &warnings, one_file);
    }
    let response = json!({"mode": "content", "content": warnings});
    assert_eq!(sandbox.result("Grep", json!({"pattern": "Dep", "path": "logs/app"}), response), None);
}

#[test]
fn a_search_is_known_by_its_own_flags() {
    let hits: String = (1..40).map(|n| format!("src/billing/monthly/tasks.go:{n}:x\n")).collect();
    let sandbox = Sandbox::with(&[("src/billing/monthly/tasks.go", "x")]);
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
