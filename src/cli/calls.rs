//! `press callers` and `press callees`.

use anyhow::{Result, bail};

use super::ask::{audience, write_answer};
use super::{Output, write_notes};
use crate::query::calls::{Direction, Outcome, calls};
use crate::render;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Calls {
    /// name, Type.name, path:name or path:line
    symbol: String,
    /// How many calls away to go
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    depth: u16,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Print JSON Lines, a row for each line of the tree below its root
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Dot,
}

impl Calls {
    pub fn run(self, direction: Direction, out: &mut Output) -> Result<()> {
        let workspace = Workspace::here()?;
        let audience = audience(&workspace);
        let graph = match workspace.ask(|code| calls(code, &self.symbol, direction, self.depth))? {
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
