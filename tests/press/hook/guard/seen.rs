//! What counts as having seen a line.

use insta::assert_snapshot;
use serde_json::json;

use super::{HIDDEN, after_reading_it_all, after_skeleton};
use crate::sandbox::{Sandbox, id_in, large_python};

#[test]
fn lines_count_as_seen_only_when_the_turn_ends() {
    let sandbox = after_skeleton();
    sandbox.read("big.py");
    assert!(sandbox.write_denial("big.py", "a").is_some());
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "b"), None);
}

#[test]
fn lines_seen_in_any_result_count() {
    let readers = [
        "cat big.py",
        "sed -n 50,62p big.py",
        "grep -n 'items, 4' big.py",
        "grep -rn items .",
        "grep -r 'items, 4' .",
        "cat -n big.py",
        "cat *.py",
        "grep --color=always -n 'items, 4' big.py",
        "awk '{print NR, $0}' big.py",
        "grep -r -A9 'def task_4(' .",
        "cat -n big.py | sed -E 's/^ *([0-9]+)\\t/3f9c2d1a (A 2024-01-01 \\1) /'",
    ];
    for reader in readers {
        let sandbox = after_skeleton();
        sandbox.bash_run(reader);
        sandbox.end_turn();
        assert_eq!(sandbox.edit("big.py", HIDDEN, "0"), None, "{reader}");
    }
}

#[test]
fn recalled_lines_count() {
    let sandbox = Sandbox::skeletons();
    let skeleton = sandbox.read("big.py").unwrap();
    sandbox.bash_run(&format!("press show {}", id_in(&skeleton)));
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "a"), None);
}

#[test]
fn a_recall_that_the_agent_saved_counts_and_costs_when_it_is_read() {
    let sandbox = after_skeleton();
    let saved = sandbox.project.join("../tool-results/1.txt");
    sandbox.write("../tool-results/1.txt", large_python());
    let response = json!({"stdout": "start", "persistedOutputPath": saved});
    sandbox.result("Bash", json!({"command": "press show big.py"}), response);
    sandbox.read("../tool-results/1.txt");
    sandbox.end_turn();

    assert_eq!(sandbox.write_denial("big.py", "a"), None);
    assert!(sandbox.rows(&["stats", "--json"])[0]["net_tokens"].as_i64() < Some(0));
}

#[test]
fn served_lines_count_as_seen_and_as_a_reread_of_a_skeleton() {
    for query in ["source task_4", "source -n task_4", "explore task_4 --tokens 400"] {
        let sandbox = Sandbox::skeletons();
        sandbox.read("big.py").unwrap();
        sandbox.bash_run(&format!("press {query}"));
        sandbox.end_turn();
        assert_eq!(sandbox.edit("big.py", HIDDEN, "0"), None, "{query}");
        assert!(sandbox.edit("big.py", "weigh(items, 33, 2)", "0").is_some(), "{query}");

        let total = &sandbox.rows(&["stats", "--json"])[0];
        assert!(total["reread_tokens"].as_i64() > Some(0), "{query}");
        assert_eq!(total["reread_tokens"], total["served_tokens"], "{query}");
    }
}

#[test]
fn a_line_with_a_terminal_code_can_be_seen() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", large_python().replace(HIDDEN, "len('\x1b[31m')"));
    sandbox.read("big.py").unwrap();
    sandbox.read_range("big.py", 1, 700);
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn seeing_one_copy_of_repeated_lines_does_not_vouch_for_the_others() {
    let body = "    a = 1
    b = 2
    c = 3
    d = 4
    return a
";
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", format!("{}def first():\n{body}def second():\n{body}", large_python()));
    sandbox.read("big.py").unwrap();
    // To the end of `first`.
    sandbox.read_range("big.py", 1, 608);
    sandbox.end_turn();

    sandbox.write("big.py", format!("import os\n{}", sandbox.text("big.py")));
    assert_snapshot!(sandbox.write_denial("big.py", "a").unwrap(), @"press: this Write would overwrite 6 lines that a skeleton hid and you have not seen (in 1, 611-615). It is denied until you have. Read the file again first, with offset/limit if it takes several pages.");
}

#[test]
fn a_read_of_another_file_vouches_for_nothing_here() {
    let sandbox = after_skeleton();
    sandbox.write("copy/big.py", large_python());
    sandbox.read_range("copy/big.py", 1, 700);
    sandbox.end_turn();
    assert!(sandbox.edit("big.py", HIDDEN, "0").is_some());
}

#[test]
fn a_file_that_was_all_seen_stays_known_after_a_formatter() {
    let in_ranges = after_skeleton();
    in_ranges.read_range("big.py", 1, 300);
    in_ranges.bash_run("tail -n +290 big.py");
    in_ranges.end_turn();
    for mut sandbox in [after_reading_it_all(), in_ranges] {
        sandbox.write("big.py", large_python().replace("* RATE  #", "* RATE #"));
        assert_eq!(sandbox.write_denial("big.py", "a"), None);
        sandbox.session = "other";
        sandbox.read("big.py").unwrap();
        sandbox.session = "s1";
        assert_eq!(sandbox.write_denial("big.py", "b"), None);
    }
}

#[test]
fn having_seen_an_earlier_version_does_not_excuse_a_skeleton_of_a_later_one() {
    let mut sandbox = after_skeleton();
    sandbox.session = "main";
    sandbox.bash_run("cat big.py");
    sandbox.end_turn();
    sandbox.write(
        "big.py",
        large_python() + &large_python().replace("weigh", "measure").replace("task_", "job_"),
    );
    sandbox.read("big.py").unwrap();
    sandbox.end_turn();
    assert!(sandbox.edit("big.py", "measure(items, 4, 2)", "0").is_some());
    assert_eq!(sandbox.edit("big.py", HIDDEN, "0"), None);
}

/// Whether the agent may still write `big.py` once it has been reformatted, and a subagent has got its skeleton.
fn stays_known(mut sandbox: Sandbox) -> bool {
    sandbox.end_turn();
    sandbox.write("big.py", large_python().replace(HIDDEN, "weigh( items, 4, 2 )"));
    sandbox.agent = Some("helper");
    sandbox.read("big.py").unwrap();
    sandbox.agent = None;
    sandbox.write_denial("big.py", "a").is_none()
}

#[test]
fn a_file_that_was_printed_is_known_whole() {
    let sandbox = Sandbox::skeletons();
    sandbox.bash_run("cat big.py");
    assert!(stays_known(sandbox));
}

#[test]
fn a_file_that_was_read_in_one_range_is_known_whole() {
    let sandbox = Sandbox::skeletons();
    sandbox.read_range("big.py", 1, 2000);
    assert!(stays_known(sandbox));
}

#[test]
fn a_file_that_was_read_in_two_ranges_is_known_whole() {
    let sandbox = Sandbox::skeletons();
    sandbox.read_range("big.py", 1, 300);
    sandbox.read_range("big.py", 301, 999);
    assert!(stays_known(sandbox));
}

#[test]
fn a_file_that_the_agent_wrote_is_known_whole() {
    let sandbox = Sandbox::skeletons();
    sandbox.result("Write", json!({"file_path": "big.py", "content": large_python()}), json!({}));
    assert!(stays_known(sandbox));
}
