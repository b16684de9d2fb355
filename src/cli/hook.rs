//! `press hook`. Whatever goes wrong, it prints a whole reply or nothing, and exits 0.

use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use super::workspace::Workspace;
use crate::host;
use crate::model::{Context, Limits, MAX_TEXT_BYTES};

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

/// `None` for one that is over the size limit.
fn read_payload() -> Result<Option<serde_json::Value>> {
    let (mut bytes, mut input) =
        (Vec::with_capacity(96 << 10), io::stdin().lock().take(MAX_TEXT_BYTES as u64 + 1));
    if input.read_to_end(&mut bytes)? > MAX_TEXT_BYTES {
        // The host would see a broken pipe.
        io::copy(&mut input.into_inner(), &mut io::sink())?;
        return Ok(None);
    }
    Ok(Some(serde_json::from_slice(&bytes)?))
}

fn answer() -> Result<Option<String>> {
    let payload = read_payload()?;
    let limits = Limits::from_environment()?;
    let Some(payload) = payload else {
        Workspace::here()?.pipeline(limits, Context::default()).log_oversized();
        return Ok(None);
    };
    let Some(step) = host::DEFAULT.decode(&payload).filter(|_| limits.enabled) else { return Ok(None) };
    let workspace = step.folder.map_or_else(Workspace::here, Workspace::at)?;
    let reply = workspace.pipeline(limits, step.context).handle(&step.event);
    Ok(reply.map(|reply| format!("{}\n", workspace.host.encode(&payload, &reply))))
}
