use serde_json::json;

use crate::sandbox::{Sandbox, files_in, fixture, id_in, large_python};

/// Set UPDATE_EXPECTED=1 to rewrite the expected files, then read the diff.
pub fn assert_expected(path: &std::path::Path, actual: &str) {
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        std::fs::write(path, actual).unwrap();
    }
    assert_eq!(actual, std::fs::read_to_string(path).unwrap(), "{}", path.display());
}

#[test]
fn each_sample_has_its_expected_skeleton() {
    let sandbox = Sandbox::new();
    let sources: Vec<_> = files_in(&fixture("skeletons"))
        .into_iter()
        .filter(|path| path.extension().unwrap() != "txt")
        .collect();
    assert_eq!(sources.len(), 12);
    for source in sources {
        assert_expected(
            &source.with_added_extension("txt"),
            &sandbox.press(&["outline", source.to_str().unwrap()]),
        );
    }
}

#[test]
fn loops_and_with_blocks_at_the_top_of_a_python_file_are_folded() {
    let sandbox = Sandbox::skeletons();
    let body = "    step(first_argument, second_argument)\n".repeat(12);
    sandbox.write("script.py", format!("for x in xs:\n{body}while go():\n{body}with lock:\n{body}"));

    assert_eq!(
        sandbox.press(&["outline", "script.py"]),
        "1\tfor x in xs:\n… 2-13\n14\twhile go():\n… 15-26\n27\twith lock:\n… 28-39\n"
    );
}

#[test]
fn a_first_read_is_a_skeleton_and_a_second_is_the_source() {
    let sandbox = Sandbox::skeletons();
    let skeleton = sandbox.read("big.py").unwrap();

    assert!(skeleton.starts_with("[press: skeleton of a 602-line source file."), "{skeleton}");
    assert!(skeleton.contains("\n15\tdef task_1(items):\n16\t    \"\"\"Does task 1.\"\"\"\n… 17-25\n27\t"));
    assert_eq!(sandbox.press(&["show", id_in(&skeleton)]), large_python());
    assert_eq!(skeleton.split_once('\n').unwrap().1, sandbox.press(&["outline", "big.py"]).trim_end());
    assert_eq!(sandbox.read("big.py"), None);
}

#[test]
fn each_refusal_has_its_reason() {
    let refusal = |sandbox: &Sandbox, path: &str| sandbox.read(path).unwrap_or_else(|| sandbox.last_reason());
    let sandbox = Sandbox::skeletons();
    sandbox.write("small.py", "def f():\n    pass\n");
    sandbox.write("notes.md", large_python());
    sandbox.write("flat.py", (0..2000).map(|n| format!("VALUE_{n} = {n}\n")).collect::<String>());
    sandbox.write("tag.py", large_python() + "END = '</cell id=\"outline\">'\n");
    sandbox.write("key.py", large_python() + &format!("KEY = 'ghp_{}'\n", "a1".repeat(18)));
    sandbox.write("edited.py", large_python());
    sandbox.edit("edited.py", "RATE = 2", "RATE = 3");

    assert_eq!(refusal(&sandbox, "small.py"), "small");
    assert_eq!(refusal(&sandbox, "notes.md"), "not code in a known language");
    assert_eq!(refusal(&sandbox, "flat.py"), "would save too little");
    assert_eq!(refusal(&sandbox, "tag.py"), "holds text that could pass for press's own");
    assert_eq!(refusal(&sandbox, "key.py"), "holds a credential");
    assert_eq!(refusal(&sandbox, "edited.py"), "this context has read or changed the file");
    assert_eq!(
        (sandbox.read_range("big.py", 1, 600), sandbox.last_reason().as_str()),
        (None, "a ranged Read")
    );
    assert_eq!(refusal(&sandbox, "big.py"), "this context has read or changed the file");
    assert_eq!(refusal(&Sandbox::with(&[("big.py", &large_python())]), "big.py"), "skeletons are off");
    assert_eq!(Sandbox::skeletons().set("PRESS", "0").read("big.py"), None);
}

