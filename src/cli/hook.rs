//! `press hook`. Whatever goes wrong, it prints a whole reply or nothing, and exits 0.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::workspace::Workspace;
use crate::host::wire::Payload;
use crate::model::{Context, Limits};

/// The host is told to wait ten.
const DEADLINE_SECONDS: u32 = 4;

pub fn run() -> ExitCode {
    std::panic::set_hook(Box::new(|_| {}));
    let may_stop = Arc::new(AtomicBool::new(true));
    stop_at_deadline(may_stop.clone());
    if let Ok(Ok(Some(reply))) = std::panic::catch_unwind(answer) {
        may_stop.store(false, Ordering::SeqCst);
        let mut stdout = io::stdout().lock();
        let _ = stdout.write_all(reply.as_bytes()).and_then(|()| stdout.flush());
    }
    ExitCode::SUCCESS
}

/// An alarm costs less to set than a thread does to start.
#[cfg(unix)]
fn stop_at_deadline(may_stop: Arc<AtomicBool>) {
    use signal_hook::consts::{SIGABRT, SIGALRM, SIGXFSZ};
    // The others are how running out of memory, or into a file-size limit, would end the process.
    for signal in [SIGALRM, SIGABRT, SIGXFSZ] {
        let _ = signal_hook::flag::register_conditional_shutdown(signal, 0, may_stop.clone());
    }
    nix::unistd::alarm::set(DEADLINE_SECONDS);
}

#[cfg(not(unix))]
fn stop_at_deadline(may_stop: Arc<AtomicBool>) {
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_secs(DEADLINE_SECONDS.into()));
        if may_stop.load(Ordering::SeqCst) {
            std::process::exit(0);
        }
    });
}

fn answer() -> Result<Option<String>> {
    let payload = Payload::read(io::stdin().lock())?;
    let limits = Limits::from_environment()?;
    let Some(payload) = payload else {
        Workspace::here()?.gate(limits, Context::default()).log_oversized();
        return Ok(None);
    };
    let Some(event) = payload.event().filter(|_| limits.enabled) else { return Ok(None) };
    let workspace = payload.folder().map_or_else(Workspace::here, Workspace::at)?;
    let reply = workspace.gate(limits, payload.context()).handle(&event);
    Ok(reply.map(|reply| format!("{}\n", payload.reply(reply))))
}
