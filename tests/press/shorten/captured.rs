//! Real output of real tools, from `fixtures/`. The READMEs of `logs/` and `corpus/` there have the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use serde::Deserialize;

use super::assert_expected;
use crate::sandbox::{Sandbox, files_in, fixture, tokens};

/// Over this many characters, the agent cuts an output to a preview.
const AGENT_LIMIT: usize = 30_000;

/// A `case.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Facts {
    command: String,
    exit_code: i32,
    #[serde(rename = "tool")]
    _tool: String,
    /// Only in the corpus.
    kind: Option<String>,
    must_keep: MustKeep,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", expecting = "`must_keep` is a list of line numbers, or \"all\"")]
enum MustKeep {
    /// A view may regroup the lines, so they cannot be looked for. The gate checks that none is lost.
    All,
    #[serde(untagged)]
    Lines(Vec<usize>),
}

struct Case {
    folder: PathBuf,
    facts: Facts,
    output: String,
    view: Option<String>,
}

/// Sends each output under a folder of `fixtures/` through the hook.
fn play_all(sandbox: &Sandbox, folder: &str) -> Vec<Case> {
    let mut cases = Vec::new();
    for path in files_in(&fixture(folder)).into_iter().filter(|path| path.ends_with("case.json")) {
        let folder = path.parent().unwrap().to_owned();
        let facts: Facts = serde_json::from_slice(&fs::read(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let output = fs::read_to_string(folder.join("output.txt"))
            .unwrap_or_else(|error| panic!("output.txt in {}: {error}", folder.display()));
        // A hook sees a failing command only when a pipe hides its status.
        let pipe = if facts.exit_code == 0 { "" } else { " 2>&1 | tail -n 9999" };
        let view = sandbox.bash(&format!("{}{pipe}", facts.command), output.trim_end());
        cases.push(Case { folder, facts, output, view });
    }
    cases
}

fn without_colours(text: &str) -> String {
    regex::Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").unwrap().replace_all(text, "").into_owned()
}

impl Case {
    fn shown(&self) -> &str {
        self.view.as_deref().unwrap_or(self.output.trim_end())
    }

    fn is_over_limit(&self) -> bool {
        self.output.trim_end().chars().count() > AGENT_LIMIT
    }

    /// The must-keep lines, as a terminal would show them.
    fn needed(&self) -> Vec<String> {
        let MustKeep::Lines(numbers) = &self.facts.must_keep else { return Vec::new() };
        let output = without_colours(&self.output);
        let lines: Vec<&str> = output.split('\n').collect();
        let mut needed = Vec::new();
        for number in numbers {
            let is_line = (1..=lines.len()).contains(number);
            assert!(
                is_line,
                "{}: `must_keep` has {number}, which is no line of the output",
                self.folder.display()
            );
            let last_frame = lines[number - 1].trim_end().rsplit('\r').next().unwrap().trim();
            if !last_frame.is_empty() {
                needed.push(last_frame.to_owned());
            }
        }
        needed
    }

    /// A digest may lose a fifth of the must-keep lines, and any other view none.
    #[track_caller]
    fn assert_keeps_what_is_needed(&self) {
        let needed = self.needed();
        let shown = without_colours(self.shown());
        let is_lost = |line: &&String| {
            shown.matches(line.as_str()).count() < needed.iter().filter(|other| other == line).count()
        };
        let lost: Vec<&String> = needed.iter().filter(is_lost).collect();
        let may_lose = if self.is_over_limit() { needed.len() / 5 } else { 0 };
        assert!(
            lost.len() <= may_lose,
            "{}: the view folds these lines of `must_keep`: {lost:?}",
            self.folder.display()
        );
    }
}

/// A bad pattern would otherwise show only as a view that is missing. `press doctor` checks a user's rules.
fn assert_rules_are_valid() {
    let sandbox = Sandbox::new();
    for rule in files_in(&fixture("../grammars/logs")) {
        let copy = format!("../home/.config/press/logs/{}", rule.file_name().unwrap().display());
        sandbox.write(&copy, fs::read(&rule).unwrap());
    }
    let report = String::from_utf8(sandbox.output(&["doctor"]).stdout).unwrap();
    assert!(!report.contains(".toml is skipped"), "a rule in grammars/logs/ is not valid:\n{report}");
}

#[test]
fn each_rule_gives_its_expected_views() {
    let sandbox = Sandbox::new().set("PRESS_MIN_BYTES", "0");
    assert_rules_are_valid();
    let mut tools_with_a_view = BTreeSet::new();
    for case in ["logs", "diagnostics", "listings"].into_iter().flat_map(|folder| play_all(&sandbox, folder))
    {
        case.assert_keeps_what_is_needed();
        let view = case.view.as_deref().unwrap_or("(left alone)");
        assert_expected(&case.folder.join("view.txt"), &format!("{view}\n"));
        if case.view.is_some() {
            tools_with_a_view.insert(case.folder.parent().unwrap().file_name().unwrap().to_owned());
        }
    }
    for rule in files_in(&fixture("../grammars/logs")) {
        let tool = rule.file_stem().unwrap();
        assert!(
            tools_with_a_view.contains(tool),
            "no case in fixtures/logs/{0}/ gets a view. Check that folder's name, and that {0}.toml matches the case's command and folds at least 10% and 150 bytes of it",
            tool.display()
        );
    }
}

fn corpus() -> Vec<Case> {
    play_all(&Sandbox::new(), "corpus")
}

#[test]
fn no_view_of_the_corpus_hides_content_or_a_needed_line_or_is_larger() {
    for case in corpus() {
        let name = case.folder.display();
        case.assert_keeps_what_is_needed();
        assert!(case.shown().len() <= case.output.trim_end().len(), "{name}");
        if case.facts.kind.as_deref() == Some("content") {
            assert_eq!(case.view, None, "{name}");
        }
    }
}

#[test]
fn a_long_output_of_the_corpus_with_needed_lines_gets_a_digest_of_the_previews_size() {
    let long: Vec<Case> = corpus().into_iter().filter(Case::is_over_limit).collect();
    assert!(long.iter().any(|case| !case.needed().is_empty()));
    for case in long {
        match &case.view {
            Some(view) => assert!(view.len() <= 2200, "{}", case.folder.display()),
            None => assert!(case.needed().is_empty(), "{}", case.folder.display()),
        }
    }
}

#[test]
fn each_kind_of_the_corpus_saves_its_share_of_tokens() {
    #[derive(Default)]
    struct Tokens {
        before: usize,
        after: usize,
    }

    let mut by_kind: BTreeMap<String, Tokens> = BTreeMap::new();
    for case in corpus().into_iter().filter(|case| !case.is_over_limit()) {
        let total = by_kind.entry(case.facts.kind.clone().unwrap()).or_default();
        total.before += tokens(case.output.trim_end());
        total.after += tokens(case.shown());
    }
    for (kind, percent) in
        [("install", 60), ("test", 45), ("build", 20), ("json", 20), ("listing", 15), ("diagnostics", 25)]
    {
        let Tokens { before, after } = by_kind[kind];
        assert!(100 * (before - after) >= percent * before, "{kind}: {before} to {after}");
    }
}
