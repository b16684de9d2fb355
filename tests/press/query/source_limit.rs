//! How `source` shares its limit, and what it says of the rest.

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, numbered};

/// Of about 70 bytes for each line.
fn function(name: &str, lines: usize) -> String {
    let line = format!("    total = total + measure('{name}', #) * the_weight_of_this_part\n");
    format!("def {name}(total):\n{}", numbered(0..lines, &line))
}

/// Asks, and then runs the command of each answer's note until there is none.
fn all_answers(sandbox: &Sandbox, names: &[&str]) -> Vec<String> {
    let mut answers = vec![sandbox.press(&[&["source"], names].concat())];
    while let Some((_, rest)) = answers.last().unwrap().split_once("For the rest: ") {
        let command = rest.lines().next().unwrap().strip_suffix(']').unwrap().to_owned();
        answers.push(String::from_utf8(sandbox.shell(&command).stdout).unwrap());
        assert!(answers.len() < 9, "{command}");
    }
    answers
}

#[test]
fn the_commands_for_the_rest_give_every_line() {
    let many: String = (0..60).map(|it| function(&format!("step_{it}"), 12)).collect();
    let large = function("large", 700) + &function("middling", 200);
    let sandbox = Sandbox::with(&[("my app/many.py", &many), ("large.py", &large), ("n.py", "LIMIT = 3\n")]);
    let steps: Vec<String> = (0..60).map(|it| format!("step_{it}")).collect();
    let steps: Vec<&str> = steps.iter().map(String::as_str).collect();
    for (names, text) in [(&steps[..], &many), (&["large", "middling"], &large)] {
        let answers = all_answers(&sandbox, &[names, &["n.py:1-1"]].concat());
        assert!(answers[0].contains("LIMIT = 3"));
        assert!(answers.iter().all(|answer| answer.len() < 30_000));
        let all = answers.concat();
        assert_eq!(text.lines().find(|line| !all.contains(line)), None);
    }
}

#[test]
fn a_class_that_is_too_large_loses_only_its_largest_bodies() {
    let methods = [function("small", 9), function("huge", 500), function("middling", 160)].concat();
    let class =
        format!("class Ledger:\n{}", methods.lines().map(|it| format!("    {it}\n")).collect::<String>());
    let answer = Sandbox::with(&[("a.py", &class)]).press(&["source", "Ledger"]);
    let added: Vec<&str> = answer.lines().filter(|line| !line.contains("total = ")).collect();
    assert_snapshot!(added.join("\n"), @r"
    a.py:1-673 Ledger
    class Ledger:
        def small(total):
        def huge(total):
    … 13-512
        def middling(total):
    ← no uses found
    [press: not all of it fits. For the rest: press source a.py:13-512]
    ");
}

#[test]
fn each_line_that_is_asked_for_is_shown_however_large_its_function() {
    let answer = Sandbox::with(&[("a.py", &function("large", 3000))]).press(&["source", "a.py:1202,2902"]);
    for part in ["def large", "'large', 1200)", "'large', 2900)"] {
        assert!(answer.contains(part), "{part}");
    }
}

#[test]
fn a_range_is_headed_by_what_it_spans() {
    let text = "import os\n\nclass A:\n    def one(self):\n        pass\n    def two(self):\n        pass\ndef three():\n    pass\n";
    let answer = Sandbox::with(&[("a.py", text)]).press(&["source", "a.py:1-2,5-6,7-8,1-"]);
    let headings: Vec<&str> = answer.lines().filter(|line| line.starts_with("a.py")).collect();
    assert_eq!(
        headings,
        ["a.py:1-2 (of 9 lines)", "a.py:5-6 A.one, A.two", "a.py:7-8 A, three", "a.py:1-9 (whole file)"]
    );
}

#[test]
fn a_file_whose_skeleton_would_hide_little_is_given_whole() {
    let text = format!("<?php\n{}", numbered(0..200, "Route::get('/p#', [Page::class, 'show#']);\n"));
    let answer = Sandbox::with(&[("web.php", &text)]).press(&["source", "web.php"]);
    assert_eq!(answer, format!("web.php:1-201 (whole file)\n{text}"));
}

#[test]
fn a_small_file_is_given_whole() {
    let text = function("short", 20);
    assert_eq!(
        Sandbox::with(&[("a.py", &text)]).press(&["source", "a.py"]),
        format!("a.py:1-21 (whole file)\n{text}")
    );
}
