//! The store stays under its cap, and the oldest text goes first.

use std::fs;
use std::ops::Range;
use std::time::{Duration, SystemTime};

use insta::assert_snapshot;

use crate::sandbox::{Sandbox, files_in, id_in, numbered, pip_log};

const CAP: u64 = 1 << 20;

pub fn capped() -> Sandbox {
    Sandbox::new().set("PRESS_STORE_MAX_MB", "1")
}

/// Stashes a different text of 200 kB for each number.
pub fn stash_large(sandbox: &Sandbox, numbers: Range<usize>) {
    for number in numbers {
        sandbox.bash("cat big", &format!("{number}\n").repeat(100_000));
    }
}

fn size_of(sandbox: &Sandbox, part: &str) -> u64 {
    files_in(&sandbox.store.join(part)).iter().map(|path| path.metadata().unwrap().len()).sum()
}

#[test]
fn the_cap_holds_and_an_evicted_id_says_so() {
    let sandbox = capped();
    let oldest = sandbox.bash("pip install x", &pip_log()).unwrap();
    stash_large(&sandbox, 0..8);

    let size = size_of(&sandbox, "stash");
    assert!((600_000..=CAP).contains(&size), "{size}");
    assert_snapshot!(sandbox.error(&["show", id_in(&oldest)]), @"press: 0546ee1e was evicted to keep the stash under PRESS_STORE_MAX_MB. Run the command or Read again");
}

#[test]
fn a_result_larger_than_the_cap_is_not_replaced() {
    // Long lines, as an unoptimised hook on a busy machine may run out of time on many short ones.
    let output = format!("{}end.\n", "line ".repeat(99)).repeat(3_000);
    assert_snapshot!(capped().bash_refusal("./huge", &output), @"the store cannot take it");
}

#[test]
fn the_contexts_records_count_towards_the_cap() {
    let mut sandbox = Sandbox::skeletons().set("PRESS_STORE_MAX_MB", "1");
    let short_sessions = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
    for session in short_sessions.into_iter().chain(["long"; 14]) {
        sandbox.session = session;
        sandbox.bash("cat x", &numbered(0..3000, "#\n"));
        sandbox.end_turn();
    }
    let contexts = size_of(&sandbox, "contexts");
    assert!(contexts > 400_000, "{contexts}");
    assert!(contexts + size_of(&sandbox, "stash") <= CAP, "{contexts}");
}

#[test]
fn after_the_clock_is_set_back_the_newest_text_is_still_the_last_to_go() {
    let sandbox = capped();
    stash_large(&sandbox, 0..4);
    let next_year = SystemTime::now() + Duration::from_secs(365 * 86_400);
    for path in files_in(&sandbox.store) {
        fs::File::options().write(true).open(&path).unwrap().set_modified(next_year).unwrap();
        if path.extension().is_some_and(|it| it == "jsonl") {
            fs::rename(&path, path.with_file_name("2999-01-01.jsonl")).unwrap();
        }
    }

    let view = sandbox.bash("pip install x", &pip_log()).unwrap();
    stash_large(&sandbox, 4..6);
    assert_eq!(sandbox.press(&["show", id_in(&view)]), pip_log());
    assert_eq!(sandbox.press(&["last", "3"]), pip_log());
    assert!(sandbox.error(&["last", "7"]).contains("was evicted"));
}
