//! When a Read is answered with a skeleton. `shorten/skeleton.rs` tests what one holds.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Sandbox, id_in, large_python, numbered};

#[test]
fn a_first_read_is_a_skeleton_and_a_second_is_the_source() {
    let sandbox = Sandbox::skeletons();
    let skeleton = sandbox.read("big.py").unwrap();
    assert_snapshot!("first_read", skeleton);
    assert_eq!(sandbox.press(&["show", id_in(&skeleton)]), large_python());
    assert_eq!(sandbox.read("big.py"), None);
}

#[test]
fn below_its_header_a_skeleton_is_what_press_outline_prints() {
    let sandbox = Sandbox::skeletons();
    let skeleton = sandbox.read("big.py").unwrap();
    let (_, below_header) = skeleton.split_once('\n').unwrap();
    assert_eq!(below_header, sandbox.press(&["outline", "big.py"]).trim_end());
}

#[test]
fn with_the_guide_the_header_names_press_source() {
    let skeleton = Sandbox::skeletons().set("PRESS_GUIDE", "1").read("big.py").unwrap();
    assert_snapshot!(skeleton.lines().next().unwrap(), @r#"[press: skeleton of a 602-line file. "… A-B" lines are hidden: run press source NAME... or Read them with offset/limit before editing there, or Read again for the source. Saved: press show 1c9d5214]"#);
}

/// Checks that a Read is not replaced, and gives the log's reason.
#[track_caller]
fn refusal(sandbox: &Sandbox, path: &str) -> String {
    assert_eq!(sandbox.read(path), None);
    sandbox.last_reason()
}

#[test]
fn each_file_that_gets_no_skeleton_has_its_reason() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("small.py", "def f(): ...\n");
    sandbox.write("notes.txt", large_python());
    sandbox.write("one.md", format!("# Notes\n{}", "A line of the only section.\n".repeat(2000)));
    sandbox.write("AGENTS.md", numbered(0..40, &format!("# Rule #\n{}", "Follow it closely.\n".repeat(50))));
    sandbox.write("flat.py", numbered(0..2000, "VALUE_# = #\n"));
    sandbox.write("tag.py", large_python() + "END = '</cell id=\"outline\">'\n");
    sandbox.write("key.py", large_python() + &format!("KEY = 'ghp_{}'\n", "a1".repeat(18)));

    assert_eq!(refusal(&sandbox, "small.py"), "small");
    assert_eq!(refusal(&sandbox, "notes.txt"), "not in a language or a format that press can outline");
    assert_eq!(refusal(&sandbox, "one.md"), "too few headings or keys for a skeleton");
    assert_eq!(refusal(&sandbox, "AGENTS.md"), "it tells the agent how to work");
    assert_eq!(refusal(&sandbox, "flat.py"), "would save too little");
    assert_eq!(refusal(&sandbox, "tag.py"), "holds text that could pass for press's own");
    assert_eq!(refusal(&sandbox, "key.py"), "holds a credential");
}

#[test]
fn a_file_that_the_agent_has_edited_is_sent_whole() {
    let sandbox = Sandbox::skeletons();
    sandbox.edit("big.py", "RATE = 2", "RATE = 3");
    assert_eq!(refusal(&sandbox, "big.py"), "this context has read or changed the file");
}

#[test]
fn a_ranged_read_is_sent_whole_and_so_is_the_next_read() {
    let sandbox = Sandbox::skeletons();
    assert_eq!(sandbox.read_range("big.py", 1, 600), None);
    assert_eq!(sandbox.last_reason(), "a ranged Read");
    assert_eq!(refusal(&sandbox, "big.py"), "this context has read or changed the file");
}

#[test]
fn there_is_no_skeleton_unless_they_are_on() {
    assert_eq!(refusal(&Sandbox::with(&[("big.py", &large_python())]), "big.py"), "skeletons are off");
    assert_eq!(Sandbox::skeletons().set("PRESS", "0").read("big.py"), None);
}

#[test]
fn there_is_no_skeleton_without_a_guard_record() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("../store/guard", "in the way");
    assert_eq!(refusal(&sandbox, "big.py"), "the store cannot take it");
}

#[test]
fn a_paged_file_gets_a_skeleton_of_all_of_it() {
    let sandbox = Sandbox::skeletons();
    let skeleton = sandbox.read_first_page("big.py", 400).unwrap();
    assert!(skeleton.contains("591\tdef task_49(items):"));
    assert_eq!(sandbox.press(&["show", "big.py"]), large_python());
}

