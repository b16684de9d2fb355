//! press gives a coding agent the code that it needs in fewer tokens, and never takes away what it needs.
//!
//! `docs/architecture.md` is the map. Each module imports only from those listed after it there.

mod cli;
mod files;
mod groups;
mod guard;
mod host;
mod index;
mod mcp;
mod model;
mod pipeline;
mod project;
mod query;
mod shell;
mod store;
mod syntax;
mod text;
mod tokens;
mod trace;
mod view;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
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
