use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proptest::prelude::*;
use serde_json::Value;

use crate::sandbox::{Sandbox, files_in, fixture, pip_log, seeded};
use crate::shorten::skeleton::assert_expected;

struct Case {
    facts: Value,
    output: String,
    view: Option<String>,
}

fn plain(text: &str) -> String {
    regex::Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").unwrap().replace_all(text, "").into_owned()
}

impl Case {
    fn play(sandbox: &Sandbox, facts: &Path) -> Self {
        let output = std::fs::read_to_string(facts.with_file_name("output.txt")).unwrap();
        let facts: Value = serde_json::from_slice(&std::fs::read(facts).unwrap()).unwrap();
        // A hook sees a failing command only when a pipe hides its status.
        let command = format!(
            "{}{}",
            facts["command"].as_str().unwrap(),
            if facts["exit_code"] == 0 { "" } else { " 2>&1 | tail -n 9999" }
        );
        Self { view: sandbox.bash(&command, output.trim_end()), facts, output }
    }

    /// How many must-keep lines there are, and those that the view lacks.
    fn lost(&self) -> (usize, Vec<String>) {
        let (output, shown) = (plain(&self.output), plain(self.view.as_ref().unwrap_or(&self.output)));
        let lines: Vec<_> = output.split('\n').collect();
        let numbers = self.facts["must_keep"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|number| number.as_u64().unwrap() as usize);
        let needed: Vec<_> = numbers
            .map(|number| lines[number - 1].trim_end().rsplit('\r').next().unwrap().trim())
            .filter(|line| !line.is_empty())
            .collect();
        let is_lost = |line: &&&str| {
            shown.matches(**line).count() < needed.iter().filter(|other| other == line).count()
        };
        (needed.len(), needed.iter().filter(is_lost).map(|line| line.to_string()).collect())
    }
}

fn cases(folder: &str) -> impl Iterator<Item = std::path::PathBuf> {
    files_in(&fixture(folder)).into_iter().filter(|path| path.ends_with("case.json"))
}

