//! `press map`: the definitions that a newcomer would read first.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::code::Code;
use super::symbol::Symbol;
use crate::lang::files;
use crate::syntax::model::outline::Region;
use crate::syntax::model::references::Role;
use crate::util::text::counted;
use crate::util::tokens::estimate;

/// Leaves room for the estimate's error.
const BUDGET_PERCENT: usize = 88;
const DAMPING: f64 = 0.85;
const RANK_ROUNDS: usize = 30;
/// A use from another file says more about what matters than one from next door, or from a test.
const SAME_FILE_WEIGHT: f64 = 0.3;
const TEST_WEIGHT: f64 = 0.1;
/// Past this, more lines are no more reason to read a definition.
const MOST_LINES: usize = 400;
const PRIVATE_WEIGHT: f64 = 0.5;

pub struct Map {
    /// The best first, each with its rank.
    pub chosen: Vec<(Symbol, f64)>,
    pub notes: Vec<String>,
}

/// The top of each file and each definition outside a function, with those that each uses.
struct Graph {
    symbols: Vec<Symbol>,
    used: Vec<Vec<usize>>,
}

impl Graph {
    fn of(code: &Code) -> Result<Self> {
        let (files, mut symbols) = (code.index.files()?, Vec::new());
        let mut nodes: FxHashMap<(&str, Option<u32>), usize> = FxHashMap::default();
        for file in &files {
            let outer = file.outline.symbols().filter(|(_, it)| !it.local).map(|(index, _)| Some(index));
            for index in [None].into_iter().chain(outer) {
                nodes.insert((&file.path, index), symbols.len());
                symbols.push(Symbol {
                    file: file.clone(),
                    region: index.map_or(Region::TopLevel, Region::Definition),
                });
            }
        }
        let mut used = vec![Vec::new(); symbols.len()];
        for file in &files {
            let (links, top) = (code.links(file)?, nodes[&(file.path.as_str(), None)]);
            for link in
                links.links.iter().filter(|link| !matches!(link.role, Role::Definition | Role::Import))
            {
                let Some(&target) =
                    links.target(link).and_then(|(path, index)| nodes.get(&(path, Some(index))))
                else {
                    continue;
                };
                let user = file.outline.definition_at(link.byte).map(|index| file.outline.outer(index));
                let user = nodes.get(&(file.path.as_str(), user)).copied().unwrap_or(top);
                used[user].extend((user != target).then_some(target));
            }
        }
        for targets in &mut used {
            targets.sort_unstable();
            targets.dedup();
        }
        Ok(Self { symbols, used })
    }

    /// PageRank.
    fn centrality(&self) -> Vec<f64> {
        let tests: Vec<bool> = self.symbols.iter().map(Symbol::is_test).collect();
        let mut ranks = vec![1.0; self.symbols.len()];
        for _ in 0..RANK_ROUNDS {
            let mut next = vec![1.0 - DAMPING; ranks.len()];
            for (user, targets) in self.used.iter().enumerate() {
                let share = DAMPING * ranks[user] / targets.len().max(1) as f64;
                for &target in targets {
                    let is_next_door =
                        std::rc::Rc::ptr_eq(&self.symbols[user].file, &self.symbols[target].file);
                    let weight = if is_next_door { SAME_FILE_WEIGHT } else { 1.0 };
                    next[target] += share * if tests[user] { TEST_WEIGHT } else { weight };
                }
            }
            ranks = next;
        }
        ranks
    }

    /// Centrality alone puts `isString` first. What is worth reading also has substance, and ties others together.
    fn worth(&self) -> Vec<f64> {
        let worth = |((symbol, used), rank): ((&Symbol, &Vec<usize>), f64)| {
            let lines = symbol.lines().map_or(0, Iterator::count).min(MOST_LINES) as f64;
            let is_private = symbol.definition().is_some_and(|it| it.name.starts_with(['_', '#']));
            let is_aside = files::is_peripheral(symbol.path());
            let weight = if is_private || is_aside { PRIVATE_WEIGHT } else { 1.0 };
            let ties = (4.0 + used.len() as f64).ln().sqrt();
            weight * rank.powf(0.8).ln_1p() * lines.ln_1p().powf(1.5) * ties
        };
        self.symbols.iter().zip(&self.used).zip(self.centrality()).map(worth).collect()
    }
}

/// One line of the map.
pub fn line(symbol: &Symbol) -> String {
    let parent = symbol.parent().map(|parent| format!("{}: ", parent.name())).unwrap_or_default();
    format!("{} {parent}{}\n", symbol.place(), symbol.definition().map_or("", |it| &it.signature))
}

/// `inside` keeps to one file or folder.
pub fn map(code: &Code, inside: Option<&str>, tokens: usize) -> Result<Map> {
    let inside = code.folder_named(inside)?;
    let paths = code.index.paths(|path| Path::new(path).starts_with(&inside));
    let is_inside = |path: &str| paths.binary_search(&path).is_ok();
    let graph = Graph::of(code)?;
    let mut ranked: Vec<(Symbol, f64)> = graph.symbols.iter().cloned().zip(graph.worth()).collect();
    ranked.retain(|(symbol, _)| symbol.definition().is_some() && is_inside(symbol.path()));
    ranked.sort_by(|(a, first), (b, second)| a.is_test().cmp(&b.is_test()).then(second.total_cmp(first)));

    let (total, mut left) = (ranked.len(), tokens.saturating_mul(BUDGET_PERCENT) / 100);
    let fits = |(symbol, _): &(Symbol, f64)| {
        left.checked_sub(estimate(&line(symbol))).map(|rest| left = rest).is_some()
    };
    let chosen: Vec<_> = ranked.into_iter().take_while(fits).collect();
    let mut notes = Vec::new();
    if chosen.is_empty() && total > 0 {
        notes.push(format!("no definition fits in {tokens} tokens"));
    } else if chosen.len() < total {
        notes.push(format!(
            "{} of {}. For more, give a path or raise --tokens",
            chosen.len(),
            counted(total, "definition")
        ));
    }
    notes.extend(code.coverage_notes(chosen.is_empty()));
    Ok(Map { chosen, notes })
}
