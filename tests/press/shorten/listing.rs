//! Paths are grouped under their folder.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Sandbox, id_in, numbered};

fn paths() -> String {
    let deep = numbered(0..20, "src/deep/er/file_#.rs\n");
    let other = numbered(0..20, "src/other/file_#.rs\n");
    format!("{deep}src/deep/er/a b.rs\nREADME\n{}", other.trim_end())
}

fn view_of_find() -> String {
    Sandbox::new().bash("find . -type f | sort", &paths()).unwrap()
}

#[test]
fn paths_are_grouped_by_folder_in_order() {
    assert_snapshot!(view_of_find(), @"");
}

#[test]
fn each_program_that_lists_paths_gets_the_same_view() {
    let expected = view_of_find();
    for command in ["fd -e rs", "git ls-files", "rg --files", "grep -rl x ."] {
        assert_eq!(Sandbox::new().bash(command, &paths()).unwrap(), expected, "{command}");
    }
}

#[test]
fn the_glob_and_grep_tools_get_that_view_as_their_list_of_names() {
    let paths = paths();
    let names: Vec<&str> = paths.lines().collect();
    for (tool, response) in [
        ("Glob", json!({"filenames": names})),
        ("Grep", json!({"mode": "files_with_matches", "filenames": names})),
    ] {
        let sandbox = Sandbox::new();
        let replaced = sandbox.result(tool, json!({"pattern": "x"}), response).unwrap();
        let lines: Vec<String> = serde_json::from_value(replaced["filenames"].clone()).unwrap();
        let view = lines.join("\n");
        assert_eq!(view, view_of_find(), "{tool}");
        assert_eq!(sandbox.press(&["show", id_in(&view)]), paths);
    }
}

#[test]
fn counted_paths_share_their_folder() {
    let sandbox = Sandbox::new();
    for n in 10..30 {
        sandbox.write(&format!("src/billing/exports/part_{n}.py"), "\n".repeat(n));
    }
    let view = sandbox.view_of("wc -l src/billing/exports/*");
    // The footer's id depends on how `wc` pads its numbers.
    let (above_footer, _) = view.rsplit_once('\n').unwrap();
    assert_snapshot!(above_footer, @"");
}

fn headers() -> String {
    (0..3000).map(|n| format!("/usr/include/lib{}/deep/error_{n}/error.h\n", n / 300)).collect()
}

#[test]
fn paths_past_the_agents_limit_become_counts_for_each_folder() {
    assert_snapshot!(Sandbox::new().bash("find /usr/include", &headers()).unwrap(), @"");
}

#[test]
fn a_path_that_the_prompt_asks_for_stays_among_the_counts() {
    let sandbox = Sandbox::new();
    sandbox.prompt("is 1234 there?");
    let view = sandbox.bash("find /usr/include", &headers()).unwrap();
    assert!(view.contains("/error_1234/error.h\n"), "{view}");
}
