//! A diff that the agent would cut becomes a table of contents.

use crate::sandbox::{Sandbox, id_in, large_python, numbered};

/// Over 30,000 characters of changes, of which those to source come last.
pub fn change_much(sandbox: &Sandbox) {
    sandbox.write("Cargo.lock", numbered(0..2500, "name = \"crate-#\"\n"));
    let edited = large_python().replace("weigh(items, 7, 3)", "0").replace("weigh(items, 9, 1)", "1");
    sandbox.write("big.py", edited);
}

pub fn repository() -> Sandbox {
    Sandbox::committed(&[("big.py", &large_python()), ("Cargo.lock", "old\n")])
}

#[test]
fn the_contents_lead_to_each_files_hunks() {
    let sandbox = repository();
    change_much(&sandbox);
    let view = sandbox.view_of("git diff");
    insta::assert_snapshot!(view, @r#"
    … 2 files +2502 -3
    … 2507-2528 big.py +2 -2: task_7, task_9
    … 1-2506 Cargo.lock +2500 -1
    [press: contents of a diff. For the hunks at "… A-B": press show 6ad827d9 --lines A:B]
    "#);

    for path in ["big.py", "Cargo.lock"] {
        let entry = view.lines().find(|line| line.starts_with('…') && line.contains(path)).unwrap();
        let lines = entry.split(' ').nth(1).unwrap().replace('-', ":");
        let hunks = sandbox.press(&["show", id_in(&view), "--lines", &lines]);
        let own = String::from_utf8(sandbox.shell(&format!("git diff {path}")).stdout).unwrap();
        assert_eq!(hunks.trim_end(), own.trim_end());
    }
}

#[test]
fn a_diff_that_the_agent_sends_whole_stays_whatever_the_budget() {
    let sandbox = repository().set("PRESS_BUDGET_BYTES", "2000");
    sandbox.write("big.py", large_python().replace(", 3) * RATE", ", 3)"));
    sandbox.write("Cargo.lock", "new\n");
    let (output, view) = sandbox.bash_run("git diff");
    assert!(output.len() > 10_000 && view.is_none(), "{view:?}");
}
