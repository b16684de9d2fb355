use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::sandbox::{Sandbox, files_in, fixture, seeded};

/// `path:line status role`, for each place.
pub fn places(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let rows = sandbox.rows(&[&["uses", "--json"], arguments].concat());
    let uses = rows.iter().filter(|row| row["row"] == "use");
    uses.map(|row| {
        format!("{}:{} {} {}", row["path"], row["line"], row["status"], row["role"]).replace('"', "")
    })
    .collect()
}

#[test]
fn uses_are_grouped_like_hits_and_the_unresolved_follow() {
    let sandbox = Sandbox::with(&[
        ("auth.py", "def current_user(): ...\n"),
        (
            "api.py",
            "from auth import current_user as user\n\ndef page(who=Depends(user)):\n    # current_user may fail\n    return who.current_user\n\ndef other(current_user):\n    return current_user\n",
        ),
        ("page.html", "{{ current_user }}"),
    ]);
    let expected = "\
auth.py:1-1 current_user: 1 value, 2 imports
api.py
1:from auth import current_user as user
… page 3-5
3:def page(who=Depends(user)):
[press: unresolved: 1 place with this name, which may or may not be uses]
api.py
… page 3-5
5:    return who.current_user
[press: 1 in comments and text]
api.py
… page 3-5
4:    # current_user may fail
[press: for current_user, --all also lists 2 resolved to something else (variables or the library ×2)]
[press: current_user is also in 1 file that press does not index (1 *.html). Use grep there]
";
    assert_eq!(sandbox.press(&["uses", "current_user"]), expected);
    assert_eq!(places(&sandbox, &["current_user", "--all"]).last().unwrap(), "api.py:8 elsewhere value");
}

#[test]
fn callers_counts_the_uses_that_are_no_calls() {
    let sandbox = Sandbox::with(&[(
        "a.py",
        "class A:\n    def work(self): ...\n    def start(self, b):\n        Thread(target=self.work)\n        b.work()\n",
    )]);
    let output = sandbox.output(&["callers", "work"]);
    assert_eq!(output.stdout, b"a.py:2-2 A.work\n");
    assert_eq!(
        output.stderr,
        b"press: no resolved calls, 1 other use and 1 unresolved place. `press uses work` lists them\n"
    );
}

#[test]
fn a_trait_has_its_impls_and_a_method_its_overrides_and_the_calls_that_may_reach_it() {
    let sandbox = Sandbox::with(&[
        (
            "lib.rs",
            "trait Shape { fn area(&self); }\nstruct Disc;\nimpl Shape for Disc {\n    fn area(&self) {}\n}\nfn sum(it: &dyn Shape) { it.area() }\n",
        ),
        (
            "a.py",
            "class Base:\n    def save(self): ...\nclass Left(Base):\n    def save(self): ...\n    def __init__(self): ...\nclass Right(Base):\n    def save(self): super().save()\ndef run(it: Base): it.save()\nLeft()\n",
        ),
        (
            "a.ts",
            "interface Sink { put(): void }\nclass Log implements Sink { put() {} }\nconst plain = { put() {} }\nfunction fill(sink: Sink) { sink.put() }\n",
        ),
    ]);
    assert_eq!(places(&sandbox, &["Shape"]), ["lib.rs:3 resolved base", "lib.rs:6 resolved type"]);
    assert_eq!(places(&sandbox, &["Shape.area"]), ["lib.rs:4 resolved override", "lib.rs:6 resolved call"]);
    assert_eq!(places(&sandbox, &["Disc.area"]), ["lib.rs:6 indirect call"]);
    assert_eq!(places(&sandbox, &["Left.save"]), ["a.py:8 indirect call"]);
    assert_eq!(places(&sandbox, &["Left.__init__"]), ["a.py:9 indirect call"]);
    assert_eq!(places(&sandbox, &["Log.put"]), ["a.ts:4 indirect call"]);
    assert_eq!(places(&sandbox, &["plain.put"]), ["a.ts:4 unresolved call"]);
}

#[test]
fn a_field_or_a_variant_is_not_lost_behind_a_definition_of_its_name() {
    let sandbox = Sandbox::with(&[
        ("lib.rs", "struct Grep;\nenum Tool { Grep }\nfn pick() { Tool::Grep; }\nfn make() { Grep; }\n"),
        (
            "a.py",
            "class A:\n    def f(self, b):\n        self.limit = 1\n        return b.limit\nclass B:\n    limit = 2\nA().limit\n",
        ),
    ]);
    let variant = ["lib.rs:2 resolved value", "lib.rs:3 resolved value"];
    assert_eq!(places(&sandbox, &["Tool::Grep"]), variant);
    assert_eq!(places(&sandbox, &["Grep"]), [&["lib.rs:4 resolved value"][..], &variant].concat());
    assert_eq!(
        places(&sandbox, &["A.limit"]),
        ["a.py:3 resolved value", "a.py:7 resolved value", "a.py:4 unresolved value"]
    );
    assert!(sandbox.press(&["uses", "A.limit"]).contains("something else (B.limit ×1)"));
}

