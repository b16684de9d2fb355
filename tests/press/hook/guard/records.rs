//! How long the records of hidden lines last.

use std::time::{Duration, SystemTime};

use super::{HIDDEN, after_skeleton};
use crate::sandbox::{files_in, fixture};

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

/// press 0.1.0 wrote these after a skeleton of this file, and a command that printed `task_4`.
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
