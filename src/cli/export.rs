use anyhow::Result;
use serde_json::json;

use super::{Output, write_json};
use crate::project::File;
use crate::query::{Audience, Code, definition_row};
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
        let code = Code::of(&Workspace::here()?.of_owner().open(), Audience::COMMANDS)?;
        for file in code.index.files()? {
            match self.table {
                Table::Symbols => symbols(&file, out)?,
                Table::Calls => calls(&code, &file, out)?,
            }
        }
        Ok(())
    }
}

fn symbols(File { path, outline, .. }: &File, out: &mut Output) -> Result<()> {
    outline.symbols().try_for_each(|(index, _)| write_json(out, &definition_row(path, outline, index)))
}

fn calls(code: &Code, file: &File, out: &mut Output) -> Result<()> {
    let links = code.links(file)?;
    for (call, target) in links.calls() {
        let Some(callee) = code.definition(target)? else { continue };
        let row = json!({
            "path": file.path,
            "line": call.line,
            "name": links.name(call),
            "caller": file.outline.definition_at(call.byte).map(|caller| file.outline.qualified_name(caller)),
            "def_path": callee.path(),
            "def_line": callee.definition().map(|it| it.line),
            "def_name": callee.name(),
        });
        write_json(out, &row)?;
    }
    Ok(())
}