#[test]
fn a_field_is_set_in_a_literal_of_its_own_type_only() {
    let source = "struct Hook { id: u8 }\nstruct Job { id: u8 }\nfn f(id: u8) {\n    Hook { id };\n    Hook { id: 1 };\n    Job { id };\n    Outside { id };\n}\n";
    let sandbox = Sandbox::with(&[("lib.rs", source)]);
    let expected = [
        "lib.rs:1 resolved value",
        "lib.rs:4 resolved value",
        "lib.rs:5 resolved value",
        "lib.rs:7 unresolved value",
    ];
    assert_eq!(places(&sandbox, &["Hook.id"]), expected);
    assert!(sandbox.press(&["uses", "Job.id"]).starts_with("lib.rs:2 Job.id: 2 places\n"));
}

#[test]
fn a_name_with_no_definition_gives_every_place() {
    let sandbox = Sandbox::with(&[("a.py", "import json\ndef f(dumps):\n    return json.dumps(1)\n")]);
    assert_eq!(places(&sandbox, &["json.dumps"]), ["a.py:2 unresolved value", "a.py:3 unresolved call"]);
    assert_eq!(sandbox.output(&["uses", "absent"]).status.code(), Some(1));
}

#[test]
fn a_mixin_a_swapped_field_and_an_object_literal_are_not_taken_for_unused() {
    let python = "class Base:\n    def step(self): ...\n    def run(self): self.step()\nclass Mixin:\n    def step(self): ...\nclass Both(Mixin, Base): ...\nclass Null:\n    def send(self): ...\nclass Real:\n    def send(self): ...\nclass User:\n    def __init__(self): self.client = Null()\n    def go(self): self.client.send()\n";
    let sandbox = Sandbox::with(&[
        ("a.py", python),
        ("a.ts", "interface Plugin { setup(): void }\nconst mine: Plugin = { setup() {} }\n"),
    ]);
    assert_eq!(places(&sandbox, &["Mixin.step"]), ["a.py:3 indirect call"]);
    assert_eq!(places(&sandbox, &["Null.send"]), ["a.py:13 resolved call"]);
    assert_eq!(places(&sandbox, &["Real.send"]), ["a.py:13 unresolved call"]);
    assert_eq!(places(&sandbox, &["Plugin.setup"]), ["a.ts:2 resolved override"]);
}

#[test]
fn hundreds_of_names_still_fit() {
    let names: Vec<String> =
        (0..400).map(|n| format!("a_function_with_a_rather_long_name_of_its_own_{n}")).collect();
    let sandbox = Sandbox::with(&[(
        "a.py",
        &names.iter().map(|name| format!("def {name}(): {name}\n")).collect::<String>(),
    )]);
    let text =
        sandbox.press(&["uses"].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>());
    assert!(text.len() < 30_000 && text.ends_with("more lists did not fit. Ask for fewer names]\n"));
}

#[test]
fn each_of_two_twins_has_the_calls_of_both() {
    let sandbox = Sandbox::with(&[(
        "lib.rs",
        "#[cfg(windows)]\nfn open() {}\n#[cfg(unix)]\nfn open() {}\nfn run() { open() }\n",
    )]);
    assert_eq!(places(&sandbox, &["lib.rs:4"]), ["lib.rs:5 resolved call"]);
}

#[test]
fn past_the_limit_every_use_keeps_its_line_number() {
    let sandbox = Sandbox::with(&[("core.py", "LIMIT = 1\n")]);
    for n in 0..60 {
        sandbox.write(
            &format!("m{n:02}/a.py"),
            format!("from core import LIMIT\n{}", "print('a long line of output', LIMIT)\n".repeat(40)),
        );
    }
    let text = sandbox.press(&["uses", "LIMIT"]);
    let numbers: Vec<String> = (1..=41).map(|line| line.to_string()).collect();
    assert!(text.chars().count() < 30_000 && text.contains("add --in PATH"));
    assert!(
        text.contains("m00/a.py\n1:from core")
            && text.contains(&format!("… m59/a.py: {}\n", numbers.join(" ")))
    );
    assert_eq!(sandbox.press(&["uses", "LIMIT", "--in", "m59"]).lines().count(), 43);
    assert_eq!(places(&sandbox, &["LIMIT"]).len(), 60 * 41);
}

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
        let (defining, using) = (format!("base.{}", self.extension), format!("main.{}", self.extension));
        let sandbox = Sandbox::with(&[(&defining, &self.definition), (&using, &source)]);
        let (wanted, mut marked) = (format!("{defining}:TOTAL"), 0);
        let (text, places) = (sandbox.press(&["uses", &wanted]), places(&sandbox, &[&wanted]));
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

#[test]
fn an_interface_that_is_met_unsaid_lists_the_methods_that_may_meet_it() {
    let source = "package p\ntype Saver interface {\n Save()\n}\ntype Row struct{}\nfunc (Row) Save() {}\n";
    let sandbox = Sandbox::with(&[("a.go", source)]);
    assert_eq!(places(&sandbox, &["Saver.Save"]), ["a.go:6 unresolved definition"]);
}

#[test]
fn a_setter_is_found_where_it_is_assigned_to() {
    let source =
        "class Row\n  def size=(n); end\n  def clear\n    self.size = 0\n  end\nend\nother.size = 1\n";
    let sandbox = Sandbox::with(&[("a.rb", source)]);
    assert_eq!(places(&sandbox, &["Row#size="]), ["a.rb:4 resolved call", "a.rb:7 unresolved call"]);
}
