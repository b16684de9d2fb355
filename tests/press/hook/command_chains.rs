//! A command line is judged part by part.

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, numbered, pip_log};

pub const CHAIN: &str = "grep -rn weigh src; head -n 30 NEWS; ./pip install x | tail -n 99";

/// Its lines could pass for hits, noise and paths.
pub fn news() -> String {
    let lines = "\
src/billing/ledger_totals.py:#:x
Collecting late#
src/billing/#.py
";
    numbered(1..=10, lines)
}

pub fn add_files(sandbox: &Sandbox) {
    sandbox.write("src/billing/ledger_totals.py", numbered(0..30, "total_# = weigh(#)\n"));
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
    assert_snapshot!("chain", project().view_of(CHAIN));
}

#[test]
fn beside_a_printer_that_cannot_be_followed_only_hits_that_are_on_disk_change() {
    let sandbox = project();
    let from_the_last_hit = format!("\n30:total_29 = weigh(29)\n{}{}", news(), pip_log());
    for printer in ["cat NEWS | cut -c1-60", "awk 1 NEWS", "f=NEWS; cat $f"] {
        let view = sandbox.view_of(&format!("grep -rn weigh src; {printer}; ./pip install x"));
        assert!(view.contains(&from_the_last_hit), "{view}");
    }
}

#[test]
fn a_printed_file_of_true_hits_stays_as_it_is() {
    let sandbox = project();
    sandbox.shell("grep -rn weigh src > hits.txt");
    assert_eq!(sandbox.bash_run("grep -rn nothing src; cat hits.txt").1, None);
}

#[test]
fn switching_off_holds_for_the_whole_line() {
    assert_eq!(project().bash_run(&format!("PRESS=0 {CHAIN}")).1, None);
}

fn with_many_notes() -> Sandbox {
    let sandbox = project();
    for n in 0..20 {
        sandbox.write(&format!("note_{n}"), "12345");
    }
    sandbox
}

#[test]
fn a_long_listing_shrinks_beside_a_printed_file() {
    let view = with_many_notes().view_of("ls -l && cat NEWS");
    assert!(view.contains("\n5 note_19"), "{view}");
    assert!(view.contains(&news()), "{view}");
}

#[test]
fn a_long_listing_that_opens_the_output_shrinks_whatever_is_printed_after_it() {
    let sandbox = with_many_notes();
    let saved = String::from_utf8(sandbox.shell("ls -l | tee ../home/saved").stdout).unwrap();
    let view = sandbox.view_of("ls -l; awk 1 ../home/saved");
    assert!(view.contains("\n5 note_19"), "{view}");
    assert!(view.contains(&saved), "{view}");
}
