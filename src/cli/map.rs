use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::workspace::Workspace;
use super::{Output, warn, write_json};
use crate::index::graph::{CallGraph, Symbol};
use crate::store::canonical;
use crate::tokens::estimate;

/// Print the most central definitions that fit a budget
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  press map\n  press map src/billing --tokens 500")]
pub struct Map {
    /// Only this file or folder
    path: Option<PathBuf>,
    /// The budget, in tokens
    #[arg(long, default_value_t = 2000, value_name = "N")]
    tokens: usize,
    /// Print JSON Lines, the most central first
    #[arg(long)]
    json: bool,
}

/// Leaves room for the estimate's error.
const BUDGET_PERCENT: usize = 88;

impl Map {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let workspace = Workspace::here()?;
        let files = workspace.index()?.files()?;
        let inside =
            self.path.as_ref().map(|path| workspace.project.relative(&canonical(path))).unwrap_or_default();
        let is_inside = |path: &str| Path::new(path).starts_with(&inside);
        ensure!(
            inside.is_empty() || files.iter().any(|file| is_inside(&file.path)),
            "no indexed file is in {inside}"
        );

        let (mut chosen, mut left) = (Vec::new(), self.tokens.saturating_mul(BUDGET_PERCENT) / 100);
        for (symbol, rank) in
            CallGraph::of(&files).by_centrality().into_iter().filter(|(symbol, _)| is_inside(symbol.path))
        {
            let Some(rest) = left.checked_sub(estimate(&line(&symbol))) else { break };
            left = rest;
            chosen.push((symbol, rank));
        }
        if chosen.is_empty() {
            warn(format_args!("no definition fits in {} tokens", self.tokens));
        }
        if self.json {
            return chosen.iter().try_for_each(|(symbol, rank)| {
                let mut row = symbol.json();
                row["rank"] = ((rank * 1e4).round() / 1e4).into();
                write_json(out, &row)
            });
        }
        let mut file_order = FxHashMap::default();
        chosen
            .iter()
            .enumerate()
            .for_each(|(place, (symbol, _))| _ = file_order.entry(symbol.path).or_insert(place));
        chosen.sort_by_key(|(symbol, _)| (file_order[symbol.path], symbol.index));
        Ok(chosen.iter().try_for_each(|(symbol, _)| out.write_all(line(symbol).as_bytes()))?)
    }
}

fn line(symbol: &Symbol<'_>) -> String {
    let Some(definition) = symbol.definition() else { return String::new() };
    let parent = definition
        .parent
        .map(|parent| format!("{}: ", symbol.outline.qualified_name(parent)))
        .unwrap_or_default();
    format!("{} {parent}{}\n", symbol.place(), definition.signature)
}
