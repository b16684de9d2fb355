use anyhow::{Context as _, Result};
use serde_json::json;

use super::workspace::Workspace;
use super::{Output, write_json};
use crate::index::IndexedFile;
use crate::index::graph::Symbol;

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
        let files = Workspace::here()?.index()?.files()?;
        files.iter().try_for_each(|file| match self.table {
            Table::Symbols => symbols(file, out),
            Table::Calls => calls(file, &files, out),
        })
    }
}

fn symbols(IndexedFile { path, outline, .. }: &IndexedFile, out: &mut Output) -> Result<()> {
    outline
        .symbols()
        .try_for_each(|(index, _)| write_json(out, &Symbol { path, outline, index: Some(index) }.json()))
}

fn calls(file: &IndexedFile, files: &[IndexedFile], out: &mut Output) -> Result<()> {
    for edge in &file.edges {
        let found = files.binary_search_by(|other| other.path.cmp(&edge.callee_path)).ok();
        let outline = &files[found.context("the index is damaged. Run `press build --force`")?].outline;
        let row = json!({
            "path": file.path,
            "line": edge.line,
            "name": edge.name,
            "caller": edge.caller.map(|caller| file.outline.qualified_name(caller)),
            "def_path": edge.callee_path,
            "def_line": outline.definition(edge.callee).line,
            "def_name": outline.qualified_name(edge.callee),
        });
        write_json(out, &row)?;
    }
    Ok(())
}
