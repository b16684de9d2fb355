//! `uses` accounts for every place where a name is written, in each language.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::uses::places;
use crate::sandbox::{Sandbox, files_in, fixture, seeded};

const EXTENSIONS: [&str; 10] = ["py", "rs", "ts", "go", "java", "cs", "h", "kt", "rb", "php"];

/// A file of `fixtures/uses/`: the definition, the start of a file that uses it, and pieces to follow that.
struct Pieces {
    extension: &'static str,
    definition: String,
    opening: String,
    pieces: Vec<String>,
}

impl Pieces {
    fn of(extension: &'static str) -> Self {
        let text = std::fs::read_to_string(fixture(&format!("uses/{extension}.txt"))).unwrap();
        let mut parts = text.split("---\n").map(str::to_owned);
        Self {
            extension,
            definition: parts.next().unwrap(),
            opening: parts.next().unwrap(),
            pieces: parts.collect(),
        }
    }

    /// Each line is listed as its mark says: `use` as resolved, `maybe` at least as unresolved, `other` not at all.
    fn check(&self, chosen: impl IntoIterator<Item = String>) {
        let numbered = chosen.into_iter().enumerate().map(|(n, piece)| piece.replace("_N", &format!("_{n}")));
        let source = self.opening.clone() + &numbered.collect::<String>();
        let defining = format!("base.{}", self.extension);
        let using = format!("main.{}", self.extension);
        let sandbox = Sandbox::with(&[(&defining, &self.definition), (&using, &source)]);
        let wanted = format!("{defining}:TOTAL");
        let text = sandbox.press(&["uses", &wanted]);
        let places = places(&sandbox, &[&wanted]);
        let mut marked = 0;
        for (number, line) in (1..).zip(source.lines()) {
            let has = |status: &str| {
                places.iter().any(|place| place.starts_with(&format!("{using}:{number} {status} ")))
            };
            let is_right = match line.rsplit_once("=> ").map(|(_, mark)| mark) {
                Some("use") => has("resolved") && text.contains(&format!("\n{number}:{line}\n")),
                Some("maybe") => {
                    (has("resolved") || has("unresolved")) && text.contains(&format!("\n{number}:{line}\n"))
                }
                Some("unsure") => has("unresolved") && !has("resolved"),
                Some("other") => !has("resolved") && !has("unresolved"),
                _ => !line.contains("TOTAL"),
            };
            assert!(is_right, "line {number}: {line}\n{text}");
            marked += usize::from(line.contains("=> "));
        }
        assert!(marked > 0);
    }
}

#[test]
fn each_form_of_syntax_is_told_apart() {
    for extension in EXTENSIONS {
        let pieces = Pieces::of(extension);
        pieces.check(pieces.pieces.clone());
    }
}

proptest! {
    #![proptest_config(seeded(18))]

    #[test]
    fn every_occurrence_is_listed_unless_it_means_another_definition(
        extension in prop::sample::select(&EXTENSIONS[..]),
        picks in prop::collection::vec(any::<prop::sample::Index>(), 1..12),
    ) {
        let pieces = Pieces::of(extension);
        pieces.check(picks.iter().map(|pick| pick.get(&pieces.pieces).clone()));
    }
}

#[test]
fn in_real_source_every_whole_word_is_accounted_for() {
    let sandbox = Sandbox::new();
    let files: Vec<(String, String)> = files_in(&fixture("../src/store"))
        .iter()
        .map(|path| {
            (
                path.strip_prefix(fixture("../src")).unwrap().display().to_string(),
                std::fs::read_to_string(path).unwrap(),
            )
        })
        .collect();
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.write("main.rs", "mod store;");
    let symbols = sandbox.rows(&["export", "symbols"]);
    assert!(symbols.len() > 60);
    for symbol in symbols.iter().step_by(4) {
        let name = symbol["name"].as_str().unwrap();
        let has_name = |line: &str| {
            line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|it| it == name)
        };
        let lines = files
            .iter()
            .flat_map(|(path, text)| (1..).zip(text.lines()).map(move |(number, line)| (path, number, line)));
        let expected: BTreeSet<String> = lines
            .filter(|(.., line)| has_name(line))
            .map(|(path, number, _): (_, u32, _)| format!("{path}:{number}"))
            .collect();
        let own = format!("{}:{}", symbol["path"].as_str().unwrap(), symbol["line"]);
        let listed = places(&sandbox, &[&own, "--all"]);
        let found: BTreeSet<String> =
            listed.iter().map(|it| it.split(' ').next().unwrap().to_owned()).chain([own]).collect();
        assert!(found.is_superset(&expected), "{name}: {:?}", expected.difference(&found));
    }
}
