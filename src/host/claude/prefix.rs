//! The shell prefix, through which press sees a failure before the client cuts it. `docs/hosts/claude.md` has the details.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::locations::config_folder;
use super::registration::SHELLS;
use crate::host::{Choices, Finding, Scope};
use crate::model::{Context, Variables};
use crate::shell;
use crate::store;
use crate::text::file_name;

pub const VARIABLE: &str = "CLAUDE_CODE_SHELL_PREFIX";
const FILE_NAME: &str = "press-shell";
const SCRIPT: &str = include_str!("prefix.sh");
/// When one of these ends a line, the client takes its status of 1 for an answer, and the line for a success.
const ANSWER_WITH_ONE: [&str; 10] =
    ["grep", "egrep", "fgrep", "rg", "diff", "find", "test", "jq", "git diff", "git grep"];

/// A command that has failed, and whose output the host has yet to read.
pub struct Failure {
    pub context: Context,
    pub tool: &'static str,
    pub command: String,
}

pub fn is_own(prefix: &str) -> bool {
    file_name(prefix) == FILE_NAME
}

/// Writes the script, and returns its path. `variables` are those in force.
pub fn install(choices: &Choices, variables: &Variables) -> Result<String> {
    ensure!(cfg!(unix), "--failures needs Linux or macOS");
    ensure!(
        choices.scope != Scope::Project,
        "--failures puts a path of this machine in the settings, so it cannot go with --project. Run it on its own"
    );
    if let Some(other) = variables.text(VARIABLE).filter(|it| !it.is_empty() && !is_own(it)) {
        bail!(
            "{VARIABLE} is set to {other}, and press never replaces it. Run `press init` without --failures"
        );
    }
    which::which("bash").context("--failures needs bash")?;
    let path = std::path::absolute(config_folder()?.join(FILE_NAME))?;
    let value = path.to_str().filter(|it| !it.contains(" -")).map(str::to_owned);
    let value = value.with_context(|| format!("Claude Code cannot run {} as a prefix", path.display()))?;
    write_script(&path, &SCRIPT.replace("@PRESS@", &shell::quoted(&choices.program)))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(value)
}

/// Sessions may be running it, so it is never there in part, or without leave to run.
fn write_script(path: &Path, text: &str) -> std::io::Result<()> {
    let draft = path.with_extension("new");
    store::replace(&draft, text.as_bytes())?;
    #[cfg(unix)]
    std::fs::set_permissions(&draft, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    std::fs::rename(draft, path)
}

pub fn check(variables: &Variables) -> Finding {
    let Some(prefix) = variables.text(VARIABLE).filter(|it| is_own(it)) else {
        return Ok("not trimmed. `press init --failures` turns that on".into());
    };
    ensure!(
        which::which(&prefix).is_ok(),
        "{prefix} cannot be run, and so no command can. Run `press init --failures`, or `press uninstall`"
    );
    Ok("trimmed".into())
}

/// `script` is what the prefix was given. `None` if the client will not take its status for a failure.
pub fn failure(script: &str, status: i32) -> Option<Failure> {
    let (_, quoted) = script.split_once("&& eval ")?;
    let command = unquoted(quoted)?;
    let is_answer = || {
        let is_listed = |last: shell::Program| ANSWER_WITH_ONE.iter().any(|it| last.is(it));
        command.trim_end().ends_with(']') || shell::last_program(&command).is_none_or(is_listed)
    };
    if status == 0 || (status == 1 && is_answer()) {
        return None;
    }
    let context = Context { session: std::env::var("CLAUDE_CODE_SESSION_ID").ok()?, agent: String::new() };
    Some(Failure { context, tool: SHELLS[0], command })
}

/// The word that a text starts with: `'it'"'"'s'`.
fn unquoted(mut text: &str) -> Option<String> {
    let mut word = String::new();
    while let Some(quote) = text.chars().next().filter(|it| ['\'', '"'].contains(it)) {
        let (inside, rest) = text[1..].split_once(quote)?;
        word += inside;
        text = rest;
    }
    (!word.is_empty() && text.starts_with(' ')).then_some(word)
}
