//! `press hook`. Whatever goes wrong, it prints a whole reply or nothing, exits 0, and logs why.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context as _, Result};
use serde_json::Value;

use super::build;
use super::watchdog::{self, Watchdog};
use crate::agents::{self, Agent, Role};
use crate::hook::Pipeline;
use crate::model::{Event, Limits, MAX_TEXT_BYTES, Refusal};
use crate::store::log::Entry;
use crate::util::trace::trace;
use crate::util::variables::Variables;
use crate::workspace::Workspace;
use crate::workspace::faults::{self, Caught};

/// `arguments` are those after `hook`.
pub fn run(arguments: &[String]) -> ExitCode {
    match (watchdog::cause_of_restart(arguments), agent_in(arguments)) {
        (Some(cause), _) => log(agents::DEFAULT, None, Entry::fault(&cause)),
        (None, Ok(agent)) => _ = answer_input(agent, false),
        (None, Err(error)) => {
            log(agents::DEFAULT, None, Entry::fault(&error.to_string()));
            // The agent would see a broken pipe.
            let _ = read_input();
        }
    }
    ExitCode::SUCCESS
}

/// Other arguments are ignored.
fn agent_in(arguments: &[String]) -> Result<&'static dyn Agent> {
    let words = arguments.iter().flat_map(|word| word.splitn(2, '='));
    let Some(id) = words.skip_while(|word| *word != "--host").nth(1) else { return Ok(agents::DEFAULT) };
    agents::named(id).with_context(|| format!("--host {id} is no agent that this press knows"))
}

/// For `press` with no arguments, which is how some clients run a hook. `None` if there is no input either.
pub fn run_bare() -> Option<ExitCode> {
    answer_input(agents::DEFAULT, true).then_some(ExitCode::SUCCESS)
}

/// Whether the input was taken for a payload.
fn answer_input(agent: &'static dyn Agent, may_be_empty: bool) -> bool {
    let (started, watchdog) = (Instant::now(), Watchdog::start());
    let (mut folder, mut is_payload) = (None, true);
    let Caught { value: reply, faults } =
        faults::catch(|| match read_input().context("cannot read the payload")? {
            Some(bytes) if bytes.is_empty() && may_be_empty => {
                is_payload = false;
                Ok(None)
            }
            Some(bytes) => answer(
                agent,
                &serde_json::from_slice(&bytes).context("the payload is not JSON")?,
                &mut folder,
            ),
            None => {
                log(
                    agent,
                    None,
                    Entry { reason: Some(Refusal::TooLarge.reason().into()), ..Entry::default() },
                );
                Ok(None)
            }
        });
    faults.iter().for_each(|fault| log(agent, folder.clone(), Entry::fault(fault)));
    watchdog.stop();
    let mut stdout = io::stdout().lock();
    if let Err(error) =
        stdout.write_all(reply.flatten().unwrap_or_default().as_bytes()).and_then(|()| stdout.flush())
    {
        log(agent, folder, Entry::fault(&format!("cannot write the reply: {error}")));
    }
    trace(format_args!("done in {:?}", started.elapsed()));
    is_payload
}

/// `None` for one that is over the size limit.
fn read_input() -> io::Result<Option<Vec<u8>>> {
    let (mut bytes, mut input) =
        (Vec::with_capacity(96 << 10), io::stdin().lock().take(MAX_TEXT_BYTES as u64 + 1));
    if input.read_to_end(&mut bytes)? > MAX_TEXT_BYTES {
        // The agent would see a broken pipe.
        io::copy(&mut input.into_inner(), &mut io::sink())?;
        return Ok(None);
    }
    Ok(Some(bytes))
}

/// Sets `folder` as soon as it is known, so that a fault is logged in the right project.
fn answer(
    agent: &'static dyn Agent,
    payload: &Value,
    folder: &mut Option<PathBuf>,
) -> Result<Option<String>> {
    *folder = agent.folder(payload);
    let variables = Variables::default();
    let guide = variables.switch("PRESS_GUIDE").unwrap_or(agent.profile().guides_by_default);
    let limits = Limits { guide, ..Limits::of(&variables)? };
    if !limits.enabled {
        trace(format_args!("switched off"));
        return Ok(None);
    }
    let context = agent.context(payload);
    let role = Role::Hook { session: context.session.clone() };
    let workspace =
        Workspace { role: Some(role.clone()), ..Workspace::for_hook(agent, folder.clone(), variables)? };
    let session = workspace.session(role);
    if let Err(error) = agent.prepare(payload, &session) {
        workspace.log_fault("hook", &format!("{error:#}"));
    }
    let Some(event) = agent.decode(payload, &session).context("bad payload")? else {
        trace(format_args!("press has no part in this event"));
        return Ok(None);
    };
    let pipeline = workspace.pipeline(limits, context);
    let reply = Pipeline { dropped_calls: agent.dropped_calls(payload), ..pipeline }.handle(&event);
    if agent.profile().builds_at_prompt && matches!(event, Event::Prompt(_)) {
        build::in_background(&workspace).context("cannot start a build")?;
    }
    reply.map(|reply| Ok(format!("{}\n", agent.encode(payload, &reply)?))).transpose()
}

/// For a row that the pipeline did not get to write.
fn log(agent: &'static dyn Agent, folder: Option<PathBuf>, entry: Entry) {
    if Variables::default().switch("PRESS") == Some(false) {
        return;
    }
    // A bad cap must not keep the row that reports it out of the log.
    let without_cap = Variables { overrides: [("PRESS_STORE_MAX_MB".into(), String::new())].into() };
    match Workspace::for_hook(agent, folder, without_cap).and_then(|it| it.store.create().map(|()| it)) {
        Ok(workspace) => workspace.project.log(&workspace.store, entry),
        Err(error) => trace(format_args!("cannot log \"{}\": {error:#}", entry.reason.unwrap_or_default())),
    }
}
