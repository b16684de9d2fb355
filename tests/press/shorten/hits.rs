use proptest::prelude::*;
use serde_json::json;

use crate::sandbox::{Sandbox, id_in, large_python, seeded};

const PATH: &str = "src/shop/services/billing/subscriptions/renewals/monthly/scheduled/v2/tasks.py";

/// Written apart from the product's own decoder. Every line that is not a hit must be a path in `paths`.
fn ungrouped(view: &str, paths: &[&str]) -> String {
    let (mut path, mut lines) = ("", Vec::new());
    for line in view.split('\n').filter(|line| !line.starts_with('…') && !line.starts_with("[press")) {
        let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
        match line {
            _ if paths.contains(&line) => path = line,
            _ if rest.len() < line.len() && rest.starts_with([':', '-']) => {
                lines.push(format!("{path}{}{line}", &rest[..1]))
            }
            _ => lines.push(line.to_owned()),
        }
    }
    lines.join("\n")
}

#[test]
fn hits_are_grouped_and_labelled_with_or_without_an_index() {
    let sandbox = Sandbox::with(&[(PATH, &large_python())]);
    let (output, view) = sandbox.bash_run("grep -rn -A1 'items, [12], [0-4]' src");
    let view = view.unwrap();

    assert!(
        view.starts_with(&format!("{PATH}\n… task_1 15-25\n18:    total += weigh(items, 1, 0)")),
        "{view}"
    );
    assert!(view.contains("\n23-    total += weigh(items, 1, 5) * RATE  # step 5\n--\n… task_2 27-37\n30:"));
    assert_eq!(ungrouped(&view, &[PATH]), output);
    sandbox.press(&["build"]);
    assert_eq!(sandbox.bash("grep -rn x src", &output).unwrap(), view);
}

#[test]
fn labels_follow_a_change_of_folder() {
    let sandbox = Sandbox::with(&[(PATH, &large_python())]);
    assert!(
        sandbox
            .bash_run("cd src && grep -rn 'items, 1' . | head -40")
            .1
            .unwrap()
            .contains("… task_1 15-25\n")
    );
}

#[test]
fn a_stale_file_or_another_revision_gets_no_label() {
    let sandbox = Sandbox::with(&[(PATH, &large_python())]);
    sandbox.press(&["build"]);
    let (output, _) = sandbox.bash_run("grep -rn 'items, 1' src");
    let of_revision = output.replace(PATH, &format!("HEAD~3:{PATH}"));
    assert!(!sandbox.bash("git grep -n x HEAD~3", &of_revision).unwrap().contains('…'));
    sandbox.write(PATH, format!("import os\n{}", large_python()));
    assert!(!sandbox.bash("grep -rn x src", &output).unwrap().contains('…'));
}

