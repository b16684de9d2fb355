use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// A build makes many small allocations on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match press::cli::run() {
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
