//! `press run`, which runs a command and prints the view of its output.

mod capture;
mod signals;

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, PipeReader, Write};
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context as _, Result};

use super::warn;
use crate::model::{Call, Context, Limits, MAX_TEXT_BYTES, Refusal, Status};
use crate::shell::quoted;
use crate::store::log::RUN_TOOL;
use crate::util::trace::trace;
use crate::util::variables::Variables;
use crate::workspace::Workspace;
use capture::{Captured, End};

/// The exit statuses that a shell gives for these.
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
        // A store that cannot be used must not stop the command. Its output is then printed as it came.
        let workspace = Workspace::here().inspect_err(|error| trace(format_args!("{error:#}"))).ok();
        let limits = match &workspace {
            Some(workspace) => workspace.limits()?,
            None => Limits::of(&Variables::default())?,
        };
        let (mut reader, writer) = io::pipe()?;
        let signals = signals::Forwarder::new()?;
        let spawned = Command::new(program(&self.command[0]))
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

        let most_bytes = if limits.enabled { MAX_TEXT_BYTES } else { 0 };
        let Captured { output, end } = capture::read(&mut reader, &mut child, most_bytes)?;
        let written = if end == End::OverLimit {
            if let Some(workspace) = &workspace {
                // There can be no view, but the call gets its row in the log.
                let call =
                    Call { refusal: Some(Refusal::TooLarge), ..self.call(workspace, &[], Status::Succeeded) };
                workspace.view(call, limits, Context::default());
            }
            print(&output, Some(&mut reader))
        } else {
            let status = status_of(child.wait()?);
            let view =
                workspace.and_then(|it| it.view(self.call(&it, &output, status), limits, Context::default()));
            print(view.as_ref().map_or(&output, |view| view.as_bytes()), None)
        };

        if end == End::LeftOpen {
            // With no reader, a process in the background would die at its next line.
            let _ = Command::new("cat").stdin(reader).spawn();
        } else {
            // If stdout was closed, the command now finds its own pipe closed too. Its status is still the one to report.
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

    fn call(&self, workspace: &Workspace, output: &[u8], status: Status) -> Call {
        let words: Vec<String> = self.command.iter().map(|word| quoted(&word.to_string_lossy())).collect();
        // An agent that runs `press run` cuts what that prints, as it would have cut the output itself.
        let agent = if workspace.agent.is_parent() { Some(workspace.agent.profile()) } else { None };
        Call::of_output(RUN_TOOL, words.join(" "), output, status, agent)
    }
}

/// Prints some bytes, and then all the `rest` as it comes.
fn print(bytes: &[u8], rest: Option<&mut PipeReader>) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes)?;
    if let Some(rest) = rest {
        io::copy(rest, &mut stdout)?;
    }
    stdout.flush()
}

/// On Windows a bare name finds only an `.exe`, and `npm` is a `.cmd`.
fn program(name: &OsStr) -> OsString {
    if cfg!(windows)
        && let Ok(path) = which::which(name)
    {
        return path.into();
    }
    name.into()
}

fn status_of(exit: ExitStatus) -> Status {
    match exit.code() {
        Some(0) => Status::Succeeded,
        Some(_) => Status::Failed,
        None => Status::Unfinished,
    }
}
