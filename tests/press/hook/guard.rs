use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use serde_json::json;

use crate::sandbox::{Sandbox, files_in, fixture, id_in, large_python, seeded};

const HIDDEN: &str = "weigh(items, 4, 2)";

fn after_skeleton() -> Sandbox {
    let sandbox = Sandbox::skeletons();
    sandbox.read("big.py").unwrap();
    sandbox.end_turn();
    sandbox
}

#[test]
fn a_write_is_denied_until_the_lines_are_seen() {
    let sandbox = after_skeleton();
    for _ in 0..3 {
        let reason = sandbox.write_denial("big.py", "x = 1\n").unwrap();
        assert!(
            reason.contains("450 lines") && reason.contains("(in 5-601)") && !reason.contains("will pass")
        );
        sandbox.end_turn();
    }
    assert_eq!(sandbox.write_denial("other.py", "x = 1\n"), None);
    sandbox.read_range("big.py", 1, 302);
    sandbox.end_turn();
    assert!(sandbox.write_denial("big.py", "x = 1\n").unwrap().contains("(in 305-601)"));
    sandbox.read_range("big.py", 303, 400);
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn a_write_is_denied_after_a_formatter_has_rewritten_every_hidden_line() {
    let sandbox = after_skeleton();
    let formatted = large_python().replace("total", "sum_so_far");
    sandbox.write("big.py", formatted);
    assert!(sandbox.write_denial("big.py", "x = 1\n").is_some());
}

#[test]
fn a_write_is_denied_after_the_file_is_moved() {
    let sandbox = after_skeleton();
    sandbox.bash_run("mv big.py moved.py; echo y = 2 >> moved.py");
    sandbox.end_turn();
    assert!(sandbox.write_denial("moved.py", "x = 1\n").is_some());
    sandbox.read_range("moved.py", 1, 700);
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("moved.py", "x = 1\n"), None);
}

#[test]
fn an_outline_is_never_written_back_with_its_markers() {
    // No hook has seen the outline, as when it came from another session.
    let sandbox = Sandbox::with(&[("big.py", &large_python()), ("NOTES.md", "# Notes\n\nNone.\n")]);
    for marker in ["… 5-13", "    # … 5-13 → weigh", "    ... 5-13", "    # ... 5-13 ← main"] {
        for _ in 0..2 {
            let reason = sandbox.write_denial("big.py", &format!("def task_0(items):\n{marker}\n"));
            assert!(reason.unwrap().contains("is a marker"), "{marker}");
        }
    }
    assert_eq!(sandbox.write_denial("big.py", "# ... 5-13 are valid\n"), None);
    assert_eq!(sandbox.write_denial("big.py", &(large_python() + "'\'\'\n… 5-13\n'\'\'\n")), None);
    assert_eq!(sandbox.write_denial("NOTES.md", "A marker:\n… 1-2\n"), None);
    assert_eq!(sandbox.write_denial("new.py", "… 1-2\n"), None);
}

#[test]
fn after_an_outline_a_write_needs_the_hidden_lines_without_skeleton_mode_too() {
    let outlined = |before: fn(&Sandbox)| {
        let sandbox = Sandbox::with(&[("big.py", &large_python())]);
        before(&sandbox);
        sandbox.end_turn();
        sandbox.bash_run("press source big.py");
        sandbox.end_turn();
        sandbox
    };
    let mut sandbox = outlined(|_| {});
    assert!(sandbox.write_denial("big.py", "x = 1\n").unwrap().contains("you have not seen"));
    assert_eq!(sandbox.edit("big.py", HIDDEN, "0"), None);
    sandbox.session = "another";
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
    sandbox.session = "s1";
    sandbox.bash_run("cat big.py");
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);

    assert_eq!(outlined(|it| _ = it.read("big.py")).write_denial("big.py", "x = 1\n"), None);
}