#[test]
fn a_page_that_is_not_the_files_is_left_alone() {
    let sandbox = Sandbox::skeletons();
    let file = json!({"content": large_python().replace("RATE", "TAX"), "startLine": 1, "truncatedByTokenCap": true});
    assert_eq!(
        sandbox.result("Read", json!({"file_path": "big.py"}), json!({"type": "text", "file": file})),
        None
    );
    assert_eq!(sandbox.last_reason(), "the file on disk differs from what was read");
}

#[test]
fn an_unchanged_stub_becomes_the_source_only_while_lines_are_hidden() {
    let sandbox = Sandbox::skeletons();
    let read_unchanged = || {
        let input = json!({"file_path": sandbox.project.join("big.py")});
        sandbox.result("Read", input, json!({"type": "file_unchanged", "file": {}}))
    };
    sandbox.read("big.py").unwrap();
    sandbox.end_turn();

    assert_eq!(read_unchanged().unwrap()["file"]["content"], large_python());
    sandbox.deliver(&large_python());
    sandbox.end_turn();
    assert_eq!(read_unchanged(), None);
}

#[test]
fn a_lock_file_is_cut_to_the_budget_and_guarded() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("Cargo.lock", numbered(0..3000, "name = \"crate-#\"\n"));
    let head = sandbox.read("Cargo.lock").unwrap();
    assert!((32_000..=32_768).contains(&head.len()), "{}", head.len());
    assert!(head.ends_with("-3000"), "{head}");

    assert_eq!(sandbox.edit("Cargo.lock", "\"crate-1\"", "\"one\""), None);
    assert_snapshot!(sandbox.edit("Cargo.lock", "crate-2999", "last").unwrap(), @r#"
    press: this Edit touches lines that a skeleton hid. Here is their source; check the Edit against it and send it again.
    2985	name = "crate-2984"
    2986	name = "crate-2985"
    2987	name = "crate-2986"
    2988	name = "crate-2987"
    2989	name = "crate-2988"
    2990	name = "crate-2989"
    2991	name = "crate-2990"
    2992	name = "crate-2991"
    2993	name = "crate-2992"
    2994	name = "crate-2993"
    2995	name = "crate-2994"
    2996	name = "crate-2995"
    2997	name = "crate-2996"
    2998	name = "crate-2997"
    2999	name = "crate-2998"
    3000	name = "crate-2999"
    "#);
}

#[test]
fn a_warning_against_edits_does_not_make_a_file_generated() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("a.conf", format!("# Do not edit without asking.\n{}", "key = value\n".repeat(9000)));
    assert_eq!(sandbox.read("a.conf"), None);
}

#[test]
fn prose_about_generated_code_is_no_generated_file() {
    let sandbox = Sandbox::skeletons();
    let rest = "A line of the notes.\n".repeat(3000);
    sandbox.write("about.md", format!("# Reviewing code generated by agents\n{rest}"));
    sandbox.write("generated.md", format!("<!-- This file is generated by a script. -->\n{rest}"));
    assert_eq!(sandbox.read("about.md"), None);
    assert!(sandbox.read("generated.md").is_some());
}

#[test]
fn a_file_under_review_is_not_hidden() {
    for (prompt, is_hidden) in [
        ("Before the release on Friday, if you have the time, review big.py.", false),
        ("Review this branch", false),
        ("Review other.py", true),
        ("Fix the rounding in big.py", true),
    ] {
        let sandbox = Sandbox::skeletons();
        sandbox.prompt(prompt);
        assert_eq!(sandbox.read("big.py").is_some(), is_hidden, "{prompt}");
    }
}

#[test]
fn a_context_that_twice_read_back_most_of_a_file_gets_no_more_skeletons() {
    let mut sandbox = Sandbox::skeletons();
    for path in ["a.py", "b.py", "c.py", "d.py"] {
        sandbox.write(path, large_python());
    }
    sandbox.read("big.py").unwrap();
    assert_eq!(sandbox.read("big.py"), None);
    // The first of these is too little to count.
    for (path, lines) in [("a.py", 100), ("b.py", 450)] {
        sandbox.read(path).unwrap();
        sandbox.read_range(path, 1, lines);
        sandbox.end_turn();
    }
    assert_eq!(refusal(&sandbox, "c.py"), "this context has twice read back what a skeleton hid");

    sandbox.agent = Some("other");
    assert!(sandbox.read("d.py").is_some());
}

#[test]
fn after_a_compaction_a_file_may_be_a_skeleton_again() {
    let sandbox = Sandbox::skeletons();
    assert!(sandbox.read("big.py").is_some());
    assert_eq!(sandbox.read("big.py"), None);

    sandbox.hook("SessionStart", json!({"source": "compact"}));
    assert!(sandbox.read("big.py").is_some());
    assert_eq!(sandbox.read("big.py"), None);
}
