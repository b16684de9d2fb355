//! An output that the agent would cut to a preview becomes a digest of the same size.

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::{Sandbox, id_in, numbered};

fn long_log() -> String {
    let line = |n| match n {
        900 => "ValueError: bad row".into(),
        1500 => "tenant Umbrella migrated".into(),
        _ => format!("processed batch {n} of many"),
    };
    (1..=3000).map(line).collect::<Vec<String>>().join("\n")
}

#[test]
fn a_digest_has_the_diagnostics_the_ending_and_what_the_prompt_asks_for() {
    let sandbox = Sandbox::new();
    sandbox.prompt("did the umbrella tenant make it?");
    let view = sandbox.bash("./migrate", &long_log()).unwrap();
    assert_snapshot!("migration", view);
    assert!(view.len() < 2200);
}

#[test]
fn each_marker_of_a_digest_names_the_lines_that_it_stands_for() {
    let sandbox = Sandbox::new();
    let view = sandbox.bash("./migrate", &long_log()).unwrap();
    let expanded = |line: &str| match line.strip_prefix("… ") {
        Some(range) => sandbox.press(&["show", id_in(&view), "--lines", &range.replace('-', ":")]),
        None => format!("{line}\n"),
    };
    let (above_footer, _) = view.rsplit_once('\n').unwrap();
    assert_eq!(above_footer.lines().map(expanded).collect::<String>().trim_end(), long_log());
}

#[test]
fn a_printed_file_is_never_digested() {
    assert_eq!(Sandbox::new().bash("cat big.log", &long_log()), None);
}

#[test]
fn a_coloured_diff_or_a_word_diff_is_never_digested() {
    let coloured = format!("\x1b[36m@@ -1 +1 @@\x1b[0m\n+{}", long_log().replace('\n', "\n+"));
    assert_eq!(Sandbox::new().bash("black --diff --color .", &coloured), None);

    let word_diff = format!("diff --git a/x b/x\n@@ -1,3000 +1,3000 @@\n{}", long_log());
    assert_eq!(Sandbox::new().bash("./show-changes", &word_diff), None);
}

#[test]
fn another_tool_is_digested_only_when_it_is_not_exempt() {
    let call = |sandbox: Sandbox| {
        sandbox.result("mcp__logs__fetch", json!({}), json!([{"type": "text", "text": long_log()}]))
    };
    assert_eq!(call(Sandbox::new()), None);
    let replaced = call(Sandbox::new().set("PRESS_EXEMPT_TOOLS", "mcp__mail__*, Agent")).unwrap();
    assert!(replaced[0]["text"].as_str().unwrap().contains("ValueError: bad row"));
}

fn japanese(lines: usize) -> String {
    let line = "#: 顧客の注文を確認して、在庫を引き当て、出荷の予定日を通知します。担当は第#課です\n";
    numbered(0..lines, line).trim_end().to_owned()
}

/// The view of a subagent's report.
fn report(sandbox: &Sandbox, findings: usize) -> Option<String> {
    let finding = "#. In module_#.py the function load_# returns stale rows after a retry.\n";
    let response = json!({"content": [{"type": "text", "text": numbered(0..findings, finding).trim_end()}]});
    let replaced = sandbox.result("Agent", json!({}), response)?;
    Some(replaced["content"][0]["text"].as_str().unwrap().to_owned())
}

#[test]
fn what_the_agent_sends_whole_is_not_cut() {
    assert_eq!(Sandbox::new().bash("python report.py", &japanese(330)), None);
    assert_eq!(report(&Sandbox::new(), 600), None);
}

#[test]
fn a_digest_fills_the_agents_preview_and_is_counted_against_it() {
    let sandbox = Sandbox::new();
    for view in [report(&sandbox, 900).unwrap(), sandbox.bash("python report.py", &japanese(900)).unwrap()] {
        assert!((1400..2200).contains(&view.chars().count()), "{view}");
    }
    let rows = sandbox.rows(&["log", "--json"]);
    assert!((2000..2200).contains(&rows[0]["bytes_before"].as_u64().unwrap()));
}

#[test]
fn a_digest_uses_the_budget_that_the_user_sets() {
    let view = report(&Sandbox::new().set("PRESS_BUDGET_BYTES", "20000"), 600).unwrap();
    assert!((19_500..=20_000).contains(&view.len()), "{}", view.len());
    assert!(view.starts_with("0. In") && view.contains("\n599. In"), "{view}");
}

#[test]
fn a_table_keeps_its_header() {
    let log = numbered(0..60, "warning: connecting to replica #\n");
    for (header, row) in [
        ("id,customer,status", "#,c#,failed"),
        ("id,status", "#,failed at last"),
        ("id\tstatus", "#\terror in the row"),
        (" id | status\n----+-------", " # | failed for good"),
        ("NAME       READY   STATUS", "pod-#   0/1     Error"),
    ] {
        let output = format!("{log}{header}\n{}", numbered(0..3000, &format!("{row}\n")));
        let view = Sandbox::new().bash("./export", output.trim_end()).unwrap();
        assert!(view.contains(header.lines().next().unwrap()), "{view}");
    }
}

#[test]
fn a_finding_is_given_whole_or_not_at_all() {
    let of_rustc = "\
error[E#]: mismatched types
  --> src/a.rs:#:5
   |
12 |     total(#)
   |     ^^^^^ expected u#
   = note: end #

";
    let of_node = "\
job # failed
    at run (a.js:#)
    at main (b.js:#)
    at start (c.js:#)
    at a (d.js:#)
    at b (e.js:#)
    end #
";
    let of_python = "\
Traceback (most recent call last): #
  File \"a.py\", line #, in f
    g(#)
ValueError: end #
";
    for template in [of_rustc, of_node, of_python] {
        let view = Sandbox::new().bash("./check", numbered(0..600, template).trim_end()).unwrap();
        let finding = format!("{}\n", template.trim_end());
        let whole = (0..600).filter(|&n| view.contains(&numbered([n], &finding))).count();
        assert!(whole > 3, "{view}");

        let is_shown =
            |line: &&str| !line.is_empty() && !line.starts_with('…') && !line.starts_with("[press");
        assert_eq!(view.lines().filter(is_shown).count(), whole * finding.lines().count(), "{view}");
    }
}
