//! A diff that the host has cut.

use crate::sandbox::{Sandbox, id_in, large_python};

/// Over 30,000 characters of changes, of which those to source come last.
pub fn change_much(sandbox: &Sandbox) {
    sandbox.write("Cargo.lock", (0..2500).map(|n| format!("name = \"crate-{n}\"\n")).collect::<String>());
    sandbox.write(
        "big.py",
        large_python().replace("weigh(items, 7, 3)", "0").replace("weigh(items, 9, 1)", "1"),
    );
}

pub fn repository() -> Sandbox {
    Sandbox::committed(&[("big.py", &large_python()), ("Cargo.lock", "old\n")])
}

#[test]
fn the_contents_lead_to_each_files_hunks() {
    let sandbox = repository();
    change_much(&sandbox);
    let view = sandbox.bash_run("git diff").1.unwrap();
    let entries: Vec<_> = view.lines().filter_map(|line| line.strip_prefix("… ")?.split_once(' ')).collect();
    let described: Vec<_> = entries.iter().map(|it| it.1).collect();
    assert_eq!(described, ["files +2502 -3", "big.py +2 -2: task_7, task_9", "Cargo.lock +2500 -1"]);

    for ((lines, _), path) in entries[1..].iter().zip(["big.py", "Cargo.lock"]) {
        let hunks = sandbox.press(&["show", id_in(&view), "--lines", &lines.replace('-', ":")]);
        let own = String::from_utf8(sandbox.shell(&format!("git diff {path}")).stdout).unwrap();
        assert_eq!(hunks.trim_end(), own.trim_end());
    }
}

#[test]
fn a_diff_that_the_host_sends_whole_stays_whatever_the_budget() {
    let sandbox = repository().set("PRESS_BUDGET_BYTES", "2000");
    sandbox.write("big.py", large_python().replace(", 3) * RATE", ", 3)"));
    sandbox.write("Cargo.lock", "new\n");
    let (output, view) = sandbox.bash_run("git diff");
    assert!(output.len() > 10_000 && view.is_none(), "{view:?}");
}