#[test]
fn tabs_and_long_lines_stay_whole() {
    let lines: String = (0..80)
        .map(|n| format!("\t\t{}needle({n})\n", if n == 40 { "x".repeat(400) } else { String::new() }))
        .collect();
    let (output, view) = Sandbox::with(&[("pkg/server/handler.go", &lines)]).bash_run("grep -rn needle pkg");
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
fn counts_fragments_and_printed_source_are_left_alone() {
    let sandbox = Sandbox::with(&[(PATH, &large_python())]);
    (0..60).for_each(|n| sandbox.write(&format!("src/billing/monthly/part_{n}.py"), "total\n"));
    for command in [
        "grep -rn total . | wc -l",
        "grep -rc total .",
        "grep -rno total src",
        &format!("grep -n 'items, 1' {PATH} && sed -n 1,80p {PATH}"),
    ] {
        let (output, view) = sandbox.bash_run(command);
        assert!(!output.is_empty() && view.is_none(), "{command}");
    }
}

#[test]
fn other_lines_stay_where_they_were() {
    let hits = |path: &str| (1..12).map(|n| format!("{path}:{n}:x\n")).collect::<String>();
    let paths = ["some/long/folder/name/a.txt", "some/long/folder/name/b.txt"];
    let output = format!(
        "== first ==\n{}Binary file c.bin matches\ngrep: d: Permission denied\n{}7:of one file",
        hits(paths[0]),
        hits(paths[1])
    );
    let view = Sandbox::new().bash("echo '== first =='; grep -rn x .; grep -n x one", &output).unwrap();

    assert!(view.starts_with(&format!("== first ==\n{}\n1:x\n", paths[0])));
    assert!(
        view.contains(&format!(
            "11:x\nBinary file c.bin matches\ngrep: d: Permission denied\n{}\n",
            paths[1]
        ))
    );
    assert!(view.contains("11:x\n… end of that file's hits\n7:of one file\n"));
}

#[test]
fn a_context_line_of_one_dash_is_not_taken_for_a_separator() {
    let output = format!("{}{PATH}--", format!("{PATH}:x\n").repeat(30));
    assert!(Sandbox::new().bash("grep -r -A1 x .", &output).unwrap().contains(&format!(":x\n{PATH}--\n")));
}

#[test]
fn context_is_grouped_even_when_its_match_was_cut_off() {
    let (output, view) =
        Sandbox::with(&[(PATH, &large_python())]).bash_run("grep -rn -A60 '^RATE' src | tail -40");
    let view = view.unwrap();
    assert_eq!((view.matches(PATH).count(), ungrouped(&view, &[PATH])), (1, output));
}

#[test]
fn the_grep_tool_keeps_its_paging_fields() {
    let content: Vec<_> =
        (0..30).map(|n| format!("{PATH}{}line {n}", if n % 3 == 1 { ':' } else { '-' })).collect();
    let response = json!({"mode": "content", "content": content.join("\n"), "appliedLimit": 30});
    let replaced = Sandbox::new().result("Grep", json!({"pattern": "x"}), response).unwrap();
    assert!(
        replaced["content"].as_str().unwrap().starts_with(&format!("{PATH}\n-line 0\n:line 1\n-line 2\n"))
    );
    assert_eq!(replaced["appliedLimit"], 30);
}

#[test]
fn hits_past_the_hosts_limit_become_counts_with_definitions_first() {
    let sandbox = Sandbox::with(&[("z/weights.py", "def weigh(*args):\n    return 1\n")]);
    (0..3).for_each(|n| sandbox.write(&format!("a/part_{n}.py"), large_python()));
    let view = sandbox.bash_run("grep -rn weigh a z | sort -s -t: -k1,1").1.unwrap();
    let expected = "… 1051 hits in 4 files\n… definition: z/weights.py:1:def weigh(*args):\n… 1051-1051 z/weights.py ×1\n… 1-350 a/part_0.py ×350\n";
    assert!(view.starts_with(expected) && view.len() < 2000, "{view}");
}

#[test]
fn a_summary_of_hits_keeps_the_other_commands_lines() {
    let hits: String = (1..3000).map(|n| format!("src/a.py:{n}:self\n")).collect();
    let output = format!("grep: gone: No such file\n{hits}FAILED test_a.py::test_b\n1 failed in 0.1s");
    let view = Sandbox::new().bash("grep -rn self gone src; pytest | tail", &output).unwrap();
    let expected = "grep: gone: No such file\n… 2-3000\nFAILED test_a.py::test_b\n1 failed in 0.1s\n… 2999 hits in 1 file\n";
    assert!(view.starts_with(expected), "{view}");
}

#[test]
fn one_files_lines_and_source_printed_as_context_are_left_alone() {
    let warnings: String = (1..40).map(|n| format!("{PATH}:{n}: DeprecationWarning\n")).collect();
    let sandbox = Sandbox::with(&[("app.log", &warnings), (PATH, &large_python().repeat(4))]);
    assert_eq!(sandbox.bash_run("grep Deprec app.log").1, None);
    assert_eq!(sandbox.bash_run("grep -r -A3000 '^RATE' src").1, None);
}

#[test]
fn paths_past_the_hosts_limit_become_counts_for_each_folder() {
    let paths: String =
        (0..3000).map(|n| format!("/usr/include/lib{}/deep/error_{n}/error.h\n", n / 300)).collect();
    let sandbox = Sandbox::new();
    let view = sandbox.bash("find /usr/include", &paths).unwrap();
    assert!(view.starts_with("… 3000 paths in 10 folders\n… 1-300 /usr/include/lib0/ ×300\n"), "{view}");
    sandbox.prompt("is 1234 there?");
    assert!(sandbox.bash("find /usr/include", &paths).unwrap().contains("/error_1234/error.h\n"));
}

#[test]
fn listings_are_grouped_by_folder_in_order() {
    let names = |folder: &str| (0..20).map(|n| format!("{folder}/file_{n}.rs")).collect::<Vec<_>>();
    let paths =
        [names("src/deep/er"), vec!["src/deep/er/a b.rs".into(), "README".into()], names("src/other")]
            .concat();
    let joined = (0..20).map(|n| format!("file_{n}.rs")).collect::<Vec<_>>().join(" ");
    let expected = format!(
        "src/deep/er/: {joined}\nsrc/deep/er/a b.rs\nREADME\nsrc/other/: {joined}\n[press: all paths kept"
    );
    let sandbox = Sandbox::new();
    for command in ["find . -type f | sort", "fd -e rs", "git ls-files", "rg --files", "grep -rl x ."] {
        assert!(sandbox.bash(command, &paths.join("\n")).unwrap().starts_with(&expected), "{command}");
    }
    for (tool, response) in [
        ("Glob", json!({"filenames": paths})),
        ("Grep", json!({"mode": "files_with_matches", "filenames": paths})),
    ] {
        let replaced = sandbox.result(tool, json!({"pattern": "x"}), response).unwrap();
        let view = replaced["filenames"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line.as_str().unwrap())
            .collect::<Vec<_>>()
            .join("\n");
        assert!(view.starts_with(&expected));
        assert_eq!(sandbox.press(&["show", id_in(&view)]), paths.join("\n"));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_hits_decode_to_the_original(
        files in prop::collection::vec((
            r"(C:\\work\\|/srv/app/|\./)long_folder_name/(a b|x-12-y|k:v|данные|日本語|plain)/[a-z]{4,9}\.(py|rs|tsx)",
            prop::collection::vec((any::<bool>(), r"[ \t]{0,3}[a-z0-9:\-… é\[\]]{0,16}\r?"), 12..20),
        ), 2..4),
    ) {
        let group = |(path, lines): &(String, Vec<(bool, String)>)| {
            let line = |(n, (matched, text)): (usize, &(bool, String))| format!("{path}{0}{n}{0}{text}", if *matched || n == 9 { ':' } else { '-' });
            (5..).zip(lines).map(line).collect::<Vec<_>>().join("\n")
        };
        let output = files.iter().map(group).collect::<Vec<_>>().join("\n--\n");
        let view = Sandbox::new().bash("grep -rn -C9 x .", &output).unwrap();
        prop_assert_eq!(ungrouped(&view, &files.iter().map(|(path, _)| path.as_str()).collect::<Vec<_>>()), output);
    }
}

#[test]
fn where_labels_run_out_the_last_one_is_closed() {
    let sandbox = Sandbox::with(&[(PATH, &large_python())]);
    let view = sandbox.bash_run("grep -rn 'return total' src").1.unwrap();
    let (labelled, rest) = view.split_once("\n… elsewhere\n").unwrap();
    assert_eq!(labelled.matches("… task_").count(), labelled.matches("return total").count());
    assert!(!rest.contains('…') && view.matches("return total").count() == 50, "{view}");
}
