//! Ends a hook call that overruns or aborts, with status 0 and a row in the log.
//!
//! It uses an alarm, as a thread would cost every call more. A signal handler can safely do almost nothing, so the
//! handler starts press afresh in the same process, and the new press writes the row.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// `init` tells the agent to wait ten seconds for the hook.
const DEADLINE_SECONDS: u32 = 4;
const OVERRAN: &str = "--overran";
const ABORTED: &str = "--aborted";

pub struct Watchdog {
    pub started: Instant,
    is_armed: Arc<AtomicBool>,
}

impl Watchdog {
    pub fn start() -> Self {
        let started = Instant::now();
        let is_armed = Arc::new(AtomicBool::new(true));
        arm(&is_armed);
        Self { started, is_armed }
    }

    /// Call this before writing a reply, which must not be cut short.
    pub fn stop(self) {
        self.is_armed.store(false, Ordering::SeqCst);
    }
}

/// What to log, if the watchdog started this process. Logging it gets a deadline of its own.
pub fn cause_of_restart(arguments: &[String]) -> Option<String> {
    let cause = match arguments.first()?.as_str() {
        OVERRAN => format!("gave up after {DEADLINE_SECONDS} s"),
        ABORTED => "aborted, as when memory or stack runs out".into(),
        _ => return None,
    };
    #[cfg(unix)]
    {
        use nix::sys::signal::SigSet;
        use signal_hook::consts::{SIGABRT, SIGALRM, SIGXFSZ};
        for signal in [SIGALRM, SIGABRT, SIGXFSZ] {
            let _ = signal_hook::flag::register_conditional_shutdown(signal, 0, Arc::new(true.into()));
        }
        // The handler that started this process had its signal blocked.
        let _ = SigSet::all().thread_unblock();
        nix::unistd::alarm::set(1);
    }
    Some(cause)
}

/// If a handler cannot be set, the agent's own timeout still holds.
#[cfg(unix)]
fn arm(is_armed: &Arc<AtomicBool>) {
    use std::ffi::CString;
    use std::os::unix::ffi::OsStringExt;

    use nix::libc;
    use signal_hook::consts::{SIGABRT, SIGALRM, SIGXFSZ};

    let c_string = |bytes: Vec<u8>| CString::new(bytes).unwrap_or_default();
    let program = c_string(std::env::current_exe().unwrap_or_default().into_os_string().into_vec());
    for (signal, flag) in [(SIGALRM, OVERRAN), (SIGABRT, ABORTED)] {
        let program = program.clone();
        let flag = c_string(flag.into());
        let is_armed = is_armed.clone();
        let restart = move || {
            if is_armed.load(Ordering::SeqCst) {
                let arguments = [program.as_ptr(), c"hook".as_ptr(), flag.as_ptr(), std::ptr::null()];
                // SAFETY: the strings outlive the call, and the list ends in a null.
                unsafe { libc::execv(program.as_ptr(), arguments.as_ptr()) };
                signal_hook::low_level::exit(0);
            }
        };
        // SAFETY: the handler allocates nothing, and calls only `execv` and `_exit`, which a handler may.
        let _ = unsafe { signal_hook::low_level::register(signal, restart) };
    }
    // With a handler for this signal, a write past a file-size limit fails. Without one, it would end the process.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    nix::unistd::alarm::set(DEADLINE_SECONDS);
}

#[cfg(not(unix))]
fn arm(is_armed: &Arc<AtomicBool>) {
    let is_armed = is_armed.clone();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_secs(DEADLINE_SECONDS.into()));
        if is_armed.load(Ordering::SeqCst) {
            let _ = std::env::current_exe()
                .and_then(|press| std::process::Command::new(press).args(["hook", OVERRAN]).spawn());
            std::process::exit(0);
        }
    });
}