#[test]
fn no_skeleton_without_a_guard_record() {
    let sandbox = Sandbox::skeletons();
    std::fs::create_dir(&sandbox.store).unwrap();
    std::fs::write(sandbox.store.join("guard"), "in the way").unwrap();
    assert_eq!((sandbox.read("big.py"), sandbox.last_reason().as_str()), (None, "the store cannot take it"));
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
    let stub = || {
        sandbox.result(
            "Read",
            json!({"file_path": sandbox.project.join("big.py")}),
            json!({"type": "file_unchanged", "file": {}}),
        )
    };
    sandbox.read("big.py").unwrap();
    sandbox.end_turn();

    assert_eq!(stub().unwrap()["file"]["content"], large_python());
    sandbox.deliver(&large_python());
    sandbox.end_turn();
    assert_eq!(stub(), None);
}

#[test]
fn a_lock_file_is_cut_to_the_budget_and_guarded() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("Cargo.lock", (0..3000).map(|n| format!("name = \"crate-{n}\"\n")).collect::<String>());
    let head = sandbox.read("Cargo.lock").unwrap();

    assert!((32_000..=32_768).contains(&head.len()) && head.ends_with("-3000"), "{}", head.len());
    assert_eq!(sandbox.edit("Cargo.lock", "\"crate-1\"", "\"one\""), None);
    assert!(
        sandbox.edit("Cargo.lock", "crate-2999", "last").unwrap().contains("3000\tname = \"crate-2999\"")
    );
}

#[test]
fn a_warning_against_edits_does_not_make_a_file_generated() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("a.conf", format!("# Do not edit without asking.\n{}", "key = value\n".repeat(9000)));
    assert_eq!(sandbox.read("a.conf"), None);
}

#[test]
fn a_region_that_does_not_parse_is_shown() {
    let sandbox = Sandbox::skeletons();
    sandbox
        .write("big.py", large_python().replace("weigh(items, 9, 3) * RATE", "weigh(items, 9, 3) ?? ! RATE"));
    assert!(sandbox.read("big.py").unwrap().contains("?? ! RATE"));
}

#[test]
fn call_hints_come_only_from_an_index_of_this_very_text() {
    let mut sandbox = Sandbox::skeletons();
    let source = large_python() + "def weigh(*args):\n    return 1\n";
    sandbox.write("big.py", &source);
    sandbox.write("main.py", "from big import task_0\ndef main():\n    task_0([])\n");
    sandbox.press(&["build"]);
    let skeleton = sandbox.read("big.py").unwrap();
    let hints: usize = skeleton.lines().filter_map(|line| Some(line.len() - line.find(" →")?)).sum();
    assert!(skeleton.contains("… 5-13 → weigh ← main\n") && hints * 10 <= skeleton.len(), "{skeleton}");

    sandbox.session = "s2";
    sandbox.write("big.py", format!("import os\n{source}"));
    let skeleton = sandbox.read("big.py").unwrap();
    assert!(skeleton.contains("4\tdef task_0(items):") && !skeleton.contains('→'));
}

fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

/// Its signatures and docs alone are over the budget.
fn wordy_python(count: usize) -> String {
    let function = |n| {
        let doc =
            format!("Works out what account {n} owes for the period, after each discount that it has earned");
        let body = "    total = total + rate * period\n".repeat(5);
        format!(
            "def owed_{n}(\n    account: Account,\n    period: Period = CURRENT,\n):\n    \"\"\"{doc}.\"\"\"\n{body}\n"
        )
    };
    (0..count).map(function).collect()
}

#[test]
fn within_its_budget_a_skeleton_has_every_name_then_signatures_then_docs() {
    let sandbox = Sandbox::skeletons();
    sandbox.write("some.py", wordy_python(53));
    let skeleton = sandbox.read("some.py").unwrap();
    assert_eq!(["def owed_", "= CURRENT"].map(|it| skeleton.matches(it).count()), [53, 53]);
    assert!(
        (1..53).contains(&skeleton.matches("Works out").count()) && tokens(&skeleton) < 2150,
        "{skeleton}"
    );

    sandbox.write("many.py", wordy_python(300));
    let skeleton = sandbox.read("many.py").unwrap();
    assert_eq!(["def owed_", "Works out"].map(|it| skeleton.matches(it).count()), [300, 0]);
}

