//! `press export`.

use anyhow::Result;

use super::{Output, write_json};
use crate::query::export::calls;
use crate::render::export::{call_row, definition_rows};
use crate::workspace::Workspace;

/// Print every symbol, or every resolved call, as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  press export calls > calls.jsonl")]
pub struct Export {
    table: Table,
    /// The only format; accepted as on the other queries
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    Symbols,
    Calls,
}

impl Export {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let code = Workspace::here()?.of_owner().whole_code()?;
        for file in code.files()? {
            let rows = match self.table {
                Table::Symbols => definition_rows(&file.path, &file.outline),
                Table::Calls => calls(&code, &file)?.iter().map(call_row).collect(),
            };
            for row in rows {
                write_json(out, &row)?;
            }
        }
        Ok(())
    }
}
