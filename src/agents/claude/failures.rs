//! How press sees a failure before the client cuts it: through a trap that the hook sets in each command's shell.
//!
//! Nothing stands between the client and its shell, so a command runs as ever if press is missing or broken.
//! `docs/agents/claude.md` has the details.

use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::launch::session_id;
use super::registration::SHELLS;
use crate::agents::{Finding, Session};
use crate::model::Context;
use crate::shell::{self, quoted};
use crate::util::text::file_name;
use crate::util::variables::Variables;

pub const VARIABLE: &str = "PRESS_FAILURES";
/// When one of these ends a line, the client takes its status of 1 for an answer, and the line for a success.
const ANSWER_WITH_ONE: [&str; 10] =
    ["grep", "egrep", "fgrep", "rg", "diff", "find", "test", "jq", "git diff", "git grep"];

/// A command that has failed, and whose output the agent has yet to read.
pub struct Failure {
    pub context: Context,
    pub tool: &'static str,
    pub command: String,
}

/// Whether a value of `CLAUDE_CODE_SHELL_PREFIX` is the script that release 0.2 wrote, which `init` takes out.
pub fn is_own_prefix(prefix: &str) -> bool {
    file_name(prefix) == "press-shell"
}

/// For the hook, at the start of a session. The client runs that file's lines before each command, in its shell.
pub fn set_trap(session: &Session) -> Result<()> {
    let is_on = cfg!(unix) && session.variables.switch(VARIABLE) == Some(true);
    let Some(file) = std::env::var_os("CLAUDE_ENV_FILE").filter(|_| is_on) else { return Ok(()) };
    let word = |path: &Path| quoted(&path.to_string_lossy());
    // The command may change its folder and its variables, and may turn on `set -e`, `-u` or `-x`.
    let action = format!(
        r#"{{ set -- "$?"; [ "$1" = 0 ] || (cd "$_press_folder" && HOME={} PRESS_STORE_DIR={} {} shell "$1" -- "${{BASH_EXECUTION_STRING-${{ZSH_EXECUTION_STRING-}}}}") || :; }} </dev/null 2>/dev/null"#,
        word(&etcetera::home_dir()?),
        word(&session.store.folder),
        word(&std::env::current_exe()?),
    );
    let lines = format!("_press_folder=$PWD\ntrap {} EXIT\n", quoted(&action));
    let written = crate::store::appender(file.as_ref()).and_then(|mut it| it.write_all(lines.as_bytes()));
    written.context("cannot set the trap for failing commands")
}

/// `has_hook` says whether the hook that sets the trap is registered.
pub fn check(variables: &Variables, has_hook: bool) -> Finding {
    let prefix = variables.text("CLAUDE_CODE_SHELL_PREFIX").unwrap_or_default();
    ensure!(
        !is_own_prefix(&prefix),
        "not trimmed, and every command depends on {prefix}. Run `press init` again, with the flags that you gave it before"
    );
    Ok(match variables.switch(VARIABLE) {
        Some(true) if !has_hook => bail!("on, but no hook runs at SessionStart. Run `press init --failures`"),
        Some(true) => "trimmed".into(),
        _ => "not trimmed. `press init --failures` turns that on".into(),
    })
}

/// `script` is what the shell was given, and `output` the file that it writes to. `None` if the client will not take
/// the status for a failure, or if the command has sent its output to a file of its own.
pub fn failure(script: &str, status: i32, output: &Path) -> Option<Failure> {
    let (_, quoted) = script.split_once("&& eval ")?;
    let command = unquoted(quoted)?;
    let is_answer = || {
        let is_listed = |last: shell::Program| ANSWER_WITH_ONE.iter().any(|it| last.is(it));
        command.trim_end().ends_with(']') || shell::last_program(&command).is_none_or(is_listed)
    };
    let is_clients =
        output.extension().is_some_and(|it| it == "output") && output.parent()?.ends_with("tasks");
    if status == 0 || (status == 1 && is_answer()) || !is_clients {
        return None;
    }
    let context = Context { session: session_id()?, subagent: String::new() };
    Some(Failure { context, tool: SHELLS[0], command })
}

/// The word that a text starts with: `'it'"'"'s'`, or `pytest`, which needs no quotes.
fn unquoted(mut text: &str) -> Option<String> {
    if let Some((word, _)) = text.split_once(' ').filter(|(word, _)| !word.contains(['\'', '"', '\\'])) {
        return Some(word.into());
    }
    let mut word = String::new();
    while let Some(quote) = text.chars().next().filter(|it| ['\'', '"'].contains(it)) {
        let (inside, rest) = text[1..].split_once(quote)?;
        word += inside;
        text = rest;
    }
    (!word.is_empty() && text.starts_with(' ')).then_some(word)
}