#[test]
fn any_answer_that_folds_lines_of_a_file_guards_it() {
    let class = format!(
        "class Tasks:\n{}",
        large_python().lines().map(|it| format!("    {it}\n")).collect::<String>()
    );
    for (line, is_guarded) in [
        ("press source Tasks", true),
        ("press source big.py | tail -n +2", true),
        ("press source task_4", false),
    ] {
        let sandbox = Sandbox::with(&[("big.py", &class)]);
        sandbox.bash_run(line);
        sandbox.end_turn();
        assert_eq!(sandbox.write_denial("big.py", "x = 1\n").is_some(), is_guarded, "{line}");
    }
}

#[test]
fn pages_that_were_read_before_an_outline_count_as_seen() {
    let sandbox = Sandbox::with(&[("big.py", &large_python())]);
    sandbox.read_range("big.py", 1, 300);
    sandbox.read_range("big.py", 301, 400);
    sandbox.end_turn();
    sandbox.bash_run("press source big.py");
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "x = 1\n"), None);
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
fn a_denial_quotes_no_file_that_may_not_be_read() {
    let redacting = json!({"hooks": {"PostToolUse": [{"matcher": "Read", "hooks": [{"command": "mask"}]}]}});
    for settings in [json!({"permissions": {"ask": ["Read(./big.py)"]}}), redacting] {
        let sandbox = after_skeleton();
        sandbox.write(".claude/settings.json", settings.to_string());
        for _ in 0..2 {
            let reason = sandbox.edit("big.py", HIDDEN, "0").unwrap();
            assert!(reason.contains("(in 56)") && !reason.contains("weigh"), "{reason}");
        }
    }
}

#[test]
fn a_denied_edit_carries_its_definition() {
    let sandbox = after_skeleton();
    let source: Vec<_> =
        (1..).zip(large_python().lines()).map(|(n, line)| format!("{n}\t{line}")).skip(50).take(11).collect();

    assert_eq!(sandbox.edit("big.py", HIDDEN, "0").unwrap().split_once('\n').unwrap().1, source.join("\n"));
    sandbox.end_turn();
    assert_eq!(
        sandbox.edit("big.py", "weigh(items, 4, 6) * RATE  # step 6\n    return total", "1\n    return 0"),
        None
    );
    assert!(sandbox.edit("big.py", "weigh(items, 5, 6)", "1").is_some());
}

#[test]
fn a_reason_holds_at_most_ten_kilobytes_of_source() {
    let reason = after_skeleton().edit("big.py", "* RATE", "").unwrap();
    assert!(
        (9_000..10_300).contains(&reason.len()) && reason.ends_with("Read them with offset/limit]"),
        "{}",
        reason.len()
    );
}

