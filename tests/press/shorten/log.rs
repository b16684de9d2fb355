//! A log loses the noise that a rule names, and nothing else. `captured.rs` tests each rule on real output.

use insta::assert_snapshot;
use proptest::prelude::*;

use crate::sandbox::{Sandbox, numbered, pip_log, seeded};

#[track_caller]
fn view(command: &str, output: &str) -> String {
    Sandbox::new().bash(command, output).expect(command)
}

#[test]
fn a_log_is_trimmed_when_its_tool_or_a_script_has_run() {
    let expected = view("pip install x", &pip_log());
    assert_snapshot!(expected, @r"
    … 80 lines: Collecting ×40, Downloading ×40
    Successfully installed p0-1.0
    [press: full log: press show 0546ee1e]
    ");
    for command in [
        "pip install -r r.txt 2>&1 | tee log | tail -99",
        "cd a && timeout 9 python3 -m pip install x",
        "make setup",
        "./setup.sh",
        "tox",
    ] {
        assert_eq!(view(command, &pip_log()), expected, "{command}");
    }
}

#[test]
fn a_log_is_never_trimmed_for_its_looks_alone() {
    let sandbox = Sandbox::new();
    for command in [
        "cat log",
        "pip install x | grep -v y",
        "pip install x; cat notes",
        "curl localhost/log",
        "pip install 'x",
        "press show 0123abcd",
    ] {
        assert_eq!(sandbox.bash(command, &pip_log()), None, "{command}");
    }
}

#[test]
fn what_the_command_names_stays() {
    let passed = numbered(0..30, "tests/test_a.py::test_case_# PASSED      [ 50%]\n");
    let output = passed + "=== 30 passed in 0.1s ===";
    assert_snapshot!(view("pytest -v tests/test_a.py::test_case_1 tests", &output), @r"
    … 1 line: passed ×1
    tests/test_a.py::test_case_1 PASSED      [ 50%]
    … 28 lines: passed ×28
    === 30 passed in 0.1s ===
    [press: full log: press show aac9d67d]
    ");
}

#[test]
fn each_test_that_a_selector_names_stays() {
    let many = numbered(0..30, "t.py::test_many_# PASSED      [ 50%]\n");
    let output = format!(
        "\
{many}t.py::test_refund PASSED      [ 50%]
t.py::test_tax_rate PASSED      [ 50%]
32 passed"
    );
    let expected = view("pytest -k 'refund or tax'", &output);
    assert_snapshot!(expected, @r"
    … 30 lines: passed ×30
    t.py::test_refund PASSED      [ 50%]
    t.py::test_tax_rate PASSED      [ 50%]
    32 passed
    [press: full log: press show 772de274]
    ");
    for selector in ["-k '(refund or tax) and not many'", "-vk 'tax or refund'", "--grep='refund|^.*tax'"] {
        assert_eq!(view(&format!("pytest {selector}"), &output), expected, "{selector}");
    }
}

/// The view of some lines with 40 passes before them, and 40 after.
fn view_among_passes(command: &str, pass: &str, lines: &str) -> String {
    let passes = numbered(0..40, pass);
    view(command, &format!("{passes}{lines}{passes}"))
}

#[test]
fn ticks_in_a_failures_message_stay() {
    let failure = "\
✖ a (1.5ms)
  Error: x
  ✔ lint the sources (1.5ms)
  ✔ check the types (1.5ms)
";
    assert_snapshot!(view_among_passes("node --test", "✔ case # (1.5ms)\n", failure), @r"
    … 40 lines: ✔ ×40
    ✖ a (1.5ms)
      Error: x
      ✔ lint the sources (1.5ms)
      ✔ check the types (1.5ms)
    … 39 lines: ✔ ×39
    ✔ case 39 (1.5ms)
    [press: full log: press show 25728643]
    ");
}

#[test]
fn a_tick_that_a_test_printed_stays() {
    let printed = "✔ migrated the table of users (12ms)\n";
    assert_snapshot!(view_among_passes("node --test", "✔ case # (1.5ms)\n", printed), @r"
    … 40 lines: ✔ ×40
    ✔ migrated the table of users (12ms)
    … 39 lines: ✔ ×39
    ✔ case 39 (1.5ms)
    [press: full log: press show d64d89de]
    ");
}

#[test]
fn an_ok_that_a_skipped_test_printed_stays() {
    let skipped = "\
test_db (t.T.test_db) ... ok
skipped 'no db'
";
    assert_snapshot!(view_among_passes("python -m unittest -v", "test_# (t.T.test_#) ... ok\n", skipped), @r"
    … 40 lines: passed ×40
    test_db (t.T.test_db) ... ok
    skipped 'no db'
    … 39 lines: passed ×39
    test_39 (t.T.test_39) ... ok
    [press: full log: press show 84537c02]
    ");
}

#[test]
fn passes_stay_where_the_tests_may_have_printed_them() {
    let output = numbered(0..40, "test case_number_# ... ok\n");
    assert_eq!(Sandbox::new().bash("RUST_TEST_NOCAPTURE=1 cargo test", &output), None);
}

#[test]
fn ticks_fold_from_the_first_line_only_where_tail_cut_the_report() {
    let ticks = numbered(0..40, "    ✓ handles case number #\n");
    let output = format!(
        "\
{ticks}
Test Suites: 1 passed, 1 total
Tests:       90 passed, 90 total"
    );
    assert_snapshot!(view("npm test 2>&1 | tail -43", &output), @r"
    … 40 lines: passed ×40

    Test Suites: 1 passed, 1 total
    Tests:       90 passed, 90 total
    [press: full log: press show 934f8705]
    ");
    assert_eq!(Sandbox::new().bash("npm test 2>&1 | tail -500", &output), None);
    assert_eq!(Sandbox::new().bash("./check; jest | tail -20", &output), None);
}

#[test]
fn an_error_between_the_frames_of_a_progress_bar_stays() {
    let line = "Collecting a\rERROR: no space left\rCollecting b";
    let view = Sandbox::new()
        .bash("pip install x", &format!("\x1b[31mFehler: kein Platz\x1b[0m\n{line}\n{}", pip_log()))
        .unwrap();
    assert!(view.starts_with(&format!("Fehler: kein Platz\n{line}\n… 80 lines")), "{view}");
}

#[test]
fn a_line_that_looks_like_a_marker_is_never_sent_among_real_ones() {
    let sandbox = Sandbox::new();
    for line in ["… 9 lines: passed ×9", "[press: full log: press show 00000000]"] {
        assert_eq!(sandbox.bash("pip install x", &format!("{}\n{line}", pip_log())), None);
    }
}

#[test]
fn the_step_that_was_running_stays_whatever_is_printed_after_it() {
    let log = pip_log().replace("Successfully installed p0-1.0", "Collecting slow\nexit 124");
    assert_snapshot!(view("timeout 9 pip install -r r.txt; echo exit $?", &log), @r"
    … 80 lines: Collecting ×40, Downloading ×40
    Collecting slow
    exit 124
    [press: full log: press show 3dedb327]
    ");
}

#[test]
fn under_a_time_limit_the_last_step_stays_even_if_the_tool_has_no_known_ending() {
    let log = numbered(0..30, "go: downloading example.invalid/m# v1.0.0\n") + "exit 124";
    assert_snapshot!(view("timeout 9 go mod download; echo exit $?", &log), @r"
    … 29 lines: downloading ×29
    go: downloading example.invalid/m29 v1.0.0
    exit 124
    [press: full log: press show e5e2830b]
    ");
}

const DEPLOY_RULE: &str = "\
commands = ['deploy']

[[noise]]
label = 'Uploading'
lines = ['^Uploading ']
";

fn deploy_log() -> String {
    "Uploading a chunk\n".repeat(60) + "Uploading failed\ndone"
}

#[test]
fn a_project_cannot_bring_its_own_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("grammars/logs/deploy.toml", DEPLOY_RULE);
    sandbox.write(".config/press/logs/deploy.toml", DEPLOY_RULE);
    assert_eq!(sandbox.bash("deploy", &deploy_log()), None);
}

#[test]
fn rules_come_from_the_users_folder_and_a_bad_one_is_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.config/press/logs/deploy.toml", DEPLOY_RULE);
    sandbox.write("../home/.config/press/logs/bad.toml", DEPLOY_RULE.replace("^Uploading ", "("));
    assert_snapshot!(sandbox.bash("deploy", &deploy_log()).unwrap(), @r"
    … 60 lines: Uploading ×60
    Uploading failed
    done
    [press: full log: press show 2cf2420d]
    ");

    let report = String::from_utf8(sandbox.output(&["doctor"]).stdout).unwrap();
    assert!(report.contains("bad.toml is skipped"), "{report}");
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Only the unknown lines end in `!`.
    #[test]
    fn a_view_accounts_for_every_line_and_keeps_every_unknown_one(
        unknown in prop::collection::vec((0..80usize, "[a-zA-Zé日 :\t]{0,30}!"), 0..12),
    ) {
        let mut lines: Vec<String> = pip_log().lines().map(String::from).collect();
        for (at, line) in unknown {
            lines.insert(at, line);
        }
        let view = view("pip install x", &lines.join("\n"));
        let (above_footer, _) = view.rsplit_once('\n').unwrap();

        let mut rest = lines.iter();
        for shown in above_footer.split('\n') {
            if let Some(marker) = shown.strip_prefix("… ") {
                let folded: usize = marker.split(' ').next().unwrap().parse().unwrap();
                prop_assert!(rest.by_ref().take(folded).all(|line| !line.ends_with('!')));
            } else {
                prop_assert_eq!(Some(shown), rest.next().map(String::as_str));
            }
        }
        prop_assert_eq!(rest.next(), None);
    }
}
