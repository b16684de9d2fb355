//! `press show` and `press last` obey the rules as they are now.

use serde_json::json;

use crate::agents::claude::read_rules::{printed, rules};
use crate::sandbox::{Sandbox, id_in, pip_log};

const PLAN: &str = "\
def acquire():
    return 'classified price'
";
const PAGE: &str = "\
def render():
    return 'public'
";

fn project() -> Sandbox {
    Sandbox::committed(&[("deals/plan.py", PLAN), ("web/page.py", PAGE)])
}

fn deny_deals(sandbox: &Sandbox) {
    sandbox.write(".claude/settings.json", rules("deny", &["./deals/**"]));
}

fn latest_id(sandbox: &Sandbox) -> String {
    sandbox.rows(&["log", "--json", "-n", "1"])[0]["id"].as_str().unwrap().into()
}

#[test]
fn a_file_that_has_since_been_denied_is_withheld_by_path_and_by_id_from_any_folder() {
    let sandbox = project();
    sandbox.read("deals/plan.py");
    let id = latest_id(&sandbox);
    assert_eq!(sandbox.press(&["show", &id]), PLAN);
    deny_deals(&sandbox);
    sandbox.shell("rm deals/plan.py");
    for words in [&["show", "deals/plan.py"][..], &["show", &id], &["show", &id, "--symbol", "acquire"]] {
        assert!(sandbox.error(words).contains("withheld by the user's Read rules"), "{words:?}");
    }
    let elsewhere = sandbox.shell(&format!("cd ~; press show {id}"));
    assert!(elsewhere.stdout.is_empty() && String::from_utf8(elsewhere.stderr).unwrap().contains("withheld"));
}

#[test]
fn the_output_of_any_command_that_printed_a_denied_file_is_withheld() {
    let long = format!(": {}; cat deals/plan.py", "x".repeat(2000));
    for line in [
        "cat deals/plan.py",
        "cd deals && tail -1 plan.py",
        "head -5 */plan.py",
        "cat < deals/plan.py",
        "for f in deals/*; do cat $f; done",
        "find deals -name '*.py' | xargs cat",
        "python3 -c \"print(open('deals/plan.py').read())\"",
        "rev deals/plan.py | rev",
        "git show HEAD:deals/plan.py",
        "git show",
        "find . -name '*.py' | xargs cat",
        "find . -name '*.py' -exec cat {} +",
        "cat $(git ls-files)",
        "grep -rhn price .",
        "git grep -h price",
        "python3 -Bc 'import inspect, deals.plan as p; print(inspect.getsource(p))'",
        "python3 -Bc 'import deals.plan as p, traceback as t; print(*t.format_list([(p.__file__, 2, \"f\", None)]))'",
        "grep -rn price .",
        "grep -r price .",
        "grep -rh price deals",
        "git grep --heading -n price",
        "press source acquire",
        "press uses --all price",
        &long,
    ] {
        let sandbox = project();
        let (output, _) = sandbox.bash_run(line);
        assert!(output.contains("classified"), "{line}");
        assert!(sandbox.press(&["last"]).contains("classified"), "{line}");

        let id = latest_id(&sandbox);
        deny_deals(&sandbox);
        for words in [&["last"][..], &["show", &id]] {
            let text = printed(&sandbox, words);
            assert!(text.contains("withheld") && !text.contains("classified"), "{line}: {text}");
        }
    }
}

#[test]
fn a_copy_of_a_denied_file_that_a_recall_made_in_a_chain_is_withheld() {
    for recall in ["press last", "press show ID"] {
        let sandbox = project();
        sandbox.bash_run("cat deals/plan.py");
        sandbox.bash_run(&format!("{}; ls", recall.replace("ID", &latest_id(&sandbox))));
        assert!(sandbox.press(&["last"]).contains("classified"));
        deny_deals(&sandbox);
        assert!(sandbox.error(&["last"]).contains("withheld"), "{recall}");
    }
}

#[test]
fn an_output_that_only_names_a_denied_file_is_still_given() {
    let sandbox = project();
    deny_deals(&sandbox);
    for line in [
        "ls deals",
        "wc -l deals/plan.py",
        "cat web/page.py",
        "git ls-files | grep web | xargs cat",
        "grep -rh public .",
        "grep -rn deals/plan web || echo none",
    ] {
        let (output, _) = sandbox.bash_run(line);
        assert_eq!(sandbox.press(&["last"]), output, "{line}");
    }
    assert!(sandbox.bash("pip install -r deals/plan.py", &pip_log()).is_some());
}

#[test]
fn a_result_that_could_not_be_recalled_is_not_replaced() {
    let sandbox = project();
    sandbox.write("deals/long/names/plan.py", PLAN.repeat(40));
    assert!(sandbox.bash_run("grep -rn price deals").1.is_some());
    deny_deals(&sandbox);
    assert_eq!(sandbox.bash_run("grep -rn price .").1, None);
    assert_eq!(sandbox.last_reason(), "`press show` would withhold it");
}

#[test]
fn nothing_is_replaced_while_the_rules_cannot_be_read() {
    let sandbox = project();
    sandbox.write(".claude/settings.json", "{");
    assert_eq!(sandbox.bash("pip install x", &pip_log()), None);
    assert_eq!(sandbox.last_reason(), "the agent's settings cannot be read");
}

#[cfg(unix)]
#[test]
fn a_session_recalls_from_outside_its_folders_only_what_it_was_itself_given() {
    let mut sandbox = project();
    sandbox.read("deals/plan.py");
    let log = sandbox.bash("./install.sh && pip install x", &pip_log()).unwrap();
    sandbox.session = "s2";
    let _agent = crate::agents::claude::sessions::start(&mut sandbox, "web", &[]);
    for words in [&["show", "deals/plan.py"][..], &["last"], &["show", id_in(&log)]] {
        assert!(sandbox.error(words).contains("outside this session's folders"), "{words:?}");
    }
    // The user has approved these.
    sandbox.read("../deals/plan.py");
    sandbox.bash_run("cat ../deals/plan.py");
    assert_eq!(sandbox.press(&["show", "deals/plan.py"]), PLAN);
    assert_eq!(sandbox.press(&["last"]), PLAN.trim_end());

    sandbox.variables.push(("CLAUDE_CODE_SESSION_ID", "s3".into()));
    assert!(sandbox.error(&["last"]).contains("outside"));
}

#[test]
fn a_result_from_before_a_redacting_hook_was_added_is_withheld() {
    let sandbox = project();
    sandbox.read("deals/plan.py");
    sandbox.bash_run("ls");
    let hook = json!({"hooks": {"PostToolUse": [{"matcher": "Read", "hooks": [{"command": "./mask"}]}]}});
    sandbox.write(".claude/settings.json", hook.to_string());
    assert!(sandbox.error(&["show", "deals/plan.py"]).contains("`./mask`"));
    assert_eq!(sandbox.press(&["last"]), "deals\nweb");
}