#[test]
fn shown_lines_and_the_agents_own_are_free() {
    let sandbox = after_skeleton();
    assert_eq!(sandbox.edit("big.py", "\"\"\"Does task 4.\"\"\"\n", "\"\"\"Four.\"\"\"\n"), None);
    assert_eq!(sandbox.edit("big.py", "\n\ndef task_5(items):", "\n\ndef task_5(rows):"), None);
    assert_eq!(
        sandbox.edit("big.py", "RATE = 2\n", "RATE = 2\ndef own():\n    total = 0\n    return total\n"),
        None
    );
    assert_eq!(sandbox.edit("big.py", "def own():\n    total = 0\n    return total\n", ""), None);
}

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
fn seeing_one_copy_of_repeated_lines_does_not_vouch_for_the_others() {
    let twin = |name| format!("def {name}():\n    a = 1\n    b = 2\n    c = 3\n    d = 4\n    return a\n");
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", large_python() + &twin("first") + &twin("second"));
    sandbox.read("big.py").unwrap();
    sandbox.read_range("big.py", 1, 608);
    sandbox.end_turn();
    sandbox.write("big.py", format!("import os\n{}", sandbox.text("big.py")));
    assert!(sandbox.write_denial("big.py", "a").unwrap().contains("(in 1, 611-615)"));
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
fn lines_written_by_an_edit_that_starts_mid_line_are_the_agents_own() {
    let sandbox = after_skeleton();
    assert_eq!(sandbox.edit("big.py", "ATE = 2\n", "ATE = 2\ntotal = 0\n"), None);
    assert_eq!(sandbox.edit("big.py", "RATE = 2\ntotal = 0\n", "RATE = 2\n"), None);
}

#[test]
fn a_line_stays_known_when_edits_change_all_around_it() {
    let sandbox = after_skeleton();
    sandbox.read_range("big.py", 51, 11);
    sandbox.end_turn();
    let step = |n| format!("    total += weigh(items, 4, {n}) * RATE  # step {n}\n");
    assert_eq!(sandbox.edit("big.py", &step(3), "    total = 0\n"), None);
    assert_eq!(sandbox.edit("big.py", &step(2), "    above()\n    above()\n"), None);
    assert_eq!(sandbox.edit("big.py", &step(4), "    below()\n"), None);
    assert_eq!(sandbox.edit("big.py", "    above()\n    total = 0\n    below()\n", ""), None);
}

#[test]
fn an_edit_beside_a_hidden_line_does_not_vouch_for_it() {
    let sandbox = after_skeleton();
    assert_eq!(sandbox.edit("big.py", "task 4.\"\"\"\n", "four.\n    \"\"\"\n"), None);
    assert!(sandbox.edit("big.py", "    \"\"\"\n    total = 0", "").is_some());
}

#[test]
fn a_recall_that_the_host_saved_counts_and_costs_when_it_is_read() {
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
fn recalled_lines_count() {
    let sandbox = Sandbox::skeletons();
    let skeleton = sandbox.read("big.py").unwrap();
    sandbox.bash_run(&format!("press show {}", id_in(&skeleton)));
    sandbox.end_turn();
    assert_eq!(sandbox.write_denial("big.py", "a"), None);
}

#[test]
fn what_one_context_saw_does_not_vouch_for_another() {
    let mut sandbox = after_skeleton();
    sandbox.read("big.py");
    sandbox.end_turn();
    sandbox.agent = Some("helper");
    assert!(sandbox.edit("big.py", HIDDEN, "0").is_some());
    (sandbox.agent, sandbox.session) = (None, "fork");
    assert!(sandbox.write_denial("big.py", "a").is_some());
    assert_eq!(sandbox.edit("big.py", "RATE = 2", "RATE = 3"), None);
}

#[test]
fn hidden_lines_are_known_after_they_move() {
    let sandbox = after_skeleton();
    sandbox.write("big.py", format!("{}{}", "import os\r\n".repeat(7), large_python().replace('\n', "\r\n")));
    assert_eq!(sandbox.edit("big.py", "def task_4(items):", "def task_4(rows):"), None);
    assert!(sandbox.edit("big.py", HIDDEN, "0").unwrap().contains("58\tdef task_4(rows):\n"));
}

#[cfg(unix)]
#[test]
fn another_name_for_the_file_is_guarded_too() {
    let sandbox = after_skeleton();
    std::os::unix::fs::symlink("big.py", sandbox.project.join("link.py")).unwrap();
    assert!(sandbox.write_denial("link.py", "a").is_some());
}

#[test]
fn straight_quotes_match_curly_ones() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("big.py", large_python().replace(HIDDEN, "len('“hi”')"));
    sandbox.read("big.py").unwrap();
    assert!(sandbox.edit("big.py", "len('\"hi\"')", "0").is_some());
}

#[test]
fn a_marker_may_not_enter_the_file() {
    let sandbox = after_skeleton();
    sandbox.read("big.py");
    sandbox.end_turn();
    assert!(sandbox.write_denial("big.py", "def task_0(items):\n… 5-13\n").unwrap().contains("marker"));
    assert!(sandbox.edit("big.py", "RATE = 2", "    # … 17-25").unwrap().contains("marker"));
    assert!(sandbox.edit("big.py", "RATE = 2", "# ... 17-25").unwrap().contains("marker"));
    assert_eq!(sandbox.edit("big.py", "RATE = 2", "RATE = 2  # ages … 17-25"), None);
}

#[test]
fn a_record_of_an_earlier_day_still_guards() {
    let sandbox = after_skeleton();
    let record = files_in(&sandbox.store.join("guard")).remove(0);
    let (start, day) = record.to_str().unwrap().split_at(record.as_os_str().len() - 6);
    std::fs::rename(&record, format!("{start}{:06x}", u32::from_str_radix(day, 16).unwrap() - 6)).unwrap();
    assert!(sandbox.write_denial("big.py", "a").is_some());
}

#[test]
fn records_lapse_after_a_week_and_are_pruned() {
    let sandbox = after_skeleton();
    let record = files_in(&sandbox.store.join("guard")).remove(0);
    let file = std::fs::File::options().write(true).open(&record).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(8 * 86_400)).unwrap();

    assert_eq!(sandbox.write_denial("big.py", "a"), None);
    sandbox.press(&["build"]);
    assert!(!record.exists());
}

