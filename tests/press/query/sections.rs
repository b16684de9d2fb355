//! The sections of documents, the keys of settings, and the definitions of SQL.

use insta::assert_snapshot;

use super::printed;
use crate::sandbox::{Sandbox, files_in, fixture, numbered};

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files_in(&fixture("formats")) {
        sandbox.write(file.file_name().unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    sandbox
}

/// The lines and the name of each of a file's parts.
fn parts(path: &str) -> String {
    let line = |row: &serde_json::Value| {
        format!("{}-{} {} {}", row["start_line"], row["end_line"], row["kind"], row["qualified_name"])
    };
    project()
        .rows(&["outline", "--json", path])
        .iter()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
        .replace('"', "")
}

/// What each request gives: its headings and notes.
fn found(wanted: &[&str]) -> String {
    let sandbox = project();
    let answer = |wanted: &&str| {
        let path = wanted.split([':', '#']).next().unwrap();
        let text = printed(&sandbox, &["source", wanted]);
        let lines = text.lines().filter(|line| line.starts_with(path) || line.starts_with("[press"));
        format!("{wanted} => {}", lines.collect::<Vec<_>>().join(" | "))
    };
    wanted.iter().map(answer).collect::<Vec<_>>().join("\n")
}

#[test]
fn markdown_has_a_section_for_each_heading() {
    assert_snapshot!(parts("guide.md"), @r"
    4-31 section Shop
    6-18 section Install
    14-18 section Step 1: on Windows
    20-25 section Pay by card
    23-25 section Fixed
    27-31 section [2.1.0] - 2024-01-05
    29-31 section Fixed
    ");
}

#[test]
fn restructured_text_has_a_level_for_each_style_of_underline() {
    assert_snapshot!(parts("guide.rst"), @r"
    1-24 section Shop
    5-17 section Install
    13-17 section pip users
    19-24 section Pay
    ");
}

#[test]
fn yaml_has_its_keys_and_the_items_that_hold_some() {
    assert_snapshot!(parts("compose.yaml"), @r"
    2-14 key services
    4-8 key services.db
    5-5 key services.db.image
    6-8 key services.db.command
    11-14 key services.web
    12-12 key services.web.<<
    13-13 key services.web.ports
    14-14 key services.web.limits
    14-14 key services.web.limits.cpu
    14-14 key services.web.limits.memory
    15-20 key steps
    17-18 key steps.1
    17-17 key steps.1.name
    18-18 key steps.1.run
    20-20 key steps.2
    20-20 key steps.2.name
    22-24 key services
    23-24 key services.db
    24-24 key services.db.image
    ");
    assert_snapshot!(parts("chart.yaml"), @r"
    2-5 key metadata
    3-3 key metadata.name
    4-5 key metadata.labels
    6-8 key spec
    7-8 key spec.replicas
    ");
}

#[test]
fn json_and_toml_have_their_keys() {
    assert_snapshot!(parts("settings.json"), @r"
    2-2 key name
    4-6 key scripts
    5-5 key scripts.test:unit
    7-7 key editor.tabSize
    8-11 key tasks
    10-10 key tasks.1
    10-10 key tasks.1.label
    ");
    assert_snapshot!(parts("project.toml"), @r"
    1-1 key name
    3-4 key tool.ruff
    4-4 key tool.ruff.fix
    6-9 key tool.ruff.lint
    7-9 key tool.ruff.lint.select
    12-13 key bin
    13-13 key bin.name
    15-17 key bin
    16-16 key bin.name
    17-17 key bin.quoted.key
    17-17 key bin.quoted.key.inner
    ");
}

#[test]
fn sql_has_what_it_creates_in_any_dialect() {
    assert_snapshot!(parts("schema.sql"), @r"
    2-5 table public.users
    8-9 view totals
    12-16 function touch
    18-21 function log_change
    25-30 function refund
    33-36 function dbo.Close Day
    38-38 table no_semicolon
    39-39 type mood
    ");
}

#[test]
fn a_section_is_asked_for_by_its_title_its_anchor_or_its_start() {
    let wanted = [
        "guide.md:Step 1: on Windows",
        "guide.md#pay-by-card",
        "guide.md:2.1.0",
        "guide.md:Fixed",
        "guide.md:Pay by card > Fixed",
        "guide.md:windows",
        "guide.md:Refunds",
        "guide.rst:pip users",
    ];
    assert_snapshot!(found(&wanted), @r"
    guide.md:Step 1: on Windows => guide.md:14-18 Step 1: on Windows
    guide.md#pay-by-card => guide.md:20-25 Pay by card
    guide.md:2.1.0 => guide.md:27-31 [2.1.0] - 2024-01-05
    guide.md:Fixed => guide.md:23-25 Fixed | guide.md:29-31 Fixed
    guide.md:Pay by card > Fixed => guide.md:23-25 Fixed
    guide.md:windows => guide.md:14-18 Step 1: on Windows
    guide.md:Refunds => [press: guide.md has no Refunds. It has: Shop, Install, Pay by card, [2.1.0] - 2024-01-05, Step 1: on Windows, Fixed]
    guide.rst:pip users => guide.rst:13-17 pip users
    ");
}

#[test]
fn a_key_is_asked_for_by_its_path_or_the_end_of_that() {
    let wanted = [
        "compose.yaml:services.db",
        "compose.yaml:steps[1].run",
        "compose.yaml:ports",
        "settings.json:scripts.test:unit",
        "settings.json:editor.tabSize",
        "project.toml:tool.ruff",
        "project.toml:bin",
        "project.toml:tool.mypy",
    ];
    assert_snapshot!(found(&wanted), @r"
    compose.yaml:services.db => compose.yaml:3-8 services.db | compose.yaml:23-24 services.db
    compose.yaml:steps[1].run => compose.yaml:18-18 steps.1.run
    compose.yaml:ports => compose.yaml:13-13 services.web.ports
    settings.json:scripts.test:unit => settings.json:5-5 scripts.test:unit
    settings.json:editor.tabSize => settings.json:7-7 editor.tabSize
    project.toml:tool.ruff => project.toml:3-9 tool.ruff
    project.toml:bin => project.toml:11-17 bin
    project.toml:tool.mypy => [press: project.toml has no tool.mypy. It has: tool.ruff, tool.ruff.lint, tool.ruff.fix, tool.ruff.lint.select, name, bin, bin.name, bin.quoted.key, bin.quoted.key.inner]
    ");
}

#[test]
fn a_path_gives_the_outline() {
    let text = numbered(1..4, &format!("= Part #\n\n{}\n", "Some words about this part.\n".repeat(60)))
        .replace('=', "##");
    assert_snapshot!(Sandbox::with(&[("guide.md", &text)]).press(&["source", "guide.md"]), @r#"
    guide.md:1-189 (skeleton)
    1	## Part 1
    … 3-62
    64	## Part 2
    … 66-125
    127	## Part 3
    … 129-188
    [press: for the lines of "… A-B": press source PATH:A-B]
    "#);
}

#[test]
fn settings_that_do_not_parse_say_so() {
    let sandbox = Sandbox::with(&[("a.yaml", "first:\n  a: 1\nsecond: b: c\nthird: 3\n")]);
    assert_snapshot!(printed(&sandbox, &["source", "a.yaml:first", "a.yaml:third"]), @r"
    a.yaml:1-2 first
    first:
      a: 1
    [press: a.yaml has a syntax error at line 3, so its keys may be cut short or missing]
    [press: a.yaml has no third. It has: first, second, first.a]
    [press: a.yaml has a syntax error at line 3, so its keys may be cut short or missing]
    ");
}

#[test]
fn deeply_nested_settings_are_outlined_or_refused() {
    let nested: String = (0..400).map(|depth| format!("{}key:\n", " ".repeat(depth))).collect();
    let sandbox = Sandbox::with(&[
        ("a.yaml", &nested),
        ("b.json", &"[".repeat(30_000)),
        ("c.md", &"> ".repeat(100_000)),
    ]);
    assert!(sandbox.press(&["build", "-v"]).contains("b.json: not parsed: nested over 2000 deep"));
    assert!(sandbox.press(&["source", "a.yaml:400"]).contains("key:"));
}

#[test]
fn search_hits_are_labelled_with_their_section_or_key() {
    let sandbox = Sandbox::new();
    let long = "a_folder_with_a_name/that_is_long_enough/to_be_worth_grouping";
    sandbox
        .write(&format!("{long}/a.md"), format!("# Shop\n\n## Retries\n\n{}", "It will retry.\n".repeat(20)));
    sandbox.write(
        &format!("{long}/a.yaml"),
        format!("mail:\n  limits:\n{}", numbered(0..20, "    retry_#: 1\n")),
    );
    let view = sandbox.view_of("grep -rn retry . | sort -t: -k1,1 -k2,2n");
    assert_eq!(
        view.lines().filter(|line| line.starts_with('…')).collect::<Vec<_>>(),
        ["… Retries 3-24", "… mail.limits 2-22"]
    );
}

#[test]
fn a_large_document_gets_a_skeleton_under_the_guard() {
    let sandbox = Sandbox::skeletons();
    let section = |n: usize| {
        format!("## Part {n}\n\n{}\n", numbered(0..40, &format!("Sentence # of part {n} says something.\n")))
    };
    let text: String = (0..20).map(section).collect();
    sandbox.write("GUIDE.md", &text);
    let view = sandbox.read("GUIDE.md").unwrap();
    assert!(view.contains("818\t## Part 19\n… 820-859"), "{view}");
    sandbox.end_turn();
    assert!(
        sandbox.edit("GUIDE.md", "Sentence 7 of part 3 says", "It says").unwrap().contains("a skeleton hid")
    );
    assert!(sandbox.write_denial("GUIDE.md", "## Part 0\n").unwrap().contains("would overwrite"));
}

#[test]
fn explore_names_a_section_after_the_code_and_no_lock_file() {
    let sandbox = Sandbox::with(&[
        ("mail.py", "def retry_delivery():\n    pass\n"),
        ("GUIDE.md", "# Shop\n\n## Retry a delivery\n\nWait.\n\n## Pay\n\nBy card.\n"),
        ("package-lock.json", "{\n  \"retry delivery\": {\n    \"retry\": \"delivery\"\n  }\n}\n"),
    ]);
    assert_snapshot!(sandbox.press(&["explore", "retry delivery"]), @r#"
    mail.py:1-2 retry_delivery
    def retry_delivery():
        pass

    [press: next best. For these, or for "… A-B": press source NAME... or PATH:A-B]
    GUIDE.md:3-5 Retry a delivery
    "#);
    assert_snapshot!(sandbox.press(&["find", "--fuzzy", "retry"]) + &sandbox.press(&["map"]), @r"
    mail.py:1-2 function retry_delivery  def retry_delivery()
    mail.py:1-2 def retry_delivery()
    ");
}

#[test]
fn tables_do_not_push_code_out() {
    let sandbox = Sandbox::with(&[("shop.py", "def orders(): ...\n")]);
    for number in 0..5 {
        sandbox.write(&format!("db/{number}.sql"), "CREATE TABLE orders (\n  cents int,\n  note text\n);\n");
    }
    for query in [
        &["source", "orders"][..],
        &["find", "orders"],
        &["map"],
        &["explore", "orders"],
        &["uses", "orders"],
    ] {
        assert!(sandbox.press(query).starts_with("shop.py:1-1"), "{query:?}");
    }
}
