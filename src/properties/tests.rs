//! The properties, on the fixtures with random damage and on the inputs that fuzzing has found.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::store::entries;

/// Each is put in place of a few characters.
const DAMAGE: [&str; 14] = ["", "\n", "\r", "(", "}", "\"", "'", "\\", ":", "#", " | ", "é", "…", "\x1b[1m"];

fn fixtures(folder: &str) -> Vec<PathBuf> {
    entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(folder))
}

fn read(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned()
}

fn sources() -> Vec<String> {
    let mut files = [fixtures("skeletons"), fixtures("formats")].concat();
    files.retain(|file| file.extension().is_some_and(|extension| extension != "txt"));
    files.iter().map(|file| format!("{}\n{}", file.file_name().unwrap().display(), read(file))).collect()
}

fn command_of(case: &Path) -> String {
    let case: serde_json::Value = serde_json::from_str(&read(&case.join("case.json"))).unwrap();
    case["command"].as_str().unwrap().to_owned()
}

fn cases() -> impl Iterator<Item = PathBuf> {
    fixtures("corpus").into_iter().filter(|case| case.is_dir())
}

fn outputs() -> Vec<String> {
    cases().map(|case| format!("{}\n{}", command_of(&case), read(&case.join("output.txt")))).collect()
}

fn damaged(samples: Vec<String>) -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..20_usize, select(&DAMAGE[..])), 1..8);
    (select(samples), edits).prop_map(|(mut text, edits)| {
        for (place, length, damage) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), damage);
        }
        text
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_source_is_outlined(input in damaged(sources())) {
        any_source_is_outlined(&input);
    }

    #[test]
    fn a_damaged_command_line_is_read(line in damaged(cases().map(|case| command_of(&case)).collect())) {
        any_command_line_is_read(&line);
    }

    #[test]
    fn damaged_output_is_kept(input in damaged(outputs())) {
        any_output_is_kept(&input);
    }
}

/// `fixtures/fuzz/TARGET/` has the inputs with which that target found a fault.
#[test]
fn the_inputs_that_fuzzing_found_pass() {
    let targets = fixtures("fuzz");
    assert!(!targets.is_empty());
    for target in targets {
        let property = match target.file_name().unwrap().to_str().unwrap() {
            "syntax" => any_source_is_outlined,
            "shell" => any_command_line_is_read,
            "classifier" => any_output_is_kept,
            other => panic!("{other} is no target"),
        };
        for file in entries(&target) {
            println!("{}", file.display());
            property(&read(&file));
        }
    }
}
