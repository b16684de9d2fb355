//! What reaches the store. `src/store/redact/tests.rs` has the formats. Every credential here is made up.

use serde_json::json;

use crate::sandbox::{Sandbox, large_python, pip_log};

const PLAIN: &str = "sunflower";
const NEVER: &str = "a file of secrets, which press never stashes";

#[test]
fn a_file_of_secrets_is_never_stashed_and_show_says_so() {
    let text = format!("login: {PLAIN}\n");
    let sandbox =
        Sandbox::with(&[(".env", &text), ("app/.env.production", &text), ("home/.aws/credentials", &text)]);
    for path in [".env", "app/.env.production", "home/.aws/credentials"] {
        sandbox.read(path);
        assert!(sandbox.error(&["show", path]).contains(NEVER), "{path}");
    }
    for command in [
        "cat .env",
        "head -3 app/.env.*",
        "grep login \"$PWD/.env\"",
        "grep -rn login .",
        "while read l; do echo $l; done < .env",
        "for f in .env; do cat $f; done",
        "find . -name .env | xargs cat",
        "cat .e*",
        "python3 -c \"print(open('.env').read())\"",
        "cd home/.aws && cat credentials",
        "git diff --no-index /dev/null .env",
    ] {
        assert!(sandbox.bash_run(command).0.contains(PLAIN), "{command}");
        assert!(sandbox.error(&["last"]).contains(NEVER), "{command}");
    }
    let hits = format!(".env:1:{text}").repeat(99);
    assert_eq!(
        sandbox.result("Grep", json!({"pattern": "login"}), json!({"mode": "content", "content": hits})),
        None
    );
    assert!(!sandbox.is_stored(PLAIN));
}

#[test]
fn a_template_is_stashed_and_a_command_may_use_a_file_of_secrets() {
    let sandbox = Sandbox::with(&[(".env.example", "DEBUG=1\n")]);
    sandbox.read(".env.example");
    assert_eq!(sandbox.press(&["show", ".env.example"]), "DEBUG=1\n");
    assert!(sandbox.bash("source .env && pip install x | tail -99", &pip_log()).is_some());
}

#[test]
fn a_pattern_or_a_flag_that_looks_like_such_a_file_is_none() {
    let (sandbox, hits) = (Sandbox::with(&[("src/a", "")]), "src/billing/a.ts:1:x\n".repeat(60));
    for command in ["grep -rn process.env src", "rg -n item.key", "grep -rn x src --exclude=.env"] {
        assert!(sandbox.bash(command, &hits).is_some(), "{command}");
    }
    sandbox.bash("jq .env settings.json", "{}");
    assert_eq!(sandbox.press(&["last"]), "{}");
}

#[test]
fn a_diff_or_a_heading_gives_away_a_file_of_secrets() {
    for output in
        ["--- /dev/null\n+++ b/.env\n@@ -0,0 +1 @@\n+A=§", "app/.env.local\n3:A=§", "==> .netrc <==\n§"]
    {
        let sandbox = Sandbox::new();
        sandbox.bash("./report", &output.replace('§', PLAIN));
        assert!(!sandbox.is_stored(PLAIN), "{output}");
    }
}

#[test]
fn a_password_on_a_command_line_is_not_logged() {
    let sandbox = Sandbox::new();
    sandbox.bash(&format!("PGPASSWORD={PLAIN} psql; mysql -p{PLAIN}; curl -u me:{PLAIN} localhost"), "ok");
    assert_eq!(
        sandbox.rows(&["log", "--json"])[0]["command"],
        "PGPASSWORD=[redacted] psql; mysql -p[redacted]; curl -u me:[redacted] localhost"
    );
    assert!(!sandbox.is_stored(PLAIN));
}

#[test]
fn a_variable_in_a_header_does_not_cost_a_file_its_skeleton() {
    let (sandbox, text) =
        (Sandbox::skeletons(), format!("H = {{'X-Api-Key': settings.service_api_key}}\n{}", large_python()));
    sandbox.write("big.py", &text);
    assert!(sandbox.read("big.py").is_some());
    assert_eq!(sandbox.press(&["show", "big.py"]), text);
}

#[test]
fn a_project_keeps_its_index_whatever_its_name() {
    for name in ["flask-proj-inventory-service".into(), format!("ghp_{}", "Zq9".repeat(12))] {
        let mut sandbox =
            Sandbox::with(&[(&format!("{name}/.git/HEAD"), ""), (&format!("{name}/a.py"), "x = 1")]);
        sandbox.project.push(name);
        sandbox.press(&["build"]);
        assert!(sandbox.press(&["build"]).contains("(0 parsed"));
    }
}
