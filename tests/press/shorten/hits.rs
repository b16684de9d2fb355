//! A search's hits are grouped under their file, and labelled with their definition.

use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::json;

use crate::sandbox::{Sandbox, large_python, numbered, seeded};

/// Long enough that grouping even a few hits is worth it.
const PATH: &str = "src/shop/services/billing/subscriptions/renewals/monthly/scheduled/v2/tasks.py";

fn project() -> Sandbox {
    Sandbox::with(&[(PATH, &large_python())])
}

/// Gives each hit its path back. It is written apart from press's own decoder.
fn ungrouped(view: &str, paths: &[&str]) -> String {
    let mut path = "";
    let mut lines = Vec::new();
    for line in view.split('\n').filter(|line| !line.starts_with('…') && !line.starts_with("[press")) {
        let after_number = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
        if paths.contains(&line) {
            path = line;
        } else if after_number.len() < line.len() && after_number.starts_with([':', '-']) {
            let separator = &after_number[..1];
            lines.push(format!("{path}{separator}{line}"));
        } else {
            lines.push(line.to_owned());
        }
    }
    lines.join("\n")
}

#[test]
fn hits_are_grouped_and_labelled_with_or_without_an_index() {
    let sandbox = project();
    let (output, view) = sandbox.bash_run("grep -rn -A1 'items, [12], [0-4]' src");
    let view = view.unwrap();
    assert_snapshot!(view, @r"
    src/shop/services/billing/subscriptions/renewals/monthly/scheduled/v2/tasks.py
    … task_1 15-25
    18:    total += weigh(items, 1, 0) * RATE  # step 0
    19:    total += weigh(items, 1, 1) * RATE  # step 1
    20:    total += weigh(items, 1, 2) * RATE  # step 2
    21:    total += weigh(items, 1, 3) * RATE  # step 3
    22:    total += weigh(items, 1, 4) * RATE  # step 4
    23-    total += weigh(items, 1, 5) * RATE  # step 5
    --
    … task_2 27-37
    30:    total += weigh(items, 2, 0) * RATE  # step 0
    31:    total += weigh(items, 2, 1) * RATE  # step 1
    32:    total += weigh(items, 2, 2) * RATE  # step 2
    33:    total += weigh(items, 2, 3) * RATE  # step 3
    34:    total += weigh(items, 2, 4) * RATE  # step 4
    35-    total += weigh(items, 2, 5) * RATE  # step 5
    [press: all hits kept; press show 16abb712]
    ");
    assert_eq!(ungrouped(&view, &[PATH]), output);

    sandbox.press(&["build"]);
    assert_eq!(sandbox.bash("grep -rn x src", &output).unwrap(), view);
}

#[test]
fn a_hit_is_labelled_with_the_innermost_definition() {
    let body = "        needle = 1\n".repeat(8);
    let source = format!(
        "\
def make():
    def inner():
{body}"
    );
    assert_snapshot!(Sandbox::with(&[(PATH, &source)]).view_of("grep -rn needle src"), @r"
    src/shop/services/billing/subscriptions/renewals/monthly/scheduled/v2/tasks.py
    … make.inner 2-10
    3:        needle = 1
    4:        needle = 1
    5:        needle = 1
    6:        needle = 1
    7:        needle = 1
    8:        needle = 1
    9:        needle = 1
    10:        needle = 1
    [press: all hits kept; press show 5cb638ff]
    ");
}

#[test]
fn labels_follow_a_change_of_folder() {
    assert_snapshot!(project().view_of("cd src && grep -rn 'items, 1' . | head -9"), @r"
    ./shop/services/billing/subscriptions/renewals/monthly/scheduled/v2/tasks.py
    … task_1 15-25
    18:    total += weigh(items, 1, 0) * RATE  # step 0
    19:    total += weigh(items, 1, 1) * RATE  # step 1
    20:    total += weigh(items, 1, 2) * RATE  # step 2
    21:    total += weigh(items, 1, 3) * RATE  # step 3
    22:    total += weigh(items, 1, 4) * RATE  # step 4
    23:    total += weigh(items, 1, 5) * RATE  # step 5
    24:    total += weigh(items, 1, 6) * RATE  # step 6
    … elsewhere
    126:    total += weigh(items, 10, 0) * RATE  # step 0
    127:    total += weigh(items, 10, 1) * RATE  # step 1
    [press: all hits kept; press show c6f1bb15]
    ");
}

#[test]
fn where_labels_run_out_the_last_one_is_closed() {
    assert_snapshot!("labels_run_out", project().view_of("grep -rn 'return total' src"));
}

#[test]
fn hits_in_another_revision_get_no_label() {
    let sandbox = project();
    sandbox.press(&["build"]);
    let (output, _) = sandbox.bash_run("grep -rn 'items, 1' src");
    let of_revision = output.replace(PATH, &format!("HEAD~3:{PATH}"));
    assert!(!sandbox.bash("git grep -n x HEAD~3", &of_revision).unwrap().contains('…'));
}

#[test]
fn hits_in_a_file_that_has_changed_since_get_no_label() {
    let sandbox = project();
    sandbox.press(&["build"]);
    let (output, _) = sandbox.bash_run("grep -rn 'items, 1' src");
    sandbox.write(PATH, format!("import os\n{}", large_python()));
    assert!(!sandbox.bash("grep -rn x src", &output).unwrap().contains('…'));
}

#[test]
fn tabs_and_long_lines_stay_whole() {
    let long_line = format!("\t\t{}needle(40)\n", "x".repeat(400));
    let source = numbered(0..40, "\t\tneedle(#)\n") + &long_line + &numbered(41..80, "\t\tneedle(#)\n");
    let (output, view) = Sandbox::with(&[("pkg/server/handler.go", &source)]).bash_run("grep -rn needle pkg");
    assert_eq!(output.lines().count(), 80);
    assert_eq!(ungrouped(&view.unwrap(), &["pkg/server/handler.go"]), output);
}

#[test]
fn a_crlf_file_keeps_its_line_ends_and_gets_labels() {
    let (output, view) =
        Sandbox::with(&[(PATH, &large_python().replace('\n', "\r\n"))]).bash_run("grep -rn 'items, 1' src");
    let view = view.unwrap();
    assert!(view.contains("… task_1 15-25\n18:") && view.contains("# step 0\r\n"));
    assert_eq!(ungrouped(&view, &[PATH]), output);
}

#[test]
fn other_lines_stay_where_they_were() {
    let first = numbered(1..12, "some/long/folder/name/a.txt:#:x\n");
    let second = numbered(1..12, "some/long/folder/name/b.txt:#:x\n");
    let output = format!(
        "\
== first ==
{first}Binary file c.bin matches
grep: d: Permission denied
{second}7:of one file"
    );
    let view = Sandbox::new().bash("echo '== first =='; grep -rn x .; grep -n x one", &output).unwrap();
    assert_snapshot!(view, @r"
    == first ==
    some/long/folder/name/a.txt
    1:x
    2:x
    3:x
    4:x
    5:x
    6:x
    7:x
    8:x
    9:x
    10:x
    11:x
    Binary file c.bin matches
    grep: d: Permission denied
    some/long/folder/name/b.txt
    1:x
    2:x
    3:x
    4:x
    5:x
    6:x
    7:x
    8:x
    9:x
    10:x
    11:x
    … end of that file's hits
    7:of one file
    [press: all hits kept; press show 77adb1a6]
    ");
}

#[test]
fn a_context_line_of_one_dash_is_not_taken_for_a_separator() {
    let output = format!("{}{PATH}--", format!("{PATH}:x\n").repeat(30));
    assert!(Sandbox::new().bash("grep -r -A1 x .", &output).unwrap().contains(&format!(":x\n{PATH}--\n")));
}

#[test]
fn context_is_grouped_even_when_its_match_was_cut_off() {
    let (output, view) = project().bash_run("grep -rn -A60 '^RATE' src | tail -40");
    let view = view.unwrap();
    assert_eq!(view.matches(PATH).count(), 1);
    assert_eq!(ungrouped(&view, &[PATH]), output);
}

#[test]
fn the_grep_tool_keeps_its_paging_fields() {
    let content = numbered(0..3, &format!("{PATH}-before #\n{PATH}:match #\n{PATH}-after #\n"));
    let response = json!({"mode": "content", "content": content.trim_end(), "appliedLimit": 9});
    let replaced = Sandbox::new().result("Grep", json!({"pattern": "x"}), response).unwrap();
    assert_snapshot!(replaced["content"].as_str().unwrap(), @r"
    src/shop/services/billing/subscriptions/renewals/monthly/scheduled/v2/tasks.py
    -before 0
    :match 0
    -after 0
    -before 1
    :match 1
    -after 1
    -before 2
    :match 2
    -after 2
    [press: all hits kept; press show 133c03fd]
    ");
    assert_eq!(replaced["appliedLimit"], 9);
}

#[test]
fn one_minified_line_does_not_cost_a_search_its_other_hits() {
    let hits = |path: &str| numbered(1..=9, &format!("{path}:#:token = csrf(#)\n"));
    let output = format!("{}app.min.js:1:{}\n{}", hits("a/b.py"), "csrf();".repeat(9000), hits("a/c.py"));
    assert_snapshot!(Sandbox::new().bash("grep -rn csrf .", output.trim_end()).unwrap(), @r#"
    a/b.py
    1:token = csrf(1)
    2:token = csrf(2)
    3:token = csrf(3)
    4:token = csrf(4)
    5:token = csrf(5)
    6:token = csrf(6)
    7:token = csrf(7)
    8:token = csrf(8)
    9:token = csrf(9)
    … 10-10 app.min.js:1: a line of 63013 bytes
    a/c.py
    1:token = csrf(1)
    2:token = csrf(2)
    3:token = csrf(3)
    4:token = csrf(4)
    5:token = csrf(5)
    6:token = csrf(6)
    7:token = csrf(7)
    8:token = csrf(8)
    9:token = csrf(9)
    [press: digest of 19 lines. For "… A-B": press show 024325e1 --lines A:B]
    "#);
}

#[test]
fn hits_past_the_agents_limit_become_counts_with_definitions_first() {
    let weigh = "\
def weigh(*args):
    return 1
";
    let sandbox = Sandbox::with(&[("z/weights.py", weigh)]);
    for n in 0..3 {
        sandbox.write(&format!("a/part_{n}.py"), large_python());
    }
    let view = sandbox.view_of("grep -rn weigh a z | sort -s -t: -k1,1");
    assert_snapshot!(view, @r#"
    … 1051 hits in 4 files
    … definition: z/weights.py:1:def weigh(*args):
    … 1051-1051 z/weights.py ×1
    … 1-350 a/part_0.py ×350
    … 351-700 a/part_1.py ×350
    … 701-1050 a/part_2.py ×350
    [press: digest of 1051 lines. For "… A-B": press show a9351503 --lines A:B]
    "#);
    assert!(view.len() < 2000);
}

#[test]
fn a_summary_of_hits_keeps_the_other_commands_lines() {
    let hits = numbered(1..3000, "src/a.py:#:self\n");
    let output = format!(
        "\
grep: gone: No such file
{hits}FAILED test_a.py::test_b
1 failed in 0.1s"
    );
    assert_snapshot!(Sandbox::new().bash("grep -rn self gone src; pytest | tail", &output).unwrap(), @r#"
    grep: gone: No such file
    … 2-3000
    FAILED test_a.py::test_b
    1 failed in 0.1s
    … 2999 hits in 1 file
    … 2-3000 src/a.py ×2999
    [press: digest of 3002 lines. For "… A-B": press show 91a1ff48 --lines A:B]
    "#);
}

/// What a search prints of one file.
#[derive(Debug)]
struct Group {
    path: String,
    output: String,
}

fn group() -> impl Strategy<Value = Group> {
    let path = r"(C:\\work\\|/srv/app/|\./)long_folder_name/(a b|x-12-y|k:v|данные|日本語|plain)/[a-z]{4,9}\.(py|rs|tsx)";
    let text = r"[ \t]{0,3}[a-z0-9:\-… é\[\]]{0,16}\r?";
    (path, prop::collection::vec((any::<bool>(), text), 12..20)).prop_map(|(path, lines)| {
        let mut printed = Vec::new();
        for (number, (is_match, text)) in (5..).zip(lines) {
            // Each file has at least one match.
            let separator = if is_match || number == 9 { ':' } else { '-' };
            printed.push(format!("{path}{separator}{number}{separator}{text}"));
        }
        Group { path, output: printed.join("\n") }
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_hits_decode_to_the_original(groups in prop::collection::vec(group(), 2..4)) {
        let paths: Vec<&str> = groups.iter().map(|group| group.path.as_str()).collect();
        let outputs: Vec<&str> = groups.iter().map(|group| group.output.as_str()).collect();
        let output = outputs.join("\n--\n");
        let view = Sandbox::new().bash("grep -rn -C9 x .", &output).unwrap();
        prop_assert_eq!(ungrouped(&view, &paths), output);
    }
}
