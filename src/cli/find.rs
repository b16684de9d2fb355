//! `press find`.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Output;
use super::ask::{audience, write_answer};
use crate::query::find::find;
use crate::syntax::model::outline::Kind;
use crate::workspace::Workspace;

/// Search symbols by name, or else by the words in them. Tolerates one typo
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press find parse header\n  press find Invoice --kind class --json")]
pub struct Find {
    #[arg(required = true)]
    query: Vec<String>,
    /// Only definitions of this kind
    #[arg(long, value_parser = kinds())]
    kind: Option<Kind>,
    /// The most results to print
    #[arg(long, default_value_t = 20, value_name = "N")]
    limit: usize,
    /// List looser matches after an exact name too
    #[arg(long)]
    fuzzy: bool,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    let named =
        |name: String| Kind::SYMBOLS.into_iter().find(|kind| kind.name() == name).ok_or("no such kind");
    PossibleValuesParser::new(Kind::SYMBOLS.map(Kind::name)).try_map(named)
}

impl Find {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let query = self.query.join(" ");
        let workspace = Workspace::here()?;
        let found =
            workspace.ask(Some(&query), |code| find(code, &query, self.kind, self.limit, self.fuzzy))?;
        write_answer(out, &found, audience(&workspace).plain(), self.json)
    }
}
