//! What a skeleton shows, and what it folds. `hook/reads.rs` tests when one is sent.

use insta::assert_snapshot;
use serde_json::json;

use super::assert_expected;
use crate::sandbox::{Sandbox, files_in, fixture, large_python, numbered, tokens};

#[test]
fn each_sample_has_its_expected_skeleton() {
    let sandbox = Sandbox::new();
    let mut samples = files_in(&fixture("skeletons"));
    samples.retain(|path| path.extension().unwrap() != "txt");
    assert!(!samples.is_empty());
    for sample in samples {
        let skeleton = sandbox.press(&["outline", sample.to_str().unwrap()]);
        assert_expected(&sample.with_added_extension("txt"), &skeleton);
    }
}

#[test]
fn loops_and_with_blocks_at_the_top_of_a_python_file_are_folded() {
    let body = "    step(first_argument, second_argument)\n".repeat(12);
    let source = format!(
        "\
for x in xs:
{body}while go():
{body}with lock:
{body}"
    );
    assert_snapshot!(Sandbox::with(&[("script.py", &source)]).press(&["outline", "script.py"]), @r"
    1	for x in xs:
    … 2-13
    14	while go():
    … 15-26
    27	with lock:
    … 28-39
    ");
}

#[test]
fn a_factory_is_opened() {
    let patch = format!("  function patch#(node) {{\n{}  }}\n", "    node.visit(#);\n".repeat(40));
    let patches = numbered(0..30, &patch);
    let source = format!(
        "\
export function createRenderer() {{
{patches}  return patch0;
}}
"
    );
    let sandbox = Sandbox::skeletons();
    sandbox.write("a.ts", source);
    assert_snapshot!("factory", sandbox.read("a.ts").unwrap());
}

#[test]
fn a_comment_that_warns_the_editor_stays() {
    let start = "\
# Copyright the authors
# All rights reserved
# Made from schema.yaml. DO NOT EDIT.
import numpy as np
";
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", format!("{start}{}", large_python()));
    let skeleton = sandbox.read("big.py").unwrap();
    let below_header: Vec<&str> = skeleton.lines().skip(1).take(4).collect();
    assert_snapshot!(below_header.join("\n"), @r"
    … 1-2
    3	# Made from schema.yaml. DO NOT EDIT.
    … 4-4 imports: numpy
    5	RATE = 2
    ");
}

#[test]
fn a_region_that_does_not_parse_is_shown() {
    let sandbox = Sandbox::skeletons();
    sandbox
        .write("big.py", large_python().replace("weigh(items, 9, 3) * RATE", "weigh(items, 9, 3) ?? ! RATE"));
    assert!(sandbox.read("big.py").unwrap().contains("?? ! RATE"));
}

#[test]
fn functions_that_were_named_are_shown_whole() {
    let sandbox = Sandbox::skeletons();
    sandbox.prompt("Why is task_3 slow?");
    sandbox.bash(r"grep -rn '\btask_5\b' .", "");
    sandbox.result("Grep", json!({"pattern": "def task_7"}), json!({"mode": "content", "content": ""}));
    let skeleton = sandbox.read("big.py").unwrap();
    let whole: Vec<_> = (0..50).filter(|n| skeleton.contains(&format!("weigh(items, {n}, 6)"))).collect();
    assert_eq!(whole, [3, 5, 7]);
}

/// The skeleton of a file that ends in a function which retries uploads.
fn skeleton_after(prompt: &str) -> String {
    let retry = "def retry_upload(chunk):\n".to_owned() + &"    sleep(backoff * jitter())\n".repeat(6);
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", large_python() + &retry);
    sandbox.prompt(prompt);
    sandbox.read("big.py").unwrap()
}

#[test]
fn the_body_that_fits_the_prompt_is_shown() {
    let skeleton = skeleton_after("Uploads are retried with no backoff");
    assert!(skeleton.contains("jitter()"), "{skeleton}");
    assert!(!skeleton.contains("weigh("), "{skeleton}");
}

#[test]
fn no_body_is_shown_for_a_prompt_that_fits_none() {
    let skeleton = skeleton_after("Bump the version");
    assert!(!skeleton.contains("jitter()"), "{skeleton}");
    assert!(!skeleton.contains("weigh("), "{skeleton}");
}

/// An indexed project in which `main` calls `task_0`, and each task calls `weigh`.
fn with_calls() -> Sandbox {
    let weigh = "\
def weigh(*args):
    return 1
";
    let main = "\
from big import task_0
def main():
    task_0([])
";
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", large_python() + weigh);
    sandbox.write("main.py", main);
    sandbox.press(&["build"]);
    sandbox
}

#[test]
fn call_hints_take_at_most_a_tenth_of_a_skeleton() {
    let skeleton = with_calls().read("big.py").unwrap();
    assert!(skeleton.contains("… 5-13 → weigh ← main\n"), "{skeleton}");
    let hint_bytes: usize = skeleton.lines().filter_map(|line| Some(line.len() - line.find(" →")?)).sum();
    assert!(hint_bytes * 10 <= skeleton.len(), "{skeleton}");
}

#[test]
fn call_hints_come_only_from_an_index_of_this_very_text() {
    let sandbox = with_calls();
    sandbox.write("big.py", format!("import os\n{}", sandbox.text("big.py")));
    let skeleton = sandbox.read("big.py").unwrap();
    assert!(skeleton.contains("4\tdef task_0(items):"), "{skeleton}");
    assert!(!skeleton.contains('→'), "{skeleton}");
}

/// Of a file whose signatures and docs alone are over the budget.
fn wordy_skeleton(functions: usize) -> String {
    let function = r#"def owed_#(
    account: Account,
    period: Period = CURRENT,
):
    """Works out what account # owes for the period, after each discount that it has earned."""
    total = total + rate * period
    total = total + rate * period
    total = total + rate * period
    total = total + rate * period
    total = total + rate * period

"#;
    let sandbox = Sandbox::skeletons();
    sandbox.write("wordy.py", numbered(0..functions, function));
    sandbox.read("wordy.py").unwrap()
}

#[test]
fn over_its_budget_a_skeleton_gives_up_docs_before_signatures() {
    let skeleton = wordy_skeleton(53);
    assert_eq!(skeleton.matches("def owed_").count(), 53);
    assert_eq!(skeleton.matches("= CURRENT").count(), 53);
    assert!((1..53).contains(&skeleton.matches("Works out").count()), "{skeleton}");
    assert!(tokens(&skeleton) < 2150, "{skeleton}");
}

#[test]
fn far_over_its_budget_a_skeleton_still_has_every_name() {
    let skeleton = wordy_skeleton(300);
    assert_eq!(skeleton.matches("def owed_").count(), 300);
    assert_eq!(skeleton.matches("Works out").count(), 0);
}