fn after_reading_it_all() -> Sandbox {
    let sandbox = after_skeleton();
    sandbox.read("big.py");
    sandbox.end_turn();
    sandbox
}

#[test]
fn a_compaction_takes_away_what_was_seen_and_what_was_denied() {
    let sandbox = after_reading_it_all();
    let compact = || sandbox.hook("SessionStart", json!({"source": "compact"}));
    sandbox.hook("SessionStart", json!({"source": "resume"}));
    assert_eq!(sandbox.write_denial("big.py", "a"), None);
    compact();
    assert!(sandbox.write_denial("big.py", "a").is_some());
    compact();
    assert!(sandbox.write_denial("big.py", "a").is_some());
}

#[test]
fn the_transcript_shows_a_rewind_or_a_compaction_that_no_hook_was_told_of() {
    let row = |uuid: &str, parent: Option<&str>, message: &str, call: &str| json!({"uuid": uuid, "parentUuid": parent, "message": {"id": message, "content": [{"id": call}]}});
    let (skeleton, whole) = (row("a", None, "m1", "call1"), row("b", Some("a"), "m2", "call2"));
    let boundary = json!({"uuid": "c", "parentUuid": null, "subtype": "compact_boundary"});
    for (later, is_seen) in [
        (vec![row("d", Some("b"), "m3", "x")], true),
        // One of several parallel calls may lie off the chain.
        (vec![row("c", Some("a"), "m2", "x"), row("d", Some("c"), "m3", "y")], true),
        (vec![row("d", Some("lost"), "m3", "x")], true),
        (vec![row("d", Some("a"), "m3", "x")], false),
        (vec![boundary, row("d", Some("b"), "m3", "x")], false),
    ] {
        let sandbox = after_reading_it_all();
        let rows = [&skeleton, &whole].into_iter().chain(&later).map(|row| format!("{row}\n"));
        sandbox.write("../home/session.jsonl", rows.collect::<String>() + "{\"torn");
        assert_eq!(sandbox.write_denial("big.py", "a").is_none(), is_seen, "{later:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_is_denied_even_when_the_store_cannot_be_written() {
    let sandbox = after_skeleton();
    let call = json!({"tool_name": "Write", "tool_input": {"file_path": "big.py", "content": ""}});
    sandbox.write("payload", sandbox.payload("PreToolUse", call));
    for _ in 0..2 {
        let reply = Sandbox::reply_of(sandbox.shell("ulimit -f 0; press hook < payload")).unwrap();
        let reason = reply["permissionDecisionReason"].as_str().unwrap();
        assert!(reason.contains("cannot write its store") && !reason.contains("will pass"), "{reason}");
    }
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
fn another_conversations_skeleton_does_not_stop_one_that_read_the_file_before() {
    let mut sandbox = Sandbox::with(&[("big.py", &large_python())]);
    sandbox.bash_run("cat big.py");
    sandbox.end_turn();
    sandbox.session = "other";
    let mut sandbox = sandbox.set("PRESS_SKELETON", "1");
    sandbox.read("big.py").unwrap();
    assert!(sandbox.write_denial("big.py", "a").is_some());
    sandbox.session = "s1";
    assert_eq!(sandbox.write_denial("big.py", "a"), None);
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

#[test]
fn a_file_is_known_whole_however_it_was_seen() {
    let ways: [fn(&Sandbox); 4] = [
        |it| _ = it.bash_run("cat big.py"),
        |it| _ = it.read_range("big.py", 1, 2000),
        |it| _ = [it.read_range("big.py", 1, 300), it.read_range("big.py", 301, 999)],
        |it| _ = it.result("Write", json!({"file_path": "big.py", "content": large_python()}), json!({})),
    ];
    for (index, see) in ways.into_iter().enumerate() {
        let mut sandbox = Sandbox::skeletons();
        see(&sandbox);
        sandbox.end_turn();
        sandbox.write("big.py", large_python().replace(HIDDEN, "weigh( items, 4, 2 )"));
        sandbox.agent = Some("helper");
        sandbox.read("big.py").unwrap();
        sandbox.agent = None;
        assert_eq!(sandbox.write_denial("big.py", "a"), None, "{index}");
    }
}

/// Release 1 wrote these after a skeleton of this file, and a command that printed `task_4`.
#[test]
fn the_records_of_release_1_still_guard_and_still_vouch() {
    let sandbox = after_skeleton();
    let seen =
        files_in(&sandbox.store).into_iter().find(|path| path.extension().is_some_and(|it| it == "seen"));
    std::fs::copy(fixture("stores/1-guard/seen"), seen.unwrap()).unwrap();
    std::fs::copy(fixture("stores/1-guard/record"), &files_in(&sandbox.store.join("guard"))[0]).unwrap();
    assert_eq!(sandbox.edit("big.py", HIDDEN, "0"), None);
    assert!(sandbox.edit("big.py", "weigh(items, 5, 2)", "0").is_some());
}

#[derive(Clone, Debug)]
enum Step {
    Read,
    ReadRange(usize, usize),
    InsertOutside(usize),
    DeleteOutside(usize),
    Edit(usize),
    EndTurn,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        1 => Just(Step::Read),
        6 => (1..400usize, 1..700usize).prop_map(|(offset, limit)| Step::ReadRange(offset, limit)),
        2 => (0..50usize).prop_map(Step::InsertOutside),
        2 => (0..50usize).prop_map(Step::DeleteOutside),
        3 => (0..50usize).prop_map(Step::Edit),
        4 => Just(Step::EndTurn),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The model is the set of lines that the agent was ever sent. Only lines with a text of their own are tracked.
    #[test]
    fn a_first_write_never_passes_over_unseen_lines(steps in prop::collection::vec(step(), 1..10)) {
        let sandbox = after_skeleton();
        let (mut seen, mut pending) = (BTreeSet::<String>::new(), Vec::<String>::new());
        for (index, step) in steps.iter().enumerate() {
            let text = sandbox.text("big.py");
            let lines = text.lines().map(String::from);
            match *step {
                Step::Read => {
                    prop_assert_eq!(sandbox.read("big.py"), None);
                    pending.extend(lines);
                }
                Step::ReadRange(offset, limit) => {
                    sandbox.read_range("big.py", offset, limit);
                    pending.extend(lines.skip(offset - 1).take(limit));
                }
                Step::InsertOutside(n) => sandbox.write("big.py", text.replace(&format!("def task_{n}("), &format!("X{index} = 1\ndef task_{n}("))),
                Step::DeleteOutside(n) => sandbox.write("big.py", text.replace(&format!("    total += weigh(items, {n}, 0) * RATE  # step 0\n"), "")),
                Step::Edit(n) => {
                    let reason = sandbox.edit("big.py", &format!("weigh(items, {n}, 3)"), "0").unwrap_or_default();
                    pending.extend(reason.lines().filter_map(|line| Some(line.split_once('\t')?.1.to_owned())));
                }
                Step::EndTurn => {
                    sandbox.end_turn();
                    seen.extend(pending.drain(..));
                }
            }
            let has_unseen = sandbox.text("big.py").lines().any(|line| line.contains("weigh(") && !seen.contains(line));
            prop_assert!(!has_unseen || sandbox.write_denial("big.py", &index.to_string()).is_some());
        }
    }
}