#[test]
fn the_body_that_fits_the_prompt_is_shown() {
    let retry = "def retry_upload(chunk):\n".to_owned() + &"    sleep(backoff * jitter())\n".repeat(6);
    for (prompt, is_shown) in [("Uploads are retried with no backoff", true), ("Bump the version", false)] {
        let sandbox = Sandbox::skeletons();
        sandbox.write("big.py", large_python() + &retry);
        sandbox.prompt(prompt);
        let skeleton = sandbox.read("big.py").unwrap();
        assert_eq!((skeleton.contains("jitter()"), skeleton.contains("weigh(")), (is_shown, false));
    }
}

#[test]
fn a_factory_is_opened_and_the_guard_gives_the_inner_function() {
    let patch =
        |n| format!("  function patch{n}(node) {{\n{}  }}\n", format!("    node.visit({n});\n").repeat(40));
    let sandbox = Sandbox::skeletons();
    let inner: String = (0..30).map(patch).collect();
    sandbox.write("a.ts", format!("export function createRenderer() {{\n{inner}  return patch0;\n}}\n"));
    let skeleton = sandbox.read("a.ts").unwrap();
    assert!(
        skeleton.contains("716\t  function patch17(node) {\n… 717-757\n")
            && skeleton.contains("return patch0")
    );
    assert!(sandbox.edit("a.ts", "(17);\n  }", "(0);\n  }").unwrap().contains("\n716\t  function patch17"));
}

#[test]
fn a_comment_that_warns_the_editor_stays() {
    let sandbox = Sandbox::skeletons();
    let start = "# Copyright the authors\n# All rights reserved\n# Made from schema.yaml. DO NOT EDIT.\nimport numpy as np\n";
    sandbox.write("big.py", format!("{start}{}", large_python()));
    assert!(
        sandbox
            .read("big.py")
            .unwrap()
            .contains("\n… 1-2\n3\t# Made from schema.yaml. DO NOT EDIT.\n… 4-4 imports")
    );
}

#[test]
fn prose_about_generated_code_is_no_generated_file() {
    let sandbox = Sandbox::skeletons();
    let rest = "A line of the notes.\n".repeat(3000);
    sandbox.write("a.md", format!("# Reviewing code generated by agents\n{rest}"));
    sandbox.write("b.md", format!("<!-- This file is generated by a script. -->\n{rest}"));
    assert_eq!(["a.md", "b.md"].map(|path| sandbox.read(path).is_some()), [false, true]);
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
    ["a.py", "b.py", "c.py", "d.py"].into_iter().for_each(|path| sandbox.write(path, large_python()));
    sandbox.read("big.py").unwrap();
    assert_eq!(sandbox.read("big.py"), None);
    for (path, lines) in [("a.py", 100), ("b.py", 450)] {
        sandbox.read(path).unwrap();
        sandbox.read_range(path, 1, lines);
        sandbox.end_turn();
    }
    assert_eq!(sandbox.read("c.py"), None);
    assert_eq!(sandbox.last_reason(), "this context has twice read back what a skeleton hid");
    sandbox.agent = Some("other");
    assert!(sandbox.read("d.py").is_some());
}

#[test]
fn after_a_compaction_a_file_may_be_a_skeleton_again() {
    let sandbox = Sandbox::skeletons();
    assert_eq!([(); 2].map(|()| sandbox.read("big.py").is_some()), [true, false]);
    sandbox.hook("SessionStart", json!({"source": "compact"}));
    assert_eq!([(); 2].map(|()| sandbox.read("big.py").is_some()), [true, false]);
}

#[test]
fn with_the_guide_the_header_names_press_source() {
    assert!(
        Sandbox::skeletons().set("PRESS_GUIDE", "1").read("big.py").unwrap().contains("press source NAME")
    );
    assert!(!Sandbox::skeletons().read("big.py").unwrap().contains("press source"));
}
