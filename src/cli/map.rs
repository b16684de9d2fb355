//! `press map`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Output;
use super::ask::{audience, write_answer};
use crate::workspace::Workspace;
use crate::{query, render};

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
        let workspace = Workspace::here()?;
        let map = workspace.ask(None, |code| query::map::map(code, inside.as_deref()))?;
        write_answer(out, &render::map::fit(map, self.tokens), audience(&workspace).plain(), self.json)
    }
}