#[test]
fn each_rule_gives_its_expected_views() {
    let sandbox = Sandbox::new().set("PRESS_MIN_BYTES", "0");
    let mut folding = BTreeSet::new();
    for path in ["logs", "diagnostics", "listings"].into_iter().flat_map(cases) {
        let case = Case::play(&sandbox, &path);
        let (needed, lost) = case.lost();
        let may_lose = if case.output.len() > 30_000 { needed / 5 } else { 0 };
        assert!(lost.len() <= may_lose, "{}: {lost:?}", path.display());
        assert_expected(
            &path.with_file_name("view.txt"),
            &format!("{}\n", case.view.as_deref().unwrap_or("(left alone)")),
        );
        folding.extend(case.view.map(|_| path.ancestors().nth(2).unwrap().file_name().unwrap().to_owned()));
    }
    let rules =
        files_in(&fixture("../grammars/logs")).into_iter().map(|path| path.file_stem().unwrap().to_owned());
    assert_eq!(rules.filter(|rule| !folding.contains(rule)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_corpus_meets_its_targets() {
    let sandbox = Sandbox::new();
    let tokens = |text: &str| tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len();
    let (mut totals, mut digests) = (BTreeMap::<String, (usize, usize)>::new(), Vec::new());
    for path in cases("corpus") {
        let case = Case::play(&sandbox, &path);
        let (kind, output) = (case.facts["kind"].as_str().unwrap(), case.output.trim_end());
        let (shown, (needed, lost)) = (case.view.as_deref().unwrap_or(output), case.lost());
        assert!(case.view.is_none() || kind != "content", "{}", path.display());
        if output.chars().count() > 30_000 {
            assert!(case.view.is_none() || shown.len() <= 2200, "{}", path.display());
            digests.extend((needed > 0).then(|| case.view.is_some() && lost.len() * 5 <= needed));
            continue;
        }
        assert!(lost.is_empty() && shown.len() <= output.len(), "{}: {lost:?}", path.display());
        let (before, after) = totals.entry(kind.into()).or_default();
        (*before, *after) = (*before + tokens(output), *after + tokens(shown));
    }
    assert!(!digests.is_empty() && digests.iter().all(|holds| *holds));
    for (kind, target) in
        [("install", 60), ("test", 45), ("build", 20), ("json", 20), ("listing", 15), ("diagnostics", 25)]
    {
        let (before, after) = totals[kind];
        assert!(100 * (before - after) >= target * before, "{kind}: {before} to {after}");
    }
}

#[test]
fn a_log_is_chosen_by_its_command_and_never_by_its_looks() {
    let sandbox = Sandbox::new();
    for command in [
        "pip install -r r.txt 2>&1 | tee log | tail -99",
        "cd a && timeout 9 python3 -m pip install x",
        "make setup",
        "./setup.sh",
        "tox",
    ] {
        assert!(
            sandbox
                .bash(command, &pip_log())
                .unwrap()
                .starts_with("… 80 lines: Collecting ×40, Downloading ×40\nSuccessfully"),
            "{command}"
        );
    }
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
    let passed: String =
        (0..30).map(|n| format!("tests/test_a.py::test_case_{n} PASSED      [ 50%]\n")).collect();
    let view = Sandbox::new()
        .bash("pytest -v tests/test_a.py::test_case_1 tests", &(passed + "=== 30 passed in 0.1s ==="))
        .unwrap();
    assert_eq!(
        view.lines().filter(|line| line.contains("PASSED")).collect::<Vec<_>>(),
        ["tests/test_a.py::test_case_1 PASSED      [ 50%]"]
    );
}

#[test]
fn a_tests_own_lines_that_look_like_passes_stay() {
    let many = |line: &str| (0..40).map(|n| line.replace('#', &n.to_string())).collect::<String>();
    for (command, passes, own) in [
        (
            "node --test",
            "✔ case # (1.5ms)\n",
            "✖ a (1.5ms)\n  Error: x\n  ✔ lint the sources (1.5ms)\n  ✔ check the types (1.5ms)\n",
        ),
        ("node --test", "✔ case # (1.5ms)\n", "✔ migrated the table of users (12ms)\n"),
        (
            "python -m unittest -v",
            "test_# (t.T.test_#) ... ok\n",
            "test_db (t.T.test_db) ... ok\nskipped 'no db'\n",
        ),
    ] {
        let view = Sandbox::new().bash(command, &format!("{0}{own}{0}", many(passes))).unwrap();
        assert!(view.contains(own) && view.contains("×40") && view.contains("×39"), "{view}");
    }
    assert_eq!(
        Sandbox::new().bash("RUST_TEST_NOCAPTURE=1 cargo test", &many("test case_number_# ... ok\n")),
        None
    );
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
fn rules_come_from_the_users_folder_and_a_bad_one_is_skipped() {
    let rule = "commands = ['deploy']\n[[noise]]\nlabel = 'Uploading'\nlines = ['^Uploading ']\n";
    let sandbox =
        Sandbox::with(&[("grammars/logs/deploy.toml", rule), (".config/press/logs/deploy.toml", rule)]);
    let log = format!("{}Uploading failed\ndone", "Uploading a chunk\n".repeat(60));
    assert_eq!(sandbox.bash("deploy", &log), None);

    sandbox.write("../home/.config/press/logs/deploy.toml", rule);
    sandbox.write("../home/.config/press/logs/bad.toml", rule.replace("^Uploading ", "("));
    assert!(
        sandbox
            .bash("deploy", &log)
            .unwrap()
            .starts_with("… 60 lines: Uploading ×60\nUploading failed\ndone\n")
    );
    assert!(String::from_utf8(sandbox.output(&["doctor"]).stdout).unwrap().contains("bad.toml is skipped"));
}

#[test]
fn the_step_that_was_running_stays_whatever_is_printed_after_it() {
    let log = pip_log().replace("Successfully installed p0-1.0", "Collecting slow\nexit 124");
    let view = Sandbox::new().bash("timeout 9 pip install -r r.txt; echo exit $?", &log).unwrap();
    assert!(
        view.starts_with("… 80 lines: Collecting ×40, Downloading ×40\nCollecting slow\nexit 124\n"),
        "{view}"
    );
}

#[test]
fn under_a_time_limit_the_last_step_stays_even_if_the_tool_has_no_known_ending() {
    let log: String = (0..30).map(|n| format!("go: downloading example.invalid/m{n} v1.0.0\n")).collect();
    let view = Sandbox::new().bash("timeout 9 go mod download; echo exit $?", &(log + "exit 124")).unwrap();
    assert!(view.starts_with("… 29 lines: downloading ×29\ngo: downloading example.invalid/m29"), "{view}");
}

#[test]
fn each_test_that_a_selector_names_stays() {
    let names = (0..30).map(|n| format!("many_{n}")).chain(["refund".into(), "tax_rate".into()]);
    let passed: String = names.map(|name| format!("t.py::test_{name} PASSED      [ 50%]\n")).collect();
    for selector in [
        "-k 'refund or tax'",
        "-k '(refund or tax) and not many'",
        "-vk 'tax or refund'",
        "--grep='refund|^.*tax'",
    ] {
        let view = Sandbox::new().bash(&format!("pytest {selector}"), &format!("{passed}32 passed")).unwrap();
        assert!(
            view.starts_with("… 30 lines: passed ×30\nt.py::test_refund PASSED")
                && view.contains("test_tax_rate"),
            "{view}"
        );
    }
}

#[test]
fn ticks_fold_from_the_first_line_only_where_tail_cut_the_report() {
    let ticks: String = (0..40).map(|n| format!("    ✓ handles case number {n}\n")).collect();
    let output = format!("{ticks}\nTest Suites: 1 passed, 1 total\nTests:       90 passed, 90 total");
    assert!(Sandbox::new().bash("npm test 2>&1 | tail -43", &output).unwrap().starts_with("… 40 lines"));
    assert_eq!(Sandbox::new().bash("npm test 2>&1 | tail -500", &output), None);
    assert_eq!(Sandbox::new().bash("./check; jest | tail -20", &output), None);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_view_accounts_for_every_line_and_keeps_every_unknown_one(extra in prop::collection::vec((0..80usize, "[a-zA-Zé日 :\t]{0,30}!"), 0..12)) {
        let mut lines: Vec<String> = pip_log().lines().map(String::from).collect();
        extra.iter().for_each(|(at, line)| lines.insert(*at, line.clone()));
        let view = Sandbox::new().bash("pip install x", &lines.join("\n")).unwrap();
        let mut rest = lines.iter();
        for shown in view.rsplit_once('\n').unwrap().0.split('\n') {
            match shown.strip_prefix("… ") {
                Some(marker) => prop_assert!(rest.by_ref().take(marker.split(' ').next().unwrap().parse().unwrap()).all(|line| !line.ends_with('!'))),
                None => prop_assert_eq!(Some(shown), rest.next().map(String::as_str)),
            }
        }
        prop_assert_eq!(rest.next(), None);
    }
}
