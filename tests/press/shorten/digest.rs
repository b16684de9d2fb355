use serde_json::json;

use crate::sandbox::{Sandbox, id_in};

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
    for wanted in [
        "batch 899 of many\nValueError: bad row\nprocessed batch 901",
        "tenant Umbrella migrated",
        "batch 3000 of many\n[press",
    ] {
        assert!(view.contains(wanted) && view.len() < 2200, "{view}");
    }
    let expand = |line: &str| match line.strip_prefix("… ") {
        Some(range) => sandbox.press(&["show", id_in(&view), "--lines", &range.replace('-', ":")]),
        None => format!("{line}\n"),
    };
    assert_eq!(
        view.rsplit_once('\n').unwrap().0.lines().map(expand).collect::<String>().trim_end(),
        long_log()
    );
}

#[test]
fn source_and_diffs_are_never_digested() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.bash("cat big.log", &long_log()), None);
    assert_eq!(
        sandbox.bash(
            "black --diff --color .",
            &format!("\x1b[36m@@ -1 +1 @@\x1b[0m\n+{}", long_log().replace('\n', "\n+"))
        ),
        None
    );
    let word_diff = format!("diff --git a/x b/x\n@@ -1,3000 +1,3000 @@\n{}", long_log());
    assert_eq!(sandbox.bash("./show-changes", &word_diff), None);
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

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

fn japanese(count: usize) -> String {
    lines(count, |n| {
        format!("{n}: 顧客の注文を確認して、在庫を引き当て、出荷の予定日を通知します。担当は第{n}課です")
    })
}

fn report(sandbox: &Sandbox, findings: usize) -> Option<String> {
    let text = lines(findings, |n| {
        format!("{n}. In module_{n}.py the function load_{n} returns stale rows after a retry.")
    });
    let replaced =
        sandbox.result("Agent", json!({}), json!({"content": [{"type": "text", "text": text}]}))?;
    Some(replaced["content"][0]["text"].as_str().unwrap().to_owned())
}

#[test]
fn what_the_host_sends_whole_is_not_cut() {
    assert_eq!(Sandbox::new().bash("python report.py", &japanese(330)), None);
    assert_eq!(report(&Sandbox::new(), 600), None);
}

#[test]
fn a_digest_fills_the_hosts_preview_and_is_counted_against_it() {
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
    assert!(
        (19_500..=20_000).contains(&view.len()) && view.starts_with("0. In") && view.contains("\n599. In")
    );
}

#[test]
fn a_table_keeps_its_header() {
    for (header, row) in [
        ("id,customer,status", "#,c#,failed"),
        ("id,status", "#,failed at last"),
        ("id\tstatus", "#\terror in the row"),
        (" id | status\n----+-------", " # | failed for good"),
        ("NAME       READY   STATUS", "pod-#   0/1     Error"),
    ] {
        let log = lines(60, |n| format!("warning: connecting to replica {n}"));
        let output = format!("{log}\n{header}\n{}", lines(3000, |n| row.replace('#', &n.to_string())));
        let view = Sandbox::new().bash("./export", &output).unwrap();
        assert!(view.contains(header.lines().next().unwrap()), "{view}");
    }
}

#[test]
fn a_finding_is_given_whole_or_not_at_all() {
    for finding in [
        "error[E#]: mismatched types\n  --> src/a.rs:#:5\n   |\n12 |     total(#)\n   |     ^^^^^ expected u#\n   = note: end #\n",
        "job # failed\n    at run (a.js:#)\n    at main (b.js:#)\n    at start (c.js:#)\n    at a (d.js:#)\n    at b (e.js:#)\n    end #",
        "Traceback (most recent call last): #\n  File \"a.py\", line #, in f\n    g(#)\nValueError: end #",
    ] {
        let one = |n: usize| finding.replace('#', &n.to_string());
        let view = Sandbox::new().bash("./check", &lines(600, one)).unwrap();
        let whole = (0..600).filter(|&n| view.contains(&format!("{}\n", one(n).trim_end()))).count();
        let shown = view
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('…') && !line.starts_with("[press"));
        assert!(whole > 3 && shown.count() == whole * finding.lines().count(), "{view}");
    }
}

#[test]
fn one_minified_line_does_not_cost_a_search_its_other_hits() {
    let hits = |path: &str| lines(9, |n| format!("{path}:{}:token = csrf({n})", n + 1));
    let output = format!("{}\napp.min.js:1:{}\n{}", hits("a/b.py"), "csrf();".repeat(9000), hits("a/c.py"));
    let view = Sandbox::new().bash("grep -rn csrf .", &output).unwrap();
    assert!(
        view.contains("9:token = csrf(8)\n… 10-10 app.min.js:1: a line of 63013 bytes\na/c.py\n1:token"),
        "{view}"
    );
    assert_eq!(view.matches("token = ").count(), 18);
}
