//! `press source`, `explore`, `uses`, `impact` and `routes`: the commands that an agent reads code with.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::{Output, write_json, write_notes};
use crate::query::{self, Code};
use crate::render::{self, Answer, Audience, Style};
use crate::workspace::Workspace;

/// Print the present text of definitions, sections, keys or lines, and who uses a definition
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  press source Invoice.total render_pdf\n  press source -n src/invoice.py:1-12,40-90\n  press source src/invoice.py\n  press source README.md:Install compose.yaml:services.db\n  press source requests.Session.send"
)]
pub struct Source {
    /// name, Type.name, package.name, path:name, path:heading, path:key, path:line, path:A-B,C-D for those lines, a
    /// stack frame, a request such as 'GET /cart/3', or a file, of which a large one gives its skeleton
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
    /// Number the lines
    #[arg(short = 'n', long)]
    line_numbers: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// Print the source that best fits a description or an issue, then the next best by name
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

/// List every use of a symbol in any text file, or every line with a literal such as a settings key or a message
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  press uses Invoice.total\n  press uses MAX_RETRIES --in src/billing\n  press uses mail.retry_limit 'payment was declined'"
)]
pub struct Uses {
    /// name, Type.name, path:name, path:line, or any text. Write `--` before one that starts with a dash
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// Only the uses in this file or folder
    #[arg(long = "in", value_name = "PATH")]
    inside: Option<PathBuf>,
    /// Also the places where the name means something else, and all those in comments, documents and generated files
    #[arg(long)]
    all: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// List the uses that no longer fit, the definitions that changed, what reaches them, and the tests to run
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press impact\n  press impact main\n  press impact HEAD~2..HEAD~1")]
pub struct Impact {
    /// The commit or branch to compare with, or A..B for the changes between two [default: HEAD]
    #[arg(value_name = "REV")]
    revision: Option<String>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

/// List the routes of a web application, each with its handler
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press routes\n  press routes shop/urls.py\n  press routes /api/orders")]
pub struct Routes {
    /// Only those that this file or folder declares or serves, or those that start with this path
    path: Option<String>,
    /// Also those whose paths are built at run time, with … for what is not known
    #[arg(long)]
    all: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

impl Routes {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let printing = Printing { json: self.json, line_numbers: false };
        printing.run(out, None, |code, _| query::routes::routes(code, self.path.as_deref(), self.all))
    }
}

impl Source {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let printing = Printing { json: self.json, line_numbers: self.line_numbers };
        printing.run(out, Some(&self.names), |code, _| query::source::source(code, &self.names))
    }
}

impl Explore {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let printing = Printing { json: self.json, line_numbers: self.line_numbers };
        printing.run(out, Some(&self.query), |code, style| {
            let exploration = query::explore::explore(code, &self.query.join(" "))?;
            render::explore::fit(code, &exploration, self.tokens, style)
        })
    }
}

impl Uses {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let inside = self.inside.as_deref().map(|path| path.to_string_lossy());
        let printing = Printing { json: self.json, line_numbers: false };
        printing.run(out, Some(&self.symbols), |code, _| {
            query::uses::uses(code, &self.symbols, inside.as_deref(), self.all)
        })
    }
}

impl Impact {
    pub fn run(self, out: &mut Output) -> Result<ExitCode> {
        let printing = Printing { json: self.json, line_numbers: false };
        printing.run(out, None, |code, _| query::impact::impact(code, self.revision.as_deref()))
    }
}

/// The flags that say how to print an answer.
struct Printing {
    json: bool,
    line_numbers: bool,
}

impl Printing {
    /// A partial answer counts as a success, because an agent cuts the output of a failed command short.
    fn run<A: Answer>(
        self,
        out: &mut Output,
        subject: Option<&[String]>,
        query: impl Fn(&Code, Style) -> Result<A>,
    ) -> Result<ExitCode> {
        let workspace = Workspace::here()?;
        let style = Style { audience: audience(&workspace), line_numbers: self.line_numbers };
        let answer = workspace.ask(subject.map(|it| it.join(" ")).as_deref(), |code| query(code, style))?;
        write_answer(out, &answer, style, self.json)?;
        Ok(if answer.is_found() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

pub(super) fn audience(workspace: &Workspace) -> Audience {
    Audience::command_line(workspace.agent.profile())
}

pub(super) fn write_answer(out: &mut Output, answer: &impl Answer, style: Style, json: bool) -> Result<()> {
    if json {
        for row in answer.rows(style) {
            write_json(out, &row)?;
        }
    } else {
        out.write_all(answer.text(style).as_bytes())?;
    }
    write_notes(out, &render::sentences(answer.side_notes(), style.audience))
}
