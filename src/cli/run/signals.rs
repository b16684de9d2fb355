//! Makes `press run` transparent to signals and to the exit status.

pub use platform::{Forwarder, exit_like};

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, ExitCode, ExitStatus};

    use nix::libc;
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::{Pid, getpgrp, tcgetpgrp};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;
    use signal_hook::low_level::siginfo::Cause;

    pub struct Forwarder(SignalsInfo<WithOrigin>);

    impl Forwarder {
        pub fn new() -> std::io::Result<Self> {
            let signals = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
            SignalsInfo::new(signals.into_iter().filter(|signal| !is_ignored(*signal))).map(Self)
        }

        pub fn forward_to(mut self, child: &Child) {
            let child = Pid::from_raw(child.id() as i32);
            std::thread::spawn(move || {
                for origin in self.0.forever() {
                    if !is_from_terminal(origin.cause, origin.signal, is_in_foreground)
                        && let Ok(signal) = Signal::try_from(origin.signal)
                    {
                        let _ = kill(child, signal);
                    }
                }
            });
        }
    }

    /// Such a signal is not forwarded, as the terminal has sent it to the command too. macOS gives no cause, so there
    /// the signal of a key such as Ctrl-C counts as the terminal's whenever press is in the foreground.
    fn is_from_terminal(cause: Cause, signal: i32, is_in_foreground: fn() -> bool) -> bool {
        match cause {
            Cause::Unknown => [SIGINT, SIGQUIT].contains(&signal) && is_in_foreground(),
            cause => cause == Cause::Kernel,
        }
    }

    fn is_in_foreground() -> bool {
        File::open("/dev/tty").is_ok_and(|terminal| tcgetpgrp(terminal) == Ok(getpgrp()))
    }

    /// Whether a signal is ignored, as under `nohup`. If press handled it, the command would not inherit that.
    fn is_ignored(signal: i32) -> bool {
        // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    pub fn exit_like(status: ExitStatus) -> ExitCode {
        if let Some(signal) = status.signal() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        let code = status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1);
        ExitCode::from(code as u8)
    }

    #[test]
    fn with_no_cause_only_a_key_in_the_foreground_is_the_terminals() {
        assert!(is_from_terminal(Cause::Unknown, SIGINT, || true));
        assert!(!is_from_terminal(Cause::Unknown, SIGINT, || false));
        assert!(!is_from_terminal(Cause::Unknown, SIGTERM, || true));
    }
}

#[cfg(not(unix))]
mod platform {
    use std::process::{Child, ExitCode, ExitStatus};

    /// The console sends Ctrl-C to the command itself.
    pub struct Forwarder;

    impl Forwarder {
        /// press outlives a Ctrl-C, to print what the command wrote.
        pub fn new() -> std::io::Result<Self> {
            signal_hook::flag::register(signal_hook::consts::SIGINT, std::sync::Arc::default()).map(|_| Self)
        }

        pub fn forward_to(self, _: &Child) {}
    }

    pub fn exit_like(status: ExitStatus) -> ExitCode {
        std::process::exit(status.code().unwrap_or(1))
    }
}
