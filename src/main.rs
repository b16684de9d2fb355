#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod linking;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// A build makes many small allocations on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match press::cli::run() {
        // In a usual exit, mimalloc would first hand back each of its pages, which takes a tenth of a query's time.
        Ok(code) if code == ExitCode::SUCCESS && io::stdout().flush().is_ok() => {
            signal_hook::low_level::exit(0)
        }
        Ok(code) => code,
        // The reader has all that it wants, as with `| head`.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "press: {error:#}");
            ExitCode::FAILURE
        }
    }
}
