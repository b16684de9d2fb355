//! Sends a sample log through the program that the agent would run, with a store of its own.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context as _, ensure};

use super::Finding;
use crate::agents::{Agent, other_hooks};
use crate::shorten::id_in;
use crate::store::Store;

pub const SAMPLE_COMMAND: &str = "pip install flask requests";
pub const SAMPLE_LOG: &str = include_str!("../../samples/pip-install.txt");

/// `programs` are what the registered hooks run. If there are none, this program is tested.
pub fn run(agent: &dyn Agent, programs: &[String]) -> Finding {
    let program = match programs.first().map(which::which) {
        Some(Ok(registered)) => registered,
        _ => std::env::current_exe()?,
    };
    let failed =
        || format!("{} did not trim and recall a sample log. Install press again", program.display());
    let scratch = tempfile::tempdir()?;
    let payload = agent.command_payload(SAMPLE_COMMAND, SAMPLE_LOG, scratch.path())?;

    let mut hook = isolated_hook(&program, agent, scratch.path()).spawn().with_context(failed)?;
    hook.stdin.take().with_context(failed)?.write_all(payload.to_string().as_bytes()).with_context(failed)?;
    let reply = serde_json::from_slice(&hook.wait_with_output()?.stdout).ok();
    let view = reply.and_then(|reply| agent.replaced_command_output(&reply)).with_context(failed)?;

    let recalled = Store::scratch(scratch.path().into()).recall(id_in(&view).unwrap_or_default());
    ensure!(recalled.is_ok_and(|text| text == SAMPLE_LOG), failed());
    Ok("a sample log was trimmed, and recalled whole".into())
}

/// The user's settings have checks of their own. Here a variable, hook or rule in them would only spoil the test.
fn isolated_hook(program: &Path, agent: &dyn Agent, scratch: &Path) -> Command {
    let mut hook = Command::new(program);
    hook.args(["hook", "--host", agent.profile().id]);
    hook.current_dir(scratch).stdin(Stdio::piped()).stdout(Stdio::piped());
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("PRESS") {
            hook.env_remove(name);
        }
    }
    hook.env("PRESS_STORE_DIR", scratch).env(other_hooks::VARIABLE, "1").env("GEMINI_CLI_HOME", scratch);
    hook
}
