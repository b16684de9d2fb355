//! The uses that certainly no longer fit. A false alarm is worse than silence, so every doubt ends in silence.

mod gone;
mod signature;

use anyhow::Result;

use super::changes::Changes;
use crate::lang::terms::CallRules;
use crate::query::code::Code;
use crate::query::terms::TermFiles;
use crate::query::usage::Use;

pub struct Misfit {
    pub path: String,
    pub line: u32,
    /// The qualified name of what it uses.
    pub name: String,
    pub reason: Reason,
}

pub enum Reason {
    /// It gives nothing for this parameter.
    MissingArgument(String),
    TooManyArguments {
        given: usize,
        most: usize,
    },
    UnknownKeyword(String),
    Gone,
}

/// By path, and then in file order.
pub fn misfits(files: &TermFiles<'_>, changes: &Changes) -> Result<Vec<Misfit>> {
    let mut found = Vec::new();
    for changed in changes.changed.iter().filter(|it| !it.is_new) {
        if let Some(old) = changes.old.get(changed.symbol.path()) {
            found.extend(signature::misfits(files, &changed.symbol, old)?);
        }
    }
    for deleted in &changes.deleted {
        if let Some(old) = changes.old.get(&deleted.path) {
            found.extend(gone::misfits(files, deleted, old)?);
        }
    }
    found.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    found.dedup_by(|a, b| (&a.path, a.line, &a.name) == (&b.path, b.line, &b.name));
    Ok(found)
}

/// Whether the code around a use may expect it to fail, or did not parse.
fn is_in_doubt(code: &Code, place: &Use, rules: &CallRules) -> Result<bool> {
    let text = code.text(&place.file)?;
    let lines = place.user().lines().unwrap_or(1..=text.line_count());
    let around = text.slice(lines.start().saturating_sub(1).max(1), *lines.end());
    Ok(rules.tolerant.iter().any(|word| around.contains(word))
        || place.file.outline.unparsed_in(&lines).next().is_some())
}
