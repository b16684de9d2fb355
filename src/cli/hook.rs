//! `press hook`. Whatever goes wrong, it prints a whole reply or nothing, and exits 0.

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::time::Duration;

use anyhow::Result;

use super::workspace::Workspace;
use crate::host::wire::Payload;
use crate::model::{Context, Limits};

/// The host is told to wait ten seconds.
const DEADLINE: Duration = Duration::from_secs(4);
const WATCHDOG_STACK_BYTES: usize = 64 << 10;

pub fn run() -> ExitCode {
    std::panic::set_hook(Box::new(|_| {}));
    // A file-size limit would otherwise end the process with a signal.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    );
    let _ = std::thread::Builder::new().stack_size(WATCHDOG_STACK_BYTES).spawn(|| {
        std::thread::sleep(DEADLINE);
        // Waits for a reply that is half written.
        let _stdout = io::stdout().lock();
        process::exit(0);
    });
    if let Ok(Ok(Some(reply))) = std::panic::catch_unwind(answer) {
        let mut stdout = io::stdout().lock();
        let _ = stdout.write_all(reply.as_bytes()).and_then(|()| stdout.flush());
    }
    ExitCode::SUCCESS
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
