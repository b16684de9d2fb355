use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Write};
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context as _, Result};

use super::capture::{self, End};
use super::{signals, warn};
use crate::model::{Call, Context, Limits, MAX_TEXT_BYTES, Refusal, Status};
use crate::shell::quoted;
use crate::store::log::RUN_TOOL;
use crate::util::trace::trace;
use crate::util::variables::Variables;
use crate::workspace::Workspace;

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
        // A store that cannot be used must not stop the command.
        let workspace = Workspace::here();
        let limits =
            workspace.as_ref().map_or_else(|_| Limits::of(&Variables::default()), Workspace::limits)?;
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

        let (output, end) =
            capture::read(&mut reader, &mut child, if limits.enabled { MAX_TEXT_BYTES } else { 0 })?;
        let mut stdout = io::stdout().lock();
        let written = if end == End::OverLimit {
            self.view(&workspace, limits, &[], Status::Succeeded, Some(Refusal::TooLarge));
            stdout.write_all(&output).and_then(|()| io::copy(&mut reader, &mut stdout).map(drop))
        } else {
            let view = self.view(&workspace, limits, &output, status_of(child.wait()?), None);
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
    fn view(
        &self,
        workspace: &Result<Workspace>,
        limits: Limits,
        output: &[u8],
        status: Status,
        fixed: Option<Refusal>,
    ) -> Option<String> {
        let words: Vec<_> = self.command.iter().map(|word| quoted(&word.to_string_lossy())).collect();
        let workspace = workspace.as_ref().inspect_err(|error| trace(format_args!("{error:#}"))).ok()?;
        // An agent that runs this command cuts what it prints, as it would have cut the output itself.
        let agent = workspace.agent.is_parent().then(|| workspace.agent.profile());
        let call = Call::of_output(RUN_TOOL, words.join(" "), output, status, agent);
        workspace.view(Call { fixed: fixed.or(call.fixed), ..call }, limits, Context::default())
    }
}

/// On Windows a bare name finds only an `.exe`, and `npm` is a `.cmd`.
fn program(name: &OsStr) -> OsString {
    let found = cfg!(windows).then(|| which::which(name).ok()).flatten();
    found.map_or_else(|| name.into(), Into::into)
}

fn status_of(exit: ExitStatus) -> Status {
    match exit.code() {
        Some(0) => Status::Succeeded,
        Some(_) => Status::Failed,
        None => Status::Unfinished,
    }
}
