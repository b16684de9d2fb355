use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{Output, write_json, write_notes};
use crate::query::map;
use crate::workspace::Workspace;

/// Print the definitions to read first, as many as fit a budget
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press map\n  press map src/billing --tokens 500")]
pub struct Map {
    /// Only this file or folder
    path: Option<PathBuf>,
    /// The budget, in tokens
    #[arg(long, default_value_t = 2000, value_name = "N")]
    tokens: usize,
    /// Print JSON Lines, the best first
    #[arg(long)]
    json: bool,
}

impl Map {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let inside = self.path.as_deref().map(Path::to_string_lossy);
        let map::Map { mut chosen, notes } =
            Workspace::here()?.ask(|code| map::map(code, inside.as_deref(), self.tokens))?;
        if self.json {
            for (symbol, rank) in &chosen {
                let mut row = symbol.json();
                row["rank"] = ((rank * 1e4).round() / 1e4).into();
                write_json(out, &row)?;
            }
            return write_notes(out, &notes);
        }
        let mut file_order = FxHashMap::default();
        for (place, (symbol, _)) in chosen.iter().enumerate() {
            file_order.entry(symbol.path().to_owned()).or_insert(place);
        }
        chosen.sort_by_key(|(symbol, _)| (file_order[symbol.path()], symbol.region));
        chosen.iter().try_for_each(|(symbol, _)| out.write_all(map::line(symbol).as_bytes()))?;
        write_notes(out, &notes)
    }
}
