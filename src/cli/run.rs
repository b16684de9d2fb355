use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context as _, Result};

use super::capture::{self, End};
use super::workspace::Workspace;
use super::{signals, warn};
use crate::model::{Call, Context, Event, Limits, MAX_TEXT_BYTES, Refusal, Reply, Source};

/// As a shell reports them.
const NOT_FOUND: u8 = 127;
const NOT_RUNNABLE: u8 = 126;

/// Run a command and print its view, for agents with no replacing hook. Keeps the exit status
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press run -- pytest -v\n  press run -- sh -c 'npm ci && npm test'\n\n\
    Never allow `press run` in an agent's permission rules: it would let a denied command run.")]
pub struct Run {
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

impl Run {
    pub fn run(self) -> Result<ExitCode> {
        let limits = Limits::from_environment()?;
        let (mut reader, writer) = io::pipe()?;
        let signals = signals::Forwarder::new()?;
        let spawned = Command::new(&self.command[0])
            .args(&self.command[1..])
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn();
        let mut child = match spawned {
            Ok(child) => child,
            Err(error) => {
                warn(format_args!("cannot run {}: {error}", self.command[0].display()));
                return Ok(if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE }.into());
            }
        };
        signals.forward_to(&child);

        let (output, end) =
            capture::read(&mut reader, &mut child, if limits.enabled { MAX_TEXT_BYTES } else { 0 })?;
        let mut stdout = io::stdout().lock();
        let written = if end == End::OverLimit {
            self.view(limits, &[], Some(Refusal::TooLarge));
            stdout.write_all(&output).and_then(|()| io::copy(&mut reader, &mut stdout).map(drop))
        } else {
            let view =
                self.view(limits, &output, was_interrupted(child.wait()?).then_some(Refusal::Unfinished));
            stdout.write_all(view.as_ref().map_or(&output, |view| view.as_bytes()))
        };
        let written = written.and_then(|()| stdout.flush());
        if end == End::LeftOpen {
            // With no reader, a process in the background would die at its next line.
            let _ = Command::new("cat").stdin(reader).spawn();
        } else {
            // A closed pipe reaches the command, whose status is still the one to report.
            drop(reader);
        }
        let status = child.wait()?;
        match written {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(error).context("cannot write the output")
            }
            _ => Ok(signals::exit_like(status)),
        }
    }

    /// Whatever goes wrong here, the output is printed as it came.
    fn view(&self, limits: Limits, output: &[u8], fixed: Option<Refusal>) -> Option<String> {
        let words: Vec<_> = self.command.iter().map(|word| quoted(&word.to_string_lossy())).collect();
        let call = Call {
            id: String::new(),
            tool: "run".into(),
            source: Source::Command(words.join(" ")),
            text: String::from_utf8_lossy(output).into_owned(),
            preview: None,
            saved_to: None,
            fixed: fixed.or(str::from_utf8(output).is_err().then_some(Refusal::NotText)),
        };
        let gate = Workspace::here().ok()?.gate(limits, Context::default());
        match std::panic::catch_unwind(|| gate.handle(&Event::Result(call))) {
            Ok(Some(Reply::Replace(view))) => Some(view + "\n"),
            _ => None,
        }
    }
}

fn was_interrupted(status: ExitStatus) -> bool {
    status.code().is_none()
}

fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|letter| letter.is_alphanumeric() || "-_./=:,@+".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r#"'"'"'"#)) }
}
