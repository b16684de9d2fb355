//! A command line is judged part by part.

use crate::sandbox::{Sandbox, pip_log};

pub const CHAIN: &str = "grep -rn weigh src; head -n 30 NEWS; ./pip install x | tail -n 99";

/// Its lines could pass for hits, noise and paths.
pub fn news() -> String {
    let lines = |n| format!("src/billing/ledger_totals.py:{n}:x\nCollecting late{n}\nsrc/billing/{n}.py\n");
    (1..=10).map(lines).collect()
}

pub fn add_files(sandbox: &Sandbox) {
    let source: String = (0..30).map(|n| format!("total_{n} = weigh({n})\n")).collect();
    sandbox.write("src/billing/ledger_totals.py", source);
    sandbox.write("NEWS", news());
    sandbox.write("../home/log", pip_log());
    sandbox.write("pip", format!("#!/bin/sh\ncat {}/log\n", sandbox.home.display()));
    sandbox.shell("chmod +x pip");
}

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    add_files(&sandbox);
    sandbox
}

#[test]
fn hits_are_grouped_and_a_log_is_trimmed_around_a_printed_file() {
    let view = project().bash_run(CHAIN).1.unwrap();
    assert!(view.starts_with("src/billing/ledger_totals.py\n1:total_0 = weigh(0)\n"), "{view}");
    assert!(view.contains(&format!("weigh(29)\n{}… 80 lines: Collecting ×40", news())), "{view}");
}

#[test]
fn beside_a_printer_that_cannot_be_followed_only_hits_that_are_on_disk_change() {
    let sandbox = project();
    for printer in ["cat NEWS | cut -c1-60", "awk 1 NEWS", "f=NEWS; cat $f"] {
        let view = sandbox.bash_run(&format!("grep -rn weigh src; {printer}; ./pip install x")).1.unwrap();
        assert!(view.contains(&format!("\n30:total_29 = weigh(29)\n{}{}", news(), pip_log())), "{view}");
    }
}

#[test]
fn a_printed_file_of_true_hits_stays_as_it_is() {
    let sandbox = project();
    sandbox.shell("grep -rn weigh src > hits.txt");
    assert_eq!(sandbox.bash_run("grep -rn nothing src; cat hits.txt").1, None);
}

#[test]
fn a_long_listing_shrinks_beside_a_printed_file() {
    let sandbox = project();
    (0..20).for_each(|n| sandbox.write(&format!("note_{n}"), "12345"));
    let view = sandbox.bash_run("ls -l && cat NEWS").1.unwrap();
    assert!(view.contains("\n5 note_19") && view.contains(&news()), "{view}");
}

#[test]
fn switching_off_holds_for_the_whole_line() {
    assert_eq!(project().bash_run(&format!("PRESS=0 {CHAIN}")).1, None);
}

#[test]
fn counted_paths_share_their_folder() {
    let sandbox = project();
    (10..30).for_each(|n| sandbox.write(&format!("src/billing/exports/part_{n}.py"), "\n".repeat(n)));
    let view = sandbox.bash_run("wc -l src/billing/exports/*").1.unwrap();
    assert!(view.starts_with("src/billing/exports/: 10 part_10.py, 11 part_11.py, "), "{view}");
    assert!(view.contains(", 29 part_29.py\n390 total\n"), "{view}");
}

#[test]
fn a_long_listing_that_opens_the_output_shrinks_whatever_is_printed_after_it() {
    let sandbox = project();
    (0..20).for_each(|n| sandbox.write(&format!("note_{n}"), "12345"));
    let saved = String::from_utf8(sandbox.shell("ls -l | tee ../home/saved").stdout).unwrap();
    let view = sandbox.bash_run("ls -l; awk 1 ../home/saved").1.unwrap();
    assert!(view.contains("\n5 note_19") && view.contains(&saved), "{view}");
}
