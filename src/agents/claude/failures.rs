//! How press sees a failed command's output before Claude Code cuts it: through a trap in each command's shell.
//!
//! Nothing stands between Claude Code and its shell, so a command runs as usual if press is missing or broken.
//! `docs/agents/claude.md` has the details.

use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result};

use super::SHELLS;
use super::launch::session_id;
use crate::agents::Session;
use crate::model::Context;
use crate::shell::{self, quoted};

pub const VARIABLE: &str = "PRESS_FAILURES";
/// If a line ends with one of these programs, Claude Code does not take an exit status of 1 for a failure.
const ANSWER_WITH_ONE: [&str; 10] =
    ["grep", "egrep", "fgrep", "rg", "diff", "find", "test", "jq", "git diff", "git grep"];

/// A command that has failed, and whose output the agent has yet to read.
pub struct Failure {
    pub context: Context,
    pub tool: &'static str,
    pub command: String,
}

/// Adds the trap to the file whose lines Claude Code runs before each command. The hook does this as a session starts.
pub fn set_trap(session: &Session) -> Result<()> {
    if !cfg!(unix) || session.variables.switch(VARIABLE) != Some(true) {
        return Ok(());
    }
    let Some(file) = std::env::var_os("CLAUDE_ENV_FILE") else { return Ok(()) };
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

impl Failure {
    /// `script` is what the shell was given, and `output` is the file that it writes to.
    ///
    /// `None` if Claude Code will not take the status for a failure, or if the command chose that file itself.
    pub fn of(script: &str, status: i32, output: &Path) -> Option<Self> {
        let command = command_in(script)?;
        let has_failed = status != 0 && !(status == 1 && answers_with_one(&command));
        if !has_failed || !is_task_output(output) {
            return None;
        }
        let context = Context { session: session_id()?, subagent: String::new() };
        Some(Self { context, tool: SHELLS[0], command })
    }
}

/// Claude Code wraps the model's command in a script that has `… && eval 'COMMAND' …`.
fn command_in(script: &str) -> Option<String> {
    let (_, arguments) = script.split_once("&& eval ")?;
    shlex::Shlex::new(arguments).next().filter(|command| !command.is_empty())
}

/// Whether a status of 1 means "no" for this command, as it does for `grep` and `[ -d x ]`.
fn answers_with_one(command: &str) -> bool {
    let is_listed = |last: shell::Program| ANSWER_WITH_ONE.iter().any(|name| last.is(name));
    command.trim_end().ends_with(']') || shell::last_program(command).is_none_or(is_listed)
}

/// Whether this is the `tasks/ID.output` that Claude Code gives a command as its output.
fn is_task_output(file: &Path) -> bool {
    file.extension().is_some_and(|end| end == "output")
        && file.parent().is_some_and(|it| it.ends_with("tasks"))
}
