//! `press source`, `explore`, `uses` and `impact`: the commands that an agent reads code with.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::{Output, write_json};
use crate::query::{self, Answer, Code};
use crate::workspace::Workspace;

/// Print the present text of definitions, and who uses them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  press source Invoice.total render_pdf\n  press source -n src/invoice.py:40-90\n  press source src/invoice.py"
)]
pub struct Source {
    /// name, Type.name, path:name, path:line, path:A-B for those lines, or a file for its skeleton
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Number the lines
    #[arg(short = 'n', long)]
    line_numbers: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// Print the source that best fits a description, then the next best by name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  press explore how a form validates its fields")]
pub struct Explore {
    #[arg(required = true)]
    query: Vec<String>,
    /// The budget, in tokens
    #[arg(long, default_value_t = query::explore::DEFAULT_TOKENS, value_name = "N")]
    tokens: usize,
    /// Number the lines
    #[arg(short = 'n', long)]
    line_numbers: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// List every use of a symbol, then the places with its name that could not be resolved
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press uses Invoice.total\n  press uses MAX_RETRIES --in src/billing")]
pub struct Uses {
    /// name, Type.name, path:name or path:line
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// Only the uses in this file or folder
    #[arg(long = "in", value_name = "PATH")]
    inside: Option<PathBuf>,
    /// Also the places where the name means something else, and all those in comments
    #[arg(long)]
    all: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// List the definitions that changed, what reaches them, and the tests to run
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press impact\n  press impact main")]
pub struct Impact {
    /// The commit or branch to compare with [default: HEAD]
    #[arg(value_name = "REV")]
    revision: Option<String>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// A partial answer is a success, as the agent cuts a failure's output short.
fn print<A: Answer>(json: bool, out: &mut Output, ask: impl Fn(&Code) -> Result<A>) -> Result<ExitCode> {
    let answer = Workspace::here()?.ask(ask)?;
    if json {
        answer.rows().iter().try_for_each(|row| write_json(out, row))?;
    } else {
        out.write_all(answer.text().as_bytes())?;
    }
    Ok(if answer.is_found() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Source {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        print(self.json, out, |code| query::source::source(code, &self.names, self.line_numbers))
    }
}

impl Explore {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let query = self.query.join(" ");
        print(self.json, out, |code| query::explore::explore(code, &query, self.tokens, self.line_numbers))
    }
}

impl Uses {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let inside = self.inside.as_deref().map(|path| path.to_string_lossy());
        print(self.json, out, |code| query::uses::uses(code, &self.symbols, inside.as_deref(), self.all))
    }
}

impl Impact {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        print(self.json, out, |code| query::impact::impact(code, self.revision.as_deref()))
    }
}
