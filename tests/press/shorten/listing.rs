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
    assert_snapshot!(view_of_find(), @r"
    src/deep/er/: file_0.rs file_1.rs file_2.rs file_3.rs file_4.rs file_5.rs file_6.rs file_7.rs file_8.rs file_9.rs file_10.rs file_11.rs file_12.rs file_13.rs file_14.rs file_15.rs file_16.rs file_17.rs file_18.rs file_19.rs
    src/deep/er/a b.rs
    README
    src/other/: file_0.rs file_1.rs file_2.rs file_3.rs file_4.rs file_5.rs file_6.rs file_7.rs file_8.rs file_9.rs file_10.rs file_11.rs file_12.rs file_13.rs file_14.rs file_15.rs file_16.rs file_17.rs file_18.rs file_19.rs
    [press: all paths kept; press show 536a91d9]
    ");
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
    assert_snapshot!(above_footer, @r"
    src/billing/exports/: 10 part_10.py, 11 part_11.py, 12 part_12.py, 13 part_13.py, 14 part_14.py, 15 part_15.py, 16 part_16.py, 17 part_17.py, 18 part_18.py, 19 part_19.py, 20 part_20.py, 21 part_21.py, 22 part_22.py, 23 part_23.py, 24 part_24.py, 25 part_25.py, 26 part_26.py, 27 part_27.py, 28 part_28.py, 29 part_29.py
    390 total
    ");
}

fn headers() -> String {
    (0..3000).map(|n| format!("/usr/include/lib{}/deep/error_{n}/error.h\n", n / 300)).collect()
}

#[test]
fn paths_past_the_agents_limit_become_counts_for_each_folder() {
    assert_snapshot!(Sandbox::new().bash("find /usr/include", &headers()).unwrap(), @r#"
    … 3000 paths in 10 folders
    … 1-300 /usr/include/lib0/ ×300
    … 301-600 /usr/include/lib1/ ×300
    … 601-900 /usr/include/lib2/ ×300
    … 901-1200 /usr/include/lib3/ ×300
    … 1201-1500 /usr/include/lib4/ ×300
    … 1501-1800 /usr/include/lib5/ ×300
    … 1801-2100 /usr/include/lib6/ ×300
    … 2101-2400 /usr/include/lib7/ ×300
    … 2401-2700 /usr/include/lib8/ ×300
    … 2701-3000 /usr/include/lib9/ ×300
    [press: digest of 3000 lines. For "… A-B": press show 6b5ab879 --lines A:B]
    "#);
}

#[test]
fn a_path_that_the_prompt_asks_for_stays_among_the_counts() {
    let sandbox = Sandbox::new();
    sandbox.prompt("is 1234 there?");
    let view = sandbox.bash("find /usr/include", &headers()).unwrap();
    assert!(view.contains("/error_1234/error.h\n"), "{view}");
}
