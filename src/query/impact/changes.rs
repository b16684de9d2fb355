//! The definitions that differ between a commit and the files as they are.

use std::rc::Rc;

use anyhow::Result;
use rayon::prelude::*;

use super::fingerprint::{Fingerprints, Identity};
use crate::lang::file_type::FileType;
use crate::project::{ChangedSource, File, Text};
use crate::query::code::Code;
use crate::query::outline;
use crate::query::symbol::Symbol;
use crate::syntax::model::outline::{Kind, Outline, Region};

#[derive(Default)]
pub struct Changes {
    pub changed: Vec<Changed>,
    pub deleted: Vec<Deleted>,
    /// The files whose old text could not be parsed, with the reason. All that they define now counts as changed.
    pub unparsed: Vec<(String, String)>,
}

/// A region that is new, or whose own lines differ.
pub struct Changed {
    pub symbol: Symbol,
    pub is_new: bool,
}

pub struct Deleted {
    pub path: String,
    /// For an impl block, its header.
    pub qualified_name: String,
    /// For an impl block, the name of its type.
    pub own_name: String,
    pub(super) placement: Placement,
}

/// Where a deleted definition stood, which decides how its former users are found.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// In a file or a module, so other code names it directly.
    Item,
    /// In a type or a function, so other code reaches it through a value.
    Member,
    /// It was an impl block.
    Impl,
}

impl Changes {
    pub fn of(code: &Code, sources: Vec<ChangedSource>) -> Result<Self> {
        let old_outlines: Vec<_> = sources.par_iter().map(old_outline).collect();
        let mut changes = Self::default();
        for (source, parsed) in sources.into_iter().zip(old_outlines) {
            let is_old_known = parsed.is_ok();
            if let Err(why) = &parsed {
                changes.unparsed.push((source.path.clone(), why.clone()));
            }
            let old_outline = parsed.unwrap_or_default();
            let old =
                Fingerprints::of(&old_outline, &source.old_text.unwrap_or_else(|| Text::new(String::new())));
            let mut new = Fingerprints::default();
            if code.index.is_indexed(&source.path)
                && let Some(file) = code.index.file(&source.path)?
            {
                new = Fingerprints::of(&file.outline, code.text(&file)?.as_ref());
                changes.add_changed(&file, &old, &new, is_old_known);
            }
            changes.add_deleted(&source.path, &old_outline, &old, &new);
        }
        Ok(changes)
    }

    fn add_changed(&mut self, file: &Rc<File>, old: &Fingerprints, new: &Fingerprints, is_old_known: bool) {
        for region in &new.all {
            let symbol = Symbol { file: file.clone(), region: region.region };
            let old_hashes = old.hashes(&region.identity);
            // The methods of a new impl block are listed, so the block itself need not be.
            let is_implied = old_hashes.is_empty() && symbol.is_impl() && !symbol.children().is_empty();
            if !old_hashes.contains(&region.hash) && !is_implied {
                self.changed.push(Changed { symbol, is_new: is_old_known && old_hashes.is_empty() });
            }
        }
    }

    fn add_deleted(&mut self, path: &str, old_outline: &Outline, old: &Fingerprints, new: &Fingerprints) {
        for region in &old.all {
            let Region::Definition(index) = region.region else { continue };
            let Identity::Definition(qualified_name) = &region.identity else { continue };
            // Of several definitions with one name, one is gone if there are fewer now and none has its text.
            let new_hashes = new.hashes(&region.identity);
            let is_gone =
                new_hashes.len() < old.hashes(&region.identity).len() && !new_hashes.contains(&region.hash);
            if is_gone && !went_with_its_container(old_outline, index, new) {
                self.deleted.push(Deleted {
                    path: path.into(),
                    qualified_name: qualified_name.clone(),
                    own_name: old_outline.definition(index).name.clone(),
                    placement: placement(old_outline, index),
                });
            }
        }
    }
}

/// It is empty for a file that was not there, or was no source file then.
fn old_outline(source: &ChangedSource) -> Result<Outline, String> {
    let text = &source.old_text.as_ref().ok_or("git stores it through a filter")?.whole;
    match FileType::of(&source.path, text) {
        Some(file_type) => outline::parse(file_type, text).map_err(|why| why.to_string()),
        None => Ok(Outline::default()),
    }
}

/// Whether a deleted definition was inside a test's block, or inside a function that is gone too.
fn went_with_its_container(old_outline: &Outline, index: u32, new: &Fingerprints) -> bool {
    let definition = old_outline.definition(index);
    let function = Identity::Definition(old_outline.qualified_name(old_outline.outer(index)));
    let is_in_block = old_outline.blocks_at(definition.bytes.start).next().is_some();
    is_in_block || (definition.local && new.hashes(&function).is_empty())
}

fn placement(outline: &Outline, index: u32) -> Placement {
    let definition = outline.definition(index);
    if definition.kind == Kind::Impl {
        return Placement::Impl;
    }
    match definition.parent.map(|parent| outline.definition(parent).kind) {
        None | Some(Kind::Module) => Placement::Item,
        Some(_) => Placement::Member,
    }
}
