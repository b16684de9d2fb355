use anyhow::Result;

use super::workspace::Workspace;
use super::{Output, warn, write_json};
use crate::syntax::outline::Kind;

/// Search symbols by name, signature and doc. Tolerates one typo
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press find parse header\n  press find Invoice --kind class --json")]
pub struct Find {
    #[arg(required = true)]
    query: Vec<String>,
    /// Only definitions of this kind
    #[arg(long)]
    kind: Option<Kind>,
    /// The most results to print
    #[arg(long, default_value_t = 20, value_name = "N")]
    limit: usize,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

impl Find {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let query = self.query.join(" ");
        let matches = Workspace::here()?.index()?.find(&query, self.kind, self.limit)?;
        if matches.is_empty() {
            warn(format_args!("no symbol matches {query:?}"));
        }
        for found in &matches {
            let (symbol, definition) = (found.symbol(), found.outline.definition(found.index));
            if self.json {
                write_json(out, &symbol.json())?;
            } else {
                writeln!(
                    out,
                    "{} {} {}  {}",
                    symbol.place(),
                    definition.kind.name(),
                    symbol.name(),
                    definition.signature
                )?;
            }
        }
        Ok(())
    }
}
