//! A file or a diff arrives whole, whatever printed it.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Sandbox, fixture, large_python, numbered, pip_log};

const HUNK: &str = "\
@@ -1 +1 @@
-one
+two
";

fn packages() -> String {
    serde_json::to_string_pretty(&vec![json!({"name": "flask", "version": "3.1"}); 30]).unwrap()
}

#[track_caller]
fn assert_taken_for_content(sandbox: &Sandbox, command: &str, output: &str) {
    assert_eq!(sandbox.bash_refusal(command, output), "prints a file or a diff", "{command}");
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
        assert_taken_for_content(&sandbox, command, &packages());
    }
    assert_eq!(sandbox.bash("while IFS= read -r l; do echo \"$l\"; done < data", &packages()), None);
}

#[test]
fn json_is_tabled_only_where_a_program_is_known_to_have_generated_it() {
    let report = "\
import json
print(json.dumps(rows(), indent=2))
";
    let python_relay = "\
import subprocess
subprocess.run(['ssh', 'app', 'cat', 'plans'])
";
    let shell_relay = "\
#!/bin/sh
exec ssh app cat plans
";
    let sandbox = Sandbox::with(&[("report.py", report), ("relay.py", python_relay), ("relay", shell_relay)]);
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
    let notes = numbered(0..2000, "Note # of a long list.\n");
    let sandbox = Sandbox::new();
    assert!(sandbox.bash("vagrant up", &notes).is_some());
    for command in
        ["vagrant ssh -c 'cat notes'", "lxc exec web -- head -2000 notes", "vault read notes | base64 -d"]
    {
        assert_taken_for_content(&sandbox, command, &notes);
    }
}

#[test]
fn a_file_is_known_by_its_text_even_where_the_command_does_not_name_it() {
    let sandbox = Sandbox::with(&[("conf/deep/.packagesrc", &(packages() + "\n")), ("saved", &pip_log())]);
    assert_taken_for_content(&sandbox, "make show-config", &packages());
    assert_taken_for_content(&sandbox, "./page.sh saved", &pip_log());
    assert_taken_for_content(&sandbox, "./page.sh < saved", &pip_log());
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
    assert_taken_for_content(&sandbox, "prettier min.json", &packages());
}

fn notes() -> String {
    numbered(0..2000, "- note #: nothing to see here\n")
}

#[test]
fn prose_is_not_digested_when_the_command_unpacks_or_fetches_a_file() {
    let sandbox = Sandbox::new();
    for command in
        ["gunzip < notes.gz", "zgrep '' notes.gz", "curl -s $HOST/notes.yml", "curl localhost/LICENSE"]
    {
        assert_taken_for_content(&sandbox, command, notes().trim_end());
    }
}

#[test]
fn a_url_that_a_program_is_given_does_not_make_its_output_a_file() {
    let output = format!("{}\n{}", "*".repeat(15), notes());
    assert!(Sandbox::new().bash("./crawl https://example.invalid/index.html", &output).is_some());
}

#[test]
fn a_copy_that_the_command_wrote_does_not_make_its_output_a_file() {
    let notes = notes();
    assert!(Sandbox::with(&[("out.txt", &notes)]).bash("./job | tee out.txt", notes.trim_end()).is_some());
    assert!(Sandbox::with(&[("job.log", &notes)]).bash("./job", notes.trim_end()).is_some());
}

#[test]
fn an_ignored_file_that_the_output_names_is_not_digested() {
    let sandbox = Sandbox::with(&[(".gitignore", "dist\n"), ("dist/notes.md", &notes())]);
    assert_taken_for_content(&sandbox, "make notes", &format!("cat dist/notes.md\n{}", notes().trim_end()));
}

#[test]
fn source_is_not_digested() {
    let rust = std::fs::read_to_string(fixture("skeletons/ledger.rs")).unwrap().repeat(40);
    for source in [large_python().repeat(3), rust] {
        assert!(source.len() > 30_000, "the agent would send it whole");
        for command in ["python fetch.py", "make print-generated", "unheard-of"] {
            assert_taken_for_content(&Sandbox::new(), command, source.trim_end());
        }
    }
}

#[test]
fn a_diff_in_any_format_is_not_digested() {
    let of_rustfmt = "\
Diff in src/a.rs:1:
-one
+two
";
    let normal = "\
12c12
< one
---
> two
";
    let with_context = "\
***************
*** 1 ****
! one
--- 1 ----
! two
";
    for hunk in [HUNK, of_rustfmt, normal, with_context] {
        for command in ["make fmt-check", "npm run lint", "unheard-of"] {
            assert_taken_for_content(&Sandbox::new(), command, hunk.repeat(2000).trim_end());
        }
    }
}

#[test]
fn a_summary_of_hits_does_not_cut_a_diff_beside_them() {
    let output = HUNK.repeat(300) + &"src/a.py:1:x\n".repeat(3000);
    assert_taken_for_content(&Sandbox::new(), "make fmt-check; grep -rn x .", &output);
}

#[test]
fn a_log_is_trimmed_around_a_diff_whose_lines_look_like_its_noise() {
    let log = "  CC       lexer_and_friends.o\n".repeat(30);
    let context = "  CC       parser.o\n".repeat(30);
    let output = format!(
        "\
{log}--- a.log
+++ b.log
@@ -1,30 +1,30 @@
{context}-old
+new
make: *** [check] Error 1"
    );
    assert_snapshot!("log_around_a_diff", Sandbox::new().bash("make check", &output).unwrap());
}

#[test]
fn a_failing_tests_own_diff_does_not_cost_its_log_the_digest() {
    let passed = numbered(0..900, "test case_number_# ... ok\nnote # of the run\n");
    let output = format!(
        "\
{passed}---- case stdout ----
{HUNK}
test result: FAILED. 900 passed; 1 failed"
    );
    let view = Sandbox::new().bash("cargo test", &output).unwrap();
    assert!(view.contains("-one\n+two\n"), "{view}");
}
