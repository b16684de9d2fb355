//! `press callers` and `press callees`.

use anyhow::{Result, bail};

use super::ask::{audience, write_answer};
use super::{Output, write_notes};
use crate::query::Code;
use crate::query::call_paths::call_paths;
use crate::query::calls::{Direction, Outcome, calls};
use crate::render;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Calls {
    /// name, Type.name, path:name or path:line
    symbol: String,
    /// How many calls away to go [default: 1, and any number with --to]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    depth: Option<u16>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Print JSON Lines, a row for each line of the tree below its root
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(clap::Args)]
pub struct Callees {
    #[command(flatten)]
    calls: Calls,
    /// Only the shortest paths of calls to this symbol
    #[arg(long, value_name = "SYMBOL")]
    to: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Dot,
}

impl Callees {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let Some(to) = &self.to else { return self.calls.run(Direction::Callees, out) };
        let Calls { symbol, depth, .. } = &self.calls;
        self.calls.print(out, |code| call_paths(code, symbol, to, depth.unwrap_or(u16::MAX)))
    }
}

impl Calls {
    pub fn run(self, direction: Direction, out: &mut Output) -> Result<()> {
        self.print(out, |code| calls(code, &self.symbol, direction, self.depth.unwrap_or(1)))
    }

    fn print(&self, out: &mut Output, query: impl Fn(&Code) -> Result<Outcome>) -> Result<()> {
        let workspace = Workspace::here()?;
        let audience = audience(&workspace);
        let graph = match workspace.ask(None, query)? {
            Outcome::Found(graph) => graph,
            Outcome::NoOneSymbol(notes) => bail!(render::sentences(&notes, audience).join("\n")),
        };
        match self.format {
            Format::Text => write_answer(out, &graph, audience.plain(), self.json),
            Format::Dot => {
                out.write_all(render::calls::dot(&graph).as_bytes())?;
                write_notes(out, &render::sentences(&graph.notes, audience))
            }
        }
    }
}
