//! `press hook`. Whatever goes wrong, it prints a whole reply or nothing, exits 0, and logs why.

mod watchdog;

use std::io::{self, Read, Write};

use anyhow::{Context as _, Result};

use crate::agents::{self, Agent};
use crate::model::{MAX_TEXT_BYTES, Refusal};
use crate::store::log::Entry;
use crate::util::trace::trace;
use crate::workspace::hook_call::HookCall;
use watchdog::Watchdog;

/// Large enough for most payloads, so that the buffer seldom grows.
const USUAL_PAYLOAD_BYTES: usize = 96 << 10;

enum Input {
    Payload(Vec<u8>),
    TooLarge,
    Unreadable(io::Error),
}

/// `arguments` are those after `hook`.
pub fn run(arguments: &[String]) {
    if let Some(cause) = watchdog::cause_of_restart(arguments) {
        HookCall::new(agents::DEFAULT).log_fault(&cause);
        return;
    }
    match agent_in(arguments) {
        Ok(agent) => {
            let watchdog = Watchdog::start();
            answer(agent, read_input(), watchdog);
        }
        Err(error) => {
            HookCall::new(agents::DEFAULT).log_fault(&error.to_string());
            // If the input were left unread, the agent would see a broken pipe.
            read_input();
        }
    }
}

/// For `press` with no arguments, which is how some agents run a hook. Returns whether there was any input.
pub fn run_if_given_input() -> bool {
    let watchdog = Watchdog::start();
    let input = read_input();
    if matches!(&input, Input::Payload(bytes) if bytes.is_empty()) {
        watchdog.stop();
        return false;
    }
    answer(agents::DEFAULT, input, watchdog);
    true
}

/// The agent that `--host` names. Other arguments are ignored.
fn agent_in(arguments: &[String]) -> Result<&'static dyn Agent> {
    let words = arguments.iter().flat_map(|word| word.splitn(2, '='));
    let Some(id) = words.skip_while(|word| *word != "--host").nth(1) else { return Ok(agents::DEFAULT) };
    agents::named(id).with_context(|| format!("--host {id} is no agent that this press knows"))
}

fn answer(agent: &'static dyn Agent, input: Input, watchdog: Watchdog) {
    let started = watchdog.started;
    let mut call = HookCall::new(agent);
    let mut reply = None;
    match input {
        Input::Payload(payload) => reply = call.answer(&payload),
        Input::TooLarge => {
            call.log(Entry { reason: Some(Refusal::TooLarge.reason().into()), ..Entry::default() })
        }
        Input::Unreadable(error) => call.log_fault(&format!("cannot read the payload: {error}")),
    }
    watchdog.stop();
    if let Some(reply) = reply
        && let Err(error) = write_reply(&reply)
    {
        call.log_fault(&format!("cannot write the reply: {error}"));
    }
    trace(format_args!("done in {:?}", started.elapsed()));
}

fn read_input() -> Input {
    let mut bytes = Vec::with_capacity(USUAL_PAYLOAD_BYTES);
    let mut stdin = io::stdin().lock();
    match stdin.by_ref().take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(size) if size <= MAX_TEXT_BYTES => Input::Payload(bytes),
        // If the rest were left unread, the agent would see a broken pipe.
        Ok(_) => match io::copy(&mut stdin, &mut io::sink()) {
            Ok(_) => Input::TooLarge,
            Err(error) => Input::Unreadable(error),
        },
        Err(error) => Input::Unreadable(error),
    }
}

fn write_reply(reply: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(reply.as_bytes())?;
    stdout.flush()
}
